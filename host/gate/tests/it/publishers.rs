//! An entry by publisher holds while that publisher's build asks for no more than the one that was allowed.

use scenegate_gate::{Allowlist, AllowlistEntry, Asks, Build, Digest, Lapse, Signer};
use serde_json::{Value, from_value, json};

fn entry(conditions: Value) -> AllowlistEntry {
    let mut entry = conditions;
    entry["tool"] = json!("lint.get");
    from_value(entry).unwrap()
}

fn lapse(entry: &AllowlistEntry, publisher: Option<&str>, asks: &Value) -> Option<Lapse> {
    let signer = publisher.map(|name| Signer { publisher: name.into(), first_asks: None });
    let asks: &Asks = &from_value(asks.clone()).unwrap();
    entry.lapse(Some(Build { digest: Digest::of(b"a build"), earlier_builds: &[], signer: signer.as_ref(), asks }))
}

#[test]
fn each_new_thing_that_any_tool_asks_for_ends_the_entry() {
    let allowed = json!({"get": {"calls": ["scene.list"]}, "put": {"files": true}});
    let entry = entry(json!({"publisher": "Studio", "asks": allowed}));
    for within in [allowed.clone(), json!({"get": {}})] {
        assert_eq!(lapse(&entry, Some("studio"), &within), None, "{within}");
    }
    for more in [
        json!({"get": {"calls": ["scene.list", "script.read"]}}),
        json!({"get": {"files": true}}),
        json!({"put": {"calls": ["scene.list"]}}),
        json!({"put": {"changes": true}}),
        json!({"added": {}}),
    ] {
        assert_eq!(lapse(&entry, Some("studio"), &more), Some(Lapse::AsksForMore), "{more}");
    }
}

#[test]
fn an_entry_holds_for_no_other_signer_no_custom_tool_and_no_unrecorded_build() {
    let (entry, asks) = (entry(json!({"publisher": "studio"})), json!({"get": {}}));
    for signer in [None, Some("stranger")] {
        assert_eq!(lapse(&entry, signer, &asks), Some(Lapse::NotSignedBy("studio".into())));
    }
    assert_eq!(entry.lapse(None), Some(Lapse::NoPlugin));
    assert_eq!(lapse(&entry, Some("studio"), &asks), Some(Lapse::AsksUnknown));
}

#[test]
fn what_is_left_of_two_allowlists_holds_only_where_both_did() {
    let (narrow, wide) = (json!({"get": {}}), json!({"get": {"files": true}}));
    let entries = [
        json!({}),
        json!({"sha256": Digest::of(b"a build")}),
        json!({"sha256": Digest::of(b"another")}),
        json!({"publisher": "studio"}),
        json!({"publisher": "studio", "asks": narrow}),
        json!({"publisher": "studio", "asks": wide}),
        json!({"publisher": "vendor", "asks": wide}),
    ]
    .map(entry);
    for (own, theirs) in entries.iter().flat_map(|own| entries.iter().map(move |theirs| (own, theirs))) {
        let mut left = Allowlist::new([own.clone()]);
        left.narrow_to(&Allowlist::new([theirs.clone()]));
        for (signer, asks) in
            [None, Some("studio"), Some("vendor")].into_iter().flat_map(|x| [(x, &narrow), (x, &wide)])
        {
            let holds = |entry: &AllowlistEntry| lapse(entry, signer, asks).is_none();
            assert_eq!(left.entries().any(holds), holds(own) && holds(theirs), "{own:?} {theirs:?} {signer:?} {asks}");
        }
    }
}
