//! From inputs to a script that makes them again.

use std::collections::BTreeMap;

use tintype_kernel::{Input, Inputs, PlayerId};
use tintype_replay::text::printable;

use super::FORMAT_VERSION;
use super::parse::MAX_TICKS;
use crate::commands::{self, FIRST_PLAYER};
use crate::{Action, Key, Keys, roster};

/// Writes a script, with one line for each run of equal inputs.
#[derive(Clone, Debug, Default)]
pub struct Writer {
    text: String,
    run: Option<(BTreeMap<PlayerId, Input>, u64)>,
    /// Whether it has a line that format 1 lacks.
    is_for_several: bool,
}

impl Writer {
    /// Adds a tick. It fails if that has a command which no line of a script gives.
    pub fn tick(&mut self, inputs @ Inputs { commands, players }: &Inputs) -> Result<(), String> {
        if let Some(tick) = commands::goes_to(inputs) {
            self.line(&format!("goto {tick}"));
            return Ok(());
        }
        let commands = Vec::from_iter(commands.iter().filter(|command| !command.is_handed_down()));
        for &command in &commands {
            let unfit = || format!("a script cannot give the command `{}`", command.name);
            self.line(&match roster::read(command).ok_or_else(unfit)? {
                (player, None) => format!("leave {}", player.0),
                (player, Some(name)) => {
                    // After an escaped quote, a `#` would start a comment.
                    let name = serde_json::Value::from(&*name).to_string().replace('#', "\\u0023");
                    format!("enrol {} {name}", player.0)
                }
            });
        }
        self.is_for_several |= !commands.is_empty() || alone(players).is_none();
        match &mut self.run {
            Some((same, ticks)) if same == players && *ticks < MAX_TICKS => *ticks += 1,
            _ => {
                self.end_run();
                self.run = Some((players.clone(), 1));
            }
        }
        Ok(())
    }

    /// Adds a line as it is, but for anything that would end it or steer a terminal.
    pub fn line(&mut self, line: &str) {
        self.end_run();
        self.text.extend([&printable(line), "\n"]);
    }

    /// The script.
    pub fn finish(mut self) -> String {
        self.end_run();
        if self.is_for_several {
            format!("format {FORMAT_VERSION}\n{}", self.text)
        } else {
            self.text
        }
    }

    fn end_run(&mut self) {
        let Some((players, ticks)) = self.run.take() else { return };
        let only = |keys: Keys| alone(&players) == Some(Action { keys, ..Action::default() });
        let ways = [Key::Forward, Key::Back, Key::Left, Key::Right];
        let line = match ways.into_iter().find(|&way| only(way.into())) {
            _ if only(Keys::default()) => format!("wait {ticks}"),
            Some(way) => format!("walk {} {ticks}", way.name()),
            None if ticks == 1 => input_line(&players),
            None => format!("{} ticks={ticks}", input_line(&players)),
        };
        self.text.extend([&line, "\n"]);
    }
}

/// What the first player does, if nobody else has any input.
fn alone(players: &BTreeMap<PlayerId, Input>) -> Option<Action> {
    players.get(&FIRST_PLAYER).filter(|_| players.len() == 1).map(|&input| input.into())
}

fn input_line(players: &BTreeMap<PlayerId, Input>) -> String {
    format!("input {}", crate::controls::names().describe(players))
}
