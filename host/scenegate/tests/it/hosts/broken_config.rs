//! A typo in the config takes no one's gateway away, and grants nothing.

use super::*;
use crate::operators::write_plugin;

const TYPO: &str = "read_onli = []";

#[test]
fn every_agent_stays_up_through_takeovers_and_refuses_changes_until_it_is_mended() {
    let scratch = Scratch::new().opted_in();
    let gateway = scratch.serve(&[]);
    let mut agents = Vec::from([(); 2].map(|()| Mcp::launch(&scratch, &[])));
    scratch.write("home/config.toml", TYPO);
    drop(gateway);
    loop {
        let is_host = |agent: &mut Mcp| scratch.published().is_some_and(|host| host["pid"] == agent.process().id());
        let hosting = eventually(|| agents.iter_mut().position(is_host));
        let host = scratch.await_host(agents[hosting].process().id());
        let editor = host.stand_in("/a");
        for agent in &mut agents {
            result_of(agent.call("unity_read", json!({"tool": "scene.list"})));
            let refusal = agent.call("unity_execute", create());
            assert_failure(&refusal, "refused", "nothing was run");
            assert_mentions(&refusal["warnings"], "read_onli");
        }
        assert_eq!(editor.take_tools(), vec!["scene.list"; agents.len()]);
        assert_mentions(&status(&scratch)["configError"], "read_onli");
        if agents.len() == 1 {
            scratch.write("home/config.toml", "read_only = []");
            return assert_eq!(changes(&scratch, &host), Changes::Run);
        }
        agents.remove(hosting);
    }
}

#[test]
fn a_named_config_that_has_gone_blocks_changes_after_a_takeover() {
    let scratch = Scratch::new().opted_in();
    scratch.write("mine.toml", "# Mine");
    let gateway = scratch.serve(&[]);
    let mut mcp = Mcp::launch(&scratch, &["--config", "mine.toml"]);
    std::fs::remove_file(scratch.path("mine.toml")).unwrap();
    let host = take_over(&scratch, gateway, &mut mcp);
    assert_eq!(changes(&scratch, &host), Changes::Blocked);
    assert_mentions(&status(&scratch)["rulesNotice"], "mine.toml");
}

#[test]
fn a_plugins_command_still_reaches_a_healthy_gateway() {
    let scratch = Scratch::new().config("[[read_only]]\ntool = 'score.get'");
    write_plugin(&scratch, "home/plugins/score.wasm", "score", 7);
    let gateway = scratch.serve(&[]);
    for broken in [TYPO.as_bytes(), b"\xff\xfea\0"] {
        scratch.write("home/config.toml", broken);
        for command in [&["score", "get"][..], &["plugin", "run", "score", "get"], &["call", "score.get"]] {
            let output = scratch.run(command);
            assert_eq!((output.code, output.stdout.as_str()), (0, "7\n"), "{command:?}: {}", output.stderr);
        }
    }
    drop(gateway);
    scratch.run(&["score", "get"]).assert_stopped(2, "config.toml");
}
