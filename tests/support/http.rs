//! HTTP on loopback: the server under every mock, and a port that never answers.

use std::collections::HashMap;
use std::io::{ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;

use serde_json::Value;

pub struct Request {
    pub method: String,
    pub path: String,
    pub body: Value,
    headers: HashMap<String, String>,
}

pub struct Response {
    pub status: u16,
    /// Further header lines, each with its line ending.
    pub headers: String,
    pub body: String,
}

/// It carries one request, and closes when it is dropped.
pub struct Connection(TcpStream);

/// Hands each GET, and each request with a JSON body, to `answer`, on a thread of its own. Gives the URL.
pub fn serve(answer: impl Fn(Request, Connection) + Send + Sync + 'static) -> String {
    let (listener, answer) = (listen(), Arc::new(answer));
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mut connection, answer) = (Connection(stream), answer.clone());
            std::thread::spawn(move || {
                if let Some(request) = connection.read_request() {
                    answer(request, connection);
                }
            });
        }
    });
    url
}

fn listen() -> TcpListener {
    TcpListener::bind("127.0.0.1:0").unwrap()
}

impl Request {
    /// By its name in lower case. Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}

impl Response {
    pub fn new(status: u16, body: impl ToString) -> Self {
        Self { status, headers: String::new(), body: body.to_string() }
    }

    pub fn with(mut self, header: &str, value: impl std::fmt::Display) -> Self {
        self.headers += &format!("{header}: {value}\r\n");
        self
    }
}

impl Connection {
    pub fn send(self, response: &Response) {
        self.send_as_part_of(response, response.body.len());
    }

    /// Announces a body of `length` bytes, which may be more than the response has.
    pub fn send_as_part_of(mut self, Response { status, headers, body }: &Response, length: usize) {
        let text = format!(
            "HTTP/1.1 {status} Status\r\nconnection: close\r\ncontent-length: {length}\r\n{headers}\r\n{body}"
        );
        let _ = self.0.write_all(text.as_bytes());
    }

    pub fn wait_until_closed(&mut self) {
        let _ = self.0.read(&mut [0]);
    }

    fn read_request(&mut self) -> Option<Request> {
        let (mut bytes, mut chunk) = (Vec::new(), [0; 16384]);
        loop {
            let count = self.0.read(&mut chunk).ok().filter(|&count| count > 0)?;
            bytes.extend(&chunk[..count]);
            let mut headers = [httparse::EMPTY_HEADER; 32];
            let mut head = httparse::Request::new(&mut headers);
            let httparse::Status::Complete(start) = head.parse(&bytes).unwrap() else { continue };
            let method = head.method?.to_owned();
            let body = if method == "GET" { b"null" } else { &bytes[start..] };
            let Ok(body) = serde_json::from_slice(body) else { continue };
            let headers = head.headers.iter().map(|header| {
                (header.name.to_lowercase(), String::from_utf8_lossy(header.value).into_owned())
            });
            return Some(Request {
                method,
                path: head.path?.into(),
                headers: headers.collect(),
                body,
            });
        }
    }
}

/// A port that answers nobody, and tells whether anybody came.
pub struct SilentPort {
    listener: TcpListener,
    pub address: SocketAddr,
    pub url: String,
}

impl SilentPort {
    pub fn open() -> Self {
        let listener = listen();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        Self { listener, address, url: format!("http://{address}/a") }
    }

    pub fn visitor(&self) -> Option<TcpStream> {
        match self.listener.accept() {
            Err(error) if error.kind() == ErrorKind::WouldBlock => None,
            accepted => Some(accepted.unwrap().0),
        }
    }

    #[track_caller]
    pub fn assert_unvisited(&self) {
        assert!(self.visitor().is_none(), "something connected to {}", self.address);
    }
}
