//! Drives the stand-in for GitHub in `tests/simulator`, which prices queries as GitHub does.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::World;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/simulator");

pub struct Simulator {
    process: Child,
    pub url: String,
}

impl Simulator {
    pub fn start(args: &[&str]) -> Self {
        let mut command = Command::new(Path::new(FOLDER).join("serve"));
        command.args(args).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.trim().strip_prefix("listening ").expect("the stand-in did not start");
        Self { url: url.into(), process }
    }

    pub fn control(&self, action: &str, body: &Value) {
        let (host, body) = (self.url.trim_start_matches("http://"), body.to_string());
        let mut stream = TcpStream::connect(host).unwrap();
        let length = body.len();
        let head =
            format!("POST /_control/{action} HTTP/1.0\r\nhost: {host}\r\ncontent-length: {length}");
        write!(stream, "{head}\r\n\r\n{body}").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    }

    /// Serves this scenario to `world`, in place of the mock.
    pub fn serving(world: &World, scenario: &Value, options: &[&str]) -> Self {
        let file = world.path("scenario.json");
        world.write(&file, &scenario.to_string());
        let simulator = Self::start(&[&["--json", file.to_str().unwrap()], options].concat());
        world.set("GITHUB_API_URL", &simulator.url);
        simulator
    }

    /// What the workflow of gh and jq prints after collecting all of history.
    #[allow(dead_code, reason = "the benchmarks use it")]
    pub fn baseline(&self, repository: &str) -> Value {
        let mut command = Command::new(Path::new(FOLDER).join("gh-baseline"));
        command.args([&self.url, repository, "all"]).env("LIMIT", "1000").stderr(Stdio::inherit());
        serde_json::from_slice(&command.output().unwrap().stdout).unwrap()
    }
}

impl Drop for Simulator {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
