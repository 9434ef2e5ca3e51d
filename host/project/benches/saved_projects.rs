//! `cargo bench -p scenegate-project -- GATEWAY PROJECT ASSET...`, with absolute paths for the first two.
//!
//! Times the reader, then the gateway on a copy of the project and on one ten times its size. With a number in
//! place of the project, it times the index on that many generated assets.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a benchmark may panic")]

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use scenegate_unity_files::{Guid, UnityFile, paths, text_guids};
use serde_json::{Value, json};
use tempfile::TempDir;
use walkdir::WalkDir;

const TOOLS: [&str; 5] = ["findReferences", "dependencies", "missingReferences", "unusedAssets", "checkMetas"];

type Tree = Vec<(String, Vec<u8>)>;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [binary, count] = arguments.as_slice()
        && let Ok(count) = count.parse()
    {
        return time_the_index(binary, count);
    }
    let [binary, project, assets @ ..] = arguments.as_slice() else {
        return println!("usage: cargo bench -p scenegate-project -- GATEWAY (PROJECT ASSET... | COUNT)");
    };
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
            gateway.compare_with_ripgrep(asset);
        }
        for tool in &TOOLS[1..] {
            let parameters = if *tool == "dependencies" { json!({"path": largest}) } else { json!({}) };
            let [time] = medians(7, [&mut || gateway.call(&format!("project.{tool}"), &parameters)]);
            println!("  project.{tool}: {time:.1} ms");
        }
        for (tool, parameters) in
            [("debug.hierarchy", json!({"scene": largest})), ("scene.getData", json!({"name": largest}))]
        {
            let [time] = medians(1_001, [&mut || gateway.call(tool, &parameters)]);
            println!("  {tool} of the largest scene, repeated: {time:.2} ms");
        }
        gateway.print_peak_memory();
    }
}

fn generated_guid(number: usize) -> String {
    format!("{:032x}", (number as u128 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835))
}

/// In each four assets there is a texture, two materials that use it, and a prefab of eight objects that uses those.
fn generated_tree(count: usize) -> Tree {
    let pointer = |id, number| format!("{{fileID: {id}, guid: {}, type: 2}}", generated_guid(number));
    let mut tree = vec![("ProjectSettings/ProjectVersion.txt".to_owned(), b"m_EditorVersion: 2022.3.0f1\n".to_vec())];
    for number in 0..count {
        let object = |id: usize| {
            let (father, material) = (if id == 1 { 0 } else { 11 }, pointer(2_100_000, number - 1 - id % 2));
            format!(
                "--- !u!1 &{id}0\nGameObject:\n  m_Name: Part {id}\n\
                 --- !u!4 &{id}1\nTransform:\n  m_GameObject: {{fileID: {id}0}}\n  m_Father: {{fileID: {father}}}\n\
                 --- !u!23 &{id}2\nMeshRenderer:\n  m_GameObject: {{fileID: {id}0}}\n  m_Materials:\n  - {material}\n"
            )
        };
        let (extension, content) = match number % 4 {
            0 => ("png", "\0".repeat(1_000)),
            3 => ("prefab", (1..=8).map(object).collect()),
            _ => {
                ("mat", format!("--- !u!21 &2100000\nMaterial:\n  m_Texture: {}\n", pointer(2_800_000, number / 4 * 4)))
            }
        };
        let path = format!("Assets/{}/{number}.{extension}", number / 200);
        tree.push((format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {}\n", generated_guid(number)).into()));
        tree.push((path, content.into()));
    }
    tree
}

fn time_the_index(binary: &str, count: usize) {
    let gateway = Gateway::start(binary, &generated_tree(count), 1);
    let asset = json!({"path": "Assets/0/1.mat"});
    let mut ripgrep = Command::new("rg");
    ripgrep.args(["-l", &generated_guid(1), "."]).current_dir(&gateway.project);
    let mut compare = |what: &str, rounds, ours: &mut dyn FnMut()| {
        let [theirs, ours] = medians(rounds, [&mut || assert!(ripgrep.output().unwrap().status.success()), ours]);
        println!("{what}: {ours:.1} ms; rg {theirs:.1} ms; {:.2} x", ours / theirs);
    };
    compare("The first findReferences ever", 1, &mut || gateway.call("project.findReferences", &asset));
    compare("findReferences, repeated", 11, &mut || gateway.call("project.findReferences", &asset));
    compare("missingReferences, repeated", 11, &mut || gateway.call("project.missingReferences", &json!({})));
    gateway.print_peak_memory();

    // In a home of its own, a call finds no gateway to hand itself to.
    let home = gateway.home.with_file_name("other-home");
    let mut call = command(binary, &home, &gateway.project, &["call", "project.findReferences", &asset.to_string()]);
    let mut run = || assert!(call.output().unwrap().status.success());
    run();
    compare("findReferences from a new process, with a stored index", 5, &mut run);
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

fn read_tree(root: &Path) -> Tree {
    let files = WalkDir::new(root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let relative = |path: &Path| path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|entry| (relative(entry.path()), fs::read(entry.path()).unwrap())).collect()
}

fn own_guid(meta: &[u8]) -> Option<Guid> {
    text_guids(meta).next().map(|(_, guid)| guid)
}

/// Each further copy of `Assets` gets GUIDs of its own, so that it refers only to itself.
fn write_copies(tree: &Tree, copies: u8, root: &Path) {
    let metas = tree.iter().filter(|(path, _)| paths::asset_of_meta(path).is_some());
    let own: HashSet<Guid> = metas.filter_map(|(_, meta)| own_guid(meta)).collect();
    for (copy, (path, bytes)) in (0..copies).flat_map(|copy| tree.iter().map(move |file| (copy, file))) {
        let mut content = bytes.clone();
        let mut path = root.join(path);
        if copy > 0 {
            let Ok(inside) = path.strip_prefix(root.join("Assets")) else { continue };
            path = root.join(format!("Assets/Copy{copy}")).join(inside);
            for (offset, _) in text_guids(bytes).filter(|(_, guid)| own.contains(guid)) {
                content[offset..offset + 4].fill(b'0' + copy);
            }
        }
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
}

fn command(binary: &str, home: &Path, project: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(binary);
    command.args(arguments).current_dir(project).env("SCENEGATE_HOME", home).env("OPENCLAW_CONFIG_DIR", home);
    command.env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", TOOLS.map(|tool| format!("project.{tool}")).join(","));
    command
}

struct Gateway {
    process: Child,
    project: PathBuf,
    home: PathBuf,
    url: String,
    bearer: String,
    agent: ureq::Agent,
    _scratch: TempDir,
}

impl Gateway {
    fn start(binary: &str, tree: &Tree, copies: u8) -> Self {
        let scratch = TempDir::new().unwrap();
        let (home, project) = (scratch.path().join("home"), scratch.path().join("project"));
        write_copies(tree, copies, &project);
        let command = |arguments: &[&str]| command(binary, &home, &project, arguments);
        // Compiles the plugin in another process, which keeps the compiler out of the peak memory.
        assert!(command(&["tools"]).output().unwrap().status.success());
        let mut process =
            command(&["serve", "--port", "0"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();

        let read = |name| fs::read_to_string(home.join(name)).unwrap();
        let bearer = format!("Bearer {}", read("caller.token"));
        let address: Value = serde_json::from_str(&read("gateway.json")).unwrap();
        let url = format!("{}/v1/execute", address["url"].as_str().unwrap());
        let agent = ureq::Agent::config_builder().proxy(None).build().into();
        Self { process, project, home, url, bearer, agent, _scratch: scratch }
    }

    fn print_peak_memory(&self) {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap_or_default();
        status
            .lines()
            .filter_map(|line| line.strip_prefix("VmHWM:"))
            .for_each(|peak| println!("  Peak memory: {}", peak.trim()));
    }

    fn call(&self, tool: &str, parameters: &Value) {
        let body = json!({"tool": tool, "parameters": parameters, "project": self.project}).to_string();
        let response = self.agent.post(&self.url).header("Authorization", &self.bearer).send(body);
        let reply = response.unwrap().body_mut().read_to_string().unwrap();
        assert!(reply.starts_with(r#"{"success":true"#), "{reply}");
    }

    fn compare_with_ripgrep(&self, asset: &str) {
        let meta = fs::read(self.project.join(format!("{asset}.meta"))).unwrap();
        let guid = own_guid(&meta).unwrap_or_else(|| panic!("{asset} has no GUID")).to_string();
        let mut ripgrep = Command::new("rg");
        ripgrep.args(["-j1", "-l", &guid, "."]).current_dir(&self.project);
        let users = ripgrep.output().unwrap().stdout.lines().count() - 1;
        let mut ours = || self.call("project.findReferences", &json!({"path": asset}));
        let [ours, theirs] = medians(21, [&mut ours, &mut || drop(ripgrep.output().unwrap())]);
        let (name, ratio) = (paths::file_name(asset), ours / theirs);
        println!("  project.findReferences of {name}, in {users} files: {ours:.1} ms; rg {theirs:.1} ms; {ratio:.2} x");
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
