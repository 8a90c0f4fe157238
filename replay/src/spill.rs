//! Moves a session's older ticks into a nameless temporary file, so that its memory does not grow
//! with its length.

use std::sync::{Arc, OnceLock};

use crossbeam_channel::{Receiver, Sender};
use tintype_kernel::Tick;

use crate::chores::Chores;
use crate::chunk::{Chunk, Keyframe, Stored};
use crate::format::{self, Part};
use crate::frames::FileFrame;
use crate::medium::Medium;
use crate::packing::Packing;

/// Ticks that are at most this old stay in memory.
const RECENT_TICKS: u64 = 5 * 60 * Tick::RATE as u64;

/// Ticks are handed over about this many chunks at a time, as waking the thread costs more than a tick.
const BATCH_CHUNKS: usize = 16;

/// A frame, with its index among the chunks or the keyframes.
type Written = (usize, FileFrame);

/// A thread of its own does the writing, so a slow disk stalls no tick. What it cannot write stays in memory.
pub(crate) struct Spill {
    writer: Chores,
    file: Arc<OnceLock<Option<Arc<Medium>>>>,
    stored: (Sender<Written>, Receiver<Written>),
    /// How many of each have been handed over.
    chunks: usize,
    keyframes: usize,
}

impl Default for Spill {
    fn default() -> Self {
        let (writer, file, chunks, keyframes) = Default::default();
        Self { writer, file, stored: crossbeam_channel::unbounded(), chunks, keyframes }
    }
}

impl Spill {
    /// Hands over what has grown old, and lets go of what has been written since the last call.
    pub(crate) fn tidy(&mut self, chunks: &mut [Chunk], keyframes: &mut [Keyframe]) {
        let horizon = chunks.last().and_then(|chunk| chunk.last.0.checked_sub(RECENT_TICKS));
        let Some(horizon) = horizon.filter(|_| chunks.len().is_multiple_of(BATCH_CHUNKS)) else {
            return;
        };
        let mut replaced = Vec::new();
        for (index, frame) in self.stored.1.try_iter() {
            match frame.head.part {
                Part::Snapshot(_) => replaced
                    .push(std::mem::replace(&mut keyframes[index].state, Stored::OnDisk(frame))),
                Part::Timings(_) => chunks[index].timings = Some(Stored::OnDisk(frame)),
                _ => chunks[index].frame = Some(Stored::OnDisk(frame)),
            }
        }
        let mut loads = Vec::new();
        while let Some(chunk) = chunks.get(self.chunks).filter(|chunk| chunk.last.0 < horizon) {
            for part in [&chunk.frame, &chunk.timings] {
                if let Some(Stored::InMemory(packing)) = part {
                    loads.push((self.chunks, packing.clone()));
                }
            }
            self.chunks += 1;
        }
        // The recent ticks start from the last keyframe before them, so that one stays.
        while let [key, next, ..] = &keyframes[self.keyframes..]
            && next.tick.0 < horizon
        {
            if let Stored::InMemory(state) = &key.state {
                let (state, part) = (state.clone(), Part::Snapshot(key.tick));
                loads.push((
                    self.keyframes,
                    Packing::of(move || format::encode_snapshot(&state)?.pack(part)),
                ));
            }
            self.keyframes += 1;
        }
        let (file, stored) = (self.file.clone(), self.stored.0.clone());
        self.writer.add(move || {
            drop(replaced);
            let file = file.get_or_init(|| Medium::temporary().ok().map(Arc::new));
            let store = |(index, load): (usize, Packing)| {
                Some((index, FileFrame::append(file.as_ref()?, load.frame().ok()?).ok()?))
            };
            loads.into_iter().filter_map(store).for_each(|frame| _ = stored.send(frame));
        });
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use tintype_kernel::{Declaration, Inputs, Kernel, Phase, RowId, Service, row};

    use super::*;
    use crate::{Session, SessionOptions, Timeline};

    row! {
        struct Clock in "clocks" {
            count: u64,
        }
    }

    #[derive(Default)]
    struct Counter;

    impl Service for Counter {
        const NAME: &'static str = "counter";

        fn declare(service: &mut Declaration<Self>) {
            service.owns::<Clock>().on_phase(Phase::Act, |_, cx| {
                cx.put(RowId::ONLY, &Clock { count: cx.world_tick().0 });
                Ok(())
            });
        }
    }

    #[tokio::test]
    async fn old_ticks_leave_memory_and_can_still_be_read() {
        let kernel = Kernel::builder().service(Counter::default).build().unwrap();
        let mut session = Session::new(kernel, SessionOptions::default(), None);
        let is_away = |timeline: &Timeline| {
            let state = timeline.keyframes.get(2).map(|key| &key.state);
            let chunk = timeline
                .chunks
                .get(20)
                .and_then(|chunk| chunk.frame.as_ref().zip(chunk.timings.as_ref()));
            matches!(
                (state, chunk),
                (Some(Stored::OnDisk(_)), Some((Stored::OnDisk(_), Stored::OnDisk(_))))
            )
        };
        let deadline = Instant::now() + Duration::from_secs(120);
        while !is_away(session.timeline()) {
            assert!(Instant::now() < deadline, "it is all still in memory");
            session.step(Inputs::default()).await.unwrap();
        }
        let timeline = session.timeline();
        let recent = timeline.chunk_index(Tick(timeline.last().0 - RECENT_TICKS));
        assert!(
            timeline.chunks[recent..]
                .iter()
                .all(|chunk| matches!(chunk.frame, Some(Stored::InMemory(_))))
        );
        assert!(timeline.keyframes[2].load(timeline.schema()).is_some());
        for tick in [1190, 0, 500, 61, timeline.last().0].map(Tick) {
            let state = timeline.at(tick).unwrap().state;
            assert_eq!(state.rows().cell(RowId::ONLY, Clock::count), Some(tick.0));
            assert!(timeline.timings(tick).is_some());
        }
    }
}
