//! Finding one's place in the log.

use serde_json::json;

use super::*;

/// A log with one read at each of these times.
fn log_at(times: &[&str]) -> String {
    let line =
        |time: &&str| format!("{}\n", json!({"time": time, "id": "call-1", "tool": "scene.list", "outcome": "done"}));
    times.iter().map(line).collect()
}

#[test]
fn since_and_until_take_dates_and_times_and_a_day_counts_to_its_end() {
    let scratch = Scratch::new();
    let times = [
        "2020-03-01T23:59:59.999Z",
        "2020-03-02T00:00:00.000Z",
        "2020-03-02T18:00:00.000Z",
        "2020-03-03T00:00:00.000Z",
    ];
    scratch.write("home/audit.jsonl", log_at(&times));
    for (flags, expected) in [
        (&["--since", "2020-03-02"][..], 1..4),
        (&["--until", "2020-03-02"], 0..3),
        (&["--since", "2020-03-02", "--until", "2020-03-02"], 1..3),
        (&["--until", "2020-03-02 18:00"], 0..2),
        (&["--since", "2020-03-02T20:00:00+02:00"], 2..4),
        (&["--until", "2020-03-02", "-n", "1"], 2..3),
        (&["--until", "1h"], 0..4),
    ] {
        assert_eq!(column(&records(&scratch, flags), &["time"]), times[expected], "{flags:?}");
    }
    scratch.run(&["audit", "--until", "2020-02-30"]).assert_stopped(2, "yesterday");
}

#[cfg(unix)]
#[test]
fn today_and_yesterday_are_the_users_own_days() {
    use chrono::{Duration, SecondsFormat, Timelike, Utc};

    // A zone in which it is now between noon and one, so that midnight cannot fall within the test.
    let now = Utc::now();
    let scratch = Scratch::new().env("TZ", &format!("ZONE{}", i64::from(now.hour()) - 12));
    let times =
        [38, 35, 14, 11].map(|hours| (now - Duration::hours(hours)).to_rfc3339_opts(SecondsFormat::Millis, true));
    scratch.write("home/audit.jsonl", log_at(&times.each_ref().map(String::as_str)));
    for (flags, expected) in [
        (&["--since", "today"][..], 3..4),
        (&["--since", "Yesterday"], 1..4),
        (&["--since", "yesterday", "--until", "yesterday"], 1..3),
    ] {
        assert_eq!(column(&records(&scratch, flags), &["time"]), times[expected], "{flags:?}");
    }
}

#[test]
fn the_text_form_names_the_agent_and_the_project() {
    let scratch = Scratch::new();
    let project = scratch.project("Game");
    assert_eq!(scratch.run(&["call", "script.list", "--project", &project, "--agent-id", "builder"]).code, 0);
    assert_mentions(&scratch.run(&["audit"]).stdout, &format!(r#"agent="builder"  project={}"#, json!(project)));
}

#[test]
fn a_follower_resumes_from_a_position_across_a_rotation() {
    let scratch = Scratch::new().config("[limits]\nmax_audit_mib = 1");
    let gateway = scratch.serve(&[]);
    let call =
        |number: usize| drop(gateway.call(&format!("custom{number}"), json!({"names": vec!["x".repeat(4_000); 60]})));
    (0..2).for_each(call);
    let position = records(&scratch, &[])[0]["position"].as_str().unwrap().to_owned();
    (2..8).for_each(call);
    assert!(scratch.path("home/audit.1.jsonl").exists());

    let follower = scratch.start(&["audit", "--after", &position, "--follow"]);
    let shown = |count| {
        let text = eventually(|| Some(follower.stdout()).filter(|text| text.matches('\n').count() >= count));
        Vec::from_iter(text.lines().map(|line| line.split_whitespace().nth(3).unwrap().to_owned()))
    };
    shown(7);
    call(8);
    assert_eq!(shown(8), Vec::from_iter((1..=8).map(|number| format!("custom{number}"))));
    assert_eq!(follower.stderr(), "");
}

#[test]
fn a_position_that_has_rotated_out_says_that_reads_may_be_missing() {
    let scratch = Scratch::new();
    scratch.write(
        "home/audit-changes/2020-03-01.jsonl",
        log_at(&["2020-03-01T01:00:00.000Z", "2020-03-01T03:00:00.000Z"]),
    );
    scratch.write("home/audit.jsonl", log_at(&["2020-03-01T04:00:00.000Z"]));
    for position in ["2020-03-01T01:00:00.000Z/call-1/done", "2020-03-01T02:00:00.000Z/call-9/done"] {
        let output = scratch.run(&["audit", "--after", position]);
        output.assert_stopped(0, "rotated out");
        assert_eq!(output.stdout.lines().count(), 2);
    }
    scratch.run(&["audit", "--after", "12"]).assert_stopped(2, "position of a record");
}

#[test]
fn the_last_few_records_are_found_without_reading_older_files() {
    let scratch = Scratch::new();
    scratch.write("home/audit.jsonl", log_at(&["2020-03-02T01:00:00.000Z", "2020-03-02T02:00:00.000Z"]));
    // Reading this one fails.
    scratch.write("home/audit-changes/2020-03-01.jsonl/in the way", "");
    assert_eq!(records(&scratch, &["-n", "2"]).len(), 2);
    scratch.run(&["audit", "-n", "3"]).assert_stopped(2, "2020-03-01.jsonl");
}
