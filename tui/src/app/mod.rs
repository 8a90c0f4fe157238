//! Everything that the inspector knows, and what each [`Action`] does to it.

mod events;
mod live;
mod searching;
mod tracks;

use std::time::Duration;

use tintype_kernel::Tick;

use crate::Inspector;
use crate::atlas::Atlas;
use crate::browser::{Browser, moved};
use crate::command::{Action, Direction};
use crate::comparison::{Comparison, DifferingRows};
use crate::filter::Filter;
use crate::mail::Mail;
use crate::pane::Pane;
use crate::picture::PictureWorker;
use crate::playhead::Playhead;
use crate::remote::ControlledGame;
use crate::screen::Screen;
use crate::search::Search;
use crate::side::Side;
use crate::survey::Pin;
pub(crate) use tracks::{PLOT_LINES, Track};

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
    Speed,
    Condition,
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
    /// Where the focus goes when an exclusive pane closes.
    home: Pane,
    pub picture_worker: Option<PictureWorker>,
    pub controlled: Option<ControlledGame>,
    pub search: Option<Search>,
    /// The last one that was typed.
    condition: String,
    pub pins: Vec<Pin>,
    /// The selected line of the tracks, and of the actors.
    pub track: usize,
    pub actor: usize,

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
        let Inspector { recording, other, cartographer, photographer, remote, table } = inspector;
        let comparison = other.as_ref().map(|other| Comparison::new(&recording, other, progress));
        let first_difference = comparison.as_ref().and_then(Comparison::first);
        let start = if remote.is_some() { recording.timeline().last() } else { Tick(0) };
        let tick = first_difference.map_or(start, |first| first.tick);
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
            home: Pane::Rows,
            picture_worker: photographer.map(PictureWorker::new),
            controlled: remote.map(|remote| ControlledGame { remote, running: true }),
            search: None,
            condition: String::new(),
            pins: Vec::new(),
            track: 0,
            actor: 0,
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
        if self.playhead.tick() != self.loaded {
            self.show_in_game();
            self.load();
        }
        if self.focus == Pane::Actors {
            for Side { recording, totals, still, .. } in &mut self.sides {
                if let Some(still) =
                    still.as_ref().ok().filter(|_| totals.tick != Some(self.loaded))
                {
                    totals.take(recording, self.loaded, still.state());
                }
            }
        }
    }

    /// Does a small part of whatever takes long, and says whether there is something new to draw. If
    /// there is not, there is no more to do just now.
    pub(crate) fn work(&mut self, screen: &Screen) -> Outcome {
        let developed = self.picture_worker.as_mut().is_some_and(PictureWorker::collect);
        if let (Some(picture_worker), Some(room)) = (&mut self.picture_worker, screen.picture_room)
        {
            picture_worker.commission(&self.sides, self.loaded, room);
        }
        if developed || self.search_on() || self.survey_on(screen) {
            Outcome::Changed
        } else {
            Outcome::Unchanged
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

    fn load(&mut self) {
        self.loaded = self.playhead.tick();
        self.sides.iter_mut().for_each(|side| side.show(self.loaded));
        self.study_tick();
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
        let was_searching = self.search.take().is_some();
        match action {
            _ if self.steer_game(action) => {}
            Action::Resume => {
                self.notice = Some("this inspector is not joined to a running game".to_owned())
            }
            Action::TypeSpeed => self.ask(Prompt::Speed),
            Action::TurnRound => self.playhead.turn_round(),
            Action::ZoomTime(halvings) => self.playhead.zoom(halvings),
            Action::Change(way) => self.find_change(way),
            Action::Why => self.find_origin(),
            Action::TypeCondition => self.ask(Prompt::Condition),
            Action::Onset(way) => self.search = self.onset_search(way),
            Action::Pin => self.pin(),
            Action::Open(pane) => self.open_pane(pane),
            Action::Back if was_searching => {}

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

    fn open_pane(&mut self, pane: Pane) {
        if !self.focus.is_exclusive() {
            self.home = self.focus;
        }
        self.focus = if self.focus == pane { self.home } else { pane };
    }

    /// Acts on what was typed at a prompt.
    fn answer(&mut self, prompt: Prompt, text: &str) {
        match prompt {
            Prompt::GoTo => self.go_to(text),
            Prompt::Speed => match text.parse() {
                Ok(speed) => self.playhead.play_at(speed),
                Err(why) => self.notice = Some(why),
            },
            Prompt::Condition => {
                self.condition = text.to_owned();
                self.search = self.onset_search(Direction::Next).map(Search::wrapping);
            }
            Prompt::RowFilter | Prompt::MessageFilter => {}
        }
    }

    fn go_to_landmark(&mut self, direction: Direction) {
        let now = self.playhead.tick();
        let ticks = self.sides.iter().flat_map(|side| &side.landmarks).map(|mark| mark.tick);
        let found = match direction {
            Direction::Previous => ticks.filter(|&tick| tick < now).max(),
            Direction::Next => ticks.filter(|&tick| tick > now).min(),
        };
        match found {
            Some(tick) => self.playhead.pause_at(tick),
            None => {
                self.notice =
                    Some(format!("no {} moment, mark, rewind or crash", direction.adjective()))
            }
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
            Pane::Tracks => self.track = moved(self.track, by, self.tracks().len()),
            Pane::Actors => {
                let services =
                    self.sides.iter().map(|side| side.timeline().schema().services.len()).max();
                self.actor = moved(self.actor, by, services.unwrap_or(0));
            }
            Pane::Picture => {}
        }
    }

    fn move_focus(&mut self, direction: Direction) {
        if self.focus.is_exclusive() {
            return self.open_pane(self.focus);
        }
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
            Pane::Messages => self.follow_message(),
            Pane::Tracks => self.follow_track(),
            Pane::Actors => {
                let services = &self.sides[0].timeline().schema().services;
                let filter = services.get(self.actor).map(|service| Filter::new(&service.name));
                self.set_filter(Prompt::MessageFilter, filter.unwrap_or_default());
                self.focus = Pane::Messages;
            }
            Pane::Picture => {}
        }
    }

    fn follow_message(&mut self) {
        self.catch_up();
        let cause = self.sides.iter().zip(&self.mail.trees).find_map(|(side, tree)| {
            let node = tree.get(moved(self.mail.line, 0, tree.len()))?;
            let cause =
                side.still.as_ref().ok()?.record().messages.get(node.id.0 as usize)?.cause?;
            tree.iter().position(|node| node.id == cause)
        });
        match cause {
            Some(line) => self.mail.line = line,
            None => self.notice = Some("the chain of causes starts here".to_owned()),
        }
    }

    fn follow_field(&mut self) {
        self.catch_up();
        let cause = self.sides.iter().enumerate().find_map(|(index, side)| {
            let table = self.browser.listing()?;
            let row = table.row_in(side)?;
            let write = table.field().and_then(|name| row.field(name)?.write);
            Some((
                index,
                write
                    .or(row.arrival_or_departure())
                    .or(row.last_write().filter(|_| table.field().is_none()))?
                    .cause?,
            ))
        });
        match cause {
            Some((side, message)) => {
                self.mail.reveal(&self.sides, side, message);
                self.focus = Pane::Messages;
            }
            None => {
                self.notice = Some(
                    "no message wrote this field in this tick; w finds the last that did"
                        .to_owned(),
                )
            }
        }
    }

    fn ask(&mut self, prompt: Prompt) {
        let text = match prompt {
            Prompt::RowFilter => self.browser.filter.as_str(),
            Prompt::MessageFilter => self.mail.filter.as_str(),
            Prompt::GoTo | Prompt::Speed | Prompt::Condition => "",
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
            Prompt::GoTo | Prompt::Speed | Prompt::Condition => {}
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
        if self.focus.is_exclusive() {
            self.focus = self.home;
        } else if self.maximised {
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
