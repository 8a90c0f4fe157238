//! The footer and the help, both made from the list of commands.

use ratatui::layout::{Constraint, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Clear, Padding, Widget};

use super::text::{GAP, column, phrases, width};
use super::{Painter, theme};
use crate::app::{Mode, Prompt};
use crate::command::{Action, COMMANDS, Command};
use crate::pane::Pane;
use crate::still::ChangeKind;

impl Painter<'_> {
    pub(super) fn footer(&mut self, area: Rect) {
        let app = self.app;
        match (&app.mode, &app.notice) {
            (Mode::Typing { prompt, text }, _) => self.prompt(area, *prompt, text),
            (_, Some(notice)) => self.put(area, Span::styled(notice, theme::ALARM)),
            (_, None) => match &app.search {
                Some(search) => self.put(
                    area,
                    Span::styled(
                        format!("looking at tick {}; Esc stops", search.reached),
                        theme::ACCENT,
                    ),
                ),
                None => self.hints(area),
            },
        }
    }

    fn prompt(&mut self, area: Rect, prompt: Prompt, text: &str) {
        let (question, answers) = match prompt {
            Prompt::RowFilter => ("rows with name or id: ", "Enter keeps  Esc clears"),
            Prompt::MessageFilter => ("messages with: ", "Enter keeps  Esc clears"),
            Prompt::GoTo => ("go to tick or mark: ", "Enter goes  Esc cancels"),
            Prompt::Speed => ("speed, below 0 for backwards: ", "Enter plays  Esc cancels"),
            Prompt::Condition => ("find: ", "as in `expect`  ↑ recalls the last"),
        };
        let line =
            Line::from_iter([Span::styled(question, theme::ACCENT), text.into(), "█".into()]);
        if line.width() + GAP.len() + answers.len() <= area.width.into() {
            self.put_right(area, Span::styled(answers, theme::FAINT));
        }
        self.put(area, line);
    }

    /// As many hints as fit, from the top of the list, and always the ways to help and out.
    fn hints(&mut self, area: Rect) {
        let has_pictures = self.app.picture_worker.is_some();
        let offered =
            COMMANDS.iter().filter(|c| has_pictures || !c.does(Action::Open(Pane::Picture)));
        let (lifelines, others): (Vec<_>, Vec<_>) = offered.partition(|c| c.is_lifeline());
        let area = self.put_right(area, hints(&lifelines, usize::MAX));
        self.put(area, hints(&others, usize::from(area.width).saturating_sub(1)));
    }

    pub(super) fn help(&mut self, first_line: usize) {
        let keys = |command: &Command| command.keys().join(" ");
        let keys_width = COMMANDS.iter().map(|command| width(&keys(command))).max().unwrap_or(0);
        let mut lines = Vec::from_iter(COMMANDS.iter().map(|command| {
            let keys = Span::styled(column(&keys(command), keys_width), theme::ACCENT);
            phrases([keys, command.help.into()])
        }));
        lines.push(legend());

        let block = Block::bordered().padding(Padding::horizontal(1)).title(" Keys ");
        let widest = lines.iter().map(Line::width).max().unwrap_or(0);
        let [width, height] = [widest + 4, lines.len() + 2].map(|n| Constraint::Length(n as u16));
        let area = self.buffer.area.centered(width, height);
        let inner = block.inner(area);
        let hidden = lines.len().saturating_sub(inner.height.into());
        self.screen.hidden_help_lines = hidden;
        let first_line = first_line.min(hidden);

        // The panes are cleared to the edges, where scraps of them would only distract.
        Clear.render(Rect { x: 0, width: self.buffer.area.width, ..area }, self.buffer);
        let more = if first_line < hidden { " ↓ more " } else { "" };
        block.title_bottom(Line::raw(more).right_aligned()).render(area, self.buffer);
        self.put_lines(inner, lines.split_off(first_line));
    }
}

fn hints(commands: &[&Command], room: usize) -> Line<'static> {
    let mut line = Line::default();
    for command in commands {
        let Some(hint) = command.hint else { continue };
        let gap = if line.spans.is_empty() { "" } else { GAP };
        let keys = Span::styled(format!("{gap}{}", command.main_keys().join(" ")), theme::STRONG);
        let hint = Span::styled(format!(" {hint}"), theme::FAINT);
        if line.width() + keys.width() + hint.width() > room {
            break;
        }
        line.extend([keys, hint]);
    }
    line
}

fn legend() -> Line<'static> {
    let entries = [
        (theme::change_kind(Some(ChangeKind::Added)), "added"),
        (theme::change_kind(Some(ChangeKind::Changed)), "changed"),
        (theme::change_kind(Some(ChangeKind::Removed)), "removed"),
        (theme::difference(true), "differs"),
        (Span::styled("←", theme::CAUSE), "caused by"),
    ];
    phrases(entries.map(|(mark, word)| Span::styled(format!("{mark} {word}"), mark.style)))
}
