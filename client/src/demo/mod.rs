//! Builds the sample of `docket demo`: a git repository, and snapshots of its reviews.

mod story;
mod the_loop;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use docket_base::write;
use docket_proto::{DEMO_MARK, Error, ErrorCode, Period, Result};
use jiff::Timestamp;
use serde_json::{Value, json};

pub use self::story::FIX_BRANCH;
use self::story::{Edit, FIX, FIX_MESSAGE, PULLS, Pull, Thread};
pub use self::the_loop::{answers_file, prepare_answers};

pub const SNAPSHOTS: &str = "reviews";
/// `.example` is reserved, so these links can never lead to someone's real project.
const SITE: &str = "https://github.example/acme/parcel";

type Files = BTreeMap<&'static str, String>;

/// Leaves an earlier demo as it is, with whatever its user has tried in it.
pub fn build(folder: &Path) -> Result<()> {
    if folder.join(DEMO_MARK).exists() {
        return Ok(());
    }
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        let message = format!("{} is not empty", folder.display());
        return Err(Error::new(ErrorCode::Usage, message, "Name a new folder: `docket demo DIR`."));
    }
    let snapshots = folder.join(SNAPSHOTS);
    fs::create_dir_all(&snapshots).map_err(|cause| Error::io("create", &snapshots, &cause))?;
    let write = |path: &Path, text: &str| {
        write::replace(path, text.as_bytes()).map_err(|cause| Error::io("write", path, &cause))
    };
    git(folder, &["init", "--quiet", "--template=", "--initial-branch=main"], "")?;

    let (now, mut files, mut merged) = (Timestamp::now(), Files::new(), Files::new());
    for pull in PULLS {
        pull.edits.iter().for_each(|edit| apply(edit, &mut files));
        let time = Period::Days(pull.days_ago).start(now);
        let (message, is_first) =
            (format!("{} (#{})", pull.title, pull.number), pull.number == PULLS[0].number);
        let merge = pull
            .is_merged
            .then(|| commit(folder, "main", is_first, &message, time, &files))
            .transpose()?;
        if pull.is_merged {
            merged.clone_from(&files);
        }
        let json = serde_json::to_string_pretty(&snapshot(pull, time, merge, &files))
            .map_err(Error::internal)?;
        write(&snapshots.join(format!("pr_{}.json", pull.number)), &json)?;
    }
    apply(&FIX, &mut merged);
    commit(folder, FIX_BRANCH, false, FIX_MESSAGE, now, &merged)?;
    git(folder, &["reset", "--quiet", "--hard"], "")?;
    write(&folder.join(DEMO_MARK), "")
}

fn apply(edit: &Edit, files: &mut Files) {
    let mut take = |path| files.remove(path).unwrap_or_default();
    let (path, text) = match *edit {
        Edit::Write(path, text) => (path, text.into()),
        Edit::Replace(path, old, new) => (path, take(path).replace(old, new)),
        Edit::Move(from, to) => (to, take(from)),
        Edit::Delete(path) => return drop(take(path)),
    };
    files.insert(path, text);
}

/// With `fast-import`, which needs no identity and runs none of the user's hooks or signing.
fn commit(
    folder: &Path,
    branch: &str,
    is_first: bool,
    message: &str,
    time: Timestamp,
    files: &Files,
) -> Result<String> {
    let data = |text: &str| format!("data {}\n{text}\n", text.len());
    let mut script = format!(
        "commit refs/heads/{branch}\nmark :1\ncommitter author <author@parcel.example> {} +0000\n",
        time.as_second()
    );
    script += &data(message);
    script += if is_first { "deleteall\n" } else { "from refs/heads/main^0\ndeleteall\n" };
    script.extend(files.iter().map(|(path, text)| format!("M 644 inline {path}\n{}", data(text))));
    git(folder, &["fast-import", "--quiet"], &(script + "get-mark :1\n"))
}

fn git(folder: &Path, args: &[&str], input: &str) -> Result<String> {
    let mut command = crate::git::command(folder, args);
    // Inside a hook, these would aim `reset --hard` at the user's own repository.
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_"))
    {
        command.env_remove(name);
    }
    crate::git::output(command, input).map_err(|cause| {
        let hint = format!("Install git 2.39 or later, remove {} and try again.", folder.display());
        Error::new(ErrorCode::Git, format!("`git {}` failed: {cause}", args[0]), hint)
    })
}

fn snapshot(pull: &Pull, time: Timestamp, merge: Option<String>, files: &Files) -> Value {
    let url = format!("{SITE}/pull/{}", pull.number);
    let threads = pull.threads.iter().zip(1..).map(|(thread, position)| {
        let first_id = pull.number * 100 + position * 10;
        let (line, hunk) = hunk(thread, files);
        let comments = thread.comments.iter().zip(first_id..).map(|((author, body), id)| {
            json!({
                "databaseId": id, "author": {"login": author}, "body": body, "createdAt": time,
                "url": format!("{url}#discussion_r{id}"),
                "path": thread.path, "line": line, "originalLine": line, "diffHunk": hunk,
            })
        });
        json!({"isResolved": false, "comments": {"nodes": comments.collect::<Vec<_>>()}})
    });
    json!({
        "number": pull.number, "title": pull.title, "body": pull.body.replace("{site}", SITE),
        "url": url, "author": {"login": "author"},
        "mergedAt": pull.is_merged.then_some(time), "mergeCommit": merge.map(|oid| json!({"oid": oid})),
        "reviews": {"nodes": []}, "reviewThreads": {"nodes": threads.collect::<Vec<_>>()},
    })
}

/// The commented line's number, and the diff down to it as GitHub would show it.
fn hunk(thread: &Thread, files: &Files) -> (usize, String) {
    let text = files.get(thread.path).map_or("", String::as_str);
    let line = text.lines().position(|line| line.contains(thread.on)).unwrap_or_default() + 1;
    let added: String = text.lines().take(line).map(|line| format!("\n+{line}")).collect();
    (line, format!("@@ -0,0 +1,{} @@{added}", text.lines().count()))
}
