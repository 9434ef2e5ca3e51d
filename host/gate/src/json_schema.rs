//! Holds a value to a JSON Schema that a stranger wrote, in bounded time and with nothing fetched.

use regex::RegexBuilder;
use serde_json::Value;

use crate::Object;
use crate::names::quote;

/// References let a small schema describe endless work.
const MAX_STEPS: usize = 100_000;
const MAX_DEPTH: usize = 64;
const STEPS_PER_PATTERN: usize = 100;
const MAX_PATTERN_BYTES: usize = 1 << 20;
/// To pass over one of these would accept what its author meant to refuse.
const UNSUPPORTED: [&str; 9] = [
    "$dynamicRef",
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "patternProperties",
    "unevaluatedItems",
    "unevaluatedProperties",
];

enum Fault {
    Mismatch(String),
    /// The schema is at fault, so no `not` or `anyOf` may take this for an answer.
    Uncheckable(String),
}

struct Checker<'a> {
    root: &'a Value,
    steps: usize,
    depth: usize,
}

/// An error completes "The schema …".
pub(crate) fn parse_object_schema(text: &str) -> Result<Object, String> {
    let schema: Object = serde_json::from_str(text).map_err(|error| format!("is not a JSON object: {error}"))?;
    match schema.get("type").is_some_and(|kind| kind != "object") {
        true => Err("must have the type \"object\"".into()),
        false => Ok(schema),
    }
}

/// An error names the place, starting from `name`.
pub(crate) fn check(schema: &Value, value: &Value, name: &str) -> Result<(), String> {
    Checker { root: schema, steps: 0, depth: 0 }.check(schema, value, name).map_err(|fault| match fault {
        Fault::Mismatch(why) => why,
        Fault::Uncheckable(why) => format!("they cannot be checked, because the plugin's schema {why}"),
    })
}

impl Checker<'_> {
    fn check(&mut self, schema: &Value, value: &Value, at: &str) -> Result<(), Fault> {
        if *schema == false {
            return Err(Fault::Mismatch(format!("{at} is not allowed")));
        }
        self.depth += 1;
        let outcome = schema.as_object().into_iter().flatten().try_for_each(|(keyword, operand)| {
            self.spend(1 + operand.as_array().map_or(0, Vec::len))?;
            match self.unmet(schema, (keyword, operand), value, at)? {
                Some(demand) => Err(Fault::Mismatch(format!("{at} must {demand}"))),
                None => Ok(()),
            }
        });
        self.depth -= 1;
        outcome
    }

    fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        self.steps += steps;
        let is_within = self.steps <= MAX_STEPS && self.depth <= MAX_DEPTH;
        is_within.then_some(()).ok_or_else(|| Fault::Uncheckable("is too deep or too large".into()))
    }

    fn fits(&mut self, schema: &Value, value: &Value) -> Result<bool, Fault> {
        match self.check(schema, value, "") {
            Err(Fault::Mismatch(_)) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    /// What one keyword demands and does not get. A fault further inside is an error.
    fn unmet(
        &mut self,
        schema: &Value,
        (keyword, operand): (&str, &Value),
        value: &Value,
        at: &str,
    ) -> Result<Option<String>, Fault> {
        let list = operand.as_array().map_or(std::slice::from_ref(operand), Vec::as_slice);
        match (keyword, value) {
            _ if UNSUPPORTED.contains(&keyword) => return Err(Fault::Uncheckable(format!("uses {keyword}"))),
            ("$ref", _) => {
                let target = operand.as_str().and_then(|target| self.root.pointer(target.strip_prefix('#')?));
                self.check(target.ok_or_else(|| Fault::Uncheckable("refers to nothing in it".into()))?, value, at)?;
            }
            ("allOf", _) => list.iter().try_for_each(|part| self.check(part, value, at))?,
            ("anyOf" | "oneOf" | "not", _) => {
                let fitting = list
                    .iter()
                    .try_fold(0, |count, form| self.fits(form, value).map(|fits| count + usize::from(fits)))?;
                let is_met = matches!((keyword, fitting), ("anyOf", 1..) | ("oneOf", 1) | ("not", 0));
                return Ok((!is_met).then(|| format!("fit the schema's {keyword}: {}", excerpt(operand))));
            }
            ("pattern", Value::String(text)) => {
                self.spend(STEPS_PER_PATTERN)?;
                let pattern = operand.as_str().unwrap_or_default();
                let regex = RegexBuilder::new(pattern).size_limit(MAX_PATTERN_BYTES).build();
                let regex = regex.map_err(|_| Fault::Uncheckable(format!("has the pattern {}", quote(pattern))))?;
                return Ok((!regex.is_match(text)).then(|| format!("match {}", quote(pattern))));
            }
            ("items" | "prefixItems", Value::Array(items)) => {
                let placed = schema.get("prefixItems").and_then(Value::as_array).map_or(0, Vec::len);
                for (index, item) in items.iter().enumerate() {
                    let own =
                        if operand.is_array() { list.get(index) } else { Some(operand).filter(|_| index >= placed) };
                    own.map_or(Ok(()), |own| self.check(own, item, &format!("{at}[{index}]")))?;
                }
            }
            ("properties" | "additionalProperties" | "propertyNames", Value::Object(fields)) => {
                for (key, field) in fields {
                    let (listed, at) = (schema.get("properties").and_then(|all| all.get(key)), format!("{at}.{key}"));
                    match (keyword, listed) {
                        ("properties", Some(own)) => self.check(own, field, &at)?,
                        ("additionalProperties", None) => self.check(operand, field, &at)?,
                        ("propertyNames", _) => self.check(operand, &key.as_str().into(), &format!("the name {at}"))?,
                        _ => {}
                    }
                }
            }
            _ => return Ok(unmet_by_itself(keyword, operand, list, value)),
        }
        Ok(None)
    }
}

/// For the keywords that hold no schema. Any other word, such as `format`, only describes.
fn unmet_by_itself(keyword: &str, operand: &Value, list: &[Value], value: &Value) -> Option<String> {
    let (measure, unit) = match (keyword, value) {
        ("minLength" | "maxLength", Value::String(text)) => (Some(text.chars().count() as f64), " characters long"),
        ("minItems" | "maxItems", Value::Array(items)) => (Some(items.len() as f64), " items long"),
        ("minProperties" | "maxProperties", Value::Object(fields)) => (Some(fields.len() as f64), " keys long"),
        ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf", _) => (value.as_f64(), ""),
        _ => (None, ""),
    };
    if let Some((measure, bound)) = measure.zip(operand.as_f64()) {
        let (is_met, relation) = match keyword {
            "exclusiveMinimum" => (measure > bound, "more than"),
            "exclusiveMaximum" => (measure < bound, "less than"),
            "multipleOf" => ((measure / bound - (measure / bound).round()).abs() < 1e-9, "a multiple of"),
            _ if keyword.starts_with("min") => (measure >= bound, "at least"),
            _ => (measure <= bound, "at most"),
        };
        return (!is_met).then(|| format!("be {relation} {bound}{unit}"));
    }
    match (keyword, value) {
        ("type", _) if !list.iter().any(|kind| has_type(value, kind)) => {
            Some(format!("have the type {}", excerpt(operand)))
        }
        ("enum", _) if !list.iter().any(|one| is_same(one, value)) => Some(format!("be one of {}", excerpt(operand))),
        ("const", _) if !is_same(operand, value) => Some(format!("be {}", excerpt(operand))),
        ("required", Value::Object(fields)) => {
            let missing = list.iter().filter_map(Value::as_str).find(|key| !fields.contains_key(*key));
            missing.map(|key| format!("have the key {}", quote(key)))
        }
        ("uniqueItems", Value::Array(items)) if *operand == true => {
            let distinct: std::collections::HashSet<&Value> = items.iter().collect();
            (distinct.len() < items.len()).then(|| "hold no item twice".into())
        }
        _ => None,
    }
}

fn has_type(value: &Value, kind: &Value) -> bool {
    match value {
        Value::Null => kind == "null",
        Value::Bool(_) => kind == "boolean",
        Value::Number(number) => {
            kind == "number" || (kind == "integer" && number.as_f64().is_some_and(|n| n.fract() == 0.0))
        }
        Value::String(_) => kind == "string",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
    }
}

/// `1` and `1.0` are one number.
fn is_same(left: &Value, right: &Value) -> bool {
    left == right || (left.is_f64() != right.is_f64() && left.is_number() && left.as_f64() == right.as_f64())
}

fn excerpt(operand: &Value) -> String {
    const MAX_CHARS: usize = 200;
    let text = operand.to_string();
    text.chars().take(MAX_CHARS).chain(text.chars().nth(MAX_CHARS).map(|_| '…')).collect()
}
