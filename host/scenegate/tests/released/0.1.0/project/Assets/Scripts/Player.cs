using UnityEngine;

namespace Demo
{
    public class Player : MonoBehaviour
    {
        public float speed = 5;
        public bool canJump = true;
        public string callSign;
        public WeaponData weapon;
        public Transform hand;

        void Update()
        {
            var input = new Vector3(Input.GetAxis("Horizontal"), 0, Input.GetAxis("Vertical"));
            transform.Translate(speed * Time.deltaTime * input);
        }
    }
}
