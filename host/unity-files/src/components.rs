//! The engine's common components, by the class id that files and animation clips give.

pub(crate) const COMPONENTS: &[(i64, &str)] = &[
    (1, "GameObject"),
    (4, "Transform"),
    (20, "Camera"),
    (23, "MeshRenderer"),
    (33, "MeshFilter"),
    (50, "Rigidbody2D"),
    (54, "Rigidbody"),
    (58, "CircleCollider2D"),
    (61, "BoxCollider2D"),
    (64, "MeshCollider"),
    (65, "BoxCollider"),
    (81, "AudioListener"),
    (82, "AudioSource"),
    (92, "GUILayer"),
    (95, "Animator"),
    (96, "TrailRenderer"),
    (108, "Light"),
    (111, "Animation"),
    (120, "LineRenderer"),
    (122, "Halo"),
    (124, "FlareLayer"),
    (135, "SphereCollider"),
    (136, "CapsuleCollider"),
    (137, "SkinnedMeshRenderer"),
    (143, "CharacterController"),
    (195, "NavMeshAgent"),
    (198, "ParticleSystem"),
    (199, "ParticleSystemRenderer"),
    (212, "SpriteRenderer"),
    (222, "CanvasRenderer"),
    (223, "Canvas"),
    (224, "RectTransform"),
    (225, "CanvasGroup"),
];

pub fn component(class_id: i64) -> Option<&'static str> {
    Some(COMPONENTS.iter().find(|row| row.0 == class_id)?.1)
}

/// Older files save a component that has no fields of its own under the name of its base class.
pub(crate) fn saved_type(class_id: i64, key: &str) -> &str {
    if key == "Behaviour" { component(class_id).unwrap_or(key) } else { key }
}
