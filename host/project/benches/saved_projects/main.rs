//! Times the release binary that `SCENEGATE_BIN` names on saved projects, beside `rg`. See docs/saved-projects.md.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "a benchmark may panic")]

mod gateway;
mod trees;

use std::fs;
use std::io::BufRead;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use scenegate_unity_files::{UnityFile, paths};
use serde_json::json;

use gateway::{Gateway, command};
use trees::{LARGE_SCENE, generated_guid, generated_tree, large_scene, own_guid, read_tree};

const USAGE: &str = "Set SCENEGATE_BIN to a binary's absolute path. Then give nothing, or one of:
  index ASSETS
  scene OBJECTS...
  project FOLDER ASSET...";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Ok(binary) = &std::env::var("SCENEGATE_BIN") else { return println!("{USAGE}") };
    match Vec::from_iter(arguments.iter().map(String::as_str)).as_slice() {
        [] => {
            time_the_index(binary, 100_000);
            [10_000, 40_000, 50_000, 100_000].into_iter().for_each(|objects| time_a_scene(binary, objects));
        }
        ["index", assets] => time_the_index(binary, assets.parse().unwrap()),
        ["scene", sizes @ ..] => sizes.iter().for_each(|objects| time_a_scene(binary, objects.parse().unwrap())),
        ["project", folder, assets @ ..] => time_a_project(binary, folder, assets),
        _ => println!("{USAGE}"),
    }
}

fn time_the_index(binary: &str, count: usize) {
    println!("{count} generated assets, beside `rg -l GUID` on all cores");
    let gateway = Gateway::start(binary, &generated_tree(count), 1);
    let mut ripgrep = Command::new("rg");
    ripgrep.args(["-l", &generated_guid(1), "."]).current_dir(&gateway.project);
    let mut search = || assert_eq!(ripgrep.output().unwrap().stdout.lines().count(), 2);
    search();
    let mut compare = |what: &str, target: Option<f64>, rounds, ours: &mut dyn FnMut()| {
        let [theirs, ours] = medians(rounds, [&mut search, ours]);
        let ratio = ours / theirs;
        let verdict =
            target.map(|most| format!("; target {most} x: {}", if ratio <= most { "holds" } else { "MISSED" }));
        println!("  {what}: {ours:.1} ms; rg {theirs:.1} ms; {ratio:.3} x{}", verdict.unwrap_or_default());
    };

    let asset = json!({"path": "Assets/0/1.mat"});
    let mut find = || assert_eq!(gateway.call("project.findReferences", &asset)["total"], 1);
    let mut missing = || assert_eq!(gateway.call("project.missingReferences", &json!({}))["total"], 0);
    compare("findReferences, the first ever", Some(6.0), 1, &mut find);
    compare("findReferences, repeated", Some(0.05), 11, &mut find);
    compare("missingReferences, the first ever", None, 1, &mut missing);
    compare("missingReferences, repeated", Some(1.0), 7, &mut missing);
    compare("findReferences, after a file is saved", None, 5, &mut || {
        let file = gateway.project.join("Assets/0/2.mat");
        fs::write(&file, fs::read(&file).unwrap()).unwrap();
        find();
    });

    // In a home of its own, a call finds no gateway to hand itself to.
    let home = gateway.home.with_file_name("other-home");
    let mut call = command(binary, &home, &gateway.project, &["call", "project.findReferences", &asset.to_string()]);
    let mut run = || assert!(call.output().unwrap().status.success());
    run();
    compare("findReferences from a new process, with a stored index", Some(1.0), 5, &mut run);
    println!("  The gateway's peak memory: {}; target 300 MiB", gateway.peak_memory());
}

fn time_a_scene(binary: &str, objects: usize) {
    let tree = large_scene(objects);
    println!("A scene of {objects} objects, {} MB", tree.last().unwrap().1.len() / 1_000_000);
    let gateway = Gateway::start(binary, &tree, 1);
    let parameters = json!({"scene": LARGE_SCENE, "name": "Rock 2"});
    let [reading] = medians(
        1,
        [&mut || {
            std::thread::scope(|scope| {
                (0..8).for_each(|_| drop(scope.spawn(|| gateway.call("gameobject.getData", &parameters))))
            });
        }],
    );
    println!("  Eight first reads at once: {reading:.0} ms; peak memory {}", gateway.peak_memory());
    let audit = || gateway.call("project.auditScene", &json!({"scene": LARGE_SCENE}));
    let [auditing] = medians(3, [&mut || assert_eq!(audit()["checked"], objects)]);
    let each = auditing * 1e3 / objects as f64;
    println!("  auditScene: {auditing:.0} ms, {each:.1} µs an object; peak memory {}", gateway.peak_memory());
}

/// On a real project, and on one that holds its `Assets` ten times.
fn time_a_project(binary: &str, project: &str, assets: &[&str]) {
    let tree = read_tree(Path::new(project));
    let scenes: Vec<_> = tree.iter().filter(|(path, _)| paths::has_extension(path, &["unity"])).collect();
    let bytes: usize = scenes.iter().map(|(_, bytes)| bytes.len()).sum();
    let [parsing] = medians(31, [&mut || scenes.iter().for_each(|(_, bytes)| drop(UnityFile::parse(bytes.clone())))]);
    println!("Parsing {} scenes, {bytes} bytes: {:.0} MB/s", scenes.len(), bytes as f64 / 1e3 / parsing);

    let largest = &scenes.iter().max_by_key(|(_, bytes)| bytes.len()).unwrap().0;
    for copies in [1, 10] {
        println!("\n{copies} x the project");
        let gateway = Gateway::start(binary, &tree, copies);
        for asset in assets {
            compare_with_ripgrep(&gateway, asset);
        }
        for tool in ["dependencies", "missingReferences", "unusedAssets", "checkMetas"] {
            let parameters = if tool == "dependencies" { json!({"path": largest}) } else { json!({}) };
            let [time] = medians(7, [&mut || drop(gateway.call(&format!("project.{tool}"), &parameters))]);
            println!("  project.{tool}: {time:.1} ms");
        }
        for (tool, parameters) in
            [("debug.hierarchy", json!({"scene": largest})), ("scene.getData", json!({"name": largest}))]
        {
            let [time] = medians(1_001, [&mut || drop(gateway.call(tool, &parameters))]);
            println!("  {tool} of the largest scene, repeated: {time:.2} ms");
        }
        println!("  Peak memory: {}", gateway.peak_memory());
    }
}

fn compare_with_ripgrep(gateway: &Gateway, asset: &str) {
    let meta = fs::read(gateway.project.join(format!("{asset}.meta"))).unwrap();
    let mut ripgrep = Command::new("rg");
    ripgrep.args(["-l", &own_guid(&meta).unwrap().to_string(), "."]).current_dir(&gateway.project);
    let users = ripgrep.output().unwrap().stdout.lines().count() - 1;
    let mut ours = || drop(gateway.call("project.findReferences", &json!({"path": asset})));
    let [ours, theirs] = medians(21, [&mut ours, &mut || drop(ripgrep.output().unwrap())]);
    let (name, ratio) = (paths::file_name(asset), ours / theirs);
    println!("  project.findReferences of {name}, in {users} files: {ours:.1} ms; rg {theirs:.1} ms; {ratio:.2} x");
}

/// In milliseconds. The tasks take turns, so that other load falls on all of them alike.
fn medians<const N: usize>(rounds: usize, mut tasks: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut samples = [const { Vec::<Duration>::new() }; N];
    for _ in 0..rounds {
        for (task, samples) in tasks.iter_mut().zip(&mut samples) {
            let start = Instant::now();
            task();
            samples.push(start.elapsed());
        }
    }
    samples.map(|mut samples| samples.select_nth_unstable(rounds / 2).1.as_secs_f64() * 1e3)
}
