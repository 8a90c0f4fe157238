//! Pocket worlds: levels that are played on a monitor, inside another.
//!
//! Owns `pockets`, and houses the tables of the one that is being played under `pocket/`, so that it
//! rewinds and replays with its parent. Receives [`Used`] and inputs, and sends [`Won`]. A program can
//! [`start`] a world of its own.

mod rows;

use std::cell::RefCell;

use tintype_kernel::{
    Blobs, Context, Declaration, Handled, InnerKernel, InnerPoint, Inputs, Notice, PlayerId,
    PlayerInput, RowId, Saved, Service, State, WorldTick,
};

use crate::surface::Surface;
use tintype_world::game::{self, FIRST_PLAYER};
use tintype_world::inner::{self, Screens};
use tintype_world::level::{Draft, LevelKeys, Reader, Section};
use tintype_world::player::{Claim, Claims, Hint, Player, Teleport, Used};
use tintype_world::registrar::{Object, unpack};
use tintype_world::words::{Language, Words};
use tintype_world::{Action, Game, GameBuilder, Key, Mechanic, Pose, gallery};

pub use rows::{Pocket, Won};

pub use tintype_world::inner::start;
pub use tintype_world::registrar::Feature;

/// The path of the world that is being played.
pub const PATH: &str = "pocket";

/// A monitor's `playable`.
pub struct Pockets;

impl Mechanic for Pockets {
    const NAME: &'static str = "pocket";

    fn build(&self, game: &mut GameBuilder) {
        game.outer_service(|kernel, game| {
            let own = game.clone();
            kernel.service_declaring(
                move || PocketService { game: own.clone(), running: None },
                |service| _ = service.houses(PATH, game.inner_schema()),
            )
        });
        game.add(LevelKeys::of("monitor", read))
            .add(Claims(claim))
            .add(Screens(|state, monitor| {
                state.rows().cell(monitor, Pocket::running)?.then_some(PATH)
            }))
            .add(Words(Language::Chinese, &[("play", "游玩"), ("stop playing", "停止游玩")]));
        game.add(gallery!["arcade.toml", "arcade.script", "sets/maze.toml"]);
    }
}

/// A monitor that is played on is drawn in every frame, and needs half of itself to work.
fn read(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    let playable = section.flag("playable") == Some(true) && reader.is_outermost();
    section.needs("playable", section.has("level"), "`level`");
    let Some(mut surface) = draft.unpack::<Surface>(reader.blobs()).filter(|_| playable) else {
        return;
    };
    surface.rate = surface.rate.filter(|_| section.has("rate"));
    if !section.has("priority") {
        surface.priority = 1.0;
    }
    if !section.has("works_above") {
        draft.object.works_above = 0.5;
    }
    draft.make_usable("play");
    draft.pack(&surface, reader.blobs());
    if let Some(level) = surface.pocket {
        draft.pack(&Pocket { level, ..Pocket::default() }, reader.blobs());
    }
}

fn claim(state: &State, player: PlayerId) -> Option<Claim> {
    Pocket::played_by(state, player).map(|_| Claim {
        world: Some(PATH),
        hints: &[Hint(&[Key::Drop], "stop playing")],
        ..Claim::default()
    })
}

struct PocketService {
    game: Game,
    /// In a cell, since saving a kernel needs it for oneself.
    running: Option<RefCell<InnerKernel>>,
}

impl Service for PocketService {
    const NAME: &'static str = "pocket";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Pocket>();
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
            let mut world = self.game.inner_kernel().sharing(blobs.clone()).build_inner()?;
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

impl PocketService {
    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        for change in notice.column(Object::luggage) {
            match (change.old, change.new) {
                (None, Some(packed)) => {
                    if let Some(pocket) = unpack::<Pocket>(packed, cx.blobs())? {
                        let name =
                            cx.state().rows().cell(change.id, Object::name).unwrap_or_default();
                        cx.put(change.id, &Pocket { name, ..pocket });
                    }
                }
                (_, None) => {
                    if cx.state().rows().cell(change.id, Pocket::running) == Some(true) {
                        self.running = None;
                        cx.put_world(PATH, &State::empty(self.game.inner_schema()));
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
            let world = inner::load(
                self.game.inner_kernel().sharing(cx.blobs().clone()),
                pocket.level,
                true,
            )?;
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
