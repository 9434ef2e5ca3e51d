//! A shader's name and properties.

use std::collections::BTreeMap;

use scenegate_unity_files::{Files, ReadError, Reference, is_lfs_pointer, known, paths};

use super::reader::Reader;
use crate::csharp;

const MAX_SHADER_BYTES: u64 = 8 << 20;

/// What a shader's source says of it.
#[derive(Clone, Default)]
pub(super) struct Shader {
    pub name: String,
    /// Each property's name and type. `None` when the source is not ShaderLab on disk.
    pub properties: Option<BTreeMap<String, String>>,
}

impl Shader {
    pub fn read(reader: &Reader<'_>, path: &str) -> Result<Self, ReadError> {
        let bytes = reader.disk.read(path, MAX_SHADER_BYTES)?;
        if bytes.is_empty() {
            return Err(ReadError::Empty);
        } else if is_lfs_pointer(&bytes) {
            return Err(ReadError::LfsPointer);
        }
        let source = encoding_rs::UTF_8.decode(&bytes).0;
        let tokens = csharp::tokens(&source);
        let text_after = |wanted: &[&str]| {
            let start = tokens.windows(wanted.len()).position(|found| found == wanted)?;
            tokens.get(start + wanted.len())?.strip_prefix('"')?.strip_suffix('"')
        };
        if paths::has_extension(path, &["shadergraph"]) {
            let folder = text_after(&["\"m_Path\"", ":"]).unwrap_or("Shader Graphs");
            return Ok(Self { name: format!("{folder}/{}", paths::stem(path)), properties: None });
        }

        let name = text_after(&["Shader"]).or_else(|| text_after(&["shader"])).ok_or(ReadError::NoShaderName)?;
        let head = tokens.split(|token| token.eq_ignore_ascii_case("SubShader")).next().unwrap_or_default();
        let properties = head.windows(5).filter_map(|tokens| match *tokens {
            [name, "(", label, ",", kind] if label.starts_with('"') => Some((name.to_owned(), kind.to_lowercase())),
            _ => None,
        });
        Ok(Self { name: name.to_owned(), properties: Some(properties.collect()) })
    }

    pub fn find(reader: &Reader<'_>, shader: Reference) -> Option<Self> {
        let guid = shader.guid?;
        if let Some(path) = (!guid.is_built_in()).then(|| reader.path_of(guid)).flatten() {
            return reader.warnings.or_warn(&path, Self::read(reader, &path));
        }
        let name = known::shader(shader);
        if name.is_none() && guid.is_built_in() {
            reader.warnings.add_detail(format!("Only Unity knows the name of its built-in shader {}.", shader.file_id));
        } else if name.is_none() {
            reader.warnings.add_detail(format!("The shader {guid} is missing, or in a package that is not on disk."));
        }
        Some(Self { name: name?.to_owned(), properties: None })
    }
}
