//! `docket search`

use docket_proto::{Result, SearchHit, SearchParams, counted};
use jiff::Timestamp;

use super::Context;
use super::arguments::{RepoArg, parse_pull};
use crate::terminal::{self, BOLD, CAUTION, DIM, PLACE, PLAIN, Screen};
use crate::{Status, connection, wording};

#[derive(clap::Args)]
pub struct Args {
    /// Words that a conversation must all hold, in any letter case and form
    #[arg(required = true)]
    text: Vec<String>,

    /// Only conversations in which this login spoke
    #[arg(long, value_name = "LOGIN")]
    author: Option<String>,

    /// Only threads on this file or in this folder, as it was called then
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<std::path::PathBuf>,

    /// Only in this pull request
    #[arg(long, value_name = "N", value_parser = parse_pull)]
    pr: Option<u64>,

    /// Show at most this many
    #[arg(long, default_value_t = 20)]
    limit: usize,

    /// Cover every known repository
    #[arg(long, conflicts_with = "repo")]
    all_repos: bool,

    #[command(flatten)]
    repo: RepoArg,
}

pub fn run(context: &Context, args: Args) -> Result<Status> {
    let params = SearchParams::builder().root(context.folder.clone()).maybe_repo(args.repo.repo);
    let params = params
        .all_repos(args.all_repos)
        .maybe_author(args.author)
        .paths(args.paths)
        .maybe_pr(args.pr);
    let results = connection::call(params.text(args.text.join(" ")).limit(args.limit).build())?;
    if context.json {
        terminal::print_json(&results)?;
    } else {
        let mut screen = Screen::default();
        if results.hits.first().is_some_and(|it| it.is_partial) {
            screen.line(CAUTION, "Nothing holds every word. These are partial matches:");
        }
        results.hits.iter().for_each(|hit| entry(&mut screen, hit));
        screen.wrapped(terminal::width()).print()?;
        if !results.coverage.is_empty() || results.total > 0 {
            let shown = results.hits.len();
            let cut = (shown < results.total)
                .then(|| format!(", of which {shown} are shown (see --limit)"));
            let basis = wording::basis(&results.coverage, None, Timestamp::now());
            terminal::note(
                format!(
                    "{}{}. {basis}",
                    counted(results.total, "conversation"),
                    cut.unwrap_or_default()
                )
                .trim_end(),
            );
        }
    }
    terminal::warn(&results.warnings);
    Ok(Status::Done)
}

fn entry(screen: &mut Screen, hit: &SearchHit) {
    if let Some(repository) = &hit.repository {
        screen.add(DIM, format!("{repository} "));
    }
    match (&hit.record, hit.pr.zip(hit.pull_title.as_ref())) {
        (Some(record), _) => screen.add(BOLD, wording::record(hit.source, record)),
        (None, pull) => {
            screen.add(BOLD, pull.map(|(pr, title)| format!("#{pr} {title}")).unwrap_or_default())
        }
    };
    if let Some(path) = &hit.path {
        screen.add(PLACE, format!("  {path}"));
    }
    if let Some(id) = &hit.finding {
        screen.add(CAUTION, format!("  finding {id}"));
    }
    let author = wording::speaker(hit.author.as_deref(), hit.source);
    screen
        .end_line()
        .add(DIM, format!("  {author}, {}: ", wording::date(hit.created_at)))
        .line(PLAIN, &hit.excerpt);
    if let Some(url) = &hit.url {
        screen.line(DIM, format!("  {url}"));
    }
}
