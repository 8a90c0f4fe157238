//! Playing a game on a monitor.

use tintype_kernel::Command;
use tintype_replay::SessionOptions;
use tintype_services::script::Driver;

use crate::springs;
use crate::workshop::{Workshop, YARD};
use crate::yard::Yard;

fn arcade() -> Workshop {
    let monitors = "monitor = [{ name = 'left', position = [-0.9, 1.6, -1.5], level = 'inner.toml', playable = true }, { name = 'right', position = [0.9, 1.6, -1.5], level = 'inner.toml', playable = true }]";
    Workshop::new().with("inner.toml", YARD).with("level.toml", format!("{monitors}\n{YARD}"))
}

#[test]
fn a_game_on_a_monitor_is_in_the_hash_and_rewinds_replays_and_diffs() {
    let shop = arcade();
    let play = |turn| {
        format!(
            "look 30 0\nuse\nwait 20\nmark in\ninput yaw={turn}\ninput raise\ninput raise click\ninput yaw=90000\ninput raise\ninput raise click\nwait 40
            expect pocket/objects[crate~2] exists\nexpect objects[crate~2] missing\nmark placed\nrewind to in\nmark back\nwait 5
            drop\nlook -30 0\nuse\nexpect pockets[right].age == 0\nexpect not pockets[left].running\nwait 5"
        )
    };
    shop.record("a", &play(0));
    shop.record("b", &play(1000));
    shop.ends(0, "run level.toml --script a.script --sync-test 8");
    shop.ends(0, "verify a.ttr");
    shop.ends(0, "shot a.ttr --tick placed --size 64x36 -o a.png");
    let hash = |tick| shop.json(&format!("dump a.ttr --tick {tick}"))["hash"].clone();
    assert!(hash("in") == hash("back") && hash("in") != hash("placed"));
    assert_eq!(
        shop.ends(1, "diff a.ttr b.ttr --json").json()["first"]["changes"][0]["table"],
        "pocket/players"
    );
}

#[test]
fn a_game_on_a_monitor_goes_on_from_its_tables_alone() {
    let shop = arcade();
    let level = String::from_utf8(shop.read("level.toml"))
        .unwrap()
        .replace("inner.toml", shop.path("inner.toml").to_str().unwrap());
    let mut yard = Yard::of(&level, SessionOptions::default(), |kernel| kernel);
    yard.play("use\nwait 10\nexpect pocket/objects[crate].position.y > 1").unwrap();
    let mut inputs = Driver::idle();
    inputs.commands.push(Command::rebase());
    yard.runtime.block_on(yard.session.step(inputs)).unwrap();
    yard.play("walk left 60\nexpect pocket/objects[crate].position.y < 0.6\nexpect pocket/players[0].position.x < -3.9\nexpect pocket/players[0].grounded").unwrap();
}

#[test]
fn a_mechanic_from_outside_works_on_a_monitor() {
    let monitor =
        "monitor = [{ position = [0, 1.6, -1.5], level = 'inner.toml', playable = true }]";
    let shop = springs::shop()
        .with("inner.toml", format!("{}{YARD}", springs::LEVEL))
        .with("level.toml", format!("{monitor}{YARD}"));
    shop.record("a", "use\nwalk forward 40\nexpect pocket/players[0].position.y > 1");
    shop.ends(0, "verify a.ttr");
}
