//! A level, running by itself.

use serde::{Deserialize, Serialize};
use tintype_kernel::{
    BlobError, BlobId, Blobs, BuildError, Command, Fault, InnerKernel, Inputs, Kernel,
    KernelBuilder, RowId, State, WorldTick, choice,
};

use crate::game::{self, FIRST_PLAYER, JOIN, LOAD};
use crate::level::{Level, LevelFile};
use crate::registrar::Stage;

choice! {
    /// What a pocket world can be started without.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Feature {
        /// Bodies move. Players walk either way.
        Physics = "physics",
        /// Switches and conditions act.
        Signals = "signals",
        /// It is heard.
        Sound = "sound",
    }
}

impl Feature {
    /// Whether a world has it.
    pub fn is_on(self, state: &State) -> bool {
        state
            .rows()
            .cell(RowId::ONLY, Stage::without)
            .is_none_or(|without| !without.contains(&self))
    }
}

/// Why a pocket world could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum PocketError {
    #[error("its level cannot be had: {0}")]
    Level(#[from] BlobError),
    #[error("its services do not fit together: {0}")]
    Build(#[from] BuildError),
    #[error("it broke down: {0}")]
    Fault(#[from] Fault),
    #[error("its level starts from a recording's tables, and not from a file")]
    NotLoaded,
}

/// The services of a pocket world. More can be added.
pub(crate) fn kernel() -> KernelBuilder {
    game::with_world(Kernel::builder())
}

pub(super) fn load(
    kernel: KernelBuilder,
    level: BlobId,
    with_player: bool,
) -> Result<InnerKernel, PocketError> {
    let mut world = kernel.build_inner()?;
    let commands = [Command::new(LOAD, &level)]
        .into_iter()
        .chain(with_player.then(|| Command::new(JOIN, &FIRST_PLAYER)));
    world.tick(Inputs { commands: commands.collect(), ..Inputs::default() })?;
    Ok(world)
}

/// Starts a level as an isolated world, with a player, at tick 0. It reads `blobs`, but what it
/// makes is its own, and goes when it is dropped. `extend` can add services, which see
/// [`Stage::in_pocket`].
pub fn start(
    level: &LevelFile,
    blobs: &Blobs,
    without: &[Feature],
    extend: impl FnOnce(KernelBuilder) -> KernelBuilder,
) -> Result<InnerKernel, PocketError> {
    let (blobs, id) = (
        blobs.layer(),
        level.opening.commands.iter().find_map(|command| command.argument_of(LOAD)),
    );
    let level = Level::clone(&*blobs.get(id.ok_or(PocketError::NotLoaded)?)?).pocketed(without);
    load(extend(kernel().sharing(blobs.clone())), blobs.put(level), true)
}

/// A pocket world that is only looked at. What it holds at a tick follows from its level, so it
/// needs no place in any table.
pub struct Reel {
    world: InnerKernel,
    states: Vec<State>,
}

impl Reel {
    /// Of a level that a [`Surface`](crate::surface::Surface) or a camera's icon names.
    pub fn new(level: BlobId, blobs: &Blobs) -> Result<Self, PocketError> {
        let world = load(kernel().blobs(blobs.clone()), level, false)?;
        Ok(Self { states: vec![world.state().clone()], world })
    }

    /// Its tables at a tick of the outer world, if it starts again after every so many.
    pub fn at(&mut self, tick: WorldTick, loop_ticks: u32) -> Result<State, PocketError> {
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

pub(crate) const MAX_LOOP_TICKS: u32 = 3600;
