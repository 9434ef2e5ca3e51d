//! The purchases service, as its other clients describe it. Package 1 is sound, 2 is cut short, and 3 is a web page.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{self, Receiver};

use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{BlockModeEncrypt, KeyIvInit};
use serde_json::json;

use super::package_with;

pub const TOKEN: &str = "a-token-that-must-not-show";

pub struct Mock {
    pub url: String,
    /// The path of each, and whether it had the token.
    pub requests: Receiver<(String, bool)>,
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (own_url, (sender, requests)) = (url.clone(), mpsc::channel());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
                let path = head[0].split(' ').nth(1).unwrap();
                let has_token = head.iter().any(|line| line.ends_with(&format!("Bearer {TOKEN}")));
                let (status, body) = answer(&own_url, path, has_token);
                let _ = sender.send((path.into(), has_token));
                let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
                let _ = stream.write_all(&[head.into_bytes(), body].concat());
            }
        });
        Self { url, requests }
    }
}

fn answer(url: &str, path: &str, has_token: bool) -> (String, Vec<u8>) {
    let ok = |body: Vec<u8>| ("200 OK".to_owned(), body);
    let sound = || encrypted(&package_with("Assets/Props/Spin.cs"));
    let (route, id) = path.trim_start_matches('/').split_once(['/', '?']).unwrap();
    let reply = match (route, id) {
        ("moved", _) => return (format!("302 Found\r\nLocation: {url}/file/{id}"), Vec::new()),
        ("file", "1") => return ok(sound()),
        ("file", "2") => return ok(sound()[..100].to_vec()),
        ("file", _) => return ok(encrypted(b"<html>")),
        _ if !has_token => return ("401 Unauthorized".into(), Vec::new()),
        ("purchases", _) => json!({"total": 3, "results": [
            {"packageId": 1, "displayName": "Props \u{1b}[2J"}, {"packageId": "2", "displayName": TOKEN},
        ]}),
        ("product", "1") => json!({"displayName": "Props", "version": {"name": "1.2"},
                                   "productPublisher": {"name": "Crates"}, "supportedUnityVersions": ["2022.3"]}),
        ("product", "2") => json!({"moved": true}),
        ("legacy-package-download-info", _) => json!({"result": {"download": {
            "url": format!("{url}/moved/{id}"), "key": "07".repeat(32) + &"09".repeat(16),
            "filename_safe_package_name": "../../Propś: 2",
        }}}),
        _ => return ("404 Not Found".into(), Vec::new()),
    };
    ok(reply.to_string().into())
}

fn encrypted(plain: &[u8]) -> Vec<u8> {
    let mut buffer = [plain, &[0; 16]].concat();
    let cipher = cbc::Encryptor::<aes::Aes256>::new(&[7; 32].into(), &[9; 16].into());
    cipher.encrypt_padded::<Pkcs7>(&mut buffer, plain.len()).unwrap().to_vec()
}
