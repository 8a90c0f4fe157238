//! A recording in the window. Nothing is simulated.

use tintype_kernel::{State, Text, Tick};
use tintype_replay::Recording;
use tintype_services::camera::{self, Director, Outlook};
use tintype_services::surface::Past;

use super::link::{Feed, Playhead, View};
use super::motions::{Backlog, Motion, Transport};
use crate::failure::Outcome;
use crate::program;

const KEYS: &str = "Space play    Left Right seek    , . step    [ ] speed    B back    F free camera    V other views";

struct ReplayViewer {
    recording: Recording,
    /// With its fraction, at a slow speed.
    tick: f64,
    /// Negative backwards.
    speed: f64,
    playing: bool,
    director: Director,
    /// The view camera that is shown instead of what the player saw.
    view: Option<Text>,
}

/// Starts paused if there is a `tick`.
pub(crate) async fn run(mut feed: Feed, recording: Recording, tick: Option<Tick>) -> Outcome<()> {
    let schema = program::game().schema().clone();
    let mut view = View::still(State::empty(&schema), recording.blobs());
    view.player = crate::headless::viewer(recording.timeline());
    let mut viewer = ReplayViewer {
        recording,
        tick: tick.unwrap_or_default().0 as f64,
        speed: 1.0,
        playing: tick.is_none(),
        director: Director::new(program::game()),
        view: None,
    };
    let mut backlog = Backlog::default();
    for frame in 0u64.. {
        if !viewer.recording.is_complete() && frame % 30 == 0 {
            _ = viewer.recording.follow();
        }
        let tick = Tick(viewer.tick as u64);
        let shown = viewer.recording.at(tick).map(|entry| entry.state.conformed(&schema));
        view.notice = shown.as_ref().err().map(ToString::to_string);
        let shown = shown.unwrap_or_else(|_| view.state.clone());
        (view.previous, view.at) = (std::mem::replace(&mut view.state, shown), feed.due);
        view.past = Past::gather(viewer.recording.timeline(), tick, &view.state, |earlier| {
            earlier.conformed(&schema)
        });
        if frame == 0 {
            view.previous = view.state.clone();
        }
        let mut outlook = Outlook::new(&view.state, &view.blobs, view.player);
        (outlook.action, outlook.over) = (backlog.action(), viewer.view.as_deref());
        let shot = viewer.director.tick(outlook);
        let name = viewer.view.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
        (view.eye, view.caption) =
            (viewer.view.as_ref().map(|_| shot.pose), Some(format!("{name}\n{KEYS}")));
        view.playhead = Some(viewer.playhead());

        let Some(motions) = feed.show(&view).await else { break };
        for motion in motions {
            match motion {
                Motion::Transport(transport) => viewer.obey(transport, &view.state),
                other => backlog.push(other),
            }
        }

        if viewer.playing {
            viewer.seek(viewer.speed);
        }
    }
    Ok(())
}

impl ReplayViewer {
    fn last(&self) -> f64 {
        self.recording.timeline().last().0 as f64
    }

    fn seek(&mut self, ticks: f64) {
        self.tick = (self.tick + ticks).clamp(0.0, self.last());
    }

    fn obey(&mut self, transport: Transport, state: &State) {
        match transport {
            Transport::PlayOrPause if self.tick == self.last() && self.speed > 0.0 => {
                (self.tick, self.playing) = (0.0, true)
            }
            Transport::PlayOrPause => self.playing = !self.playing,
            Transport::Reverse => (self.speed, self.playing) = (-self.speed, true),
            Transport::Seek(ticks) => self.seek(ticks.into()),
            Transport::Step(ticks) => {
                self.playing = false;
                self.seek(ticks.into());
            }
            Transport::GoTo(tick) => {
                (self.tick, self.playing) = (self.last().min(tick.0 as f64), false)
            }
            Transport::Speed(doublings) => {
                self.speed = (self.speed.abs() * f64::from(doublings).exp2())
                    .clamp(1.0 / 32.0, 1024.0)
                    .copysign(self.speed)
            }
            Transport::FreeCamera => {
                self.view =
                    (self.view.as_deref() != Some(camera::FREE)).then(|| camera::FREE.into())
            }
            Transport::NextView => {
                let mut views = [camera::THIRD_PERSON.into()]
                    .into_iter()
                    .chain(self.director.views(state, self.recording.blobs()));
                self.view = match &self.view {
                    Some(shown) => views.skip_while(|name| name != shown).nth(1),
                    None => views.next(),
                };
            }
        }
    }

    fn playhead(&self) -> Playhead {
        let (tick, last) = (Tick(self.tick as u64), self.recording.timeline().last());
        Playhead { tick, last, speed: self.speed, is_playing: self.playing }
    }
}
