//! The real inspector, under tmux.

use crate::workshop::{Ended, PROGRAM, Workshop, eventually};

pub(crate) struct Terminal<'a>(&'a Workshop);

impl<'a> Terminal<'a> {
    pub(crate) fn open(shop: &'a Workshop, arguments: &str) -> Self {
        Self::running(shop, &format!("'{PROGRAM}' {arguments}"))
    }

    pub(crate) fn running(shop: &'a Workshop, command: &str) -> Self {
        let terminal = Self(shop);
        let line = format!("{command}; echo ended with $?; stty -a | grep -o ' icanon'; sleep 600");
        let started =
            terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "36", "sh", "-c", &line]);
        assert_eq!(started.status, Some(0), "{}", started.err);
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> Ended {
        let mut tmux = self.0.tool("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "tmux.socket"])
            .args(arguments)
            .output()
            .unwrap()
            .into()
    }

    pub(crate) fn press(&self, keys: &str) {
        self.tmux(&[&["send-keys"], &Vec::from_iter(keys.split(' '))[..]].concat());
    }

    /// Waits until the screen has all of these, whatever the spacing.
    #[track_caller]
    pub(crate) fn shows(&self, parts: &[&str]) {
        eventually(&format!("a screen with {parts:?}"), || {
            let screen = self.tmux(&["capture-pane", "-p"]).out;
            let screen = Vec::from_iter(screen.split_whitespace()).join(" ");
            parts.iter().all(|part| screen.contains(part)).then_some(())
        });
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

/// Goes through a recording that starts with a take and a place, by keys and by mouse.
pub(crate) fn scrub(shop: &Workshop, file: &str) {
    let info = shop.json(&format!("info {file}"));
    let at = |tick: &serde_json::Value| format!("tick {tick} of {}", info["ticks"]);
    let terminal = Terminal::open(shop, &format!("inspect {file}"));
    terminal.shows(&[&at(&0.into()), "objects", "Map"]);
    terminal.press(". .");
    terminal.shows(&[&at(&2.into())]);
    terminal.press("n");
    terminal.shows(&[&at(&info["moments"][0]["tick"]), "◆ take", "photo → geometry"]);
    terminal.press("n");
    terminal.shows(&[&at(&info["moments"][1]["tick"]), "◆ place", "~ objects", "crate~2"]);

    // A click on the timeline's last column.
    terminal.tmux(&["send-keys", "-l", "\x1b[<0;120;5M\x1b[<0;120;5m"]);
    terminal.shows(&[&at(&info["ticks"])]);
    terminal.press("q");
    terminal.shows(&["ended with 0"]);
}

#[test]
fn with_a_terminal_but_no_display_the_game_opens_a_solution_in_the_inspector() {
    let shop = Workshop::new();
    let terminal = Terminal::open(&shop, "");
    terminal.shows(&["tick 0 of", "level Fall"]);
    terminal.press("q");
    terminal.shows(&["no display", "ended with 0"]);
}

#[test]
fn the_picture_is_drawn_and_a_signal_gives_the_terminal_back() {
    for signal in ["TERM", "HUP"] {
        // A folder of its own, or the new server may find the last one still on the socket.
        let shop = Workshop::new();
        shop.ends(0, "run gap --solution -o a.ttr");
        let terminal = Terminal::running(
            &shop,
            &format!("sh -c 'echo $$ >pid; exec \"$0\" inspect a.ttr' '{PROGRAM}'"),
        );
        terminal.shows(&["tick 0 of"]);
        terminal.press("v");
        terminal.shows(&["Picture", "▀"]);
        shop.tool("sh").args(["-c", &format!("kill -{signal} $(cat pid)")]).status().unwrap();
        terminal.shows(&["ended with", "icanon"]);
        assert_eq!(
            terminal
                .tmux(&["display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}"])
                .out
                .trim(),
            "001"
        );
    }
}

#[test]
fn the_inspector_ends_when_its_terminal_goes_though_no_signal_says_so() {
    let shop = Workshop::new();
    shop.ends(0, "run gap --ticks 5 -o a.ttr");
    // In a session of its own, it gets no SIGHUP.
    shop.write("inspect.sh", format!("'{PROGRAM}' inspect a.ttr; echo $? >status"));
    let terminal = Terminal::running(&shop, "setsid -w sh inspect.sh");
    terminal.shows(&["tick 0 of"]);
    drop(terminal);
    let status =
        || std::fs::read_to_string(shop.path("status")).ok().filter(|text| !text.is_empty());
    assert_eq!(eventually("the inspector's end", status), "2\n");
}
