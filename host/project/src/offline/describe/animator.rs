//! An Animator Controller's parameters, layers, states and transitions.

use std::collections::{HashMap, HashSet};

use scenegate_unity_files::{Document, UnityFile, Value as Saved};
use serde_json::{Value, json};

use super::names::{choice, flag, number, present};
use crate::offline::asset_type::AssetType;
use crate::offline::handles::{self, Home};
use crate::offline::reader::Reader;

const PARAMETER_TYPES: &[(i64, &str)] = &[(1, "Float"), (3, "Int"), (4, "Bool"), (9, "Trigger")];
const BLEND_TYPES: &[(i64, &str)] = &[
    (0, "Simple1D"),
    (1, "SimpleDirectional2D"),
    (2, "FreeformDirectional2D"),
    (3, "FreeformCartesian2D"),
    (4, "Direct"),
];
const MAX_BLEND_DEPTH: usize = 8;

struct Controller<'a> {
    reader: &'a Reader<'a>,
    path: &'a str,
    file: &'a UnityFile,
    /// Of the states and machines met so far. One in a sub-machine is `Machine/State`.
    names: HashMap<i64, String>,
}

pub fn describe(reader: &Reader<'_>, path: &str, file: &UnityFile, body: Saved<'_>) -> Value {
    let parameters = body.get("m_AnimatorParameters").items().map(|parameter| {
        let default = match parameter.get("m_Type").integer() {
            Some(1) => number(parameter.get("m_DefaultFloat")),
            Some(3) => parameter.get("m_DefaultInt").integer().into(),
            _ => flag(parameter.get("m_DefaultBool")),
        };
        json!({"name": parameter.get("m_Name").text(), "type": choice(parameter.get("m_Type"), PARAMETER_TYPES), "default": default})
    });
    let mut controller = Controller { reader, path, file, names: HashMap::new() };
    let layers = body.get("m_AnimatorLayers").items().enumerate().map(|(index, layer)| controller.layer(index, layer));
    json!({"parameters": parameters.collect::<Value>(), "layers": layers.collect::<Value>()})
}

impl<'a> Controller<'a> {
    fn follow(&self, reference: Saved<'_>) -> Option<Document<'a>> {
        self.file.document(reference.local_id()?)
    }

    fn name(&self, reference: Saved<'_>) -> Option<&str> {
        self.names.get(&reference.local_id()?).map(String::as_str)
    }

    fn layer(&mut self, index: usize, layer: Saved<'_>) -> Value {
        let top = self.follow(layer.get("m_StateMachine"));
        let (machines, states) = self.contents(top);
        let mut transitions = Vec::new();
        for (prefix, machine) in &machines {
            transitions.extend(self.transitions(&format!("{prefix}Entry"), machine.get("m_EntryTransitions")));
            transitions.extend(self.transitions("Any State", machine.get("m_AnyStateTransitions")));
            for exit in machine.get("m_StateMachineTransitions").items() {
                transitions
                    .extend(self.transitions(self.name(exit.get("first")).unwrap_or_default(), exit.get("second")));
            }
        }
        transitions.extend(states.iter().flat_map(|(name, state)| self.transitions(name, state.get("m_Transitions"))));
        present([
            ("name", layer.get("m_Name").text().into()),
            // Unity ignores the first layer's saved weight.
            ("weight", if index == 0 { 1.into() } else { number(layer.get("m_DefaultWeight")) }),
            ("blending", choice(layer.get("m_BlendingMode"), &[(0, "Override"), (1, "Additive")])),
            ("mask", self.asset(layer.get("m_Mask"))),
            ("syncedWithLayer", layer.get("m_SyncedLayerIndex").integer().filter(|&index| index >= 0).into()),
            ("defaultState", top.and_then(|top| self.name(top.body.get("m_DefaultState"))).into()),
            ("states", states.iter().map(|(name, state)| self.state(name, *state)).collect()),
            ("transitions", transitions.into()),
        ])
    }

    /// A layer's machines, each with the prefix of its states' names, and its states.
    #[expect(clippy::type_complexity, reason = "two lists of the same pair")]
    fn contents(&mut self, top: Option<Document<'a>>) -> (Vec<(String, Saved<'a>)>, Vec<(String, Saved<'a>)>) {
        let mut machines: Vec<_> = top.map(|top| (String::new(), top.body)).into_iter().collect();
        self.names.extend(top.map(|top| (top.file_id, top.body.get("m_Name").text().into_owned())));
        let (mut states, mut next) = (Vec::new(), 0);
        while let Some((prefix, machine)) = machines.get(next).cloned() {
            next += 1;
            for (list, key) in [("m_ChildStates", "m_State"), ("m_ChildStateMachines", "m_StateMachine")] {
                for child in machine.get(list).items() {
                    // Only a damaged file lists one twice, which could make a loop.
                    let Some(child) =
                        self.follow(child.get(key)).filter(|child| !self.names.contains_key(&child.file_id))
                    else {
                        continue;
                    };
                    let name = format!("{prefix}{}", child.body.get("m_Name").text());
                    self.names.insert(child.file_id, name.clone());
                    if key == "m_State" {
                        states.push((name, child.body))
                    } else {
                        machines.push((name + "/", child.body))
                    }
                }
            }
        }
        (machines, states)
    }

    fn state(&self, name: &str, state: Saved<'_>) -> Value {
        let scripts = state.get("m_StateMachineBehaviours").items().filter_map(|script| self.follow(script));
        let scripts: Vec<String> =
            scripts.map(|script| AssetType::of_document(self.reader, script).name().to_owned()).collect();
        let mut row = vec![
            ("name", name.into()),
            ("motion", self.motion(state.get("m_Motion"), 0, &mut HashSet::new())),
            ("speed", number(state.get("m_Speed"))),
        ];
        row.extend((!scripts.is_empty()).then(|| ("behaviours", scripts.into())));
        row.into_iter().collect()
    }

    fn asset(&self, reference: Saved<'_>) -> Value {
        reference
            .reference()
            .map_or(Value::Null, |one| handles::describe(self.reader, one, Home::Asset(self.path, self.file)))
    }

    fn motion(&self, reference: Saved<'_>, depth: usize, seen: &mut HashSet<i64>) -> Value {
        let tree = self
            .follow(reference)
            .filter(|one| one.type_name() == "BlendTree" && depth < MAX_BLEND_DEPTH && seen.insert(one.file_id));
        let Some(Document { body: tree, .. }) = tree else { return self.asset(reference) };
        let is_flat = tree.get("m_BlendType").integer() == Some(0);
        let keys = ["m_BlendParameter", "m_BlendParameterY"].into_iter().take(if is_flat { 1 } else { 2 });
        let children = tree.get("m_Childs").items().map(|child| {
            let position = json!(["x", "y"].map(|axis| number(child.get("m_Position").get(axis))));
            let place = if is_flat { ("threshold", number(child.get("m_Threshold"))) } else { ("position", position) };
            present([place, ("motion", self.motion(child.get("m_Motion"), depth + 1, seen))])
        });
        present([
            ("blendTree", choice(tree.get("m_BlendType"), BLEND_TYPES)),
            ("parameters", keys.map(|key| tree.get(key).text()).collect()),
            ("children", children.collect()),
        ])
    }

    fn transitions(&self, from: &str, list: Saved<'_>) -> Vec<Value> {
        let describe = |Document { body, .. }: Document<'_>| {
            let is_on = |key| body.get(key).integer() == Some(1);
            let to = self.name(body.get("m_DstState")).or(self.name(body.get("m_DstStateMachine")));
            present([
                ("from", from.into()),
                ("to", if is_on("m_IsExit") { "Exit" } else { to.unwrap_or("(missing state)") }.into()),
                ("conditions", body.get("m_Conditions").items().map(condition).collect()),
                ("exitTime", if is_on("m_HasExitTime") { number(body.get("m_ExitTime")) } else { Value::Null }),
                ("duration", number(body.get("m_TransitionDuration"))),
                ("muted", is_on("m_Mute").then_some(true).into()),
            ])
        };
        list.items().filter_map(|transition| self.follow(transition)).map(describe).collect()
    }
}

/// Such as `Grounded`, `!Grounded` or `Speed > 0.1`.
fn condition(saved: Saved<'_>) -> String {
    // The misspelling is Unity's.
    let (parameter, threshold) = (saved.get("m_ConditionEvent").text(), saved.get("m_EventTreshold").text());
    let operator = match saved.get("m_ConditionMode").integer() {
        Some(1) => return parameter.into_owned(),
        Some(2) => return format!("!{parameter}"),
        Some(3) => ">",
        Some(4) => "<",
        Some(6) => "==",
        Some(7) => "!=",
        _ => "?",
    };
    format!("{parameter} {operator} {threshold}")
}
