using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Scenegate
{
    /// <summary>
    /// Blocking requests to the gateway, which disposal cuts short so that they cannot hold up a reload. It uses
    /// sockets, because Mono's HttpWebRequest leaves a timer behind for each request: thousands of them slow every
    /// call, and can crash the process when their domain unloads.
    /// </summary>
    sealed class LoopbackHttp : IDisposable
    {
        const int MaxHeadBytes = 16 << 10;
        const string LengthHeader = "content-length:";

        readonly List<Socket> open = new List<Socket>();
        readonly List<(int Port, Socket Socket)> idle = new List<(int, Socket)>();
        bool disposed;

        /// <summary>Posts the body, or with none makes a GET. A reply without content is an empty object.</summary>
        public (int Status, JsonObject Body) Send(Uri url, string tokenHeader, string token, JsonObject body, int timeoutMs)
        {
            var request = Compose(url, tokenHeader, token, body);
            var socket = Take(url.Port);
            try
            {
                socket.SendTimeout = socket.ReceiveTimeout = timeoutMs;
                if (!socket.Connected)
                {
                    socket.Connect(IPAddress.Loopback, url.Port);
                }

                using var stream = new NetworkStream(socket, ownsSocket: false);
                stream.Write(request, 0, request.Length);
                var reply = ReadReply(stream);
                lock (open)
                {
                    idle.Add((url.Port, socket));
                }

                return reply;
            }
            catch (Exception)
            {
                Close(socket);
                throw;
            }
        }

        public void Dispose()
        {
            lock (open)
            {
                disposed = true;
                open.ToList().ForEach(Close);
            }
        }

        static byte[] Compose(Uri url, string tokenHeader, string token, JsonObject body)
        {
            if (token != null && token.Any(char.IsControl))
            {
                throw new IOException("The token is more than one line. Restart the gateway to write it again.");
            }

            var content = body?.ToString() ?? "";
            var method = body == null ? "GET" : "POST";
            var credential = token == null ? "" : $"{tokenHeader}: {token}\r\n";
            return Encoding.UTF8.GetBytes(
                $"{method} {url.PathAndQuery} HTTP/1.1\r\nHost: {url.Authority}\r\n{credential}Content-Type: application/json\r\n"
                + $"Content-Length: {Encoding.UTF8.GetByteCount(content)}\r\n\r\n{content}");
        }

        static (int, JsonObject) ReadReply(Stream stream)
        {
            var bytes = new byte[MaxHeadBytes];
            var (count, headLength) = (0, -1);
            while (headLength < 0)
            {
                count += ReadSome(stream, bytes, count, bytes.Length);
                headLength = Encoding.ASCII.GetString(bytes, 0, count).IndexOf("\r\n\r\n", StringComparison.Ordinal);
            }

            var head = Encoding.ASCII.GetString(bytes, 0, headLength).ToLowerInvariant().Split('\n');
            var status = NumberIn(head[0].Split(' ').ElementAtOrDefault(1));
            var header = head.FirstOrDefault(line => line.StartsWith(LengthHeader, StringComparison.Ordinal));
            var length = status == 204 ? 0 : NumberIn(header?.Substring(LengthHeader.Length));
            var start = headLength + 4;
            var end = checked(start + length);
            Array.Resize(ref bytes, Math.Max(end, bytes.Length));
            while (count < end)
            {
                count += ReadSome(stream, bytes, count, end);
            }

            var isJson = length > 0 && head.Any(line => line.StartsWith("content-type: application/json", StringComparison.Ordinal));
            return (status, isJson ? Json.ParseObject(Encoding.UTF8.GetString(bytes, start, length)) : new JsonObject());
        }

        static int ReadSome(Stream stream, byte[] bytes, int from, int to)
        {
            var count = from < to ? stream.Read(bytes, from, to - from) : 0;
            return count > 0 ? count : throw new IOException("The gateway's reply was cut off.");
        }

        static int NumberIn(string text)
        {
            return int.TryParse(text?.Trim(), NumberStyles.None, CultureInfo.InvariantCulture, out var number)
                ? number
                : throw new IOException("What answers at the gateway's address is not the gateway.");
        }

        Socket Take(int port)
        {
            lock (open)
            {
                while (!disposed && idle.Count > 0)
                {
                    var kept = idle[idle.Count - 1];
                    idle.RemoveAt(idle.Count - 1);

                    // An idle connection has something to read only when the gateway has closed it.
                    if (kept.Port == port && !kept.Socket.Poll(0, SelectMode.SelectRead))
                    {
                        return kept.Socket;
                    }

                    Close(kept.Socket);
                }

                open.Add(disposed
                    ? throw new ObjectDisposedException(nameof(LoopbackHttp))
                    : new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true });
                return open.Last();
            }
        }

        void Close(Socket socket)
        {
            lock (open)
            {
                if (!open.Remove(socket))
                {
                    return;
                }

                try
                {
                    // This is what ends another thread's read, and tells the gateway at once that its poll is over.
                    socket.Shutdown(SocketShutdown.Both);
                }
                catch (SocketException)
                {
                    // It was not connected.
                }

                socket.Close();
            }
        }
    }
}
