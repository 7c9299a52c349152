//! Disks that are full or read-only. Each refusal changes nothing, and passes with its cause.

use std::os::unix::fs::PermissionsExt;

use super::*;

const DOCKET: &str = env!("CARGO_BIN_EXE_docket");
const WRITES: [&[&str]; 3] = [
    &["dismiss", "r101", "--reason", "Bounded upstream"],
    &["conventions", "approve", "Tabs"],
    &["gate", "record", "review.json"],
];

/// A project that is ready for each of [`WRITES`], with no daemon running.
fn project() -> World {
    let world = World::with_debt();
    world.audit();
    offer_for_review(&world, &["Tabs".into()]);
    world.write(".auto-context/changelog.jsonl", "");
    world.write("review.json", &submission("first").to_string());
    world.docket(WRITES[2]).ok();
    world.write("review.json", &submission("second").to_string());
    world.docket(&["daemon", "stop"]).ok();
    world
}

fn assert_writes_are_refused(world: &World, cause: &str) {
    let before = tree(&world.clone);
    for write in WRITES {
        let run = world.docket(write);
        assert!(matches!(run.status, Some(2 | 3)), "{run:?}");
        assert_has(run.stdout + &run.stderr, cause);
        assert!(tree(&world.clone) == before, "{write:?} changed a file");
    }
}

fn assert_writes_are_applied_once(world: &World) {
    for write in WRITES {
        world.docket(write).ok();
    }
    assert_has(read(world, ".docket/decisions/r101.json"), "Bounded upstream");
    for name in ["conventions.json", "changelog.jsonl"] {
        assert_eq!(stored_texts(world, name), ["Tabs"]);
    }
    assert_eq!(world.json(&["gate", "list"])["runs"][0]["gate_entries"], 2);
}

fn set_folder_modes(folder: &Path, mode: u32) {
    fs::set_permissions(folder, fs::Permissions::from_mode(mode)).unwrap();
    let inside = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    inside.filter(|path| path.is_dir()).for_each(|path| set_folder_modes(&path, mode));
}

/// Root may write anywhere, unless it gives that right up.
fn bound_by_permissions(world: &World, args: &[&str]) -> Run {
    if !rustix::process::geteuid().is_root() {
        return world.docket(args);
    }
    let args = [&["--bounding-set=-dac_override", "--inh-caps=-all", DOCKET], args].concat();
    Run::of(world.command("setpriv", &args).spawn().expect("as root, this test needs setpriv"))
}

#[test]
fn a_read_only_project_is_read_and_audited_but_not_changed() {
    let world = project();
    bound_by_permissions(&world, &["daemon", "start"]).ok();
    set_folder_modes(&world.clone, 0o555);
    assert_writes_are_refused(&world, "Permission denied");
    world.github.put(Pull::open(2).thread(QUEUE_PATH, QUEUE, PUSH, DEFERRAL));
    world.docket(&["sync"]).ok();
    let audit = bound_by_permissions(&world, &["audit", "all", "../report.md", "--json"]);
    assert_eq!(ids(&audit.ok().json()), ["r101", "r201"]);
    assert_has(world.docket(&["conventions", "list"]).ok().stdout, "Tabs");

    set_folder_modes(&world.clone, 0o755);
    assert_writes_are_applied_once(&world);
}

#[test]
fn a_read_only_state_folder_is_named_and_its_index_is_kept() {
    let world = project();
    set_folder_modes(&world.path("state"), 0o500);
    bound_by_permissions(&world, &["list"]).refuses("/state/", "permissions");
    set_folder_modes(&world.path("state"), 0o700);
    assert_eq!(ids(&world.json(&["list"]))[0], "r101");
}

/// A limit on the size of files stands in for a full disk. Only Linux can move another's limit.
#[cfg(target_os = "linux")]
mod full {
    use rustix::process::{Resource, Rlimit, getrlimit, prlimit};

    use super::*;

    /// Gives a way to set how far into any file the daemon may write.
    fn start_with_quota(world: &World) -> impl Fn(Option<u64>) + use<> {
        let script = "trap '' XFSZ; exec \"$0\" daemon start";
        Run::of(world.command("sh", &["-c", script, DOCKET]).spawn().unwrap()).ok();
        let daemon = process(start(world));
        move |bytes| {
            let usual = getrlimit(Resource::Fsize);
            let limit = Rlimit { current: bytes.or(usual.current), ..usual };
            prlimit(Some(daemon), Resource::Fsize, limit).unwrap();
        }
    }

    #[test]
    fn the_projects_files_stay_whole_and_the_same_commands_work_later() {
        let world = project();
        let quota = start_with_quota(&world);
        world.docket(&["list"]).ok();
        quota(Some(20));
        assert_writes_are_refused(&world, "File too large");
        assert_has(world.docket(&["gate", "list"]).ok().stdout, "first");
        assert_has(world.docket(&["conventions", "list"]).ok().stdout, "Tabs");
        quota(None);
        assert_writes_are_applied_once(&world);
    }

    /// Runs docket itself with no room for more than a kilobyte in any file.
    fn without_room(world: &World, args: &[&str]) -> Run {
        let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" \"$@\"";
        Run::of(world.command("sh", &[&["-c", script, DOCKET], args].concat()).spawn().unwrap())
    }

    #[test]
    fn the_users_own_hook_stays_whole() {
        let world = World::new();
        let hook = world.clone.join(".git/hooks/post-checkout");
        let own = format!("#!/bin/sh\n{}", "echo checked out\n".repeat(200));
        world.write(&hook, &own);
        fs::set_permissions(&hook, fs::Permissions::from_mode(0o750)).unwrap();
        let files = || fs::read_dir(hook.parent().unwrap()).unwrap().count();
        for command in [["install", "git-hooks"], ["uninstall", "git-hooks"]] {
            let before = (fs::read(&hook).unwrap(), files());
            without_room(&world, &command).refuses("File too large", "");
            assert_eq!((fs::read(&hook).unwrap(), files()), before);
            world.docket(&command).ok();
        }
        assert_eq!(fs::read_to_string(&hook).unwrap(), own);
        assert_eq!(hook.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }

    #[test]
    fn a_hook_that_is_a_program_is_not_moved_away() {
        let (world, own) = (World::new(), "#!/usr/bin/env python3\n");
        world.write(".git/hooks/post-checkout", own);
        let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" install git-hooks";
        let run = Run::of(world.command("sh", &["-c", script, DOCKET]).spawn().unwrap());
        run.refuses("File too large", "");
        assert_eq!(read(&world, ".git/hooks/post-checkout"), own);
    }

    #[test]
    fn an_earlier_report_and_the_agents_settings_stay_whole() {
        let world = World::with_debt();
        world.docket(&["audit", "all", "report.html"]).ok();
        world.write(".claude/settings.json", "{ \"theme\": \"dark\" }\n");
        for (command, file) in [
            (&["audit", "all", "report.html"][..], "report.html"),
            (&["install", "claude"], ".claude/settings.json"),
        ] {
            let before = read(&world, file);
            assert_has(without_room(&world, command).exits(2).stderr, "File too large");
            assert_eq!(read(&world, file), before);
        }
    }

    #[test]
    fn the_same_daemon_syncs_again_once_there_is_room() {
        let world = World::with_debt();
        let (quota, merge) = (start_with_quota(&world), world.git(&["rev-parse", "HEAD"]));
        let (daemon, mut refusals) = (world.daemon_pid(), 0);
        world.audit();
        for (share, number) in draws(6, 0.0..1.0_f64).into_iter().zip(2..) {
            let pull = Pull::merged(number, &merge).updated(days_ago(0));
            world.github.put(pull.comment("reviewer", &"Fine. ".repeat(5000)));
            let size = world.path("state/index/index.redb").metadata().unwrap().len();
            quota(Some((share.powi(3) * size as f64) as u64));
            let run = world.docket(&["sync"]);
            if run.status != Some(0) {
                assert_has(run.stderr, "free space");
                refusals += 1;
            }
            quota(None);
            assert_eq!(world.json(&["sync"])["coverage"]["merged_pulls"], number);
        }
        assert!(refusals > 0);
        let audit = world.audit();
        assert_eq!((ids(&audit), &audit["warnings"]), (vec!["r101"], &json!([])));
        assert_eq!(world.daemon_pid(), daemon);
    }

    #[test]
    fn folders_that_were_made_meanwhile_still_come_to_be_ignored() {
        let world = World::with_debt();
        let quota = start_with_quota(&world);
        world.docket(&["sync"]).ok();
        world.docket(&["list"]).ok();
        let commands = [&["audit"][..], &["conventions", "add", "Tabs"]];
        quota(Some(0));
        let [_, refused] = commands.map(|command| world.docket(command));
        refused.refuses("File too large", "");
        quota(None);
        for command in commands {
            world.docket(command).ok();
        }
        for private in [".docket/out/report.md", ".auto-context/session-log.jsonl"] {
            world.git(&["check-ignore", private]);
        }
    }
}
