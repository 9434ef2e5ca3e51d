//! Signatures, publishers and studio files. `ssh-keygen` and a real registry are in `.ci/suites`.

mod entries;
mod in_force;
mod registries;
mod replacing;
mod signatures;
mod syncing;
mod writing;

use scenegate_gate::Digest;
use serde_json::{Value, json};
use ssh_key::private::Ed25519Keypair;
use ssh_key::{HashAlg, LineEnding, PrivateKey};

use crate::operators::{find, json_of};
use crate::support::component::Component;
use crate::support::*;

const STUDIO_FILE: &str = "Game/.scenegate/studio.toml";

/// Each name has one key.
fn key(name: &str) -> PrivateKey {
    let mut seed = [0; 32];
    seed[..name.len()].copy_from_slice(name.as_bytes());
    Ed25519Keypair::from_seed(&seed).into()
}

/// It has the project `Game` and the key files of `studio`, `vendor` and `stranger`. It knows the first two, and lets
/// `studio` vouch for studio files.
pub fn machine() -> Scratch {
    let scratch = Scratch::with_probe();
    scratch.project("Game");
    for name in ["studio", "vendor", "stranger"] {
        scratch.write(&format!("keys/{name}"), key(name).to_openssh(LineEnding::LF).unwrap());
        scratch.write(&format!("keys/{name}.pub"), key(name).public_key().to_openssh().unwrap() + " me@here\n");
    }
    json_of(&scratch, &["publisher", "add", "studio", "keys/studio.pub", "--studio"]);
    json_of(&scratch, &["publisher", "add", "vendor", "keys/vendor.pub"]);
    scratch
}

/// Puts these lines ahead of the config's tables.
fn configure(scratch: &Scratch, lines: &str) {
    scratch.write("home/config.toml", format!("{lines}\n{}", scratch.read("home/config.toml")));
}

pub fn sign(scratch: &Scratch, file: &str, signer: &str, namespace: &str) {
    let signature = key(signer).sign(namespace, HashAlg::Sha512, &std::fs::read(scratch.path(file)).unwrap());
    scratch.write(&format!("{file}.sig"), signature.unwrap().to_pem(LineEnding::LF).unwrap());
}

/// A build of `census`, whose tool `census.get` returns that version.
pub fn census(version: &'static str) -> Component {
    Component { version, ..Component::new("census", &format!("{version:?}")) }
}

fn asking_for_more(version: &'static str) -> Component {
    Component { tools: vec!["census.get".into(), "census.more".into()], ..census(version) }
}

/// Writes a build, with this signer's signature or none. Gives its digest.
pub fn publish(scratch: &Scratch, file: &str, build: &Component, signer: Option<&str>) -> String {
    scratch.write(file, build.build());
    match signer {
        Some(signer) => sign(scratch, file, signer, "scenegate-plugin"),
        None => drop(std::fs::remove_file(scratch.path(&format!("{file}.sig")))),
    }
    Digest::of(&build.build()).to_string()
}

fn add(scratch: &Scratch, build: &Component, signer: Option<&str>, flags: &[&str]) -> Output {
    publish(scratch, "census.wasm", build, signer);
    scratch.run(&[&["plugin", "add", "census.wasm"], flags].concat())
}

/// Puts a build that `studio` has signed into the project, and gives its `[[plugin]]` table.
pub fn listed(scratch: &Scratch, build: &Component) -> String {
    let digest = publish(scratch, &format!("Game/Tools/{}.wasm", build.name), build, Some("studio"));
    format!("[[plugin]]\nsource = 'Tools/{}.wasm'\nsha256 = '{digest}'\n", build.name)
}

pub fn in_game(scratch: &Scratch, arguments: &[&str]) -> Output {
    Output::of(scratch.command(arguments).current_dir(scratch.path("Game")))
}

/// Syncs a studio file that `studio` has signed.
pub fn sync(scratch: &Scratch, text: &str) -> Output {
    scratch.write(STUDIO_FILE, text);
    sign(scratch, STUDIO_FILE, "studio", "scenegate-studio");
    in_game(scratch, &["sync"])
}

/// The version that `census.get` gives unconfirmed in the project, or else the failure's code.
fn served(scratch: &Scratch) -> Value {
    outcome(in_game(scratch, &["call", "census.get", "--json"]).json())
}

fn outcome(mut reply: Value) -> Value {
    if reply["success"] == true { reply["result"].take() } else { reply["code"].take() }
}

#[track_caller]
fn assert_said(output: &Output, words: &str) {
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    assert_mentions(&output.stdout, words);
}
