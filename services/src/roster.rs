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
        if let Some(player) = command.argument_of::<PlayerId>(LEAVE) {
            cx.set(player.into(), Member::present, false);
            cx.note_moment("left");
        } else if let (ENROL, Value::List(parts)) = (&*command.name, &command.argument)
            && let [player, Value::Text(name)] = &parts[..]
            && let Some(player) = PlayerId::from_value(player)
        {
            cx.put(
                player.into(),
                &Member { name: name.clone(), color: Player::color(player), present: true },
            );
            cx.note_moment("joined");
        }
        Ok(())
    }
}
