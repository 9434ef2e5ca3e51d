using System;
using System.Diagnostics;
using System.IO;
using UnityDouble;

namespace UnityEditor
{
    public static partial class AssetDatabase
    {
        const string PendingKey = "pendingPackage";
        const string Unpacked = "unpacked";

        public static event Action<string> importPackageCompleted;

        public static event Action<string> importPackageCancelled;

        public static event Action<string, string> importPackageFailed;

        /// <summary>As in Unity, this only queues the import.</summary>
        public static void ImportPackage(string packagePath, bool interactive)
        {
            if (interactive)
            {
                EditorDouble.Native.OpenDialog("Import Unity Package");
            }

            EditorDouble.Native.Set(PendingKey, packagePath);
        }

        /// <summary>The end is announced after the compile and the reload, to whoever listens then.</summary>
        internal static void AdvancePackageImport()
        {
            var native = EditorDouble.Native;
            var pending = native.Get(PendingKey);
            if (string.IsNullOrEmpty(pending) || native.CompileTicks > 0 || (native.CanReload && native.ReloadRequested))
            {
                return;
            }

            native.Set(PendingKey, null);
            if (pending == Unpacked)
            {
                importPackageCompleted?.Invoke("package");
            }
            else if (pending.Contains("Cancelled"))
            {
                importPackageCancelled?.Invoke("package");
            }
            else if (!pending.Contains("Failing") && Unpack(pending))
            {
                native.Note("imported a package");
                native.Set(PendingKey, Unpacked);
                Refresh();
            }
            else
            {
                importPackageFailed?.Invoke("package", "Couldn't decompress package");
            }
        }

        static bool Unpack(string package)
        {
            var folder = Directory.CreateDirectory(FileUtil.GetPhysicalPath($"Temp/{Guid.NewGuid():N}")).FullName;
            var start = new ProcessStartInfo("tar", $"-xzf \"{package}\" -C \"{folder}\"") { UseShellExecute = false, RedirectStandardError = true };
            using var tar = Process.Start(start);
            tar.WaitForExit();
            foreach (var asset in Directory.GetDirectories(folder))
            {
                File.Copy($"{asset}/asset", FileUtil.GetPhysicalPath(File.ReadAllText($"{asset}/pathname")), true);
            }

            return tar.ExitCode == 0;
        }
    }
}
