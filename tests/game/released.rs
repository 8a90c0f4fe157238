//! What people stored with a release opens, whole. The files in `tests/fixtures/released` were made
//! by the first release, and are never made again.

use std::path::Path;

use serde_json::{Value, json};
use tintype_kernel::{Declaration, Phase, Service, Tick};
use tintype_replay::{Recording, SessionOptions};
use tintype_services::game;
use tintype_services::registrar::{Alter, Alteration, Object};

use crate::desktop::Desktop;
use crate::workshop::{Workshop, fixture, shared};
use crate::yard::Yard;

/// A copy of a folder, which can be written to.
fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().flatten() {
        match (entry.path(), to.join(entry.file_name())) {
            (from, to) if from.is_dir() => copy(&from, &to),
            (from, to) => std::fs::write(to, std::fs::read(from).unwrap()).unwrap(),
        }
    }
}

fn check_recordings(folder: &Path) {
    let shop = Workshop::new();
    copy(folder, &shop.path(""));
    let listed = shop.text("expected.tsv");
    let rows = Vec::from_iter(listed.lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))));
    let files = Vec::from_iter(rows.chunk_by(|a, b| a[0] == b[0]));
    assert_eq!(files.len(), shop.list("").len() - 1, "a recording is not listed");
    for ticks in files {
        for row in ticks {
            let dump = shop.json(&format!("dump {} --tick {}", row[0], row[1]));
            let objects = dump["tables"]["objects"].as_array().unwrap().len().to_string();
            assert_eq!([dump["hash"].as_str().unwrap(), &objects], row[2..], "{row:?}");
        }
        let (file, tick) = (ticks[1][0], ticks[1][1]);
        shop.ends(0, &format!("shot {file} --tick {tick} --no-hud --size 64x36 -o a.png"));
        let picture = image::open(shop.path("a.png")).unwrap().into_rgb8();
        let colors = std::collections::BTreeSet::from_iter(picture.pixels().map(|pixel| pixel.0));
        assert!(colors.len() > 20, "{file} is drawn in {} colours", colors.len());
        // Among other things, this fails if a new field has changed a blob's address.
        let verdict = shop.json(&format!("verify {file}"))["files"][0].take();
        assert_eq!(verdict["result"], "same");
    }
}

#[test]
fn released_recordings_have_their_hashes_are_drawn_and_verify() {
    check_recordings(&fixture("released/recordings"));
}

#[test]
#[cfg_attr(not(released_files), ignore = "it needs ../shared/released")]
fn so_do_the_larger_ones() {
    check_recordings(&shared("released/recordings"));
}

#[test]
fn released_levels_and_scripts_play_as_they_did() {
    let shop = Workshop::new();
    copy(&fixture("released"), &shop.path(""));
    let scripts = shop.list("levels");
    let names = Vec::from_iter(scripts.iter().filter_map(|file| file.strip_suffix(".script")));
    assert!(!names.is_empty());
    for name in names {
        assert_eq!(shop.ends(0, &format!("run levels/{name}.toml --solution -o a.ttr")).err, "");
        shop.ends(0, &format!("diff recordings/{name}.ttr a.ttr"));
    }
    shop.ends(2, "find recordings/meshes.ttr 'item != camra'").tells(&["did you mean `camera`?"]);
}

/// Paints an object in world tick 20, which this build does not.
struct OtherSimulation;

impl Service for OtherSimulation {
    const NAME: &'static str = "other";

    fn declare(service: &mut Declaration<Self>) {
        service.on_phase(Phase::React, |_, cx| {
            if cx.world_tick().0 == 20 {
                let ids =
                    Vec::from_iter(cx.state().rows::<Object>().cells().map(|(id, _)| id).take(1));
                cx.send(Alter {
                    ids,
                    alteration: Alteration::new(|object| object.color.0[0] ^= 1),
                });
            }
            Ok(())
        });
    }
}

/// Replaces a recording by what another simulation makes of its inputs.
fn simulate_otherwise(path: &Path) {
    let old = Recording::open(path).unwrap();
    let kernel = game::kernel(old.blobs()).service(|| OtherSimulation);
    let mut yard = Yard::unopened(kernel, SessionOptions::default(), path, old.header().clone());
    for tick in (0..=old.timeline().last().0).map(Tick) {
        yard.runtime
            .block_on(yard.session.step(old.at(tick).unwrap().record.inputs.clone()))
            .unwrap();
    }
    yard.session.finish().unwrap();
}

/// Continues a saved game in the window, rewinds it to its start, and plays on.
fn check_save(folder: &Path) {
    for differs in [false, true] {
        let shop = Workshop::new();
        copy(folder, &shop.path("data/tintype"));
        copy(&fixture("released/config"), &shop.path("config/tintype"));
        let old = format!("data/tintype/recordings/{}", shop.list("data/tintype/recordings")[0]);
        if differs {
            simulate_otherwise(&shop.path(&old));
        }
        let (start, left) =
            (shop.json(&format!("dump {old} --tick 0")), shop.json(&format!("dump {old}")));
        let mut desk = Desktop::play(shop, "vulkan", "");
        desk.focus();
        let continued = || desk.recordings().into_iter().find(|file| *file != old);
        let until = |holds: &dyn Fn(&Value) -> bool| desk.until_in(continued, holds);
        let (new, _) = until(&|dump| dump["tick"] == left["tick"]);
        desk.xdotool("key Return keydown r");
        until(&|dump| dump["world_tick"] == 0);
        // The released settings have this key for walking.
        desk.xdotool("keyup r keydown i");
        let depth = |dump: &Value| dump["tables"]["players"][0]["position"][2].as_f64();
        until(&|dump| depth(dump) < depth(&start));
        desk.xdotool("keyup i key ctrl+q");
        assert_eq!(desk.game.status(), Some(0));
        assert_eq!(desk.saved_recording().as_ref(), Some(&new));

        desk.shop.ends(0, &format!("diff {old} {new} --to end"));
        let inherited = if differs { json!([[20, left["tick"]]]) } else { json!([]) };
        assert_eq!(desk.shop.json(&format!("info {new}"))["inherited"], inherited);
        assert_eq!(
            desk.shop.ends(0, &format!("verify {new}")).out.contains("not simulated"),
            differs
        );
    }
}

#[test]
fn a_released_save_continues_elsewhere_with_its_past_also_when_the_simulation_differs() {
    check_save(&fixture("released/save"));
}

#[test]
#[cfg_attr(not(released_files), ignore = "it needs ../shared/released")]
fn so_does_the_larger_one() {
    check_save(&shared("released/save"));
}

#[test]
fn a_recording_with_other_tables_is_taken_over_with_its_past_and_its_marks() {
    let old = std::fs::read(fixture("before-release.ttr")).unwrap();
    let script = "walk forward 20\nrewind 100\nexpect photos[bridge] exists\nplace\nwait 9\nexpect count(photos) == 0";
    let shop = Workshop::new().with("old.ttr", old).with("more.script", script);
    let mut desk = Desktop::play(
        shop,
        "vulkan",
        "play --from old.ttr --tick 150 --script more.script -o new.ttr",
    );
    assert_eq!(desk.game.status(), Some(0));
    let [old, new] = ["old", "new"].map(|name| desk.shop.json(&format!("info {name}.ttr")));
    assert_eq!((&new["marks"], &new["inherited"]), (&old["marks"], &json!([[0, 150]])));
    desk.shop.ends(0, "diff old.ttr new.ttr --to 150");
    assert_eq!(desk.shop.json("verify new.ttr")["files"][0]["inherited"], 151);
    assert!(
        desk.shop.ends(0, "why new.ttr players[0].yaw --tick 100").out.contains("kernel → player")
    );
    // Its level's blob is one that this version would encode otherwise.
    desk.shop.ends(0, "run new.ttr -o again.ttr");
    desk.shop.ends(0, "verify again.ttr");
    desk.shop.ends(2, "export new.ttr -o a.script").tells(&["inherited"]);
}
