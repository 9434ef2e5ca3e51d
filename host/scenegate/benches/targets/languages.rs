//! JavaScript and Python plugins, built as an author would. It needs Node, Python and their package registries.

use serde_json::json;

use crate::measure::*;
use crate::support::component::Component;
use crate::support::{Scratch, repository, result_of};

pub fn run() {
    let scratch = Scratch::new().opted_in();
    let plugins = (1..=5).map(|number| (format!("python{number}"), "python")).chain([("js".to_owned(), "js")]);
    for (name, language) in plugins {
        for arguments in [
            &["plugin", "create", &name, "--lang", language, "-g"][..],
            &["plugin", "build", &name],
            &["allow", "add", &format!("{name}.tagged")],
        ] {
            // The toolchains' own settings and caches are the user's.
            let output =
                scratch.command(arguments).envs(std::env::home_dir().map(|home| ("HOME", home))).output().unwrap();
            if !output.status.success() {
                return println!("NOT RUN: {}", String::from_utf8_lossy(&output.stderr));
            }
        }
    }
    for name in (1..=44).map(|number| format!("small{number}")) {
        scratch.write(&format!("home/plugins/{name}.wasm"), Component::new(&name, "1").build());
    }
    assert_eq!(scratch.run(&["tools"]).code, 0);
    std::thread::sleep(FILE_SETTLING);

    let project = repository().join("examples/demo-project");
    for (name, tool) in [("a small plugin", "small1.get"), ("a Python plugin", "python1.tagged")] {
        let start = || {
            let mut gateway = None;
            milliseconds(&mut || {
                drop(result_of(
                    gateway.insert(scratch.serve(&["--project", project.to_str().unwrap()])).confirm(tool, json!({})),
                ))
            })
        };
        let times = Times::of((0..20).map(|_| start()).collect());
        times.show(&format!("Start to the first answer of {name}, among 50"));
        at_most("Its p50", times.p50, 100.0, "ms");
    }

    let gateway = scratch.serve(&[]);
    long_poll(gateway.register("Benchmark"), |_| json!([{"name": "Player"}]));
    for (name, tool) in [("JavaScript", "js.tagged"), ("Python", "python1.tagged")] {
        let [times] = compare(500, [&mut caller(&gateway, json!({"tool": tool}))]);
        times.show(&format!("A {name} tool over HTTP, with one bridged read"));
        at_most("Its p50", times.p50, 3.0, "ms");
    }
}
