using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    /// <summary>Holds a confined call to its write paths. A tool asks here about each file before it changes anything.</summary>
    static class WriteGuard
    {
        const string Meta = ".meta";

        static readonly HashSet<string> ToolsThatTouchNoFile = new HashSet<string>
        {
            "console.clear", "app.pause", "app.stop", "editor.pause", "editor.unpause", "editor.stop", "editor.setSelection",
            "scene.setActive",
        };

        // A change that is in neither list is refused, so a new tool is safe until it is added here.
        static readonly HashSet<string> ToolsThatAsk = new HashSet<string>
        {
            Batch.Name,
            "asset.copy", "asset.createFolder", "asset.delete", "asset.import", "asset.move", "asset.setImporter", "asset.writeText",
            "component.add", "component.remove", "component.set",
            "gameobject.create", "gameobject.delete", "gameobject.destroy", "gameobject.duplicate", "gameobject.modify",
            "gameobject.setActive", "gameobject.setParent",
            "material.assign", "material.create", "material.modify",
            "prefab.apply", "prefab.close", "prefab.create", "prefab.instantiate", "prefab.open", "prefab.revert", "prefab.save",
            "scene.create", "scene.load", "scene.open", "scene.save", "scene.saveAll", "scene.setBuildList", "scene.unload",
            "script.write",
            "scriptableobject.create", "scriptableobject.save", "scriptableobject.setField",
            "texture.create", "texture.resize", "texture.setPixels",
            "transform.setPosition", "transform.setRotation", "transform.setScale",
        };

        /// <summary>The call whose tool is at work just now, or null.</summary>
        public static ToolCall Running { get; set; }

        public static void Admit(Tool tool, ToolCall call)
        {
            if (call.Confinement.IsMalformed)
            {
                throw ToolException.Refused($"{call.Tool} was refused, because its write paths cannot be read.", "");
            }

            if (tool.Effect != ToolEffect.Read && !ToolsThatTouchNoFile.Contains(tool.Name) && !ToolsThatAsk.Contains(tool.Name))
            {
                RefuseUnbounded(call, "it");
            }
        }

        /// <param name="subject">Completes "the Editor cannot tell which files … would change".</param>
        public static void RefuseUnbounded(ToolCall call, string subject, string advice = "")
        {
            if (call.Confinement.Binds)
            {
                throw Refusal(call, "", $"the Editor cannot tell which files {subject} would change", advice);
            }
        }

        /// <summary>For a file that is written, or whose unsaved changes are dropped. Gives the path back.</summary>
        public static string RequireFile(ToolCall call, string path) => Require(call, path, isTree: false);

        /// <summary>For a file, or a folder with all below it.</summary>
        public static string RequireAsset(ToolCall call, string path) => RequireAssetLike(call, path, path);

        /// <summary>For the place where a file or a folder is about to arrive.</summary>
        public static string RequireAssetLike(ToolCall call, string path, string source)
        {
            return Require(call, path, isTree: call.Confinement.Binds && Directory.Exists(Project.FullPathOf(source)));
        }

        public static void RequireScene(ToolCall call, Scene scene)
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            if (stage != null && stage.scene == scene)
            {
                call.Change["file"] = RequireFile(call, stage.assetPath);
            }
            else if (!EditorSceneManager.IsPreviewScene(scene) && AssetPaths.HasExtension(scene.path ?? "", SceneFiles.Extension))
            {
                call.Change["file"] = RequireFile(call, scene.path);
            }
            else if (call.Confinement.Binds)
            {
                throw Refusal(call, "", "it would change a scene that has no file");
            }
        }

        /// <summary>For the scene or prefab that holds an object. Gives the object back.</summary>
        public static GameObject RequireHolder(ToolCall call, GameObject target)
        {
            RequireScene(call, target.scene);
            return target;
        }

        /// <summary>For a tool that closes every scene.</summary>
        public static void RequireUnsavedScenes(ToolCall call)
        {
            foreach (var scene in SceneScope.OpenScenes().Where(scene => scene.isDirty))
            {
                RequireScene(call, scene);
            }
        }

        static string Require(ToolCall call, string path, bool isTree)
        {
            return Objection(call.Confinement, path, isTree) is string reason ? throw Refusal(call, path, reason) : path;
        }

        static string Objection(Confinement confinement, string path, bool isTree)
        {
            if (!confinement.Binds)
            {
                return null;
            }

            // A package's files need not lie where their asset path says, so both places count.
            var asset = !isTree && AssetPaths.HasExtension(path, Meta) ? path.Substring(0, path.Length - Meta.Length) : path;
            var onDisk = asset == "" ? "" : Project.FullPathOf(asset);
            var relative = AssetPaths.IsWithin(onDisk, Project.Folder) ? onDisk.Substring(Project.Folder.Length).TrimStart('/') : "";
            bool Permits(string place) => isTree ? confinement.PermitsAllIn(place) : confinement.PermitsFile(place);
            if (relative == "" || !Permits(asset) || !Permits(relative))
            {
                return isTree ? $"it would change {path} and all below it" : $"it would change {path}";
            }

            var names = relative.Split('/');
            var way = names.Select((_, index) => Project.PathOf(string.Join("/", names.Take(index + 1)))).Append(onDisk + Meta);
            return way.Any(IsLink) || (isTree && HoldsLink(onDisk)) ? $"{path} involves a link, which could lead anywhere" : null;
        }

        static bool IsLink(string place)
        {
            try
            {
                return File.GetAttributes(place).HasFlag(FileAttributes.ReparsePoint);
            }
            catch (Exception error) when (error is FileNotFoundException || error is DirectoryNotFoundException)
            {
                return false;
            }
        }

        static bool HoldsLink(string folder)
        {
            return Directory.Exists(folder) && Directory.EnumerateFileSystemEntries(folder).Any(entry => IsLink(entry) || HoldsLink(entry));
        }

        static ToolException Refusal(ToolCall call, string file, string reason, string advice = "")
        {
            var message = $"{call.Tool} was refused, because {reason}. This caller may change {call.Confinement.Permitted}. {advice}";
            return ToolException.Refused(message.TrimEnd(), file);
        }

        // Saving one file may make Unity, or a script of the project, save every unsaved asset. Those left out here stay unsaved.
        sealed class SaveFilter : AssetModificationProcessor
        {
            static string[] OnWillSaveAssets(string[] paths)
            {
                return Running == null ? paths : paths.Where(path => Objection(Running.Confinement, path, isTree: false) == null).ToArray();
            }
        }
    }
}
