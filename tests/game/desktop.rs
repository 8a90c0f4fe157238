//! The real window, under Xvfb, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::workshop::{Ended, Running, Workshop, eventually};

pub(crate) struct Desktop {
    pub game: Running,
    pub display: String,
    /// Dropped after the game.
    server: Running,
    pub shop: Workshop,
}

impl Desktop {
    pub(crate) fn play(shop: Workshop, backend: &str, arguments: &str) -> Self {
        Self::start(shop, backend, |shop| shop.command(arguments))
    }

    pub(crate) fn start(
        shop: Workshop,
        backend: &str,
        command: impl FnOnce(&Workshop) -> Command,
    ) -> Self {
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
            "-fbdir",
            ".",
        ]);
        let mut server = Running::start(server.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        let game =
            Running::start(command(&shop).env("DISPLAY", &display).env("WGPU_BACKEND", backend));
        Self { game, display, server, shop }
    }

    pub(crate) fn restart(&mut self, arguments: &str) {
        self.game = Running::start(self.shop.command(arguments).env("DISPLAY", &self.display));
    }

    pub(crate) fn xdotool(&self, arguments: &str) -> Ended {
        self.shop
            .tool("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
            .into()
    }

    /// Makes the window small, for the software driver's sake, and gives it the keyboard.
    pub(crate) fn focus(&self) {
        self.focus_at("320 180");
    }

    pub(crate) fn focus_at(&self, size: &str) {
        let search = || {
            self.xdotool("search --onlyvisible --name ^Tintype$")
                .out
                .lines()
                .next()
                .map(String::from)
        };
        let id = eventually("the window", search);
        self.xdotool(&format!(
            "windowsize {id} {size} mousemove --window {id} 100 100 windowfocus --sync {id}"
        ));
    }

    /// Waits until the middle of the window has the crate's colour, or has not.
    #[track_caller]
    pub(crate) fn shows_crate(&self, wanted: bool) {
        eventually("the crate to come or go", || {
            // Xvfb keeps its screen in this file, which ends in rows of blue, green, red and a spare byte.
            let screen = self.shop.read("Xvfb_screen0");
            let pixel = &screen[screen.len() - 1280 * 720 * 4..][(100 * 1280 + 160) * 4..];
            ((pixel[2] / 2 > pixel[1]) == wanted && pixel[2] > 0).then_some(())
        });
    }

    /// Waits until the growing recording ends in a state that passes a test.
    #[track_caller]
    pub(crate) fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        self.until_named(what, || Some("played.ttr".into()), holds).1
    }

    /// Waits for that in whichever recording `file` gives, and says which it is.
    #[track_caller]
    pub(crate) fn until_in(
        &self,
        file: impl Fn() -> Option<String>,
        holds: impl Fn(&Value) -> bool,
    ) -> (String, Value) {
        self.until_named("a recording", file, holds)
    }

    #[track_caller]
    fn until_named(
        &self,
        what: &str,
        file: impl Fn() -> Option<String>,
        holds: impl Fn(&Value) -> bool,
    ) -> (String, Value) {
        eventually(what, || {
            let file = file()?;
            let dump = Ended::from(self.shop.command("dump --json").arg(&file).output().unwrap());
            (dump.status == Some(0)).then(|| (file, dump.json())).filter(|(_, dump)| holds(dump))
        })
    }

    /// The latest of the recordings that nobody has named.
    pub(crate) fn latest_recording(&self) -> Option<String> {
        let ledger =
            std::fs::read_to_string(self.shop.path("data/tintype/automatic-recordings.txt"))
                .ok()?;
        Some(format!("data/tintype/recordings/{}", ledger.lines().last()?))
    }

    /// The recording that the save names, once this version has written it.
    pub(crate) fn saved_recording(&self) -> Option<String> {
        let save = std::fs::read(self.shop.path("data/tintype/save.toml")).ok()?;
        let save = toml::from_slice::<Value>(&save).ok().filter(|save| save["format"] == 2)?;
        Some(format!("data/tintype/{}", save.get("place")?["recording"].as_str()?))
    }

    pub(crate) fn recordings(&self) -> Vec<String> {
        const FOLDER: &str = "data/tintype/recordings";
        self.shop.list(FOLDER).iter().map(|name| format!("{FOLDER}/{name}")).collect()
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
