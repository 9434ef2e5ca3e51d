use scenegate_gate::{Approver, Code, Obstacle};
use scenegate_gateway::{Request, Source, Success};
use serde_json::{Value, json};

use crate::rig::{Rig, change};

#[tokio::test(flavor = "multi_thread")]
async fn with_no_editor_the_saved_project_reads_and_a_change_names_its_obstacle() {
    let rig = Rig::new("");
    let read = rig.execute(Request::new("script.read", json!({"path": "Assets/Note.txt"}))).await;
    assert!(
        matches!(&read, Ok(Success::Done { answer, source: Source::Offline }) if answer.result["content"] == "hello"),
        "{read:?}"
    );
    let failure = rig.execute(change()).await.unwrap_err();
    assert_eq!((failure.code, failure.obstacles.as_slice()), (Code::NeedsLiveEditor, &[Obstacle::NeedsLiveEditor][..]));
    assert_eq!(rig.outcomes(), ["done", "needs-live-editor"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_is_shown_then_approved_then_recorded_then_sent_as_it_was_shown() {
    let rig = Rig::new("approval = 'ask'");
    let editor = rig.connect().await;
    let call = rig.start(change());
    let question = rig.question().await;
    assert_eq!((editor.poll(0).await, rig.outcomes().len()), (Value::Null, 0));

    rig.gateway.approvals().answer(&question.id, true, Approver::Console).unwrap();
    let command = editor.poll(60_000).await;
    assert_eq!(rig.outcomes(), ["sending"]);
    assert_eq!(json!([command["tool"], command["arguments"]]), json!([question.tool, question.parameters]));
    editor.finish(&command).await;
    assert!(matches!(call.await.unwrap(), Ok(Success::Done { source: Source::Editor, .. })));
    assert_eq!(rig.outcomes(), ["sending", "done"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_that_cannot_be_recorded_is_not_sent() {
    let rig = Rig::new("");
    let editor = rig.connect().await;
    std::fs::create_dir(rig.folder.path().join("home/audit.jsonl")).unwrap();
    let failure = rig.execute(change()).await.unwrap_err();
    assert!(failure.code == Code::Refused && failure.message.contains("audit.jsonl"), "{failure}");
    assert_eq!(editor.poll(0).await, Value::Null);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_gateway_that_stops_lets_its_change_end_and_starts_no_other() {
    let rig = Rig::new("");
    let editor = rig.connect().await;
    let in_flight = rig.start(change());
    let command = editor.poll(60_000).await;
    assert_eq!(rig.gateway.stop_taking_changes(), 1);
    assert!(rig.execute(change()).await.is_err());
    assert_eq!(editor.poll(0).await, Value::Null);

    editor.finish(&command).await;
    rig.gateway.drained().await;
    assert!(in_flight.await.unwrap().is_ok());
}

#[tokio::test(flavor = "multi_thread")]
async fn dropping_a_call_withdraws_its_question_and_records_that() {
    let rig = Rig::new("approval = 'ask'");
    let _editor = rig.connect().await;
    let call = rig.start(change());
    let question = rig.question().await;
    call.abort();
    assert!(call.await.unwrap_err().is_cancelled());
    assert!(rig.gateway.approvals().answer(&question.id, true, Approver::Terminal).is_err());
    assert_eq!(rig.outcomes(), ["cancelled"]);
}
