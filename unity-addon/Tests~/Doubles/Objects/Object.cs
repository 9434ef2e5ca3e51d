using System;
using System.Collections.Generic;
using System.Linq;
using UnityDouble;

namespace UnityEngine
{
    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute
    {
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeReference : Attribute
    {
    }

    public enum FindObjectsSortMode
    {
        None,
        InstanceID,
    }

    public partial class Object
    {
        internal static readonly Dictionary<long, Object> All = new Dictionary<long, Object>();

        static long created;

        [SerializeField] string m_Name = "";

        public Object()
        {
            Number = ++created;
            All[Number] = this;
        }

        /// <summary>The active objects of the open scenes, or their components.</summary>
        public static T[] FindObjectsByType<T>(FindObjectsSortMode sortMode) where T : Object
        {
            static bool IsInScene(GameObject owner) => owner != null && owner.scene.isLoaded && owner.activeInHierarchy;
            return Resources.FindObjectsOfTypeAll<T>()
                .Where(found => IsInScene(found as GameObject ?? (found as Component)?.gameObject))
                .ToArray();
        }

        public virtual string name
        {
            get => Destroyed ? throw new InvalidOperationException("The object has been destroyed.") : m_Name;
            set => m_Name = value;
        }

        internal long Number { get; }

        internal bool Destroyed { get; set; }

        internal bool Dirty { get; set; }

        /// <summary>The asset that holds it, or null.</summary>
        internal string AssetPath { get; set; }

        /// <summary>Itself, and whatever is copied and destroyed along with it.</summary>
        internal virtual IEnumerable<Object> Parts => new[] { this };

        public static implicit operator bool(Object value) => value != null;

        public static bool operator ==(Object a, Object b) => ReferenceEquals(Alive(a), Alive(b));

        public static bool operator !=(Object a, Object b) => !(a == b);

        public static void DestroyImmediate(Object target) => target.Remove();

#if UNITY_6000_4_OR_NEWER
        public EntityId GetEntityId() => EntityId.FromULong(EntityId.First + (ulong)Number);
#else
        public int GetInstanceID() => (int)-Number;
#endif

        public override bool Equals(object other) => ReferenceEquals(this, other);

        public override int GetHashCode() => (int)Number;

        /// <summary>Destroys it, and gives the action that brings it back.</summary>
        internal virtual Action Remove()
        {
            var parts = Parts.ToList();
            parts.ForEach(part => part.Destroyed = true);
            return () => parts.ForEach(part => part.Destroyed = false);
        }

        /// <summary>A copy of it and its parts, whose references to each other lead to the copies.</summary>
        internal Object Copy()
        {
            var copies = Parts.ToDictionary(part => (object)part, part => Activator.CreateInstance(part.GetType(), true));
            foreach (var pair in copies.ToList())
            {
                SavedFields.Restore(pair.Value, SavedFields.Capture(pair.Key, copies));
            }

            return (Object)copies[this];
        }

        static Object Alive(Object value) => value is null || value.Destroyed ? null : value;
    }

#if UNITY_6000_4_OR_NEWER
    public struct EntityId
    {
        /// <summary>Ids start past what a double can hold exactly, as they do in Unity 6000.5.</summary>
        internal const ulong First = 568105584918935294;

        ulong bits;

        public static EntityId FromULong(ulong bits) => new EntityId { bits = bits };

        public static ulong ToULong(EntityId id) => id.bits;
    }
#endif

    public class ScriptableObject : Object
    {
        public static ScriptableObject CreateInstance(Type type) => (ScriptableObject)Activator.CreateInstance(type, true);

        public static T CreateInstance<T>() where T : ScriptableObject => (T)CreateInstance(typeof(T));
    }

    public static partial class Resources
    {
        public static T[] FindObjectsOfTypeAll<T>() where T : Object => Object.All.Values.OfType<T>().Where(found => found).ToArray();
    }
}
