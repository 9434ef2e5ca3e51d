//! Whether a tool's arguments still take all that they took.

use serde_json::Value;

use super::samples::items;

/// A parameter, a type or a value may be added. None may go, and nothing may become required.
#[track_caller]
pub fn assert_still_accepts(place: &str, released: &Value, now: &Value) {
    assert!(now.is_object(), "{place} is gone");
    for keyword in ["type", "enum"] {
        let choices = |schema: &Value| match &schema[keyword] {
            Value::Null => None,
            Value::Array(several) => Some(several.clone()),
            one => Some(vec![one.clone()]),
        };
        if let Some(offered) = choices(now) {
            let is_kept = choices(released).is_some_and(|taken| taken.iter().all(|choice| offered.contains(choice)));
            assert!(is_kept, "{place} had the {keyword} {}, and has {}", released[keyword], now[keyword]);
        }
    }
    if let Some(default) = released.get("default") {
        assert_eq!(&now["default"], default, "the default of {place}");
    }
    for name in items(&now["required"]) {
        assert!(items(&released["required"]).any(|required| required == name), "{place} now requires {name}");
    }
    for (name, parameter) in released["properties"].as_object().into_iter().flatten() {
        assert_still_accepts(&format!("{name} of {place}"), parameter, &now["properties"][name]);
    }
}
