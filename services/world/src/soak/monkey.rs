//! A player who does everything, at random.

use std::collections::VecDeque;

use tintype_kernel::{Inputs, State};

use crate::commands::FIRST_PLAYER;
use crate::player::Player;
use crate::registrar::{self, Object};
use crate::{Action, Key, Keys, Pose, Turn};

/// With this many more objects than the level had, it rewinds.
const CLUTTER: usize = 400;

/// Makes inputs from a seed. The same seed on the same level gives the same ones.
pub struct Monkey {
    dice: fastrand::Rng,
    plan: VecDeque<Action>,
    objects_at_start: Option<usize>,
}

impl Monkey {
    /// One that has done nothing yet.
    pub fn new(seed: u64) -> Self {
        Self { dice: fastrand::Rng::with_seed(seed), plan: VecDeque::new(), objects_at_start: None }
    }

    /// The inputs of the tick after this state.
    pub fn next(&mut self, state: &State) -> Inputs {
        if self.plan.is_empty() {
            self.choose(state);
        }
        Inputs::of(FIRST_PLAYER, self.plan.pop_front().unwrap_or_default().into())
    }

    fn choose(&mut self, state: &State) {
        let player = state.get::<Player>(FIRST_PLAYER.into()).unwrap_or_default();
        let objects = state.rows::<Object>().len();
        let is_lost =
            player.fallen || objects > *self.objects_at_start.get_or_insert(objects) + CLUTTER;
        let ticks = self.dice.u32(1..90);
        match self.dice.u8(..16) {
            _ if is_lost => self.hold(Key::Rewind, 20 + ticks),
            0..=2 => {
                let keys =
                    Keys::from_iter(Key::OF_FEET.into_iter().filter(|_| self.dice.u8(..3) == 0));
                let yaw = Turn(self.dice.i32(-1500..1500));
                self.plan.extend((0..ticks).map(|_| Action { keys, yaw, ..Action::default() }));
            }
            3..=4 => {
                let [yaw, pitch] = [180, 70].map(|most| self.angle(most));
                self.plan.push_back(Action {
                    yaw,
                    pitch: Turn(pitch.0 - Turn::of(player.pitch).0),
                    ..Action::default()
                });
            }
            5..=7 => {
                self.hold(Key::Raise, 1);
                self.hold(Keys::from(Key::Raise) | Key::Click, 1);
            }
            8 => {
                let roll = self.angle(180);
                self.plan.push_back(Action { roll, ..Action::default() });
            }
            9..=10 => self.seek(&player, state),
            11 => self.hold(Key::Rewind, ticks / 2),
            12 if ticks < 20 => (0..2).for_each(|_| {
                self.hold(Key::Rewind, 2);
                self.hold(Keys::default(), 2);
            }),
            12..=13 => self.hold(Keys::default(), ticks),
            _ => {
                let key = Key::ALL[self.dice.u8(..Key::ALL.len() as u8) as usize];
                self.hold(key, 1);
            }
        }
        self.hold(Keys::default(), 1);
    }

    /// Half of them are round, since planes that coincide make the hardest cuts.
    fn angle(&mut self, most_degrees: i32) -> Turn {
        let angle = self.dice.i32(-most_degrees * 1000..=most_degrees * 1000);
        Turn(if self.dice.bool() { angle / 45_000 * 45_000 } else { angle })
    }

    /// Walks towards something that can be used, and uses it.
    fn seek(&mut self, player: &Player, state: &State) {
        let usable = Vec::from_iter(
            registrar::tagged(state, Object::USABLE).map(|(_, object)| object.position),
        );
        let target = usable.get(self.dice.u32(..usable.len().max(1) as u32) as usize);
        if let Some((target, eye)) = target
            .and_then(|&target| Some((target, Pose::looking_at(player.eye().position, target)?)))
        {
            self.plan.push_back(Action {
                yaw: Turn::between(player.yaw, eye.yaw()),
                ..Action::default()
            });
            self.hold(
                Key::Forward,
                ((target.distance(eye.position) - 0.8) * 15.0).min(120.0) as u32,
            );
            self.hold(Key::Use, 1);
        }
    }

    fn hold(&mut self, keys: impl Into<Keys>, ticks: u32) {
        self.plan.extend(std::iter::repeat_n(
            Action { keys: keys.into(), ..Action::default() },
            ticks as usize,
        ));
    }
}
