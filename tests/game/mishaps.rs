//! Recordings that are old, killed, damaged or out of room.

use std::process::Stdio;

use serde_json::json;
use tintype_kernel::Blobs;
use tintype_services::level::LevelFile;
use tintype_services::{Disk, Source};

use crate::workshop::{Running, Workshop, YARD, eventually, fixture, named};
use crate::yard::Yard;

/// It is never made again, and so holds the format still.
#[test]
fn a_format_2_recording_opens_whole() {
    let shop = Workshop::new().with("a.ttr", std::fs::read(fixture("format-2.ttr")).unwrap());
    let info = shop.json("info a.ttr");
    assert_eq!(
        [&info["format"], &info["rewinds"], &info["damage"]],
        [&json!(2), &json!(1), &json!([])]
    );
    assert_eq!(
        shop.json("find a.ttr 'count(players) == 1'")["count"],
        info["ticks"].as_u64().unwrap() + 1
    );
    assert_eq!(named(&shop.json("dump a.ttr"), "objects", "crate~2")["body"], "dynamic");
}

/// The first release made this file, and it is never made again.
#[test]
fn a_format_1_recording_opens_whole_in_every_tool() {
    let shop = Workshop::new().with("old.ttr", std::fs::read(fixture("format-1.ttr")).unwrap());
    let info = shop.json("info old.ttr");
    assert_eq!(
        [&info["format"], &info["solved"], &info["rewinds"], &info["damage"]],
        [&json!(1), &json!(true), &json!(1), &json!([])]
    );
    assert_eq!(
        shop.json("find old.ttr 'count(players) == 1'")["count"],
        info["ticks"].as_u64().unwrap() + 1
    );
    assert_eq!(named(&shop.json("dump old.ttr"), "objects", "arch~2")["works"], true);
    for command in [
        "diff old.ttr old.ttr",
        "shot old.ttr --size 64x36 -o a.png",
        "export old.ttr -o a.glb",
        "why old.ttr solved",
        "verify old.ttr",
    ] {
        shop.ends(0, command);
    }
}

/// This one has fewer tables and fields than any release.
#[test]
fn what_an_older_recording_lacks_is_named_and_has_its_default_in_pictures() {
    let shop =
        Workshop::new().with("old.ttr", std::fs::read(fixture("before-release.ttr")).unwrap());
    let verdict = shop.ends(1, "verify old.ttr --json").json()["files"][0].take();
    let has = |list: &str, item: &str| verdict[list].as_array().unwrap().contains(&item.into());
    assert!(has("only_simulated", "objects.ghost") && has("services", "surfaces"), "{verdict}");
    assert_eq!(verdict["only_recorded"], json!([]));

    // Its sky has no `clouds` or `haze`, and the same level today has the usual ones.
    shop.ends(0, "run old.ttr -o new.ttr");
    for name in ["old", "new"] {
        shop.ends(0, &format!("shot {name}.ttr --tick 0 --size 64x36 -o {name}.png"));
    }
    assert!(shop.read("old.png") == shop.read("new.png"));
    assert!(
        shop.ends(1, "diff old.ttr new.ttr")
            .out
            .contains("not compared: only B has `objects.ghost`")
    );
}

#[test]
fn another_version_is_still_tried_and_another_build_alone_is_no_difference() {
    let (shop, blobs) = (Workshop::new().with("level.toml", YARD), Blobs::default());
    shop.record("new", "walk left 9");
    let level = LevelFile::load(Source::new("level.toml", YARD), &Disk, &blobs).unwrap();
    let mut old =
        Yard::recorded(&level, &blobs, &shop.path("old.ttr"), |header| header.simulation = 0);
    old.play("walk left 9").unwrap();
    old.session.finish().unwrap();
    assert!(shop.ends(0, "verify old.ttr").out.contains("made by simulation version 0"));
    assert_eq!(shop.json("diff old.ttr new.ttr")["other_build"], true);
}

#[test]
fn a_killed_run_leaves_a_file_that_verifies() {
    let shop = Workshop::new().with("level.toml", YARD);
    let run = Running::start(
        shop.command("run level.toml --ticks 999999999 -o a.ttr").stderr(Stdio::null()),
    );
    eventually("some ticks", || {
        shop.path("a.ttr").metadata().ok().filter(|file| file.len() > 20_000)
    });
    drop(run);
    shop.ends(0, "verify a.ttr --allow-partial").tells(&["cut off"]);
}

#[test]
fn a_flipped_bit_is_reported_with_its_ticks_and_the_rest_stays_readable() {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record("a", "input forward yaw=2000 ticks=1500");
    let whole = shop.read("a.ttr");
    let chunk = (0..whole.len()).filter(|&at| whole[at..].starts_with(b"TICK")).nth(3).unwrap();
    // In a chunk's head, and in its content.
    for place in [chunk + 5, chunk + 60] {
        let mut damaged = whole.clone();
        damaged[place] ^= 4;
        shop.write("bad.ttr", damaged);
        let ticks = shop.ends(2, "info bad.ttr --json").json()["damage"][0]["ticks"].clone();
        let [first, last] = [0, 1].map(|end| ticks[end].as_u64().unwrap());
        assert!(first == 121 && last < 1000, "{ticks}");
        assert_eq!(
            shop.ends(2, "find bad.ttr grounded --json").json()["ranges"][1],
            json!([last + 1, 1500])
        );
        for tick in [first, last] {
            shop.ends(2, &format!("dump bad.ttr --tick {tick}")).tells(&["ticks 121 to 180"]);
        }
        for tick in [first - 1, last + 1, 1500] {
            assert_eq!(
                shop.json(&format!("dump bad.ttr --tick {tick}")),
                shop.json(&format!("dump a.ttr --tick {tick}"))
            );
        }
    }
}
