//! Turns saved text into numbers, booleans and lists. The text alone cannot tell `1` from `true` or `"1"`.

use scenegate_unity_files::{Shape, Value as Saved};
use serde_json::Value;

use crate::csharp::Type;

/// In one object.
pub(super) const MAX_VALUES: usize = 1_000_000;
const MAX_EXACT_INTEGER: u64 = 1 << 53;

/// A number as Unity's 32-bit floats print it.
pub(super) fn float(number: f64) -> Value {
    let single = number as f32 + 0.0;
    match single {
        f32::INFINITY => "Infinity".into(),
        f32::NEG_INFINITY => "-Infinity".into(),
        _ if single.is_nan() => "NaN".into(),
        _ if single.fract() == 0.0 && single.abs() < 1e9 => (single as i64).into(),
        _ => single.to_string().parse::<f64>().map_or(Value::Null, Value::from),
    }
}

/// A bare scalar is a number only if it is written as Unity writes one, so `007` and a GUID stay text.
pub(super) fn untyped(text: &str) -> Value {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let number = match digits.as_bytes() {
        [b'0', b'0'..=b'9' | b'e', ..] => None,
        [b'0'..=b'9', ..] if digits.len() <= 24 => text.parse::<f64>().ok().filter(|number| number.is_finite()),
        _ => None,
    };
    match (number, text.parse::<i64>()) {
        (Some(_), Ok(integer)) if integer.unsigned_abs() <= MAX_EXACT_INTEGER => integer.into(),
        (Some(number), _) if digits.contains(['.', 'e', 'E']) => number.into(),
        _ => text.into(),
    }
}

pub(super) fn scalar(saved: Saved<'_>, kind: &Type) -> Value {
    let text = saved.text();
    match (kind, &*text) {
        (Type::Boolean, "0" | "1") => (text == "1").into(),
        (Type::Text, _) => text.into(),
        _ if saved.shape() == Shape::Quoted => text.into(),
        _ => untyped(&text),
    }
}

/// Unity saves a list of whole numbers, booleans or enums as one run of little-endian hex.
pub(super) fn unpack(text: &str, kind: &Type) -> Option<Vec<Value>> {
    let (width, is_signed) = match *kind {
        Type::Boolean => (1, false),
        Type::Integer { bytes, is_signed } => (bytes, is_signed),
        _ => (4, true),
    };
    let bytes = hex::decode(text).ok().filter(|bytes| bytes.len() % width == 0 && bytes.len() / width <= MAX_VALUES)?;
    let item = |bytes: &[u8]| {
        let unsigned = bytes.iter().rev().fold(0, |value, &byte| value << 8 | i128::from(byte));
        let is_negative = is_signed && unsigned >> (8 * width - 1) == 1;
        let value = if is_negative { unsigned - (1 << (8 * width)) } else { unsigned };
        if matches!(kind, Type::Boolean) { (value != 0).into() } else { untyped(&value.to_string()) }
    };
    Some(bytes.chunks(width).map(item).collect())
}
