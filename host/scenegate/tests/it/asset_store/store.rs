use std::fs;

use serde_json::json;

use super::mock::{Mock, TOKEN};
use super::package_with;
use crate::support::{Scratch, assert_mentions};

fn signed_in(token: &str) -> (Scratch, Mock) {
    let (scratch, mock) = (Scratch::new(), Mock::start());
    let cache = scratch.text_path("cache");
    let scratch = scratch.env("ASSETSTORE_CACHE_PATH", &cache).env("UNITY_ASSET_STORE_TOKEN", token);
    (scratch.env("SCENEGATE_ASSET_STORE_MOCK", &mock.url), mock)
}

#[test]
fn unity_s_cache_is_listed_with_no_account_and_what_is_listed_can_be_inspected() {
    let (scratch, mock) = signed_in("");
    assert_mentions(&scratch.run(&["store", "list"]).stdout, "There is no package in");
    scratch.write("cache/Crates Ltd/3D Props/Bärrel Pack.UNITYPACKAGE", package_with("Assets/Note.txt"));
    scratch.write("cache/Crates Ltd/notes.txt", "");

    let packages = scratch.run(&["store", "list", "--json"]).json()["packages"].take();
    assert_eq!(packages.as_array().unwrap().len(), 1);
    assert_eq!((&packages[0]["name"], &packages[0]["publisher"]), (&json!("Bärrel Pack"), &json!("Crates Ltd")));
    let (parameters, project) = (json!({"path": packages[0]["path"]}).to_string(), scratch.project("Game"));
    let reply = scratch.run(&["call", "asset.inspectPackage", &parameters, "--project", &project, "--json"]).json();
    assert_eq!(reply["result"]["files"][0]["clashes"], json!([{"kind": "path", "with": "Assets/Note.txt"}]));
    assert_eq!(mock.requests.try_iter().count(), 0);
}

#[test]
fn a_search_says_what_it_left_out_and_shows_neither_the_token_nor_escapes() {
    let (scratch, mock) = signed_in(&format!(" {TOKEN}\r\n"));
    let shown = scratch.run(&["store", "search", "sci-fi", "&", "props", "--limit", "2"]).stdout;
    assert_eq!(mock.requests.recv().unwrap(), ("/purchases?offset=0&limit=2&query=sci-fi+%26+props".into(), true));
    assert_mentions(&shown, "2 of 3 purchases. For more, add --offset 2.");
    assert!(!shown.contains(TOKEN) && !shown.contains('\u{1b}'), "{shown}");
}

#[test]
fn info_gives_the_product_or_says_why_not() {
    let (scratch, _mock) = signed_in(TOKEN);
    assert_eq!(
        scratch.run(&["store", "info", "1", "--json"]).json(),
        json!({"packageId": 1, "name": "Props", "version": "1.2", "publisher": "Crates", "unityVersions": ["2022.3"]})
    );
    scratch.run(&["store", "info", "2"]).assert_stopped(1, "unfamiliar shape");
    scratch.run(&["store", "info", "9"]).assert_stopped(1, "no such package");
    scratch.run(&["store", "info", "../purchases"]).assert_stopped(2, "invalid");
}

#[test]
fn a_download_is_decrypted_into_the_home_and_the_file_s_host_gets_no_token() {
    let (scratch, mock) = signed_in(TOKEN);
    let path = scratch.run(&["store", "download", "1"]).stdout.trim().to_owned();
    assert_eq!(std::path::Path::new(&path), scratch.path("home/downloads/Propś-2-1.unitypackage"));
    assert_eq!(fs::read(&path).unwrap(), package_with("Assets/Props/Spin.cs"));
    let tokens: Vec<bool> = mock.requests.try_iter().map(|(_, has_token)| has_token).collect();
    assert_eq!(tokens, [true, false, false]);

    for id in ["2", "3"] {
        scratch.run(&["store", "download", id]).assert_stopped(1, "not a whole .unitypackage");
    }
    assert_eq!(fs::read_dir(scratch.path("home/downloads")).unwrap().count(), 1);
    assert_eq!(scratch.run(&["store", "list", "--json"]).json()["packages"][0]["path"], path);
}

#[test]
fn a_missing_or_wrong_token_is_a_refusal_that_says_how_to_sign_in() {
    for (token, words) in [("", "is not set"), ("stale", "turned down the token")] {
        let output = signed_in(token).0.run(&["store", "search"]);
        output.assert_stopped(3, words);
        assert_mentions(&output.stderr, "unity auth login");
    }
}

#[test]
fn the_mock_must_be_named_by_the_loopback_address() {
    let (scratch, mock) = signed_in(TOKEN);
    let scratch = scratch.env("SCENEGATE_ASSET_STORE_MOCK", &mock.url.replace("127.0.0.1", "localhost"));
    scratch.run(&["store", "search"]).assert_stopped(2, "must be an address on 127.0.0.1");
    assert_eq!(mock.requests.try_iter().count(), 0);
}
