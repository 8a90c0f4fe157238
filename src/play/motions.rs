//! From what the devices did, whenever they did it, to one action for each tick.

use std::collections::VecDeque;

use tintype_kernel::Tick;
use tintype_services::{Action, Key, Keys, Turn};

/// One thing that a device did.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Motion {
    Press(Key),
    Release(Key),
    /// The window has lost the keyboard, and will not hear of releases.
    ReleaseAll,
    Look {
        yaw: Turn,
        pitch: Turn,
    },
    Roll(Turn),
    Transport(Transport),
}

/// What a key asks of a recording that is being watched.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Transport {
    PlayOrPause,
    Reverse,
    /// By so many ticks.
    Seek(i32),
    /// Seeks by so many ticks, and pauses.
    Step(i32),
    /// Pauses there, or at the end.
    GoTo(Tick),
    /// Doubles it so many times.
    Speed(i8),
    FreeCamera,
    NextView,
}

/// All the looking so far. The window counts what it sent, and the simulation what it used, so the
/// window can show the difference at once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LookTotal([i32; 2]);

impl LookTotal {
    pub(crate) fn count(&mut self, motion: Motion) {
        if let Motion::Look { yaw, pitch } = motion {
            self.0 = [self.0[0].wrapping_add(yaw.0), self.0[1].wrapping_add(pitch.0)];
        }
    }

    pub(crate) fn since(self, earlier: Self) -> [Turn; 2] {
        [0, 1].map(|axis| Turn(self.0[axis].wrapping_sub(earlier.0[axis])))
    }
}

/// Motions that wait for their tick.
#[derive(Default)]
pub(crate) struct Backlog {
    waiting: VecDeque<Motion>,
    down: Keys,
    pub used: LookTotal,
}

impl Backlog {
    pub(crate) fn push(&mut self, motion: Motion) {
        self.waiting.push_back(motion);
    }

    /// The next tick's action. A release waits for the tick after a press, and a press for the
    /// tick after that key's release, so that no tap is too quick to be seen.
    pub(crate) fn action(&mut self) -> Action {
        let (before, start) = (self.down, self.used);
        let mut action = Action::default();
        loop {
            let (pressed, released) = (self.down.without(before), before.without(self.down));
            let fits = |motion: &mut Motion| match *motion {
                Motion::Press(key) => !released.has(key),
                Motion::Transport(_) => true,
                Motion::Release(_) | Motion::ReleaseAll => pressed == Keys::default(),
                // A click goes where the player was aiming when they made it.
                Motion::Look { .. } | Motion::Roll(_) => !pressed.has(Key::Click),
            };
            match self.waiting.pop_front_if(fits) {
                Some(Motion::Press(key)) => self.down = self.down | key,
                Some(Motion::Release(key)) => self.down = self.down.without(key),
                Some(Motion::ReleaseAll) => self.down = Keys::default(),
                Some(look @ Motion::Look { .. }) => self.used.count(look),
                Some(Motion::Roll(turn)) => action.roll = action.roll.wrapping_add(turn),
                Some(Motion::Transport(_)) => {}
                None => break,
            }
        }
        [action.yaw, action.pitch] = self.used.since(start);
        action.keys = self.down;
        action
    }
}

#[cfg(test)]
mod tests {
    use super::Motion::{Look, Press, Release};
    use super::*;

    fn actions<const N: usize>(motions: &[Motion]) -> [Action; N] {
        let mut backlog = Backlog::default();
        motions.iter().for_each(|&motion| backlog.push(motion));
        std::array::from_fn(|_| backlog.action())
    }

    #[test]
    fn a_double_tap_within_one_tick_is_still_two_taps() {
        let tap = [Press(Key::Rewind), Release(Key::Rewind)];
        let down = actions::<5>(&[tap, tap].concat()).map(|action| action.keys.has(Key::Rewind));
        assert_eq!(down, [true, false, true, false, false]);
    }

    #[test]
    fn a_click_keeps_its_aim_and_its_raised_camera() {
        let look = Look { yaw: Turn(5), pitch: Turn(0) };
        let [first, second] =
            actions(&[Press(Key::Raise), look, look, Press(Key::Click), look, Release(Key::Raise)]);
        assert_eq!((first.keys, first.yaw), (Keys::from(Key::Raise) | Key::Click, Turn(10)));
        assert_eq!((second.keys, second.yaw), (Key::Click.into(), Turn(5)));
    }
}
