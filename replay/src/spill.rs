//! Moves a session's older ticks into a nameless temporary file, so that its memory does not grow
//! with its length.

use std::fs::File;
use std::io;
use std::sync::{Arc, Mutex};

use crossbeam_channel::{Receiver, Sender};
use tintype_kernel::{State, Tick};

use crate::chunk::{Chunk, Keyframe, Stored};
use crate::format::{self, Frame, Part};
use crate::frames::FileFrame;

/// Ticks that are at most this old stay in memory.
const RECENT_TICKS: u64 = 5 * 60 * Tick::RATE as u64;

enum Load {
    Packed(Arc<Frame>),
    Snapshot(Tick, State),
}

/// A thread does the writing, so a slow disk stalls no tick. What it cannot write stays in memory.
#[derive(Default)]
pub(crate) struct Spill {
    /// Started with the first load.
    writer: Option<SpillWriter>,
    /// How many of each have been handed over.
    chunks: usize,
    keyframes: usize,
}

struct SpillWriter {
    loads: Sender<(usize, Load)>,
    stored: Receiver<(usize, FileFrame)>,
}

impl Spill {
    /// Hands over what has grown old, and lets go of what has been written since the last call.
    pub(crate) fn tidy(&mut self, chunks: &mut [Chunk], keyframes: &mut [Keyframe]) {
        let Some(horizon) = chunks.last().and_then(|chunk| chunk.last.0.checked_sub(RECENT_TICKS))
        else {
            return;
        };
        let writer = self.writer.get_or_insert_with(SpillWriter::start);
        for (index, frame) in writer.stored.try_iter() {
            match frame.head.part {
                Part::Snapshot(_) => keyframes[index].state = Stored::OnDisk(frame),
                Part::Timings(_) => chunks[index].timings = Some(Stored::OnDisk(frame)),
                _ => chunks[index].frame = Some(Stored::OnDisk(frame)),
            }
        }
        while let Some(chunk) = chunks.get(self.chunks).filter(|chunk| chunk.last.0 < horizon) {
            for part in [&chunk.frame, &chunk.timings] {
                if let Some(Stored::InMemory(frame)) = part {
                    _ = writer.loads.send((self.chunks, Load::Packed(frame.clone())));
                }
            }
            self.chunks += 1;
        }
        // The recent ticks start from the last keyframe before them, so that one stays.
        while let [key, next, ..] = &keyframes[self.keyframes..]
            && next.tick.0 < horizon
        {
            if let Stored::InMemory(state) = &key.state {
                _ = writer.loads.send((self.keyframes, Load::Snapshot(key.tick, state.clone())));
            }
            self.keyframes += 1;
        }
    }
}

impl SpillWriter {
    fn start() -> Self {
        let (loads, waiting) = crossbeam_channel::unbounded::<(usize, Load)>();
        let (done, stored) = crossbeam_channel::unbounded();
        _ = std::thread::Builder::new().name("spill".into()).spawn(move || {
            let file = Arc::new(Mutex::new(tempfile::tempfile()?));
            for (index, load) in waiting {
                if let Ok(frame) = load.store(&file) {
                    _ = done.send((index, frame));
                }
            }
            io::Result::Ok(())
        });
        Self { loads, stored }
    }
}

impl Load {
    fn store(self, file: &Arc<Mutex<File>>) -> io::Result<FileFrame> {
        match self {
            Self::Packed(frame) => FileFrame::append(file, &frame),
            Self::Snapshot(tick, state) => {
                let raw = format::encode_snapshot(&state)?;
                FileFrame::append(file, &Frame::pack(Part::Snapshot(tick), &raw)?)
            }
        }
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
