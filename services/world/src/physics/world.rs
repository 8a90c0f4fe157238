//! The rapier world, and which of its parts stand for which object.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rapier3d::parry::query::intersection_test;
use rapier3d::prelude::{
    ActiveHooks, Collider, ColliderBuilder, ColliderHandle, Group, InteractionGroups, PhysicsWorld,
    Pose, QueryFilter, QueryPipeline, Ray, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};
use tintype_kernel::{RowId, Text};
use xxhash_rust::xxh3::Xxh3;

use super::owner::{Owner, all_but};
use super::shapes::Part;
use super::sweeps::Sweeps;
use super::walk::{self, Shove};
use super::{Impact, Motion, Mover, Openings};
use crate::player::Player;
use crate::registrar::{Body, Object};

/// The collision group of players, which their own queries leave out.
pub(super) const PLAYERS: Group = Group::GROUP_2;

/// A body that loses this much of its velocity in a step has hit something, in m/s.
const JOLT: f32 = 2.0;

const FRICTION: f32 = 0.6;

/// An object's presence in rapier. A fixed one has no body, which makes it cost a step nothing.
#[derive(Clone, Default)]
pub(super) struct Presence {
    pub body: Option<RigidBodyHandle>,
    /// By [`Part::key`].
    pub colliders: BTreeMap<u64, ColliderHandle>,
}

/// What a body lay on in the last step.
#[derive(Clone, Copy)]
pub(super) struct Borne {
    pub carrier: RowId,
    pub velocity: Vec3,
}

/// What happened in a step.
pub(super) struct Stepped {
    /// Of each body that was awake, by id.
    pub poses: Vec<(RowId, crate::Pose)>,
    /// For each of those.
    pub bodies: Vec<RigidBodyHandle>,
    pub impacts: Vec<Impact>,
}

pub(super) fn collider(shape: SharedShape, owner: u128) -> ColliderBuilder {
    ColliderBuilder::new(shape).friction(FRICTION).user_data(owner)
}

#[derive(Default)]
pub(super) struct World {
    pub rapier: PhysicsWorld,
    pub objects: imbl::OrdMap<RowId, Presence>,
    /// Kinematic bodies, for things to bounce off.
    pub players: BTreeMap<RowId, RigidBodyHandle>,
    /// The dynamic objects that have yet to be in a step.
    pub arrivals: BTreeSet<RowId>,
    /// The objects that stood before an opening in the last step.
    in_openings: Vec<RowId>,
    /// The bodies that lay on a ride in the last step.
    pub borne: BTreeMap<RowId, Borne>,
}

/// A world in a resume point. The lock is only there because rapier's scratch space, which is
/// empty in a copy, may not be shared between threads.
pub(super) struct Frozen(std::sync::Mutex<World>);

impl World {
    pub(super) fn copy(&self) -> Frozen {
        Frozen(self.duplicate().into())
    }

    pub(super) fn from_copy(copy: &Frozen) -> Self {
        copy.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner).duplicate()
    }

    /// Cloning rapier's sets is exact, and shares their shapes.
    fn duplicate(&self) -> Self {
        let from = &self.rapier;
        let rapier = PhysicsWorld {
            islands: from.islands.clone(),
            broad_phase: from.broad_phase.clone(),
            narrow_phase: from.narrow_phase.clone(),
            bodies: from.bodies.clone(),
            colliders: from.colliders.clone(),
            impulse_joints: from.impulse_joints.clone(),
            multibody_joints: from.multibody_joints.clone(),
            soft_bodies: from.soft_bodies.clone(),
            ccd_solver: from.ccd_solver.clone(),
            ..PhysicsWorld::default()
        };
        Self {
            rapier,
            objects: self.objects.clone(),
            players: self.players.clone(),
            arrivals: self.arrivals.clone(),
            in_openings: self.in_openings.clone(),
            borne: self.borne.clone(),
        }
    }

    pub(super) fn size_bytes(&self) -> usize {
        // A collider has a leaf in the broad phase too, and a body has contacts.
        self.rapier.colliders.len() * (size_of::<Collider>() + 128)
            + self.rapier.bodies.len() * 2048
    }

    /// Hashes all that rapier carries from one step to the next, except the shapes, which are
    /// large and never change.
    pub(super) fn fingerprint(&self) -> u64 {
        struct Hasher(Xxh3);

        impl bincode::enc::write::Writer for Hasher {
            fn write(&mut self, bytes: &[u8]) -> Result<(), bincode::error::EncodeError> {
                self.0.update(bytes);
                Ok(())
            }
        }

        let PhysicsWorld { islands, broad_phase, narrow_phase, bodies, .. } = &self.rapier;
        let mut hasher = Hasher(Xxh3::new());
        let state = (islands, broad_phase, narrow_phase, bodies);
        bincode::serde::encode_into_writer(state, &mut hasher, bincode::config::legacy())
            .expect("rapier's state can be serialised");
        hasher.0.digest()
    }

    /// Adds an object, or brings it up to date. Colliders that it already has are kept.
    pub(super) fn set_object(
        &mut self,
        id: RowId,
        object: &Object,
        parts: Vec<Part>,
        motion: Option<Motion>,
    ) {
        let dynamic = object.solidity() == Body::Dynamic;
        let keeps_its_kind = |old: &Presence| {
            old.body.map_or(!dynamic, |body| dynamic && self.rapier.bodies[body].is_dynamic())
        };
        if !self.objects.get(&id).is_none_or(keeps_its_kind) {
            self.remove_object(id);
        }
        let is_new = !self.objects.contains_key(&id);
        let Presence { mut body, colliders: mut old } =
            self.objects.remove(&id).unwrap_or_default();
        let pose = Pose::from_parts(object.position, object.rotation);
        if dynamic && is_new {
            let start = Motion {
                velocity: object.start_velocity,
                spin: object.start_spin,
                ..Motion::default()
            };
            let Motion { velocity, spin, asleep, .. } = motion.unwrap_or(start);
            let builder = RigidBodyBuilder::dynamic().pose(pose).user_data(id.0.into());
            let builder = builder.linvel(velocity).angvel(spin).sleeping(asleep);
            // A ball would roll for ever without some damping.
            body = Some(self.rapier.insert_body(builder.angular_damping(0.3)));
            self.arrivals.insert(id);
        }

        let mut colliders = BTreeMap::new();
        for Part { key, shape, solid } in parts {
            let handle = old.remove(&key).unwrap_or_else(|| {
                let owner = Owner { object: id, solid }.to_user_data();
                let builder = collider(shape, owner);
                let builder = match body {
                    Some(_) => builder.mass(object.mass()),
                    None => builder.position(pose),
                };
                self.rapier.insert_collider(builder, body)
            });
            colliders.insert(key, handle);
        }
        old.into_values().for_each(|collider| self.remove_collider(collider));
        if let Some(body) = body {
            let PhysicsWorld { bodies, colliders, .. } = &mut self.rapier;
            bodies[body].recompute_mass_properties_from_colliders(colliders);
        }
        self.objects.insert(id, Presence { body, colliders });
    }

    pub(super) fn remove_object(&mut self, id: RowId) {
        let Some(Presence { body, colliders }) = self.objects.remove(&id) else { return };
        self.arrivals.remove(&id);
        colliders.into_values().for_each(|collider| self.remove_collider(collider));
        body.map(|body| self.rapier.remove_body(body));
    }

    /// Whatever rested on it wakes up.
    fn remove_collider(&mut self, handle: ColliderHandle) {
        self.wake_around(handle);
        self.rapier.remove_collider(handle);
    }

    pub(super) fn wake_around(&mut self, handle: ColliderHandle) {
        let touching = self
            .rapier
            .contact_pairs_with(handle)
            .flat_map(|pair| [pair.collider1, pair.collider2]);
        let bodies =
            Vec::from_iter(touching.filter_map(|other| self.rapier.colliders.get(other)?.parent()));
        bodies.into_iter().for_each(|body| self.rapier.wake_up(body, true));
    }

    pub(super) fn set_player(&mut self, id: RowId, feet: Vec3) {
        let center = walk::center(feet);
        let Some(&handle) = self.players.get(&id) else {
            let body = RigidBodyBuilder::kinematic_position_based().pose(center);
            let capsule = ColliderBuilder::new(SharedShape::new(walk::capsule()))
                .collision_groups(InteractionGroups::all().with_memberships(PLAYERS))
                .user_data(Owner::NONE.to_user_data());
            self.players.insert(id, self.rapier.insert(body, capsule.friction(0.0)).0);
            return;
        };
        // It is put there without a velocity: pushing is up to `shove`, which has a limit.
        if self.rapier.bodies[handle].translation() != center.translation {
            self.rapier.bodies[handle].set_position(center, true);
        }
    }

    /// The bodies of the doubles that a player is clear of. One that they are inside does not hold them.
    pub(super) fn doubles_around(&self, feet: Vec3) -> Vec<ColliderHandle> {
        let doubles = self.players.range(RowId(Player::MAX_IN_THE_FLESH.into())..);
        let is_clear = |&handle: &ColliderHandle| {
            let body = &self.rapier.colliders[handle];
            intersection_test(&walk::center(feet), &walk::capsule(), body.position(), body.shape())
                .is_ok_and(|test| !test.intersecting)
        };
        doubles.map(|(_, &body)| self.rapier.bodies[body].colliders()[0]).filter(is_clear).collect()
    }

    /// A body that has fallen below `limbo` is stopped there.
    pub(super) fn step(&mut self, limbo: f32, openings: &Openings) -> Stepped {
        self.admit_arrivals();
        self.hook(openings);
        // Those that fall asleep in this step have moved in it too.
        let mut awake = Vec::from_iter(self.rapier.islands.active_bodies());
        let velocity = |&handle| Some((handle, self.rapier.bodies.get(handle)?.linvel()));
        let fast = Vec::from_iter(
            awake.iter().filter_map(velocity).filter(|(_, velocity)| velocity.length() > JOLT),
        );
        self.rapier.step_with_events(openings, &());
        let mut impacts = Vec::from_iter(
            fast.into_iter().filter_map(|(handle, before)| self.impact(handle, before)),
        );
        impacts.sort_by_key(|impact| impact.body);
        awake.extend(self.rapier.islands.active_bodies());
        awake.sort_unstable_by_key(|handle| handle.into_raw_parts());
        awake.dedup();

        let mut poses = Vec::with_capacity(awake.len());
        for handle in awake {
            let Some(body) = self.rapier.bodies.get(handle).filter(|body| body.is_dynamic()) else {
                continue;
            };
            let pose = crate::Pose { position: body.translation(), rotation: *body.rotation() };
            poses.push(((RowId(body.user_data as u64), pose), handle));
            if pose.position.y < limbo {
                self.rapier.bodies[handle].set_enabled(false);
            }
        }
        poses.sort_unstable_by_key(|&((id, _), _)| id);
        let (poses, bodies) = poses.into_iter().unzip();
        Stepped { poses, bodies, impacts }
    }

    /// What pushed a body hardest in the last step, if that jolted it.
    fn impact(&self, handle: RigidBodyHandle, velocity_before: Vec3) -> Option<Impact> {
        let body =
            self.rapier.bodies.get(handle).filter(|body| {
                body.is_dynamic() && body.linvel().distance(velocity_before) > JOLT
            })?;
        let &own = body.colliders().first()?;
        let hardest = self
            .rapier
            .contact_pairs_with(own)
            .max_by(|a, b| a.total_impulse_magnitude().total_cmp(&b.total_impulse_magnitude()))?;
        let other = self.rapier.colliders.get(if hardest.collider1 == own {
            hardest.collider2
        } else {
            hardest.collider1
        })?;
        (other.collision_groups().memberships != PLAYERS).then(|| Impact {
            body: RowId(body.user_data as u64),
            at: body.center_of_mass(),
            struck: Owner::of(other).object,
        })
    }

    /// Only the contacts of what stands before an opening are filtered, as that makes them dearer.
    fn hook(&mut self, openings: &Openings) {
        let now = Vec::from_iter(
            openings
                .0
                .keys()
                .filter_map(|mover| if let Mover::Body(id) = mover { Some(*id) } else { None }),
        );
        let before = std::mem::replace(&mut self.in_openings, now.clone());
        for (id, presence) in
            before.iter().chain(&now).filter_map(|id| Some((id, self.objects.get(id)?)))
        {
            let hooks = if now.contains(id) {
                ActiveHooks::FILTER_CONTACT_PAIRS
            } else {
                ActiveHooks::empty()
            };
            for &handle in presence.colliders.values() {
                if self.rapier.colliders[handle].active_hooks() != hooks {
                    self.rapier.colliders[handle].set_active_hooks(hooks);
                    presence.body.into_iter().for_each(|body| self.rapier.wake_up(body, true));
                }
            }
        }
    }

    pub(super) fn motion(&self, id: RowId, name: Text) -> Option<Motion> {
        self.motion_of(self.objects.get(&id)?.body?, name)
    }

    pub(super) fn motion_of(&self, body: RigidBodyHandle, name: Text) -> Option<Motion> {
        let body = self.rapier.bodies.get(body)?;
        let asleep = body.is_sleeping() || !body.is_enabled();
        let [velocity, spin] =
            if asleep { [Vec3::ZERO; 2] } else { [body.linvel(), body.angvel()].map(rounded) };
        Some(Motion { name, velocity, spin, mass: body.mass(), asleep })
    }

    /// What is `there`, but for the players.
    pub(super) fn queries<'a>(
        &'a self,
        there: &'a impl Fn(ColliderHandle, &Collider) -> bool,
    ) -> QueryPipeline<'a> {
        let filter = QueryFilter::new()
            .groups(InteractionGroups::all().with_filter(!PLAYERS))
            .predicate(there);
        QueryPipeline { dispatcher: &Sweeps, ..self.rapier.query_pipeline_with_filter(filter) }
    }

    /// The first object on a ray that is not `absent`, and how many of the ray's lengths away it is.
    pub(super) fn first_on(
        &self,
        ray: Ray,
        reach: f32,
        absent: &BTreeSet<RowId>,
    ) -> Option<(RowId, f32)> {
        let there = all_but(absent);
        let (collider, along) = self.queries(&there).cast_ray(&ray, reach, false)?;
        Some((Owner::of(&self.rapier.colliders[collider]).object, along))
    }

    /// Gives the object that was pushed.
    pub(super) fn shove(&mut self, shove: &Shove) -> RowId {
        let body = &mut self.rapier.bodies[shove.body];
        // At the centre of mass, so that a crate slides instead of tipping over.
        body.apply_impulse(shove.impulse(body.mass(), body.linvel()), true);
        RowId(body.user_data as u64)
    }

    pub(super) fn knock(&mut self, id: RowId, velocity: Vec3, spin: Vec3) {
        if let Some(body) =
            self.objects.get(&id).and_then(|presence| self.rapier.bodies.get_mut(presence.body?))
        {
            body.set_linvel(body.linvel() + velocity, true);
            body.set_angvel(body.angvel() + spin, true);
        }
    }
}

/// To about a millimetre a second. The bits below that are noise, and were half of a recording.
fn rounded(velocity: Vec3) -> Vec3 {
    (velocity * 1024.0).round() / 1024.0 + Vec3::ZERO
}
