using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor.PackageManager;
using UnityEditor.PackageManager.Requests;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace Scenegate
{
    static class PackageTools
    {
        const string OwnPackage = "com.scenegate.editor";

        // The Package Manager's results are undefined when requests overlap.
        static Request latestRequest;

        static bool IsManagerFree => latestRequest == null || latestRequest.IsCompleted;

        static IEnumerable<PackageInfo> Direct => PackageInfo.GetAllRegisteredPackages().Where(package => package.isDirectDependency);

        public static void Register(ToolRegistry tools)
        {
            tools.Job("package.add", StartAddition, call => AwaitChange(call, Client.Add, Added));
            tools.Job("package.remove", StartRemoval, call => AwaitChange(call, Client.Remove, Removed));
            tools.Read("package.list", List);
            tools.Read("package.search", call => new Later(Search(call)));
        }

        static string Identifier(ToolCall call) => call.Args.RequiredString("package").Trim();

        static long DeadlineOf(ToolCall call) => Clock.Now + (1000L * (call.Args.Int("timeout", min: 1) ?? int.MaxValue));

        static object StartChange(ToolCall call)
        {
            call.State["deadline"] = DeadlineOf(call);
            call.State["before"] = Direct.Select(package => package.packageId).ToList();
            return null;
        }

        static object StartAddition(ToolCall call)
        {
            InputSystemRestart.RefuseIfDue(Identifier(call));
            return StartChange(call);
        }

        static object StartRemoval(ToolCall call)
        {
            var name = Identifier(call);
            if (name.EqualsIgnoringCase(OwnPackage))
            {
                throw ToolException.InvalidArguments(
                    "The add-on could not answer once it had gone. Remove it in the Package Manager window.");
            }

            return Direct.Any(package => package.name == name)
                ? StartChange(call)
                : throw ToolException.InvalidArguments(
                    $"The project does not depend directly on '{name}'. package.list shows what it has.");
        }

        // A reload can come before the request's result does, so what is installed has the last word.
        static object AwaitChange(ToolCall call, Func<string, Request> send, Func<ToolCall, object> findResult)
        {
            // Unity refreshes everything once the packages have changed.
            if (!call.State.Flag("sent") && IsManagerFree && RefreshGuard.TryPass(call, "The packages were not changed"))
            {
                call.Scratch = latestRequest = send(Identifier(call));
                call.State["sent"] = true;
            }

            var request = call.Scratch as Request;
            if (request?.IsCompleted == true)
            {
                RequireSuccess(request);
                call.State["name"] = (request as AddRequest)?.Result.name;
            }

            var result = call.State.Flag("sent") && request?.IsCompleted != false ? findResult(call) : null;
            if (result == null)
            {
                CompileWatcher.ExpectWork();
                return Clock.Now < call.State.Whole("deadline") ? null : throw TimedOut(call);
            }

            if (CompileWatcher.IsSettled && CompileWatcher.HasErrors)
            {
                call.Warn("The scripts have compile errors now. console.getErrors lists them.");
            }

            return CompileWatcher.IsSettled ? result : null;
        }

        static ToolException TimedOut(ToolCall call)
        {
            return call.State.Flag("sent")
                ? ToolException.OutcomeUnknown(
                    "The Package Manager has not finished, and may yet. Check with package.list.", new { status = "pending" })
                : new ToolException(
                    "The Package Manager was busy, or the scripts were being checked, so nothing was changed. Call again.",
                    code: ToolException.TimeoutCode);
        }

        static object Added(ToolCall call)
        {
            var identifier = Identifier(call);
            var direct = Direct.ToList();
            var added = direct.Find(package => package.name == call.State.Text("name")
                || package.packageId == identifier
                || package.packageId == $"{package.name}@{identifier}");
            if (added == null)
            {
                // A bare name is given a version, and a path or URL may be rewritten.
                var before = call.State.Items<string>("before");
                var isSource = identifier.Contains(":");
                added = direct.Find(package => isSource ? !before.Contains(package.packageId) : package.name == identifier);
            }

            return added == null ? null : new { success = true, added.name, added.version, added.displayName };
        }

        static object Removed(ToolCall call)
        {
            var removed = Identifier(call);
            return Direct.Any(package => package.name == removed) ? null : new { success = true, removed };
        }

        static object List(ToolCall call)
        {
            // The registered packages are known at once, so any timeout is met.
            call.Args.Int("timeout", min: 1);
            var withModules = call.Args.Bool("includeBuiltIn") ?? false;
            var packages = PackageInfo.GetAllRegisteredPackages()
                .Where(package => withModules || !package.name.StartsWith("com.unity.modules.", StringComparison.Ordinal))
                .OrderBy(package => package.name, StringComparer.Ordinal);
            return Page.Of(call, packages).AsObject(
                "packages",
                package => new { package.name, package.version, package.displayName, package.source, direct = package.isDirectDependency });
        }

        static IEnumerable<object> Search(ToolCall call)
        {
            var deadline = DeadlineOf(call);
            var query = call.Args.String("query") ?? "";
            SearchRequest request = null;
            while (request?.IsCompleted != true)
            {
                if (request == null && IsManagerFree)
                {
                    latestRequest = request = Client.SearchAll();
                }

                yield return Clock.Now < deadline
                    ? null
                    : throw new ToolException("The registry did not answer in time. Check the network.", code: ToolException.TimeoutCode);
            }

            RequireSuccess(request);
            var found = request.Result
                .Where(package => $"{package.name}\n{package.displayName}\n{package.description}".ContainsIgnoringCase(query))
                .OrderBy(package => package.name, StringComparer.Ordinal);
            yield return Page.Of(call, found).AsObject(
                "results",
                package => new { package.name, package.version, package.displayName, description = package.description.Shorten(300) });
        }

        static void RequireSuccess(Request request)
        {
            if (request.Status != StatusCode.Success)
            {
                throw new ToolException("The Package Manager failed: " + request.Error?.message);
            }
        }
    }
}
