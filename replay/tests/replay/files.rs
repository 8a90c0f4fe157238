//! Reading files, whole and damaged.

use super::*;

#[test]
fn a_file_gives_back_every_tick_in_any_order() {
    let mut inputs = pushes(5000);
    inputs[3000] = input(0, 0, 2500);
    let folder = Folder::new();
    let (path, states) = folder.record("a.ttr", &inputs);
    let recording = Recording::open(&path).unwrap();
    assert!(recording.is_complete() && recording.sizes().snapshot_bytes > 0);
    assert_eq!(recording.timeline().resolve("last"), Ok(Tick(4999)));
    assert_eq!(recording.timeline().lineage().world_tick(Tick(3001)), WorldTick(500));
    for tick in (0..5000).map(|i| i * 1237 % 5000).step_by(25) {
        let entry = recording.at(Tick(tick as u64)).unwrap();
        assert_eq!(entry.state.changes_to(&states[tick]), []);
        assert_eq!(entry.record.inputs, inputs[tick]);
    }
    assert_eq!(verified(&recording), Verification::Same);
}

fn altered(path: &Path, alter: impl FnOnce(&mut Vec<u8>)) -> Result<Recording, String> {
    let mut bytes = std::fs::read(path).unwrap();
    alter(&mut bytes);
    let copy = path.with_extension("altered");
    std::fs::write(&copy, bytes).unwrap();
    Recording::open(&copy).map_err(|error| error.cause.to_string())
}

#[test]
fn a_file_cut_off_at_any_byte_keeps_its_whole_chunks() {
    let folder = Folder::new();
    let (path, states) = folder.record("a.ttr", &pushes(130));
    let mut lasts = Vec::new();
    for length in 1..std::fs::read(&path).unwrap().len() {
        match altered(&path, |bytes| bytes.truncate(length)) {
            Ok(cut) => {
                let last = cut.timeline().last();
                assert!(!cut.is_complete());
                assert_eq!(cut.at(last).unwrap().state.hash(), states[last.0 as usize].hash());
                lasts.push(last.0);
            }
            Err(error) => assert_eq!(error, "it is cut off before its first tick"),
        }
    }
    lasts.dedup();
    assert_eq!(lasts, [0, 60, 120, 129]);
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    let folder = Folder::new();
    let (path, _) = folder.record("a.ttr", &pushes(70));
    for byte in 0..std::fs::read(&path).unwrap().len() {
        let flipped = altered(&path, |bytes| bytes[byte] ^= 1 << (byte % 8));
        assert!(
            !flipped.is_ok_and(|file| file.is_complete() && file.check().is_ok()),
            "byte {byte}"
        );
    }
    let newer = altered(&path, |bytes| bytes[8] = 9).err().unwrap();
    assert_eq!(newer, "it is in format 9, and this version reads up to format 2");
}

#[test]
fn a_copy_of_what_a_writer_has_been_given_so_far_is_made_complete_and_opens_from_memory() {
    let written = tempfile::NamedTempFile::new().unwrap();
    let name = Path::new("carts.ttr");
    let mut copy = block_on(async {
        let (kernel, header) = (game().build().unwrap(), Header::new("carts", 1, "flat"));
        let recorder = Recorder::writing_to(name, written.reopen().unwrap(), header, &kernel);
        let mut session = Session::new(kernel, SessionOptions::default(), Some(recorder.unwrap()));
        for inputs in pushes(130) {
            session.step(inputs).await.unwrap();
        }
        std::fs::read(&written).unwrap()
    });

    assert!(!Recording::from_bytes(name, copy.clone()).unwrap().is_complete());
    Recorder::complete_copy(&mut copy).unwrap();
    let recording = Recording::from_bytes(name, copy).unwrap();
    assert!(recording.is_complete());
    assert_eq!(recording.timeline().last(), Tick(120));
    assert_eq!(verified(&recording), Verification::Same);
}
