use super::stdout_of;
use crate::support::{Scratch, assert_mentions};

#[test]
fn each_shell_gets_a_script_that_knows_the_nested_commands() {
    let scratch = Scratch::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert_mentions(&stdout_of(scratch.run(&["completions", shell])), "standalone");
    }
    scratch.run(&["completions", "cmd"]).assert_stopped(2, "powershell");
}
