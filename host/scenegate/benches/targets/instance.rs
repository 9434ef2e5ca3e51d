//! The sandbox alone, in this process.

use scenegate_gate::{Allowed, Answer, Call, Failure, HttpRequest, HttpResponse, Policy, decide};
use scenegate_sandbox::{Allowance, Compiler, EditorPort, Provisions, Sandbox};
use serde_json::{Value, json};

use crate::measure::{at_most, compare};
use crate::support::Scratch;

struct NoEditor;

impl EditorPort for NoEditor {
    async fn call(
        &mut self,
        _: &str,
        _: &Value,
        _: &mut (impl FnMut(Call) -> Result<Allowed, Failure> + Send),
    ) -> Result<Answer, Failure> {
        panic!("an echo calls no Editor")
    }

    async fn call_plugin(&mut self, _: &str, _: &Value, _: &mut Allowance) -> Result<Answer, Failure> {
        panic!("an echo calls no plugin")
    }

    async fn request(&mut self, _: &HttpRequest, _: &mut Allowance) -> Result<HttpResponse, Failure> {
        panic!("an echo makes no request")
    }
}

pub fn run() {
    let scratch = Scratch::with_probe();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let (program, arguments) = (env!("CARGO_BIN_EXE_scenegate").into(), vec!["compile-component".into()]);
    let sandbox = Sandbox::new(&scratch.path("home/cache"), Compiler::Child { program, arguments });
    let (sandbox, policy) = (sandbox.unwrap(), Policy { allow_changes: true, ..Policy::default() });
    let loaded = runtime.block_on(sandbox.examine(None, &Scratch::probe(), &policy.limits)).unwrap();
    let call = Call::to_plugin(loaded.plugin.tool("probe.echo").unwrap(), &json!({"text": "hello"}));
    let Ok(Allowed::Plugin(run)) = decide(&policy, call, true).allow() else { panic!("the echo was refused") };
    let mut echo = || {
        let (nothing, allowance) = (Provisions::default(), &mut Allowance::new(&policy.limits));
        let answer = runtime.block_on(sandbox.run((&loaded, &run), &policy, nothing, allowance, &mut NoEditor, None));
        assert_eq!(answer.unwrap().result["text"], "hello");
    };
    let [times] = compare(20_000, [&mut echo]);
    times.show("A Rust tool's instance, call and clean-up");
    at_most("Its p50", times.p50 * 1e3, 50.0, "µs");
}
