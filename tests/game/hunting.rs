//! Hunting a bug: `diff`, `verify`, `why`, `find`, `minimize` and `soak`.

use serde_json::{Value, json};
use tintype_kernel::{Blobs, Declaration, Phase, Service};
use tintype_replay::SessionOptions;
use tintype_services::level::LevelFile;
use tintype_services::registrar::{self, Alter, Alteration};
use tintype_services::{Disk, Source};

use crate::workshop::{Workshop, YARD};
use crate::yard::Yard;

fn yard() -> Workshop {
    Workshop::new().with("level.toml", YARD)
}

/// Two walks into the crate, the second a hair to the left.
fn two_pushes() -> Workshop {
    let shop = yard();
    shop.record("a", "wait 60\nlook 0 0\nmark set\nwalk forward 130");
    shop.record("b", "wait 60\nlook 0.2 0\nmark set\nwalk forward 130");
    shop
}

fn difference(shop: &Workshop, arguments: &str) -> Value {
    shop.ends(1, &format!("diff {arguments} --json")).json()
}

#[test]
fn a_difference_is_followed_as_it_spreads_and_options_narrow_it() {
    let shop = two_pushes();
    let diff = difference(&shop, "a.ttr b.ttr");
    let spread = diff["spread"].as_array().unwrap();
    assert_eq!(
        (&diff["cause"], &spread[0]["tick"], &spread[0]["field"]),
        (&json!("input"), &json!(62), &json!("position"))
    );
    let reached = spread.iter().find(|onset| onset["name"] == "crate").unwrap();
    assert!(diff["extents"].as_array().unwrap().last().unwrap()["rows"].as_u64() > Some(1));

    let first =
        |options| difference(&shop, &format!("a.ttr b.ttr {options}"))["first"]["tick"].clone();
    assert_eq!(
        [first("--ignore players.yaw"), first("--ignore players"), first("--from 100")],
        [json!(62), reached["tick"].clone(), json!(100)]
    );
    for options in
        ["--to 60", "--tolerance 0.3 --to 100", "--ignore *.position,players.yaw --to 100"]
    {
        shop.ends(0, &format!("diff a.ttr b.ttr {options}"));
    }
    shop.ends(2, "diff a.ttr b.ttr --ignore players.yew").tells(&["did you mean `players.yaw`?"]);
}

#[test]
fn recordings_are_lined_up_by_mark_or_world_tick_and_rows_matched_by_name() {
    let shop = yard();
    shop.record("a", "wait 200\nmark go\nwalk left 30");
    shop.record("later", "wait 260\nmark go\nwalk left 30");
    shop.record("undone", "wait 200\nwalk right 40\nrewind 40\nwalk left 30");
    for (other, alignment) in [("later", "go"), ("undone", "world")] {
        difference(&shop, &format!("a.ttr {other}.ttr"));
        shop.ends(0, &format!("diff a.ttr {other}.ttr --align {alignment}"));
    }

    shop.ends(2, "diff a.ttr later.ttr --align go --to 5").tells(&["before the mark"]);
    shop.record("sooner", "wait 5\nmark go\nwalk left 30");
    assert_eq!(difference(&shop, "a.ttr sooner.ttr --align go")["kind"], "input");

    for (name, order) in [("pq", ["p", "q"]), ("qp", ["q", "p"])] {
        let objects = order.map(|name| {
            format!("[[object]]\nname = '{name}'\nbox = [9, 1, 9]\nposition = [0, -0.5, 0]\n")
        });
        shop.write("level.toml", objects.concat());
        shop.record(name, "wait 5");
    }
    assert_eq!(difference(&shop, "pq.ttr qp.ttr")["kind"], "level");
    shop.ends(0, "diff pq.ttr qp.ttr --by-name");
}

#[test]
fn the_html_report_has_pictures_or_maps_and_plots_and_needs_no_other_file() {
    let shop = two_pushes();
    shop.ends(1, "diff a.ttr b.ttr --html pictures.html");
    assert_eq!(shop.without_gpu("diff a.ttr b.ttr --html maps.html").status, Some(1));
    let [pictures, maps] = ["pictures.html", "maps.html"].map(|name| shop.text(name));
    assert_eq!(
        [
            pictures.matches("src=").count(),
            pictures.matches("src=\"data:image/png").count(),
            maps.matches("<img").count()
        ],
        [6, 6, 0]
    );
    assert!(pictures.contains("% of the pixels differ") && !pictures.contains(">0.00% of"));
    assert!(
        maps.contains("one map over the other")
            && maps.contains("<figcaption>players[0].yaw</figcaption><svg")
    );
}

#[test]
fn verify_takes_folders_and_writes_junit_in_the_order_of_the_files() {
    let shop = two_pushes();
    std::fs::create_dir_all(shop.path("runs/old")).unwrap();
    for (name, bytes) in [
        ("runs/a.ttr", shop.read("a.ttr")),
        ("runs/b<\x1b[31m\n.ttr", b"no".into()),
        ("runs/old/c.ttr", shop.read("b.ttr")),
        ("runs/notes.txt", b"no".into()),
    ] {
        shop.write(name, bytes);
    }
    let report = shop.ends(2, "verify runs -j 2 --junit j.xml --json").json();
    let results = Vec::from_iter(
        report["files"].as_array().unwrap().iter().map(|file| file["result"].as_str().unwrap()),
    );
    assert_eq!(results, ["same", "unreadable", "same"]);
    let junit = shop.text("j.xml");
    assert!(
        junit.contains(r#"tests="3" skipped="0" failures="0" errors="1""#)
            && junit.contains(r#"name="runs/b&lt;\u{1b}[31m\n.ttr""#)
            && junit.matches("<system-out>").count() == 2
            && !junit.contains(|c: char| c.is_control() && c != '\n')
            && !junit.contains("b<"),
        "{junit}"
    );
}

#[test]
fn old_inputs_on_an_edited_level_are_judged_by_what_is_expected() {
    let shop = two_pushes();
    shop.write("wider.toml", YARD.replace("[1, 1, 1]", "[1.2, 1, 1]"));
    shop.write("aside.toml", YARD.replace("[0, 1.5, -6]", "[5, 1.5, -6]"));
    let trial = |status, level| {
        shop.ends(status, &format!("verify a.ttr --level {level}.toml --expect 'objects[crate].position.z < -6.5' --json")).json()["files"][0].clone()
    };
    assert_eq!([&trial(0, "wider")["result"], &trial(1, "aside")["result"]], ["met", "unmet"]);
    assert!(shop.ends(1, "verify a.ttr --level wider.toml").out.contains("`solved` does not hold"));
}

#[test]
fn why_leads_from_a_field_to_the_input_and_past_a_rewind() {
    let shop = yard();
    shop.record("a", "wait 60\ntake\nlook 90 0\nplace\nmark placed\nlook 10 0\nwait 200\nrewind to placed\nwait 5");
    let placed = shop.json("info a.ttr")["marks"][0]["tick"].clone();
    let answer = shop.json("why a.ttr objects[crate~2]");
    let chain = Vec::from_iter(
        answer["chain"].as_array().unwrap().iter().map(|link| link["message"].as_str().unwrap()),
    );
    assert_eq!(
        (&answer["tick"], &chain[..2], &chain[chain.len() - 2..]),
        (&placed, &["allotted", "spawn"][..], &["handles", "input"][..])
    );
    let yaw = |tick| shop.json(&format!("why a.ttr players[0].yaw --tick {tick}"))["new"].clone();
    assert_eq!([yaw("200"), yaw("end")], [10.0, 90.0]);
    shop.record("push", "wait 60\nwalk forward 100");
    assert!(shop.ends(0, "why push.ttr bodies[crate].velocity").out.contains("← input"));
    shop.ends(2, "why a.ttr objects[crat].position").tells(&["did you mean `crate`?"]);
}

#[test]
fn find_lists_the_runs_of_ticks_in_which_a_condition_holds() {
    let shop = yard();
    shop.record("a", "wait 9\nlook 5 0\nwait 4\nlook 0 0\nlook 6 0");
    assert_eq!(
        shop.json("find a.ttr 'players[0].yaw > 1'"),
        json!({"count": 6, "ranges": [[10, 14], [16, 16]]})
    );
    assert_eq!(shop.json("find a.ttr players[0].yaw > 1 --from 15")["count"], 1);
    shop.ends(1, "find a.ttr solved").tells(&["found false"]);
    shop.ends(2, "find a.ttr 'players[0].yew > 1'").tells(&["did you mean `yaw`?"]);
}

#[test]
fn minimize_keeps_only_what_the_condition_needs() {
    let shop = yard();
    shop.record("a", "walk left 20\njump\nwait 70\nwalk right 20\ntake\nwalk back 40\nrewind 20\nlook 70 10\nroll 30\nwait 100\nplace\nwait 50");
    let shrunk = shop.json("minimize a.ttr --until 'objects[crate~2] exists' -o short.script");
    assert!(
        shrunk["ticks_before"].as_u64() > Some(200)
            && shrunk["ticks"].as_u64() <= Some(5)
            && shrunk["finished"] == true,
        "{shrunk}"
    );
    shop.ends(0, "run a.ttr --script short.script");
    shop.ends(1, "minimize a.ttr --until solved").tells(&["never comes to that"]);
    shop.ends(2, "minimize a.ttr").tells(&["no crash"]);
}

#[test]
fn minimize_shrinks_a_crash() {
    let (shop, blobs) = (Workshop::new(), Blobs::default());
    let level = LevelFile::load(Source::new("yard.toml", YARD), &Disk, &blobs).unwrap();
    // The crate has a stand-in that is no object, so photographing it breaks down.
    let first = Yard::new(SessionOptions::default(), |kernel| kernel.service(|| Forger));
    let mut yard = Yard::recorded(
        &level.0.starting_from(first.session.state()),
        first.session.blobs(),
        &shop.path("a.ttr"),
        |_| {},
    );
    yard.play("walk left 30\njump\nwait 90\nlook 180 0\ntake\nwalk right 30\nlook 0 0\ntake")
        .unwrap_err();
    yard.session.finish().unwrap();

    let shrunk = shop.json("minimize a.ttr -o short.script");
    assert!(
        shrunk["ticks_before"].as_u64() > Some(150) && shrunk["ticks"].as_u64() <= Some(2),
        "{shrunk}"
    );
    shop.ends(1, "run a.ttr --script short.script").tells(&["`stand-ins` failed"]);
}

struct Forger;

impl Service for Forger {
    const NAME: &'static str = "forger";

    fn declare(service: &mut Declaration<Self>) {
        service.on_phase(Phase::React, |_, cx| {
            let ids = Vec::from_iter(registrar::named(cx.state(), "crate").map(|(id, _)| id));
            cx.send(Alter {
                ids,
                alteration: Alteration::new(|object| object.stand_in = Some(object.mesh)),
            });
            Ok(())
        });
    }
}

#[test]
fn a_soak_repeats_from_its_seed_and_saves_what_fails() {
    let shop = yard();
    let soak = |seed| shop.json(&format!("soak level.toml --ticks 1500 --seed {seed}"));
    assert!(
        soak(1) == soak(1) && soak(1)["hash"] != soak(2)["hash"] && soak(1)["photos_placed"] != 0
    );
    let failed =
        shop.ends(1, "soak level.toml --seed 1 --expect 'count(objects) < 4' --json").json();
    assert_eq!(
        shop.json("find soak-level-1.ttr 'count(objects) >= 4'")["ranges"][0][0],
        failed["ticks"]
    );
    let again = shop.ends(
        1,
        &format!("{} --json", failed["repeat"].as_str().unwrap().trim_start_matches("tintype")),
    );
    assert_eq!(again.json(), failed);
}

#[test]
fn a_soak_says_how_to_shrink_a_failure_also_when_the_row_has_gone() {
    let rule = "rule = [{ when = 'start', then = [{ remove = 'crate' }] }]";
    let shop = Workshop::new().with("level.toml", format!("{}{rule}", crate::workshop::YARD));
    for (expected, until) in [
        ("NOT objects[floor] exists", "objects[floor] exists"),
        ("objects[crate].position.y > -5", "objects[crate] missing"),
    ] {
        let command = format!("minimize soak-level-1.ttr --until '{until}'");
        assert!(
            shop.ends(1, &format!("soak level.toml --seed 1 --expect '{expected}'"))
                .out
                .contains(&command)
        );
        shop.ends(0, &command);
    }
}

#[test]
fn every_built_in_level_survives_a_short_soak() {
    let shop = Workshop::new();
    for level in shop.json("levels").as_array().unwrap() {
        shop.ends(0, &format!("soak {} --seed 7 --ticks 1500", level["name"].as_str().unwrap()));
    }
}

#[test]
fn a_range_that_is_aligned_by_world_has_the_ticks_in_it_that_were_not_undone() {
    let shop = Workshop::new().with("level.toml", crate::workshop::YARD);
    let script = |yaw| format!("wait 20\nlook {yaw} 0\nwait 30\nrewind 10\nwait 30");
    shop.record("a", &script(10));
    shop.record("b", &script(20));
    shop.record("short", "wait 20\nlook 10 0\nwait 5");
    let diff = |status, arguments: &str| {
        shop.ends(status, &format!("diff a.ttr {arguments} --align world"))
    };
    assert_eq!(diff(1, "b.ttr --from 15 --to 48 --json").json()["first"]["tick"], 21);
    assert_eq!(diff(1, "b.ttr --from 45 --to 70 --json").json()["first"]["tick"], 56);
    diff(2, "b.ttr --from 44 --to 48").tells(&["no tick to compare"]);
    assert!(diff(1, "short.ttr").out.contains("after world tick 26: they agree until B ends"));
}
