//! A project, a gateway, and an Editor whose every step the test takes itself.

use std::collections::BTreeMap;
use std::fs;
use std::net::TcpStream;
use std::path::PathBuf;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::*;

pub const AGENT: &str = "helper";
pub const SCENE: &str = "Assets/Scenes/Main.unity";
pub const SCRIPT: &str = "Assets/Scripts/Player.cs";
/// Too large for a baseline to keep, if it is binary.
pub const LARGE: usize = 200 << 10;

/// Each path with a file's bytes, a link's target, or `None` for a folder.
pub type Snapshot = BTreeMap<String, Option<Vec<u8>>>;

/// The Unity project `Game`, on a machine of its own.
pub struct Game {
    pub scratch: Scratch,
    pub folder: String,
}

/// The gateway comes first, so that it stops first.
pub struct Rig {
    pub gateway: Gateway,
    pub editor: Session,
    pub game: Game,
}

pub fn scene_with(name: &str) -> String {
    format!(
        "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &1\nGameObject:\n  m_Name: {name}\n  m_Component:\n  \
         - component: {{fileID: 2}}\n--- !u!4 &2\nTransform:\n  m_GameObject: {{fileID: 1}}\n  m_Father: {{fileID: 0}}\n"
    )
}

pub fn request(tool: &str, parameters: Value) -> Value {
    json!({"tool": tool, "parameters": parameters, "confirm": true, "agentId": AGENT})
}

pub fn overwrite(path: &str, content: &str) -> Value {
    request("script.write", json!({"path": path, "content": content, "overwrite": true}))
}

/// A change of unknown reach.
pub fn run_code() -> Value {
    request("script.execute", json!({"code": "Tidy.All()"}))
}

/// Each file of a change or a revert, as "moved A -> B" or "changed A (not kept)".
pub fn files_of(change: &Value) -> Vec<String> {
    let describe = |file: &Value| {
        let from = file["from"].as_str().map(|from| format!("{from} -> ")).unwrap_or_default();
        let note = if file["kept"] == false { " (not kept)" } else { "" };
        format!("{} {from}{}{note}", file["change"].as_str().unwrap(), file["path"].as_str().unwrap())
    };
    change["files"].as_array().unwrap().iter().map(describe).collect()
}

impl Game {
    pub fn on(scratch: Scratch) -> Self {
        let game = Self { folder: scratch.project("Game"), scratch };
        game.write(SCENE, scene_with("Hero"));
        game.write(SCRIPT, "\u{feff}class Player {}\r\n");
        for (number, path) in [SCENE, SCRIPT, "Assets/Scenes", "Assets/Scripts"].into_iter().enumerate() {
            game.write(&format!("{path}.meta"), format!("fileFormatVersion: 2\nguid: {:032x}\n", number + 1));
        }
        game
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.scratch.path(&format!("Game/{path}"))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.scratch.write(&format!("Game/{path}"), content);
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// With its `.meta`, as Unity does.
    pub fn delete(&self, path: &str) {
        let file = self.path(path);
        if file.is_dir() { fs::remove_dir_all(file) } else { fs::remove_file(file) }.unwrap();
        let _ = fs::remove_file(self.path(&format!("{path}.meta")));
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
        let _ = fs::rename(self.path(&format!("{from}.meta")), self.path(&format!("{to}.meta")));
    }

    pub fn snapshot(&self) -> Snapshot {
        let describe = |entry: walkdir::DirEntry| {
            let path = entry.path().strip_prefix(&self.folder).unwrap().to_str().unwrap().replace('\\', "/");
            let target = fs::read_link(entry.path()).ok().map(|target| format!("link to {target:?}").into_bytes());
            (path, target.or_else(|| entry.file_type().is_file().then(|| fs::read(entry.path()).unwrap())))
        };
        WalkDir::new(&self.folder).min_depth(1).into_iter().map(Result::unwrap).map(describe).collect()
    }

    /// Names the paths that differ, and not all their bytes.
    #[track_caller]
    pub fn assert_is(&self, expected: &Snapshot) {
        let now = self.snapshot();
        let paths = now.keys().chain(expected.keys().filter(|path| !now.contains_key(*path)));
        let differing: Vec<_> = paths.filter(|path| now.get(*path) != expected.get(*path)).collect();
        assert!(differing.is_empty(), "not as expected: {differing:?}");
    }

    pub fn changes(&self, flags: &[&str]) -> Vec<Value> {
        let mut listed = self.scratch.run(&[&["changes", "--json"], flags].concat()).json();
        serde_json::from_value(listed["changes"].take()).unwrap()
    }

    pub fn last_change(&self) -> Value {
        self.changes(&[]).pop().unwrap()
    }

    pub fn last_id(&self) -> String {
        self.last_change()["id"].as_str().unwrap().into()
    }

    pub fn revert(&self, words: &[&str]) -> Output {
        self.scratch.run(&[&["revert", "--confirm"], words].concat())
    }

    #[track_caller]
    pub fn assert_reverts(&self, words: &[&str], to: &Snapshot) {
        let output = self.revert(words);
        assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
        self.assert_is(to);
    }

    #[track_caller]
    pub fn assert_revert_refused(&self, words: &[&str], complaint: &str) {
        let before = self.snapshot();
        self.revert(words).assert_stopped(3, complaint);
        self.assert_is(&before);
    }

    /// With the released add-on, which a revert asks nothing.
    pub fn open(self) -> Rig {
        self.open_with(|gateway, folder| gateway.register_addon("one", folder, &[]))
    }

    pub fn open_with_stock_add_on(self) -> Rig {
        self.open_with(|gateway, _| gateway.register("Game"))
    }

    pub fn open_with_our_add_on(self) -> Rig {
        self.open_with(|gateway, folder| {
            let addon = json!({"protocol": 1, "addonVersion": "0.2.0", "processId": 7, "projectPath": folder,
                               "instanceId": "one", "heldCalls": [], "features": ["scene.listOpen", "asset.writeText"]});
            gateway.register_with(json!({"project": "Game", "tools": [], "scenegate": addon}))
        })
    }

    fn open_with(self, register: impl FnOnce(&Gateway, &str) -> Session) -> Rig {
        let gateway = self.scratch.serve(&["--allow-changes"]);
        Rig { editor: register(&gateway, &self.folder), gateway, game: self }
    }
}

impl Rig {
    pub fn new(config: &str) -> Self {
        Game::on(Scratch::new().config(config)).open()
    }

    pub fn stock() -> Self {
        Game::on(Scratch::new()).open_with_stock_add_on()
    }

    /// Kills the gateway.
    pub fn close(self) -> Game {
        self.game
    }

    /// Tells the gateway where the project is, if it asks first.
    pub fn next_command(&self) -> Value {
        let command = self.editor.next_command();
        if command["tool"] != "session.getInfo" {
            return command;
        }
        self.identify(&command);
        self.editor.next_command()
    }

    pub fn identify(&self, question: &Value) {
        let identity = json!({"dataPath": format!("{}/Assets", self.game.folder), "processId": 7});
        self.editor.finish(question, json!({"success": true, "result": identity}));
    }

    /// `act` is what the Editor does to the files. Gives the caller's reply.
    pub fn change(&self, request: Value, act: impl FnOnce(&Game)) -> Value {
        self.answer(request, act, stock_reply(&Value::Null))
    }

    pub fn answer(&self, request: Value, act: impl FnOnce(&Game), keys: Value) -> Value {
        let call = self.gateway.start(request);
        let command = self.next_command();
        act(&self.game);
        self.editor.finish(&command, keys);
        call.join().unwrap()
    }

    /// Gives the change's id.
    pub fn write(&self, path: &str, content: &str) -> String {
        result_of(self.change(overwrite(path, content), |game| game.write(path, content)));
        self.game.last_id()
    }

    /// Returns once the Editor has the call, which it then never answers. Dropping the stream is the caller's leaving.
    pub fn deliver(&self, request: Value) -> TcpStream {
        let caller = self.gateway.start_droppable(request);
        self.next_command();
        caller
    }
}
