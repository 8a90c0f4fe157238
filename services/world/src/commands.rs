//! The commands that a tick's inputs may have.

use tintype_kernel::{Command, Inputs, PlayerId, Tick};

/// The command that fills an empty world. Its argument is a level's blob.
pub const LOAD: &str = "load";

/// The command that adds a player. Its argument is their id.
pub const JOIN: &str = "join";

/// The command that makes a tick a rewind to any earlier one, on any branch. Its argument is that tick.
pub const GO_TO: &str = "go to";

/// The player who is there from the start.
pub const FIRST_PLAYER: PlayerId = PlayerId(0);

/// The inputs of a tick that returns to any earlier one, whatever the level's limit on rewinding.
pub fn going_to(tick: Tick) -> Inputs {
    Inputs { commands: vec![Command::new(GO_TO, &tick)], ..Inputs::default() }
}

/// The tick that some inputs return to, if they are those of [`going_to`].
pub fn goes_to(inputs: &Inputs) -> Option<Tick> {
    let ([command], true) = (&inputs.commands[..], inputs.players.is_empty()) else { return None };
    command.argument_of(GO_TO)
}
