//! What a photo is taken of: the world, or a level as its file has it.

use std::sync::Arc;

use tintype_kernel::{Blobs, RowId, State};

use super::exposure::batch;
use super::{Backdrop, Camera, Exposure};
use crate::Pose;
use crate::geometry::{Frustum, Lens};
use crate::mesh::figure;
use crate::player::Player;
use crate::registrar::{self, Light, Object, RegionFilter};

/// What a photo is taken of.
pub enum Scenery {
    /// The tables.
    World,
    /// A level as its file has it. Its objects are known by their index.
    Set(Arc<Exposure>),
}

impl Scenery {
    pub(super) fn sifted(&self, filter: &RegionFilter, state: &State) -> Vec<(RowId, Object)> {
        match self {
            Self::World => registrar::sifted(state, filter),
            Self::Set(set) => {
                let near = (0..)
                    .map(RowId)
                    .zip(&set.contents)
                    .filter(|(_, o)| filter.passes(o.pose(), o.own_bounds()));
                near.map(|(index, object)| (index, object.clone())).collect()
            }
        }
    }

    pub(super) fn object(&self, key: RowId, state: &State) -> Option<Object> {
        match self {
            Self::World => state.get(key),
            Self::Set(set) => set.contents.get(key.0 as usize).cloned(),
        }
    }

    /// The object of this name.
    pub fn named(&self, name: &str, state: &State) -> Option<Object> {
        match self {
            Self::World => registrar::named(state, name).map(|(_, object)| object),
            Self::Set(set) => set.contents.iter().find(|object| &*object.name == name).cloned(),
        }
    }

    /// An object's id in the world.
    pub(super) fn id(&self, key: RowId) -> Option<RowId> {
        matches!(self, Self::World).then_some(key)
    }

    pub(super) fn light(&self, key: RowId, state: &State) -> Light {
        match self {
            Self::World => state.get(key),
            Self::Set(set) => set.lights.get(key.0 as usize).cloned(),
        }
        .unwrap_or_default()
    }

    /// All that is in a frustum, uncut, with the players and what is invisible, relative to an anchor.
    pub fn uncut(
        &self,
        frustum: &Frustum,
        anchor: Pose,
        camera: &Camera,
        state: &State,
        blobs: &Blobs,
    ) -> Exposure {
        // What the camera ignores may be brought back by what shows this.
        let camera = Camera { ignores: Vec::new(), ..camera.clone() };
        let seen = self
            .sifted(&endless(frustum), state)
            .into_iter()
            .filter(|(_, object)| camera.sees(object));
        let mut objects =
            Vec::from_iter(seen.map(|(_, object)| Object { parent: None, ..unlit(object) }));
        let mut backdrops = Vec::new();
        if matches!(self, Self::World) {
            for (id, player) in state
                .rows::<Player>()
                .iter()
                .filter(|(_, player)| player.eye().position.distance(frustum.eye.position) > 0.01)
            {
                let who = tintype_kernel::PlayerId(id.0 as u8);
                objects.extend(super::gear::likeness(
                    who,
                    &player,
                    figure(Player::color(who)),
                    blobs,
                ));
            }
            backdrops.extend(backdrops_in(frustum, state).into_iter().map(|backdrop| {
                let eye = anchor.relate(frustum.eye.compose(backdrop.eye()));
                backdrop.at(eye)
            }));
        }
        let light = |key| {
            self.frozen_light(
                key,
                frustum,
                |_, object| camera.sees(&object).then_some(object),
                |_| false,
                state,
                blobs,
            )
        };
        Exposure {
            backdrops,
            ..Exposure::fold(&Frustum { eye: anchor, ..*frustum }, objects, None, light)
        }
    }

    /// What a fixed camera's screen shows: all that its photo would have, uncut.
    pub(super) fn on_screen(
        &self,
        eye: Pose,
        camera: &Camera,
        state: &State,
        blobs: &Blobs,
    ) -> Exposure {
        let frustum = Frustum { eye, lens: camera.lens() };
        let mut exposure = self.uncut(&frustum, eye, camera, state, blobs);
        exposure.contents.retain(|object| {
            let is_near = object.bounds().max.z >= -camera.far;
            camera.sees(object)
                && if object.has_tag(Object::BACKGROUND) { camera.backdrop } else { is_near }
        });
        exposure.backdrops.retain(|_| camera.backdrop);
        let objects = exposure.contents.iter_mut().map(|object| &mut object.filters);
        let backdrops = exposure.backdrops.iter_mut().map(|backdrop| &mut backdrop.filters);
        for filters in objects.chain(backdrops).chain([&mut exposure.filters]) {
            *filters = camera.filter(filters);
        }
        exposure
    }

    /// What a camera sees beyond its subjects: the sky, the background, and earlier backdrops.
    pub(super) fn backdrop(
        &self,
        frustum: &Frustum,
        camera: &Camera,
        state: &State,
        blobs: &Blobs,
    ) -> Backdrop {
        let filter = endless(frustum);
        let background: Vec<_> = match self {
            Self::World => {
                registrar::tagged(state, Object::BACKGROUND).map(|(_, object)| object).collect()
            }
            Self::Set(set) => set
                .contents
                .iter()
                .filter(|object| object.has_tag(Object::BACKGROUND))
                .cloned()
                .collect(),
        };
        let seen = background
            .into_iter()
            .filter(|o| camera.sees(o) && filter.passes(o.pose(), o.own_bounds()));
        let seen = seen.map(|object| Object {
            filters: camera.filter(&object.filters),
            parent: None,
            ..object
        });
        let mut exposure =
            Exposure::fold(frustum, seen.collect(), None, |key| self.light(key, state));
        exposure.filters = camera.filter(&[]);
        if matches!(self, Self::World) {
            exposure.backdrops = backdrops_in(frustum, state);
        }
        exposure
            .backdrops
            .iter_mut()
            .for_each(|earlier| earlier.filters = camera.filter(&earlier.filters));
        Backdrop {
            position: Default::default(),
            rotation: Default::default(),
            // Just short of the far plane, where the world's own cut faces will be.
            reach: frustum.lens.half_size().extend(1.0) * frustum.lens.far * 0.999,
            exposure: blobs.put(exposure),
            filters: Vec::new(),
            last_light: RowId(u64::MAX),
        }
    }
}

/// All that can be seen through a frustum, uncut, for a picture that is never placed.
pub fn snapshot(frustum: &Frustum, reveal: &[RowId], state: &State, blobs: &Blobs) -> Exposure {
    let revealed = |key: RowId, object: Object| Object {
        flat: object.flat && !reveal.contains(&key),
        ..object
    };
    let objects = registrar::sifted(state, &endless(frustum))
        .into_iter()
        .map(|(id, object)| (Some(id), unlit(revealed(id, object))));
    let light = |key| {
        Scenery::World.frozen_light(
            key,
            frustum,
            |key, object| Some(revealed(key, object)),
            |_| false,
            state,
            blobs,
        )
    };
    Exposure {
        backdrops: backdrops_in(frustum, state),
        ..Exposure::fold(frustum, batch(objects.collect()), None, light)
    }
}

/// The objects that a camera may have in its frame, whole and where they stand, as `change` leaves each.
pub fn as_it_stands(
    camera: &Camera,
    eye: Pose,
    state: &State,
    change: impl Fn(Object) -> Object,
) -> Exposure {
    let frustum = Frustum { eye, lens: camera.lens() };
    let objects = registrar::near_frustum(state, &frustum)
        .into_iter()
        .filter(|(_, object)| camera.sees(object))
        .map(|(id, object)| (Some(id), change(object)));
    let origin = Frustum { eye: Pose::default(), ..frustum };
    Exposure::fold(&origin, batch(objects.collect()), None, |key| Scenery::World.light(key, state))
}

/// An object whose light, if it is a lamp, is among the frozen ones.
fn unlit(mut object: Object) -> Object {
    object.tags.retain(|tag| &**tag != Object::LAMP);
    object
}

fn endless(frustum: &Frustum) -> RegionFilter {
    RegionFilter::new(&Frustum { lens: Lens { far: f32::MAX, ..frustum.lens }, ..*frustum })
}

/// The world's backdrops that face into a frustum, relative to its eye.
fn backdrops_in(frustum: &Frustum, state: &State) -> Vec<Backdrop> {
    let filter = endless(frustum);
    let seen = state.rows::<Backdrop>().iter().map(|(_, backdrop)| backdrop).filter(|backdrop| {
        backdrop.eye().untransform(frustum.eye.position).z > -backdrop.reach.z
            && filter.passes(backdrop.eye(), backdrop.bounds())
    });
    seen.map(|backdrop| {
        let eye = frustum.eye.relate(backdrop.eye());
        Backdrop { last_light: RowId(u64::MAX), ..backdrop.at(eye) }
    })
    .collect()
}
