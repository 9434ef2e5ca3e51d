using System;
using System.IO;
using System.Security.Cryptography;
using System.Text;

namespace Scenegate
{
    /// <summary>A short text that changes when the content does.</summary>
    static class Digest
    {
        public static string OfText(string text) => Of(new MemoryStream(Encoding.UTF8.GetBytes(text)));

        public static string OfFile(string path) => Of(new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite));

        static string Of(Stream content)
        {
            using (content)
            using (var hash = SHA256.Create())
            {
                return Convert.ToBase64String(hash.ComputeHash(content));
            }
        }
    }
}
