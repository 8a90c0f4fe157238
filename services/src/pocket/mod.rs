//! Pocket worlds: levels that run inside another.
//!
//! Owns `pockets`, and houses the tables of the one that is being played under `pocket/`, so that it
//! rewinds and replays with its parent. Receives [`Used`] and inputs, and sends [`Won`]. A world that
//! is only looked at is a [`Reel`], and a program can [`start`] its own.

mod world;

use std::cell::RefCell;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use tintype_kernel::{
    BlobId, Blobs, Context, Declaration, Handled, InnerKernel, InnerPoint, Inputs, Message, Notice,
    PlayerId, PlayerInput, RowId, Saved, Schema, Service, State, Text, WorldTick, row,
};

use crate::game::{self, FIRST_PLAYER};
use crate::geometry::Lens;
use crate::player::{Player, Teleport, Used};
use crate::registrar::Object;
use crate::surface::Surface;
use crate::{Action, Key, Pose};

pub(crate) use world::MAX_LOOP_TICKS;
pub use world::{Feature, PocketError, Reel, start};

/// The path of the world that is being played.
pub const PATH: &str = "pocket";

/// What a monitor sees a pocket world through, but for the aspect.
pub const LENS: Lens = Lens { fov: 85.0, aspect: 1.0, near: 0.0, far: 200.0 };

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| world::kernel().schema());

/// The tables of the world that is being played, as a state of their own.
pub fn world_of(outer: &State) -> State {
    outer.world(PATH, &SCHEMA)
}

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

crate::packed::layout!(Pocket, up to won);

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

#[derive(Default)]
pub(crate) struct Pockets {
    /// In a cell, since saving a kernel needs it for oneself.
    running: Option<RefCell<InnerKernel>>,
}

impl Service for Pockets {
    const NAME: &'static str = "pocket";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Pocket>().houses(PATH, &SCHEMA);
        service
            .watch(Object::luggage.only(), Self::objects_changed)
            .on(Self::used)
            .on(Self::input)
            .only_while::<Pocket>();
    }

    fn save(&self) -> Option<Saved> {
        let point = self.running.as_ref()?.borrow_mut().save().ok()?;
        Some(Saved::new(point.clone(), point.size_bytes()))
    }

    fn restore(&mut self, saved: Option<&Saved>, state: &State, blobs: &Blobs) -> Handled {
        self.running = None;
        if let Some((_, pocket)) = state.rows::<Pocket>().iter().find(|(_, pocket)| pocket.running)
        {
            let mut world = world::kernel().sharing(blobs.clone()).build_inner()?;
            match saved.and_then(Saved::get::<InnerPoint>) {
                Some(point) => world.restore(point)?,
                None => world.start_from(state, PATH, WorldTick(pocket.age.0 + 1)),
            }
            self.running = Some(world.into());
        }
        Ok(())
    }

    fn fingerprint(&self) -> u64 {
        self.running.as_ref().and_then(|world| world.borrow_mut().fingerprint().ok()).unwrap_or(0)
    }
}

impl Pockets {
    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        for change in notice.iter() {
            match (change.old, change.new) {
                (None, Some(object)) => {
                    object.unpack::<Pocket>(cx.blobs())?.into_iter().for_each(|pocket| {
                        cx.put(change.id, &Pocket { name: object.name.clone(), ..pocket })
                    })
                }
                (_, None) => {
                    if cx.state().rows().cell(change.id, Pocket::running) == Some(true) {
                        self.running = None;
                        cx.put_world(PATH, &State::empty(&SCHEMA));
                    }
                    cx.remove::<Pocket>(change.id);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn used(&mut self, &Used { player, object, .. }: &Used, cx: &mut Context) -> Handled {
        let Some(pocket) = cx.get::<Pocket>(object).filter(|_| is_lit(object, cx)) else {
            return Ok(());
        };
        let pockets = Vec::from_iter(cx.state().rows::<Pocket>().iter());
        if pockets.iter().any(|(_, pocket)| pocket.player.is_some()) {
            return Ok(());
        }
        let goes_on = pocket.running
            && self.running.as_ref().is_some_and(|world| !game::is_solved(world.borrow().state()));
        if !goes_on {
            let world =
                world::load(world::kernel().sharing(cx.blobs().clone()), pocket.level, true)?;
            cx.put_world(PATH, world.state());
            self.running = Some(world.into());
            pockets.iter().for_each(|&(id, _)| cx.set(id, Pocket::running, id == object));
            cx.set(object, Pocket::age, WorldTick(0));
        }
        cx.set(object, Pocket::player, Some(player));
        if let (Some(row), Some(monitor)) =
            (cx.get::<Player>(player.into()), cx.get::<Object>(object))
            && let Some(facing) = Pose::looking_at(row.eye().position, monitor.position)
        {
            cx.send(Teleport {
                player,
                position: row.position,
                yaw: facing.yaw(),
                pitch: facing.pitch(),
            });
        }
        Ok(())
    }

    fn input(
        &mut self,
        &PlayerInput { player, input, .. }: &PlayerInput,
        cx: &mut Context,
    ) -> Handled {
        let (Some((id, pocket)), Some(world)) =
            (Pocket::played_by(cx.state(), player), self.running.as_mut().map(RefCell::get_mut))
        else {
            return Ok(());
        };
        if Action::from(input).keys.has(Key::Drop) || !is_lit(id, cx) {
            cx.set(id, Pocket::player, None);
            return Ok(());
        }
        world.tick(Inputs::of(FIRST_PLAYER, input))?;
        cx.put_world(PATH, world.state());
        cx.set(id, Pocket::age, WorldTick(pocket.age.0 + 1));
        if game::is_solved(world.state()) {
            cx.edit(id, |pocket: &mut Pocket| (pocket.won, pocket.player) = (true, None));
            cx.send(Won { pocket: id, player });
            cx.note_moment("won");
        }
        Ok(())
    }
}

fn is_lit(monitor: RowId, cx: &Context) -> bool {
    cx.get::<Surface>(monitor).is_some_and(|surface| surface.is_lit())
}
