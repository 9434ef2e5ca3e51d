using System.IO;
using System.Linq;
using UnityEditor;

namespace Scenegate
{
    static class AssetTools
    {
        const int MaxAlternatives = 10;

        static readonly string[] CodeExtensions = { ".cs", ".asmdef", ".asmref", ".dll", ".rsp" };

        public static void Register(ToolRegistry tools)
        {
            tools.Read("asset.find", Find);
            tools.Read("asset.getPath", GetPath);
            tools.Lasting("asset.copy", Copy);
            tools.Lasting("asset.move", Move);
            tools.Lasting("asset.delete", Delete);
            tools.Job("asset.import", Import, ImportAndCompile);
            tools.Lasting("asset.createFolder", CreateFolder);
        }

        static object Find(ToolCall call)
        {
            var type = call.Args.String("type");
            var wantsFolders = "Folder".EqualsIgnoringCase(type) || nameof(DefaultAsset).EqualsIgnoringCase(type);
            var paths = AssetFinder.Search(call.Args.String("query"), type, AssetFinder.Folder(call))
                .Where(path => wantsFolders || !AssetDatabase.IsValidFolder(path));
            return Page.Of(call, paths).AsObject("assets", path => new
            {
                path,
                name = AssetPaths.NameOf(path),
                type = AssetDatabase.GetMainAssetTypeAtPath(path)?.Name,
                guid = AssetDatabase.AssetPathToGUID(path),
            });
        }

        static object GetPath(ToolCall call)
        {
            var name = call.Args.String("name");
            var paths = AssetFinder.Search(name, call.Args.String("type"), null)
                .OrderBy(path => !AssetPaths.NameOf(path).EqualsIgnoringCase(name))
                .ToList();
            return paths.Count > 0
                ? new { success = true, path = paths[0], allPaths = paths.Take(MaxAlternatives).ToList(), total = paths.Count }
                : throw new ToolException("No asset matches. Try fewer words, or leave out the type.");
        }

        static object Copy(ToolCall call)
        {
            var source = Existing(call, "source");
            var destination = PrepareDestination(call, source, isMove: false);
            return AssetDatabase.CopyAsset(source, destination)
                ? new { success = true, source, destination }
                : throw new ToolException($"Unity could not copy {source} to {destination}. console.getErrors may say why.");
        }

        static object Move(ToolCall call)
        {
            var source = WriteGuard.RequireAsset(call, Existing(call, "source"));
            var destination = PrepareDestination(call, source, isMove: true);
            var problem = AssetDatabase.MoveAsset(source, destination);
            return string.IsNullOrEmpty(problem)
                ? new { success = true, source, destination, error = (string)null }
                : throw new ToolException($"Unity could not move {source} to {destination}: {problem}");
        }

        static object Delete(ToolCall call)
        {
            var path = WriteGuard.RequireAsset(call, Existing(call, "path"));
            var stage = PrefabTools.UnsavedStage();
            var unsaved = SceneScope.OpenScenes().Where(scene => scene.isDirty).Select(scene => scene.path)
                .Append(stage == null ? "" : stage.assetPath)
                .FirstOrDefault(open => AssetPaths.IsWithin(open, path));
            if (unsaved != null)
            {
                throw new ToolException($"{unsaved} is open with unsaved changes. Save or close it first.");
            }

            var movedToTrash = call.Args.Bool("moveToTrash") ?? true;
            var deleted = movedToTrash ? AssetDatabase.MoveAssetToTrash(path) : AssetDatabase.DeleteAsset(path);
            return deleted
                ? new { success = true, path, movedToTrash }
                : throw new ToolException($"Unity could not delete {path}. It may be read-only, or the system may have no trash.");
        }

        static object Import(ToolCall call)
        {
            var path = WriteGuard.RequireAsset(call, Existing(call, "path"));
            call.State["path"] = path;
            if (Directory.Exists(Project.FullPathOf(path)) || CodeExtensions.Any(extension => AssetPaths.HasExtension(path, extension)))
            {
                return ImportAndCompile(call);
            }

            if (AssetPaths.HasExtension(path, SceneFiles.Extension) || AssetPaths.HasExtension(path, ".prefab"))
            {
                ChangedOnDisk.ReloadOrRefuse(call, $"{path} was not imported");
            }

            ImportNow(call, path);
            return new { success = true, path };
        }

        static object ImportAndCompile(ToolCall call)
        {
            var path = call.State.Text("path");
            return RefreshGuard.RunOnce(call, $"{path} was not imported", () => ImportNow(call, path))
                ? CompileWatcher.Await(call, $"{path} was imported, but not compiled", new { success = true, path })
                : null;
        }

        static void ImportNow(ToolCall call, string path)
        {
            var options = call.Args.Bool("forceUpdate") ?? false ? ImportAssetOptions.ForceUpdate : ImportAssetOptions.Default;
            AssetPaths.CreateFolderFor(path);
            AssetDatabase.ImportAsset(path, options | ImportAssetOptions.ForceSynchronousImport | ImportAssetOptions.ImportRecursive);
        }

        static object CreateFolder(ToolCall call)
        {
            var path = AssetPaths.RequireImportable(AssetPaths.Clean(call.Args.RequiredString("path")));
            var created = !AssetDatabase.IsValidFolder(path);
            AssetPaths.CreateFolder(WriteGuard.RequireFile(call, path));
            return new { success = true, path, guid = AssetDatabase.AssetPathToGUID(path), created };
        }

        static string Existing(ToolCall call, string parameter)
        {
            var path = AssetPaths.Clean(call.Args.RequiredString(parameter));
            if (!path.Contains("/") || AssetPaths.HasExtension(path, ".meta"))
            {
                throw ToolException.InvalidArguments($"'{parameter}' must be an asset, not a top-level folder or a .meta file.");
            }

            return AssetPaths.Exists(path)
                ? path
                : throw new ToolException($"There is no asset at {path}. asset.find searches the project.");
        }

        // A destination that is a folder receives the asset under its present name.
        static string PrepareDestination(ToolCall call, string source, bool isMove)
        {
            AssetFinder.RefuseStockConfig(source);
            var given = call.Args.RequiredString("destination");
            var destination = AssetPaths.Clean(given);
            var changesOnlyCase = isMove && destination != source && destination.EqualsIgnoringCase(source);
            if (changesOnlyCase)
            {
                return WriteGuard.RequireAssetLike(call, destination, source);
            }

            destination = AssetPaths.RequireFree(AssetPaths.IsFolder(given) ? $"{destination}/{Path.GetFileName(source)}" : destination);
            if (AssetPaths.IsWithin(destination, source))
            {
                throw ToolException.InvalidArguments($"{source} cannot go inside itself.");
            }

            var extension = Path.GetExtension(source);
            if (!AssetDatabase.IsValidFolder(source) && !Path.GetExtension(destination).EqualsIgnoringCase(extension))
            {
                throw ToolException.InvalidArguments(
                    $"The destination must end in {extension}, as the source does, or be an existing folder.");
            }

            AssetPaths.CreateFolderFor(WriteGuard.RequireAssetLike(call, destination, source));
            return destination;
        }
    }
}
