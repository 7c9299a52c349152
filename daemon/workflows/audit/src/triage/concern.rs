//! A comment without the badges and boilerplate that bots wrap it in.

use std::sync::LazyLock;

use docket_text::markup::{self, Kind};
use regex::Regex;

use super::marker::BADGE;
use super::text::regex;

static FOOTER: LazyLock<Regex> = LazyLock::new(|| {
    let lines = [
        r"Useful\? React with",
        r"(?:> )?‼️ \*\*IMPORTANT",
        r"> (?:Carefully review the code|Ensure that it accurately)",
        r"✅ (?:Addressed|Resolved|Confirmed)",
        r#"<(?:p|div)?>? *<?a href="https://(?:www\.)?(?:cursor\.com|app\.greptile\.com)"#,
        r"\[Fix in (?:Cursor|Web)\]",
        r"(?:<su[bp]>|_)(?:Reviewed by|Was this|Did we get this|Copilot uses AI|Source: )",
    ];
    regex(&format!(r"(?m)^(?:{})[^\n]*\n?", lines.join("|")))
});

/// Parts of the summaries of `<details>` that speak to a machine, or of how the bot works.
const BOILERPLATE: [&str; 8] = [
    "prompt for",
    "prompt to fix",
    "analysis chain",
    "learnings",
    "🧰 tools",
    "committable suggestion",
    "extended reasoning",
    "additional locations",
];

pub fn without_boilerplate(body: &str) -> String {
    let mut concern = String::with_capacity(body.len());
    // How deep the text is in a boilerplate block, counting that block.
    let mut hidden = 0_usize;
    let mut in_locations = false;
    for block in markup::blocks(body.trim()) {
        match block.kind {
            Kind::Open(summary) if hidden > 0 || is_boilerplate(summary) => hidden += 1,
            Kind::Close if hidden > 0 => hidden -= 1,
            Kind::Comment => in_locations = block.source.contains("LOCATIONS START -->"),
            Kind::Fence if hidden > 0 && block.source.contains("```suggestion") => {
                concern.push_str(block.source);
                concern.push('\n');
            }
            _ if hidden > 0 || in_locations => {}
            Kind::Text => {
                let is_head = concern.is_empty();
                let text = if is_head { block.source.trim_start() } else { block.source };
                let text = BADGE.replace_all(text, "");
                push_prose(&mut concern, &FOOTER.replace_all(&text, ""));
            }
            Kind::Fence | Kind::Open(_) | Kind::Close => concern.push_str(block.source),
        }
    }
    concern.trim().to_owned()
}

fn is_boilerplate(summary: &str) -> bool {
    let summary = summary.to_lowercase();
    BOILERPLATE.iter().any(|part| summary.contains(part))
}

/// Appends text, closing the gaps that removed parts leave.
fn push_prose(concern: &mut String, text: &str) {
    for line in text.split_inclusive('\n') {
        let follows_gap = concern.ends_with("\n\n") || concern.ends_with("\n\r\n");
        if !(follows_gap && line.trim().is_empty()) {
            concern.push_str(line);
        }
    }
}
