using System;
using System.Linq;

namespace UnityEngine
{
    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DisallowMultipleComponent : Attribute
    {
    }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public sealed class RequireComponent : Attribute
    {
        public Type m_Type0, m_Type1, m_Type2;

        public RequireComponent(Type type) => m_Type0 = type;
    }

    public class Behaviour : Component
    {
        [SerializeField] bool m_Enabled = true;

        public bool enabled { get => m_Enabled; set => m_Enabled = value; }

        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public class MonoBehaviour : Behaviour
    {
    }

    public sealed class Light : Behaviour
    {
        [SerializeField] Color m_Color = Color.white;

        public Color color { get => m_Color; set => m_Color = value; }
    }

    [Flags]
    public enum RigidbodyConstraints { None = 0, FreezePosition = 14, FreezeRotation = 112 }

    [DisallowMultipleComponent]
    public sealed class Rigidbody : Component
    {
        [SerializeField] float m_Mass = 1;
        [SerializeField] bool m_UseGravity = true;
        [SerializeField] int m_Constraints;

        public float mass { get => m_Mass; set => m_Mass = value; }

        /// <summary>As in Unity, it belongs to the simulation and is not saved.</summary>
        public Vector3 angularVelocity { get; set; }

        public Vector3 linearVelocity { get; set; }

        [Obsolete("Please use Rigidbody.linearVelocity instead. (UnityUpgradable) -> linearVelocity")]
        public Vector3 velocity { get => linearVelocity; set => linearVelocity = value; }

        [Obsolete("Obsolete, but not something that Unity offers to rewrite.")]
        public float sleepVelocity { get; set; }

        public bool useGravity { get => m_UseGravity; set => m_UseGravity = value; }

        public RigidbodyConstraints constraints { get => (RigidbodyConstraints)m_Constraints; set => m_Constraints = (int)value; }
    }

    public class Collider : Component
    {
    }

    public sealed class BoxCollider : Collider
    {
        [SerializeField] Vector3 m_Size = Vector3.one;

        public Vector3 size { get => m_Size; set => m_Size = value; }
    }

    public sealed class Mesh : Object
    {
    }

    public sealed class MeshFilter : Component
    {
        [SerializeField] Mesh m_Mesh;

        public Mesh sharedMesh { get => m_Mesh; set => m_Mesh = value; }

        /// <summary>As in Unity, reading it puts a copy into the scene.</summary>
        public Mesh mesh { get => m_Mesh = new Mesh { name = m_Mesh.name + " Instance" }; set => m_Mesh = value; }
    }

    public class Renderer : Component
    {
        [SerializeField] Material[] m_Materials = new Material[1];

        public bool enabled { get; set; } = true;

        /// <summary>Every mesh is a cube here.</summary>
        public Bounds bounds => new Bounds(transform.position, transform.lossyScale);

        public Material[] sharedMaterials { get => m_Materials.ToArray(); set => m_Materials = value.ToArray(); }

        public Material sharedMaterial { get => m_Materials[0]; set => m_Materials[0] = value; }

        /// <summary>As in Unity, reading it puts a copy into the scene.</summary>
        public Material material
        {
            get => sharedMaterial = new Material(sharedMaterial.shader) { name = sharedMaterial.name + " (Instance)" };
            set => sharedMaterial = value;
        }
    }

    public sealed class MeshRenderer : Renderer
    {
    }

    public sealed class Camera : Behaviour
    {
        [SerializeField] Color m_BackGroundColor = Color.blue;
        [SerializeField] RenderTexture m_TargetTexture;

        public static event Action<Camera> Rendered;

        public static Camera main => allCameras.FirstOrDefault(camera => camera.gameObject.tag == "MainCamera");

        public static Camera[] allCameras
        {
            get => Resources.FindObjectsOfTypeAll<Camera>()
                .Where(camera => camera.gameObject.scene.isLoaded && camera.isActiveAndEnabled)
                .ToArray();
        }

        public Color backgroundColor { get => m_BackGroundColor; set => m_BackGroundColor = value; }

        public RenderTexture targetTexture { get => m_TargetTexture; set => m_TargetTexture = value; }

        public float fieldOfView { get; set; } = 60;

        public float nearClipPlane { get; set; } = 0.3f;

        public float farClipPlane { get; set; } = 1000;

        public int pixelWidth => 64;

        public int pixelHeight => 48;

        /// <summary>The preview scene that it draws instead of the open ones.</summary>
        public SceneManagement.Scene scene { get; set; }

        public void Render()
        {
            targetTexture.Shown = backgroundColor;
            Rendered?.Invoke(this);
        }
    }
}
