//! Any recording opens or is refused, and each of its ticks can be read or is reported as damaged.
//!
//! A flipped byte would only ever meet a checksum. So the mutator changes what one frame holds, and
//! packs that frame again as `docs/format.md` says. Every input is thus a file that the game can be given.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use tintype_kernel::{Blobs, Schema, Tick};
use tintype_replay::{DiffOptions, Dump, Recording, diff};
use tintype_services::game;
use tintype_services::level::LoadedLevel;
use xxhash_rust::xxh3::xxh3_64;

const PREFIX: usize = 12;
const HEAD: usize = 40;
/// A head's tag and key.
const LABEL: usize = 20;

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| game::kernel(&Blobs::default()).schema());

fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(recording) = Recording::open(file.path()) else { return };
    let timeline = recording.timeline();
    let last = timeline.last().0;
    _ = (
        recording.damage(),
        recording.is_replica(),
        LoadedLevel::of_recording(game::standard(), &recording),
    );
    for tick in [last, 0, last / 2, 1].map(Tick) {
        _ = (
            timeline.timings(tick),
            timeline.records_around(tick),
            timeline.lineage().parent(tick),
        );
        let Ok(entry) = recording.at(tick) else { continue };
        let messages = &entry.record.messages;
        entry
            .record
            .changes
            .iter()
            .filter_map(|change| change.cause)
            .for_each(|cause| _ = cause.chain(messages).count());
        _ = game::is_solved(&entry.state.conformed(&SCHEMA));
        if tick.0 == last {
            let dump = Dump::new(timeline, entry);
            _ = (dump.to_string(), serde_json::to_string(&dump).unwrap());
        }
    }
    if let Ok(diff) = diff(&recording, &recording, &DiffOptions::default(), |_| {}) {
        assert!(diff.same, "a recording differs from itself");
    }
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
    match repacked(&bytes[..size], seed as usize).filter(|file| file.len() <= room) {
        Some(file) => {
            bytes[..file.len()].copy_from_slice(&file);
            file.len()
        }
        None => fuzzer_mutate(bytes, size, room),
    }
});

/// The file with one frame changed. One time in eight, that is left to the plain mutator.
fn repacked(file: &[u8], dice: usize) -> Option<Vec<u8>> {
    let end_of = |start: usize| {
        let stored = u32::from_le_bytes(*file.get(start + LABEL..)?.first_chunk()?);
        Some(start + HEAD + stored as usize).filter(|&end| end <= file.len())
    };
    let starts = Vec::from_iter(std::iter::successors(Some(PREFIX), |&start| end_of(start)));
    // A blob that has changed no longer has its address.
    let frames =
        Vec::from_iter(starts.windows(2).filter(|frame| !file[frame[0]..].starts_with(b"BLOB")));
    let &&[start, end] = frames.get((dice / 8).checked_rem(frames.len())?)? else { return None };

    let mut label = file[start..start + LABEL].to_vec();
    let mut raw = zstd::bulk::decompress(&file[start + HEAD..end], 1 << 20).ok()?;
    let size = raw.len();
    match dice % 8 {
        0 => return None,
        1 => _ = fuzzer_mutate(&mut label, LABEL, LABEL),
        // An archive seldom survives a change of its length.
        way => {
            let room = size + if way == 2 { 64 } else { usize::from(size == 0) };
            raw.resize(room, 0);
            let size = fuzzer_mutate(&mut raw, size, room);
            raw.truncate(size);
        }
    }
    let stored = zstd::bulk::compress(&raw, 1).ok()?;
    let mut head = label;
    head.extend([stored.len(), raw.len()].into_iter().flat_map(|size| (size as u32).to_le_bytes()));
    head.extend(xxh3_64(&stored).to_le_bytes());
    head.extend((xxh3_64(&head) as u32).to_le_bytes());
    Some([&file[..start], &head, &stored, &file[end..]].concat())
}
