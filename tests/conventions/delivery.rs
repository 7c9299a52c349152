//! CLAUDE.md, AGENTS.md and the rule files.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use super::{Project, sample, tree};
use crate::support::assert_has;

#[test]
fn the_sample_files_get_the_sample_block() {
    let project = Project::sample();
    for case in ["no-markers", "other-tool", "space-after-end", "lone-start"] {
        project.write("CLAUDE.md", &sample(&format!("claude-md/{case}.before.md")));
        let reply = project.start("s-13");
        assert_eq!(project.read("CLAUDE.md"), sample(&format!("claude-md/{case}.after.md")));
        assert_eq!(reply.get("systemMessage").is_some(), case == "lone-start");
    }
    assert_has(&project.start("s-13")["systemMessage"], "start on line 3");
    assert_has(project.run(&["status"]).ok().stderr, "start on line 3");
    assert_has(project.run(&["deliver"]).exits(2).stderr, "start on line 3");
}

#[test]
fn a_setting_chooses_the_files() {
    let project = Project::sample();
    let choose =
        |files| project.write(".docket/config.toml", &format!("[conventions]\nwrite_to = {files}"));
    let is_current = |file| project.read(file).contains("- Run tests with: pnpm test");
    choose("['AGENTS.md']");
    project.run(&["deliver"]).ok();
    assert!(is_current("AGENTS.md") && !is_current("CLAUDE.md"));
    assert_has(
        project.run(&["status"]).ok().stderr,
        "CLAUDE.md holds a block that docket does not",
    );

    choose("['../CLAUDE.md']");
    assert_has(&project.start("s-13")["systemMessage"], "config.toml:2");
    assert!(!is_current("CLAUDE.md"));
    choose("['CLAUDE.md', 'AGENTS.md']");
    project.start("s-13");
    assert!(is_current("AGENTS.md") && is_current("CLAUDE.md"));
}

#[test]
fn a_link_and_its_target_s_permissions_stay() {
    let project = Project::sample();
    let (link, target) = (project.clone.join("CLAUDE.md"), project.clone.join("AGENTS.md"));
    fs::rename(&link, &target).unwrap();
    fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
    symlink("AGENTS.md", &link).unwrap();
    project.start("s-13");
    assert_eq!(project.read("AGENTS.md"), sample("expected/CLAUDE.after-session-start.md"));
    assert!(link.is_symlink());
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(project.run(&["status"]).ok().stderr, "");
}

#[test]
fn no_link_leads_a_write_out_of_the_project() {
    let project = Project::sample();
    let outside = project.path("outside");
    project.write(outside.join("auto-context-theirs.md"), "[]");
    let (before, git_config) = (tree(&outside), project.read(".git/config"));
    for (link, target) in [
        ("CLAUDE.md", "../outside/auto-context-theirs.md"),
        ("CLAUDE.md", "../outside/new.md"),
        ("CLAUDE.md", ".git/config"),
        ("CLAUDE.md", "CLAUDE.md"),
        (".claude/rules", "../../outside"),
        (".auto-context/session-log.jsonl", "../../outside/auto-context-theirs.md"),
        (".auto-context/conventions.json", "../../outside/auto-context-theirs.md"),
        (".auto-context", "../outside"),
    ] {
        let (path, aside) = (project.clone.join(link), project.path("aside"));
        fs::rename(&path, &aside).unwrap();
        symlink(target, &path).unwrap();
        assert_has(&project.start("s-13")["systemMessage"], "link");
        fs::remove_file(&path).unwrap();
        fs::rename(&aside, &path).unwrap();
    }
    assert_eq!((tree(&outside), project.read(".git/config")), (before, git_config));
}

#[test]
fn reset_asks_and_then_takes_only_what_is_docket_s() {
    let project = Project::sample();
    project.write(".docket/config.toml", "conventions.write_to = ['CLAUDE.md', 'AGENTS.md']");
    project.start("s-13");
    let before = project.files();
    for answer in ["", "\n", "no\n"] {
        assert_has(
            project.typing(answer, &["conventions", "reset"]).exits(2).stderr,
            "nothing was",
        );
    }
    assert_eq!(project.files(), before);

    project.typing("y\n", &["conventions", "reset"]).ok();
    let left: Vec<_> = project.files().into_keys().map(|it| it.display().to_string()).collect();
    assert_eq!(left, [".claude/rules/team.md", ".docket/config.toml", "CLAUDE.md"]);
    let rest =
        "# Sample shop\n\nA small storefront.\n\n\n## Releases\n\nReleases are cut from main.\n";
    assert_eq!(project.read("CLAUDE.md"), rest);

    let broken = sample("claude-md/lone-start.before.md");
    project.write("CLAUDE.md", &broken);
    assert_has(project.run(&["reset", "--yes"]).ok().stderr, "line 3");
    assert_eq!(project.read("CLAUDE.md"), broken);
}

#[test]
fn a_stage_is_read_in_any_case_or_named() {
    let project = Project::empty();
    let rules =
        r#"[{"text": "Tabs", "stage": "Active"}, {"text": "Short names", "stage": "live"}]"#;
    project.store("conventions.json", rules);
    project.run(&["deliver"]).ok();
    assert_has(project.read("CLAUDE.md"), "- Tabs");
    assert_has(project.run(&["status"]).stderr, "unknown stage live");
}
