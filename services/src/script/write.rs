//! From inputs to a script that makes them again.

use std::fmt::Write;

use tintype_kernel::{Inputs, Tick};
use tintype_replay::text::printable;

use super::parse::MAX_TICKS;
use crate::game::{FIRST_PLAYER, GO_TO};
use crate::{Action, Key, Keys};

/// Writes a script, with one line for each run of equal inputs.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    text: String,
    run: Option<(Action, u64)>,
}

impl Writer {
    /// Adds a tick. It fails if that has anything but the first player's input, or a jump in time.
    pub fn tick(&mut self, inputs: &Inputs) -> Result<(), String> {
        match (&inputs.commands[..], Vec::from_iter(&inputs.players).as_slice()) {
            ([], &[(&FIRST_PLAYER, &input)]) => self.action(input.into()),
            ([command], []) if let Some(tick) = command.argument_of::<Tick>(GO_TO) => {
                self.line(&format!("goto {tick}"))
            }
            _ => return Err("a script can hold only the first player's inputs".into()),
        }
        Ok(())
    }

    /// Adds a tick of the first player's.
    pub fn action(&mut self, action: Action) {
        match &mut self.run {
            Some((same, ticks)) if *same == action && *ticks < MAX_TICKS => *ticks += 1,
            _ => {
                self.end_run();
                self.run = Some((action, 1));
            }
        }
    }

    /// Adds a line as it is, but for anything that would end it or steer a terminal.
    pub fn line(&mut self, line: &str) {
        self.end_run();
        self.text.extend([&printable(line), "\n"]);
    }

    /// The script.
    pub fn finish(mut self) -> String {
        self.end_run();
        self.text
    }

    fn end_run(&mut self) {
        let Some((action, ticks)) = self.run.take() else { return };
        let only = |keys: Keys| action == Action { keys, ..Action::default() };
        let walk = [Key::Forward, Key::Back, Key::Left, Key::Right]
            .into_iter()
            .find(|&key| only(key.into()));
        let mut line = match walk {
            _ if only(Keys::default()) => format!("wait {ticks}"),
            Some(way) => format!("walk {} {ticks}", way.name()),
            None => Key::ALL
                .iter()
                .filter(|&&key| action.keys.has(key))
                .fold("input".to_owned(), |line, key| line + " " + key.name()),
        };
        if line.starts_with("input") {
            let numbers = [
                ("yaw", action.yaw.0.into(), 0),
                ("pitch", action.pitch.0.into(), 0),
                ("roll", action.roll.0.into(), 0),
                ("ticks", ticks as i64, 1),
            ];
            numbers
                .into_iter()
                .filter(|(_, number, usual)| number != usual)
                .for_each(|(name, number, _)| _ = write!(line, " {name}={number}"));
        }
        self.text.extend([&line, "\n"]);
    }
}
