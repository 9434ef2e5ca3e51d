//! What type an asset has, and which of Unity's searches find it.

use scenegate_unity_files::{Document, ReadError, paths};

use super::reader::Reader;
use super::script_class::ScriptClass;
use super::texture_meta;

pub(super) const FOLDER_TYPE: &str = "DefaultAsset";

/// The type of an asset's main object.
pub(super) enum AssetType {
    BuiltIn(String),
    Script(ScriptClass),
}

impl AssetType {
    pub fn of(reader: &Reader<'_>, path: &str) -> Result<Self, ReadError> {
        if !paths::has_extension(path, &["asset"]) {
            return Ok(Self::BuiltIn(paths::asset_type(path).unwrap_or(FOLDER_TYPE).to_owned()));
        }
        let file = reader.parse(path)?;
        Ok(Self::of_document(reader, file.main_document().ok_or(ReadError::Empty)?))
    }

    pub fn of_document(reader: &Reader<'_>, document: Document<'_>) -> Self {
        match document.body.get("m_Script").reference() {
            Some(script) if document.class_id == Document::MONO_BEHAVIOUR => {
                Self::Script(ScriptClass::find(reader, script, document.body))
            }
            _ => Self::BuiltIn(document.type_name().to_owned()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(name) => name,
            Self::Script(class) => &class.name,
        }
    }

    /// Whether Unity's `t:<wanted>` search would find it.
    pub fn matches(&self, reader: &Reader<'_>, path: &str, wanted: &str) -> bool {
        let name = self.name();
        match (wanted.to_ascii_lowercase().as_str(), self) {
            ("object", _) => true,
            ("scriptableobject", _) => matches!(self, Self::Script(_)),
            (_, Self::Script(class)) => class.is_a(reader, wanted),
            ("prefab", _) => paths::has_extension(path, &["prefab"]),
            ("model", _) => paths::is_model(path),
            ("mesh", _) => name == "Mesh" || paths::is_model(path),
            ("scene", _) => name == "SceneAsset",
            ("script", _) => name == "MonoScript",
            ("texture", _) => ["Texture2D", "RenderTexture", "Cubemap", "Texture3D"].contains(&name),
            ("sprite", _) => name == "Texture2D" && texture_meta::is_sprite(reader, path),
            ("physicsmaterial", _) => name == "PhysicMaterial",
            _ => name.eq_ignore_ascii_case(wanted),
        }
    }
}
