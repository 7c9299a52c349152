//! A download that is kept in a file or a variable, and run further down.

use std::sync::LazyLock;

use docket_text::{BuiltInRegex, regex};

use crate::defects::setting::Setting;
use crate::defects::{Fault, download};
use crate::paths;

/// How far below its download a command is looked for, in bytes.
const REACH: usize = 2000;
const RUNNERS: [&str; 12] = [
    "sh",
    "bash",
    "zsh",
    "source",
    ".",
    "python",
    "python3",
    "node",
    "ruby",
    "perl",
    "pwsh",
    "powershell",
];

static DOWNLOAD: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r"(?-u:\b)(?:(?:curl|wget|iwr|Invoke-WebRequest) |urlretrieve\(|requests\.get\(|urlopen\(|[Dd]ownload +[`<]?https?://)",
    )
});
static SAVED_AS: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(
        r#"(?: -[a-zA-Z]*[oO] +|--output(?:-document)?[ =]|-OutFile | > *|", *| (?:to|as) `)["']?([^-\s"'`;&|)][^\s"'`;&|)]*)"#,
    )
});
static ADDRESS: LazyLock<BuiltInRegex> = LazyLock::new(|| regex(r#"https?://[^\s"'`;&|)?>]+"#));
static VARIABLE: LazyLock<BuiltInRegex> =
    LazyLock::new(|| regex(r#"([A-Za-z_][A-Za-z0-9_]*) ?= ?"?(?:\$\(|`|[a-z.]*)$"#));
static VERIFIED: LazyLock<BuiltInRegex> = LazyLock::new(|| {
    regex(r"(?i-u)sha(?:256|512)|shasum|checksum|gpg [ -~]*verify|cosign verify|minisign")
});

pub(super) fn check(setting: &Setting<'_>) -> Vec<Fault> {
    let text = &setting.source.text;
    let download = DOWNLOAD.get();
    let faults = download.find_iter(text).filter_map(|found| {
        let start = found.start();
        let below = &text[start..text.floor_char_boundary(start + REACH)];
        let command =
            setting.with_continuation(below).split(['|', ';']).next()?.split("&&").next()?;
        let address =
            ADDRESS.get().find(command).map(|it| it.as_str().trim_end_matches(['.', ',']));
        if address
            .is_some_and(|it| ["//localhost", "//127.0.0.1"].iter().any(|own| it.contains(own)))
        {
            return None;
        }
        let saved = SAVED_AS.get().captures(command).map(|it| it.extract::<1>().1[0]);
        let file = saved.or(address).map(paths::name).filter(|it| it.len() > 1);
        let variable =
            VARIABLE.get().captures(setting.before(start)).map(|it| it.extract::<1>().1[0]);
        let after = command.find("://").unwrap_or(command.len());
        let run = match variable {
            Some(name) => evaluation(&below[after..], name),
            None => execution(&below[after..], file?),
        }?;
        let run = start + after + run;
        let is_excused = VERIFIED.get().is_match(&text[start..run])
            || [start, run].iter().any(|&at| setting.is_only_mentioned(at..at + 1, false));
        (!is_excused).then(|| download::fault(setting, start, command.trim()))
    });
    faults.collect()
}

/// Where `text` runs the file `name`.
fn execution(text: &str, name: &str) -> Option<usize> {
    let is_edge = |c: char| c.is_whitespace() || "\"'`;&|()[],".contains(c);
    let runs = |&at: &usize| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let word = before.rsplit(is_edge).next().unwrap_or_default();
        let lead = before[..before.len() - word.len()].rsplit(['\n', '`', ';', '&']).next();
        let mut words = lead.unwrap_or_default().rsplit(is_edge).filter(|it| !it.is_empty());
        let program = words.find(|it| !it.starts_with('-') && *it != "sudo");
        let is_whole = after.chars().next().is_none_or(is_edge)
            && (word.is_empty() || word.ends_with('/') && !word.contains("://"));
        is_whole
            && program
                .map_or(!word.is_empty(), |it| RUNNERS.contains(&paths::name(it)) || it == "+x")
    };
    text.match_indices(name).map(|(at, _)| at).find(runs)
}

/// Where `text` runs what the variable `name` holds.
fn evaluation(text: &str, name: &str) -> Option<usize> {
    let shell = [format!("${name}"), format!("${{{name}}}")].into_iter().flat_map(|it| {
        [
            format!("eval \"{it}\""),
            format!("eval {it}"),
            format!("sh -c \"{it}\""),
            format!("\"{it}\" | sh"),
            format!("\"{it}\" | bash"),
        ]
    });
    let others = ["exec", "eval"]
        .into_iter()
        .flat_map(|call| [")", ".", ","].map(|end| format!("{call}({name}{end}")));
    shell.chain(others).filter_map(|form| text.find(&form)).min()
}
