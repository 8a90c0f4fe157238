//! The one door through which the outside world enters a tick.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Field, Input, Message, PlayerId, State, Text, Tick, Value};

/// Something from outside that is not a player's doing, such as loading a level. Services
/// receive it as a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Command {
    /// What to do.
    pub name: Text,
    /// What to do it with.
    pub argument: Value,
}

impl Command {
    const REBASE: &'static str = "rebase";
    const MIRROR: &'static str = "mirror";
    /// What the names of [handed-down](crate::Context::hand_down) ones start with.
    pub(crate) const HANDED_DOWN: char = '+';
    const OWN_INPUTS: &'static str = "$inputs";

    /// A command with an argument.
    pub fn new(name: &str, argument: &impl Field) -> Self {
        Self { name: name.into(), argument: argument.to_value() }
    }

    /// Makes every world service drop its private state and start cold from its tables.
    pub fn rebase() -> Self {
        Self { name: Self::REBASE.into(), argument: Value::None }
    }

    /// Makes every world service start cold from the world of another state, which may be another
    /// version's. Its tables and fields are matched by name.
    pub fn rebase_onto(state: &State) -> Self {
        Self { argument: state.to_value(), ..Self::rebase() }
    }

    /// Says which of another kernel's ticks a [replica's](crate::Kernel::mirror) has the tables of.
    pub fn mirror(original: Tick) -> Self {
        Self::new(Self::MIRROR, &original)
    }

    /// The argument, if this is the command of that name.
    pub fn argument_of<T: Field>(&self, name: &str) -> Option<T> {
        if &*self.name == name { T::from_value(&self.argument) } else { None }
    }

    /// Whether a session service has [handed it down](crate::Context::hand_down), so that it did not come from outside.
    pub fn is_handed_down(&self) -> bool {
        self.name.starts_with(Self::HANDED_DOWN)
    }

    pub(crate) fn is_rebase(&self) -> bool {
        &*self.name == Self::REBASE
    }
}

impl Message for Command {
    const NAME: &'static str = "command";

    fn detail(&self) -> Option<String> {
        match &*self.name {
            Self::REBASE => Some(self.name.to_string()),
            Self::MIRROR => None,
            name => Some(format!("{name} {}", self.argument)),
        }
    }
}

/// Everything that enters one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Inputs {
    /// The commands, in the order in which they are delivered, before any player's input.
    pub commands: Vec<Command>,
    /// One record for each player.
    pub players: BTreeMap<PlayerId, Input>,
}

impl Inputs {
    /// In a replica's tick, the original's tick that it [mirrors](Command::mirror).
    pub fn mirrored(&self) -> Option<Tick> {
        self.commands.iter().find_map(|command| command.argument_of(Command::MIRROR))
    }

    /// The inputs of a game that has a type of its own for them.
    pub fn of_value(argument: Value) -> Self {
        let command = Command { name: Command::OWN_INPUTS.into(), argument };
        Self { commands: vec![command], ..Self::default() }
    }

    /// What [`Self::of_value`] was given.
    pub fn value(&self) -> Option<&Value> {
        let command = self.commands.first();
        command.filter(|command| &*command.name == Command::OWN_INPUTS).map(|it| &it.argument)
    }

    /// The inputs of a tick with one player and no commands.
    pub fn of(player: PlayerId, input: Input) -> Self {
        Self { commands: Vec::new(), players: BTreeMap::from([(player, input)]) }
    }
}

/// One player's input, as a message. It is the root of most chains of causes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlayerInput {
    /// Whose it is.
    pub player: PlayerId,
    /// What they did.
    pub input: Input,
}

impl Message for PlayerInput {
    const NAME: &'static str = "input";
}
