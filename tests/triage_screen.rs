//! `docket triage` and `docket list` in a real terminal.

use serde_json::{Value, json};

use crate::support::*;

fn finding(world: &World, id: &str) -> Value {
    world.json(&["show", id])["finding"].take()
}

#[test]
fn one_key_decides_each_and_a_second_sitting_has_only_the_rest() {
    let world = World::new().with_debts(7);
    let mut terminal = Terminal::start(&world, &["triage"]);
    terminal.shows("7 of 7 to decide").shows("Put off Agreed, I'll cap it in a follow-up.");
    terminal.press("cfxsi").press("dIt is bounded upstream\r").shows("1 of 7 to decide");
    // It is on disk while the screen is still up.
    eventually("it is saved", || world.clone.join(".docket/decisions/r601.json").exists());
    assert_eq!(terminal.press("q").ends(), 0);
    assert_has(terminal.text(), "1 done, 1 confirmed, 2 dismissed, 1 snoozed");
    let kinds =
        ["r101", "r201", "r301", "r401"].map(|id| finding(&world, id)["judgment"]["kind"].take());
    assert_eq!(kinds, ["confirmed", "done", "dismissed", "snoozed"]);
    assert_eq!(finding(&world, "r601")["decision"]["reason"], "It is bounded upstream");
    assert_eq!(ids(&world.json(&["list", "--queued"])), ["r501"]);

    Terminal::start(&world, &["triage"]).shows("1 of 1 to decide").shows("r701");
}

#[test]
fn edits_are_saved_and_undo_takes_back_every_kind_of_answer() {
    let world = World::new().with_debts(2);
    let before = finding(&world, "r101");
    let answers = "t\u{15}Bound it\rpa\u{15}@keeper\rick";
    let mut terminal = Terminal::start(&world, &["triage"]);
    terminal.shows("r101").press(answers).shows("0 of 2");
    assert_eq!(terminal.press("q").ends(), 0);
    let edited = finding(&world, "r101");
    let fields = ["suggested_title", "priority", "owner", "queued"].map(|key| edited[key].clone());
    assert_eq!(json!(fields), json!(["Bound it", "LOW", "keeper", true]));

    world.docket(&["edit", "r101", "--reset"]).ok();
    world.docket(&["reopen", "r201"]).ok();
    let mut terminal = Terminal::start(&world, &["triage"]);
    terminal.shows("r101").press(answers).press("uuuuuu").shows("Nothing to undo.").shows("2 of 2");
    assert_eq!(terminal.press("q").ends(), 0);
    assert_eq!(finding(&world, "r101"), before);
    for folder in [".docket/edits", ".docket/decisions"] {
        assert_eq!(world.clone.join(folder).read_dir().into_iter().flatten().count(), 0);
    }
}

#[test]
fn it_filters_helps_resizes_and_opens_the_place() {
    let world = World::new().with_debts(3);
    for name in ["editor", "browser"] {
        world.program(name, &format!("echo \"$@\" > ../{name}.txt"));
    }
    world.set("EDITOR", "editor --wait");
    world.set("BROWSER", "browser");
    let mut terminal = Terminal::start(&world, &["triage"]);
    terminal
        .shows("r101")
        .press("/2.RS\r")
        .shows("1 with “2.RS”")
        .shows("r201")
        .press("eo")
        .shows("Opened https:");
    let read = |name| std::fs::read_to_string(world.path(name)).unwrap_or_default();
    assert_eq!(read("editor.txt"), format!("--wait +10 {}\n", world.clone.join("2.rs").display()));
    eventually("the browser has run", || read("browser.txt").contains("#discussion_r201"));

    terminal.press("?").shows("Undo the last answer").press("c\u{1b}[200~cfx\u{1b}[201~");
    terminal
        .resize(8, 3)
        .press("j ")
        .resize(160, 50)
        .shows("As reviewed")
        .shows("3 of 3 to decide");
    assert_eq!(terminal.press("q").ends(), 0);
    assert_eq!(ids(&world.json(&["list"])).len(), 3);
}

#[test]
fn an_interrupt_leaves_the_terminal_sound_and_the_answers_saved() {
    let world = World::new().with_debts(4);
    for (name, left) in [("", 3), ("INT", 2), ("TERM", 1)] {
        let mut terminal = Terminal::start(&world, &["triage"]);
        terminal.shows("to decide").press("f").shows(": done");
        match name {
            "" => _ = terminal.press("\u{3}"),
            name => signal(name, terminal.pid()),
        }
        assert_eq!((terminal.ends(), ids(&world.json(&["list"])).len()), (130, left));
    }
}

#[test]
fn an_answer_that_is_refused_says_so_and_stays_undecided() {
    let world = World::new().with_debts(1);
    world.write(".docket/decisions/r101.json", "{");
    let mut terminal = Terminal::start(&world, &["triage"]);
    terminal.shows("1 warning").press("c").shows("r101 was not saved").shows("1 of 1 to decide");
    assert_eq!(terminal.press("q").ends(), 2);
}

#[test]
fn a_comment_cannot_steer_the_terminal() {
    let world = World::new();
    let hostile = format!("{} \u{1b}[?1049l\u{1b}[2J\u{202E}\r\tend", DEFERRAL[0].1);
    world.github.put(world.merge_queue(1).thread(
        QUEUE_PATH,
        QUEUE,
        PUSH,
        &[("reviewer", &hostile), DEFERRAL[1]],
    ));
    world.audit();
    let mut terminal = Terminal::start(&world, &["triage"]);
    terminal.resize(120, 60).shows("Conversation").shows("[?1049l");
    assert!(terminal.emulator.screen().alternate_screen());
}

#[test]
fn a_list_on_a_terminal_is_a_table_that_fits() {
    let world = World::new().with_debts(2);
    world.docket(&["edit", "r201", "--title", &"長い title ".repeat(20)]).ok();
    let mut terminal = Terminal::start(&world, &["list"]);
    terminal.ends();
    let text = terminal.text();
    let [head, first, second] = [0, 1, 2].map(|at| text.lines().nth(at).unwrap());
    assert_eq!(head.find("PLACE"), first.split_once("1.rs:10").map(|it| it.0.chars().count()));
    assert!(
        second.contains("…")
            && second.contains("2.rs:10")
            && !terminal.emulator.screen().row_wrapped(2),
        "{text}"
    );
}
