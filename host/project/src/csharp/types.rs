//! Types once their names are resolved.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use scenegate_unity_files::known;

use super::syntax::Declaration;

#[derive(Clone, Debug, Default)]
pub enum Type {
    #[default]
    Unknown,
    /// A float, or one of the engine's types. Unity saves it, and the text tells what it holds.
    Plain,
    Boolean,
    Text,
    /// An enum too.
    Integer {
        bytes: usize,
        is_signed: bool,
    },
    List(Rc<Type>),
    Class(Rc<Class>),
    /// A `[SerializeReference]` field, which holds the id of an object that is saved apart.
    Managed,
}

impl Type {
    pub fn class(&self) -> Option<&Rc<Class>> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    /// A list's item type; any other type itself.
    pub fn item(&self) -> &Self {
        if let Self::List(item) = self { item } else { self }
    }
}

#[derive(Debug)]
pub struct Class {
    /// Several for a partial class.
    pub parts: Vec<Arc<Declaration>>,
    pub arguments: Vec<Type>,
}

impl Class {
    pub fn full_name(&self) -> &str {
        self.parts.first().map_or("", |part| &part.full_name)
    }

    /// `wanted` may leave out the namespace, and may have another letter case.
    pub fn is_named(&self, wanted: &str) -> bool {
        format!(".{}", self.full_name())
            .to_lowercase()
            .ends_with(&format!(".{}", wanted.replace('+', ".").to_lowercase()))
    }
}

#[derive(Debug)]
pub struct Member {
    pub key: String,
    pub former_keys: Vec<String>,
    pub kind: Type,
    /// It is inside an `#if`, so it may not be compiled.
    pub is_conditional: bool,
}

/// A class together with what it inherits.
#[derive(Debug, Default)]
pub struct Layout {
    /// The class, then each base class whose source is on disk.
    pub lineage: Vec<Rc<Class>>,
    /// The first base class whose source is not on disk, without its namespace.
    pub outside_base: Option<String>,
    pub members: Vec<Member>,
}

impl Layout {
    /// The field that a saved key stands for, by its present name or a former one.
    pub fn member(&self, key: &str) -> Option<&Member> {
        let renamed = || self.members.iter().find(|member| member.former_keys.iter().any(|former| former == key));
        self.members.iter().find(|member| member.key == key).or_else(renamed)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Arc<Declaration>> {
        self.lineage.iter().flat_map(|class| &class.parts)
    }

    /// Whether a field of this type holds a reference to an object, and not the object's values.
    pub fn is_unity_object(&self) -> bool {
        matches!(self.outside_base.as_deref(), Some("MonoBehaviour" | "ScriptableObject" | "StateMachineBehaviour"))
    }

    /// Whether all its saved fields and its own methods are known.
    pub fn is_complete(&self) -> bool {
        (self.outside_base.is_none() || self.is_unity_object()) && self.parts().all(|part| !part.is_damaged)
    }

    pub fn is_a(&self, wanted: &str) -> bool {
        let is_wanted = |base: &str| base.eq_ignore_ascii_case(super::short_name(wanted));
        self.lineage.iter().any(|class| class.is_named(wanted))
            || self.outside_base.as_deref().is_some_and(|base| is_wanted(base) || known::bases(base).any(is_wanted))
    }
}

/// What one call has worked out, so that a thousand objects of a class cost as much as one.
#[derive(Default)]
pub struct Memo {
    /// By a script's path.
    pub files: RefCell<HashMap<String, Arc<Vec<Arc<Declaration>>>>>,
    /// By a class's file and full name. A generic class is not kept.
    pub layouts: RefCell<HashMap<(String, String), Rc<Layout>>>,
    /// The scripts that declare each name, in lower case: the project's own, and those in the package cache.
    pub scripts: [OnceCell<HashMap<String, Vec<String>>>; 2],
}
