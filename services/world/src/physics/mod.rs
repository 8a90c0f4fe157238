//! Physics: the rapier world, walking, and lines of sight.
//!
//! Owns `bodies`, and watches `objects` to keep a collider for each. Receives [`Knock`], [`Drive`],
//! [`Convey`], [`Walk`], [`Look`] and [`Probe`], and answers with [`Walked`], [`Seen`] and [`Probed`]. Sends
//! [`Moved`] and [`Impacts`] after each step. The rapier world is private state, and goes into
//! resume points whole.

mod arrivals;
mod cargo;
mod chunk;
mod contacts;
mod driven;
mod forecast;
mod hull;
mod messages;
mod openings;
mod outline;
mod owner;
mod riding;
mod shapes;
mod sweeps;
mod walk;
mod world;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rapier3d::prelude::{Ray, RigidBodyHandle};
use tintype_kernel::{
    Blobs, Context, Declaration, FieldSet, Handled, Notice, Phase, PlayerId, RowId, Saved, Service,
    State, WorldTick,
};

use crate::player::Player;
use crate::registrar::Feature;
use crate::registrar::{Body, Displaced, Group, Moved, Object, Stage};
use crate::{Game, Pose};
use driven::Ride;
use shapes::Shapes;
use world::{Stepped, World};

pub(crate) use forecast::Forecast;
pub use messages::{Convey, Drive, Impact, Impacts, Knock, Motion, Mover, Openings, Probe, Probed};

pub use crate::player::{Look, Seen, Walk, Walked, Walker};

/// How many a line of sight goes through. Two that face each other would never end it.
const MAX_GATEWAYS: u32 = 8;

#[derive(Default)]
pub(crate) struct Physics {
    world: World,
    shapes: Shapes,
    /// Those of the next step, and then those of the walks that follow it.
    openings: [Openings; 2],
    /// Where objects go in the next step.
    drives: BTreeMap<RowId, Pose>,
    /// Those of the last step, for the walks that follow it.
    rides: Vec<Ride>,
    /// The bodies that go along with a player in the next step.
    conveyed: Vec<Convey>,
    /// For the record of the next step: by body, an object against it that has changed its shape or gone.
    unsettled: BTreeMap<RowId, RowId>,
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
            .on(Self::convey)
            .on(Self::probe)
            .on(Self::openings);
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::new(self.world.copy(), self.world.size_bytes()))
    }

    fn restore(&mut self, saved: Option<&Saved>, state: &State, blobs: &Blobs) -> Handled {
        (self.openings, self.drives, self.rides, self.conveyed, self.unsettled) =
            Default::default();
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
            self.unsettled
                .extend(self.world.bodies_against(change.id).map(|body| (body, change.id)));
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
        self.rides = driven::rides(std::mem::take(&mut self.drives), cx.state());
        let (conveyed, unsettled) =
            (std::mem::take(&mut self.conveyed), std::mem::take(&mut self.unsettled));
        // Tick 0 is the level as it was written.
        if cx.world_tick() == WorldTick(0) || !Feature::Physics.is_on(cx.state()) {
            self.rides.clear();
            return Ok(());
        }
        let cargo = self.world.bear(&self.rides);
        for Convey { object, player } in conveyed {
            if let Some(velocity) = self.ground_velocity(player, cx) {
                self.world.knock(object, velocity, Vec3::ZERO);
            }
        }
        self.rides.iter().for_each(|ride| self.world.set_off(ride));
        let Stepped { mut poses, bodies, impacts } = self.world.step(limbo(cx), &self.openings[1]);
        self.rides.iter().for_each(|ride| self.world.arrive(ride));
        for (&(id, _), body) in poses.iter().zip(bodies) {
            self.report_step(id, body, unsettled.get(&id), cx);
        }
        poses.extend(self.rides.iter().map(|ride| (ride.object, ride.to)));
        self.rides.extend(self.world.rides_of(cargo));
        if !impacts.is_empty() {
            cx.send(Impacts(impacts));
        }
        if !poses.is_empty() {
            cx.send(Moved { poses });
        }
        Ok(())
    }

    fn report_step(
        &self,
        id: RowId,
        body: RigidBodyHandle,
        unsettled_by: Option<&RowId>,
        cx: &mut Context,
    ) {
        let Some(Motion { name, velocity, .. }) = cx.get(id) else { return };
        let Some(motion) = self.world.motion_of(body, name) else { return };
        if contacts::is_disturbed(velocity, motion.velocity) {
            let support = unsettled_by.map(|&object| Object::mesh.of(object));
            cx.because("contact", self.world.grounds_of_motion(id).chain(support), |cx| {
                cx.put(id, &motion)
            });
        } else {
            cx.put(id, &motion);
        }
    }

    fn report(&self, id: RowId, cx: &mut Context) {
        if let Some(motion) =
            cx.state().rows().cell(id, Motion::name).and_then(|name| self.world.motion(id, name))
        {
            cx.put(id, &motion);
        }
    }

    /// That of the ride which a player stands on as the step begins.
    fn ground_velocity(&self, player: PlayerId, cx: &Context) -> Option<Vec3> {
        let row = cx.get::<Player>(player.into()).filter(|row| row.grounded)?;
        let absent = absent_for(Game::of(cx), player, cx.state());
        let there = owner::all_but(&absent);
        let ground = walk::support(self.world.queries(&there), row.position, 0.0)?;
        let ride = self.rides.iter().find(|ride| ride.object == ground);
        ride.map(|ride| ride.velocity_at(row.position)).or(self.world.velocity_borne(ground))
    }

    fn walk(&mut self, walk @ &Walk { player, .. }: &Walk, cx: &mut Context) -> Handled {
        let Some(walker) = cx.get::<Player>(player.into()).map(|row| row.walker()) else {
            return Ok(());
        };
        if walker.position.y > limbo(cx) {
            let absent = absent_for(Game::of(cx), player, cx.state());
            let stride = self.world.advance(walker, walk, &absent, &self.openings[1], &self.rides);
            for shove in &stride.shoves {
                let pushed = self.world.shove(shove);
                self.report(pushed, cx);
            }
            self.world.set_player(player.into(), stride.walker.position);
            // Its listeners hold the player against the objects, whose rows must have had their rides first.
            let walked = Walked { player, walker: stride.walker, bumped: stride.bumped };
            if self.rides.is_empty() { cx.send(walked) } else { cx.send_when_quiet(walked) }
        }
        Ok(())
    }

    fn openings(&mut self, openings: &Openings, _: &mut Context) -> Handled {
        for (&mover, planes) in &openings.0 {
            self.openings[0].0.entry(mover).or_default().extend(planes);
        }
        Ok(())
    }

    fn drive(&mut self, &Drive { object, to }: &Drive, _: &mut Context) -> Handled {
        self.drives.insert(object, to);
        Ok(())
    }

    fn convey(&mut self, &convey: &Convey, _: &mut Context) -> Handled {
        self.conveyed.push(convey);
        Ok(())
    }

    fn probe(&mut self, &probe: &Probe, cx: &mut Context) -> Handled {
        let (game, state) = (Game::of(cx), cx.state());
        let absent = absent_for(game, probe.player, state);
        let walker = cx.get::<Player>(probe.player.into()).unwrap_or_default().walker();
        let (mut from, mut range) =
            (self.world.carried_eye(probe.eye, walker, &absent, &self.rides), probe.range);
        let mut gateways_left = MAX_GATEWAYS;
        let (object, distance) = loop {
            let (object, distance) = self
                .world
                .first_on(Ray::new(from.position, from.forward()), range, &absent)
                .unzip();
            let distance = distance.unwrap_or(range);
            match game
                .first_gateway(state, from, distance + openings::SLACK)
                .filter(|_| gateways_left > 0)
            {
                Some((beyond, way)) => {
                    (from, range, gateways_left) = (beyond, range - way, gateways_left - 1)
                }
                None => break (object, distance),
            }
        };
        cx.send(Probed { probe, object, from, distance });
        Ok(())
    }

    fn knock(&mut self, knock: &Knock, cx: &mut Context) -> Handled {
        self.world.knock(knock.object, knock.velocity, knock.spin);
        self.report(knock.object, cx);
        Ok(())
    }

    fn look(&mut self, look: &Look, cx: &mut Context) -> Handled {
        let look = look.carried(&self.rides);
        let absent = absent_for(Game::of(cx), look.player, cx.state());
        let first = self.world.first_on(Ray::new(look.from, look.to - look.from), 1.0, &absent);
        cx.send(Seen { look, blocked_by: first.map(|(object, _)| object) });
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
