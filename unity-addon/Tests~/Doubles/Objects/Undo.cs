using System;
using System.Collections.Generic;
using System.Linq;
using UnityDouble;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public struct UndoRedoInfo
    {
        public string undoName;
        public int undoGroup;
        public bool isRedo;
    }

    public struct UndoPropertyModification
    {
    }

    /// <summary>A history that restores only what was recorded, so that a tool which forgets to record fails its test.</summary>
    public static class Undo
    {
        public delegate void UndoRedoEventCallback(in UndoRedoInfo undo);

        public delegate UndoPropertyModification[] PostprocessModifications(UndoPropertyModification[] modifications);

        public static UndoRedoEventCallback undoRedoEvent;
        public static PostprocessModifications postprocessModifications;

        static readonly List<Entry> Done = new List<Entry>();
        static readonly List<Entry> Undone = new List<Entry>();
        static readonly Dictionary<int, string> Names = new Dictionary<int, string>();
        static int group;
        static bool hasUnflushedRecords;

        public static void IncrementCurrentGroup() => group++;

        public static int GetCurrentGroup() => group;

        public static void SetCurrentGroupName(string name) => Names[group] = name;

        /// <summary>As in Unity, an empty group goes by the name of the last step.</summary>
        public static string GetCurrentGroupName() => Done.Count == 0 ? "" : Names[Done.Last().Group];

        public static void FlushUndoRecordObjects()
        {
            if (hasUnflushedRecords)
            {
                hasUnflushedRecords = false;
                postprocessModifications?.Invoke(new UndoPropertyModification[1]);
            }
        }

        /// <summary>How many times the user could press Undo.</summary>
        public static int StepCount => Done.Select(entry => entry.Group).Distinct().Count();

        public static void ClearAll()
        {
            Done.Clear();
            Undone.Clear();
        }

        public static void CollapseUndoOperations(int first) => Done.ForEach(entry => entry.Group = Math.Min(entry.Group, first));

        public static void RevertAllDownToGroup(int first)
        {
            while (Done.Count > 0 && Done.Last().Group >= first)
            {
                Pop(Done).Flip();
            }
        }

        public static void PerformUndo() => Move(Done, Undone);

        public static void PerformRedo() => Move(Undone, Done);

        public static void RecordObject(Object target, string name)
        {
            hasUnflushedRecords = true;
            Record(target, name, Snapshot(target));
        }

        public static void RegisterCreatedObjectUndo(Object created, string name) => Record(created, name, Presence(created, null));

        public static void DestroyObjectImmediate(Object target)
        {
            MarkDirty(target);
            Record(target, "Destroy", Presence(target, target.Remove()));
        }

        public static Component AddComponent(GameObject owner, Type type)
        {
            var before = owner.GetComponents<Component>();
            var component = owner.AddComponent(type);
            foreach (var added in owner.GetComponents<Component>().Except(before))
            {
                RegisterCreatedObjectUndo(added, "Add Component");
            }

            return component;
        }

        public static void SetTransformParent(Transform child, Transform parent, bool worldPositionStays, string name)
        {
            Record(child, name, Placement(child));
            child.SetParent(parent, worldPositionStays);
        }

        internal static void MarkDirty(Object target)
        {
            target.Dirty = true;
            var owner = target as GameObject ?? (target as Component)?.gameObject;
            if (owner != null && owner.scene.IsValid())
            {
                owner.scene.State.Dirty = true;
            }
        }

        static void Record(Object target, string name, Action flip)
        {
            MarkDirty(target);
            Names[group] = Names.TryGetValue(group, out var given) ? given : name;
            Done.Add(new Entry { Group = group, Flip = flip });
            Undone.Clear();
        }

        static Action Snapshot(Object target)
        {
            var kept = SavedFields.Capture(target);
            return () =>
            {
                var current = SavedFields.Capture(target);
                SavedFields.Restore(target, kept);
                kept = current;
                MarkDirty(target);
            };
        }

        static Action Presence(Object target, Action revive)
        {
            return () =>
            {
                revive?.Invoke();
                revive = revive == null ? target.Remove() : null;
            };
        }

        static Action Placement(Transform child)
        {
            var swapFields = Snapshot(child);
            var kept = (child.parent, child.Home, Index: child.GetSiblingIndex());
            return () =>
            {
                var current = (child.parent, child.Home, child.GetSiblingIndex());
                child.Place(null, null);
                swapFields();
                child.Place(kept.parent, kept.Home, kept.Index);
                kept = current;
            };
        }

        static void Move(List<Entry> from, List<Entry> to)
        {
            if (from.Count == 0)
            {
                return;
            }

            var step = from.Last().Group;
            while (from.Count > 0 && from.Last().Group == step)
            {
                to.Add(Pop(from));
                to.Last().Flip();
            }

            group++;
            Names.TryGetValue(step, out var name);
            undoRedoEvent?.Invoke(new UndoRedoInfo { undoName = name, undoGroup = step, isRedo = to == Done });
        }

        static Entry Pop(List<Entry> entries)
        {
            var last = entries.Last();
            entries.RemoveAt(entries.Count - 1);
            return last;
        }

        sealed class Entry
        {
            public int Group { get; set; }

            /// <summary>Undoes the change, and on the next call redoes it.</summary>
            public Action Flip { get; set; }
        }
    }
}
