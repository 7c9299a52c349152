//! Findings that are the rows of a table.

use docket_proto::synthesis::Tier;

use super::drafts::{self, Draft};
use super::token::{Kind, Label, Token, cells, id_and_title};

const TITLE_COLUMNS: [&str; 3] = ["title", "summary", "finding"];

pub fn find<'a>(part: &'a [Token<'a>], tier: Option<Tier>) -> Vec<Draft<'a>> {
    let is_row = |token: &Token| matches!(token.kind, Kind::Row);
    let tables = part.chunk_by(|a, b| is_row(a) && is_row(b)).filter(|it| is_row(&it[0]));
    tables.flat_map(|table| rows(table, tier)).collect()
}

fn rows<'a>(table: &'a [Token<'a>], tier: Option<Tier>) -> impl Iterator<Item = Draft<'a>> {
    let columns: Vec<_> = cells(table[0].text).map(|it| it.trim_matches('*')).collect();
    let labels: Vec<_> = columns.iter().map(|name| Label::of(name)).collect();
    let title_column = columns
        .iter()
        .position(|name| TITLE_COLUMNS.iter().any(|it| it.eq_ignore_ascii_case(name)));
    let has = |label| labels.contains(&label);
    let lists_findings = (title_column.is_some() || has(Label::Description))
        && (has(Label::Severity) || has(Label::File) || has(Label::Status));
    let is_headless = !lists_findings && !has(Label::Id);

    table.iter().filter_map(move |row| {
        let cells: Vec<_> = cells(row.text).collect();
        let id_column = labels.iter().position(|it| *it == Label::Id).unwrap_or(0);
        let named = cells.get(id_column).and_then(|cell| id_and_title(cell));
        let says_something = row.line != table[0].line
            && cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
            && !drafts::says_none(row.text);
        if named.is_none() && !(lists_findings && says_something) {
            return None;
        }
        let own_title = title_column.filter(|&at| named.is_none() || at != id_column);
        let title =
            own_title.and_then(|at| cells.get(at).copied()).or(named.map(|(_, title)| title));
        let beside = cells.get(id_column + 1).copied().filter(|_| is_headless);
        let title = title.filter(|it| !it.is_empty()).or(beside).unwrap_or_default();
        let mut draft = Draft::new(named.map(|(id, _)| id), title, "");
        (draft.line, draft.tier) = (row.line, tier);
        let fields =
            labels.iter().zip(cells).filter(|(label, cell)| label.is_read() && !cell.is_empty());
        fields.for_each(|(&label, cell)| draft.set(label, cell));
        Some(draft)
    })
}
