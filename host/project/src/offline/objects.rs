//! The tools that read a scene's objects.

use scenegate_unity_files::paths;
use scenegate_unity_files::scene::{Certainty, Object, Part};
use scenegate_unity_files::settings::BUILD_SETTINGS;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::layers::Layers;
use super::outcome::{Outcome, object};
use super::reader::Reader;
use super::saved_scene::{SavedScene, id_text};
use super::type_test::{self, TypeTest};
use super::{choose, scalars, session};

/// Each level is two of the 128 that a reply's JSON may nest. The add-on has the same two limits.
const MAX_DEPTH: usize = 50;
const MAX_CHILD_ROWS: usize = 20_000;
const TOO_LARGE: &str = "The tree is too large for one reply, so some objects have a childCount but no children. \
                         gameobject.getAll pages through them all.";

/// Describes objects of one scene.
struct Rows<'a> {
    reader: &'a Reader<'a>,
    saved: &'a SavedScene,
    layers: Layers,
    lists_components: bool,
    names_prefabs: bool,
    child_rows: usize,
    /// The least certain kinds of placement that have been warned of.
    warned: Vec<Certainty>,
}

impl<'a> Rows<'a> {
    fn new(reader: &'a Reader<'a>, saved: &'a SavedScene) -> Self {
        let layers = Layers::read(reader);
        Self { reader, saved, layers, lists_components: true, names_prefabs: false, child_rows: 0, warned: Vec::new() }
    }

    fn identity(&self, object: &Object) -> Vec<(&'static str, Value)> {
        let mut row = vec![
            ("name", object.name.as_str().into()),
            ("id", id_text(object.id).into()),
            ("path", self.saved.scene.path(object).into()),
            ("tag", object.tag.as_str().into()),
            ("layer", self.layers.name(object.layer).into()),
        ];
        row.extend(object.is_stand_in.then_some(("partial", true.into())));
        row
    }

    /// Says once what the files leave open about a world value.
    fn vouch_for(&mut self, object: &Object) {
        let certainty = object.placement.certainty;
        let why = match certainty {
            _ if self.warned.contains(&certainty) => return,
            Certainty::Saved => return,
            Certainty::ScreenSpace => "is on a Canvas that Unity fits to the screen",
            Certainty::UnderUnread => "hangs from a model or prefab that was not read",
        };
        self.warned.push(certainty);
        let path = self.saved.scene.path(object);
        self.reader
            .warnings
            .add(format!("{path} {why}, so its world values, and those of others like it, may differ in Unity."));
    }

    fn tree(&mut self, top: &Object, depth: usize) -> Value {
        self.branch(top, 0, depth)
    }

    fn branch(&mut self, one: &Object, level: usize, depth: usize) -> Value {
        let (saved, placement) = (self.saved, &one.placement);
        self.vouch_for(one);
        let mut row = self.identity(one);
        row.extend([
            ("active", one.active_self.into()),
            ("position", object(axes(placement.position))),
            ("rotation", object(axes(placement.euler_angles()))),
            ("scale", object(axes(placement.local_scale))),
        ]);
        if self.lists_components {
            row.push(("components", saved.scene.components(one).map(|part| saved.type_name(part)).collect()));
        }
        if let Some(instance) = saved.scene.game_object(one).and_then(Part::instance).filter(|_| self.names_prefabs) {
            let is_root = instance.root.is_some_and(|root| root.id == one.id);
            row.push(("prefab", json!({"source": instance.source, "isRoot": is_root})));
        }
        let child_count = saved.scene.children(one).count();
        row.push(("childCount", child_count.into()));
        if level < depth && child_count > 0 {
            if level < MAX_DEPTH && self.child_rows + child_count <= MAX_CHILD_ROWS {
                self.child_rows += child_count;
                let children = saved.scene.children(one).map(|child| self.branch(child, level + 1, depth));
                row.push(("children", children.collect()));
            } else {
                self.reader.warnings.add(TOO_LARGE);
            }
        }
        object(row)
    }
}

fn axes([x, y, z]: [f64; 3]) -> [(&'static str, Value); 3] {
    [("x", scalars::float(x)), ("y", scalars::float(y)), ("z", scalars::float(z))]
}

pub(super) fn get_active_scene(reader: &Reader<'_>, saved: &SavedScene, _: Arguments<'_>) -> Outcome {
    let in_build = reader.warnings.or_warn(BUILD_SETTINGS, session::build_scenes(reader)).unwrap_or_default();
    let index = in_build.iter().filter(|scene| scene.enabled).position(|scene| scene.path == saved.path);
    Ok(json!({
        "name": paths::stem(&saved.path),
        "path": saved.path,
        "buildIndex": index.map_or(json!(-1), Value::from),
        "isLoaded": true,
        "rootCount": saved.scene.roots().count(),
        "isDirty": false,
    }))
}

pub(super) fn get_scene_data(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    let mut rows = Rows::new(reader, saved);
    let depth = arguments.count("depth")?.unwrap_or(2);
    let page = arguments.page(saved.scene.roots(), |root| rows.tree(root, depth))?;
    Ok(page.after([("name", paths::stem(&saved.path).into()), ("path", saved.path.as_str().into())], "rootObjects"))
}

pub(super) fn get_data(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    let mut rows = Rows {
        lists_components: arguments.flag("includeComponents", true),
        names_prefabs: true,
        ..Rows::new(reader, saved)
    };
    let depth = arguments.count("depth")?.unwrap_or(3);
    Ok(rows.tree(choose::object(reader, saved, arguments.required("name")?)?, depth))
}

pub(super) fn find(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    let mut found = match arguments.text("name") {
        Some(name) => choose::matching(saved, name),
        None => saved.scene.objects().iter().collect(),
    };
    if let Some(tag) = arguments.text("tag") {
        found.retain(|object| object.tag.eq_ignore_ascii_case(tag));
    }
    if let Some(wanted) = arguments.text("type") {
        let mut test = TypeTest::new(reader, saved, wanted);
        let mut has_it = |object: &Object| saved.scene.components(object).any(|part| test.passes(part));
        found.retain(|object| has_it(object));
        if found.is_empty() && !saved.scene.objects().iter().any(has_it) {
            type_test::warn_if_unknown(reader, wanted);
        }
    }
    let is_by_id = arguments.text("name").is_some_and(|name| name.starts_with("id:"));
    if !arguments.flag("includeInactive", false) && !is_by_id {
        let matches = found.len();
        found.retain(|object| object.active_in_hierarchy);
        if found.is_empty() && matches > 0 {
            let warning = format!("Only inactive objects match ({matches}). Pass includeInactive: true to see them.");
            reader.warnings.add(warning);
        }
    }
    let mut rows = Rows::new(reader, saved);
    let depth = arguments.count("depth")?.unwrap_or(1);
    Ok(arguments.page(found, |object| rows.tree(object, depth))?.bare(reader, Value::from))
}

pub(super) fn get_all(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    let (active_only, root_only) = (arguments.flag("activeOnly", false), arguments.flag("rootOnly", false));
    let filter = arguments.filter("nameFilter");
    let all = saved.scene.objects().iter().filter(|object| {
        (object.active_in_hierarchy || !active_only) && (object.depth == 0 || !root_only) && filter(&object.name)
    });
    let mut rows = Rows::new(reader, saved);
    let page = arguments.page(all, |one| {
        let mut row = rows.identity(one);
        row.push(("active", one.active_in_hierarchy.into()));
        if arguments.flag("includePosition", true) {
            rows.vouch_for(one);
            row.extend(axes(one.placement.position));
        }
        row.extend(saved.scene.parent(one).map(|parent| ("parent", parent.name.as_str().into())));
        object(row)
    })?;
    Ok(page.under("objects"))
}

/// A line break in a name would read as another object, and a terminal acts on other control characters.
fn escaped(name: &str) -> String {
    let mut text = String::with_capacity(name.len());
    for character in name.chars() {
        match character {
            '\n' | '\r' | '\t' => text.extend(character.escape_default()),
            _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                text += &format!("\\u{:04x}", u32::from(character));
            }
            _ => text.push(character),
        }
    }
    text
}

pub(super) fn hierarchy(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    let depth = arguments.count("depth")?.unwrap_or(3);
    let page = arguments.page(saved.scene.objects().iter().filter(|object| object.depth <= depth), |object| {
        let names = saved.scene.components(object).map(|part| saved.type_name(part));
        let names: Vec<&str> = names.filter(|&name| name != "Transform").collect();
        let components = if names.is_empty() { String::new() } else { format!(" [{}]", names.join(", ")) };
        let mark = if object.active_self { '▶' } else { '▷' };
        let name = escaped(&object.name);
        format!("{}{mark} {name}{components}", "  ".repeat(object.depth)).into()
    })?;
    let join =
        |lines: Vec<Value>| lines.iter().filter_map(Value::as_str).flat_map(|line| [line, "\n"]).collect::<String>();
    Ok(page.bare(reader, |lines| join(lines).into()))
}

fn get_vector(
    reader: &Reader<'_>,
    saved: &SavedScene,
    arguments: Arguments<'_>,
    vector: fn(&Object) -> [f64; 3],
) -> Outcome {
    let chosen = choose::object(reader, saved, arguments.required("name")?)?;
    Rows::new(reader, saved).vouch_for(chosen);
    Ok(object([("success", true.into())].into_iter().chain(axes(vector(chosen)))))
}

pub(super) fn get_position(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    get_vector(reader, saved, arguments, |object| object.placement.position)
}

pub(super) fn get_rotation(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    get_vector(reader, saved, arguments, |object| object.placement.euler_angles())
}

pub(super) fn get_scale(reader: &Reader<'_>, saved: &SavedScene, arguments: Arguments<'_>) -> Outcome {
    get_vector(reader, saved, arguments, |object| object.placement.local_scale)
}
