//! Whatever git does, a settled answer equals that of an empty index.

use super::*;

const NAMES: [&str; 4] = ["queue", "cache", "parser", "ledger"];
const MESSAGES: [&str; 5] =
    ["Tidy", "Fixes r101", "Follow-up to #2", "Cap the queue", "Fixes r301"];

/// Each number is taken modulo what there is to choose from.
#[derive(Clone, Copy, Debug)]
struct Move {
    kind: usize,
    file: usize,
    place: usize,
    /// A question about one file settles only that, and leaves the rest in doubt for the next move.
    asks_all: bool,
}

fn code(name: &str) -> String {
    QUEUE.replace("waiting", &format!("{name}_items")).replace("upload", name)
}

impl Move {
    fn make(self, world: &mut World, turn: usize) {
        let pick = |listed: String, at: usize| {
            let all: Vec<_> = listed.lines().collect();
            all.get(at % all.len().max(1)).map(ToString::to_string)
        };
        let recent = |options: &[&str]| {
            let listed = world.git(&[&["rev-list", "--max-count=12"], options].concat());
            pick(listed, self.place).unwrap()
        };
        let attempt = |verb: &str, args: &[&str]| {
            let author = ["-c", "user.name=author", "-c", "user.email=author@widgets.example"];
            let mut git = world.command("git", &[&author[..], &[verb], args].concat());
            if !git.output().unwrap().status.success() {
                world.command("git", &[verb, "--abort"]).output().unwrap();
                world.git(&["reset", "--quiet", "--hard"]);
            }
        };
        let message = MESSAGES[(self.place + self.file) % MESSAGES.len()];
        let Some(path) = pick(world.git(&["ls-files", "src"]), self.file) else {
            return drop(world.git(&["switch", "--quiet", "--detach", "main"]));
        };
        let text = fs::read_to_string(world.clone.join(&path)).unwrap();
        let mut lines: Vec<_> = text.lines().map(|line| format!("{line}\n")).collect();
        let (at, new_path) = (self.place % lines.len(), format!("src/moved{turn}.rs"));
        match self.kind {
            0 | 1 => lines.insert(at, format!("// Remark {turn}.\n")),
            2 => lines[at] = format!("        ensure_capacity({turn});\n"),
            3 => lines.retain(|line| !line.contains("push_back")),
            4 => return drop(world.commit(message, &[(&path, ""), (&new_path, &text)])),
            5 => return drop(world.commit(message, &[(&path, "")])),
            6 | 7 => {
                return drop(world.git(&["switch", "--quiet", "--detach", &recent(&["--all"])]));
            }
            8 => return attempt("revert", &["--no-edit", &recent(&["HEAD"])]),
            9 => return attempt("rebase", &[&recent(&["--all"])]),
            10 => return attempt("merge", &["--no-ff", "--no-edit", &recent(&["--all"])]),
            _ => {
                let tree = world.path(&format!("tree{turn}"));
                world.git(&["worktree", "add", "--quiet", "--detach", tree.to_str().unwrap()]);
                return world.clone = tree;
            }
        }
        world.commit(message, &[(&path, &lines.concat())]);
    }
}

#[test]
fn answers_after_commits_switches_rebases_reverts_and_worktrees_equal_those_of_an_empty_index() {
    let mut world = World::new();
    // History is stored in parts of 128 commits, and the moves should cross the end of one.
    world.long_history(120);
    for (name, number) in NAMES.into_iter().zip(1..) {
        let (path, code) = (format!("src/{name}.rs"), code(name));
        let merge = world.commit(&format!("Add the {name} (#{number})"), &[(&path, &code)]);
        let request = format!("`{name}_items` has no bound. Call `ensure_capacity` here.");
        let thread = [("reviewer", &*request), DEFERRAL[1]];
        world.github.put(Pull::merged(number, &merge).thread(&path, &code, "push_back", &thread));
    }
    world.write(".git/info/exclude", ".docket\n");
    assert_eq!(ids(&world.audit()).len(), NAMES.len());

    let any_move = (0..12_usize, 0..8_usize, 0..60_usize, any::<bool>())
        .prop_map(|(kind, file, place, asks_all)| Move { kind, file, place, asks_all });
    let mut verdicts = std::collections::BTreeSet::new();
    for (turn, next) in draws(40, any_move).into_iter().enumerate() {
        next.make(&mut world, turn);
        world.git(&["branch", &format!("turn{turn}")]);
        let path = format!("src/{}.rs", NAMES[next.file % NAMES.len()]);
        let question = ["list", "--all", if next.asks_all { "." } else { &path }, "--json"];
        let ask = || {
            let run = world.docket(&question);
            if run.status == Some(2) { json!(run.stderr) } else { run.json()["findings"].take() }
        };
        let fresh = world.with_empty_index(|| {
            world.docket(&["sync", "all"]).ok();
            ask()
        });
        assert_eq!(ask(), fresh, "turn {turn}, {next:?}");
        verdicts.extend(
            fresh.as_array().into_iter().flatten().map(|it| it["classification"].to_string()),
        );
    }
    assert!(verdicts.len() > 1, "the moves changed no verdict: {verdicts:?}");
}

#[test]
fn thousands_of_stored_commits_give_the_answers_of_an_empty_index() {
    let world = World::new();
    // The summaries of the first 2,048 share a row.
    let commits = world.long_history(2300);
    world.write(".git/info/exclude", ".docket\n");
    world.defer_at_step(1, &commits, 10);
    world.audit();

    for (number, step, head) in [(2, 200, 2299), (3, 2100, 2299), (4, 1500, 1900)] {
        world.git(&["switch", "--quiet", "--detach", &commits[head]]);
        world.defer_at_step(number, &commits, step);
        world.docket(&["sync", "all", "--full"]).ok();
        let findings = world.json(&["audit", "all", "--offline"])["findings"].take();
        assert_eq!(findings.as_array().unwrap().len() as u64, number);
        assert_eq!(findings, world.findings_from_scratch(), "#{number}");
    }
}
