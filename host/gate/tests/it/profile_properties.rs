//! Seeded random profiles and calls: a profile only narrows, and no wrapping gets a call past one.

use fastrand::Rng;
use scenegate_gate::*;
use serde_json::{Value, json};

use crate::properties::any_command;
use crate::world::*;

const RULES: [&str; 12] = [
    "@delete",
    "@code",
    "@play",
    "asset.*",
    "gameobject.delete",
    "*.set*",
    "script.write",
    "mygame.*",
    "test.run",
    "scene.*",
    "input.click",
    "*",
];
const PATHS: [&str; 8] = [
    "Assets/Sandbox/a.mat",
    "Assets/Sandbox/a.cs",
    "Assets/Sandbox/ToScenes/a",
    "Assets/Scripts",
    "Assets/Art",
    "Assets/Old.png",
    "Assets/Sandbox",
    "Packages/manifest.json",
];

fn any_profile(rng: &mut Rng) -> Value {
    let mut some = |choices: &[&'static str], one_in: u32| {
        Vec::from_iter(choices.iter().copied().filter(|_| rng.u32(..one_in) == 0))
    };
    let mut profile = json!({"deny": some(&RULES, 30), "ask": some(&RULES, 8), "allow": some(&RULES, 8)});
    let limits = [
        ("write_paths", some(&["Assets/Sandbox/**", "Assets", "**/*.mat"], 2)),
        ("projects", some(&["/game", "/game", "/other"], 2)),
    ];
    for (key, list) in limits.into_iter().filter(|_| rng.u32(..3) == 0) {
        profile[key] = json!(list);
    }
    profile["changes"] = json!(rng.choice(["allow", "allow", "allow", "allow", "ask", "deny"]));
    profile
}

fn any_change(rng: &mut Rng) -> (String, Value) {
    let changes = catalogue::tools()
        .iter()
        .filter(|tool| tool.risk == Risk::ProjectChanging && !tool.cli && tool.name != "batch.execute");
    let tool = rng.choice(changes.collect::<Vec<_>>()).unwrap();
    let mut arguments = json!(tool.example);
    for name in tool.writes.iter().map(String::as_str).chain(tool.name.starts_with("asset.copy").then_some("source")) {
        arguments[name] = json!(rng.choice(PATHS));
    }
    (tool.name.clone(), arguments)
}

fn any_site(rng: &mut Rng, world: World) -> World {
    world.on(rng.choice([Addon::Stock, Addon::Unconfined, Addon::Confining, Addon::None]).unwrap())
}

fn permission(outcome: Result<Allowed, Failure>) -> Permission {
    match outcome {
        Ok(Allowed::Editor(call)) if call.asks().is_some() => Permission::Ask,
        Ok(_) => Permission::Allow,
        Err(_) => Permission::Deny,
    }
}

#[test]
fn a_profile_alone_or_with_another_never_permits_what_is_refused_without_it() {
    let mut narrowed = [0; 3];
    for seed in 0..1_600 {
        let rng = &mut Rng::with_seed(seed);
        let (tool, arguments) = if rng.bool() { any_change(rng) } else { any_command(rng, 3) };
        let (confirmed, first, second) = (rng.u32(..5) > 0, any_profile(rng), any_profile(rng));
        let base = if rng.u32(..5) > 0 { World::opted_in() } else { World::default() };
        let base = any_site(rng, base);
        let under = |profiles: &[&Value]| {
            let world = profiles.iter().fold(base.clone(), |world, profile| world.under((*profile).clone()));
            permission(world.decide(&tool, &arguments, confirmed).allow())
        };
        let (without, one, other) = (under(&[]), under(&[&first]), under(&[&second]));
        assert!(one >= without && other >= without, "seed {seed}");
        assert_eq!(
            (under(&[&first, &second]), under(&[&second, &first])),
            (one.max(other), one.max(other)),
            "seed {seed}"
        );
        narrowed[one as usize] += usize::from(without == Permission::Allow);
    }
    assert!(narrowed.iter().all(|count| *count > 80), "{narrowed:?}");
}

#[test]
fn no_batch_plugin_or_plan_gets_a_call_past_a_rule() {
    let mut seen = [0; 3];
    let reachable: Vec<&str> = catalogue::tools().iter().map(|tool| tool.name.as_str()).collect();
    let plugin = plugin_tool("lint.fix", Risk::ProjectChanging, json!({}), &reachable);
    for seed in 0..1_200 {
        let rng = &mut Rng::with_seed(seed);
        let ((tool, arguments), profile) = (any_change(rng), any_profile(rng));
        let world = any_site(rng, World::opted_in().under(profile));
        let alone = permission(world.decide(&tool, &arguments, true).allow());
        seen[alone as usize] += 1;

        let (mut name, mut wrapped) = (tool, arguments);
        for _ in 0..rng.u32(..7) {
            let mut commands = vec![json!({"tool": name, "params": wrapped})];
            let (other, params) = if rng.bool() { any_change(rng) } else { ("scene.list".into(), json!({})) };
            commands.insert(rng.usize(..2), json!({"tool": other, "params": params}));
            (name, wrapped) = ("batch.execute".into(), batch(json!(commands)));
        }
        assert!(permission(world.decide(&name, &wrapped, true).allow()) >= alone, "seed {seed}");

        for consent in [Consent::Confirmed, Consent::PlanOnly] {
            let direct = decide(&world.policy, world.call(&name, &wrapped), consent).allow();
            let by_plugin = match decide(&world.policy, Call::to_plugin(&plugin, &json!({})), consent).allow() {
                Ok(Allowed::Plugin(run)) => run.allow(&world.policy, world.call(&name, &wrapped)),
                refused => refused,
            };
            // A plan asks when it is applied, which is a confirmed batch.
            let least =
                if consent == Consent::PlanOnly && alone == Permission::Ask { Permission::Allow } else { alone };
            assert!(permission(direct) >= least && permission(by_plugin) >= least, "seed {seed}");
        }
    }
    assert!(seen.iter().all(|count| *count > 120), "{seen:?}");
}
