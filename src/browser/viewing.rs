//! One recording or two: the inspector over them, and the view of one, on the same playhead.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use tintype_kernel::Tick;
use tintype_replay::Recording;
use tintype_tools::{GameView, reading};
use tintype_tui::Embedded;

use super::chart::Chart;
use crate::command_files;
use crate::failure::Outcome;
use crate::game_view::OwnGame;
use crate::platform;

pub(super) struct Viewing {
    pub paths: Vec<PathBuf>,
    pub inspector: Embedded,
    pub outline: Outline,
    /// Which recording is in view.
    pub side: usize,
    /// Whether the inspector has had the last key or click, so that the view follows it.
    pub inspector_leads: bool,
    /// Where the one that leads was when the other last followed.
    followed: Option<Tick>,
}

/// What the page shows round the view.
#[derive(Serialize)]
pub(super) struct Outline {
    pub sides: Vec<Side>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Side {
    #[serde(flatten)]
    chart: Chart,
    /// Another game's cannot be.
    pub is_drawable: bool,
    /// Why it cannot be taken over.
    unplayable: Option<String>,
    first_difference: Option<Tick>,
}

pub(super) fn open(path: &Path) -> Outcome<Recording> {
    let mut recording = platform::open_recording(path)?;
    OwnGame.complete(&mut recording);
    Ok(recording)
}

impl Viewing {
    /// Opens at a tick of the first by any of its names, or else where the two first differ.
    pub(super) fn open(paths: Vec<PathBuf>, tick: Option<&str>) -> Outcome<Self> {
        let (first, other) = (open(&paths[0])?, paths.get(1).map(|path| open(path)).transpose()?);
        let tick = tick.map(|name| reading::resolve(&first, name)).transpose()?;
        let side = |recording: &Recording| Side {
            chart: Chart::of(recording),
            is_drawable: command_files::check_is_own(recording).is_ok(),
            unplayable: command_files::check_can_be_simulated(recording)
                .err()
                .map(|it| it.to_string()),
            first_difference: None,
        };
        let mut sides = Vec::from_iter([&first].into_iter().chain(&other).map(side));
        let inspector =
            other.into_iter().fold(OwnGame.inspector(first), |it, other| it.beside(other));
        let inspector = tick.into_iter().fold(inspector, |it, tick| it.opening_at(tick)).embed();
        for (index, side) in sides.iter_mut().enumerate() {
            side.first_difference = inspector.first_difference(index);
        }
        Ok(Self {
            paths,
            inspector,
            outline: Outline { sides },
            side: 0,
            inspector_leads: false,
            followed: None,
        })
    }

    /// The inspector's tick of the recording in view. One that is shorter than the other stays at its end.
    pub(super) fn tick(&self) -> Tick {
        self.inspector.tick_of(self.side).unwrap_or(Tick(u64::MAX))
    }

    /// Lets time pass, and keeps the two together. It gives the tick that the view must go to.
    pub(super) fn follow(&mut self, in_view: Option<Tick>, time: Duration) -> Option<Tick> {
        self.inspector.pass(time);
        let lead = if self.inspector_leads { self.tick() } else { in_view? };
        if self.followed.replace(lead) == Some(lead) {
            return None;
        }
        // Two recordings that are lined up by world time have ticks that only the view can show.
        if !self.inspector_leads && lead != self.tick() {
            self.inspector.go_to(self.side, lead);
        }
        self.inspector_leads.then_some(lead)
    }

    /// The view has been given a key or a click.
    pub(super) fn let_view_lead(&mut self) {
        if std::mem::take(&mut self.inspector_leads) {
            self.inspector.go_to(self.side, self.tick());
        }
    }
}
