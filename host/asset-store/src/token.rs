//! The user's access token: from a variable, or from where Unity Hub and Unity's CLI keep it.

use std::collections::BTreeMap;
use std::time::{SystemTime, UNIX_EPOCH};

use scenegate_gate::{Code, Failure};
use scenegate_system::{Secret, credentials};
use serde::Deserialize;

pub const VARIABLE: &str = "UNITY_ASSET_STORE_TOKEN";
const SERVICE: &str = "unity";

/// What the Hub stores for an account.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SignIn {
    access_token: String,
    /// In milliseconds since 1970.
    access_token_expiration: Option<f64>,
}

/// On Windows an entry is too short for that, so it holds this, and other entries hold the pieces.
#[derive(Deserialize)]
struct Pieces {
    #[serde(rename = "gen")]
    generation: String,
    chunks: usize,
}

pub fn from_variable() -> Option<Secret> {
    let token = std::env::var(VARIABLE).ok()?.trim().to_owned();
    (!token.is_empty()).then(|| Secret::new(token))
}

pub fn from_credential_store() -> Result<Secret, Failure> {
    let entries =
        credentials::of_service(SERVICE).map_err(|error| signed_out(&format!("{VARIABLE} is not set, and {error}")))?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64() * 1000.0;
    choose(&entries, now).map_err(signed_out)
}

pub fn signed_out(why: &str) -> Failure {
    let advice = format!("Sign in with Unity Hub or `unity auth login` on Windows or macOS, or set {VARIABLE}");
    Failure::new(Code::Refused, format!("{why}. {advice}."))
}

fn choose(entries: &BTreeMap<String, Secret>, now: f64) -> Result<Secret, &'static str> {
    let sign_ins: Vec<SignIn> = entries.keys().filter_map(|account| sign_in(entries, account)).collect();
    let mut live = sign_ins.iter().filter(|one| one.access_token_expiration.is_none_or(|end| end > now));
    match (live.next(), live.next()) {
        (Some(only), None) => Ok(Secret::new(only.access_token.clone())),
        (Some(_), Some(_)) => Err("Several Unity accounts are signed in, and only one may be"),
        (None, _) if sign_ins.is_empty() => Err("The system's credential store has no Unity sign-in"),
        (None, _) => Err("The Unity sign-in has expired"),
    }
}

fn sign_in(entries: &BTreeMap<String, Secret>, account: &str) -> Option<SignIn> {
    let text = entries.get(account).filter(|_| !account.contains("--chunk--"))?.expose();
    let Ok(Pieces { generation, chunks }) = serde_json::from_str(text) else { return serde_json::from_str(text).ok() };
    let piece = |index| Some(entries.get(&format!("{account}--chunk--{generation}--{index}"))?.expose());
    serde_json::from_str(&(0..chunks).map(piece).collect::<Option<String>>()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(entries: &[(&str, &str)]) -> Result<String, &'static str> {
        let entries = entries.iter().map(|&(account, text)| (account.into(), Secret::new(text.into()))).collect();
        choose(&entries, 1000.0).map(|token| token.expose().into())
    }

    #[test]
    fn the_one_live_sign_in_is_taken_whole_or_from_its_pieces() {
        let expired = ("old", r#"{"accessToken": "stale", "accessTokenExpiration": 999}"#);
        let whole = ("a", r#"{"accessToken": "one", "accessTokenExpiration": 1001}"#);
        let pieces = [
            ("b", r#"{"__unityHubKeyringChunkedV1__": true, "gen": "g", "chunks": 2}"#),
            ("b--chunk--g--0", r#"{"accessToken": "t"#),
            ("b--chunk--g--1", r#"wo"}"#),
        ];
        assert_eq!(chosen(&[expired, whole]), Ok("one".into()));
        assert_eq!(chosen(&pieces), Ok("two".into()));
        assert!(chosen(&pieces[..2]).is_err_and(|why| why.contains("no Unity sign-in")));
        assert!(chosen(&[expired]).is_err_and(|why| why.contains("expired")));
        assert!(chosen(&[&pieces[..], &[whole]].concat()).is_err_and(|why| why.contains("Several")));
    }
}
