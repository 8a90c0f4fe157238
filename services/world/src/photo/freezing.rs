//! The light that a photo keeps.

use tintype_kernel::{Blobs, RowId, State};

use super::scenery::Scenery;
use crate::Pose;
use crate::geometry::Frustum;
use crate::object::Stirring;
use crate::registrar::{self, Caster, Lamp, Light, Object, RegionFilter, Surroundings};

/// Lamps and bounced light come from all sides, and so this many of the nearest objects are kept for them.
const MAX_CASTERS: usize = 10_000;

impl Scenery {
    /// A light that will go on lighting a frustum as it does now. `caster` says what throws shadows
    /// for each object, and `is_copied` which objects the photo has for itself.
    pub(super) fn frozen_light(
        &self,
        key: RowId,
        frustum: &Frustum,
        caster: impl Fn(RowId, Object) -> Option<Object>,
        is_copied: impl Fn(RowId) -> bool,
        state: &State,
        blobs: &Blobs,
    ) -> Light {
        let light = self.light(key, state);
        let old = light.surroundings(blobs).unwrap_or_default();
        let shining = self.lamps(state, blobs).into_iter();
        let shining = Vec::from_iter(
            shining.filter(|(_, object, lamp)| lamp.shines(object) && lamp.reach(object) >= key),
        );
        let left_out = shining.iter().filter(|(key, ..)| !is_copied(*key));
        let lamps = Vec::from_iter(
            left_out.map(|(_, object, lamp)| (light.pose().relate(object.pose()), lamp.clone())),
        );
        if old.casters.is_some() && lamps.is_empty() {
            return light;
        }

        let casters = || {
            let near = match old.look.bounce || !shining.is_empty() {
                true => self.nearest(frustum.eye, state),
                false => self.sifted(
                    &RegionFilter::new(frustum).with_shadows(light.rotation * light.sun),
                    state,
                ),
            };
            let near = near
                .into_iter()
                .filter(|(_, object)| key == Light::OF_LEVEL || object.light == key);
            let frozen = |(key, object): (RowId, Object)| {
                let is_stirring =
                    self.id(key).is_some_and(|id| state.rows::<Stirring>().contains(id));
                let bounces = old.look.bounce
                    && !is_stirring
                    && object.is_scenery(|it| self.object(it.parent?, state));
                let unshadowed = (bounces && is_copied(key)).then(|| object.clone());
                let (object, shadowless) =
                    caster(key, object).map(|it| (it, false)).or(unshadowed.map(|it| (it, true)))?;
                let caster = Caster {
                    bounces: bounces.then_some(object.color),
                    shadowless,
                    ..Caster::new(&object, &light)
                };
                (object.shows() && !object.has_tag(Object::LAMP)).then_some(caster)
            };
            near.filter_map(frozen).collect()
        };
        let frozen = Surroundings {
            casters: Some(old.casters.clone().unwrap_or_else(casters)),
            lamps: [&old.lamps[..], &lamps].concat(),
            look: old.look,
        };
        Light { casters: Some(blobs.put(frozen)), ..light }
    }

    fn nearest(&self, eye: Pose, state: &State) -> Vec<(RowId, Object)> {
        let mut all = self.sifted(&RegionFilter::everywhere(), state);
        // The bits of distances sort as those do.
        all.sort_by_cached_key(|(_, object)| object.bounds().distance(eye.position).to_bits());
        all.truncate(MAX_CASTERS);
        all
    }

    fn lamps(&self, state: &State, blobs: &Blobs) -> Vec<(RowId, Object, Lamp)> {
        match self {
            Self::World => registrar::tagged(state, Object::LAMP)
                .filter_map(|(id, object)| Some((id, object, state.get(id)?)))
                .collect(),
            Self::Set(set) => {
                let tagged =
                    (0..).map(RowId).zip(&set.contents).filter(|(_, it)| it.has_tag(Object::LAMP));
                tagged
                    .filter_map(|(key, object)| {
                        Some((key, object.clone(), object.unpack(blobs).ok()??))
                    })
                    .collect()
            }
        }
    }
}
