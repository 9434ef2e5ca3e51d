//! The least HTTP client, so that the figures are the gateway's. The tests' client makes nine system calls a request.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use crate::support::Http;

/// One kept-alive connection.
pub struct Wire {
    stream: BufReader<TcpStream>,
    header: String,
}

impl Wire {
    /// `header` goes with each request.
    pub fn open(http: &Http, header: String) -> Self {
        let stream = http.send_raw("");
        stream.set_nodelay(true).unwrap();
        Self { stream: BufReader::new(stream), header }
    }

    /// Gives the reply's body, or `None` when the gateway has gone.
    pub fn exchange(&mut self, method_and_route: &str, body: &str) -> Option<String> {
        let head = format!("{method_and_route} HTTP/1.1\r\nHost: localhost\r\n{}\r\n", self.header);
        let request = format!("{head}Content-Length: {}\r\n\r\n{body}", body.len());
        self.stream.get_mut().write_all(request.as_bytes()).ok()?;
        let (mut line, mut length) = (String::new(), 0);
        while line != "\r\n" {
            line.clear();
            self.stream.read_line(&mut line).ok().filter(|bytes| *bytes > 0)?;
            length = line.strip_prefix("content-length:").map_or(length, |number| number.trim().parse().unwrap());
        }
        let mut reply = String::new();
        self.stream.by_ref().take(length).read_to_string(&mut reply).ok()?;
        Some(reply)
    }
}
