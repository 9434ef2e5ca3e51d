//! A running gateway on a scratch project.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::trees::{Tree, write_copies};

const TOOLS: [&str; 6] =
    ["findReferences", "dependencies", "missingReferences", "unusedAssets", "checkMetas", "auditScene"];

pub fn command(binary: &str, home: &Path, project: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(binary);
    command.args(arguments).current_dir(project).env("SCENEGATE_HOME", home).env("OPENCLAW_CONFIG_DIR", home);
    command.env("OPENCLAW_UNITY_READONLY_CUSTOM_TOOLS", TOOLS.map(|tool| format!("project.{tool}")).join(","));
    command
}

pub struct Gateway {
    process: Child,
    pub project: PathBuf,
    pub home: PathBuf,
    url: String,
    bearer: String,
    agent: ureq::Agent,
    _scratch: TempDir,
}

impl Gateway {
    pub fn start(binary: &str, tree: &Tree, copies: u8) -> Self {
        let scratch = TempDir::new().unwrap();
        let (home, project) = (scratch.path().join("home"), scratch.path().join("project"));
        write_copies(tree, copies, &project);
        // A file that has only just been written is not trusted to stay as it is.
        std::thread::sleep(Duration::from_millis(100));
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

    /// Only Linux tells.
    pub fn peak_memory(&self) -> String {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<u64>().ok());
        peak.map_or("not known".into(), |kibibytes| format!("{} MiB", kibibytes >> 10))
    }

    pub fn call(&self, tool: &str, parameters: &Value) -> Value {
        let body = json!({"tool": tool, "parameters": parameters, "project": self.project}).to_string();
        let response = self.agent.post(&self.url).header("Authorization", &self.bearer).send(body);
        let mut reply: Value =
            serde_json::from_reader(BufReader::new(response.unwrap().into_body().into_reader())).unwrap();
        assert_eq!(reply["success"], true, "{reply}");
        reply["result"].take()
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
