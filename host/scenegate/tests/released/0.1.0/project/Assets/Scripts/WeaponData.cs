using UnityEngine;

namespace Demo
{
    [CreateAssetMenu(menuName = "Demo/Weapon")]
    public class WeaponData : ScriptableObject
    {
        public string displayName;
        public int damage;
        public bool twoHanded;
        public GameObject model;
    }
}
