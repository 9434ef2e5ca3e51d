namespace Scenegate.Tests
{
    static class StartupGuardTests
    {
        static bool MayConnect(string commandLine) => StartupGuard.MayConnect(commandLine.Split(' '), commandLine.Contains("-batchMode"));

        [Test]
        static void HelperProcessesNeverConnect()
        {
            Check.Equal(false, MayConnect("Unity -batchMode -name AssetImportWorker0 -scenegate"));
            Check.Equal(false, MayConnect("Unity -name Player2"));
            Check.Equal(true, MayConnect("Unity -projectPath AssetImportWorkerDemo"));
        }

        [Test]
        static void BatchModeConnectsOnlyOnRequest()
        {
            Check.Equal(false, MayConnect("Unity -batchMode"));
            Check.Equal(true, MayConnect("Unity -batchMode -scenegate"));
        }
    }
}
