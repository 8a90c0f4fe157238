//! Playing and watching in the window.

use std::path::PathBuf;

use serde_json::Value;
use x11rb::protocol::xproto::MOTION_NOTIFY_EVENT;
use x11rb::protocol::xtest::ConnectionExt;

use crate::desktop::Desktop;
use crate::terminal::Terminal;
use crate::workshop::{PROGRAM, Workshop, YARD, eventually, named};

fn rows(dump: &Value, table: &str) -> usize {
    dump["tables"][table].as_array().unwrap().len()
}

#[test]
fn a_player_takes_places_and_rewinds_and_the_recording_verifies_and_scrubs() {
    let mut desk = Desktop::play(
        Workshop::new().with("level.toml", YARD),
        "vulkan",
        "play level.toml -o played.ttr",
    );
    desk.focus();
    desk.until("the first ticks", |dump| dump["tick"] != 0);

    desk.xdotool("mousedown 3 click 1 mouseup 3");
    desk.until("a photo", |dump| rows(dump, "photos") == 1);
    desk.xdotool("mousemove_relative 900 0 click 4 keydown w sleep 0.2 keyup w");
    let turned = desk
        .until("a turn", |dump| dump["tables"]["players"][0]["position"][0].as_f64() > Some(0.0));
    assert_eq!(turned["tables"]["players"][0]["yaw"], -90.0);
    // winit counts a synthetic wheel click both as it goes down and as it comes up.
    assert_eq!(named(&turned, "photos", "shot1")["roll"], 30.0);
    desk.xdotool("mousedown 3 click 1 mouseup 3");
    named(&desk.until("a placement", |dump| rows(dump, "photos") == 0), "objects", "crate~2");

    desk.xdotool("keydown r");
    desk.until("the start", |dump| dump["world_tick"] == 0 && rows(dump, "objects") == 2);
    desk.xdotool("keyup r key Escape mousemove_relative -- -50 0 sleep 0.5 key Escape keydown s");
    let freed = desk.until("a step back", |dump| {
        dump["tables"]["players"][0]["position"][2].as_f64() > Some(0.0)
    });
    assert_eq!(freed["tables"]["players"][0]["yaw"], 0.0);
    desk.xdotool("keyup s key ctrl+q");
    assert_eq!(desk.game.status(), Some(0));

    desk.shop.ends(0, "verify played.ttr");
    crate::terminal::scrub(&desk.shop, "played.ttr");
}

#[test]
fn on_gl_an_exit_leads_to_the_next_level_and_each_is_recorded_in_the_data_folder() {
    let level = format!("exit = [{{ position = [0, 0, -1], next = \"second.toml\" }}]\n{YARD}");
    let shop = Workshop::new()
        .with("first.toml", level)
        .with("second.toml", YARD)
        .with("first.script", "walk to 0 -1");
    let mut desk = Desktop::play(shop, "gl", "play first.toml --solution --take-over");
    desk.focus();
    let recordings = || {
        Some(Vec::from_iter(
            desk.shop
                .path("data/tintype/recordings")
                .read_dir()
                .ok()?
                .map(|entry| entry.unwrap().path())
                // A name is claimed by an empty file, and the recording starts beside that.
                .filter(|path| {
                    path.extension().is_some() && path.metadata().is_ok_and(|file| file.len() > 0)
                }),
        ))
    };
    let mut files: Vec<PathBuf> =
        eventually("two recordings", || recordings().filter(|files| files.len() == 2));
    desk.game.terminate();
    assert_eq!(desk.game.status(), Some(0));

    files.sort();
    for (file, (level, solved)) in files.iter().zip([("first", true), ("second", false)]) {
        let info = desk.shop.json(&format!("info {}", file.display()));
        assert_eq!(
            (&info["level"], &info["solved"], &info["complete"]),
            (&level.into(), &solved.into(), &true.into())
        );
    }
}

#[test]
fn a_script_in_the_window_gives_the_same_recording_as_headless() {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record("a", "take\nlook 40 0\nplace\nwalk forward 20\nrewind 10");
    let mut desk = Desktop::play(shop, "vulkan", "play level.toml --script a.script -o played.ttr");
    assert_eq!(desk.game.status(), Some(0));
    desk.shop.ends(0, "diff a.ttr played.ttr");
}

/// The crate fills the middle of the view until the player turns away, in tick 101.
fn turning_away() -> Workshop {
    let shop = Workshop::new().with("level.toml", YARD.replace("[1, 1, 1]", "[3, 3, 3]"));
    shop.record("a", "wait 100\nmark facing\nlook 180 0\nwait 100");
    shop
}

#[test]
fn a_recording_is_watched_with_seeking_and_a_free_camera() {
    let mut desk = Desktop::play(turning_away(), "vulkan", "watch a.ttr --tick facing");
    desk.focus();
    for (keys, seen) in [
        ("key comma", true),
        ("key End", false),
        ("key Left Left", true),
        ("key f End", true),
        ("key f", false),
        ("key Home", true),
        ("key space", false),
    ] {
        desk.xdotool(keys);
        desk.shows_crate(seen);
    }
    desk.xdotool("key ctrl+q");
    assert_eq!(desk.game.status(), Some(0));
}

#[test]
fn a_recording_is_taken_over_at_a_tick_with_its_past() {
    let shop = turning_away().with("more.script", "rewind 10\nwalk left 5");
    shop.record("b", "wait 100\nrewind 10\nwalk left 5");
    let mut desk = Desktop::play(
        shop,
        "vulkan",
        "play --from a.ttr --tick facing --script more.script -o played.ttr",
    );
    assert_eq!(desk.game.status(), Some(0));
    desk.shop.ends(0, "diff b.ttr played.ttr");
}

#[test]
fn the_inspector_pauses_steps_and_scrubs_the_window_and_resumes_from_the_tick_shown() {
    let desk = Desktop::start(turning_away(), "vulkan", |shop| shop.command("--version"));
    let line =
        format!("DISPLAY={} '{PROGRAM}' play --from a.ttr --inspect -o played.ttr", desk.display);
    let terminal = Terminal::running(&desk.shop, &line);
    desk.focus();
    terminal.shows(&["the game is running"]);
    desk.shows_crate(false);
    terminal.press("Space . : facing Enter");
    terminal.shows(&["tick 100 of", "the game is paused"]);
    desk.shows_crate(true);
    terminal.press("r");
    desk.until("play from there", |dump| {
        dump["tables"]["players"][0]["yaw"] == 0.0 && dump["world_tick"].as_u64() > Some(110)
    });
    terminal.press("q");
    terminal.shows(&["ended with 0"]);
    desk.shop.ends(0, "verify played.ttr");
}

#[test]
fn a_full_disk_stops_the_recording_and_not_the_game() {
    // A limit on the size of files fails a write as a full disk does, once its signal is ignored.
    for (output, limit, warning) in
        [("played.ttr", "32", "stopped early"), ("/dev/full", "unlimited", "nothing was recorded")]
    {
        let shop = Workshop::new().with("level.toml", YARD).with(
            "s.script",
            "take\nlook 40 -9\nplace\ninput forward yaw=2000 ticks=400\nexpect solved",
        );
        let line = format!(
            "trap '' XFSZ; ulimit -f {limit}; '{PROGRAM}' play level.toml --script s.script -o {output} 2>told"
        );
        let mut desk = Desktop::start(shop, "vulkan", |shop| {
            let mut shell = shop.tool("sh");
            shell.args(["-c", &line]);
            shell
        });
        assert_eq!(desk.game.status(), Some(1));
        let told = desk.shop.text("told");
        assert!(told.contains(warning) && told.contains("failed at tick 405"), "{told}");
    }
}

fn started(shop: Workshop) -> Desktop {
    let desk =
        Desktop::play(shop.with("level.toml", YARD), "vulkan", "play level.toml -o played.ttr");
    desk.focus();
    desk.until("the first ticks", |dump| dump["tick"] != 0);
    desk
}

/// The player's yaw, once all that was done before has been recorded.
fn yaw(desk: &Desktop) -> f64 {
    for is_down in [true, false] {
        desk.xdotool(if is_down { "keydown c" } else { "keyup c" });
        desk.until("a key", |dump| {
            (dump["tables"]["players"][0]["held"] == serde_json::json!(["level"])) == is_down
        });
    }
    desk.until("a yaw", |_| true)["tables"]["players"][0]["yaw"].as_f64().unwrap()
}

#[test]
fn the_mouse_is_centred_and_is_as_sensitive_after_it_moved_while_the_menu_closed() {
    let desk = started(Workshop::new());
    for _ in 0..3 {
        let wiggle = "mousemove_relative 1 0 mousemove_relative -- -2 0 ".repeat(15);
        desk.xdotool(&format!("key Escape sleep 0.3 {wiggle}key Escape {wiggle}sleep 0.3"));
        let before = yaw(&desk);
        desk.xdotool("mousemove_relative 60 0 mousemove_relative 60 0 mousemove_relative -- -20 0");
        assert!((before - yaw(&desk) - 10.0).abs() < 0.01);
    }
    desk.xdotool("key Escape sleep 0.3 mousemove 3 3 key Escape");
    eventually("the pointer to be centred", || {
        desk.xdotool("getmouselocation").out.starts_with("x:160 y:90 ").then_some(())
    });
}

#[test]
fn an_absolute_pointer_turns_the_view_by_how_far_it_moves() {
    let desk = started(Workshop::new());
    // As a remote desktop's server does, and xdotool does not.
    let (display, _) = x11rb::connect(Some(&desk.display)).unwrap();
    for x in [160, 170, 185, 210] {
        display.xtest_fake_input(MOTION_NOTIFY_EVENT, 0, 0, 0, x, 90, 0).unwrap().check().unwrap();
    }
    let yaw = yaw(&desk);
    assert!((-10.01..=-7.99).contains(&yaw), "{yaw}");
}

#[test]
fn on_a_french_keyboard_keys_go_by_their_place_and_shortcuts_by_their_print() {
    let mut desk = started(Workshop::new());
    // The keyboard that xdotool types on is made at its first key.
    desk.xdotool("key c");
    assert!(
        desk.shop
            .tool("setxkbmap")
            .arg("fr")
            .env("DISPLAY", &desk.display)
            .status()
            .unwrap()
            .success()
    );
    desk.xdotool("key ctrl+a keydown z");
    desk.until("a step forward", |dump| {
        dump["tables"]["players"][0]["position"][2].as_f64() < Some(0.0)
    });
    desk.xdotool("keyup z key ctrl+q");
    assert_eq!(desk.game.status(), Some(0));
}
