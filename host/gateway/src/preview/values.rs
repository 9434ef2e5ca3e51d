//! The values that steps replace, each as the earlier steps leave it.

use std::collections::HashMap;

use scenegate_gate::{StepPreview, ValueChange};
use serde_json::Value;

/// What the steps so far would have set, by subject and field.
#[derive(Default)]
pub struct Values(HashMap<(String, String), Value>);

impl Values {
    /// `present` is the value now, which counts unless an earlier step replaces it.
    pub fn change(
        &mut self,
        step: &mut StepPreview,
        field: &str,
        present: Option<&Value>,
        after: impl FnOnce(&Value) -> Value,
    ) {
        let key = (step.subject.clone().unwrap_or_default(), field.to_owned());
        let Some(before) = self.0.get(&key).or(present) else {
            return step.notes.push(format!("The present value of {field} is not known."));
        };
        let after = after(before);
        step.values.push(ValueChange::new(field, before, &after));
        self.0.insert(key, after);
    }
}

/// Follows a path such as `items[0].count`. As in the add-on, `mass` also finds `m_Mass`.
pub fn field_at<'a>(fields: &'a Value, path: &str) -> Option<&'a Value> {
    let bare = |name: &str| name.trim_start_matches("m_").trim_start_matches('_').to_lowercase();
    path.split(['.', '[', ']']).filter(|part| !part.is_empty()).try_fold(fields, |value, part| match value {
        Value::Array(items) => items.get(part.parse::<usize>().ok()?),
        Value::Object(fields) => fields
            .get(part)
            .or_else(|| fields.iter().find(|(name, _)| bare(name) == bare(part)).map(|(_, value)| value)),
        _ => None,
    })
}
