using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditorInternal;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube, Plane, Quad }

    public sealed class GameObject : Object
    {
        [SerializeField] internal List<Component> m_Component = new List<Component>();
        [SerializeField] int m_Layer;
        [SerializeField] string m_TagString = "Untagged";
        [SerializeField] bool m_IsActive = true;

        public GameObject(string name)
        {
            this.name = name;
            Attach(new Transform());
            transform.Place(null, SceneManager.GetActiveScene().State);
        }

        GameObject()
        {
        }

        public Transform transform => (Transform)m_Component[0];

        public Scene scene => new Scene(transform.root.Home);

        public bool activeSelf => m_IsActive;

        public bool activeInHierarchy => m_IsActive && (transform.parent == null || transform.parent.gameObject.activeInHierarchy);

        public int layer { get => m_Layer; set => m_Layer = value; }

        public string tag
        {
            get => m_TagString;
            set => m_TagString = InternalEditorUtility.tags.Contains(value) ? value : throw new ArgumentException("Tag is not defined.");
        }

        /// <summary>The prefab of which this is an instance's root, or null.</summary>
        internal GameObject Prefab { get; set; }

        internal override IEnumerable<Object> Parts
        {
            get
            {
                var below = transform.m_Children.SelectMany(child => child.gameObject.Parts);
                return base.Parts.Concat(m_Component.Where(component => component)).Concat(below);
            }
        }

        public static GameObject Find(string name)
        {
            return Resources.FindObjectsOfTypeAll<GameObject>()
                .FirstOrDefault(go => go.scene.isLoaded && go.activeInHierarchy && go.name == name);
        }

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var shape = new GameObject(type.ToString());
            shape.AddComponent<MeshFilter>().sharedMesh = new Mesh { name = type.ToString() };
            shape.AddComponent<MeshRenderer>();
            shape.AddComponent<BoxCollider>();
            return shape;
        }

        public void SetActive(bool active) => m_IsActive = active;

        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public Component AddComponent(Type type)
        {
            var isSingle = type == typeof(Transform) || type.IsDefined(typeof(DisallowMultipleComponent));
            if (type.IsAbstract || (isSingle && GetComponent(type) != null))
            {
                return null;
            }

            foreach (var needs in type.GetCustomAttributes<RequireComponent>().Where(needs => GetComponent(needs.m_Type0) == null))
            {
                AddComponent(needs.m_Type0);
            }

            return Attach((Component)Activator.CreateInstance(type, true));
        }

        public Component GetComponent(Type type) => m_Component.FirstOrDefault(type.IsInstanceOfType);

        public T GetComponent<T>() => m_Component.OfType<T>().FirstOrDefault();

        public T GetComponentInParent<T>() where T : class => GetComponent<T>() ?? transform.parent?.gameObject.GetComponentInParent<T>();

        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;

        /// <summary>As in Unity, a missing script is a null among the components.</summary>
        public T[] GetComponents<T>()
        {
            return m_Component.Where(c => c is T || (c is null && typeof(T) == typeof(Component))).Cast<T>().ToArray();
        }

        public void AddMissingScript() => m_Component.Add(null);

        internal override Action Remove()
        {
            var (parent, home, index) = (transform.parent, transform.Home, transform.GetSiblingIndex());
            transform.Place(null, null);
            var revive = base.Remove();
            return () =>
            {
                revive();
                transform.Place(parent, home, index);
            };
        }

        internal GameObject CopyTo(SceneState scene)
        {
            var copy = (GameObject)Copy();
            copy.transform.m_Father = null;
            copy.transform.Place(null, scene);
            copy.Prefab = Prefab;
            return copy;
        }

        Component Attach(Component component)
        {
            component.m_GameObject = this;
            m_Component.Add(component);
            return component;
        }
    }

    public class Component : Object
    {
        [SerializeField] internal GameObject m_GameObject;

        public GameObject gameObject => m_GameObject;

        public Transform transform => gameObject.transform;

        public override string name { get => gameObject.name; set => gameObject.name = value; }

        public T GetComponent<T>() => gameObject.GetComponent<T>();

        internal override Action Remove()
        {
            var index = gameObject.m_Component.IndexOf(this);
            gameObject.m_Component.RemoveAt(index);
            var revive = base.Remove();
            return () =>
            {
                revive();
                gameObject.m_Component.Insert(index, this);
            };
        }
    }

    public class Transform : Component
    {
        [SerializeField] Quaternion m_LocalRotation = Quaternion.identity;
        [SerializeField] Vector3 m_LocalPosition;
        [SerializeField] Vector3 m_LocalScale = Vector3.one;
        [SerializeField] internal List<Transform> m_Children = new List<Transform>();
        [SerializeField] internal Transform m_Father;

        public Transform parent { get => m_Father; set => SetParent(value); }

        public Transform root => parent == null ? this : parent.root;

        public int childCount => m_Children.Count;

        public Vector3 localPosition { get => m_LocalPosition; set => m_LocalPosition = value; }

        public Quaternion localRotation { get => m_LocalRotation; set => m_LocalRotation = value; }

        public Vector3 localScale { get => m_LocalScale; set => m_LocalScale = value; }

        public Vector3 lossyScale => parent == null ? localScale : Vector3.Scale(parent.lossyScale, localScale);

        public Vector3 eulerAngles { get => rotation.eulerAngles; set => rotation = Quaternion.Euler(value); }

        public Vector3 position
        {
            get => parent == null ? localPosition : parent.TransformPoint(localPosition);
            set => localPosition = parent == null ? value : parent.InverseTransformPoint(value);
        }

        public Quaternion rotation
        {
            get => parent == null ? localRotation : parent.rotation * localRotation;
            set => localRotation = parent == null ? value : Quaternion.Inverse(parent.rotation) * value;
        }

        /// <summary>The scene of a root.</summary>
        internal SceneState Home { get; private set; }

        List<Transform> Siblings => parent is null ? Home?.Roots : parent.m_Children;

        public Transform GetChild(int index) => m_Children[index];

        public int GetSiblingIndex() => Siblings?.IndexOf(this) ?? 0;

        public bool IsChildOf(Transform other) => this == other || (parent != null && parent.IsChildOf(other));

        public Vector3 TransformPoint(Vector3 point)
        {
            var inParent = localPosition + localRotation * Vector3.Scale(point, localScale);
            return parent == null ? inParent : parent.TransformPoint(inParent);
        }

        public Vector3 InverseTransformPoint(Vector3 point)
        {
            var inParent = parent == null ? point : parent.InverseTransformPoint(point);
            return Vector3.Divide(Quaternion.Inverse(localRotation) * (inParent - localPosition), localScale);
        }

        public void SetParent(Transform newParent, bool worldPositionStays = true)
        {
            var world = (position, rotation, lossyScale);
            Place(newParent, root.Home);
            if (worldPositionStays)
            {
                (position, rotation) = (world.position, world.rotation);
                localScale = Vector3.Divide(world.lossyScale, newParent == null ? Vector3.one : newParent.lossyScale);
            }
        }

        internal void Place(Transform newParent, SceneState home, int? index = null)
        {
            Siblings?.Remove(this);
            m_Father = newParent;
            Home = newParent is null ? home : null;
            Siblings?.Insert(index ?? Siblings.Count, this);
        }
    }

    [Serializable]
    public struct LayerMask
    {
        static readonly string[] Names = { "Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI" };

        public int value { get; set; }

        public static implicit operator LayerMask(int bits) => new LayerMask { value = bits };

        public static string LayerToName(int layer) => Names.ElementAtOrDefault(layer) ?? "";

        public static int NameToLayer(string name) => Array.IndexOf(Names, name);
    }
}

namespace UnityEditorInternal
{
    public static partial class InternalEditorUtility
    {
        public static string[] tags => new[] { "Untagged", "MainCamera", "Player", "Enemy" };

        public static void RepaintAllViews()
        {
        }
    }
}
