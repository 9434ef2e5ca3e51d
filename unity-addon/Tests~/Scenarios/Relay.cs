using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;

namespace Scenegate.Tests
{
    /// <summary>Passes loopback connections on to the gateway, and can lose a request or a reply by hanging up.</summary>
    sealed class Relay : IDisposable
    {
        readonly TcpListener listener = new TcpListener(IPAddress.Loopback, 0);
        readonly Random random = new Random(2);
        readonly int port;
        readonly int cutsOneIn;
        int connections;
        int cuts;

        public Relay(int port, int cutsOneIn = int.MaxValue)
        {
            this.port = port;
            this.cutsOneIn = cutsOneIn;
            listener.Start();
            InBackground(Accept);
        }

        public string Address => $"http://{listener.LocalEndpoint}";

        public int Connections => Volatile.Read(ref connections);

        public int Cuts => Volatile.Read(ref cuts);

        /// <summary>Raised with each piece of text that passes.</summary>
        public event Action<string> Passed;

        public void Dispose() => listener.Stop();

        // Each ends with an exception when its socket closes.
        static void InBackground(Action work) => Task.Factory.StartNew(work, TaskCreationOptions.LongRunning);

        void Accept()
        {
            while (true)
            {
                var near = listener.AcceptTcpClient();
                Interlocked.Increment(ref connections);
                var far = new TcpClient("127.0.0.1", port);
                near.NoDelay = far.NoDelay = true;
                var (addOn, gateway) = (near.GetStream(), far.GetStream());
                InBackground(() => Pump(addOn, gateway));
                InBackground(() => Pump(gateway, addOn));
            }
        }

        void Pump(Stream from, Stream to)
        {
            using (from)
            using (to)
            {
                var buffer = new byte[1 << 16];
                for (var count = from.Read(buffer, 0, buffer.Length); count > 0 && !Cut(); count = from.Read(buffer, 0, buffer.Length))
                {
                    Passed?.Invoke(System.Text.Encoding.UTF8.GetString(buffer, 0, count));
                    to.Write(buffer, 0, count);
                }
            }
        }

        bool Cut()
        {
            lock (random)
            {
                var isCut = random.Next(cutsOneIn) == 0;
                cuts += isCut ? 1 : 0;
                return isCut;
            }
        }
    }
}
