using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Text;

namespace Scenegate
{
    /// <summary>Blocking requests to the gateway, which disposal cuts short so that they cannot hold up a reload.</summary>
    sealed class LoopbackHttp : IDisposable
    {
        readonly List<HttpWebRequest> pending = new List<HttpWebRequest>();
        bool disposed;

        /// <summary>Posts the body, or with none makes a GET. A reply without content is an empty object.</summary>
        public (int Status, JsonObject Body) Send(Uri url, string tokenHeader, string token, JsonObject body, int timeoutMs)
        {
            var request = Create(url, timeoutMs);
            if (token != null)
            {
                request.Headers[tokenHeader] = token;
            }

            lock (pending)
            {
                pending.Add(disposed ? throw new ObjectDisposedException(nameof(LoopbackHttp)) : request);
            }

            try
            {
                if (body != null)
                {
                    WriteBody(request, Encoding.UTF8.GetBytes(body.ToString()));
                }

                return ReadReply(request);
            }
            finally
            {
                lock (pending)
                {
                    pending.Remove(request);
                }
            }
        }

        public void Dispose()
        {
            HttpWebRequest[] requests;
            lock (pending)
            {
                disposed = true;
                requests = pending.ToArray();
            }

            foreach (var request in requests)
            {
                request.Abort();
            }
        }

        static HttpWebRequest Create(Uri url, int timeoutMs)
        {
            var request = WebRequest.CreateHttp(url);
            request.Proxy = null;
            request.AllowAutoRedirect = false;
            request.Timeout = timeoutMs;
            request.ReadWriteTimeout = timeoutMs;

            // The default of two would queue results and heartbeats behind the long poll.
            request.ServicePoint.ConnectionLimit = 8;
            request.ServicePoint.Expect100Continue = false;
            request.ServicePoint.UseNagleAlgorithm = false;
            return request;
        }

        static void WriteBody(HttpWebRequest request, byte[] bytes)
        {
            request.Method = "POST";
            request.ContentType = "application/json";
            request.ContentLength = bytes.Length;
            using var stream = request.GetRequestStream();
            stream.Write(bytes, 0, bytes.Length);
        }

        static (int, JsonObject) ReadReply(HttpWebRequest request)
        {
            using var response = GetResponse(request);
            using var reader = new StreamReader(response.GetResponseStream(), Encoding.UTF8);
            var text = reader.ReadToEnd();
            var isJson = text.Length > 0 && response.ContentType.ContainsIgnoringCase("json");
            return ((int)response.StatusCode, isJson ? Json.ParseObject(text) : new JsonObject());
        }

        static HttpWebResponse GetResponse(HttpWebRequest request)
        {
            try
            {
                return (HttpWebResponse)request.GetResponse();
            }
            catch (WebException error) when (error.Response is HttpWebResponse refusal)
            {
                return refusal;
            }
        }
    }
}
