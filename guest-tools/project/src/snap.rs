//! `project.snapToGrid`

use scenegate_sdk::{Context, Result, Value, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::outline::{Object, Outline, addresses};

const DEFAULT_MAX_MOVES: usize = 1_000;
const MAX_SKIPPED: usize = 100;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("examples" = [{"gridSize": 0.5, "names": ["Player"]}]))]
pub struct Arguments {
    /// The distance between grid points. Default 1.
    grid_size: Option<f64>,
    /// The objects to move, each by name, hierarchy path or id. Without names or tag: every active root object.
    names: Option<Vec<String>>,
    /// Only objects with this tag.
    tag: Option<String>,
    /// The axes to snap, such as "xz". Default "xyz".
    axes: Option<String>,
    /// Move nothing if more objects than this would move. Default 1,000.
    max_moves: Option<usize>,
}

impl Arguments {
    fn selects(&self, object: &Object) -> bool {
        let has_tag = self.tag.as_ref().map(|tag| object.tag.eq_ignore_ascii_case(tag));
        match &self.names {
            Some(names) => has_tag != Some(false) && names.iter().any(|name| is_named(object, name)),
            None => object.is_active && has_tag.unwrap_or(object.parent.is_none()),
        }
    }
}

fn is_named(object: &Object, name: &str) -> bool {
    object.id.as_deref() == Some(name) || object.name == name || object.path == name.strip_prefix('/').unwrap_or(name)
}

struct Grid {
    size: f64,
    axes: [bool; 3],
}

impl Grid {
    fn new(arguments: &Arguments) -> Result<Self> {
        let size = arguments.grid_size.unwrap_or(1.0);
        let axes = arguments.axes.as_deref().unwrap_or("xyz").to_lowercase();
        if !(1e-4..=1e6).contains(&size) {
            Err("gridSize must be between 0.0001 and 1,000,000.".into())
        } else if axes.is_empty() || !axes.chars().all(|axis| "xyz".contains(axis)) {
            Err("axes must be made of the letters x, y and z, such as \"xz\".".into())
        } else {
            Ok(Self { size, axes: ['x', 'y', 'z'].map(|axis| axes.contains(axis)) })
        }
    }

    fn nearest(&self, mut position: [f64; 3]) -> [f64; 3] {
        for (part, _) in position.iter_mut().zip(self.axes).filter(|(_, is_snapped)| *is_snapped) {
            // The second rounding turns 0.30000000000000004 into 0.3.
            *part = ((*part / self.size).round() * self.size * 1e8).round() / 1e8 + 0.0;
        }
        position
    }
}

fn point([x, y, z]: [f64; 3]) -> Value {
    json!({"x": x, "y": y, "z": z})
}

#[derive(Default)]
struct Plan<'a> {
    /// Parents first: each object, its address and where it goes.
    moves: Vec<(&'a Object, String, [f64; 3])>,
    skipped: Vec<Value>,
    unchanged: usize,
}

fn plan<'a>(objects: &'a [Object], arguments: &Arguments, grid: &Grid) -> Plan<'a> {
    let mut plan = Plan::default();
    // Whether each object has moved, itself or with a parent. One that is on the grid may then be off it.
    let mut has_shifted: Vec<bool> = Vec::with_capacity(objects.len());
    for (object, address) in objects.iter().zip(addresses(objects)) {
        let is_carried = object.parent.and_then(|parent| has_shifted.get(parent)) == Some(&true);
        let to = grid.nearest(object.position);
        let is_there = to.iter().zip(object.position).all(|(to, from)| (to - from).abs() <= 1e-6 * from.abs().max(1.0));
        let mut skip = |reason: &str| plan.skipped.push(json!({"path": object.path, "reason": reason}));
        let earlier_moves = plan.moves.len();
        match address {
            _ if !arguments.selects(object) => {}
            _ if object.is_ui() => skip("Unity lays out UI objects itself."),
            _ if to.iter().any(|part| !part.is_finite()) => skip("Its position is not a number."),
            _ if is_there && !is_carried => plan.unchanged += 1,
            Some(address) => plan.moves.push((object, address, to)),
            None => skip("The stock add-on cannot single it out: it is inactive, or its path is not unique."),
        }
        has_shifted.push(is_carried || plan.moves.len() > earlier_moves);
    }
    plan
}

pub fn run(context: &Context, arguments: Arguments) -> Result<Value> {
    let grid = Grid::new(&arguments)?;
    let outline = Outline::read(context, None)?;
    let mut names = arguments.names.iter().flatten();
    if let Some(name) = names.find(|name| !outline.objects.iter().any(|object| is_named(object, name))) {
        return Err(format!("{} has no object {name:?}, so nothing was moved.", outline.scene).into());
    }
    let plan = plan(&outline.objects, &arguments, &grid);
    let (count, most) = (plan.moves.len(), arguments.max_moves.unwrap_or(DEFAULT_MAX_MOVES));
    if count > most {
        return Err(format!("{count} objects would move, more than maxMoves ({most}), so nothing was moved.").into());
    }

    let mut moved = Vec::new();
    for (object, address, [x, y, z]) in plan.moves {
        context.progress(moved.len(), count, "Moving objects");
        context.call::<Value>("transform.setPosition", json!({"name": address, "x": x, "y": y, "z": z}))?;
        moved.push(json!({"path": object.path, "from": point(object.position), "to": point([x, y, z])}));
    }
    Ok(json!({
        "moved": moved,
        "unchanged": plan.unchanged,
        "skipped": plan.skipped.iter().take(MAX_SKIPPED).collect::<Vec<_>>(),
        "skippedTotal": plan.skipped.len(),
        "warnings": outline.warnings,
    }))
}
