//! Completions, man pages and the command reference.

use std::fs;

use super::run;
use crate::support::*;

#[test]
fn the_command_reference_is_current() {
    assert_current("docs/commands.md", &World::new().docket(&["manual"]).ok().stdout);
}

#[test]
fn every_argument_is_explained() {
    let reference = World::new().docket(&["manual"]).ok().stdout;
    assert_eq!(reference.lines().find(|row| row.ends_with("|  |")), None);
}

#[test]
fn bash_completes_commands_options_and_values() {
    let world = World::new();
    world.write("script", &world.docket(&["completions", "bash"]).ok().stdout);
    let complete = |words: &[&str]| {
        let script = r#". ./script; COMP_WORDS=(docket "$@") COMP_CWORD=$#
            _docket docket "${COMP_WORDS[$#]}" "${COMP_WORDS[$#-1]}"; echo "${COMPREPLY[*]}""#;
        run(&world, "bash", &[&["-c", script, "bash"], words].concat()).ok().stdout
    };
    assert_eq!(complete(&["doc"]), "doctor\n");
    assert_eq!(complete(&["audit", "--fail"]), "--fail-on\n");
    assert_eq!(complete(&["audit", "--format", "s"]), "sarif\n");
    assert_eq!(complete(&["manu"]), "\n");
    for shell in ["zsh", "fish", "elvish", "PowerShell"] {
        assert_has(world.docket(&["completions", shell]).ok().stdout, "fail-on");
    }
    assert_has(&world.json(&["completions", "zsh"])["text"], "#compdef docket");
    assert!(!world.path("state").exists());
}

#[test]
fn every_command_has_a_dated_man_page() {
    let world = World::new();
    world.set("SOURCE_DATE_EPOCH", "86400");
    world.docket(&["-C", "..", "manual", "--man", "clone/man"]).ok();
    let page = |name: &str| fs::read_to_string(world.clone.join(format!("man/{name}.1"))).unwrap();
    let reference = world.docket(&["manual"]).ok().stdout;
    let commands: Vec<_> = reference.lines().filter_map(|it| it.strip_prefix("## ")).collect();
    assert!(commands.contains(&"docket daemon stop"));
    for command in &commands {
        assert_has(page(&command.replace(' ', "-")), "1970-01-02");
    }
    assert_eq!(fs::read_dir(world.clone.join("man")).unwrap().count(), commands.len() + 2);

    let usage = run(&world, env!("CARGO_BIN_EXE_docketd"), &["--help"]).ok().stdout;
    let words = usage.split(|c: char| !c.is_ascii_alphabetic() && !"-_".contains(c));
    for word in words.filter(|word| word.starts_with("--") || word.starts_with("DOCKET_")) {
        assert_has(page("docketd").replace('\\', ""), word);
    }
}
