//! Everything that the inspector knows, and what each [`Action`] does to it.

mod events;

use std::time::Duration;

use tintype_kernel::Tick;

use crate::Inspector;
use crate::atlas::Atlas;
use crate::browser::Browser;
use crate::command::{Action, Direction};
use crate::comparison::{Comparison, DifferingRows};
use crate::filter::Filter;
use crate::mail::Mail;
use crate::playhead::Playhead;
use crate::side::Side;
use crate::view::Screen;

/// The parts of the screen that can have the focus, in the order in which they get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Pane {
    Tables,
    Rows,
    Fields,
    Messages,
    Map,
}

/// What the keys are doing.
pub(crate) enum Mode {
    Browsing,
    Help { first_line: usize },
    Typing { prompt: Prompt, text: String },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prompt {
    RowFilter,
    MessageFilter,
    GoTo,
}

/// What the event loop has to do next. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Unchanged,
    Changed,
    Quit,
}

pub(crate) struct App {
    /// One or two.
    pub sides: Vec<Side>,
    pub comparison: Option<Comparison>,
    pub playhead: Playhead,
    pub browser: Browser,
    pub mail: Mail,
    pub atlas: Option<Atlas>,
    pub focus: Pane,
    pub maximised: bool,
    pub mode: Mode,
    /// Why the last key did nothing. It stays until the next.
    pub notice: Option<String>,
    /// The tick that the sides hold. It trails the playhead until [`Self::catch_up`].
    loaded: Tick,
    /// Whether the mouse button went down on the timeline and is still held.
    scrubbing: bool,
}

impl App {
    /// `progress` hears of each tick in which two recordings are found to be the same.
    pub(crate) fn open(inspector: Inspector, progress: impl FnMut(Tick)) -> Self {
        let Inspector { recording, other, cartographer, table } = inspector;
        let comparison = other.as_ref().map(|other| Comparison::new(&recording, other, progress));
        let first_difference = comparison.as_ref().and_then(Comparison::first);
        let tick = first_difference.map_or(Tick(0), |first| first.tick);
        let sides = match other {
            None => vec![Side::new(recording, None, tick)],
            Some(other) => {
                vec![Side::new(recording, Some('A'), tick), Side::new(other, Some('B'), tick)]
            }
        };

        let last = sides.iter().map(|side| side.timeline().last()).max().unwrap_or_default();
        let mut playhead = Playhead::new(last);
        playhead.pause_at(tick);
        let mut browser = Browser::new(&sides);
        if let Some(table) = table {
            browser.select_path(&table);
        }
        if let Some(difference) = first_difference.and_then(|first| first.changes.first()) {
            browser.select_difference(difference);
        }

        let mut app = Self {
            sides,
            comparison,
            playhead,
            browser,
            mail: Mail::default(),
            atlas: cartographer.map(Atlas::new),
            focus: Pane::Rows,
            maximised: false,
            mode: Mode::Browsing,
            notice: None,
            loaded: tick,
            scrubbing: false,
        };
        app.study_tick();
        app
    }

    /// Reads the tick at the playhead. Seeking leaves that to here, so that a burst of seeks
    /// decodes only the tick that it ends on.
    pub(crate) fn catch_up(&mut self) {
        let tick = self.playhead.tick();
        if tick != self.loaded {
            self.loaded = tick;
            self.sides.iter_mut().for_each(|side| side.show(tick));
            self.study_tick();
        }
    }

    /// Lets real time pass.
    pub(crate) fn pass(&mut self, time: Duration) -> Outcome {
        if self.playhead.pass(time) { Outcome::Changed } else { Outcome::Unchanged }
    }

    /// The rows of a table on which two recordings disagree at the playhead.
    pub(crate) fn differing(&self, table_path: &str) -> Option<&DifferingRows> {
        self.comparison.as_ref()?.rows(table_path)
    }

    fn study_tick(&mut self) {
        if let Some(comparison) = &mut self.comparison {
            comparison.update(&self.sides);
        }
        if let Some(atlas) = &mut self.atlas {
            atlas.update(&self.sides);
        }
        self.mail.list(&self.sides);
        self.list_rows();
    }

    fn list_rows(&mut self) {
        let table = self.browser.listing();
        let differing = table.and_then(|table| self.comparison.as_ref()?.rows(&table.path));
        self.browser.list(&self.sides, differing);
    }

    fn perform(&mut self, action: Action, screen: &Screen) -> Outcome {
        match action {
            Action::PlayOrPause => self.playhead.play_or_pause(),
            Action::Seek(ticks) => self.playhead.seek(ticks),
            Action::Step(ticks) => self.playhead.step(ticks),
            Action::Speed(doublings) => self.playhead.speed.double(doublings),
            Action::Landmark(direction) => self.go_to_landmark(direction),
            Action::GoTo => self.ask(Prompt::GoTo),
            Action::FirstDifference => self.go_to_first_difference(),
            Action::Select(by) => self.select(self.focus, by),
            Action::Page(way) => self.select(self.focus, way.sign() * screen.page(self.focus)),
            Action::Focus(direction) => self.move_focus(direction),
            Action::Follow => self.follow(),
            Action::Filter if self.focus == Pane::Messages => self.ask(Prompt::MessageFilter),
            Action::Filter => {
                self.focus = Pane::Rows;
                self.ask(Prompt::RowFilter);
            }
            Action::OnlyMarked => {
                self.browser.only_marked = !self.browser.only_marked;
                self.narrow_rows();
            }
            Action::Maximise => self.maximised = !self.maximised,
            Action::Zoom(doublings) => self.atlas.iter_mut().for_each(|map| map.zoom(doublings)),
            Action::FitMap => self.atlas.iter_mut().for_each(Atlas::fit),
            Action::Help => self.mode = Mode::Help { first_line: 0 },
            Action::Back => self.back_out(),
            Action::Quit => return Outcome::Quit,
        }
        Outcome::Changed
    }

    fn go_to_landmark(&mut self, direction: Direction) {
        let now = self.playhead.tick();
        let ticks = self.sides.iter().flat_map(|side| &side.landmarks).map(|mark| mark.tick);
        let (found, which) = match direction {
            Direction::Previous => (ticks.filter(|&tick| tick < now).max(), "earlier"),
            Direction::Next => (ticks.filter(|&tick| tick > now).min(), "later"),
        };
        match found {
            Some(tick) => self.playhead.pause_at(tick),
            None => self.notice = Some(format!("no {which} moment, mark, rewind or crash")),
        }
    }

    fn go_to_first_difference(&mut self) {
        let Some(first) = self.comparison.as_ref().and_then(Comparison::first) else {
            self.notice = Some(match self.comparison.as_ref().map(|both| &both.verdict) {
                None => "there is no second recording".to_owned(),
                Some(Ok(_)) => "the recordings do not differ".to_owned(),
                Some(Err(error)) => error.cause.to_string(),
            });
            return;
        };
        self.playhead.pause_at(first.tick);
        if let Some(difference) = first.changes.first() {
            self.browser.select_difference(difference);
            self.list_rows();
        }
    }

    fn go_to(&mut self, name: &str) {
        // The longer recording knows every tick, and its `end` is the timeline's.
        let mut timelines: Vec<_> = self.sides.iter().map(Side::timeline).collect();
        timelines.sort_by_key(|timeline| std::cmp::Reverse(timeline.last()));
        let answers = timelines.iter().map(|timeline| timeline.resolve(name));
        match answers.min_by_key(Result::is_err) {
            Some(Ok(tick)) => self.playhead.pause_at(tick),
            Some(Err(error)) => self.notice = Some(error.to_string()),
            None => {}
        }
    }

    fn select(&mut self, pane: Pane, by: isize) {
        self.catch_up();
        match pane {
            Pane::Tables => {
                self.browser.move_table(by);
                self.list_rows();
            }
            // The map shows which row is selected, so it is a fair place to choose one.
            Pane::Rows | Pane::Map => self.browser.move_row(by),
            Pane::Fields => self.browser.move_line(by),
            Pane::Messages => self.mail.move_line(by),
        }
    }

    fn move_focus(&mut self, direction: Direction) {
        let mut panes = vec![Pane::Tables, Pane::Rows, Pane::Fields, Pane::Messages];
        panes.extend(self.atlas.is_some().then_some(Pane::Map));
        let next = (self.focus as usize + panes.len()).wrapping_add_signed(direction.sign());
        self.focus = panes[next % panes.len()];
    }

    fn follow(&mut self) {
        match self.focus {
            Pane::Tables => self.focus = Pane::Rows,
            Pane::Rows | Pane::Map => self.focus = Pane::Fields,
            Pane::Fields => self.follow_field(),
            Pane::Messages => {}
        }
    }

    fn follow_field(&mut self) {
        self.catch_up();
        let cause = self.sides.iter().enumerate().find_map(|(index, side)| {
            let table = self.browser.listing()?;
            let row = table.row_in(side)?;
            let write = table.field().and_then(|name| row.field(name)?.write);
            Some((index, write.or(row.arrival_or_departure())?.cause?))
        });
        match cause {
            Some((side, message)) => {
                self.mail.reveal(&self.sides, side, message);
                self.focus = Pane::Messages;
            }
            None => self.notice = Some("no message wrote this field in this tick".to_owned()),
        }
    }

    fn ask(&mut self, prompt: Prompt) {
        let text = match prompt {
            Prompt::RowFilter => self.browser.filter.as_str(),
            Prompt::MessageFilter => self.mail.filter.as_str(),
            Prompt::GoTo => "",
        };
        self.mode = Mode::Typing { prompt, text: text.to_owned() };
    }

    /// Applies what has been typed so far, if the prompt is for a filter.
    fn set_filter(&mut self, prompt: Prompt, filter: Filter) {
        match prompt {
            Prompt::RowFilter => {
                self.browser.filter = filter;
                self.narrow_rows();
            }
            Prompt::MessageFilter => {
                self.mail.filter = filter;
                self.mail.list(&self.sides);
            }
            Prompt::GoTo => {}
        }
    }

    fn narrow_rows(&mut self) {
        self.catch_up();
        self.list_rows();
        self.browser.select_listed();
    }

    /// Undoes one narrowing of the view, the nearest first.
    fn back_out(&mut self) {
        let rows_narrowed = !self.browser.filter.is_empty() || self.browser.only_marked;
        let at_messages = self.focus == Pane::Messages && !self.mail.filter.is_empty();
        if self.maximised {
            self.maximised = false;
        } else if rows_narrowed && !at_messages {
            self.browser.filter = Filter::default();
            self.browser.only_marked = false;
            self.list_rows();
        } else {
            self.set_filter(Prompt::MessageFilter, Filter::default());
        }
    }
}
