//! The real window, under Xvfb, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::Value;

use crate::workshop::{Ended, Running, Workshop, YARD, eventually, named};

struct Desktop {
    game: Running,
    display: String,
    /// Dropped after the game.
    server: Running,
    shop: Workshop,
}

impl Desktop {
    fn play(shop: Workshop, backend: &str, arguments: &str) -> Self {
        let mut server = shop.tool("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Running::start(server.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let game = Running::start(
            shop.command(arguments).env("DISPLAY", &display).env("WGPU_BACKEND", backend),
        );
        Self { game, display, server, shop }
    }

    fn xdotool(&self, arguments: &str) -> Ended {
        self.shop
            .tool("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
            .into()
    }

    /// Makes the window small, for the software driver's sake, and gives it the keyboard.
    fn focus(&self) {
        let search = || {
            self.xdotool("search --onlyvisible --name ^Tintype$")
                .out
                .lines()
                .next()
                .map(String::from)
        };
        let id = eventually("the window", search);
        self.xdotool(&format!(
            "windowsize {id} 320 180 mousemove --window {id} 100 100 windowfocus --sync {id}"
        ));
    }

    /// Waits until the growing recording ends in a state that passes a test.
    #[track_caller]
    fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || {
            let dump = Ended::from(self.shop.command("dump played.ttr --json").output().unwrap());
            (dump.status == Some(0)).then(|| dump.json()).filter(&holds)
        })
    }
}

impl Drop for Desktop {
    /// Killed outright, the server would leave its socket behind.
    fn drop(&mut self) {
        drop(self.game.0.kill());
        self.server.terminate();
        drop(self.server.0.wait());
    }
}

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
    desk.xdotool("keyup r key Escape mousemove_relative -- -50 0 keydown s");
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
                .map(|entry| entry.unwrap().path()),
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
