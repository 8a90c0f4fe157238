//! What a photo holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobId, RowId, packed};

use super::Backdrop;
use crate::geometry::{Frustum, Lens};
use crate::registrar::{Light, Object};
use crate::{Filter, Pose};

/// A photo's contents, and all that is needed to draw its picture. It has no pixels.
///
/// Everything in it stands relative to the eye that took it. An object's `light` is an index into
/// `lights`, and its `parent` one into `contents`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
#[non_exhaustive]
pub struct Exposure {
    /// The frustum that it was cut by.
    pub lens: Lens,
    /// Whether placing it cuts that frustum out of the world.
    pub cuts: bool,
    /// What placing it adds to the world.
    pub contents: Vec<Object>,
    /// What its picture shows, if that is not `contents`.
    pub picture: Option<Vec<Object>>,
    /// Their lights. The first gives the sky.
    pub lights: Vec<Light>,
    /// The filters on that sky.
    pub filters: Vec<Filter>,
    /// What stands behind them, oldest first.
    pub backdrops: Vec<Backdrop>,
}

tintype_kernel::layout!(Exposure, up to backdrops);

impl Exposure {
    /// Objects as they stand, uncut and under one light.
    pub fn of(contents: Vec<Object>, light: Light) -> Self {
        Self { contents, lights: vec![light], ..Self::default() }
    }

    /// Folds objects that stand in the frustum's space. `light` gives the lights that they name.
    pub(crate) fn fold(
        frustum: &Frustum,
        contents: Vec<Object>,
        picture: Option<Vec<Object>>,
        mut light: impl FnMut(RowId) -> Light,
    ) -> Self {
        let named = contents.iter().chain(picture.iter().flatten()).map(|object| object.light);
        let mut indices =
            BTreeMap::from_iter(named.chain([Light::OF_LEVEL]).map(|id| (id, RowId(0))));
        indices.values_mut().zip(0..).for_each(|(index, i)| *index = RowId(i));
        let fold = |objects: Vec<Object>| {
            Vec::from_iter(objects.into_iter().map(|o| Object {
                light: indices[&o.light],
                children: Vec::new(),
                ..o.folded(frustum.eye)
            }))
        };
        let lights = indices.keys().map(|&id| {
            let light = Light { users: 0, ..light(id) };
            let pose = frustum.eye.relate(light.pose());
            light.at(pose)
        });
        Self {
            lens: frustum.lens,
            contents: fold(contents),
            picture: picture.map(fold),
            lights: lights.collect(),
            ..Self::default()
        }
    }

    /// It, in the space that an eye stands in, with more filters on everything.
    pub fn unfolded(&self, eye: Pose, filters: &[Filter]) -> Self {
        let unfold = |objects: &Vec<Object>| {
            let filtered = |object: &Object| Object {
                filters: Filter::stack(&object.filters, filters),
                ..object.clone()
            };
            objects.iter().map(|object| filtered(object).unfolded(eye)).collect()
        };
        let backdrop = |backdrop: &Backdrop| Backdrop {
            filters: Filter::stack(&backdrop.filters, filters),
            ..backdrop.clone().at(eye.compose(backdrop.eye()))
        };
        Self {
            contents: unfold(&self.contents),
            picture: self.picture.as_ref().map(unfold),
            lights: self
                .lights
                .iter()
                .map(|light| light.clone().at(eye.compose(light.pose())))
                .collect(),
            filters: Filter::stack(&self.filters, filters),
            backdrops: self.backdrops.iter().map(backdrop).collect(),
            ..*self
        }
    }
}

impl Blob for Exposure {
    const KIND: &'static str = "exposure/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        let exposure: Self = packed::decode(&mut bytes)?;
        exposure.lens.check().map_err(|error| error.to_string())?;
        let mut objects = exposure.contents.iter().chain(exposure.picture.iter().flatten());
        if objects.any(|object| object.light.0 >= exposure.lights.len() as u64) {
            return Err("a light is missing".into());
        }
        Ok(exposure)
    }

    fn references(&self) -> Vec<BlobId> {
        let mut blobs = Object::blobs_of(self.contents.iter().chain(self.picture.iter().flatten()));
        blobs.extend(self.lights.iter().filter_map(|light| light.casters));
        blobs.extend(self.backdrops.iter().map(|backdrop| backdrop.exposure));
        blobs
    }
}

/// Objects as one batch: each `parent` becomes the index of the first whose key it was.
pub fn batch(keyed: Vec<(Option<RowId>, Object)>) -> Vec<Object> {
    let indices = BTreeMap::from_iter(
        keyed.iter().enumerate().rev().filter_map(|(i, (key, _))| Some(((*key)?, RowId(i as u64)))),
    );
    let indexed = |(_, object): (_, Object)| Object {
        parent: object.parent.and_then(|key| indices.get(&key).copied()),
        ..object
    };
    keyed.into_iter().map(indexed).collect()
}
