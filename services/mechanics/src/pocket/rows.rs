use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, Message, PlayerId, RowId, State, Text, WorldTick, row};

row! {
    /// A game on a monitor. The row's id is the monitor's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Pocket in "pockets" {
        /// The monitor's name.
        pub name: Text,
        /// The level that is played.
        pub level: BlobId,
        /// Whether its world is the one in `pocket/`. Starting another ends it.
        pub running: bool,
        /// That world's age.
        pub age: WorldTick,
        /// Who is at its controls. It stands still while nobody is.
        pub player: Option<PlayerId>,
        /// Whether it has ever been solved.
        pub won: bool,
    }
}

tintype_kernel::layout!(Pocket, up to won);

impl Pocket {
    /// The one whose controls a player is at.
    pub fn played_by(state: &State, player: PlayerId) -> Option<(RowId, Self)> {
        state.rows::<Self>().iter().find(|(_, pocket)| pocket.player == Some(player))
    }
}

/// A game on a monitor has been solved.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Won {
    /// The monitor.
    pub pocket: RowId,
    /// Who played it.
    pub player: PlayerId,
}

impl Message for Won {
    const NAME: &'static str = "won";
}
