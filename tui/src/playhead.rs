//! Which tick is shown, and how that moves with time.

use std::fmt;
use std::time::Duration;

use tintype_kernel::Tick;

/// A multiple of real time, as a power of two.
#[derive(Clone, Copy, Default)]
pub(crate) struct Speed(i8);

impl Speed {
    const MAX_DOUBLINGS: i8 = 5;

    pub(crate) fn double(&mut self, times: i8) {
        self.0 = (self.0 + times).clamp(-Self::MAX_DOUBLINGS, Self::MAX_DOUBLINGS);
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fraction = if self.0 < 0 { "1/" } else { "" };
        write!(f, "{fraction}{}×", 1 << self.0.abs())
    }
}

pub(crate) struct Playhead {
    tick: Tick,
    last: Tick,
    playing: bool,
    /// The part of a tick that has passed since the last whole one.
    carry_ticks: f64,
    pub speed: Speed,
}

impl Playhead {
    pub(crate) fn new(last: Tick) -> Self {
        Self { tick: Tick(0), last, playing: false, carry_ticks: 0.0, speed: Speed::default() }
    }

    pub(crate) fn tick(&self) -> Tick {
        self.tick
    }

    pub(crate) fn last(&self) -> Tick {
        self.last
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing
    }

    /// Playing from the end starts over.
    pub(crate) fn play_or_pause(&mut self) {
        self.playing = !self.playing;
        self.carry_ticks = 0.0;
        if self.playing && self.tick == self.last {
            self.tick = Tick(0);
        }
    }

    pub(crate) fn pause_at(&mut self, tick: Tick) {
        self.tick = tick.min(self.last);
        self.playing = false;
    }

    pub(crate) fn seek(&mut self, ticks: i64) {
        self.tick = Tick(self.tick.0.saturating_add_signed(ticks)).min(self.last);
        self.playing &= self.tick < self.last;
    }

    pub(crate) fn step(&mut self, ticks: i64) {
        self.seek(ticks);
        self.playing = false;
    }

    /// Lets real time pass, and says whether that changed anything.
    pub(crate) fn pass(&mut self, time: Duration) -> bool {
        if !self.playing {
            return false;
        }
        let rate = f64::from(Tick::RATE) * f64::from(self.speed.0).exp2();
        let due = self.carry_ticks + time.as_secs_f64() * rate;
        self.carry_ticks = due.fract();
        self.seek(due as i64);
        due >= 1.0 || !self.playing
    }
}
