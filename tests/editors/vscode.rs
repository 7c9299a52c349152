//! The VS Code extension: its socket client under Node, and all of it in code-server.
//!
//! With `DOCKET_SCREENSHOTS` set to a folder, the editor's test leaves pictures there.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::chromium::Chromium;
use crate::support::*;

const EXTENSION: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/client/editors/vscode");
const DOCKET: &str = env!("CARGO_BIN_EXE_docket");

const STATUS: &str = r#"[id="docket.docket.count"]"#;
const ROWS: &str = ".sidebar .monaco-list-row";
const MESSAGE: &str = ".sidebar .message";
const PROMPT: &str = ".quick-input-widget";

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn the_socket_client_follows_the_daemon() {
    let world = World::new();
    world.docket(&["demo", "../sample"]).ok();
    let mut node = world.command("node", &[&format!("{EXTENSION}/out/feed.test.js")]);
    node.env("DOCKET", DOCKET).env("DEMO", world.path("sample")).env("UNREAD", &world.clone);
    Run::from(node.output().unwrap()).ok();
}

#[test]
#[ignore = "needs code-server and Chromium: tests/editors/vscode.sh --editor"]
fn in_a_real_editor() {
    let world = World::new();
    world.unset("GH_TOKEN");
    world.docket(&["demo", "../sample"]).ok();
    let docket = |args: &[&str]| world.json(&[&["-C", "../sample"], args].concat());
    // Were the workspace's setting obeyed, the first message would not appear.
    world
        .write("../sample/.vscode/settings.json", &json!({ "docket.program": DOCKET }).to_string());
    configure(&world, "/nowhere/docket");
    let server = Server::start(&world);
    let mut editor = Editor::open(&world, &server);

    editor.wait_for(".notification-toast", r#"The program "/nowhere/docket" was not found"#);
    editor.click(STATUS, "?");
    editor.wait_for(MESSAGE, "The findings are unknown.");
    assert_eq!(editor.texts(".notification-toast").len(), 1);
    editor.picture("missing");
    editor.press("Escape", 27);

    configure(&world, DOCKET);
    editor.wait_for(STATUS, "4");
    editor.click(ROWS, "line 11");
    editor.wait_for(r#"[id="status.editor.selection"]"#, "Ln 11,");
    editor.wait_for(r#"[id="status.problems"]"#, "1");
    editor.run("Show or Focus Hover");
    editor.wait_for(".monaco-hover", "follow-up");
    editor.picture("findings");
    editor.press("Escape", 27);

    // A quick fix goes through the language server, and asks for its reason.
    editor.run("Quick Fix");
    editor.click(".action-widget .monaco-list-row", "Dismiss");
    editor.answer("Why?", "The caller bounds it");
    editor.wait_for(STATUS, "3");
    assert_has(docket(&["list", "--all"]), "The caller bounds it");

    docket(&["daemon", "stop"]);
    let all = docket(&["list", "--all"]);
    let dismissed =
        all["findings"].as_array().unwrap().iter().find(|it| it["decision"].is_object());
    docket(&["reopen", dismissed.unwrap()["id"].as_str().unwrap()]);
    editor.wait_for(STATUS, "4");

    // The rows change after the count does.
    editor.wait_for(ROWS, "line 11");
    editor.click(ROWS, "#19");
    editor.wait_for(r#"[id="status.editor.selection"]"#, "Ln 5,");
    editor.click(".sidebar .monaco-list-row.selected .codicon-clock", "");
    editor.wait_for(STATUS, "3");

    // The cursor is still on the snoozed finding's line.
    editor.run("docket: Edit");
    editor.choose("Which finding", "r1110");
    editor.choose("Edit r1110", "Place");
    editor.wait_for(ROWS, "line 5 · #11");
    assert_eq!(docket(&["show", "r1110"])["finding"]["path"], "parcel/checksum.py");

    // While a case is in front, the commands are about its finding.
    let link = docket(&["show", "r1430"])["finding"]["url"].take();
    editor.run("docket: Show Case");
    editor.choose("Which finding", link.as_str().unwrap());
    editor.wait_for(".editor-instance .view-lines", "Conversation");
    editor.run("docket: Confirm as Owed");
    editor.wait_for(ROWS, "confirmed by");
    editor.run("docket: Edit");
    editor.choose("Edit r1430", "Assignee");
    editor.answer("GitHub login", "octocat");
    editor.wait_for(ROWS, "for octocat");
    editor.picture("case");
    editor.run("docket: Mark as Done");
    editor.answer("How was it done?", "Checked at start-up");
    editor.answer("Which commit", "HEAD");
    editor.wait_for(STATUS, "2");
    editor.wait_for(".editor-instance .view-lines", "RESOLVED");
    let judgment = docket(&["show", "r1430"])["finding"]["judgment"].take();
    assert_eq!(judgment["reason"], "Checked at start-up");
    assert!(judgment["proof"]["commit"].is_string());
    editor.run("docket: Reopen");
    editor.wait_for(STATUS, "3");

    world.write("../sample/.ratchet/review-context/broken.yaml", "findings: [");
    editor.wait_for(MESSAGE, "broken.yaml");
    editor.picture("warning");
}

fn configure(world: &World, program: &str) {
    let settings = json!({ "docket.program": program });
    world.write(world.path("editor/Machine/settings.json"), &settings.to_string());
}

/// Keeps the editor from looking anything up, or opening anything by itself.
fn quieten(world: &World) {
    let settings = json!({
        "chat.disableAIFeatures": true,
        "extensions.autoCheckUpdates": false,
        "extensions.ignoreRecommendations": true,
        "git.enabled": false,
        "json.schemaDownload.enable": false,
        "telemetry.telemetryLevel": "off",
        "workbench.secondarySideBar.defaultVisibility": "hidden",
        "workbench.startupEditor": "none",
    });
    world.write(world.path("editor/User/settings.json"), &settings.to_string());
}

/// code-server with the packaged extension, on loopback and behind a password.
struct Server {
    process: Child,
    url: String,
    password: String,
}

impl Server {
    fn start(world: &World) -> Self {
        quieten(world);
        let password = format!("{:x}", RandomState::new().hash_one(()));
        let command = |args: &[&str]| {
            let mut command = world.command("code-server", args);
            command.args(["--disable-telemetry", "--disable-update-check", "--disable-proxy"]);
            command.arg("--user-data-dir").arg(world.path("editor"));
            command.env("EXTENSIONS_GALLERY", "{}").env("PASSWORD", &password);
            command
        };
        let mut install = command(&["--install-extension", &format!("{EXTENSION}/docket.vsix")]);
        Run::from(install.output().unwrap()).ok();

        let log = fs::File::create(world.path("editor.log")).unwrap();
        let mut serve = command(&["--bind-addr", "127.0.0.1:0", "--disable-workspace-trust"]);
        // Should the test die before it stops the server.
        serve.args(["--idle-timeout-seconds", "600"]);
        serve.stdout(log.try_clone().unwrap()).stderr(log).process_group(0);
        let mut this = Self { process: serve.spawn().unwrap(), url: String::new(), password };
        eventually("code-server listens", || {
            let log = fs::read_to_string(world.path("editor.log")).unwrap();
            let url = log.split_once("listening on ").and_then(|(_, rest)| rest.split_once('\n'));
            url.inspect(|(url, _)| this.url = url.trim().into()).is_some()
        });
        this
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // With its extension host, which would start the daemon again.
        let group = format!("kill -KILL -{}", self.process.id());
        let _ = Command::new("sh").args(["-c", &group]).status();
        let _ = self.process.wait();
    }
}

struct Editor(Chromium);

impl Editor {
    fn open(world: &World, server: &Server) -> Self {
        let mut this = Self(Chromium::start(world));
        let size = json!({"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false});
        this.0.call("Emulation.setDeviceMetricsOverride", size);
        this.0.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        let url = format!("{}?folder={}", server.url, world.path("sample").display());
        this.0.call("Page.navigate", json!({ "url": url }));
        eventually("the login page has loaded", || {
            this.0.evaluate("document.readyState === 'complete' && !!document.forms[0]") == true
        });
        this.click("input.password", "");
        this.enter(&server.password);
        this
    }

    /// The text and the middle of each visible element that matches.
    fn elements(&mut self, selector: &str) -> Vec<Value> {
        let script = format!(
            "[...document.querySelectorAll({selector:?})].filter(it => it.checkVisibility()).map(it => {{
                const {{x, y, width, height}} = it.getBoundingClientRect();
                return {{text: it.innerText, x: x + Math.min(width / 2, 80), y: y + height / 2}};
            }})"
        );
        self.0.evaluate(&script).as_array().unwrap().clone()
    }

    fn texts(&mut self, selector: &str) -> Vec<String> {
        self.elements(selector).iter().map(|it| it["text"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    fn wait_for(&mut self, selector: &str, text: &str) -> Value {
        let deadline = Instant::now() + Duration::from_secs(300);
        loop {
            let mut elements = self.elements(selector).into_iter();
            if let Some(found) = elements.find(|it| it["text"].as_str().unwrap().contains(text)) {
                return found;
            }
            if Instant::now() > deadline {
                self.picture("failure");
                let (seen, log) = (self.texts(selector), json!(self.0.complaints));
                panic!("{selector} never showed {text:?}, but {seen:?}. Chromium logged: {log}");
            }
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    #[track_caller]
    fn click(&mut self, selector: &str, text: &str) {
        let mut found = self.wait_for(selector, text);
        eventually("the element stays in one place", || {
            std::thread::sleep(Duration::from_millis(200));
            std::mem::replace(&mut found, self.wait_for(selector, text)) == found
        });
        // A menu takes no click until the pointer has moved over it.
        for kind in ["mouseMoved", "mouseMoved", "mousePressed", "mouseReleased"] {
            let button = if kind == "mouseMoved" { "none" } else { "left" };
            let (x, y) = (&found["x"], &found["y"]);
            let event = json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1});
            self.0.call("Input.dispatchMouseEvent", event);
        }
    }

    fn press(&mut self, key: &str, code: u8) {
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "code": key, "text": text, "windowsVirtualKeyCode": code});
            self.0.call("Input.dispatchKeyEvent", event);
        }
    }

    fn enter(&mut self, text: &str) {
        self.0.call("Input.insertText", json!({ "text": text }));
        self.press("Enter", 13);
    }

    #[track_caller]
    fn answer(&mut self, question: &str, text: &str) {
        self.wait_for(PROMPT, question);
        self.enter(text);
    }

    #[track_caller]
    fn choose(&mut self, question: &str, text: &str) {
        self.wait_for(PROMPT, question);
        self.wait_for(&format!("{PROMPT} .monaco-list-row"), "");
        self.0.call("Input.insertText", json!({ "text": text }));
        self.wait_for(&format!("{PROMPT} .monaco-list-row.focused"), text);
        self.press("Enter", 13);
    }

    /// Runs a command from the palette.
    #[track_caller]
    fn run(&mut self, command: &str) {
        self.press("F1", 112);
        self.choose("", command);
    }

    fn picture(&mut self, name: &str) {
        let Some(folder) = std::env::var_os("DOCKET_SCREENSHOTS") else { return };
        let encoded = self.0.call("Page.captureScreenshot", json!({}))["data"].take();
        let file = fs::File::create(PathBuf::from(folder).join(format!("{name}.png"))).unwrap();
        let mut decode = Command::new("base64");
        let decode = decode.arg("--decode").stdin(Stdio::piped()).stdout(file);
        let mut decode = decode.spawn().unwrap();
        decode.stdin.take().unwrap().write_all(encoded.as_str().unwrap().as_bytes()).unwrap();
        assert!(decode.wait().unwrap().success());
    }
}
