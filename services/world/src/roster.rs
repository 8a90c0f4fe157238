//! The roster: who is playing together, by name.
//!
//! A session service, so that people stay in the game through a rewind. Owns `roster`. Receives the
//! commands that [`enrol`] and [`leave`] make.

use tintype_kernel::{
    Command, Context, Declaration, Field, Handled, Kind, PlayerId, Service, Text, Value, row,
};

use crate::Color;
use crate::player::Player;

const ENROL: &str = "enrol";
const LEAVE: &str = "leave";

row! {
    /// One of those who play together. The row's id is their player's.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Member in "roster" {
        /// What they are called.
        pub name: Text,
        /// Their colour.
        pub color: Color,
        /// Whether they are connected. While not, their body waits for them.
        pub present: bool,
    }
}

/// The command for someone who has joined, or come back. They get a body with their first input.
pub fn enrol(player: PlayerId, name: &str) -> Command {
    Command {
        name: ENROL.into(),
        argument: Value::List([player.to_value(), Value::Text(name.into())].into()),
    }
}

/// The command for someone who has gone.
pub fn leave(player: PlayerId) -> Command {
    Command::new(LEAVE, &player)
}

/// Whether a command is one of those two, which the world need not hear.
pub(crate) fn is_own(command: &Command) -> bool {
    [ENROL, LEAVE].contains(&&*command.name)
}

/// Whom a command is about, if it is one of those two, and their name if it enrols them.
pub(crate) fn read(command: &Command) -> Option<(PlayerId, Option<Text>)> {
    match (&*command.name, &command.argument) {
        (LEAVE, player) => Some((PlayerId::from_value(player)?, None)),
        (ENROL, Value::List(parts)) if let [player, Value::Text(name)] = &parts[..] => {
            Some((PlayerId::from_value(player)?, Some(name.clone())))
        }
        _ => None,
    }
}

#[derive(Default)]
pub(crate) struct Roster;

impl Service for Roster {
    const NAME: &'static str = "roster";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Member>().on(Self::command);
    }
}

impl Roster {
    fn command(&mut self, command: &Command, cx: &mut Context) -> Handled {
        match read(command) {
            Some((player, Some(name))) => {
                cx.put(
                    player.into(),
                    &Member { name, color: Player::color(player), present: true },
                );
                cx.note_moment("joined");
            }
            Some((player, None)) => {
                cx.set(player.into(), Member::present, false);
                cx.note_moment("left");
            }
            None => {}
        }
        Ok(())
    }
}
