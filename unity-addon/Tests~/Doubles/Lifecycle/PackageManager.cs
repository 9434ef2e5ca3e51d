using System;
using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor.PackageManager.Requests;

namespace UnityEditor.PackageManager
{
    public enum StatusCode { InProgress, Success, Failure }

    public enum PackageSource { Registry, BuiltIn, Git, Embedded, Local }

    public sealed class Error
    {
        public string message { get; set; }
    }

    public sealed class PackageInfo
    {
        internal PackageInfo(string id, bool isDirect = true) => (packageId, isDirectDependency) = (id, isDirect);

        public string packageId { get; }

        public bool isDirectDependency { get; }

        public string name => packageId.Split('@')[0];

        public string version => source == PackageSource.Git ? "0.0.1" : packageId.Split('@')[1];

        public string assetPath => "Packages/" + name;

        public string displayName => name.Split('.').Last().ToUpperInvariant();

        public string description => $"The {displayName} package.";

        public PackageSource source =>
            packageId.Contains("://") ? PackageSource.Git : name.Contains(".modules.") ? PackageSource.BuiltIn : PackageSource.Registry;

        public static PackageInfo[] GetAllRegisteredPackages()
        {
            var direct = EditorDouble.OnMainThread().Packages.Select(id => new PackageInfo(id));
            return direct.Append(new PackageInfo("com.unity.mathematics@1.2.6", isDirect: false)).ToArray();
        }
    }

    /// <summary>In an Editor that can reload, a change does so before its request is seen to complete.</summary>
    public static class Client
    {
        const string InputSystem = "com.unity.inputsystem";

        static readonly string[] Registry = { "com.unity.inputsystem@1.7.0", "com.unity.timeline@1.7.0", "com.unity.cinemachine@2.9.7" };

        static Action pending;
        static int ticksLeft;

        static NativeEditor Native => EditorDouble.OnMainThread();

        public static void Resolve()
        {
            Native.Note("resolved packages");
            if (File.ReadAllText(FileUtil.GetPhysicalPath("Packages/manifest.json")).Contains(InputSystem))
            {
                LoadInputSystem();
            }
        }

        public static SearchRequest SearchAll()
        {
            var request = new SearchRequest { Result = Registry.Select(id => new PackageInfo(id)).ToArray() };
            return Queue(request, () => request.Status = StatusCode.Success);
        }

        public static AddRequest Add(string identifier)
        {
            var request = new AddRequest();
            var id = identifier.Contains("://")
                ? "com.example.git@" + identifier
                : Registry.FirstOrDefault(known => known == identifier || new PackageInfo(known).name == identifier);
            return Queue(request, () =>
            {
                if (id == null)
                {
                    request.Error = new Error { message = $"Package [{identifier}] cannot be found" };
                    request.Status = StatusCode.Failure;
                    return;
                }

                request.Result = new PackageInfo(id);
                Install(request, Native.Packages.Union(new[] { id }).ToArray());
            });
        }

        public static Request Remove(string name)
        {
            var request = new Request();
            return Queue(request, () => Install(request, Native.Packages.Where(id => new PackageInfo(id).name != name).ToArray()));
        }

        internal static void Advance()
        {
            if (pending != null && !Native.PackageManagerHangs && --ticksLeft <= 0)
            {
                pending();
                pending = null;
            }
        }

        static void Install(Request request, string[] packages)
        {
            if (packages.Except(Native.Packages).Any(id => new PackageInfo(id).name == InputSystem))
            {
                LoadInputSystem();
            }

            Native.Packages = packages;
            Native.Note("changed packages");
            Native.RequestReload();
            request.Status = Native.CanReload ? StatusCode.InProgress : StatusCode.Success;
        }

        static void LoadInputSystem()
        {
            if (PlayerSettings.ActiveInputHandler == 0)
            {
                Native.OpenDialog("Do you want to enable the backends?");
            }
        }

        static T Queue<T>(T request, Action complete)
        {
            pending = pending == null ? complete : throw new InvalidOperationException("Requests must not overlap.");
            ticksLeft = 20;
            return request;
        }
    }
}

namespace UnityEditor.PackageManager.Requests
{
    public class Request
    {
        public StatusCode Status { get; internal set; }

        public Error Error { get; internal set; }

        public bool IsCompleted => Status != StatusCode.InProgress;
    }

    public sealed class AddRequest : Request
    {
        public PackageInfo Result { get; internal set; }
    }

    public sealed class SearchRequest : Request
    {
        public PackageInfo[] Result { get; internal set; }
    }
}
