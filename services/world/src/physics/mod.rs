//! Physics: the rapier world, walking, and lines of sight.
//!
//! Owns `bodies`, and watches `objects` to keep a collider for each. Receives [`Knock`], [`Drive`],
//! [`Walk`], [`Look`] and [`Probe`], and answers with [`Walked`], [`Seen`] and [`Probed`]. Sends
//! [`Moved`] and [`Impacts`] after each step. The rapier world is private state, and goes into
//! resume points whole.

mod chunk;
mod driven;
mod forecast;
mod hull;
mod messages;
mod openings;
mod owner;
mod shapes;
mod walk;
mod world;

use std::collections::BTreeSet;

use rapier3d::prelude::{Collider, Ray};
use tintype_kernel::{
    Blobs, Context, Declaration, FieldSet, Handled, Notice, Phase, PlayerId, RowId, Saved, Service,
    State, WorldTick,
};

use crate::Game;
use crate::player::Player;
use crate::registrar::Feature;
use crate::registrar::{Body, Displaced, Group, Moved, Object, Stage};
use driven::Ride;
use owner::Owner;
use shapes::Shapes;
use world::{Stepped, World};

pub(crate) use forecast::Forecast;
pub use messages::{Drive, Impact, Impacts, Knock, Motion, Mover, Openings, Probe, Probed};

pub use crate::player::{Look, Seen, Walk, Walked, Walker};

#[derive(Default)]
pub(crate) struct Physics {
    world: World,
    shapes: Shapes,
    /// Those of the next step, and then those of the walks that follow it.
    openings: [Openings; 2],
    /// Those of the next step, and then those of the walks that follow it, as with `openings`.
    rides: [Vec<Ride>; 2],
}

impl Service for Physics {
    const NAME: &'static str = "physics";

    fn declare(service: &mut Declaration<Self>) {
        let solidity: FieldSet = Object::mesh.only()
            | Object::hulls.only()
            | Object::scale.only()
            | Object::body.only()
            | Object::flat.only();
        service.owns::<Motion>().watch(solidity, Self::objects_changed).on(Self::displaced);
        service
            .on_phase(Phase::Physics, Self::step)
            .on(Self::walk)
            .on(Self::look)
            .on(Self::knock)
            .on(Self::drive)
            .on(Self::probe)
            .on(Self::openings);
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::new(self.world.copy(), self.world.size_bytes()))
    }

    fn restore(&mut self, saved: Option<&Saved>, state: &State, blobs: &Blobs) -> Handled {
        (self.openings, self.rides) = Default::default();
        if let Some(saved) = saved.and_then(Saved::get) {
            self.world = World::from_copy(saved);
            return Ok(());
        }
        self.world = World::default();
        for (id, object) in state.rows::<Object>().iter() {
            let parts = self.shapes.of(&object, blobs)?;
            self.world.set_object(id, &object, parts, state.get(id));
        }
        for (id, player) in state.rows::<Player>().iter() {
            self.world.set_player(id, player.position);
        }
        Ok(())
    }

    fn fingerprint(&self) -> u64 {
        self.world.fingerprint()
    }
}

impl Physics {
    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        for change in notice.iter() {
            match &change.new {
                Some(object) => {
                    let parts = self.shapes.of(object, cx.blobs())?;
                    self.world.set_object(change.id, object, parts, cx.get(change.id));
                }
                None => self.world.remove_object(change.id),
            }
            match change
                .new
                .filter(|o| o.solidity() == Body::Dynamic)
                .and_then(|o| self.world.motion(change.id, o.name))
            {
                Some(motion) => cx.put(change.id, &motion),
                None => cx.remove::<Motion>(change.id),
            }
        }
        Ok(())
    }

    /// Something that has been put elsewhere starts there at rest.
    fn displaced(&mut self, Displaced { ids }: &Displaced, cx: &mut Context) -> Handled {
        for (id, object) in ids.iter().filter_map(|&id| Some((id, cx.get::<Object>(id)?))) {
            let parts = self.shapes.of(&object, cx.blobs())?;
            self.world.remove_object(id);
            self.world.set_object(id, &object, parts, Some(Motion::default()));
        }
        Ok(())
    }

    fn step(&mut self, cx: &mut Context) -> Handled {
        self.openings[1] = std::mem::take(&mut self.openings[0]);
        self.rides[1] = std::mem::take(&mut self.rides[0]);
        // Tick 0 is the level as it was written.
        if cx.world_tick() == WorldTick(0) || !Feature::Physics.is_on(cx.state()) {
            self.rides[1].clear();
            return Ok(());
        }
        self.rides[1].iter().for_each(|ride| self.world.set_off(ride));
        let Stepped { mut poses, impacts } = self.world.step(limbo(cx), &self.openings[1]);
        self.rides[1].iter().for_each(|ride| self.world.arrive(ride));
        poses.iter().for_each(|&(id, _)| self.report(id, cx));
        poses.extend(self.rides[1].iter().map(|ride| (ride.object, ride.to)));
        if !impacts.is_empty() {
            cx.send(Impacts(impacts));
        }
        if !poses.is_empty() {
            cx.send(Moved { poses });
        }
        Ok(())
    }

    fn report(&self, id: RowId, cx: &mut Context) {
        if let Some(motion) =
            cx.state().rows().cell(id, Motion::name).and_then(|name| self.world.motion(id, name))
        {
            cx.put(id, &motion);
        }
    }

    fn walk(&mut self, &Walk { player, heading, jump, glide }: &Walk, cx: &mut Context) -> Handled {
        let Some(walker) = cx.get::<Player>(player.into()).map(|row| row.walker()) else {
            return Ok(());
        };
        if walker.position.y > limbo(cx) {
            let absent = absent_for(Game::of(cx), player, cx.state());
            let there = |_, collider: &Collider| {
                !absent.contains(&Owner::of(collider).object)
                    && !self.openings[1].let_through(Mover::Player(player), collider)
            };
            let world = self.world.queries(&there);
            let stride = match glide {
                Some(wish) => walk::glide(world, walker.position, wish),
                None => walk::stride(
                    world,
                    driven::carried(world, walker, &self.rides[1]),
                    heading,
                    jump,
                ),
            };
            for shove in &stride.shoves {
                let pushed = self.world.shove(shove);
                self.report(pushed, cx);
            }
            self.world.set_player(player.into(), stride.walker.position);
            cx.send(Walked { player, walker: stride.walker, bumped: stride.bumped });
        }
        Ok(())
    }

    fn openings(&mut self, openings: &Openings, _: &mut Context) -> Handled {
        for (&mover, planes) in &openings.0 {
            self.openings[0].0.entry(mover).or_default().extend(planes);
        }
        Ok(())
    }

    /// What is fixed to it is driven too.
    fn drive(&mut self, &Drive { object: id, to }: &Drive, cx: &mut Context) -> Handled {
        if let Some(object) = cx.get::<Object>(id).filter(|object| object.body != Body::Dynamic) {
            let fixed_to =
                |child| cx.get::<Object>(child).filter(|child| child.body != Body::Dynamic);
            let children =
                crate::registrar::descendants(&object, fixed_to).into_iter().map(|(child, row)| {
                    Ride {
                        driven: id,
                        object: child,
                        from: row.pose(),
                        to: to.compose(object.pose().relate(row.pose())),
                    }
                });
            // By id, so that it makes no difference which service has asked first.
            let place = self.rides[0].partition_point(|ride| ride.driven <= id);
            let own = Ride { driven: id, object: id, from: object.pose(), to };
            self.rides[0].splice(place..place, [own].into_iter().chain(children));
        }
        Ok(())
    }

    fn probe(&mut self, &probe: &Probe, cx: &mut Context) -> Handled {
        let first = self.first_on(
            Ray::new(probe.eye.position, probe.eye.forward()),
            probe.range,
            probe.player,
            cx,
        );
        let (object, distance) = first.unzip();
        cx.send(Probed { probe, object, distance: distance.unwrap_or(probe.range) });
        Ok(())
    }

    /// The first object on a player's ray, and how many of its lengths away that is.
    fn first_on(
        &self,
        ray: Ray,
        reach: f32,
        player: PlayerId,
        cx: &Context,
    ) -> Option<(RowId, f32)> {
        let absent = absent_for(Game::of(cx), player, cx.state());
        let there = |_, collider: &Collider| !absent.contains(&Owner::of(collider).object);
        let world = self.world.queries(&there);
        world
            .cast_ray(&ray, reach, false)
            .map(|(collider, along)| (Owner::of(&world.colliders[collider]).object, along))
    }

    fn knock(&mut self, knock: &Knock, cx: &mut Context) -> Handled {
        self.world.knock(knock.object, knock.velocity, knock.spin);
        self.report(knock.object, cx);
        Ok(())
    }

    fn look(&mut self, look: &Look, cx: &mut Context) -> Handled {
        let first = self.first_on(Ray::new(look.from, look.to - look.from), 1.0, look.player, cx);
        cx.send(Seen { look: *look, blocked_by: first.map(|(object, _)| object) });
        Ok(())
    }
}

fn limbo(cx: &Context) -> f32 {
    cx.state().rows().cell(RowId::ONLY, Stage::bottom).unwrap_or(0.0) - Stage::LIMBO_DEPTH
}

/// The objects that do not exist for a player, and those in their hands.
fn absent_for(game: &Game, player: PlayerId, state: &State) -> BTreeSet<RowId> {
    let tags = state.rows().cell(player.into(), Player::absent).unwrap_or_default();
    tags.iter()
        .filter_map(|tag| state.rows().cell(RowId::of_name(tag), Group::members))
        .flatten()
        .chain(game.claims(state, player).filter_map(|claim| claim.held))
        .collect()
}
