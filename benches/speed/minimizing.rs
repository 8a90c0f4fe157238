//! Shrinking a whole solution, against playing it once.

use serde_json::Value;

use crate::rig::{answer, medians, time};

pub(crate) fn run() {
    let scratch = tempfile::tempdir().unwrap();
    let tintype = |arguments: &str| answer(scratch.path(), arguments);
    println!("| level | ticks | shrunk to | trials | playing it once | minimizing | ratio |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for level in ["gap", "melon"] {
        let [once] =
            medians(5, |_| [time(|| tintype(&format!("run {level} --solution -o a.ttr")))]);
        let mut shrunk = Value::Null;
        let ms = time(|| shrunk = tintype("minimize a.ttr --until solved"));
        assert_eq!(shrunk["finished"], true);
        let [before, after, trials] = ["ticks_before", "ticks", "trials"].map(|key| &shrunk[key]);
        println!(
            "| {level} | {before} | {after} | {trials} | {once:.0} ms | {:.1} s | {:.0} |",
            ms / 1000.0,
            ms / once
        );
    }
}
