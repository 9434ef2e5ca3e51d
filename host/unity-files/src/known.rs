//! Names of Unity's own scripts and shaders, which a project uses without holding their files.

use md4::{Digest, Md4};

use crate::components::COMPONENTS;
pub use crate::components::component;
use crate::{Guid, Reference};

/// The file id of the class in a `.cs` file. One in a DLL has a hash of its name instead.
pub const SOURCE_SCRIPT_ID: i64 = 11_500_000;
/// The file id of the shader in a `.shader` file.
pub const SHADER_ID: i64 = 4_800_000;
/// The file id of the texture in an image.
pub const TEXTURE_ID: i64 = 2_800_000;

const SCRIPTS: &[(u128, &str)] = &[
    (0xfe87c0e1cc204ed48ad3b37840f39efc, "UnityEngine.UI.Image"),
    (0x1344c3c82d62a2a41a3576d8abb8e3ea, "UnityEngine.UI.RawImage"),
    (0x5f7201a12d95ffc409449d95f23cf332, "UnityEngine.UI.Text"),
    (0x4e29b1a8efbd4b44bb3f3716e73f07ff, "UnityEngine.UI.Button"),
    (0x9085046f02f69544eb97fd06b6048fe2, "UnityEngine.UI.Toggle"),
    (0x2fafe2cfe61f6974895a912c3755e8f1, "UnityEngine.UI.ToggleGroup"),
    (0x67db9e8f0e2ae9c40bc1e2b64352a6b4, "UnityEngine.UI.Slider"),
    (0x2a4db7a114972834c8e4117be1d82ba3, "UnityEngine.UI.Scrollbar"),
    (0x1aa08ab6e0800fa44ae55d278d1423e3, "UnityEngine.UI.ScrollRect"),
    (0x0d0b652f32a2cc243917e4028fa0f046, "UnityEngine.UI.Dropdown"),
    (0xd199490a83bb2b844b9695cbf13b01ef, "UnityEngine.UI.InputField"),
    (0x7a98125502f715b4b83cfb77b434e436, "UnityEngine.UI.Selectable"),
    (0x31a19414c41e5ae4aae2af33fee712f6, "UnityEngine.UI.Mask"),
    (0x3312d7739989d2b4e91e6319e9a96d76, "UnityEngine.UI.RectMask2D"),
    (0x0cd44c1031e13a943bb63640046fad76, "UnityEngine.UI.CanvasScaler"),
    (0xdc42784cf147c0c48a680349fa168899, "UnityEngine.UI.GraphicRaycaster"),
    (0x3245ec927659c4140ac4f8d17403cc18, "UnityEngine.UI.ContentSizeFitter"),
    (0x86710e43de46f6f4bac7c8e50813a599, "UnityEngine.UI.AspectRatioFitter"),
    (0x306cc8c2b49d7114eaa3623786fc2126, "UnityEngine.UI.LayoutElement"),
    (0x30649d3a9faa99c48a7b1166b86bf2a0, "UnityEngine.UI.HorizontalLayoutGroup"),
    (0x59f8146938fff824cb5fd77236b75775, "UnityEngine.UI.VerticalLayoutGroup"),
    (0x8a8695521f0d02e499659fee002a26c2, "UnityEngine.UI.GridLayoutGroup"),
    (0xe19747de3f5aca642ab2be37e372fb86, "UnityEngine.UI.Outline"),
    (0xcfabb0440166ab443bba8876756fdfa9, "UnityEngine.UI.Shadow"),
    (0x020ee4c1798a3d243a4b8cbfee6cac2d, "UnityEngine.UI.PositionAsUV1"),
    (0x76c392e42b5098c458856cdf6ecaaaa1, "UnityEngine.EventSystems.EventSystem"),
    (0xd0b148fe25e99eb48b9724523833bab1, "UnityEngine.EventSystems.EventTrigger"),
    (0x4f231c4fb786f3946a6b90b886c48677, "UnityEngine.EventSystems.StandaloneInputModule"),
    (0x2d49b7c1bcd2e07499844da127be038d, "UnityEngine.EventSystems.TouchInputModule"),
    (0xc49b4cc203aa6414fae5c798d1d0e7d6, "UnityEngine.EventSystems.PhysicsRaycaster"),
    (0x56666c5a40171f54783dd416a44f42bf, "UnityEngine.EventSystems.Physics2DRaycaster"),
    (0x9541d86e2fd84c1d9990edf0852d74ab, "TMPro.TextMeshPro"),
    (0xf4688fdb7df04437aeb418b961361dc5, "TMPro.TextMeshProUGUI"),
    (0x2da0c512f12947e489f739169773d7ca, "TMPro.TMP_InputField"),
    (0x7b743370ac3e4ec2a1668f5455a8ef8a, "TMPro.TMP_Dropdown"),
    (0x71c1514a6bd24e1e882cebbe1904ce04, "TMPro.TMP_FontAsset"),
    (0x84a92b25f83d49b9bc132d206b370281, "TMPro.TMP_SpriteAsset"),
    (0xab2114bdc8544297b417dfefe9f1e410, "TMPro.TMP_StyleSheet"),
    (0x2705215ac5b84b70bacc50632be6e391, "TMPro.TMP_Settings"),
    (0x07994bfe8b0e4adb97d706de5dea48d5, "TMPro.TMP_SubMesh"),
    (0x058cba836c1846c3aa1c5fd2e28aea77, "TMPro.TMP_SubMeshUI"),
    (0xa79441f348de89743a2939f4d699eac1, "UnityEngine.Rendering.Universal.UniversalAdditionalCameraData"),
    (0x474bcb49853aa07438625e644c072ee6, "UnityEngine.Rendering.Universal.UniversalAdditionalLightData"),
    (0x073797afb82c5a1438f328866b10b3f0, "UnityEngine.Rendering.Universal.Light2D"),
    (0x172515602e62fb746b5d573b38a5fe58, "UnityEngine.Rendering.Volume"),
    (0xd7fd9488000d3734a9e00ee676215985, "UnityEngine.Rendering.VolumeProfile"),
    (0x01614664b831546d2ae94a42149d80ac, "UnityEngine.InputSystem.UI.InputSystemUIInputModule"),
    (0x62899f850307741f2a39c98a8b639597, "UnityEngine.InputSystem.PlayerInput"),
];

/// `UnityEngine.UI.dll`, in its two builds. It came with the Editor before it became a package.
const UI_LIBRARIES: [u128; 2] = [0xf70555f144d8491a825f0804e09c671c, 0xf5f67c52d1564df4a8936ccd202a3bd8];

const BUILT_IN_SHADERS: &[(i64, &str)] = &[
    (7, "Legacy Shaders/Diffuse"),
    (45, "Standard (Specular setup)"),
    (46, "Standard"),
    (103, "Skybox/Cubemap"),
    (104, "Skybox/6 Sided"),
    (106, "Skybox/Procedural"),
    (108, "Skybox/Panoramic"),
    (210, "Particles/Standard Surface"),
    (211, "Particles/Standard Unlit"),
    (10703, "Mobile/Diffuse"),
    (10750, "Unlit/Transparent"),
    (10751, "Unlit/Transparent Cutout"),
    (10752, "Unlit/Texture"),
    (10753, "Sprites/Default"),
    (10755, "Unlit/Color"),
    (10770, "UI/Default"),
];

const PACKAGE_SHADERS: &[(u128, &str)] = &[
    (0x933532a4fcc9baf4fa0491de14d08ed7, "Universal Render Pipeline/Lit"),
    (0x8d2bb70cbf9db8d4da26e15b26e74248, "Universal Render Pipeline/Simple Lit"),
    (0x650dd9526735d5b46b79224bc6e94025, "Universal Render Pipeline/Unlit"),
    (0x6e4ae4064600d784cac1e41a9e6f2e59, "HDRP/Lit"),
];

const BUILT_IN_OBJECTS: &[(i64, &str, &str)] = &[
    (10202, "Cube", "Mesh"),
    (10206, "Cylinder", "Mesh"),
    (10207, "Sphere", "Mesh"),
    (10208, "Capsule", "Mesh"),
    (10209, "Plane", "Mesh"),
    (10210, "Quad", "Mesh"),
    (10303, "Default-Material", "Material"),
    (10304, "Default-Skybox", "Material"),
    (10754, "Sprites-Default", "Material"),
];

/// The base class of each class of those packages that does not derive from MonoBehaviour or ScriptableObject itself.
const BASES: &[(&str, &[&str])] = &[
    ("MaskableGraphic", &["Image", "RawImage", "Text", "TMP_Text", "TMP_SubMeshUI"]),
    ("Graphic", &["MaskableGraphic"]),
    ("TMP_Text", &["TextMeshPro", "TextMeshProUGUI"]),
    (
        "Selectable",
        &["Button", "Toggle", "Slider", "Scrollbar", "Dropdown", "InputField", "TMP_InputField", "TMP_Dropdown"],
    ),
    ("HorizontalOrVerticalLayoutGroup", &["HorizontalLayoutGroup", "VerticalLayoutGroup"]),
    ("LayoutGroup", &["HorizontalOrVerticalLayoutGroup", "GridLayoutGroup"]),
    ("Shadow", &["Outline"]),
    ("BaseMeshEffect", &["Shadow", "PositionAsUV1"]),
    ("PhysicsRaycaster", &["Physics2DRaycaster"]),
    ("BaseRaycaster", &["GraphicRaycaster", "PhysicsRaycaster"]),
    ("PointerInputModule", &["StandaloneInputModule", "TouchInputModule"]),
    ("BaseInputModule", &["PointerInputModule", "InputSystemUIInputModule"]),
    ("TMP_Asset", &["TMP_FontAsset", "TMP_SpriteAsset"]),
    ("UIBehaviour", &["Graphic", "Selectable", "LayoutGroup", "BaseMeshEffect", "BaseRaycaster", "BaseInputModule"]),
    ("UIBehaviour", &["EventSystem", "ToggleGroup", "ScrollRect", "Mask", "RectMask2D", "CanvasScaler"]),
    ("UIBehaviour", &["ContentSizeFitter", "AspectRatioFitter", "LayoutElement"]),
];

/// The base classes of a common script from Unity's packages, nearest first, without namespaces.
pub fn bases(class: &str) -> impl Iterator<Item = &'static str> + use<> {
    let base = |class: &str| Some(BASES.iter().find(|row| row.1.contains(&class))?.0);
    std::iter::successors(base(class), move |class| base(class))
}

/// Whether a name without its namespace is that of a class in these tables.
pub fn is_class(name: &str) -> bool {
    let scripts = SCRIPTS.iter().filter_map(|row| row.1.rsplit('.').next());
    let mut all = scripts.chain(COMPONENTS.iter().map(|row| row.1)).chain(BASES.iter().map(|row| row.0));
    all.any(|class| class.eq_ignore_ascii_case(name))
}

fn look_up<K: PartialEq>(table: &[(K, &'static str)], key: K) -> Option<&'static str> {
    Some(table.iter().find(|row| row.0 == key)?.1)
}

/// Whether the GUID is that of a library that came with older Editors.
pub fn is_editor_library(guid: Guid) -> bool {
    UI_LIBRARIES.contains(&guid.0)
}

/// The full name of a common script from Unity's packages.
pub fn script(script: Reference) -> Option<&'static str> {
    let guid = script.guid?;
    if is_editor_library(guid) {
        return SCRIPTS.iter().map(|row| row.1).find(|name| library_class_id(name) == script.file_id);
    }
    look_up(SCRIPTS, guid.0)
}

/// The file id that Unity gives a class inside a DLL.
fn library_class_id(full_name: &str) -> i64 {
    let (namespace, class) = full_name.rsplit_once('.').unwrap_or(("", full_name));
    let hash = Md4::new().chain_update(b"s\0\0\0").chain_update(namespace).chain_update(class).finalize();
    hash.first_chunk().map_or(0, |bytes| i32::from_le_bytes(*bytes).into())
}

/// The name of a common shader of Unity or of its render pipelines.
pub fn shader(shader: Reference) -> Option<&'static str> {
    match shader.guid? {
        guid if guid.is_built_in() => look_up(BUILT_IN_SHADERS, shader.file_id),
        guid => look_up(PACKAGE_SHADERS, guid.0),
    }
}

/// The texture properties of the commonest built-in shaders, whose sources no project holds.
pub fn texture_slots(shader: Reference) -> Option<Vec<&'static str>> {
    const STANDARD: [&str; 8] = [
        "_MainTex",
        "_BumpMap",
        "_ParallaxMap",
        "_OcclusionMap",
        "_EmissionMap",
        "_DetailMask",
        "_DetailAlbedoMap",
        "_DetailNormalMap",
    ];
    match self::shader(shader)? {
        "Standard" => Some([&STANDARD[..], &["_MetallicGlossMap"]].concat()),
        "Standard (Specular setup)" => Some([&STANDARD[..], &["_SpecGlossMap"]].concat()),
        "Legacy Shaders/Diffuse" | "Mobile/Diffuse" | "Unlit/Texture" | "Unlit/Transparent" | "UI/Default" => {
            Some(vec!["_MainTex"])
        }
        "Unlit/Color" | "Skybox/Procedural" => Some(Vec::new()),
        _ => None,
    }
}

/// The name and type of a primitive mesh or a default material.
pub fn built_in_object(object: Reference) -> Option<(&'static str, &'static str)> {
    object.guid.filter(|guid| guid.is_built_in())?;
    let &(_, name, type_name) = BUILT_IN_OBJECTS.iter().find(|row| row.0 == object.file_id)?;
    Some((name, type_name))
}
