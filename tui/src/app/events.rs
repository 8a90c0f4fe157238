//! What keys and the mouse mean in each mode.

use ratatui::layout::Position;

use super::{App, Mode, Outcome, Prompt};
use crate::command::{Action, Direction, typed};
use crate::filter::Filter;
use crate::input::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};
use crate::pane::Pane;
use crate::screen::{Screen, Target};

/// Ticks for a notch of the wheel: coarser than the step keys, and finer than the seek keys.
const WHEEL_TICKS: i64 = 6;

impl App {
    /// Responds to an event. `screen` is what the user was looking at.
    pub(crate) fn handle(&mut self, event: &Event, screen: &Screen) -> Outcome {
        match *event {
            Event::Key(key) => {
                let dismissed = self.dismiss_notice();
                self.press(key, screen).max(dismissed)
            }
            Event::Mouse(mouse) => self.point(mouse, screen),
            Event::Resize => Outcome::Changed,
        }
    }

    fn dismiss_notice(&mut self) -> Outcome {
        self.notice.take().map_or(Outcome::Unchanged, |_| Outcome::Changed)
    }

    fn press(&mut self, key: KeyEvent, screen: &Screen) -> Outcome {
        match (&self.mode, Action::of(key)) {
            (Mode::Typing { .. }, action) => match self.edit(key) {
                // Keys that type nothing keep their meaning: the arrows select, and Ctrl-C quits.
                Outcome::Unchanged => {
                    action.map_or(Outcome::Unchanged, |a| self.perform(a, screen))
                }
                edited => edited,
            },
            (_, None) => Outcome::Unchanged,
            (Mode::Browsing, Some(action)) => self.perform(action, screen),
            (Mode::Help { .. }, Some(Action::Select(by))) => self.scroll_help(by, screen),
            (Mode::Help { .. }, Some(Action::Help | Action::Back)) => self.close_help(),
            (Mode::Help { .. }, Some(action)) => {
                self.close_help().max(self.perform(action, screen))
            }
        }
    }

    fn edit(&mut self, key: KeyEvent) -> Outcome {
        let Mode::Typing { prompt, ref mut text } = self.mode else { return Outcome::Unchanged };
        match (key.code, typed(key)) {
            (_, Some(c)) => text.push(c),
            (KeyCode::Backspace, _) => _ = text.pop(),
            (KeyCode::Esc, _) => text.clear(),
            (KeyCode::Up, _) if prompt == Prompt::Condition => text.clone_from(&self.condition),
            (KeyCode::Enter, _) => {}
            _ => return Outcome::Unchanged,
        }
        let text = text.clone();
        self.set_filter(prompt, Filter::new(&text));
        if matches!(key.code, KeyCode::Esc | KeyCode::Enter) {
            self.mode = Mode::Browsing;
            if !text.trim().is_empty() {
                self.answer(prompt, text.trim());
            }
        }
        Outcome::Changed
    }

    fn scroll_help(&mut self, by: isize, screen: &Screen) -> Outcome {
        if let Mode::Help { first_line } = &mut self.mode {
            *first_line = first_line.saturating_add_signed(by).min(screen.hidden_help_lines);
        }
        Outcome::Changed
    }

    fn close_help(&mut self) -> Outcome {
        self.mode = Mode::Browsing;
        Outcome::Changed
    }

    fn point(&mut self, mouse: MouseEvent, screen: &Screen) -> Outcome {
        let target = screen.target_at(Position::new(mouse.column, mouse.row));
        match mouse.kind {
            MouseEventKind::Down => self.click(target, mouse.column, screen),
            // A drag keeps hold of the playhead when the pointer strays off the timeline.
            MouseEventKind::Drag if self.scrubbing => {
                self.playhead.pause_at(screen.tick_at(mouse.column));
                Outcome::Changed
            }
            MouseEventKind::Up => {
                self.scrubbing = false;
                Outcome::Unchanged
            }
            MouseEventKind::ScrollUp if mouse.modifiers == KeyModifiers::CONTROL => {
                self.perform(Action::ZoomTime(1), screen)
            }
            MouseEventKind::ScrollDown if mouse.modifiers == KeyModifiers::CONTROL => {
                self.perform(Action::ZoomTime(-1), screen)
            }
            MouseEventKind::ScrollUp => self.wheel(target, Direction::Previous, screen),
            MouseEventKind::ScrollDown => self.wheel(target, Direction::Next, screen),
            _ => Outcome::Unchanged,
        }
    }

    fn click(&mut self, target: Option<Target>, column: u16, screen: &Screen) -> Outcome {
        if matches!(self.mode, Mode::Help { .. }) {
            return self.close_help();
        }
        let Some(target) = target else { return Outcome::Unchanged };
        self.mode = Mode::Browsing;
        (self.notice, self.search) = (None, None);
        self.scrubbing = target.pane().is_none();
        self.focus = target.pane().unwrap_or(self.focus);
        match target {
            Target::Timeline => self.playhead.pause_at(screen.tick_at(column)),
            Target::Landmark(tick) => self.playhead.pause_at(tick),
            Target::Pane(_) => {}
            Target::Table(index) => {
                self.browser.select_table(index);
                self.list_rows();
            }
            Target::Row(id) => self.browser.select_row(id),
            Target::Field(line) => self.browser.select_line(line),
            Target::Message(line) => self.mail.line = line,
            Target::Track(line) => self.track = line,
            Target::Actor(line) => self.actor = line,
        }
        Outcome::Changed
    }

    fn wheel(&mut self, target: Option<Target>, way: Direction, screen: &Screen) -> Outcome {
        if matches!(self.mode, Mode::Help { .. }) {
            return self.scroll_help(way.sign(), screen);
        }
        let Some(target) = target else { return Outcome::Unchanged };
        match target.pane() {
            None => self.perform(Action::Seek(way.sign() as i64 * WHEEL_TICKS), screen),
            Some(Pane::Map) => self.perform(Action::Zoom(-way.sign() as i8), screen),
            Some(pane) => {
                self.select(pane, way.sign());
                Outcome::Changed
            }
        }
    }
}
