//! Spaces objects evenly along an axis, as a drawing program does.

use scenegate_sdk::{Context, Plugin, Result, Tool, Value, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Positions are 32-bit in Unity, so a smaller gap is rounding.
const TOLERANCE: f64 = 1e-4;

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Three or more objects, by name, hierarchy path or id. None may be another's child.
    names: Vec<String>,
    /// The world axis.
    axis: Axis,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    fn key(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
        }
    }
}

#[derive(Serialize)]
struct Move {
    name: String,
    from: f64,
    to: f64,
}

fn plan(context: &Context, Arguments { names, axis }: Arguments) -> Result<Vec<Move>> {
    let mut places = Vec::new();
    for name in names {
        if places.iter().any(|(earlier, _)| *earlier == name) {
            return Err(format!("{name} is named twice.").into());
        }
        let position: Value = context.call("transform.getPosition", json!({"name": name}))?;
        let place = position.get(axis.key()).and_then(Value::as_f64);
        let place = place.ok_or_else(|| format!("{name} has no finite position."))?;
        places.push((name, place));
    }
    places.sort_by(|(_, left), (_, right)| left.total_cmp(right));
    let [(_, first), _, .., (_, last)] = places[..] else {
        return Err("Name at least three objects: the outer two stay where they are.".into());
    };
    let gap = (last - first) / (places.len() - 1) as f64;
    let moves = (0..).zip(places).map(|(index, (name, from))| Move { name, from, to: first + gap * f64::from(index) });
    Ok(moves.filter(|step| (step.to - step.from).abs() > TOLERANCE).collect())
}

fn distribute(context: &Context, arguments: Arguments) -> Result<Value> {
    let axis = arguments.axis.key();
    let moves = plan(context, arguments)?;
    for (done, step) in moves.iter().enumerate() {
        context.progress(done, moves.len(), &step.name);
        context.call::<Value>("transform.setPosition", json!({"name": step.name, axis: step.to}))?;
    }
    Ok(json!({"moved": moves}))
}

fn plugin() -> Plugin {
    let description = "Space objects evenly along an axis, between the outer two.";
    let distribute = Tool::project_changing("distribute", description, distribute);
    Plugin::new("arrange", env!("CARGO_PKG_VERSION"), "Lays out objects")
        .tool(distribute.calls(["transform.getPosition", "transform.setPosition"]))
}

scenegate_sdk::export!(plugin);
