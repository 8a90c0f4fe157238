//! Resume points of large worlds, whose copying would make a tick long. Another thread runs the same ticks from the last
//! point, and takes the next there.

use std::collections::VecDeque;
use std::thread::JoinHandle;

use tintype_kernel::{Inputs, Kernel, ResumePoint, Tick, WorldTick};

use crate::resume::Point;

/// A smaller point is copied in its tick.
const LARGE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct Rehearsal {
    /// Those of the ticks that have led to the present world, from the age `first` on.
    inputs: VecDeque<Inputs>,
    first: u64,
    running: Option<JoinHandle<Option<Point>>>,
    /// Whether the last came to nothing.
    has_failed: bool,
}

impl Rehearsal {
    /// Hears of each ordinary tick that is run, or run again, with the last point before it.
    pub(crate) fn note(&mut self, age: WorldTick, inputs: &Inputs, last: Option<&Point>) {
        let Some(last) = last.filter(|last| last.resume.size_bytes() > LARGE_BYTES) else {
            return self.inputs.clear();
        };
        match age.0.checked_sub(self.first).filter(|&index| index <= self.inputs.len() as u64) {
            Some(index) => self.inputs.truncate(index as usize),
            None => (self.inputs, self.first) = (VecDeque::new(), age.0),
        }
        self.inputs.push_back(inputs.clone());
        while self.first <= last.age.0 && self.inputs.pop_front().is_some() {
            self.first += 1;
        }
    }

    /// Sees to it that a point is on its way, unless it is better taken at once.
    pub(crate) fn provides(
        &mut self,
        last: &Point,
        tick: Tick,
        age: WorldTick,
        kernel: &Kernel,
    ) -> bool {
        let has_the_way =
            (self.first, self.first + self.inputs.len() as u64) == (last.age.0 + 1, age.0 + 1);
        if self.running.is_none() && has_the_way && !std::mem::take(&mut self.has_failed) {
            let (understudy, from): (_, ResumePoint) = (kernel.understudy(), last.resume.clone());
            let ticks = (self.first..).map(WorldTick).zip(self.inputs.clone());
            let rehearse = move || {
                Some(Point {
                    tick,
                    age,
                    resume: understudy.catch_up(&from, ticks)?,
                    fingerprints: Vec::new(),
                })
            };
            self.running =
                std::thread::Builder::new().name("understudy".into()).spawn(rehearse).ok();
        }
        self.running.is_some()
    }

    /// The point that has been made since this was last asked. A rewind may have undone its tick.
    pub(crate) fn finished(&mut self) -> Option<Point> {
        let point = self.running.take_if(|thread| thread.is_finished())?.join().ok().flatten();
        self.has_failed = point.is_none();
        point
    }
}
