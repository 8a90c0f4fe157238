//! Tells holding the rewind key from tapping it twice.

use super::Gesture;
use crate::{Key, Keys};

/// The longest press that is a tap.
const TAP_TICKS: u32 = 15;

/// The longest pause between two taps.
const WINDOW_TICKS: u32 = 18;

/// What a player wants of time in one tick.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum TimeRequest {
    Play,
    Rewind {
        ticks: u64,
        first: bool,
    },
    /// To go back to the gesture's goal.
    Return,
}

impl Gesture {
    pub(super) fn follow(&mut self, keys: Keys, speed: f32) -> TimeRequest {
        if !keys.has(Key::Rewind) {
            let window_ticks =
                if self.tapping { WINDOW_TICKS } else { self.window_ticks.saturating_sub(1) };
            *self = Self { window_ticks, goal: self.goal, ..Self::default() };
            return TimeRequest::Play;
        }
        let (first, slow) = (self.held_ticks == 0, keys.has(Key::Slow));
        self.held_ticks = self.held_ticks.saturating_add(1);
        if std::mem::take(&mut self.window_ticks) > 0 && !slow {
            self.spent = true;
            return TimeRequest::Return;
        }
        if self.spent && !slow {
            return TimeRequest::Play;
        }
        self.spent = false;
        self.tapping = (first || self.tapping) && !slow && self.held_ticks <= TAP_TICKS;
        // Differences of a running total spread a fractional speed evenly.
        let total = |ticks: u32| (f64::from(ticks) * f64::from(speed)).ceil() as u64;
        let ticks = if slow { 1 } else { total(self.held_ticks) - total(self.held_ticks - 1) };
        TimeRequest::Rewind { ticks, first }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One character a tick: `r` holds the key, `s` holds it slowly, and `.` holds nothing.
    fn wishes(ticks: &str, speed: f32) -> String {
        let mut gesture = Gesture::default();
        let keys = |tick| match tick {
            'r' => Keys::from(Key::Rewind),
            's' => Keys::from(Key::Rewind) | Key::Slow,
            _ => Keys::default(),
        };
        let shown = |wish| match wish {
            TimeRequest::Play => ".".to_owned(),
            TimeRequest::Rewind { ticks, .. } => ticks.to_string(),
            TimeRequest::Return => "!".to_owned(),
        };
        ticks.chars().map(|tick| shown(gesture.follow(keys(tick), speed))).collect()
    }

    #[test]
    fn holding_rewinds_at_the_levels_speed() {
        assert_eq!(wishes(".rrs.", 3.0), ".331.");
        assert_eq!(wishes("rrrr", 1.5), "2121");
    }

    #[test]
    fn only_two_quick_plain_taps_return() {
        assert_eq!(wishes("rr..rrr.r.r", 3.0), "33..!...3.!");
        assert_eq!(wishes("s.r.s", 3.0), "1.3.1");
        assert!(!wishes(&format!("r{}r", ".".repeat(19)), 3.0).contains('!'));
        assert!(!wishes(&format!("{}.r", "r".repeat(16)), 3.0).contains('!'));
    }
}
