//! A server on loopback that keeps what it was sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

pub struct Server {
    pub port: u16,
    received: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), received: Arc::default() };
        let (received, credential) = (server.received.clone(), Arc::<Mutex<String>>::default());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (received, credential) = (received.clone(), credential.clone());
                std::thread::spawn(move || serve(stream, &received, &credential));
            }
        });
        server
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Each request since the last time, with its headers and body.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.received.lock().unwrap())
    }
}

/// `credential` is the latest `Authorization` that any request has brought.
fn serve(mut stream: TcpStream, received: &Mutex<Vec<String>>, credential: &Mutex<String>) -> Option<()> {
    let (mut reader, mut head) = (BufReader::new(stream.try_clone().ok()?), String::new());
    // A TLS handshake starts with no letter.
    reader.fill_buf().ok()?.first().filter(|first| first.is_ascii_uppercase())?;
    while !head.ends_with("\r\n\r\n") {
        reader.read_line(&mut head).ok().filter(|length| *length > 0)?;
    }
    let header = |name: &str| head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    let mut body = vec![0; header("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).ok()?;
    received.lock().unwrap().push(head.clone() + &String::from_utf8_lossy(&body));
    if let Some(given) = header("authorization") {
        *credential.lock().unwrap() = given.into();
    }

    let whole = credential.lock().unwrap().clone();
    let key = whole.trim_start_matches("Bearer ");
    let (status, headers, body) = match head.split(' ').nth(1)? {
        "/echo" => {
            let in_url = String::from_iter(form_urlencoded::byte_serialize(key.as_bytes()));
            let forms = [whole.clone(), key.to_uppercase(), format!("{key:?}"), in_url, BASE64_STANDARD.encode(key)];
            (200, format!("X-Echo: {whole}\r\n"), forms.join(" "))
        }
        "/escaped" => {
            // As .NET and Gson write JSON, and within a longer text's base64 at each offset.
            let in_json = key.replace('+', r"\u002B").replace('"', r"\u0022").replace('/', r"\/");
            let encoded = ["", " ", "  "].map(|start| BASE64_STANDARD.encode(format!("{start}{whole}, and more")));
            (200, String::new(), format!("{in_json} {}", encoded.join(" ")))
        }
        "/closed" => return None,
        "/compressed" => (200, "Content-Encoding: gzip\r\n".into(), "…".into()),
        "/moved" => (302, "Location: /elsewhere\r\n".into(), String::new()),
        "/large" => (200, String::new(), "x".repeat(600 << 10)),
        "/silent" => return reader.read_line(&mut head).ok().map(drop),
        _ => (200, String::new(), "hello".into()),
    };
    write!(stream, "HTTP/1.1 {status} Status\r\n{headers}Transfer-Encoding: chunked\r\n\r\n").ok()?;
    // Pieces this small cut an echoed secret in two.
    for piece in body.as_bytes().chunks(if body.len() < 1000 { 5 } else { 1 << 16 }) {
        stream.write_all(&[format!("{:x}\r\n", piece.len()).as_bytes(), piece, b"\r\n"].concat()).ok()?;
    }
    stream.write_all(b"0\r\n\r\n").ok()
}
