//! Any level is refused with problems that can be shown, or starts and keeps its numbers finite.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tintype_fuzz::{Only, try_level};
use tintype_services::Source;

fuzz_target!(|bytes: &[u8]| {
    // Whatever level it names is itself.
    let files = Only { extension: "toml", bytes };
    if let Ok(source) = Source::read(&files, "level.toml".as_ref()) {
        try_level(source, &files);
    }
});
