using System.IO;
using System.Linq;

namespace Scenegate
{
    /// <summary>The Roslyn that ships in the Editor, and the .NET host that belongs with it.</summary>
    sealed class CompilerInstall
    {
        CompilerInstall(string hostFolder, string compiler)
        {
            Host = Path.Combine(hostFolder, Path.DirectorySeparatorChar == '\\' ? "dotnet.exe" : "dotnet");
            Compiler = compiler;
        }

        public string Host { get; }

        public string Compiler { get; }

        public static CompilerInstall Find(string scriptingRoot)
        {
            // From Unity 6000.5 there is a whole SDK, beside an older runtime that cannot run its compiler.
            var sdkRoot = Path.Combine(scriptingRoot, "DotNetSdk");
            var sdks = Path.Combine(sdkRoot, "sdk");
            var older = new CompilerInstall(
                Path.Combine(scriptingRoot, "NetCoreRuntime"), Path.Combine(scriptingRoot, "DotNetSdkRoslyn", "csc.dll"));
            var install = (Directory.Exists(sdks) ? Directory.GetDirectories(sdks) : new string[0])
                .Select(sdk => new CompilerInstall(sdkRoot, Path.Combine(sdk, "Roslyn", "bincore", "csc.dll")))
                .Append(older)
                .FirstOrDefault(candidate => File.Exists(candidate.Host) && File.Exists(candidate.Compiler));
            return install ?? throw new ToolException(
                $"The Editor's C# compiler is not under {scriptingRoot}. Save the code with script.write, and call it with 'method'.");
        }
    }
}
