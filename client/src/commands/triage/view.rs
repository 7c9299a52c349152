//! Draws the list beside the case.

use anstyle::{AnsiColor, Effects};
use docket_base::escape::printable;
use docket_proto::{Choice, FindingDetail, Message};
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Modifier, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};
use tui_input::Input;

use super::keys::{HELP, Question};
use super::sitting::{Row, Sitting, describe};
use super::workers::Change;
use crate::commands::{list, show};
use crate::terminal::table::cut;
use crate::terminal::{self, ALARM, BOLD, CAUTION, DIM, GOOD, PLACE, PLAIN, Screen};
use crate::wording;

/// In a narrower terminal the case stands alone.
const NARROWEST_FOR_BOTH: u16 = 70;
/// In characters, of a sentence at the top of the case. The conversation has it whole.
const LONGEST_SENTENCE: usize = 280;
const HINTS: [(&str, &str); 13] = [
    ("c", "confirm"),
    ("f", "fixed"),
    ("x", "not debt"),
    ("s", "snooze"),
    ("i", "issue"),
    ("u", "undo"),
    ("?", "help"),
    ("q", "quit"),
    ("d", "dismiss"),
    ("Tab", "more"),
    ("/", "filter"),
    ("e", "edit"),
    ("o", "open"),
];

#[derive(Default)]
pub struct View {
    pub question: Option<(Question, Input)>,
    pub shows_help: bool,
    pub is_zoomed: bool,
    /// The case's first visible line.
    pub scroll: usize,
    first_row: usize,
    page: usize,
    /// The case as it was last laid out, with its row, the sitting's version and its width.
    case: Vec<terminal::Line>,
    laid_out: Option<(usize, u64, u16)>,
}

impl View {
    pub fn turn_page(&mut self, pages: isize) {
        self.scroll =
            self.scroll.saturating_add_signed(pages * self.page.saturating_sub(2).max(1) as isize);
    }

    /// Each part follows an empty line. After the last comes the top.
    pub fn next_part(&mut self) {
        let next = (self.scroll + 1..self.case.len()).find(|&at| self.case[at - 1].is_empty());
        self.scroll = next.filter(|_| self.scroll + self.page < self.case.len()).unwrap_or(0);
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, sitting: &Sitting) {
        let rows = [Constraint::Fill(1), Constraint::Length(1), Constraint::Length(1)];
        let [panes, status, hints] = Layout::vertical(rows).areas(frame.area());
        let is_alone = self.is_zoomed || panes.width < NARROWEST_FOR_BOTH;
        let width = if is_alone { 0 } else { (panes.width / 3).clamp(27, 64) };
        let [left, right] =
            Layout::horizontal([Constraint::Length(width), Constraint::Fill(1)]).areas(panes);
        self.draw_list(frame, left, sitting);
        self.draw_case(frame, right, sitting);
        self.draw_status(frame, status, sitting);
        frame.render_widget(self.hints(hints.width.into()), hints);
        if self.shows_help {
            draw_help(frame);
        }
    }

    fn draw_list(&mut self, frame: &mut Frame<'_>, area: Rect, sitting: &Sitting) {
        let left = sitting.rows.iter().filter(|row| !row.is_decided()).count();
        let mut block = pane(&format!("{left} of {} to decide", sitting.rows.len()));
        if !sitting.filter.is_empty() {
            block = block.title_bottom(
                format!(" {} with “{}” ", sitting.shown.len(), printable(&sitting.filter)).yellow(),
            );
        }
        let inner = block.inner(area);
        let height = usize::from(inner.height).max(1);
        // The next finding stays in view, where there is room.
        let last =
            (sitting.cursor + usize::from(height > 2)).min(sitting.shown.len().saturating_sub(1));
        self.first_row = self.first_row.max((last + 1).saturating_sub(height)).min(sitting.cursor);
        let visible = sitting.shown.iter().enumerate().skip(self.first_row).take(height);
        let lines = visible.map(|(position, &at)| {
            list_line(&sitting.rows[at], inner.width.into(), position == sitting.cursor)
        });
        frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()).block(block), area);
    }

    fn draw_case(&mut self, frame: &mut Frame<'_>, area: Rect, sitting: &Sitting) {
        let Some(at) = sitting.current() else {
            let empty = Paragraph::new("No finding has those words. Esc clears the filter.");
            return frame.render_widget(empty.block(pane("Case")), area);
        };
        let finding = &sitting.rows[at].item.finding;
        let repository = finding.repository.as_deref().unwrap_or_default();
        let block = pane(&format!("{}  {repository}{}", finding.id, wording::pull(finding)))
            .padding(Padding::horizontal(1));
        let inner = block.inner(area);
        if self.laid_out.is_none_or(|it| it.0 != at) {
            self.scroll = 0;
        }
        if self.laid_out.replace((at, sitting.version, inner.width)) != self.laid_out {
            self.case = case(&sitting.rows[at], sitting.cases.get(&at))
                .wrapped(Some(inner.width.into()))
                .lines;
        }
        self.page = inner.height.into();
        self.scroll = self.scroll.min(self.case.len().saturating_sub(self.page));
        let visible = self.case.iter().skip(self.scroll).take(self.page);
        let lines = visible.map(|line| {
            line.iter().map(|(style, text)| Span::styled(text, convert(*style))).collect()
        });
        let more = self.case.len().saturating_sub(self.scroll + self.page);
        let more = if more > 0 { format!(" ↓ {more} more ") } else { String::new() };
        let block = block.title_bottom(Line::from(more).right_aligned());
        frame.render_widget(Paragraph::new(lines.collect::<Vec<Line<'_>>>()).block(block), area);
    }

    fn draw_status(&self, frame: &mut Frame<'_>, area: Rect, sitting: &Sitting) {
        let Some((question, input)) = &self.question else {
            let (text, style) =
                sitting.message.as_ref().map_or_else(|it| (it, ALARM), |it| (it, PLAIN));
            let text = cut(&format!(" {}", printable(text)), area.width.into(), false);
            return frame.render_widget(Span::styled(text, convert(style)), area);
        };
        let label = Span::from(format!(" {}", question.label())).bold();
        let [before, field] =
            Layout::horizontal([Constraint::Length(label.width() as u16), Constraint::Fill(1)])
                .areas(area);
        let scroll = input.visual_scroll(usize::from(field.width).saturating_sub(1));
        frame.render_widget(label, before);
        frame.render_widget(Paragraph::new(input.value()).scroll((0, scroll as u16)), field);
        frame.set_cursor_position((
            field.x + input.visual_cursor().saturating_sub(scroll) as u16,
            field.y,
        ));
    }

    fn hints(&self, width: usize) -> Line<'static> {
        let all = if self.question.is_some() {
            &[("Enter", "accept"), ("Esc", "cancel")][..]
        } else {
            &HINTS
        };
        let mut used = 0;
        let fitting = all.iter().take_while(|(key, what)| {
            used += key.len() + what.len() + 3;
            used <= width + 1
        });
        fitting
            .flat_map(|(key, what)| [format!(" {key} ").cyan().bold(), format!("{what} ").dim()])
            .collect()
    }
}

fn pane(title: &str) -> Block<'static> {
    let title = Span::styled(format!(" {} ", printable(title)), Style::new().bold().not_dim());
    Block::bordered().border_type(BorderType::Rounded).border_style(Modifier::DIM).title(title)
}

fn list_line(row: &Row, width: usize, is_current: bool) -> Line<'static> {
    let finding = &row.item.finding;
    let (mark, colour) = match row.answer {
        Some((Choice::Confirm, _)) => ("●", CAUTION),
        Some((Choice::Done, _)) => ("✓", GOOD),
        Some((Choice::Dismiss, _)) => ("✗", DIM),
        Some(_) => ("z", DIM),
        None if finding.queued => ("→", PLACE),
        None => (&finding.priority.label()[..1], list::badge(finding).0),
    };
    let title = cut(
        &printable(&finding.suggested_title).replace('\t', " "),
        width.saturating_sub(3),
        false,
    );
    let title = Span::styled(title, convert(if row.is_decided() { DIM } else { PLAIN }));
    let mut line = Line::from(vec![Span::styled(format!(" {mark} "), convert(colour)), title]);
    if is_current {
        line.push_span(" ".repeat(width.saturating_sub(line.width())));
        line.spans.iter_mut().for_each(|span| span.style = Style::new().reversed());
    }
    line
}

/// First what decides most cases, and then all that `docket show` has.
fn case(row: &Row, detail: Option<&docket_proto::Result<FindingDetail>>) -> Screen {
    let (finding, mut screen) = (&row.item.finding, Screen::default());
    show::heading(&mut screen, finding);
    let facts = [
        finding.owner.clone(),
        finding.deferred_at.map(wording::date),
        finding.pending.then(|| "not merged".into()),
        finding.ticket.as_ref().map(|ticket| format!("tracked in {ticket}")),
        wording::chance(finding)
            .or_else(|| wording::judged(finding).filter(|_| row.answer.is_none())),
    ];
    screen.line(DIM, facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let answers = row.answer.clone().map(|(choice, reason)| Change::Decide(choice, reason));
    for change in answers.into_iter().chain(finding.queued.then_some(Change::Queued(true))) {
        screen.line(GOOD, describe(&change));
    }
    match detail {
        None => _ = screen.end_line().line(DIM, "Reading the case…"),
        Some(Err(error)) => _ = screen.end_line().line(ALARM, error).line(PLAIN, &error.hint),
        Some(Ok(detail)) => {
            glance(&mut screen, detail);
            show::case(&mut screen, finding, detail);
        }
    }
    screen
}

fn glance(screen: &mut Screen, FindingDetail { finding, details, leads, .. }: &FindingDetail) {
    let first = |pick: fn(&Message) -> &Option<String>| {
        details.conversation.iter().find_map(|it| pick(it).as_deref())
    };
    let (request, deferral) = (first(|it| &it.request), first(|it| &it.deferral));
    let lead =
        leads.iter().find(|it| Some(&it.commit) == finding.likely_fix.as_ref()).or(leads.first());
    let lead = lead.map(|it| format!("{} {}", wording::short(&it.commit), it.subject));
    let lines = [
        ("Asked", PLAIN, request.filter(|_| request != deferral)),
        ("Put off", CAUTION, deferral),
        ("Since", PLAIN, finding.evidence.first().map(|it| &*it.text)),
        ("Lead", if finding.likely_fix.is_some() { BOLD } else { PLAIN }, lead.as_deref()),
    ];
    screen.end_line();
    for (label, style, text) in
        lines.into_iter().filter_map(|(label, style, text)| Some((label, style, text?)))
    {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        screen.add(DIM, format!("{label:8}")).line(style, cut(&text, LONGEST_SENTENCE, false));
    }
}

fn draw_help(frame: &mut Frame<'_>) {
    let lines =
        HELP.map(|(keys, what)| Line::from(vec![format!(" {keys:10}").cyan().bold(), what.into()]));
    let area =
        frame.area().centered(Constraint::Length(64), Constraint::Length(HELP.len() as u16 + 2));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(lines.to_vec()).block(pane("Keys")), area);
}

fn convert(style: anstyle::Style) -> Style {
    let effects = [(Effects::BOLD, Modifier::BOLD), (Effects::DIMMED, Modifier::DIM)];
    let modifiers =
        effects.into_iter().filter(|it| style.get_effects().contains(it.0)).map(|it| it.1);
    let colour = match style.get_fg_color() {
        Some(anstyle::Color::Ansi(AnsiColor::Red)) => Color::Red,
        Some(anstyle::Color::Ansi(AnsiColor::Green)) => Color::Green,
        Some(anstyle::Color::Ansi(AnsiColor::Yellow)) => Color::Yellow,
        Some(anstyle::Color::Ansi(AnsiColor::Cyan)) => Color::Cyan,
        _ => Color::Reset,
    };
    Style::new().fg(colour).add_modifier(modifiers.collect())
}
