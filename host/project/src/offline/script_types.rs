//! Resolves the names in C# sources to types, across files, as the compiler would.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use scenegate_unity_files::paths;

use super::reader::Reader;
use crate::csharp::{self, Class, Declaration, Form, Headings, Layout, Member, Type, TypeName, short_name};
use crate::index::Rows;

const MAX_BASE_CLASSES: usize = 32;

/// The engine's commonest field types. Knowing them spares a search of every script.
const ENGINE_TYPES: &[&str] = &[
    "float",
    "double",
    "Single",
    "Double",
    "Vector2",
    "Vector3",
    "Vector4",
    "Vector2Int",
    "Vector3Int",
    "Quaternion",
    "Color",
    "Color32",
    "Rect",
    "Bounds",
    "LayerMask",
    "AnimationCurve",
    "Gradient",
    "GameObject",
    "Transform",
    "RectTransform",
    "Material",
    "Mesh",
    "Sprite",
    "Texture",
    "Texture2D",
    "AudioClip",
    "AudioSource",
    "Animator",
    "Rigidbody",
    "Rigidbody2D",
    "Collider",
    "Camera",
    "UnityEvent",
    "MonoBehaviour",
    "ScriptableObject",
];

#[derive(Clone, Copy)]
enum Origin {
    Own,
    PackageCache,
}

fn headings(reader: &Reader<'_>, origin: Origin) -> Arc<Rows<Headings>> {
    let index = &reader.caches.index;
    match origin {
        Origin::Own => index.own_scripts(&reader.disk, reader.own_files()),
        Origin::PackageCache => index.package_scripts(&reader.disk, reader.cached_package_files()),
    }
}

pub(super) fn declared_in(reader: &Reader<'_>, path: &str) -> Arc<Vec<Arc<Declaration>>> {
    let read = || {
        let weight = |all: &Vec<Arc<Declaration>>| {
            all.iter().map(|one| 512 + 128 * (one.fields.len() + one.methods.len())).sum::<usize>() + 128
        };
        let parse = |bytes: Vec<u8>| Ok(csharp::declarations(path, &encoding_rs::UTF_8.decode(&bytes).0));
        reader.warnings.or_warn(path, reader.through(&reader.caches.sources, path, weight, parse)).unwrap_or_default()
    };
    Arc::clone(reader.types.files.borrow_mut().entry(path.to_owned()).or_insert_with(read))
}

/// The declarations that have this name, in any namespace and letter case.
fn candidates(reader: &Reader<'_>, origin: Origin, name: &str) -> Vec<Arc<Declaration>> {
    let [own, cached] = &reader.types.scripts;
    let scripts = if matches!(origin, Origin::Own) { own } else { cached }.get_or_init(|| {
        let mut scripts: HashMap<String, Vec<String>> = HashMap::new();
        for (path, headings) in headings(reader, origin).readable() {
            for name in headings.types.iter().map(|name| name.to_lowercase()).collect::<HashSet<_>>() {
                scripts.entry(name).or_default().push(path.to_owned());
            }
        }
        scripts
    });
    let name = short_name(name).to_lowercase();
    let all = scripts.get(&name).into_iter().flatten().flat_map(|path| declared_in(reader, path).to_vec());
    all.filter(|one| short_name(&one.full_name).to_lowercase() == name).collect()
}

fn type_of(reader: &Reader<'_>, declaration: &Arc<Declaration>, arguments: Vec<Type>) -> Type {
    if declaration.form == Form::Enum {
        return declaration.base.as_ref().and_then(|base| primitive(&base.name)).unwrap_or(INT);
    }
    let mut parts = vec![Arc::clone(declaration)];
    if declaration.is_partial {
        let is_cached = paths::below(&declaration.path, scenegate_unity_files::PACKAGE_CACHE).is_some();
        let others =
            candidates(reader, if is_cached { Origin::PackageCache } else { Origin::Own }, &declaration.full_name);
        parts.extend(others.into_iter().filter(|other| {
            let is_same_type =
                other.full_name == declaration.full_name && other.parameters.len() == declaration.parameters.len();
            is_same_type && other.is_partial && !Arc::ptr_eq(other, declaration)
        }));
    }
    Type::Class(Rc::new(Class { parts, arguments }))
}

/// The class that a script asset stands for: the one named after the file, else its only class with a base.
pub(super) fn of_script(reader: &Reader<'_>, path: &str) -> Type {
    let all = declared_in(reader, path);
    let classes = || all.iter().filter(|one| one.form == Form::Class && !one.is_nested && one.parameters.is_empty());
    let only_derived = || {
        let mut derived = classes().filter(|one| one.base.is_some());
        derived.next().filter(|_| derived.next().is_none())
    };
    let main = classes().find(|one| paths::fold(short_name(&one.full_name)) == paths::fold(paths::stem(path)));
    main.or_else(only_derived).map_or(Type::Unknown, |main| type_of(reader, main, Vec::new()))
}

/// The types that a caller may mean by a name.
pub(super) fn named(reader: &Reader<'_>, wanted: &str) -> Vec<Type> {
    let mut found = [Origin::Own, Origin::PackageCache].into_iter().map(|origin| {
        let types = candidates(reader, origin, wanted).into_iter().map(|one| type_of(reader, &one, Vec::new()));
        types.filter(|kind| kind.class().is_some_and(|class| class.is_named(wanted))).collect::<Vec<_>>()
    });
    found.find(|types| !types.is_empty()).unwrap_or_default()
}

/// The type of a `[SerializeReference]` object, whose class is saved as `Outer/Inner`.
pub(super) fn managed(reader: &Reader<'_>, namespace: &str, class: &str) -> Type {
    let full_name = format!("{namespace}.{}", class.replace('/', "."));
    let full_name = full_name.trim_start_matches('.');
    let find = |origin| candidates(reader, origin, full_name).into_iter().find(|one| one.full_name == full_name);
    let found = find(Origin::Own).or_else(|| find(Origin::PackageCache));
    found.map_or(Type::Unknown, |found| type_of(reader, &found, Vec::new()))
}

/// The project's classes that derive from one in this script, directly or through others.
pub(super) fn subclasses(reader: &Reader<'_>, script: &str) -> Vec<Arc<Declaration>> {
    let scripts = headings(reader, Origin::Own);
    let mut pending = declared_in(reader, script).to_vec();
    let mut found: Vec<Arc<Declaration>> = Vec::new();
    while let Some(base) = pending.pop() {
        let name = short_name(&base.full_name);
        let likely = scripts.readable().filter(|(_, headings)| headings.bases.iter().any(|word| word == name));
        for one in likely.flat_map(|(path, _)| declared_in(reader, path).to_vec()) {
            let layout = layout(reader, &type_of(reader, &one, Vec::new()));
            let derives = layout
                .is_some_and(|layout| layout.lineage.get(1).is_some_and(|class| class.full_name() == base.full_name));
            if derives && !found.iter().any(|known| Arc::ptr_eq(known, &one)) {
                pending.push(Arc::clone(&one));
                found.push(one);
            }
        }
    }
    found.retain(|one| one.path != script);
    found
}

/// `None` for a type that is not a class whose source is on disk.
pub(super) fn layout(reader: &Reader<'_>, kind: &Type) -> Option<Rc<Layout>> {
    let class = kind.class()?;
    let first = class.parts.first()?;
    let key = first.parameters.is_empty().then(|| (first.path.clone(), first.full_name.clone()));
    if let Some(known) = key.as_ref().and_then(|key| reader.types.layouts.borrow().get(key).cloned()) {
        return Some(known);
    }
    let (lineage, outside_base) = lineage(reader, class);
    let mut members = Vec::new();
    for (depth, class) in lineage.iter().enumerate().rev() {
        let inherited = lineage.get(depth..).unwrap_or_default();
        for part in &class.parts {
            let scope = Scope { part, arguments: &class.arguments, inherited };
            members.extend(part.fields.iter().map(|field| Member {
                key: field.key.clone(),
                former_keys: field.former_keys.clone(),
                kind: match field.is_managed {
                    true if is_list(&field.type_name) => Type::List(Rc::new(Type::Managed)),
                    true => Type::Managed,
                    false => scope.resolve(reader, &field.type_name),
                },
                is_conditional: field.is_conditional,
            }));
        }
    }
    let layout = Rc::new(Layout { lineage, outside_base, members });
    reader.types.layouts.borrow_mut().extend(key.map(|key| (key, Rc::clone(&layout))));
    Some(layout)
}

/// A class and its base classes, and the name of the first whose source is not on disk.
fn lineage(reader: &Reader<'_>, class: &Rc<Class>) -> (Vec<Rc<Class>>, Option<String>) {
    let mut lineage = vec![Rc::clone(class)];
    while let Some(class) = lineage.last().cloned() {
        let mut bases = class.parts.iter().filter_map(|part| {
            let name = part.base.as_ref()?;
            let base = Scope { part, arguments: &class.arguments, inherited: &[] }.resolve(reader, name);
            let is_interface = match base.class() {
                Some(base) => base.parts.iter().any(|part| part.form == Form::Interface),
                None => matches!(short_name(&name.name).as_bytes(), [b'I', b'A'..=b'Z', b'a'..=b'z', ..]),
            };
            (!is_interface).then_some((name, base))
        });
        match bases.next() {
            Some((_, Type::Class(base))) if lineage.len() < MAX_BASE_CLASSES => lineage.push(base),
            Some((name, _)) => return (lineage, Some(short_name(&name.name).to_owned())),
            None => break,
        }
    }
    (lineage, None)
}

const INT: Type = Type::Integer { bytes: 4, is_signed: true };

fn primitive(name: &str) -> Option<Type> {
    let integer = |bytes, is_signed| Type::Integer { bytes, is_signed };
    Some(match name.strip_prefix("System.").unwrap_or(name) {
        "bool" | "Boolean" => Type::Boolean,
        "string" | "String" => Type::Text,
        "sbyte" | "SByte" => integer(1, true),
        "byte" | "Byte" => integer(1, false),
        "short" | "Int16" => integer(2, true),
        "ushort" | "UInt16" | "char" | "Char" => integer(2, false),
        "int" | "Int32" => INT,
        "uint" | "UInt32" => integer(4, false),
        "long" | "Int64" => integer(8, true),
        "ulong" | "UInt64" => integer(8, false),
        _ => return None,
    })
}

fn is_list(name: &TypeName) -> bool {
    short_name(&name.name) == "List" && name.arguments.len() == 1
}

/// Where a name is written.
struct Scope<'a> {
    part: &'a Declaration,
    arguments: &'a [Type],
    /// The classes whose nested types it sees.
    inherited: &'a [Rc<Class>],
}

impl Scope<'_> {
    fn resolve(&self, reader: &Reader<'_>, written: &TypeName) -> Type {
        if let Some(position) = self.part.parameters.iter().position(|parameter| *parameter == written.name) {
            return self.arguments.get(position).cloned().unwrap_or_default();
        }
        match self.part.usings.aliases.iter().find(|(alias, _)| *alias == written.name) {
            // No alias holds inside another, so one cannot lead back to itself.
            Some((_, target)) => {
                let (full_name, path) = (self.part.full_name.clone(), self.part.path.clone());
                let part = &Declaration { full_name, path, ..Declaration::default() };
                Scope { part, arguments: &[], inherited: &[] }.resolve(reader, target)
            }
            None => primitive(&written.name).unwrap_or_else(|| self.resolve_declared(reader, written)),
        }
    }

    fn resolve_declared(&self, reader: &Reader<'_>, written: &TypeName) -> Type {
        let arguments: Vec<Type> = written.arguments.iter().map(|argument| self.resolve(reader, argument)).collect();
        if is_list(written) {
            return Type::List(Rc::new(arguments.into_iter().next().unwrap_or_default()));
        }
        let name = written.name.as_str();
        let found = if ENGINE_TYPES.contains(&name.strip_prefix("UnityEngine.").unwrap_or(name)) {
            let Some(shadow) = self.nearest(written, &declared_in(reader, &self.part.path)) else { return Type::Plain };
            Some(shadow)
        } else {
            let find = |origin| self.nearest(written, &candidates(reader, origin, name));
            find(Origin::Own).or_else(|| find(Origin::PackageCache))
        };
        found.map_or(Type::Unknown, |found| type_of(reader, &found, arguments))
    }

    /// The compiler looks in the class and its bases, then outwards through namespaces, and then in those of `using`.
    fn nearest(&self, written: &TypeName, candidates: &[Arc<Declaration>]) -> Option<Arc<Declaration>> {
        let outwards = std::iter::successors(Some(self.part.full_name.as_str()), |name| {
            (!name.is_empty()).then(|| name.rsplit_once('.').map_or("", |(outer, _)| outer))
        });
        let inherited = self.inherited.iter().map(|class| class.full_name());
        let mut prefixes = inherited.chain(outwards).chain(self.part.usings.namespaces.iter().map(String::as_str));
        prefixes.find_map(|prefix| {
            let full_name = format!("{prefix}.{}", written.name);
            let fits = |one: &&Arc<Declaration>| {
                one.full_name == full_name.trim_start_matches('.') && one.parameters.len() == written.arguments.len()
            };
            // Two assemblies may each declare the name, and the nearer file is the likelier.
            let shared = |one: &&Arc<Declaration>| {
                one.path.bytes().zip(self.part.path.bytes()).take_while(|(a, b)| a == b).count()
            };
            candidates.iter().filter(fits).max_by_key(shared).cloned()
        })
    }
}
