//! `cargo bench --bench targets [-- SECTION…]`: each figure beside its target, and its baseline from the same run.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "a benchmark may panic")]

mod calls;
mod history;
mod instance;
mod languages;
mod load;
mod measure;
mod process;
#[expect(dead_code, unused_imports, reason = "the tests' harness has more than a benchmark needs")]
#[path = "../../tests/it/support/mod.rs"]
mod support;
mod wire;

const SECTIONS: &[(&str, fn())] = &[
    ("bridge", calls::bridge),
    ("profiles", calls::profiles),
    ("history", history::run),
    ("addon", process::addon),
    ("http", calls::echo_over_http),
    ("mcp", calls::echo_over_mcp),
    ("grants", calls::grants),
    ("instance", instance::run),
    ("languages", languages::run),
    ("process", process::run),
    ("load", load::throughput_and_spinning),
    ("endurance", load::endurance),
];

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, section) in
        SECTIONS.iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name))
    {
        println!("\n[{name}]");
        let before = measure::processor_time();
        section();
        if let (Some([all, stolen]), Some([all_now, stolen_now])) = (before, measure::processor_time()) {
            let share = 100.0 * (stolen_now - stolen) / (all_now - all);
            println!("  The hypervisor took {share:.0}% of the processors' time.");
        }
    }
}
