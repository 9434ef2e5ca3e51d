use scenegate_gate::{Code, Failure};
use scenegate_unity_files::{Files, ReadError, Value as Saved, is_lfs_pointer, paths};
use serde_json::Value;
use wildmatch::WildMatch;

use super::arguments::Arguments;
use super::assets;
use super::outcome::{Outcome, failed, object, unreadable};
use super::reader::Reader;

const MAX_TEXT_BYTES: u64 = 8 << 20;

pub(super) fn list(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let pattern = match paths::fold(arguments.text("pattern").unwrap_or("*")).as_str() {
        pattern if pattern.contains(['*', '?']) => WildMatch::new(pattern),
        part => WildMatch::new(&format!("*{part}*")),
    };
    let assets = assets::in_folder(reader, arguments.text("folder").unwrap_or("Assets/Scripts"));
    let scripts = assets.into_iter().filter(|asset| {
        !asset.is_folder
            && paths::has_extension(&asset.path, &["cs"])
            && pattern.matches(&paths::fold(paths::file_name(&asset.path)))
    });
    Ok(arguments.page(scripts, |asset| asset.path.as_str().into())?.bare(reader, Value::from))
}

pub(super) fn read(reader: &Reader<'_>, arguments: Arguments<'_>) -> Outcome {
    let path = reader.existing(arguments.required("path")?)?;
    let bytes = reader.disk.read(&path, MAX_TEXT_BYTES).map_err(unreadable(&path))?;
    if is_lfs_pointer(&bytes) {
        return Err(unreadable(&path)(ReadError::LfsPointer));
    }
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(failed(format!("{path} is a binary file, and script.read returns only text.")));
    }
    refuse_add_on_config(&path, holds_add_on_config(&text))?;
    if has_bad_bytes {
        reader
            .warnings
            .add(format!("{path} is not UTF-8. The characters that could not be read are shown as \u{fffd}."));
    }
    Ok(object([("success", true.into()), ("content", text.into())]))
}

/// The fields by which a renamed `OpenClawConfig` asset is known.
const ADD_ON_CONFIG_KEYS: [&str; 2] = ["gatewayUrl", "apiToken"];

pub(super) fn holds_add_on_config(text: &str) -> bool {
    let has_key = |key: &str| text.contains(key) && text.lines().any(|line| line.trim_start().starts_with(key));
    text.contains("--- !u!") && ADD_ON_CONFIG_KEYS.into_iter().all(has_key)
}

pub(super) fn has_add_on_config_fields(body: Saved<'_>) -> bool {
    ADD_ON_CONFIG_KEYS.iter().all(|key| body.get(key).exists())
}

/// The stock add-on's config asset holds its token.
pub(super) fn refuse_add_on_config(path: &str, has_its_fields: bool) -> Outcome<()> {
    let has_its_name = paths::file_name(path).eq_ignore_ascii_case("OpenClawConfig.asset");
    if has_its_name || has_its_fields {
        let message = format!("{path} holds an OpenClawConfig, which has a token in it, so no tool reads it.");
        return Err(Failure::new(Code::Refused, message));
    }
    Ok(())
}
