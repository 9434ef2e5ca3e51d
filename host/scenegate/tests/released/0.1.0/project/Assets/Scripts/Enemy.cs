using UnityEngine;

namespace Demo
{
    public class Enemy : MonoBehaviour
    {
        public int health = 10;
        public Transform target;
        public int[] lootTable;

        void Update()
        {
            if (target != null)
            {
                transform.LookAt(target);
            }
        }
    }
}
