//! The commands, their exit statuses, and their JSON.

use std::process::Stdio;

use serde_json::json;

use crate::workshop::{Ended, Running, Workshop, YARD, eventually, named};

fn yard() -> Workshop {
    Workshop::new().with("level.toml", YARD)
}

#[test]
fn with_no_display_and_no_terminal_it_summarises_a_recorded_solution() {
    let shop = Workshop::new();
    let ended = shop.ends(0, "");
    ended.tells(&["no display"]);
    assert!(ended.out.contains("(solved)"), "{}", ended.out);
    shop.ends(0, "verify data/tintype/recordings/fall-solution.ttr");
    shop.ends(2, "play").tells(&["no display", "tintype run"]);
}

#[test]
fn run_records_only_when_asked_and_idles_until_a_tick() {
    let shop = yard().with("s.script", "wait 10\nmark ten\nwalk left 5");
    assert_eq!(shop.json("run level.toml --script s.script")["ticks"], 15);
    assert_eq!(shop.path("").read_dir().unwrap().count(), 2);

    shop.ends(0, "run level.toml --script s.script --ticks 100 -o a.ttr");
    let info = shop.json("info a.ttr");
    assert_eq!(
        (&info["ticks"], &info["marks"]),
        (&json!(100), &json!([{"name": "ten", "tick": 10}]))
    );
    assert_eq!(info["sizes"]["file_bytes"], shop.read("a.ttr").len());
}

#[test]
fn a_dump_has_the_documented_shape() {
    let shop = yard();
    shop.record("a", "look 5 -3\nwait 9\nrewind 4");
    let (start, end) = (shop.json("dump a.ttr --tick 0"), shop.json("dump a.ttr"));
    let crate_at_start = named(&start, "objects", "crate");
    assert_eq!(
        (&crate_at_start["position"], &crate_at_start["volume"]),
        (&json!([0.0, 1.5, -6.0]), &json!(1.0))
    );
    let player = &end["tables"]["players"][0];
    assert_eq!(
        (&player["id"], &player["yaw"], &player["pitch"]),
        (&json!(0), &json!(5.0), &json!(-3.0))
    );
    assert_eq!((&end["tick"], &end["world_tick"]), (&json!(12), &json!(6)));
}

#[test]
fn a_failed_expect_names_its_line_and_value_and_the_recording_is_still_written() {
    let shop = yard().with("s.script", "wait 90\n\nexpect objects[crate].position.y > 1\nwait 5");
    shop.ends(1, "run level.toml --script s.script -o a.ttr").tells(&["s.script:3", "found 0.49"]);
    assert_eq!(shop.json("verify a.ttr")["files"][0]["ticks"], 90);
}

#[test]
fn diff_names_the_tick_and_field_of_one_look_and_tells_the_kinds_apart() {
    let shop = yard();
    shop.record("a", "wait 60\nlook 0 0\nwait 30");
    shop.record("look", "wait 60\nlook 5 0\nwait 30");
    shop.record("longer", "wait 100");
    shop.write("level.toml", YARD.replace("1.5", "1.25"));
    shop.record("other", "wait 91");

    let same = shop.json("diff a.ttr a.ttr");
    assert_eq!((&same["same"], &same["first"]), (&json!(true), &json!(null)));
    let diff = |other| shop.ends(1, &format!("diff a.ttr {other}.ttr --json")).json();
    let look = diff("look");
    assert_eq!((&look["kind"], &look["first"]["tick"]), (&json!("input"), &json!(61)));
    let change = &look["first"]["changes"][0];
    let found = ["table", "row", "field", "a", "b"].map(|key| change[key].clone());
    assert_eq!(found, [json!("players"), json!(0), json!("yaw"), json!(0.0), json!(5.0)]);
    assert_eq!(
        (&diff("longer")["kind"], &diff("longer")["first"]["tick"]),
        (&json!("length"), &json!(92))
    );
    assert_eq!(
        (&diff("other")["kind"], &diff("other")["first"]["tick"]),
        (&json!("level"), &json!(0))
    );
}

#[test]
fn a_cut_off_recording_opens_with_a_warning_but_gets_no_verdict_unless_allowed() {
    let shop = yard();
    shop.record("a", "walk forward 600");
    let whole = shop.read("a.ttr");
    shop.write("cut.ttr", &whole[..whole.len() - 1000]);
    for command in ["info cut.ttr", "dump cut.ttr", "verify cut.ttr --allow-partial"] {
        shop.ends(0, command).tells(&["warning", "cut.ttr", "cut off"]);
    }
    for command in ["verify a.ttr cut.ttr", "diff a.ttr cut.ttr"] {
        shop.ends(2, command).tells(&["cut.ttr", "--allow-partial"]);
    }
    assert_eq!(shop.ends(1, "diff a.ttr cut.ttr --allow-partial --json").json()["kind"], "length");
}

#[test]
fn an_interrupted_run_or_soak_completes_its_recording() {
    for command in ["run", "soak"] {
        let shop = yard();
        let mut run = Running::start(
            shop.command(&format!("{command} level.toml --ticks 999999999 -o a.ttr"))
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        );
        eventually("some ticks", || {
            shop.path("a.ttr").metadata().ok().filter(|file| file.len() > 10_000)
        });
        run.terminate();
        assert_eq!(run.status(), Some(130));
        assert_eq!(shop.json("info a.ttr")["complete"], true);
    }
}

#[test]
fn an_interrupted_export_leaves_the_old_file_and_no_other() {
    let shop = yard().with("a.gif", "old");
    shop.record("a", "wait 6000");
    let files =
        || shop.path("").read_dir().unwrap().flatten().filter(|file| file.path().is_file()).count();
    let before = files();
    let mut export = Running::start(shop.command("export a.ttr -o a.gif").stderr(Stdio::null()));
    eventually("the new file", || (files() > before).then_some(()));
    export.terminate();
    assert_eq!((export.status(), files(), &*shop.text("a.gif")), (Some(130), before, "old"));
}

#[test]
fn work_is_replaced_only_by_its_own_kind() {
    let shop = yard().with("b.toml", "").with("b.script", "wait 1").with("b.glb", "old");
    shop.record("a", "wait 1");
    shop.record("c", "wait 1");
    for (command, file, kind) in [
        ("verify --junit a.ttr c.ttr", "a.ttr", "recording"),
        ("diff c.ttr c.ttr --html a.ttr", "a.ttr", "recording"),
        ("run level.toml -o b.script", "b.script", "script"),
        ("soak level.toml -o b.toml", "b.toml", "level"),
        ("export a.ttr --format CSV -o b.glb", "b.glb", "model"),
    ] {
        let before = shop.read(file);
        shop.ends(2, command).tells(&[&format!("{file}: it is a {kind}")]);
        assert!(shop.read(file) == before, "{command}");
    }
    shop.ends(2, "shot a.ttr -o a.jpg").tells(&["name a .png"]);
    shop.ends(2, "export a.ttr -o a.gif --every 1").tells(&["at least 2"]);
    shop.ends(0, "export a.ttr -o b.script");
    shop.ends(0, "export a.ttr -o b.glb");

    let model = shop.read("b.glb");
    shop.write("c.glb", &model);
    shop.ends(2, "slice b.glb --eye 0,5,0 --target 0,0,-6 --inside c.glb --outside none/d.glb")
        .tells(&["d.glb"]);
    assert!(shop.read("c.glb") == model);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let shop = yard();
    shop.record("a", "wait 1");
    for command in ["dump a.ttr", "dump a.ttr --json", "levels", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = Ended::from(shop.command(command).stdout(writer).output().unwrap());
        assert_eq!((ended.status, &*ended.err), (Some(0), ""));
    }
}

#[test]
fn no_output_overwrites_an_input() {
    let shop = yard().with("s.script", "wait 1");
    shop.record("a", "wait 1");
    for command in [
        "run level.toml -o level.toml",
        "run level.toml --script s.script -o ./s.script",
        "shot a.ttr -o a.ttr",
    ] {
        shop.ends(2, command).tells(&["will not write over it"]);
    }
    assert_eq!((shop.read("level.toml"), shop.read("s.script")), (YARD.into(), "wait 1".into()));
}

#[test]
fn the_completions_and_the_man_page_know_the_commands_and_their_flags() {
    let shop = Workshop::new();
    let script = shop.ends(0, "completions Bash").out;
    assert!(script.contains("--sync-test") && script.contains("native whole"));
    let page = shop.ends(0, "man").out;
    assert!(page.contains(".SH MINIMIZE") && page.contains("sync\\-test"), "{page}");
}
