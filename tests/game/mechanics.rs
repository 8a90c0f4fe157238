//! Each mechanic is a small level and a script in `tests/mechanics`, which says what must happen.

use std::path::{Path, PathBuf};

use crate::workshop::{Ended, Workshop};

#[test]
fn every_mechanic_does_what_its_script_expects_under_a_sync_test() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mechanics");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let levels = Vec::from_iter(files.filter(|path| path.extension().unwrap() == "toml"));
    assert!(!levels.is_empty());

    let shop = Workshop::new();
    let run = |level: &PathBuf| {
        Ended::from(
            shop.command("run --sync-test 4 --script")
                .arg(level.with_extension("script"))
                .arg(level)
                .output()
                .unwrap(),
        )
    };
    let failures =
        levels.iter().map(run).filter(|ended| ended.status != Some(0) || !ended.err.is_empty());
    let failures = Vec::from_iter(failures.map(|ended| ended.err));
    assert!(failures.is_empty(), "{}", failures.concat());
}
