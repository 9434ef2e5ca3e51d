//! Compares what the release gave with what this build gives. The samples' README lists the placeholders.

use std::collections::BTreeMap;

use serde_json::{Value, json};

const MORE: &str = "{{more}}";

/// What differs from run to run, such as folders, tokens and ids, by placeholder.
#[derive(Clone, Default)]
pub struct Names(BTreeMap<String, String>);

impl Names {
    pub fn set(&mut self, name: &str, value: &str) {
        self.0.insert(format!("{{{{{name}}}}}"), value.into());
    }

    pub fn fill(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, (placeholder, value)| text.replace(placeholder, value))
    }

    /// For JSON or TOML text, where each placeholder stands inside quotes.
    pub fn fill_quoted(&self, text: &str) -> String {
        let escape = |value: &str| value.replace('\\', r"\\");
        self.0.iter().fold(text.into(), |text, (placeholder, value)| text.replace(placeholder, &escape(value)))
    }

    /// Gives the first difference that is not an added key. A new placeholder takes the value that it meets.
    pub fn compare(&mut self, released: &Value, now: &Value) -> Result<(), String> {
        let is_same = match (released, now) {
            (Value::Object(released), Value::Object(now)) => {
                return released.iter().try_for_each(|(key, value)| {
                    let now = now.get(key).ok_or_else(|| format!("/{key} is gone"))?;
                    self.compare(value, now).map_err(|difference| format!("/{key}{difference}"))
                });
            }
            (Value::Array(released), Value::Array(now)) => return self.compare_lists(released, now),
            (Value::String(released), Value::String(now)) => self.is_same_text(released, now),
            (_, Value::Number(now)) => released == "{{number}}" || released.as_f64() == now.as_f64(),
            _ => released == now,
        };
        if is_same { Ok(()) } else { Err(format!(" was {released}, and is now {now}")) }
    }

    fn compare_lists(&mut self, released: &[Value], now: &[Value]) -> Result<(), String> {
        match released.split_last() {
            Some((last, wanted)) if last == MORE => wanted.iter().try_for_each(|item| {
                let attempt = |candidate| {
                    let mut names = self.clone();
                    names.compare(item, candidate).is_ok().then_some(names)
                };
                *self = now.iter().find_map(attempt).ok_or_else(|| format!(" no longer holds {item}"))?;
                Ok(())
            }),
            _ if released.len() != now.len() => Err(format!(" had {} items, and has {}", released.len(), now.len())),
            _ => released.iter().zip(now).enumerate().try_for_each(|(index, (released, now))| {
                self.compare(released, now).map_err(|difference| format!("/{index}{difference}"))
            }),
        }
    }

    fn is_same_text(&mut self, released: &str, now: &str) -> bool {
        let portable = |text: &str| if cfg!(windows) { text.replace('\\', "/") } else { text.into() };
        let filled = self.fill(released);
        if let Some(words) = filled.strip_prefix("{{containing}}") {
            return portable(now).contains(&portable(words));
        }
        match filled.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}")) {
            None => return portable(&filled) == portable(now),
            Some("number" | "more") => return false,
            Some("text") => {}
            Some(name) => self.set(name, now),
        }
        !now.is_empty()
    }
}

#[test]
fn only_additions_and_rewording_pass_for_the_same() {
    let released = json!({"code": "refused", "error": "{{text}}", "ms": "{{number}}", "project": null,
                          "ids": ["{{id}}", "{{id}}"], "tools": [{"name": "a"}, MORE], "hint": "{{containing}}Unity"});
    let now = json!({"code": "refused", "error": "No.", "ms": 3, "project": null, "ids": ["x", "x"], "new": 1,
                     "tools": [{"name": "b"}, {"name": "a", "new": 1}], "hint": "Open Unity."});
    assert_eq!(Names::default().compare(&released, &now), Ok(()));

    let breaks = json!([["code", "denied"], ["error", ""], ["error", {}], ["ms", "3"], ["project", 0],
                        ["ids", ["x", "y"]], ["ids", ["x", "x", "x"]], ["tools", [{"name": "b"}]], ["hint", "Open."]]);
    for change in breaks.as_array().unwrap() {
        let (key, mut broken) = (change[0].as_str().unwrap(), now.clone());
        broken[key] = change[1].clone();
        assert!(Names::default().compare(&released, &broken).is_err(), "{change}");
        broken.as_object_mut().unwrap().remove(key);
        assert_eq!(Names::default().compare(&released, &broken), Err(format!("/{key} is gone")));
    }
}
