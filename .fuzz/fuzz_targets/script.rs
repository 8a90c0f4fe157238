//! Any script, with its conditions, is refused with problems that can be shown, or is played.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tintype_fuzz::{Only, yard};
use tintype_kernel::{Blobs, Schema};
use tintype_replay::{Condition, FieldPath, Session, SessionOptions};
use tintype_services::level::LevelFile;
use tintype_services::script::{Driver, Script};
use tintype_services::{Source, game};

const TICKS: usize = 12;

static BLOBS: LazyLock<Blobs> = LazyLock::new(Blobs::default);
static LEVEL: LazyLock<LevelFile> = LazyLock::new(|| yard(&BLOBS));
static SCHEMA: LazyLock<Schema> = LazyLock::new(|| game::kernel(&BLOBS).schema());

fuzz_target!(|bytes: &[u8]| {
    let Ok(source) = Source::read(&Only { extension: "script", bytes }, "a.script".as_ref()) else {
        return;
    };
    // On the command line, they come with no script around them.
    _ = (Condition::parse(source.text(), &SCHEMA), FieldPath::parse(source.text(), &SCHEMA));
    match Script::parse(source, &SCHEMA) {
        Err(problems) => assert!(!problems.to_string().is_empty()),
        Ok(script) => {
            tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(play(script))
        }
    }
});

async fn play(script: Script) {
    let mut session =
        Session::new(game::kernel(&BLOBS).build().unwrap(), SessionOptions::default(), None);
    let (mut driver, mut inputs) = (Driver::new(script), game::opening(&LEVEL));
    for _ in 0..TICKS {
        session.step(inputs).await.unwrap();
        inputs = match driver.next(&mut session) {
            Ok(Some(inputs)) => inputs,
            Ok(None) => return,
            Err(problem) => return assert!(!problem.to_string().is_empty()),
        };
    }
}
