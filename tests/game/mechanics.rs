//! Each mechanic is a small level and a script, which says what must happen: the core's in
//! `tests/mechanics`, and the others in the `tests` of their own folders.

use std::path::{Path, PathBuf};

use crate::workshop::{Ended, Workshop};

include!(concat!(env!("OUT_DIR"), "/mechanics.rs"));

/// The folder of this name in each mechanic that has one.
pub(crate) fn folders(name: &str) -> Vec<PathBuf> {
    let mechanics = Path::new(env!("CARGO_MANIFEST_DIR")).join("services/mechanics/src");
    let folders = mechanics.read_dir().unwrap().map(|entry| entry.unwrap().path().join(name));
    folders.filter(|folder| folder.is_dir()).collect()
}

pub(crate) fn levels_in(folder: &Path) -> Vec<PathBuf> {
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_level = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "toml") && !path.ends_with("pack.toml")
    };
    files.filter(is_level).collect()
}

#[test]
fn every_mechanic_does_what_its_script_expects_under_a_sync_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut levels = levels_in(&root.join("tests/mechanics"));
    levels.extend(folders("tests").iter().flat_map(|folder| levels_in(folder)));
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

#[test]
fn a_walk_that_ends_wedged_over_its_place_gives_up() {
    let level = "player = { position = [0, 3, 0] }
object = [
    { box = [0.2, 6, 4], position = [-0.8, 2, 0], rotation = [0, 0, 20] },
    { box = [0.2, 6, 4], position = [0.8, 2, 0], rotation = [0, 0, -20] },
]";
    let shop = Workshop::new().with("cleft.toml", level).with("cleft.script", "walk to 0 0");
    shop.ends(1, "run cleft.toml --solution").tells(&["is stuck", "0.00 m short"]);
}
