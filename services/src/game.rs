//! The standard game, and starting and recording a level.

use std::sync::LazyLock;

use tintype_kernel::{Blobs, KernelBuilder};
use tintype_mechanics as mechanics;
use tintype_world::{Game, camera, motors, rules};

pub use tintype_world::game::*;

/// The game as it comes. The order is that of the services' slots.
pub fn standard() -> &'static Game {
    static GAME: LazyLock<Game> = LazyLock::new(|| {
        Game::default()
            .with(Core)
            .with(mechanics::stand_in::StandIns)
            .with(mechanics::integrity::Integrity)
            .with(motors::Motors)
            .with(mechanics::door::Doors)
            .with(mechanics::ladder::Ladders)
            .with(mechanics::pane::Panes)
            .with(mechanics::platform::Platforms)
            .with(mechanics::carrying::Carrying)
            .with(mechanics::keyframes::Keyframes)
            .with(mechanics::lamp::Lamps)
            .with(mechanics::circuit::Circuits)
            .with(rules::Rules)
            .with(mechanics::ping::Pings)
            .with(mechanics::projection::Projections)
            .with(mechanics::surface::Surfaces)
            .with(mechanics::meshes::Meshes)
            .with(mechanics::sign::Signs)
            .with(mechanics::lantern::Lanterns)
            .with(mechanics::pocket::Pockets)
            // A double is made before its original is given their lasting prints.
            .with(mechanics::echo::Echoes)
            .with(mechanics::lasting::Lasting)
            .with(mechanics::reel::Reels)
            .with(mechanics::dollhouse::Dollhouses)
            .with(mechanics::music::Music)
            .with(camera::Views)
            .with(CoOp)
    });
    &GAME
}

/// Gives [`Game`] its `standard`, which its own crate cannot, as that knows no mechanic.
pub trait Standard {
    /// The [standard] game.
    fn standard() -> Self;
}

impl Standard for Game {
    fn standard() -> Self {
        standard().clone()
    }
}

/// The standard game's [kernel](Game::kernel).
pub fn kernel(blobs: &Blobs) -> KernelBuilder {
    standard().kernel(blobs)
}

/// The standard game's kernel, with local services that know a particular machine.
pub fn kernel_for(blobs: &Blobs, machine: &Machine) -> KernelBuilder {
    standard().on(machine).kernel(blobs)
}
