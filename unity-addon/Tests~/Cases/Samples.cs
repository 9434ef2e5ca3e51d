using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

#pragma warning disable CS0169, CS0414, CS0649 // The tools under test read and write these fields.

namespace Scenegate.Tests
{
    /// <summary>Content for the tools to work on.</summary>
    static class Samples
    {
        /// <summary>Makes the last object of a path, under those that are already there.</summary>
        public static GameObject Object(string path)
        {
            Transform parent = null;
            var names = path.Split('/');
            foreach (var name in names.Take(names.Length - 1))
            {
                var existing = GameObject.Find(name);
                parent = Under(parent, existing != null ? existing : new GameObject(name)).transform;
            }

            return Under(parent, new GameObject(names.Last()));
        }

        public static T With<T>(string path) where T : Component => Object(path).AddComponent<T>();

        public static T Asset<T>(T asset, string path) where T : UnityEngine.Object
        {
            AssetPaths.CreateFolderFor(path);
            AssetDatabase.CreateAsset(asset, path);
            return asset;
        }

        public static Material Material(string path) => Asset(new Material(Shader.Find("Standard")), path);

        public static Shader UrpShader()
        {
            var shader = new Shader(
                "Universal Render Pipeline/Lit",
                ("_BaseColor", ShaderPropertyType.Color),
                ("_BaseMap", ShaderPropertyType.Texture),
                ("_Smoothness", ShaderPropertyType.Range),
                ("_Color", ShaderPropertyType.Color));
            AssetDatabase.Register(shader, "Packages/com.unity.urp/Lit.shader");
            return shader;
        }

        /// <summary>A prefab whose root has one child, Wheel. Nothing of it stays in the scene.</summary>
        public static GameObject Prefab(string path)
        {
            var root = Object(Path.GetFileNameWithoutExtension(path) + "/Wheel").transform.parent.gameObject;
            AssetPaths.CreateFolderFor(path);
            var prefab = PrefabUtility.SaveAsPrefabAsset(root, path, out _);
            UnityEngine.Object.DestroyImmediate(root);
            return prefab;
        }

        /// <summary>Saves a scene with these objects, and leaves it open.</summary>
        public static void Scene(string path, params string[] objects)
        {
            Calls.Ok("scene.create", new { path, empty = true });
            Array.ForEach(objects, name => Object(name));
            Calls.Ok("scene.save");
        }

        static GameObject Under(Transform parent, GameObject child)
        {
            if (parent != null && child.transform.parent != parent)
            {
                child.transform.SetParent(parent);
            }

            return child;
        }
    }

    enum Mood { Calm = 1, Angry = 4, Sleepy = 8 }

    [Serializable]
    struct Loot
    {
        public string item;
        public int count;
    }

    [Serializable]
    class Effect
    {
        [SerializeReference] public Effect next;
    }

    [Serializable]
    sealed class Burn : Effect
    {
        public float heat;
    }

    sealed class Monster : MonoBehaviour
    {
        [SerializeField] float m_Speed = 1.5f;
        [SerializeField] bool _isBoss;

        public string title = "Imp";
        public byte level = 1;
        public long seed;
        public ulong mask;
        public double mass;
        public char rank = 'C';
        public Mood mood = Mood.Calm;
        public LayerMask sees;
        public Color tint = Color.white;
        public Vector3 home = new Vector3(1, 2, 3);
        public List<Loot> loot = new List<Loot>();
        public int[] rolls = { 1, 2 };
        public Monster friend;
        public GameObject prey;
        public Material skin;
        public Sprite icon;
        public AnimationCurve growth = new AnimationCurve();
        public Gradient glow = new Gradient();
        [SerializeReference] public Effect effect;

        [field: SerializeField]
        public int Health { get; private set; }

        public int GetterRuns { get; private set; }

        public int SetterRuns { get; private set; }

        public Monster Self
        {
            get
            {
                GetterRuns++;
                return this;
            }
        }

        public float Speed
        {
            get => m_Speed;
            set => (m_Speed, SetterRuns) = (value, SetterRuns + 1);
        }
    }

    [RequireComponent(typeof(Rigidbody))]
    sealed class Thruster : MonoBehaviour
    {
    }

    abstract class Ability : MonoBehaviour
    {
    }

    sealed class Weapon : ScriptableObject
    {
        [SerializeField] int damage = 5;

        public List<Loot> drops = new List<Loot>();
        public GameObject model;

        public string Secret => throw new InvalidOperationException("A getter ran.");
    }

    sealed class OpenClawConfig : ScriptableObject
    {
        public string apiToken = "token";
    }

    static class North
    {
        public sealed class Gate : MonoBehaviour
        {
        }
    }

    static class South
    {
        public sealed class Gate : MonoBehaviour
        {
        }
    }
}
