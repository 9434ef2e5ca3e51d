//! The tools that saved files can answer.

use scenegate_gate::{Code, Command, Failure};

use super::arguments::Arguments;
use super::outcome::Outcome;
use super::reader::Reader;
use super::saved_scene::{SavedScene, SceneCache};
use super::{
    assets, checks, choose, components, console, describe, diff, materials, objects, overrides, package_contents,
    query, scriptables, scripts, session, textures,
};
use Tool::{AcrossScenes, OnProject, OnScene};

#[derive(Clone, Copy)]
pub(super) enum Tool {
    OnProject(fn(&Reader<'_>, Arguments<'_>) -> Outcome),
    /// Reads one scene or prefab, which this parameter names.
    OnScene(&'static str, fn(&Reader<'_>, &SavedScene, Arguments<'_>) -> Outcome),
    AcrossScenes(fn(&Reader<'_>, &SceneCache, Arguments<'_>) -> Outcome),
}

const TOOLS: &[(&str, Tool)] = &[
    ("asset.checkMetas", OnProject(checks::metas::run)),
    ("asset.describe", OnProject(describe::run)),
    ("asset.diff", OnProject(diff::run)),
    ("asset.find", OnProject(assets::find)),
    ("asset.findMissing", AcrossScenes(checks::missing::run)),
    ("asset.findUnused", OnProject(checks::unused::run)),
    ("asset.getDependencies", OnProject(checks::dependencies::run)),
    ("asset.getPath", OnProject(assets::get_path)),
    ("asset.getUsers", AcrossScenes(checks::users::run)),
    ("asset.inspectPackage", OnProject(package_contents::run)),
    ("component.get", OnScene("scene", components::get)),
    ("console.getErrors", OnProject(console::get_errors)),
    ("debug.hierarchy", OnScene("scene", objects::hierarchy)),
    ("gameobject.find", OnScene("scene", objects::find)),
    ("gameobject.getAll", OnScene("scene", objects::get_all)),
    ("gameobject.getData", OnScene("scene", objects::get_data)),
    ("material.getInfo", OnProject(materials::get_info)),
    ("material.list", OnProject(materials::list)),
    ("package.list", OnProject(session::list_packages)),
    ("prefab.getOverrides", AcrossScenes(overrides::run)),
    ("scene.getActive", OnScene("scene", objects::get_active_scene)),
    ("scene.getData", OnScene("name", objects::get_scene_data)),
    ("scene.list", OnProject(session::list_scenes)),
    ("scene.query", AcrossScenes(query::run)),
    ("script.findEventCalls", AcrossScenes(checks::event_calls::run)),
    ("script.findFieldUses", AcrossScenes(checks::field_uses::run)),
    ("script.list", OnProject(scripts::list)),
    ("script.read", OnProject(scripts::read)),
    ("scriptableobject.getField", OnProject(scriptables::get_field)),
    ("scriptableobject.list", OnProject(scriptables::list)),
    ("scriptableobject.load", OnProject(scriptables::load)),
    ("session.getInfo", OnProject(session::get_info)),
    ("shader.list", OnProject(materials::list_shaders)),
    ("texture.getInfo", OnProject(textures::get_info)),
    ("texture.list", OnProject(textures::list)),
    ("transform.getPosition", OnScene("scene", objects::get_position)),
    ("transform.getRotation", OnScene("scene", objects::get_rotation)),
    ("transform.getScale", OnScene("scene", objects::get_scale)),
];

pub(super) fn find(name: &str) -> Outcome<Tool> {
    let found = TOOLS.iter().find(|(known, _)| *known == name).map(|&(_, tool)| tool);
    found.ok_or_else(|| {
        let message =
            format!("{name} needs a running Editor. Open the project in Unity, with `scenegate serve` running.");
        Failure::new(Code::NeedsLiveEditor, message)
    })
}

pub(super) fn run(reader: &Reader<'_>, scenes: &SceneCache, command: Command<'_>) -> Outcome {
    let arguments = Arguments(command.parameters);
    match find(command.tool)? {
        OnProject(tool) => tool(reader, arguments),
        AcrossScenes(tool) => tool(reader, scenes, arguments),
        OnScene(parameter, tool) => {
            let path = choose::scene(reader, arguments.text(parameter))?;
            tool(reader, &*scenes.load(reader, &path)?, arguments)
        }
    }
}
