//! A recording in the window. Nothing is simulated.

use glam::Vec3;
use tintype_kernel::{State, Tick};
use tintype_replay::Recording;
use tintype_services::game::{self, FIRST_PLAYER};
use tintype_services::player::Player;
use tintype_services::surface::Past;
use tintype_services::{Action, Key, Pose};

use super::link::{Feed, View};
use super::motions::{Backlog, Motion, Transport};
use crate::failure::Outcome;

/// How far the free camera flies in a tick, and how much further with Shift.
const FLIGHT: [f32; 2] = [0.1, 0.5];
const KEYS: &str =
    "Space play    Left Right seek    , . step    [ ] speed    B back    F free camera";

struct Screening {
    recording: Recording,
    /// With its fraction, at a slow speed.
    tick: f64,
    /// Negative backwards.
    speed: f64,
    playing: bool,
    /// Whoever flies the free camera.
    flier: Option<Player>,
}

/// Starts paused if there is a `tick`.
pub(super) fn run(mut feed: Feed, recording: Recording, tick: Option<Tick>) -> Outcome<()> {
    let schema = game::kernel(recording.blobs()).schema();
    let mut view = View::still(State::empty(&schema), recording.blobs());
    let mut screening = Screening {
        recording,
        tick: tick.unwrap_or_default().0 as f64,
        speed: 1.0,
        playing: tick.is_none(),
        flier: None,
    };
    let mut backlog = Backlog::default();
    for frame in 0u64.. {
        if !screening.recording.is_complete() && frame % 30 == 0 {
            _ = screening.recording.follow();
        }
        let tick = Tick(screening.tick as u64);
        let shown = screening.recording.at(tick).map(|entry| entry.state.conformed(&schema));
        view.notice = shown.as_ref().err().map(ToString::to_string);
        let shown = shown.unwrap_or_else(|_| view.state.clone());
        (view.previous, view.at) = (std::mem::replace(&mut view.state, shown), feed.due);
        view.past = Past::gather(screening.recording.timeline(), tick, &view.state, |earlier| {
            earlier.conformed(&schema)
        });
        if frame == 0 {
            view.previous = view.state.clone();
        }
        (view.eye, view.caption) =
            (screening.flier.as_ref().map(Player::eye), Some(screening.caption()));

        let Some(motions) = feed.show(&view) else { break };
        for motion in motions {
            match motion {
                Motion::Transport(transport) => screening.obey(transport, &view.state),
                other => backlog.push(other),
            }
        }
        let action = backlog.action();
        screening.flier.iter_mut().for_each(|flier| fly(flier, action));
        if screening.playing {
            screening.seek(screening.speed);
        }
    }
    Ok(())
}

impl Screening {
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
            Transport::Speed(doublings) => {
                self.speed = (self.speed.abs() * f64::from(doublings).exp2())
                    .clamp(1.0 / 32.0, 1024.0)
                    .copysign(self.speed)
            }
            Transport::FreeCamera => {
                self.flier = if self.flier.is_some() {
                    None
                } else {
                    Some(state.get(FIRST_PLAYER.into()).unwrap_or_default())
                }
            }
        }
    }

    fn caption(&self) -> String {
        let state = if self.playing { format!("{}×", self.speed) } else { "paused".into() };
        format!("Tick {} of {}, {state}\n{KEYS}", self.tick as u64, self.last())
    }
}

fn fly(flier: &mut Player, Action { keys, yaw, pitch, .. }: Action) {
    flier.look(yaw, pitch);
    let axis = |more, less| f32::from(i8::from(keys.has(more)) - i8::from(keys.has(less)));
    let ahead = Pose::new(Vec3::ZERO, flier.yaw, flier.pitch, 0.0).transform(Vec3::new(
        axis(Key::Right, Key::Left),
        0.0,
        axis(Key::Back, Key::Forward),
    ));
    flier.position += (ahead + Vec3::Y * axis(Key::Use, Key::NextPhoto))
        * FLIGHT[usize::from(keys.has(Key::Slow))];
}
