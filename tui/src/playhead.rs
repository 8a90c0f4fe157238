//! Which tick is shown, how that moves with time, and which stretch the timeline has in view.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use tintype_kernel::Tick;
use tintype_replay::TickRate;

/// Zooming in stops before the timeline has fewer ticks than this.
const MIN_STRETCH_TICKS: u64 = 16;

/// A multiple of real time, which is negative backwards.
#[derive(Clone, Copy)]
pub(crate) struct Speed(f64);

impl Speed {
    const SLOWEST: f64 = 1.0 / 128.0;
    const FASTEST: f64 = 65_536.0;

    pub(crate) fn double(&mut self, times: i8) {
        let size = self.0.abs() * f64::from(times).exp2();
        self.0 = size.clamp(Self::SLOWEST, Self::FASTEST).copysign(self.0);
    }

    pub(crate) fn is_backwards(self) -> bool {
        self.0 < 0.0
    }
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let speed = text.trim_end_matches(['x', '×']).parse().ok();
        let speed =
            speed.filter(|speed: &f64| (Self::SLOWEST..=Self::FASTEST).contains(&speed.abs()));
        speed.map(Self).ok_or_else(|| {
            format!(
                "`{text}` is not a speed: those are from 0.01 to {}, with a - for backwards",
                Self::FASTEST
            )
        })
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.abs() {
            size if size < 1.0 && size.recip().fract() == 0.0 => write!(f, "1/{}×", size.recip()),
            size => write!(f, "{size}×"),
        }
    }
}

/// The ticks from one to another, with both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stretch {
    pub first: Tick,
    pub last: Tick,
}

impl Stretch {
    pub(crate) fn holds(self, tick: Tick) -> bool {
        (self.first..=self.last).contains(&tick)
    }

    pub(crate) fn span(self) -> u64 {
        self.last.0 - self.first.0
    }
}

pub(crate) struct Playhead {
    rate: TickRate,
    tick: Tick,
    last: Tick,
    playing: bool,
    /// The part of a tick that has passed since the last whole one.
    carry_ticks: f64,
    pub speed: Speed,
    /// What the timeline has in view, unless that is everything.
    zoomed: Option<Stretch>,
}

impl Playhead {
    pub(crate) fn new(rate: TickRate) -> Self {
        Self {
            rate,
            tick: Tick(0),
            last: Tick(0),
            playing: false,
            carry_ticks: 0.0,
            speed: Speed(1.0),
            zoomed: None,
        }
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

    pub(crate) fn is_at_end(&self) -> bool {
        self.tick == self.last
    }

    pub(crate) fn in_view(&self) -> Stretch {
        self.zoomed.unwrap_or(Stretch { first: Tick(0), last: self.last })
    }

    /// Playing from where it would stop starts over.
    pub(crate) fn play_or_pause(&mut self) {
        self.playing = !self.playing;
        self.carry_ticks = 0.0;
        if self.playing && self.tick == self.terminus() {
            self.move_to(Tick(self.last.0 - self.tick.0));
        }
    }

    pub(crate) fn play_at(&mut self, speed: Speed) {
        self.speed = speed;
        self.playing = self.tick != self.terminus();
    }

    pub(crate) fn turn_round(&mut self) {
        self.play_at(Speed(-self.speed.0));
    }

    pub(crate) fn pause_at(&mut self, tick: Tick) {
        self.move_to(tick);
        self.playing = false;
    }

    pub(crate) fn seek(&mut self, ticks: i64) {
        self.move_to(Tick(self.tick.0.saturating_add_signed(ticks)));
        self.playing &= self.tick != self.terminus();
    }

    pub(crate) fn seek_seconds(&mut self, seconds: i64) {
        self.seek(seconds * self.rate.second_ticks().cast_signed());
    }

    pub(crate) fn step(&mut self, ticks: i64) {
        self.seek(ticks);
        self.playing = false;
    }

    /// A recording has grown, or been started anew. A playhead at its end stays there.
    pub(crate) fn end_at(&mut self, last: Tick) {
        let tick = if self.is_at_end() && !self.playing { last } else { self.tick };
        self.last = last;
        self.zoomed.take_if(|stretch| stretch.last > last);
        self.move_to(tick);
    }

    /// Halves the stretch in view so many times, around the playhead.
    pub(crate) fn zoom(&mut self, halvings: i8) {
        let span = self.in_view().span() as f64 / f64::from(halvings).exp2();
        self.centre((span.ceil() as u64).max(MIN_STRETCH_TICKS));
    }

    /// Lets real time pass, and says whether that changed anything.
    pub(crate) fn pass(&mut self, time: Duration) -> bool {
        if !self.playing {
            return false;
        }
        let due = self.carry_ticks + time.as_secs_f64() * self.rate.per_second() * self.speed.0;
        self.carry_ticks = due.fract();
        self.seek(due as i64);
        due.abs() >= 1.0 || !self.playing
    }

    fn terminus(&self) -> Tick {
        if self.speed.is_backwards() { Tick(0) } else { self.last }
    }

    /// The view holds still until the playhead leaves it.
    fn move_to(&mut self, tick: Tick) {
        self.tick = tick.min(self.last);
        if !self.in_view().holds(self.tick) {
            self.centre(self.in_view().span());
        }
    }

    fn centre(&mut self, span: u64) {
        self.zoomed = (span < self.last.0).then(|| {
            let first = self.tick.0.saturating_sub(span / 2).min(self.last.0 - span);
            Stretch { first: Tick(first), last: Tick(first + span) }
        });
    }
}
