using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

namespace Scenegate
{
    /// <summary>One compile in a child process, so that Roslyn's own dependencies never load into the Editor.</summary>
    sealed class CompilerRun : IDisposable
    {
        readonly string folder;
        readonly Process process;
        readonly Task<string> output;
        readonly Task<string> hostErrors;

        /// <param name="options">Lines for the response file, the sources among them: they would overflow a Windows command line.</param>
        /// <param name="source">The text of one more source, which has no file.</param>
        public CompilerRun(CompilerInstall install, string scratchFolder, string name, IEnumerable<string> options, string source = null)
        {
            folder = Directory.CreateDirectory(Path.Combine(scratchFolder, Guid.NewGuid().ToString("N"))).FullName;
            AssemblyPath = Path.Combine(folder, name + ".dll");
            var lines = new List<string>
            {
                "-nologo", "-nostdlib", "-target:library", "-langversion:9.0", "-utf8output", "-preferreduilang:en-US",
                $"-out:\"{name}.dll\"",
            };
            if (source != null)
            {
                File.WriteAllText(Path.Combine(folder, "source.cs"), source, Encoding.UTF8);
                lines.Add("source.cs");
            }

            File.WriteAllLines(Path.Combine(folder, "options.rsp"), lines.Concat(options), Encoding.UTF8);

            var start = new ProcessStartInfo(install.Host, $"exec \"{install.Compiler}\" -noconfig @options.rsp")
            {
                WorkingDirectory = folder,
                UseShellExecute = false,
                CreateNoWindow = true,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
                StandardOutputEncoding = Encoding.UTF8,
            };
            start.EnvironmentVariables["DOTNET_ROOT"] = Path.GetDirectoryName(install.Host);
            start.EnvironmentVariables["DOTNET_MULTILEVEL_LOOKUP"] = "0";
            process = Process.Start(start);
            output = process.StandardOutput.ReadToEndAsync();
            hostErrors = process.StandardError.ReadToEndAsync();
        }

        /// <summary>Where the result is, until disposal.</summary>
        public string AssemblyPath { get; }

        public bool IsDone => output.IsCompleted && hostErrors.IsCompleted && process.HasExited;

        /// <summary>The errors and warnings. There is an error unless the compile succeeded.</summary>
        public List<Diagnostic> ReadDiagnostics()
        {
            // The compiler may print the snippet's name as a path under its working folder.
            var found = output.Result.Split('\n')
                .Select(line => line.StartsWith(folder, StringComparison.Ordinal) ? line.Substring(folder.Length + 1) : line)
                .Select(Diagnostic.Parse)
                .Where(diagnostic => diagnostic.Code != null)
                .ToList();
            if (found.All(diagnostic => diagnostic.IsWarning) && process.ExitCode != 0)
            {
                throw new ToolException($"The Editor's C# compiler failed: {(hostErrors.Result + output.Result).Shorten(2000)}");
            }

            return found;
        }

        public void Dispose()
        {
            try
            {
                if (!process.HasExited)
                {
                    process.Kill();
                    process.WaitForExit(1000);
                }

                Directory.Delete(folder, true);
            }
            catch (SystemException)
            {
                // The compiler has just ended, or a virus scanner holds a file. Unity empties Temp when it closes.
            }

            process.Dispose();
        }
    }
}
