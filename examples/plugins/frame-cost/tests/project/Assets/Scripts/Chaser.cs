using UnityEngine;

public class Chaser : MonoBehaviour
{
    void Update()
    {
        // GetComponent<Collider>() in a comment, or a brace in a string, changes nothing.
        if (name != "}")
        {
            transform.LookAt(GameObject.Find("Player").transform);
        }
    }

    void Start() => GetComponent<Rigidbody>().WakeUp();

    void FixedUpdate() => GetComponent<Rigidbody>().AddForce(transform.forward);

    void LateUpdate()
    {
        /* Nothing yet. */
    }
}
