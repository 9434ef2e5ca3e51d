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
        readonly string assemblyFile;
        readonly Process process;
        readonly Task<string> output;
        readonly Task<string> hostErrors;

        /// <param name="options">Further lines for the response file: references would overflow a Windows command line.</param>
        public CompilerRun(CompilerInstall install, string scratchFolder, string source, IEnumerable<string> options)
        {
            var name = "Snippet" + Guid.NewGuid().ToString("N");
            assemblyFile = name + ".dll";
            folder = Directory.CreateDirectory(Path.Combine(scratchFolder, name)).FullName;
            File.WriteAllText(Path.Combine(folder, "source.cs"), source, Encoding.UTF8);
            var fixedOptions = new[]
            {
                "-nologo", "-nostdlib", "-target:library", "-langversion:9.0", "-debug:embedded", "-warn:0", "-utf8output",
                "-preferreduilang:en-US", "-out:" + assemblyFile, "source.cs",
            };
            File.WriteAllLines(Path.Combine(folder, "options.rsp"), fixedOptions.Concat(options), Encoding.UTF8);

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

        public bool IsDone => output.IsCompleted && hostErrors.IsCompleted && process.HasExited;

        /// <summary>Empty if the compile succeeded.</summary>
        public List<Diagnostic> ReadErrors()
        {
            // The compiler may print the snippet's name as a path under its working folder.
            var errors = output.Result.Split('\n')
                .Select(line => line.StartsWith(folder, StringComparison.Ordinal) ? line.Substring(folder.Length + 1) : line)
                .Select(Diagnostic.Parse)
                .Where(error => error.Code != null)
                .ToList();
            if (errors.Count == 0 && process.ExitCode != 0)
            {
                throw new ToolException($"The Editor's C# compiler failed: {(hostErrors.Result + output.Result).Shorten(2000)}");
            }

            return errors;
        }

        public byte[] ReadAssembly() => File.ReadAllBytes(Path.Combine(folder, assemblyFile));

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
