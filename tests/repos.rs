//! Many repositories, owners, baselines and the reports' folder.

use serde_json::{Value, json};

use crate::support::*;

/// `r101` here, and `r501` in a clone of `acme/tools` that was added and never synced.
fn with_two() -> (World, String) {
    let world = World::new().with_debts(1);
    world.github.add_repository("acme/tools", None);
    let pull = Pull::merged(5, &world.git(&["rev-parse", "HEAD"]))
        .with("url", "https://github.com/acme/tools/pull/5");
    world.github.put_in("acme/tools", pull.thread("1.rs", QUEUE, PUSH, DEFERRAL));
    let other = world.other_clone(&[]);
    world.git(&["-C", &other, "remote", "set-url", "origin", "https://github.com/acme/tools"]);
    world.docket(&["repos", "add", &other]).ok();
    (world, other)
}

fn column(answer: &Value, list: &str, key: &str) -> Value {
    answer[list].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[test]
fn each_command_covers_every_known_clone() {
    let (world, other) = with_two();
    let anywhere =
        |args: &[&str]| world.json(&[&["-C", "../bin"], args, &["--all-repos"]].concat());
    assert_eq!(
        column(&world.json(&["repos"]), "repositories", "name"),
        json!(["acme/tools", "acme/widgets"])
    );
    assert_eq!(column(&anywhere(&["sync"]), "repositories", "pulls_read"), json!([1, 0]));
    let audit = anywhere(&["audit", "all", "../all.html"]);
    assert_eq!((ids(&audit), &audit["counts"]["valid"]), (vec!["r101", "r501"], &json!(2)));
    let page = std::fs::read_to_string(world.path("all.html")).unwrap();
    ["By repository", "By owner", "Put off and paid down"]
        .iter()
        .for_each(|it| assert_has(&page, it));
    assert_eq!(anywhere(&["search", "memory"])["total"], 2);

    world.typing("c\nf\n", &["triage", "--all-repos"]).ok();
    assert!(world.clone.join(".docket/decisions/r101.json").exists());
    assert!(std::path::Path::new(&other).join(".docket/decisions/r501.json").exists());
}

#[test]
fn a_demo_counts_only_until_a_real_repository_is_known() {
    let world = World::new();
    world.docket(&["demo", "../demo"]).ok();
    assert_eq!(column(&world.json(&["repos"]), "repositories", "name"), json!(["acme/parcel"]));
    let world = world.with_debts(1);
    assert_eq!(ids(&world.json(&["list", "--all-repos"])), ["r101"]);
}

#[test]
fn one_repositorys_failure_costs_only_its_own_rows() {
    let (world, other) = with_two();
    std::fs::remove_dir_all(other).unwrap();
    for command in ["sync", "audit"] {
        let answer = world.docket(&[command, "--all-repos", "--json"]).exits(3).json();
        assert_eq!(column(&answer, "repositories", "complete"), json!([false, true]));
        assert_has(&answer["warnings"], "acme/tools is left out");
    }
    assert_has(
        world.docket(&["audit", "--all-repos", "--fail-on", "high"]).exits(1).stdout,
        "not audited",
    );
    world.docket(&["repos", "forget", "acme/tools"]).ok();
    world.docket(&["audit", "--all-repos"]).ok();
    world.docket(&["repos", "forget", "."]).ok();
    world.docket(&["repos", "forget", "."]).refuses("no known repository", "docket repos");
    world.docket(&["sync", "--all-repos"]).refuses("no repository is known", "repos add");
}

#[test]
fn the_owner_is_the_assignee_or_who_promised_or_the_author() {
    let world = World::new().with_debts(3);
    let merge = world.git(&["rev-parse", "HEAD"]);
    for (number, reply) in
        [(2, "I'll cap it in a follow-up."), (3, "This can wait for a follow-up PR.")]
    {
        let pull = Pull::merged(number, &merge).aged(number as i64).updated(jiff::Timestamp::now());
        world.github.put(pull.thread(
            &format!("{number}.rs"),
            QUEUE,
            PUSH,
            &[DEFERRAL[0], ("viewer", reply)],
        ));
    }
    world.audit();
    world.docket(&["edit", "r101", "--assignee", "Keeper"]).ok();
    world.docket(&["confirm", "r301"]).ok();
    assert_eq!(
        column(&world.json(&["list", "--sort", "pr"]), "findings", "owner"),
        json!(["Keeper", "viewer", "author"])
    );
    for (options, expected) in [
        (&["--owner", "@keeper"][..], &["r101"][..]),
        (&["--mine"], &["r201"]),
        (&["--pr", "3"], &["r301"]),
        (&["--judged-by", "person"], &["r301"]),
        (&["--sort", "owner"], &["r301", "r101", "r201"]),
        (&["--sort", "age", "--limit", "1"], &["r101"]),
    ] {
        assert_eq!(ids(&world.json(&[&["list"], options].concat())), expected, "{options:?}");
    }
    assert_eq!(world.json(&["list", "--limit", "1"])["omitted"], 2);
}

#[test]
fn a_baseline_lets_old_debt_pass_and_no_new() {
    let world = World::with_debt();
    let later = Pull::open(2).thread("2.rs", QUEUE, PUSH, DEFERRAL);
    world.github.put(later);
    world.docket(&["audit", "all", "../baseline.json"]).ok();
    let check = |more: &[&str]| {
        world.docket(&[&["audit", "all", "--baseline", "../baseline.json"], more].concat())
    };
    check(&[]).ok();

    let merged =
        Pull::merged(2, &world.commit("Add", &[("2.rs", QUEUE)])).updated(jiff::Timestamp::now());
    world.github.put(merged.thread("2.rs", QUEUE, PUSH, DEFERRAL));
    assert_eq!(check(&["--json"]).exits(1).json()["new"], json!(["r201"]));
    world.docket(&["edit", "r201", "--priority", "low"]).ok();
    assert_has(check(&["--fail-on", "high"]).ok().stdout, "New since the baseline: 1");
    world.write("../baseline.json", "{}");
    check(&[]).refuses("is not an audit's JSON", "docket audit all REPORT.json");
}

#[test]
fn a_dry_run_writes_no_report_and_only_the_last_ten_stay() {
    let world = World::new().with_debts(1);
    let folder = world.clone.join(".docket/out/audit-review-decisions");
    (10..25).for_each(|day| {
        world.write(folder.join(format!("review_decisions_audit_2020-01-{day}_000000.md")), "")
    });
    world.write(folder.join("review_decisions_audit_mine.md"), "");
    let count =
        || folder.read_dir().unwrap().filter(|it| it.as_ref().unwrap().path().is_file()).count();
    assert_eq!(
        (&world.json(&["audit", "--post", "--dry-run"])["report"], count()),
        (&json!(null), 17)
    );
    world.audit();
    assert_eq!(count(), 11);
}
