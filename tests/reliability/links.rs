//! A link that a repository ships steers no write, and the user's own links and pipes still do.

use std::fs;
use std::os::unix::fs::symlink;

use crate::support::*;

const DOCKET: &str = env!("CARGO_BIN_EXE_docket");
const REFUSAL: &str = "is a symbolic link, and docket writes through none";
const REPORT_START: &str = "<!doctype html>";
const SKILL: &str = "---\nname: a\ndescription: Sorts imports. Use when asked to.\n---\nSteps.\n";

/// A clone with debt and a skill that ships these links into `home`, where the user keeps `notes`.
fn shipping(links: &[(&str, &str)]) -> World {
    let world = World::with_debt();
    world.write("../home/notes", "Mine");
    world.write("a/SKILL.md", SKILL);
    for (link, target) in links {
        symlink(world.path(target), world.clone.join(link)).unwrap();
    }
    world.commit("Add links", &[]);
    world
}

#[track_caller]
fn assert_home_is_untouched(world: &World) {
    assert_eq!(fs::read_dir(world.path("home")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(world.path("home/notes")).unwrap(), "Mine");
}

#[track_caller]
fn assert_is_report(text: &str) {
    assert!(text.to_lowercase().starts_with(REPORT_START), "{text:.200}");
    assert_has(text, "</html>");
}

#[test]
fn a_report_goes_through_no_shipped_link() {
    let links = [("report.html", "home/notes"), ("new.html", "home/new"), ("out", "home")];
    let world = shipping(&links);
    symlink(&world.clone, world.path("work")).unwrap();
    for output in ["report.html", "new.html", "out/notes", "out/a/b.md", "../work/report.html"] {
        world.docket(&["audit", "all", output]).refuses(REFUSAL, "name the real path");
    }
    world.docket(&["-C", "src", "audit", "all", "../report.html"]).refuses(REFUSAL, "real path");
    assert_home_is_untouched(&world);
}

#[test]
fn nor_does_any_other_output() {
    let links = [("out", "home"), ("docket-demo", "home/new"), ("known.json", "home/notes")];
    let world = shipping(&links);
    world.git(&["config", "core.hooksPath", "out"]);
    for (command, hint) in [
        (&["skills", "review", "a", "--out", "out/review"][..], "--out"),
        (&["skills", "check", "a", "--write-baseline", "out/notes"], "real path"),
        (&["manual", "--man", "out"], "real path"),
        (&["demo"], "real path"),
        (&["install", "git-hooks"], "core.hooksPath"),
    ] {
        world.docket(command).refuses(REFUSAL, hint);
    }
    world.docket(&["skills", "check", "a", "--write-baseline", "known.json"]).ok();
    fs::create_dir(world.clone.join("man")).unwrap();
    symlink(world.path("home/notes"), world.clone.join("man/docket.1")).unwrap();
    world.docket(&["manual", "--man", "man"]).ok();
    assert_home_is_untouched(&world);
}

#[test]
fn nor_do_snapshots_in_a_folder_that_the_environment_names() {
    let world = shipping(&[("temp", "home")]);
    world.set("AUTOSKILLIT_TEMP", "temp");
    world.docket(&["audit", "all", "../report.md"]).refuses(REFUSAL, "AUTOSKILLIT_TEMP");

    world.set("AUTOSKILLIT_TEMP", "real");
    let snapshot = world.clone.join("real/audit-review-decisions/raw/pr_1.json");
    fs::create_dir_all(snapshot.parent().unwrap()).unwrap();
    symlink(world.path("home/notes"), &snapshot).unwrap();
    world.docket(&["audit", "all"]).ok();
    assert_has(fs::read_to_string(snapshot).unwrap(), DEFERRAL[0].1);
    assert_home_is_untouched(&world);
}

#[test]
fn a_downloaded_skill_steers_nothing_either() {
    let world = shipping(&[]);
    world.write("../download/a/SKILL.md", SKILL);
    symlink(world.path("home"), world.path("download/out")).unwrap();
    let in_download =
        |args: &[&str]| world.docket(&[&["-C", "../download", "skills"], args].concat());
    in_download(&["review", "--out", "out"]).refuses(REFUSAL, "--out");
    in_download(&["check", "--write-baseline", "out/notes"]).refuses(REFUSAL, "real path");
    assert_home_is_untouched(&world);
}

#[test]
fn the_users_own_links_are_followed_and_stay_links() {
    let world = shipping(&[]);
    symlink("home/notes", world.path("latest.html")).unwrap();
    world.docket(&["audit", "all", "../latest.html"]).ok();
    assert!(world.path("latest.html").is_symlink());
    assert_is_report(&fs::read_to_string(world.path("home/notes")).unwrap());

    // A repository cannot ship anything in `.git`.
    let _ = fs::remove_dir_all(world.clone.join(".git/hooks"));
    symlink(world.path("home"), world.clone.join(".git/hooks")).unwrap();
    world.docket(&["install", "git-hooks"]).ok();
    assert_has(fs::read_to_string(world.path("home/pre-push")).unwrap(), "hook pre-push");
}

#[test]
fn a_report_can_go_to_standard_output_or_a_named_pipe() {
    let world = World::with_debt();
    let shell =
        |script| Run::of(world.command("sh", &["-c", script, DOCKET]).spawn().unwrap()).ok();
    assert_is_report(&world.docket(&["audit", "all", "/dev/stdout", "--format=html"]).ok().stdout);

    let kept = shell(r#""$0" audit all /dev/stdout --format=html >> ../log && cat ../log"#).stdout;
    assert_is_report(&kept);
    assert_has(kept, "audit-review-decisions complete");

    let script = r#"mkfifo pipe.html; "$0" audit all pipe.html >&2 & cat pipe.html; wait $!"#;
    assert_is_report(&shell(script).stdout);
}
