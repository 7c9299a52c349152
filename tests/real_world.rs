//! Narrow tokens, private members, broken pull requests and company networks.

use std::io::Read;

use serde_json::{Value, json};

use crate::support::*;

fn pull(number: u64, merge: &str, more: &[Value]) -> Value {
    let said = DEFERRAL.iter().zip(1..).map(
        |((author, body), at)| json!({"id": 100 * number + at, "author": author, "body": body}),
    );
    let comments: Vec<_> = said.chain(more.iter().cloned()).collect();
    json!({
        "number": number, "mergedAt": format!("-{}d", 10 - number), "mergeCommit": merge,
        "threads": [{"path": format!("{number}.rs"), "line": 10, "comments": comments}],
    })
}

/// `r101`, `r201` and `r301`, in three files. `more` is said after the first.
fn served(more: &[Value], options: &[&str]) -> (World, Simulator) {
    let world = World::new();
    let merge = world.commit("Add the queue", &["1.rs", "2.rs", "3.rs"].map(|path| (path, QUEUE)));
    let pulls = [pull(1, &merge, more), pull(2, &merge, &[]), pull(3, &merge, &[])];
    let github = Simulator::serving(&world, &json!({ "pulls": pulls }), options);
    (world, github)
}

fn sorted_ids(audit: &Value) -> String {
    let mut all = ids(audit);
    all.sort_unstable();
    all.join(" ")
}

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn a_refused_field_is_done_without_and_doctor_says_so_too() {
    let (world, github) = served(&[], &[]);
    github.control("token", &json!({"lacks": ["contents"]}));
    github.control("protect-parent", &json!({"owner": "upstream"}));
    let audit = world.json(&["audit", "all"]);
    assert_eq!(sorted_ids(&audit), "r101 r201 r301");
    let doctor = world.docket(&["doctor", "--json"]).json();
    for said in [&audit["warnings"], &doctor["checks"]] {
        assert_has(said, "Contents permission");
        assert_has(said, "https://github.com/orgs/upstream/sso");
    }

    github.control("token", &json!({}));
    github.control("protect-parent", &json!({}));
    assert_eq!(world.json(&["sync", "--full"])["warnings"], json!([]));
}

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn one_broken_pull_request_blocks_no_other_and_is_no_all_clear() {
    let (world, github) = served(&[], &[]);
    github.control("break-pull", &json!({"pr": 2}));
    for command in [&["audit", "all", "--json"][..], &["audit", "all", "--json", "--offline"]] {
        let audit = world.docket(command).exits(3).json();
        assert_eq!(sorted_ids(&audit), "r101 r301");
        assert_has(&audit["warnings"], "GitHub did not give #2");
    }
    github.control("break-pull", &json!({"pr": 2, "broken": false}));
    assert_eq!(sorted_ids(&world.audit()), "r101 r201 r301");
}

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn an_apps_token_knows_a_private_member_from_a_stranger() {
    for (role, expected) in [("write", "r201 r301"), ("read", "r101 r201 r301")] {
        let marker = json!({"author": "maintainer", "body": "[AUDIT] — no longer applicable"});
        let (world, github) = served(&[marker], &[]);
        github.control("token", &json!({"app": true}));
        github.control("role", &json!({"login": "maintainer", "role": role, "private": true}));
        assert_eq!(sorted_ids(&world.audit()), expected);
    }
}

#[test]
#[ignore = "needs Node: tests/with-tools"]
fn an_edit_is_caught_by_any_sync_and_a_removed_ticket_is_let_go() {
    let (world, github) = served(&[], &[]);
    world.docket(&["audit", "all", "--file-issues=r101"]).ok();
    github.control(
        "edit-comment",
        &json!({"pr": 2, "id": 202, "body": "That's deliberate. Won't fix."}),
    );
    github.control("remove-issue", &json!({"pr": 4}));
    let audit = world.audit();
    assert_eq!(sorted_ids(&audit), "r101 r301");
    assert_eq!(world.json(&["show", "r101"])["finding"]["ticket"], json!(null));
}

#[test]
#[ignore = "needs Node and openssl: tests/with-tools"]
fn a_companys_certificate_is_trusted_by_file_or_folder() {
    let keys = World::new();
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    let script = format!(
        "mkdir roots && openssl {request} -subj /CN=authority -keyout ca.key -out roots/ca.pem && \
         openssl {request} -subj /CN=server -CA roots/ca.pem -CAkey ca.key -keyout server.key -out server.crt \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE && cat server.key server.crt >server.pem"
    );
    Run::of(keys.command("sh", &["-c", &script]).spawn().unwrap()).ok();
    let (world, _github) = served(&[], &["--tls", keys.clone.join("server.pem").to_str().unwrap()]);
    assert_has(world.docket(&["sync"]).stderr, "name its PEM file in SSL_CERT_FILE");
    for (name, path) in [("SSL_CERT_DIR", "roots"), ("SSL_CERT_FILE", "roots/ca.pem")] {
        world.set(name, keys.clone.join(path));
        world.docket(&["sync"]).ok();
        world.unset(name);
    }
}

#[test]
fn a_socks_proxy_is_spoken_to_in_socks() {
    let (world, proxy) = (World::new(), SilentPort::open());
    // The proxy is to resolve this name, so nothing else is contacted.
    world.set("GITHUB_API_URL", "https://git.invalid/api/v3");
    world.set("GH_ENTERPRISE_TOKEN", TOKEN);
    world.set("ALL_PROXY", format!("socks5h://{}", proxy.address));
    let mut client = world.spawn(&["sync"]);
    let mut version = [0];
    eventually("the proxy is asked", || {
        proxy.visitor().is_some_and(|mut it| it.read_exact(&mut version).is_ok())
    });
    client.kill().unwrap();
    client.wait().unwrap();
    assert_eq!(version, [5]);
}

#[test]
fn an_enterprise_token_goes_to_no_host_that_only_a_remote_names() {
    let (world, server) = (World::new(), SilentPort::open());
    world.git(&[
        "remote",
        "set-url",
        "origin",
        &format!("https://{}/acme/widgets", server.address),
    ]);
    world.unset("GITHUB_API_URL");
    world.set("GH_ENTERPRISE_TOKEN", TOKEN);
    world.docket(&["sync"]).refuses("no token for 127.0.0.1", "GH_HOST");
    server.assert_unvisited();
}
