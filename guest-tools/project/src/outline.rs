//! A scene's objects as an Editor reports them: the scenegate add-on, the stock one or saved files.

use scenegate_sdk::{Context, Result, Value, json};
use serde::Deserialize;

pub const CALLS: [&str; 3] = ["scene.getData", "gameobject.getData", "gameobject.find"];

/// Each level is two of the 128 that a reply's JSON may nest.
const DEPTH: usize = 50;
/// Beyond this many cut branches, listing the whole scene takes fewer calls.
const MAX_BRANCH_CALLS: usize = 20;
const ROWS_IN_A_PAGE: usize = 5_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SceneData {
    name: String,
    path: Option<String>,
    root_objects: Vec<Row>,
    next_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    items: Vec<Row>,
    next_cursor: Option<String>,
}

/// The stock add-on gives no `id` or `childCount`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    name: String,
    id: Option<String>,
    tag: String,
    active: Option<bool>,
    position: Value,
    rotation: Value,
    scale: Value,
    components: Vec<Option<String>>,
    child_count: usize,
    children: Option<Vec<Row>>,
    partial: bool,
}

pub struct Object {
    pub name: String,
    pub path: String,
    pub id: Option<String>,
    pub tag: String,
    pub is_active: bool,
    /// In the world. A value that is not a number is NaN.
    pub position: [f64; 3],
    pub rotation: [f64; 3],
    pub scale: [f64; 3],
    /// A missing script is empty.
    pub components: Vec<String>,
    pub parent: Option<usize>,
    pub has_children: bool,
    /// It stands for a model that saved files cannot show.
    pub is_partial: bool,
}

impl Object {
    pub fn has(&self, component: &str) -> bool {
        self.components.iter().any(|own| own == component)
    }

    /// Unity lays these out itself.
    pub fn is_ui(&self) -> bool {
        self.has("RectTransform")
    }
}

pub struct Outline {
    /// The scene's path, or its name when the Editor gives no path.
    pub scene: String,
    /// In the order of the Hierarchy window.
    pub objects: Vec<Object>,
    pub warnings: Vec<String>,
    branch_calls: usize,
}

/// The parameters with `scene` among them, if one was named.
pub fn in_scene(mut parameters: Value, key: &str, scene: Option<&str>) -> Value {
    if let Some((parameters, scene)) = parameters.as_object_mut().zip(scene) {
        parameters.insert(key.to_owned(), scene.into());
    }
    parameters
}

fn vector(value: &Value, default: f64) -> [f64; 3] {
    ["x", "y", "z"].map(|axis| value.get(axis).map_or(default, |part| part.as_f64().unwrap_or(f64::NAN)))
}

impl Outline {
    pub fn read(context: &Context, scene: Option<&str>) -> Result<Self> {
        let mut outline = Self { scene: String::new(), objects: Vec::new(), warnings: Vec::new(), branch_calls: 0 };
        let mut parameters = json!({"depth": DEPTH});
        loop {
            let data: SceneData = context.call("scene.getData", in_scene(parameters, "name", scene))?;
            outline.scene = data.path.filter(|path| !path.is_empty()).unwrap_or(data.name);
            if !outline.add(context, scene, data.root_objects)? {
                return outline.read_flat(context, scene);
            }
            match data.next_cursor {
                Some(cursor) => parameters = json!({"depth": DEPTH, "cursor": cursor}),
                None => return Ok(outline),
            }
        }
    }

    /// Starts again with one row for each object, in the Hierarchy window's order. No tree limits those.
    fn read_flat(mut self, context: &Context, scene: Option<&str>) -> Result<Self> {
        self.objects.clear();
        // Each open parent, and how many of its children are still to come.
        let mut parents: Vec<(usize, usize)> = Vec::new();
        let mut cursor = None;
        loop {
            let parameters = json!({"type": "Transform", "includeInactive": true, "depth": 0, "limit": ROWS_IN_A_PAGE, "cursor": cursor});
            let scene = scene.or(Some(self.scene.as_str()).filter(|path| path.contains('/')));
            let found: Found = context.call("gameobject.find", in_scene(parameters, "scene", scene))?;
            for row in found.items {
                while parents.pop_if(|(_, remaining)| *remaining == 0).is_some() {}
                let parent = parents.last_mut().map(|(parent, remaining)| {
                    *remaining -= 1;
                    *parent
                });
                let children = row.child_count;
                parents.push((self.objects.len(), children));
                self.objects.push(self.describe(row, parent, children > 0));
            }
            cursor = found.next_cursor;
            if cursor.is_none() {
                return Ok(self);
            }
        }
    }

    /// False if the trees are too large to be had this way.
    fn add(&mut self, context: &Context, scene: Option<&str>, roots: Vec<Row>) -> Result<bool> {
        let mut pending: Vec<(Row, Option<usize>, usize)> = roots.into_iter().rev().map(|row| (row, None, 0)).collect();
        while let Some((mut row, parent, depth)) = pending.pop() {
            if row.child_count > 0 && row.children.is_none() {
                let parameters = in_scene(json!({"name": row.id, "depth": DEPTH}), "scene", scene);
                row.children = context.call::<Row>("gameobject.getData", parameters)?.children;
                self.branch_calls += 1;
                if row.children.is_none() || self.branch_calls > MAX_BRANCH_CALLS {
                    return Ok(false);
                }
            }
            let is_cut = row.children.is_none() && row.id.is_none() && depth == DEPTH;
            let children = row.children.take().unwrap_or_default();
            let object = self.describe(row, parent, is_cut || !children.is_empty());
            if is_cut {
                self.warnings.push(format!("The Editor did not list what is below {}.", object.path));
            }
            pending.extend(children.into_iter().rev().map(|child| (child, Some(self.objects.len()), depth + 1)));
            self.objects.push(object);
        }
        Ok(true)
    }

    fn describe(&self, row: Row, parent: Option<usize>, has_children: bool) -> Object {
        let above = parent.and_then(|parent| self.objects.get(parent));
        let is_missing = |name: &String| ["(missing script)", "null", "Missing"].contains(&name.as_str());
        Object {
            path: above.map_or_else(|| row.name.clone(), |above| format!("{}/{}", above.path, row.name)),
            is_active: row.active != Some(false) && above.is_none_or(|above| above.is_active),
            position: vector(&row.position, 0.0),
            rotation: vector(&row.rotation, 0.0),
            scale: vector(&row.scale, 1.0),
            components: row
                .components
                .into_iter()
                .map(|name| name.filter(|name| !is_missing(name)).unwrap_or_default())
                .collect(),
            name: row.name,
            id: row.id,
            tag: row.tag,
            is_partial: row.partial,
            parent,
            has_children,
        }
    }
}

/// How to name each object so that the Editor finds it and no other. `None` where the stock add-on, which has no
/// ids and sees only active objects, cannot.
pub fn addresses(objects: &[Object]) -> Vec<Option<String>> {
    let mut uses = std::collections::HashMap::new();
    for object in objects.iter().filter(|object| object.id.is_none() && object.is_active) {
        *uses.entry(object.name.clone()).or_insert(0) += 1;
        *uses.entry(format!("/{}", object.path)).or_insert(0) += 1;
    }
    let address = |object: &Object| {
        let mut line = std::iter::successors(Some(object), |object| objects.get(object.parent?));
        let has_plain_name = |object: &Object| !object.name.is_empty() && !object.name.contains('/');
        let name = has_plain_name(object).then(|| object.name.clone());
        let path = line.all(has_plain_name).then(|| format!("/{}", object.path));
        name.into_iter().chain(path).find(|address| object.is_active && uses.get(address) == Some(&1))
    };
    objects.iter().map(|object| object.id.clone().or_else(|| address(object))).collect()
}
