//! What is read from C# sources: the types that they declare, and the fields of those that Unity saves.

mod syntax;
mod tokens;
mod types;

pub(crate) use syntax::{Declaration, Form, TypeName, declarations};
pub(crate) use tokens::{Headings, tokens};
pub(crate) use types::{Class, Layout, Member, Memo, Type};

/// A type's name without its namespace and outer classes.
pub(crate) fn short_name(type_name: &str) -> &str {
    type_name.rsplit(['.', '+']).next().unwrap_or(type_name)
}

/// Unity saves a property under the name of its hidden field, `<Name>k__BackingField`.
pub(crate) fn property_name(key: &str) -> &str {
    key.strip_prefix('<').and_then(|rest| rest.strip_suffix(">k__BackingField")).unwrap_or(key)
}
