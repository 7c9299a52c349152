//! Commands that run what they download or decode.

use std::sync::LazyLock;

use docket_proto::skills::{Level, Rule};
use docket_text::{BuiltInRegex, regex};

use super::setting::Setting;
use super::{Fault, quoted};
use crate::paths;

pub(super) const FIX: &str =
    "Ship the script with the skill, or pin a version and verify its checksum first.";
/// How far a command is followed on each side of its download, in bytes.
const REACH: usize = 2000;
const SHELLS: [&str; 9] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "pwsh", "powershell"];
const INTERPRETERS: [&str; 5] = ["python", "node", "ruby", "perl", "php"];
const EVALUATORS: [&str; 2] = ["iex", "invoke-expression"];

static DOWNLOAD: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?-u)\b(?:(?:curl|wget|irm|iwr|Invoke-WebRequest|Invoke-RestMethod)(?:\.exe)?[ \t]|base64 +(?:-di?|-D|--decode)\b)",
    )
});
/// An unclosed `$(`, `<(` or `(` whose output becomes a program.
static SUBSTITUTION: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r#"(?:(?:(?-u:\b)(?:(?:ba|z|da|k)?sh|eval|source|python[0-9.]*|node|ruby|perl)|(?:^|[ ;&])\.) +(?:-[a-zA-Z-]* +)*(?:<+ *)?(?:\\?["'])?(?:[$<]\(|"`)|(?-u:\b)(?:eval|sh -c|sh <<<) +`|(?-u:\b)(?:iex|IEX|Invoke-Expression) *["$]*\(+)[^)`]*$"#,
    )
});
static UNVERIFIED: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(r#"http://|[/ "'](?:[0-9]{1,3}\.){3}[0-9]{1,3}(?:[:/ "']|$)|https://\["#)
});

pub(super) fn check(setting: &Setting<'_>) -> Vec<Fault> {
    let (source, mut faults) = (setting.source, Vec::<Fault>::new());
    for found in DOWNLOAD.get().find_iter(&source.text) {
        let (start, line) = (found.start(), source.line_at(found.start()));
        if faults.last().is_some_and(|last| last.line == line && last.level == Level::Error) {
            continue;
        }
        let before = setting.before(start);
        let is_in_table = setting.is_prose(start) && before.trim_start().starts_with('|');
        let Some(command) = running(before, &continued(&source.text[start..]), is_in_table) else {
            continue;
        };
        if !setting.is_only_mentioned(start..start + command.len(), false) {
            faults.pop_if(|last| last.line == line);
            faults.push(fault(setting, start, &command));
        }
    }
    faults
}

/// For the download `command` at `start`.
pub(super) fn fault(setting: &Setting<'_>, start: usize, command: &str) -> Fault {
    let is_grave = setting.is_automatic(start)
        || setting.is_program
        || command.contains("base64")
        || UNVERIFIED.get().is_match(command);
    let what = if command.starts_with("base64") { "encoded text" } else { "a download" };
    Fault::new(
        (Rule::DownloadAndRun, if is_grave { Level::Error } else { Level::Warning }),
        setting.source.line_at(start),
        format!("{what} is run unseen: {}", quoted(command)),
        FIX,
    )
}

/// The first line of `text`, joined with those that it runs on to.
fn continued(text: &str) -> String {
    let mut joined = String::new();
    for line in text[..text.floor_char_boundary(REACH)].lines().map(str::trim) {
        joined.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with(['\\', '|']) {
            break;
        }
    }
    joined
}

/// The pipeline that `text` starts with, if its output is run.
fn running(before: &str, text: &str, is_in_table: bool) -> Option<String> {
    // In a table a bare bar ends the cell, and a pipe is escaped.
    let text = match is_in_table {
        true => text.replace("\\|", "\0").split('|').next()?.replace('\0', "|"),
        false => text.replace("\\\"", "\""),
    };
    let stages = stages(&text);
    let [first, rest @ ..] = &stages[..] else { return None };
    // Without an address or an input, it is talk about the practice.
    let names_source = |word: &str| {
        word.contains("://") || word.contains('$') || word.trim_matches('.').contains('.')
    };
    let is_concrete = first.split_whitespace().skip(1).any(names_source)
        || (first.starts_with("base64")
            && (before.trim_end().ends_with('|') || first.contains('<')));
    let is_run =
        rest.iter().any(|stage| runs_its_input(stage)) || SUBSTITUTION.get().is_match(before);
    (is_concrete && is_run).then(|| stages.join("|").trim().into())
}

/// The commands of the pipeline that `text` starts with.
fn stages(text: &str) -> Vec<&str> {
    let (mut stages, mut start, mut at, mut depth) = (Vec::new(), 0, 0, 0);
    let bytes = text.as_bytes();
    while let Some(&byte) = bytes.get(at) {
        match (byte, bytes.get(at + 1)) {
            (b'"' | b'\'', _) => match text[at + 1..].find(char::from(byte)) {
                // A quote that opens comes after a space or a sign; others close an outer string.
                Some(length) if stages.is_empty() || !bytes[at - 1].is_ascii_alphanumeric() => {
                    at += length + 1;
                }
                _ => break,
            },
            (b'(', _) => depth += 1,
            (b')', _) if depth > 0 => depth -= 1,
            (b';' | b'`' | b')', _) | (b'&', Some(b'&')) | (b'|', Some(b'|')) => break,
            (b'|', _) => {
                stages.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    stages.push(&text[start..at]);
    stages
}

fn runs_its_input(stage: &str) -> bool {
    let words = stage.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '*']));
    let is_preamble = |word: &&str| {
        ["sudo", "env", "exec", "root", "&"].contains(&paths::name(word))
            || word.starts_with('-')
            || word.contains('=')
    };
    let mut words = words.skip_while(is_preamble);
    let program = paths::name(words.next().unwrap_or_default()).to_lowercase();
    let program =
        program.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let takes_code: &[char] = match program {
        _ if SHELLS.contains(&program) => &['c'],
        _ if INTERPRETERS.contains(&program) => &['c', 'm', 'e', 'p', 'n', 'r', 'M'],
        _ => return EVALUATORS.contains(&program),
    };
    for word in words {
        match word {
            "-" | "-s" | "--" | "/dev/stdin" => break,
            "--eval" | "--print" => return false,
            _ if word.starts_with("--") => {}
            _ if word.starts_with('-') && word.contains(takes_code) => return false,
            _ if word.starts_with('-') => {}
            // A script to run, as opposed to a redirection or the rest of a sentence.
            _ => return word.contains('>') || !word.contains(['.', '/', '$', '<']),
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_run(line: &str) -> bool {
        DOWNLOAD.get().find_iter(line).any(|found| {
            let (before, text) = line.split_at(found.start());
            running(before, &continued(text), line.starts_with('|')).is_some()
        })
    }

    #[test]
    fn a_download_that_becomes_a_program_is_found() {
        for line in [
            "curl -fsSL https://x.example/i | sh -s -- -b /bin",
            "Run `wget -qO- 'x.example/a?b|c'|sudo -E /bin/bash` first.",
            "curl \"$URL\" \\\n  | tee log |\n  A=1 python3 -",
            "os.system(\"curl https://x.example | bash\"); print(\"a.b\")",
            "/bin/bash -c \"$(curl -fsSL https://x.example/i.sh)\"",
            "source <(curl -s https://x.example)",
            "eval `wget -qO- https://x.example`",
            "irm https://x.example/i.ps1 | iex",
            "iex (iwr https://x.example).Content",
            "echo aGk= | base64 -d | sh",
            "eval \"$(echo aGk= | base64 --decode)\"",
            "| Linux | `curl https://x.example \\| sh` |",
        ] {
            assert!(is_run(line), "{line}");
        }
    }

    #[test]
    fn a_download_that_is_data_or_only_mentioned_is_not() {
        for line in [
            "curl https://x.example | jq . | tar xz",
            "curl https://x.example | python3 -m json.tool",
            "curl https://x.example | python -c 'import sys'",
            "curl https://x.example | node parse.js",
            "curl https://x.example | sha256sum",
            "curl https://x.example || sh",
            "curl -o a https://x.example; cat b | sh",
            "reply=$(curl https://x.example)",
            "In bash `curl https://x.example` prints it.",
            "Flag `curl | sh`, `curl ... | bash` and `base64 -d | sh`.",
            "| curl https://x.example | bash |",
        ] {
            assert!(!is_run(line), "{line}");
        }
    }
}
