//! The title, the settings, saving and reloading, in the real window.

use serde_json::Value;

use crate::desktop::Desktop;
use crate::workshop::{Workshop, YARD, eventually, named};

fn read(shop: &Workshop, file: &str) -> Option<Value> {
    toml::from_slice(&std::fs::read(shop.path(file)).ok()?).ok()
}

#[test]
fn settings_and_the_level_in_play_come_back_with_its_past() {
    let shop = Workshop::new();
    std::fs::create_dir_all(shop.path("config/tintype")).unwrap();
    shop.write("config/tintype/settings.toml", "format = 1\nfov = 'wide'");
    let mut desk = Desktop::play(shop, "vulkan", "");
    desk.focus();
    // Settings, Keys, and the first of those; then the second level.
    desk.xdotool(
        "key Down Down Return Right Up Up Return Return i Escape Escape Up Return Down Return",
    );
    desk.until_in(|| desk.saved_recording(), |dump| dump["tables"]["level"][0]["name"] == "Gap");
    desk.xdotool("keydown i sleep 0.3 keyup i");
    desk.until_in(
        || desk.saved_recording(),
        |dump| {
            dump["tables"]["players"][0]["position"][2] != 9.0
                && dump["tables"]["players"][0]["held"] == serde_json::json!([])
        },
    );
    desk.xdotool("key ctrl+q");
    assert_eq!(desk.game.status(), Some(0));
    let settings = read(&desk.shop, "config/tintype/settings.toml").unwrap();
    assert_eq!(
        (&settings["sensitivity"], &settings["keys"]["forward"]),
        (&110.into(), &"I".into())
    );
    assert_eq!(settings["fov"], "wide");
    assert_eq!(desk.shop.list("config/tintype"), ["settings.toml"]);

    let (first, left) = desk.until_in(|| desk.saved_recording(), |_| true);
    let earlier = desk.recordings();
    desk.restart("");
    desk.focus();
    desk.until_in(
        || desk.recordings().into_iter().find(|file| !earlier.contains(file)),
        |dump| dump["hash"] == left["hash"],
    );
    assert_eq!(desk.saved_recording(), Some(first), "the title must leave the save alone");
    desk.xdotool("key Return keydown r");
    desk.until_in(
        || desk.saved_recording(),
        |dump| dump["world_tick"] == 0 && dump["tables"]["players"][0]["position"][2] == 9.0,
    );
}

#[test]
fn saving_a_level_reloads_it_and_a_mistake_leaves_the_old_one() {
    let shop = Workshop::new().with("level.toml", YARD).with("level.script", "take\nwalk left 30");
    let desk = Desktop::start(shop, "vulkan", |shop| {
        let mut game = shop.command("play level.toml --solution --take-over -o played.ttr");
        game.stderr(std::fs::File::create(shop.path("told")).unwrap());
        game
    });
    let has_walked =
        |dump: &Value| dump["tables"]["players"][0]["position"][0].as_f64() < Some(-1.9);
    desk.until("the walk", has_walked);
    desk.shop.write("level.toml", YARD.replace("color", "colour"));
    eventually("the error", || {
        desk.shop.text("told").contains("unknown key `colour`").then_some(())
    });
    desk.shop.write("level.toml", YARD.replace("#d02010", "#00f"));
    let (_, dump) = desk.until_in(|| Some("played-level.ttr".into()), has_walked);
    assert_eq!(named(&dump, "objects", "crate")["color"], "#0000ff");
    named(&dump, "photos", "shot1");

    desk.focus();
    desk.xdotool("key BackSpace");
    desk.until_in(
        || Some("played-level-2.ttr".into()),
        |dump| dump["tick"] != 0 && !has_walked(dump),
    );
}
