//! Everything that the inspector knows, and what each [`Action`] does to it.

mod events;
mod following;
mod live;
mod searching;
mod tracks;

use std::time::Duration;

use tintype_kernel::{Difference, Kind, Tick};
use tintype_replay::{Alignment, DiffOptions};

use crate::atlas::Atlas;
use crate::axis::Axis;
use crate::browser::{Browser, moved};
use crate::command::{Action, Direction};
use crate::comparison::{Comparison, DifferingRows, listed_row};
use crate::filter::Filter;
use crate::mail::Mail;
use crate::pane::Pane;
use crate::picture::PictureWorker;
use crate::playhead::Playhead;
use crate::remote::ControlledGame;
use crate::screen::Screen;
use crate::search::Search;
use crate::side::{MailRoom, Side};
use crate::survey::Pin;
use crate::{Inspector, Positions};
pub(crate) use tracks::{PLOT_LINES, Track};

/// How long a frame stays while playing, and how long slow work goes on between frames.
pub(crate) const FRAME: Duration = Duration::from_millis(16);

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

    pub mail_room: MailRoom,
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
        let Inspector {
            recording,
            other,
            cartographer,
            photographer,
            remote,
            table,
            tick,
            options,
        } = inspector;
        let (sides, comparison) = match other {
            None => (vec![Side::new(recording, None)], None),
            Some(other) => {
                let options = options.unwrap_or_else(|| DiffOptions::usual([&recording, &other]));
                let sides = [Side::new(recording, Some('A')), Side::new(other, Some('B'))];
                let comparison = Comparison::new(&sides, options, progress);
                (sides.into(), Some(comparison))
            }
        };
        let mut browser = Browser::new(&sides);
        if let Some(table) = table {
            browser.select_path(&table);
        }
        let (playhead, is_joined) =
            (Playhead::new(sides[0].recording.header().rate), remote.is_some());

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
            loaded: Tick(0),
            mail_room: MailRoom::Nothing,
            scrubbing: false,
        };
        app.measure();
        app.playhead.pause_at(if is_joined { app.playhead.last() } else { Tick(0) });
        app.load();
        if app.comparison.as_ref().and_then(Comparison::first).is_some() {
            app.go_to_first_difference();
        }
        if let Some(tick) = tick {
            app.playhead.pause_at(app.sides[0].axis.step_from(tick));
            app.catch_up();
            app.select_difference(app.difference_at_playhead());
        }
        app
    }

    /// Works out all that depends on the whole of the recordings.
    fn measure(&mut self) {
        for side in 0..self.sides.len() {
            let axis = match (&self.sides[..], &self.comparison) {
                ([a, b], Some(both)) => {
                    Axis::new(both.options.alignment, [&a.recording, &b.recording], side)
                }
                _ => Axis::default(),
            };
            self.sides[side].lay_along(axis);
        }
        self.playhead.end_at(self.sides.iter().map(Side::last).max().unwrap_or_default());
        self.browser.renew(&self.sides);
        if self.atlas.is_none() {
            let positions = self.sides.iter().find_map(|side| Positions::of(&side.recording));
            self.atlas = positions.map(|positions| Atlas::new(Box::new(positions)));
        }
        self.mail_room = self.sides.iter().map(Side::mail_room).max().unwrap_or(MailRoom::Nothing);
    }

    /// Does slow work for a frame's time, if there is any.
    pub(crate) fn work_for_a_frame(&mut self, screen: &Screen) -> Outcome {
        let (start, outcome) = (web_time::Instant::now(), self.work(screen));
        while outcome == Outcome::Changed
            && start.elapsed() < FRAME
            && self.work(screen) == Outcome::Changed
        {}
        outcome
    }

    /// What the playhead counts.
    pub(crate) fn unit(&self) -> &'static str {
        match self.comparison.as_ref().map(|both| both.options.alignment) {
            None | Some(Alignment::Session) => "tick",
            Some(Alignment::World | Alignment::Confirmed) => self.sides[0].world_unit(),
            Some(_) => "step",
        }
    }

    /// Where the playhead has the first difference.
    pub(crate) fn first_step(&self) -> Option<Tick> {
        Some(self.sides[0].axis.step_from(self.comparison.as_ref()?.first()?.tick))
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
                    still.as_ref().ok().filter(|still| totals.tick != Some(still.record().tick))
                {
                    totals.take(recording, still.record().tick, still.state());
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
            comparison.update(&mut self.sides);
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
            Action::SeekSeconds(seconds) => self.playhead.seek_seconds(seconds),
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
        let Some(step) = self.first_step() else {
            self.notice = Some(match self.comparison.as_ref().map(|both| &both.verdict) {
                None => "there is no second recording".to_owned(),
                Some(Ok(_)) => "the recordings do not differ".to_owned(),
                Some(Err(error)) => error.cause.to_string(),
            });
            return;
        };
        self.playhead.pause_at(step);
        self.catch_up();
        let first = self.comparison.as_ref().and_then(Comparison::first);
        self.select_difference(first.and_then(|it| it.changes.first().cloned()));
    }

    /// Between the two sides, or else between a rollback and the frame that it failed to restore.
    fn difference_at_playhead(&self) -> Option<Difference> {
        let (side, still) = (&self.sides[0], self.sides[0].still.as_ref().ok()?);
        let differences = match &self.comparison {
            Some(both) => {
                both.options.compare(still.state(), self.sides[1].still.as_ref().ok()?.state())
            }
            None => side
                .recording
                .at(still.record().equals?)
                .ok()?
                .state
                .differences(still.state(), Kind::World),
        };
        differences.into_iter().next()
    }

    fn select_difference(&mut self, difference: Option<Difference>) {
        if let Some((difference, Ok(second))) =
            difference.as_ref().zip(self.sides.last().map(|it| &it.still))
        {
            self.browser.select_field(
                &difference.table,
                listed_row(difference, second),
                Some(&difference.field),
            );
            self.list_rows();
        }
    }

    fn go_to(&mut self, name: &str) {
        // The longer recording knows every tick, and its `end` is the timeline's.
        let mut sides = Vec::from_iter(&self.sides);
        sides.sort_by_key(|side| std::cmp::Reverse(side.last()));
        let answers = sides.iter().map(|side| match name.parse().map(Tick) {
            Ok(step) if !side.axis.is_session() => Ok(step),
            _ => side.timeline().resolve(name).map(|tick| side.axis.step_from(tick)),
        });
        match answers.min_by_key(Result::is_err) {
            Some(Ok(step)) => self.playhead.pause_at(step),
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
        let mut panes = vec![Pane::Tables, Pane::Rows, Pane::Fields];
        panes.extend((self.mail_room > MailRoom::Nothing).then_some(Pane::Messages));
        panes.extend(self.atlas.is_some().then_some(Pane::Map));
        let next = (panes.partition_point(|&pane| pane < self.focus) + panes.len())
            .wrapping_add_signed(direction.sign());
        self.focus = panes[next % panes.len()];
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
