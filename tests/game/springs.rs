//! A mechanic from outside has the whole program: `examples/springs`.

use std::path::{Path, PathBuf};

use crate::desktop::Desktop;
use crate::editing;
use crate::together::Hosted;
use crate::workshop::{PROGRAM, Workshop, YARD, named};

pub(crate) const LEVEL: &str = r#"
spring = [{ name = "pad", position = [0, 0, -2] }]
rule = [{ when = "sprung", then = [{ say = "Boing" }] }]
"#;

fn program() -> PathBuf {
    let path = Path::new(PROGRAM).with_file_name("examples").join("springs");
    assert!(
        path.exists(),
        "a plain `cargo test` builds it, and so does `cargo build --example springs`"
    );
    path
}

pub(crate) fn shop() -> Workshop {
    Workshop::of(program()).with("level.toml", format!("{LEVEL}{YARD}"))
}

#[test]
fn it_is_short_and_its_guide_shows_all_of_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let source = std::fs::read_to_string(root.join("examples/springs/main.rs")).unwrap();
    assert!(source.lines().count() < 150);
    let guide = crate::manual::blocks("mechanics", "rust").concat();
    let code = source.lines().filter(|line| !line.starts_with("//!"));
    assert_eq!(Vec::from_iter(code.filter(|line| !guide.contains(line))), [""; 0]);
}

#[test]
fn a_spring_that_is_photographed_and_turned_throws_the_way_that_it_faces() {
    let shop = shop();
    assert_eq!(shop.json("run springs --solution --sync-test 4 -o a.ttr")["solved"], true);
    shop.ends(0, "verify a.ttr");
    shop.ends(0, "soak springs --ticks 600 --seed 1");
    assert!(shop.json("levels").as_array().unwrap().iter().any(|level| level["name"] == "springs"));
}

#[test]
fn its_keys_are_checked_and_in_the_schema() {
    let shop = shop().with(
        "wrong.toml",
        "spring = [{ sped = 3 }, { speed = 99 }]\nrule = [{ when = 'sprang', then = [] }]",
    );
    shop.ends(0, "check level.toml");
    shop.ends(2, "check wrong.toml").tells(&[
        "did you mean `speed`?",
        "from 1 to 40",
        "did you mean `sprung`?",
    ]);
    let keys = &shop.ends(0, "schema").json()["properties"]["spring"]["items"]["properties"];
    assert_eq!(
        (&keys["speed"]["type"], &keys["position"]["type"]),
        (&"number".into(), &"array".into())
    );
}

#[test]
fn a_program_that_lacks_it_reads_and_draws_its_recordings_and_refuses_to_simulate_them() {
    let (own, plain) = (shop(), Workshop::new());
    for (name, script) in [("a", "walk forward 40"), ("b", "walk back 40")] {
        own.record(name, script);
        plain.write(&format!("{name}.ttr"), own.read(&format!("{name}.ttr")));
    }
    assert!(plain.json("info a.ttr")["mechanics"].as_array().unwrap().contains(&"springs".into()));
    assert!(named(&plain.json("dump a.ttr"), "springs", "pad")["thrown"].is_u64());
    plain.ends(1, "diff a.ttr b.ttr");
    crate::terminal::Terminal::open(&plain, "inspect a.ttr").shows(&["tick 0 of 40", "objects"]);
    let [with, without] = [&own, &plain].map(|shop| {
        shop.ends(0, "shot a.ttr --tick 0 --eye 0,2,0 --target 0,0,-2 --size 64x36 -o a.png");
        shop.read("a.png")
    });
    assert!(with == without);
    for command in
        ["verify a.ttr", "run a.ttr", "soak a.ttr", "minimize a.ttr --until 'count(speech) == 1'"]
    {
        let ended = plain.ends(2, command);
        assert!((ended.out + &ended.err).contains("the mechanic `springs`"), "{command}");
    }
}

#[test]
fn it_throws_a_co_op_client() {
    let mut game = Hosted::start(shop(), "level.toml");
    let script = "walk forward 30\nwait until players[0].position.y > 3";
    game.succeeds("a", &mut game.join(&game.code, "a", script));
    assert!(named(&game.agrees_with(&["a"]), "springs", "pad")["thrown"].is_u64());
}

#[test]
fn its_action_works_and_is_checked() {
    let level = format!("{}{YARD}", LEVEL.replace("say = \"Boing\"", "stiffen = \"pad\""));
    let shop = shop().with("level.toml", &level);
    shop.record("a", "walk forward 40\nexpect springs[pad].speed == 18");
    assert!(shop.ends(0, "soak level.toml --ticks 9").out.contains("springs soak level.toml"));
    shop.write("level.toml", level.replace("stiffen = \"pad", "stiffen = \"floor"));
    shop.ends(2, "check level.toml").tells(&["`floor`", "spring"]);
    shop.write("level.toml", level.replace("stiffen", "stifen"));
    let ended = shop.ends(2, "check level.toml");
    ended.tells(&["did you mean `stiffen`?"]);
    assert!(!ended.err.contains("one verb"), "{}", ended.err);
}

#[test]
fn it_is_played_in_the_window() {
    let mut desk = Desktop::play(shop(), "vulkan", "play level.toml -o played.ttr");
    desk.focus();
    desk.until("the first ticks", |dump| dump["tick"] != 0);
    desk.xdotool("keydown w");
    desk.until("a throw", |dump| dump["tables"]["rules"][0]["fired"] != 0);
    desk.xdotool("keyup w key ctrl+q");
    assert_eq!(desk.game.status(), Some(0));
    desk.shop.ends(0, "verify played.ttr");
    desk.shop.ends(0, "find played.ttr 'players[0].rise > 11'");
}

#[test]
fn it_is_in_the_editors_palette() {
    let desk = Desktop::play(shop(), "vulkan", "edit new");
    desk.focus_at("1280 720");
    desk.xdotool(&format!(
        "key slash s p r Return mousemove {} click 1",
        editing::pixel([2.0, 0.0, 2.0])
    ));
    editing::until_written(&desk, "new.toml", "[[spring]]\nname = \"spring\"\nposition = [2, ");
}
