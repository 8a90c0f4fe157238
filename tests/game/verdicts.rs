//! No check says "ok" when it should not.

use std::process::Stdio;

use serde_json::json;
use tintype_kernel::{
    Blobs, Controls, Declaration, Input, Inputs, Kernel, Phase, PlayerId, RowId, Service, row,
};
use tintype_replay::{Header, SessionOptions};
use tintype_services::level::LevelFile;
use tintype_services::{Disk, Source, game, roster};

use crate::desktop::Desktop;
use crate::workshop::{Ended, Running, Workshop, YARD, eventually};
use crate::yard::Yard;

fn yard() -> Workshop {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record("a", "wait 5");
    shop
}

/// What each command that takes a condition makes of one.
fn asked(shop: &Workshop, condition: &str) -> [Ended; 5] {
    shop.write("expect.script", format!("expect {condition}"));
    shop.write("wait.script", format!("wait until {condition}"));
    [
        "run level.toml --script expect.script".into(),
        "run level.toml --script wait.script".into(),
        format!("verify a.ttr --expect '{condition}'"),
        format!("find a.ttr '{condition}'"),
        format!("soak level.toml --ticks 5 --seed 1 --expect '{condition}'"),
    ]
    .map(|command| shop.command(&command).output().unwrap().into())
}

#[test]
fn a_condition_that_is_not_whole_or_can_never_differ_is_refused_everywhere() {
    let shop = yard();
    for (condition, cause) in [
        ("hands[0].item !== camera", "`!==` is not one of"),
        ("not hands[0].item === camera", "`===` is not one of"),
        ("hands[0].item != camera or solvd", "did you mean `solved`?"),
        ("(solved or yaw > 1", "never closed"),
        ("objects[*].visible", "needs `any(…)`"),
        ("hands[0].item != camra", "did you mean `camera`?"),
        ("objects[crate].body != dinamic", "did you mean `dynamic`?"),
        ("objects[floor].name != “floor”", "straight quotes"),
        ("objects[crate].color != red", "not a colour"),
        ("players[0].yaw != none", "never `none`"),
        ("objects[] missing", "needs a row's name"),
        ("players[bob] missing", "have no names"),
    ] {
        for ended in asked(&shop, condition) {
            assert_eq!(ended.status, Some(2), "{condition}: {ended:?}");
            ended.tells(&[cause]);
        }
    }
}

#[test]
fn a_name_that_is_in_no_tick_is_reported_and_fails_if_it_is_a_slip() {
    let shop = yard();
    for (condition, passes, told) in [
        ("objects[crat] missing", false, "did you mean `crate`?"),
        ("not objects[Crate] exists", false, "did you mean `crate`?"),
        ("objects[crat~2] missing", false, "did you mean `crate~2`?"),
        ("objects[floor].name != flor", false, "did you mean `floor`?"),
        ("objects[\"crat\"] missing", true, "in no tick is anything called `crat`"),
        ("objects[bridge] missing", true, "in no tick is anything called `bridge`"),
        ("objects[crate~2] missing", true, ""),
        ("objects[instant] missing", true, "is in `cameras`, and in no tick in `objects`"),
        ("bodies[\"floor\"] missing", true, ""),
        ("objects[floor].name != floor | solved", false, "if that is all one text"),
        ("objects[77] missing", true, ""),
        ("objects[floor].name != \"no # comment\"", true, ""),
    ] {
        for ended in asked(&shop, condition) {
            assert_eq!(ended.status == Some(0), passes, "{condition}: {ended:?}");
            assert!(format!("{}{}", ended.out, ended.err).contains(told), "{condition}: {ended:?}");
            assert!(!told.is_empty() || ended.err.is_empty(), "{condition}: {ended:?}");
        }
    }
    // It is there later.
    shop.write("later.script", "expect photos[shot1] missing\ntake");
    assert_eq!(shop.ends(0, "run level.toml --script later.script").err, "");
}

#[test]
fn a_solution_must_solve_a_level_that_has_an_exit_even_in_a_photo() {
    let exit = "exit = [{ position = [0, 0, -3] }]";
    let photo = "photo = [{ position = [0, 1, 9], from = { level = 'exit.toml', eye = [0, 1.6, 4], target = [0, 1.6, -3] } }]";
    let shop = yard()
        .with("exit.toml", format!("{exit}{YARD}"))
        .with("photo.toml", format!("{photo}{YARD}"));
    for (level, script, status) in [
        ("level", "", 0),
        ("exit", "", 1),
        ("photo", "", 1),
        ("exit", "walk to 0 -3", 0),
        ("exit", "walk to 0 -3\nrewind 30", 1),
    ] {
        shop.write(&format!("{level}.script"), script);
        let ended = shop.ends(status, &format!("run {level}.toml --solution --json"));
        assert_eq!(ended.err.contains("unsolved"), status == 1);
        assert_eq!(ended.json()["solved"], script.ends_with("-3"));
        shop.ends(0, &format!("run {level}.toml --script {level}.script"));
    }
    assert_eq!(Desktop::play(shop, "vulkan", "play photo.toml --solution").game.status(), Some(1));
}

#[test]
fn a_use_that_touches_nothing_says_why() {
    let level = "switch = [{ name = 'lever', position = [0, 0, -4] }]
        object = [{ box = [30, 1, 30], position = [0, -0.5, 0] }, { box = [2, 3, 0.1], position = [0, 1.5, -3.4] }]";
    let shop = Workshop::new().with("level.toml", level);
    for (script, told) in [
        ("use", "s.script:1:1: `use` touches nothing: the nearest thing to use is `lever`"),
        (
            "walk to 0 -3\nuse",
            "s.script:2:1: `use` touches nothing: something is in the way of `lever`",
        ),
        ("press use", ""),
        ("walk to 3 0\nwalk to 3 -5\nwalk to 0.5 -4.6\nuse\nwait 2\nexpect signals[lever].on", ""),
    ] {
        shop.write("s.script", script);
        let err = shop.ends(0, "run level.toml --script s.script").err;
        assert!(err.contains(told) && err.is_empty() == told.is_empty(), "{script}: {err}");
    }
}

#[test]
fn check_opens_every_level_that_the_exits_lead_to() {
    let to = |next: &str| format!("exit = [{{ next = '{next}' }}]");
    let shop = Workshop::new()
        .with("a.toml", to("b.toml"))
        .with("b.toml", to("c.toml"))
        .with("c.toml", to("./a.toml"));
    assert!(shop.ends(0, "check a.toml").out.contains("0 warnings; it also opened 2 levels"));
    shop.write("c.toml", to("none.toml"));
    assert!(shop.ends(0, "check a.toml").out.contains("1 warning"));
    shop.write("c.toml", "object = [{ bx = 1 }]");
    shop.ends(2, "check a.toml").tells(&[
        "c.toml:1:",
        "unknown key `bx`",
        "a.toml: it leads to c.toml",
    ]);
}

#[test]
fn a_named_pipe_is_refused_at_once_and_a_shells_pipe_is_read() {
    let shop = yard().with("m.toml", "object = [{ model = 'pipe.glb' }]");
    shop.write("i.toml", "include = 'pipe.toml'");
    shop.write("n.toml", "exit = [{ next = 'pipe.toml' }]");
    shop.shell("mkfifo pipe.glb pipe.toml pipe.ttr level.script");
    for arguments in [
        "check m.toml",
        "check i.toml",
        "check n.toml",
        "check pipe.toml",
        "check pipe.glb",
        "check level.toml",
        "info pipe.ttr",
    ] {
        let ended = shop.shell(&format!("timeout 100 tintype {arguments}"));
        assert_eq!(ended.status, Some(2), "{arguments}");
        ended.tells(&["a pipe"]);
    }
    assert!(
        shop.shell("echo wait 7 | tintype run level.toml --script /dev/stdin")
            .out
            .contains("7 ticks")
    );
}

#[test]
fn a_template_that_cannot_be_followed_is_all_that_is_blamed() {
    let chain = |depth: usize| {
        let links =
            String::from_iter((1..depth).map(|i| format!("t{i} = {{ like = 't{}' }}\n", i + 1)));
        format!("object = [{{ like = 't1' }}]\n[template]\n{links}t{depth} = {{ sphere = 1 }}")
    };
    let shop = Workshop::new().with("a.toml", chain(16));
    shop.ends(0, "check a.toml");
    for (level, cause) in
        [(chain(17), "over 16 deep"), ("[[object]]\nlike = 'none'".into(), "no `[template.none]`")]
    {
        shop.write("a.toml", level);
        let err = shop.ends(2, "check a.toml").err;
        assert!(err.contains(cause) && err.matches("error:").count() == 1, "{err}");
    }
}

#[test]
fn diff_says_which_of_a_hosts_ticks_a_client_saw_and_the_hosts_recording_is_a_script() {
    let shop = yard().with("s.script", "walk left 5");
    let mut host = shop.command("host level.toml --headless -o h.ttr");
    let code = std::fs::File::create(shop.path("code")).unwrap();
    let mut host = Running::start(host.stdout(code).stderr(Stdio::null()));
    let code =
        eventually("the code", || Some(shop.text("code")).filter(|code| code.ends_with('\n')));
    shop.ends(0, &format!("join {code} --name 'A#\"b' --script s.script -o c.ttr"));
    let seen = |tick| {
        shop.json(&format!("dump c.ttr --tick {tick}"))["tables"]["steps"][0]["world_tick"].take()
    };
    eventually("the host to go on", || {
        (shop.json("info h.ttr")["ticks"].as_u64()? > seen("end").as_u64()? + 30).then_some(())
    });
    host.terminate();
    assert_eq!(host.status(), Some(0));
    let range = format!(
        "the host's ticks {} to {} of {}",
        seen("0"),
        seen("end"),
        shop.json("info h.ttr")["ticks"]
    );
    for pair in ["h.ttr c.ttr", "c.ttr h.ttr"] {
        let out = shop.ends(0, &format!("diff {pair}")).out;
        assert!(out.contains(&range), "{range}: {out}");
    }
    let (last, after) = (seen("end"), seen("end").as_u64().unwrap() + 1);
    assert_eq!(
        shop.json(&format!("diff h.ttr c.ttr --from {last}"))["compared"][0],
        json!([last, last])
    );
    shop.ends(2, &format!("diff h.ttr c.ttr --from {after}")).tells(&["no tick to compare"]);
    shop.ends(2, "diff h.ttr c.ttr --align world").tells(&["give no --align"]);
    shop.ends(0, "export h.ttr -o h.script");
    shop.ends(0, "run h.ttr --script h.script -o again.ttr");
    assert_eq!(shop.json("diff h.ttr again.ttr")["first_input"], json!(null));
}

#[test]
fn every_player_is_exported_minimized_and_explained() {
    let shop = Workshop::new();
    shop.ends(0, "run together --solution -o t.ttr");
    shop.ends(0, "export t.ttr -o t.script");
    shop.ends(0, "run t.ttr --script t.script -o again.ttr");
    assert_eq!(shop.json("diff t.ttr again.ttr")["first_input"], json!(null));
    shop.ends(0, "minimize t.ttr --until solved --seconds 1 -o short.script");
    assert_eq!(shop.json("run t.ttr --script short.script")["solved"], true);
    let why = shop.ends(0, "why t.ttr players[1].position").out;
    assert!(why.contains("that tick's input: input player=0 player=1 forward"), "{why}");
}

#[test]
fn a_roster_is_part_of_a_script() {
    let shop = yard();
    shop.record("b", "enrol 1 Second one\ninput player=1\nleave 1\ninput player=none\nexpect not roster[Second one].present");
    let entry = tintype_replay::Recording::open(&shop.path("b.ttr"))
        .unwrap()
        .at(tintype_kernel::Tick(1))
        .unwrap();
    assert_eq!(entry.record.inputs.commands, [roster::enrol(PlayerId(1), "Second one")]);
    shop.write("b.script", "leave 0");
    shop.ends(1, "run level.toml --script b.script").tells(&["b.script:1", "add `wait 1`"]);
    shop.write("b.script", "input jump player=1");
    shop.ends(2, "run level.toml --script b.script").tells(&["comes after a `player=N`"]);
}

row! {
    struct Tally in "tallies" {
        count: u64,
    }
}

/// Counts outside its tables, by this much in a tick.
struct Counter(u64, u64);

impl Service for Counter {
    const NAME: &'static str = "counter";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Tally>().on_phase(Phase::Act, |Self(count, step), cx| {
            *count += *step;
            cx.put(RowId::ONLY, &Tally { count: *count });
            Ok(())
        });
    }
}

#[test]
fn another_games_recording_is_read_but_refused_by_name_for_simulating_and_drawing() {
    let shop = Workshop::new();
    for (file, step) in [("a.ttr", 1), ("b.ttr", 2)] {
        let controls = Controls { buttons: vec!["honk".into()], axes: vec!["steer".into()] };
        let kernel = Kernel::builder().controls(controls).service(move || Counter(0, step));
        let header = Header::new("karts 2.0", 1, "oval");
        let mut yard = Yard::unopened(kernel, SessionOptions::default(), &shop.path(file), header);
        let inputs = Inputs::of(PlayerId(0), Input { buttons: 1, axes: [-3, 0, 0, 0] });
        yard.runtime.block_on(yard.session.step(inputs)).unwrap();
        yard.session.finish().unwrap();
    }
    for command in [
        "verify a.ttr",
        "verify a.ttr --level gap",
        "minimize a.ttr --until solved",
        "run a.ttr",
        "play --from a.ttr",
        "watch a.ttr",
        "shot a.ttr -o a.png",
        "export a.ttr -o a.script",
        "export a.ttr -o a.glb",
    ] {
        shop.ends(2, command).tells(&["a.ttr: it was made by `karts 2.0`, another game"]);
    }
    assert!(shop.ends(0, "why a.ttr count").out.ends_with("input honk steer=-3\n"));
    assert_eq!(shop.json("info a.ttr")["solved"], json!(null));
    let out = shop.ends(1, "diff a.ttr b.ttr").out;
    assert!(out.contains("they do not name their builds"), "{out}");
}

#[test]
fn a_failed_sync_test_is_in_its_recording_and_a_table_that_has_gone_is_a_difference() {
    let (shop, blobs) = (Workshop::new(), Blobs::default());
    let level = LevelFile::load(Source::new("yard.toml", YARD), &Disk, &blobs).unwrap();
    let mut options = SessionOptions::default();
    options.sync_test_ticks = Some(3);
    let kernel = game::kernel(&blobs).service(|| Counter(0, 1));
    let mut yard = Yard::unopened(kernel, options, &shop.path("a.ttr"), game::header(&level));
    yard.runtime.block_on(yard.session.step(game::opening(&level))).unwrap();
    yard.play("wait 5").unwrap_err();
    yard.session.finish().unwrap();

    let crash = shop.json("info a.ttr")["crashes"][0].take();
    assert_eq!((&crash["tick"], &crash["sync_test"]), (&json!(1), &json!(3)));
    let out = shop.ends(0, "diff a.ttr a.ttr").out;
    assert!(out.contains("A failed in tick 1: the sync test failed"), "{out}");
    let out = shop.ends(1, "verify a.ttr").out;
    assert!(
        out.contains("tables of `counter`") && out.contains("only the recording has `tallies`"),
        "{out}"
    );
}
