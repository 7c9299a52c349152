//! Opens a finding in the user's browser or editor.

use std::path::{Component, Path};
use std::process::Command;

use docket_proto::Finding;

use super::Item;
use crate::report::is_web_address;

pub fn browse(finding: &Finding) -> Result<String, String> {
    let url = finding.url.as_deref().filter(|url| is_web_address(url)).ok_or("It has no link.")?;
    opener::open_browser(url).map_err(|_| format!("No browser would start. The link is {url}"))?;
    Ok(format!("Opened {url}"))
}

pub fn editor(Item { finding, root, .. }: &Item) -> Result<Command, String> {
    // The path of a pending finding is whatever its review says.
    let is_inside = |path: &&Path| path.components().all(|it| matches!(it, Component::Normal(_)));
    let path = finding.path.as_deref().map(Path::new).filter(is_inside).map(|path| root.join(path));
    let path = path.filter(|it| it.is_file()).ok_or("It names no file of this working tree.")?;
    let named = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|it| !it.trim().is_empty());
    let words = named
        .and_then(|it| if Path::new(&it).is_file() { Some(vec![it]) } else { shlex::split(&it) });
    let Some([program, options @ ..]) = words.as_deref() else {
        return Err("Set $EDITOR to your editor.".into());
    };

    let (mut command, line) = (Command::new(program), finding.line.unwrap_or(1));
    let place = format!("{}:{line}", path.display());
    command.args(options).current_dir(root);
    match Path::new(program).file_stem().and_then(|it| it.to_str()) {
        Some("code" | "codium" | "cursor") => command.args(["--goto", &place]),
        Some("subl" | "zed" | "hx") => command.arg(place),
        _ => command.arg(format!("+{line}")).arg(path),
    };
    Ok(command)
}
