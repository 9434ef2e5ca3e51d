//! Does again what was done with the release, and compares each answer. The samples' README lists the steps.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::thread::{self, JoinHandle};

use serde_json::{Value, json};

use super::machine::Machine;
use super::samples::{self, json_lines, words};
use crate::agents::client::{HTTP, Mcp, Way};
use crate::support::{Endpoint, Gateway, Http, Output, eventually};

/// The client stops first, or it would take the gateway's place.
pub struct Player {
    way: Way,
    mcp: Option<Mcp>,
    gateway: Option<Gateway>,
    started: HashMap<String, Answer>,
    machine: Machine,
}

enum Answer {
    Ready(Value),
    Coming(JoinHandle<Value>),
    OverMcp(u64),
}

impl Player {
    pub fn on(machine: Machine) -> Self {
        Self { way: HTTP, mcp: None, gateway: None, started: HashMap::new(), machine }
    }

    pub fn through(self, way: Way) -> Self {
        Self { way, ..self }
    }

    pub fn play(mut self, name: &str) {
        for (line, step) in (1..).zip(json_lines(&samples::text(&format!("transcripts/{name}.jsonl")))) {
            // Shown only on failure, where it tells which step hung or panicked.
            println!("{name}.jsonl:{line}");
            if let Some(label) = step["later"].as_str() {
                let answer = self.start(&step);
                self.started.insert(label.into(), answer);
                continue;
            }
            let (given, verdict) = eventually(|| {
                let answer = self.start(&step);
                let given = self.finish(answer);
                let is_early = step
                    .get("repeatWhile")
                    .is_some_and(|early| self.machine.names.clone().compare(early, &given).is_ok());
                (!is_early).then(|| (given.to_string(), self.machine.names.compare(&step["gives"], &given)))
            });
            if let Err(difference) = verdict {
                let step = step.to_string();
                panic!("{name}.jsonl:{line}: {difference}\n\nThe release: {step:.3000}\n\nNow: {given:.3000}");
            }
        }
        assert!(self.started.is_empty());
    }

    fn start(&mut self, step: &Value) -> Answer {
        let (kind, subject) = step.as_object().unwrap().iter().next().unwrap();
        let Machine { scratch, names, variables } = &mut self.machine;
        let text = subject.as_str().unwrap_or_default();
        match kind.as_str() {
            "run" => return self.run(step),
            "http" => return self.send(step),
            "mcp" => return self.ask(step),
            "await" => return self.started.remove(text).unwrap(),
            "file" => {
                let content = fs::read_to_string(scratch.path(text));
                return Answer::Ready(content.map_or(Value::Null, |content| readings(&content)));
            }
            "env" => variables.extend(serde_json::from_value::<HashMap<_, _>>(subject.clone()).unwrap()),
            "write" => scratch.write(text, names.fill_quoted(step["text"].as_str().unwrap())),
            "copy" => drop(fs::copy(samples::path(text), scratch.path(step["to"].as_str().unwrap())).unwrap()),
            "serve" => self.serve(subject),
            "kill" => self.gateway = None,
            _ => panic!("an unknown step: {step}"),
        }
        Answer::Ready(Value::Null)
    }

    fn finish(&mut self, answer: Answer) -> Value {
        match answer {
            Answer::Ready(value) => value,
            Answer::Coming(thread) => thread.join().unwrap(),
            Answer::OverMcp(id) => {
                let mut response = self.mcp.as_mut().unwrap().response(id);
                for place in ["/result/content/0/text", "/result/contents/0/text"] {
                    if let Some(text) = response.pointer_mut(place) {
                        *text = serde_json::from_str(text.as_str().unwrap()).unwrap();
                    }
                }
                response
            }
        }
    }

    fn serve(&mut self, flags: &Value) {
        self.gateway = None;
        let mut command = self.machine.command(["serve", "--port", "0"].into_iter().chain(words(flags)));
        let log = File::create(self.machine.scratch.path("gateway.log")).unwrap();
        let process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let gateway = Gateway {
            process,
            endpoint: Endpoint { http: Http::new(""), caller_token: String::new(), bridge_token: String::new() },
        };
        let gateway = self.gateway.insert(gateway);
        let mut greeting = String::new();
        BufReader::new(gateway.process.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();

        let urls = greeting.split_whitespace().filter(|word| word.starts_with("http://127.0.0.1:"));
        for (name, url) in ["url", "localBridge"].into_iter().zip(urls) {
            self.machine.names.set(name, url.trim_end_matches(|letter: char| !letter.is_ascii_digit()));
        }
        assert!(greeting.contains("http://"), "{greeting}{}", self.machine.scratch.read("gateway.log"));
        gateway.endpoint.http.url = self.machine.names.fill("{{url}}");
    }

    fn run(&self, step: &Value) -> Answer {
        let (mut command, scratch) = (self.machine.command(words(&step["run"])), &self.machine.scratch);
        if let Some(folder) = step["in"].as_str() {
            command.current_dir(scratch.path(folder));
        }
        if let Some(input) = step["input"].as_str() {
            scratch.write("input", input);
            command.stdin(File::open(scratch.path("input")).unwrap());
        }
        Answer::Coming(thread::spawn(move || {
            let Output { code, stdout, stderr } = Output::of(&mut command);
            let mut answer = readings(&stdout);
            (answer["exit"], answer["stderr"]) = (json!(code), json!(stderr));
            answer
        }))
    }

    fn send(&self, step: &Value) -> Answer {
        let names = &self.machine.names;
        let request = names.fill(step["http"].as_str().unwrap());
        let headers = step["headers"].as_object().into_iter().flatten();
        let headers: Vec<_> =
            headers.map(|(name, value)| (name.clone(), names.fill(value.as_str().unwrap()))).collect();
        let body = names.fill_quoted(&step["body"].as_str().map_or_else(|| step["body"].to_string(), str::to_owned));
        Answer::Coming(thread::spawn(move || {
            let (method, url) = request.split_once(' ').unwrap();
            let headers: Vec<_> = headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
            let response = Http::new(url).send(method, "", &headers, body);
            let mut answer = readings(&response.text);
            answer["status"] = json!(response.status);
            answer
        }))
    }

    fn ask(&mut self, step: &Value) -> Answer {
        let (Machine { scratch, names, .. }, gateway) = (&self.machine, self.gateway.as_mut().unwrap());
        gateway.endpoint.caller_token = names.fill("{{caller}}");
        let mcp = self.mcp.get_or_insert_with(|| Mcp::connect(self.way, scratch, gateway));
        let parameters = serde_json::from_str(&names.fill_quoted(&step["params"].to_string())).unwrap();
        Answer::OverMcp(mcp.start(step["mcp"].as_str().unwrap(), parameters))
    }
}

/// Each way in which a script could read some output. A step names the one that was promised.
fn readings(output: &str) -> Value {
    let mut readings = json!({"text": output.trim()});
    match serde_json::Deserializer::from_str(output).into_iter().collect::<Result<Vec<Value>, _>>().as_deref() {
        Ok([only]) => (readings["json"], readings["lines"]) = (only.clone(), json!([only])),
        Ok(lines) => readings["lines"] = json!(lines),
        Err(_) => {}
    }
    readings
}
