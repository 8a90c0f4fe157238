//! Inner worlds: levels that run by themselves, to be looked at or played from inside another.

use tintype_kernel::{
    BlobError, BlobId, Blobs, BuildError, Command, Fault, InnerKernel, Inputs, KernelBuilder,
    RowId, State, WorldTick,
};

use crate::commands::{FIRST_PLAYER, JOIN, LOAD};
use crate::geometry::Lens;
use crate::level::LoadedLevel;
use crate::object::{Feature, Level};
use crate::{Extension, Game};

/// What a screen sees an inner world through, but for the aspect.
pub const LENS: Lens = Lens { fov: 85.0, aspect: 1.0, near: 0.0, far: 200.0 };

/// The longest that a [`LoopingWorld`] runs before it starts again.
pub const MAX_LOOP_TICKS: u32 = 3600;

/// Gives the path at which a mechanic houses the world that is running on an object's screen, if one is.
#[derive(Clone)]
pub struct Screens(pub fn(&State, RowId) -> Option<&'static str>);

impl Extension for Screens {}

impl Game {
    /// The tables that are housed at a path, as a state of their own.
    pub fn world_at(&self, outer: &State, path: &str) -> State {
        outer.world(path, self.inner_schema())
    }

    /// The tables of the world that is running on an object's screen.
    pub fn world_on(&self, outer: &State, screen: RowId) -> Option<State> {
        let path = self.all::<Screens>().iter().find_map(|screens| screens.0(outer, screen))?;
        Some(self.world_at(outer, path))
    }
}

/// Why an inner world could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum InnerError {
    #[error("its level cannot be had: {0}")]
    Level(#[from] BlobError),
    #[error("its services do not fit together: {0}")]
    Build(#[from] BuildError),
    #[error("it broke down: {0}")]
    Fault(#[from] Fault),
    #[error("its level starts from a recording's tables, and not from a file")]
    NotLoaded,
}

/// Runs tick 0 of a stored level.
pub fn load(
    kernel: KernelBuilder,
    level: BlobId,
    with_player: bool,
) -> Result<InnerKernel, InnerError> {
    let mut world = kernel.build_inner()?;
    let commands = [Command::new(LOAD, &level)]
        .into_iter()
        .chain(with_player.then(|| Command::new(JOIN, &FIRST_PLAYER)));
    world.tick(Inputs { commands: commands.collect(), ..Inputs::default() })?;
    Ok(world)
}

/// Starts a level as an isolated world, with a player, at tick 0. It reads `blobs`, but what it
/// makes is its own, and goes when it is dropped. `extend` can add services, which see
/// [`Stage::in_pocket`](crate::registrar::Stage::in_pocket).
pub fn start(
    level: &LoadedLevel,
    blobs: &Blobs,
    without: &[Feature],
    extend: impl FnOnce(KernelBuilder) -> KernelBuilder,
) -> Result<InnerKernel, InnerError> {
    let (blobs, id) = (
        blobs.layer(),
        level.opening.commands.iter().find_map(|command| command.argument_of(LOAD)),
    );
    let inner = Level::copy_of(id.ok_or(InnerError::NotLoaded)?, &blobs)?;
    load(
        extend(level.game.inner_kernel().sharing(blobs.clone())),
        blobs.put(inner.inside(without)),
        true,
    )
}

/// An inner world that is only looked at. What it holds at a tick follows from its level, so it
/// needs no place in any table.
pub struct LoopingWorld {
    world: InnerKernel,
    states: Vec<State>,
}

impl LoopingWorld {
    /// Of a level that was [read as an inner one](crate::level::Reader::inner_level).
    pub fn new(game: &Game, level: BlobId, blobs: &Blobs) -> Result<Self, InnerError> {
        let world = load(game.inner_kernel().blobs(blobs.clone()), level, false)?;
        Ok(Self { states: vec![world.state().clone()], world })
    }

    /// Its tables at a tick of the outer world, if it starts again after every so many.
    pub fn at(&mut self, tick: WorldTick, loop_ticks: u32) -> Result<State, InnerError> {
        let wanted = (tick.0 % u64::from(loop_ticks.clamp(1, MAX_LOOP_TICKS))) as usize;
        while self.states.len() <= wanted {
            self.world.tick(Inputs::default())?;
            self.states.push(self.world.state().clone());
        }
        Ok(self.states[wanted].clone())
    }

    /// The blobs that those refer to.
    pub fn blobs(&self) -> &Blobs {
        self.world.blobs()
    }
}
