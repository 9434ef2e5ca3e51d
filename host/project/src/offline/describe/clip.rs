//! What an animation clip drives, and the methods that it calls.

use scenegate_unity_files::{Value as Saved, known};
use serde_json::{Value, json};

use super::names::{flag, number};
use crate::offline::reader::Reader;
use crate::offline::script_class::ScriptClass;

/// The lists of curves, and the transform's field that each drives. The others' curves name their own.
const CURVES: &[(&str, Option<&str>)] = &[
    ("m_PositionCurves", Some("m_LocalPosition")),
    ("m_RotationCurves", Some("m_LocalRotation")),
    ("m_CompressedRotationCurves", Some("m_LocalRotation")),
    ("m_EulerCurves", Some("localEulerAngles")),
    ("m_ScaleCurves", Some("m_LocalScale")),
    ("m_FloatCurves", None),
    ("m_PPtrCurves", None),
];

pub fn describe(reader: &Reader<'_>, clip: Saved<'_>) -> Value {
    let bindings = CURVES.iter().flat_map(|&(list, field)| {
        clip.get(list).items().map(move |curve| {
            json!({
                "object": curve.either("path", "m_Path").text(),
                "component": field.map_or_else(|| component(reader, curve), |_| "Transform".to_owned()),
                "field": field.map_or_else(|| curve.get("attribute").text(), Into::into),
            })
        })
    });
    let events = clip
        .get("m_Events")
        .items()
        .map(|event| json!({"time": number(event.get("time")), "method": event.get("functionName").text()}));
    let settings = clip.get("m_AnimationClipSettings");
    let length =
        settings.get("m_StopTime").number().map(|stop| stop - settings.get("m_StartTime").number().unwrap_or_default());
    json!({
        "length": length.map(crate::offline::scalars::float),
        "frameRate": number(clip.get("m_SampleRate")),
        "loops": flag(settings.get("m_LoopTime")),
        "bindings": bindings.collect::<Value>(),
        "events": events.collect::<Value>(),
    })
}

fn component(reader: &Reader<'_>, curve: Saved<'_>) -> String {
    let class_id = curve.get("classID").integer().unwrap_or_default();
    match curve.get("script").reference().filter(|script| script.file_id != 0) {
        Some(script) => ScriptClass::find(reader, script, curve).name,
        None => known::component(class_id).map_or_else(|| format!("(class {class_id})"), str::to_owned),
    }
}
