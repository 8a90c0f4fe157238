//! The core's own mechanics, and starting and recording a level of any game.

use tintype_kernel::{BlobError, BlobId, Blobs, Command, Inputs, Schema, Service, State};
use tintype_replay::Header;

pub use crate::commands::{FIRST_PLAYER, goes_to, going_to};
pub use crate::mechanic::SIMULATION_VERSION;

use crate::camera::Catalog;
use crate::commands::{JOIN, LOAD};
use crate::geometry::Geometry;
use crate::level::{self, LoadedLevel};
use crate::net::{Meter, Net, Urgent};
use crate::photo::{Camera, Exposure, Hands, Photo, Photography, Prefab};
use crate::physics::Physics;
use crate::player::Players;
use crate::pool::Pool;
use crate::registrar::{self, Object, Quota, Registrar, Stage};
use crate::roster::{Member, Roster};
use crate::rules::Speech;
use crate::steps::Steps;
use crate::viewer::SharedSettings;
use crate::{Extension, Game, GameBuilder, Mechanic, camera, sound};

/// Time, objects, players, photos and physics. It is the first mechanic of any game.
pub struct Core;

impl Mechanic for Core {
    const NAME: &'static str = "core";

    fn build(&self, game: &mut GameBuilder) {
        game.service(Steps::default)
            .service(Pool::default)
            .service(Registrar::default)
            .service(Players::default)
            .service(Photography::default)
            .service(Geometry::default)
            .service(Physics::default);
        game.add(Quota::of::<Camera>(16));
        level::add_core_kinds(game);
        sound::add_core_sounds(game);
    }
}

/// Playing together: the roster, the traffic, and the core's tables that cannot wait.
pub struct CoOp;

impl Mechanic for CoOp {
    const NAME: &'static str = "co-op";

    fn build(&self, game: &mut GameBuilder) {
        game.service(Roster::default).outer_service(Net::add_to);
        game.add(Urgent::table::<camera::Cue>())
            .add(Urgent::table::<Hands>())
            .add(Urgent::table::<Member>())
            .add(Urgent::table::<Photo>())
            .add(Urgent::table::<sound::Played>())
            .add(Urgent::table::<Speech>())
            .add(Urgent::table::<Stage>());
    }
}

/// What the local services know of this machine.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Machine {
    /// Its window and its settings.
    pub settings: SharedSettings,
    /// The program's camera nodes.
    pub catalog: Catalog,
    /// Its network.
    pub meter: Meter,
}

impl Game {
    /// This game, with local services that know a particular machine.
    #[must_use]
    pub fn on(&self, machine: &Machine) -> Self {
        let Machine { settings, catalog, meter } = machine.clone();
        self.extended(|game| _ = game.add(settings).add(catalog).add(meter))
    }

    /// The header for a recording of a level of which only the name is known.
    pub fn header(&self, level: &str) -> Header {
        let program = concat!("tintype ", env!("CARGO_PKG_VERSION"));
        let mut header = Header::new(program, SIMULATION_VERSION, level);
        header.mechanics.extend(self.mechanics().iter().map(|&name| name.into()));
        header
    }

    /// The mechanics that a recording was made with, and that it lacks.
    pub fn lacks<'a>(&self, header: &'a Header) -> Vec<&'a str> {
        let named = header.mechanics.iter().map(String::as_str);
        named.filter(|name| !self.mechanics().contains(name)).collect()
    }

    /// The exits in a world, in the photos that its level came with, and in any [`Reserves`].
    pub fn exits(&self, state: &State, blobs: &Blobs) -> Result<Vec<Object>, BlobError> {
        let mut exits =
            Vec::from_iter(registrar::tagged(state, Object::EXIT).map(|(_, exit)| exit));
        let photos = state.rows::<Prefab>().iter().map(|(_, prefab)| prefab.exposure);
        for id in photos.chain(self.all::<Reserves>().iter().flat_map(|reserves| reserves.0(state)))
        {
            let folded = blobs.get::<Exposure>(id)?;
            exits.extend(
                folded.contents.iter().filter(|object| object.has_tag(Object::EXIT)).cloned(),
            );
        }
        Ok(exits)
    }
}

/// Gives the [`Exposure`]s of what a mechanic may yet bring into a world.
#[derive(Clone)]
pub struct Reserves(pub fn(&State) -> Vec<BlobId>);

impl Extension for Reserves {}

/// The inputs of tick 0, which load a level and put the first player in it.
pub fn opening(level: &LoadedLevel) -> Inputs {
    level.opening.clone()
}

/// The inputs of tick 0, which load a level and put nobody in it yet.
pub fn opening_empty(level: &LoadedLevel) -> Inputs {
    let mut inputs = opening(level);
    inputs.commands.retain(|command| &*command.name != JOIN);
    inputs
}

/// The inputs of some recording's tick 0, but loading this level. It is `None` if they load none.
pub fn reopening(level: &LoadedLevel, recorded: &Inputs) -> Option<Inputs> {
    let (mut inputs, is_load) = (recorded.clone(), |command: &Command| &*command.name == LOAD);
    let load = level.opening.commands.iter().find(|it| is_load(it))?;
    *inputs.commands.iter_mut().find(|it| is_load(it))? = load.clone();
    Some(inputs)
}

/// The header for a recording of a level.
pub fn header(level: &LoadedLevel) -> Header {
    let mut header = level.game.header(&level.name);
    header.level_file.clone_from(&level.file_name);
    header.level_source = level.source.text().to_owned();
    header
}

/// Whether a player has stepped into an exit.
pub fn is_solved(state: &State) -> bool {
    Stage::is_solved(state)
}

/// Whether a recording's schema is this game's, of any version and with any services added.
pub fn is_own(schema: &Schema) -> bool {
    let has = |name| schema.services.iter().any(|service| &*service.name == name);
    [Pool::NAME, Registrar::NAME, Photography::NAME].into_iter().all(has)
}
