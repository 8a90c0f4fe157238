//! Puts the services together.

use tintype_kernel::{
    BlobError, Blobs, Command, Inputs, Kernel, KernelBuilder, Limits, PlayerId, RowId, Schema,
    Service, State, Tick,
};
use tintype_replay::Header;

use crate::camera::{Cameras, Catalog, Cues};
use crate::capture::{Dial, Manager};
use crate::geometry::Geometry;
use crate::integrity::Integrity;
use crate::lantern::Lanterns;
use crate::level::LevelFile;
use crate::meshes::{Meshes, Template};
use crate::net::{Meter, Net};
use crate::photo::{Exposure, Photography, Prefab};
use crate::physics::Physics;
use crate::ping::Pings;
use crate::player::Players;
use crate::pocket::Pockets;
use crate::pool::Pool;
use crate::projection::Projector;
use crate::props::Props;
use crate::registrar::{self, Object, Registrar, Stage};
use crate::roster::Roster;
use crate::signals::Signals;
use crate::stand_ins::StandIns;
use crate::steps::Steps;
use crate::surface::Surfaces;

/// Raised whenever the same level and inputs would give other hashes.
pub const SIMULATION_VERSION: u32 = 1;

/// The command that fills an empty world. Its argument is a level's blob.
pub(crate) const LOAD: &str = "load";

/// The command that adds a player. Its argument is their id.
pub(crate) const JOIN: &str = "join";

/// The command that makes a tick a rewind to any earlier one, on any branch. Its argument is that tick.
pub(crate) const GO_TO: &str = "go to";

/// The player who is there from the start.
pub const FIRST_PLAYER: PlayerId = PlayerId(0);

/// The game's services, in their slots, on a blob store that has a level's blobs. More services
/// can be added after them.
pub fn kernel(blobs: &Blobs) -> KernelBuilder {
    kernel_for(blobs, &Machine::default())
}

/// What the local services know of this machine.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Machine {
    /// Its window and its settings.
    pub dial: Dial,
    /// The program's camera nodes.
    pub catalog: Catalog,
    /// Its network.
    pub meter: Meter,
}

/// The game's [services](kernel), with local ones that know a particular machine.
pub fn kernel_for(blobs: &Blobs, machine: &Machine) -> KernelBuilder {
    let (Machine { dial, catalog, meter }, of_captures) = (machine.clone(), machine.dial.clone());
    with_world(Kernel::builder().service(Steps::default))
        .blobs(blobs.clone())
        .service(Pockets::default)
        .service(Cues::default)
        .service(Roster::default)
        .service(move || Cameras::new(dial.clone(), catalog.clone()))
        .service(move || Manager::new(of_captures.clone()))
        .service(move || Net(meter.clone()))
}

/// Adds the services that a pocket world has too.
pub(crate) fn with_world(kernel: KernelBuilder) -> KernelBuilder {
    // Each of a level's photos takes some forty rounds, all in its first tick.
    let mut limits = Limits::default();
    limits.rounds = 65_536;
    kernel
        .limits(limits)
        .controls(crate::controls::names())
        .service(Pool::default)
        .service(Registrar::default)
        .service(Players::default)
        .service(Photography::default)
        .service(Geometry::default)
        .service(Physics::default)
        .service(StandIns::default)
        .service(Integrity::default)
        .service(Props::default)
        .service(Signals::default)
        .service(Pings::default)
        .service(Projector::default)
        .service(Surfaces::default)
        .service(Meshes::default)
        .service(Lanterns::default)
}

/// The inputs of tick 0, which load a level and put the first player in it.
pub fn opening(level: &LevelFile) -> Inputs {
    level.opening.clone()
}

/// The inputs of tick 0, which load a level and put nobody in it yet.
pub fn opening_empty(level: &LevelFile) -> Inputs {
    let mut inputs = opening(level);
    inputs.commands.retain(|command| &*command.name != JOIN);
    inputs
}

/// The header for a recording of a level.
pub fn header(level: &LevelFile) -> Header {
    let mut header = header_named(&level.name);
    header.level_source = level.source.text().to_owned();
    header
}

/// The header for a recording of a level of which only the name is known.
pub fn header_named(level: &str) -> Header {
    Header::new(concat!("tintype ", env!("CARGO_PKG_VERSION")), SIMULATION_VERSION, level)
}

/// Whether a player has stepped into an exit.
pub fn is_solved(state: &State) -> bool {
    state.rows().cell(RowId::ONLY, Stage::solved).unwrap_or(false)
}

/// The exits in a world, and in the photos and templates that its level came with.
pub fn exits(state: &State, blobs: &Blobs) -> Result<Vec<Object>, BlobError> {
    let mut exits = Vec::from_iter(registrar::tagged(state, Object::EXIT).map(|(_, exit)| exit));
    let photos = state.rows::<Prefab>().iter().map(|(_, prefab)| prefab.exposure);
    for id in photos.chain(state.rows::<Template>().iter().map(|(_, template)| template.family)) {
        let folded = blobs.get::<Exposure>(id)?;
        exits.extend(folded.contents.iter().filter(|object| object.has_tag(Object::EXIT)).cloned());
    }
    Ok(exits)
}

/// Whether a recording's schema is this game's, of any version and with any services added.
pub fn is_own(schema: &Schema) -> bool {
    let has = |name| schema.services.iter().any(|service| &*service.name == name);
    [Pool::NAME, Registrar::NAME, Photography::NAME].into_iter().all(has)
}

/// The inputs of a tick that returns to any earlier one, whatever the level's limit on rewinding.
pub fn going_to(tick: Tick) -> Inputs {
    Inputs { commands: vec![Command::new(GO_TO, &tick)], ..Inputs::default() }
}

/// The tick that some inputs return to, if they are those of [`going_to`].
pub fn goes_to(inputs: &Inputs) -> Option<Tick> {
    let ([command], true) = (&inputs.commands[..], inputs.players.is_empty()) else { return None };
    command.argument_of(GO_TO)
}
