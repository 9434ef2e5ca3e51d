//! A tool computes its result before its plan's changes are made, from answers that say `planned`. This corrects it.

use scenegate_gate::placeholder;
use serde_json::Value;

/// `batch` is the Editor's report of the plan's changes.
pub fn correct(value: &mut Value, batch: &Value) {
    match value {
        Value::String(text) => {
            if let Some(id) = result_of(text, batch).and_then(|result| result.get("id")) {
                *value = id.clone();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| correct(item, batch)),
        Value::Object(fields) => {
            let real = fields.get("id").and_then(|id| result_of(id.as_str()?, batch)?.as_object());
            fields.values_mut().for_each(|field| correct(field, batch));
            if fields.get("planned") == Some(&Value::Bool(true)) {
                fields.shift_remove("planned");
                fields.entry("applied").or_insert(true.into());
                for (key, field) in real.into_iter().flatten() {
                    fields.entry(key).or_insert_with(|| field.clone());
                }
            }
        }
        _ => {}
    }
}

/// What the change that a placeholder names has really answered.
fn result_of<'a>(id: &str, batch: &'a Value) -> Option<&'a Value> {
    batch.get("results")?.get(placeholder::number(id)?.checked_sub(1)?)?.get("result")
}
