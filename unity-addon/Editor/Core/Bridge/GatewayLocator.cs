using System;
using System.IO;

namespace Scenegate
{
    /// <summary>Reads the gateway's address and bridge token from the files that it writes at each launch.</summary>
    sealed class GatewayLocator
    {
        /// <param name="home">Stands in for SCENEGATE_HOME, unless empty.</param>
        /// <param name="tokenFolder">Stands in for OPENCLAW_CONFIG_DIR, unless empty.</param>
        public GatewayLocator(string home, string tokenFolder)
        {
            var user = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            Home = Filled(home) ?? Variable("SCENEGATE_HOME") ?? Path.Combine(user, ".scenegate");
            TokenFolder = Filled(tokenFolder)
                ?? Variable("OPENCLAW_CONFIG_DIR")
                ?? Variable("OPENCLAW_HOME")
                ?? Path.Combine(user, ".openclaw");
        }

        public string Home { get; }

        public string TokenFolder { get; }

        public Uri ReadAddress()
        {
            var path = Path.Combine(Home, "gateway.json");
            if (!File.Exists(path))
            {
                throw new IOException($"No gateway is running ({path} is missing). Start one with: scenegate serve");
            }

            // The token goes wherever this says, so it may only be this machine.
            var url = Json.ParseObject(File.ReadAllText(path)).Text("url");
            if (!Uri.TryCreate(url, UriKind.Absolute, out var address)
                || address.Scheme != Uri.UriSchemeHttp
                || (address.Host != "127.0.0.1" && address.Host != "localhost"))
            {
                throw new IOException($"{path} must give a url on http://127.0.0.1. Restart the gateway to write it again.");
            }

            // The name can resolve to ::1, where the gateway does not listen.
            return new UriBuilder(Uri.UriSchemeHttp, "127.0.0.1", address.Port).Uri;
        }

        /// <summary>The token, or null if there is none.</summary>
        public string ReadToken()
        {
            var path = Path.Combine(TokenFolder, "unity-bridge.token");
            return Variable("OPENCLAW_BRIDGE_TOKEN") ?? (File.Exists(path) ? Filled(File.ReadAllText(path)) : null);
        }

        static string Variable(string name) => Filled(Environment.GetEnvironmentVariable(name));

        static string Filled(string text) => string.IsNullOrWhiteSpace(text) ? null : text.Trim();
    }
}
