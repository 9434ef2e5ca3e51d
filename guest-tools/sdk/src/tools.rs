//! A type for each built-in tool's parameters and result, for [`Context::send`](crate::Context::send).
//!
//! The results are those of the scenegate add-on and of saved projects. The stock add-on's can lack keys, so a tool
//! for that one names the keys that it needs in a type of its own, and uses [`Context::call`](crate::Context::call).

#![expect(missing_docs, reason = "the catalogue describes only what a name does not make plain")]

use std::collections::BTreeMap;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The parameters of a tool. Implement it to call a custom tool or another plugin's in the same way.
pub trait Call: Serialize {
    /// What the tool must list in [`calls`](crate::Tool::calls).
    const NAME: &'static str;
    type Output: DeserializeOwned;
}

/// The answer to a change.
#[derive(Clone, Debug, PartialEq)]
pub enum Changed<T> {
    /// The run is a plan, so there is no result yet. `id` stands for the object that the change will make.
    Planned {
        id: Option<String>,
    },
    Done {
        id: Option<String>,
        result: T,
    },
}

impl<T> Changed<T> {
    /// What later changes can call the object that this one made, in a plan and in a real run alike.
    pub fn id(&self) -> Option<&str> {
        let (Self::Planned { id } | Self::Done { id, .. }) = self;
        id.as_deref()
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Changed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let answer = Value::deserialize(deserializer)?;
        let id = answer.get("id").and_then(Value::as_str).map(str::to_owned);
        if answer.get("planned") == Some(&Value::Bool(true)) {
            return Ok(Self::Planned { id });
        }
        Ok(Self::Done { id, result: T::deserialize(answer).map_err(D::Error::custom)? })
    }
}

/// The result of a tool that gives a page when it gets `limit` or `cursor`, and otherwise the items alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Paged<Items> {
    pub items: Items,
    /// How many there are on all pages. Only a page tells.
    pub total: Option<i64>,
    pub next_cursor: Option<String>,
}

impl<'de, Items: DeserializeOwned> Deserialize<'de> for Paged<Items> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let answer = Value::deserialize(deserializer)?;
        Ok(Self {
            items: Items::deserialize(answer.get("items").unwrap_or(&answer)).map_err(D::Error::custom)?,
            total: answer.get("total").and_then(Value::as_i64),
            next_cursor: answer.get("nextCursor").and_then(Value::as_str).map(str::to_owned),
        })
    }
}

/// A result that has two forms.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Either<First, Second> {
    First(First),
    Second(Second),
}

/// A number that can also be NaN or infinite, which the Editor writes as text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Float(pub f64);

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Either::<f64, String>::deserialize(deserializer)? {
            Either::First(number) => Ok(Self(number)),
            Either::Second(text) => text.parse().map(Self).map_err(D::Error::custom),
        }
    }
}

macro_rules! result {
    ($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* }) => {
        #[derive(Clone, Debug, Deserialize, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name { $($(#[$note])* pub $field: $kind),* }
    };
}

/// A parameter that is `None` is left out, so the Editor's default holds.
macro_rules! call {
    ($tool:literal, $about:literal, $name:ident { $($field:ident: $kind:ty),*; $($optional:ident: $inner:ty),* } -> $output:ty) => {
        #[doc = $about]
        #[derive(Clone, Debug, Default, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $(pub $field: $kind,)*
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $optional: Option<$inner>,)*
        }

        impl Call for $name {
            const NAME: &'static str = $tool;
            type Output = $output;
        }
    };
}

include!("../generated/tools.rs");

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Context;

    #[test]
    fn a_typed_call_sends_only_what_is_given_and_reads_either_form_of_a_list() {
        let context = Context::new("", |tool, parameters| {
            assert_eq!(tool, "script.list");
            Ok(match parameters == json!({"folder": "Assets"}) {
                true => json!(["A.cs"]),
                false => json!({"items": ["B.cs"], "total": 2, "nextCursor": "1"}),
            })
        });
        let all = ScriptList { folder: Some("Assets".into()), ..ScriptList::default() };
        assert_eq!(context.send(&all).unwrap().items, ["A.cs"]);
        let page = context.send(&ScriptList { limit: Some(1), ..all }).unwrap();
        assert_eq!(page, Paged { items: vec!["B.cs".into()], total: Some(2), next_cursor: Some("1".into()) });
    }

    #[test]
    fn a_change_gives_its_objects_id_whether_it_is_planned_or_made() {
        let add = |answer: Value| Context::new("", move |_, _| Ok(answer.clone())).send(&ComponentAdd::default());
        assert_eq!(add(json!({"planned": true, "id": "id:plan:1"})).unwrap().id(), Some("id:plan:1"));
        assert_eq!(add(json!({"success": true, "component": "Light", "id": "id:7"})).unwrap().id(), Some("id:7"));
        assert!(add(json!({"success": true})).unwrap_err().to_string().contains("missing field `component`"));
    }

    #[test]
    fn a_number_that_json_cannot_hold_is_read_from_its_name() {
        let Vector { x, y, z } = serde_json::from_value(json!({"x": 1, "y": "-Infinity", "z": "NaN"})).unwrap();
        assert!((x.0, y.0) == (1.0, f64::NEG_INFINITY) && z.0.is_nan());
    }
}
