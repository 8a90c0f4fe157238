//! Any level is refused with problems that can be shown, or starts and keeps its numbers finite.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tintype_fuzz::{Only, started};
use tintype_kernel::Blobs;
use tintype_services::Source;
use tintype_services::level::LevelFile;
use tintype_services::script::Driver;

fuzz_target!(|bytes: &[u8]| {
    // Whatever level it names is itself.
    let (files, blobs) = (Only { extension: "toml", bytes }, Blobs::default());
    let Ok(source) = Source::read(&files, "level.toml".as_ref()) else { return };
    match LevelFile::load(source, &files, &blobs) {
        Err(problems) => assert!(!problems.to_string().is_empty()),
        Ok(level) => {
            level.warnings.iter().for_each(|warning| _ = warning.to_string());
            let mut game = started(&level, &blobs);
            (0..3).for_each(|_| game.tick(Driver::idle()).unwrap());
            for (_, table) in game.state().tables() {
                let mut values = table.iter().flat_map(|(_, cells)| cells.iter());
                assert!(
                    values.all(|value| value.floats().iter().all(|x| x.is_finite())),
                    "{}",
                    table.schema().name
                );
            }
        }
    }
});
