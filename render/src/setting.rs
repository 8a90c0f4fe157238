//! All that there is to draw in a world or in a photo, from no particular place.

use std::collections::BTreeMap;

use glam::Vec3;
use tintype_kernel::{BlobError, BlobId, Blobs, Row, RowId, State};
use tintype_services::geometry::Frustum;
use tintype_services::photo::{Backdrop, Camera, Exposure, Prefab};
use tintype_services::projection::Projection;
use tintype_services::registrar::{Body, Caster, Light, Object};
use tintype_services::{Bounds, Filter, Pose};

use crate::Frame;

/// Something that has moved further than this in a tick was put there, and does not glide.
pub(crate) const LEAP: f32 = 2.0;

/// Filters from the lowest up, four bits each, as `scene.wgsl` takes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Filters(pub u32);

impl Filters {
    pub(crate) fn new(filters: &[Filter]) -> Self {
        Self(filters.iter().rev().fold(0, |bits, &filter| bits << 4 | (filter as u32 + 1)))
    }

    pub(crate) fn list(self) -> Vec<Filter> {
        (0..8)
            .map_while(|i| {
                Filter::ALL.get(((self.0 >> (4 * i) & 15) as usize).checked_sub(1)?).copied()
            })
            .collect()
    }

    /// Whether any of them looks at the pixels around it.
    pub(crate) fn need_retouching(self) -> bool {
        self.list()
            .iter()
            .any(|filter| matches!(filter, Filter::Sketch | Filter::Toon | Filter::Pixel))
    }
}

/// A picture that the renderer makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum PictureId {
    Photo(BlobId, Filters),
    /// What the fixed camera that is this object sees.
    Screen(RowId),
    /// The view through what is raised, pixel for pixel.
    Raised,
    /// The view from a projection's eye, with its objects or without, at a depth of nesting.
    Projected {
        projection: RowId,
        with_objects: bool,
        nesting: u32,
    },
}

/// One object.
#[derive(Clone, Copy)]
pub(crate) struct Thing {
    pub id: RowId,
    pub mesh: BlobId,
    pub picture: Option<PictureId>,
    pub pose: Pose,
    pub scale: Vec3,
    pub color: Vec3,
    pub bounds: Bounds,
    pub filters: Filters,
    /// The bits that `scene.wgsl` names.
    pub looks: u32,
    pub light: RowId,
    pub loose: bool,
    pub flat: bool,
    pub cuttable: bool,
}

impl Thing {
    pub(crate) const UNPHOTOGRAPHABLE: u32 = 1;
    pub(crate) const UNCUTTABLE: u32 = 2;
    pub(crate) const BROKEN: u32 = 4;
    /// Its shadows were frozen before it was cut.
    pub(crate) const KEEPS_LIGHT: u32 = 8;

    fn new(id: RowId, object: &Object, state: &State) -> Self {
        let filters = Filters::new(&object.filters);
        let looks = [
            (object.marked && !object.photographable, Self::UNPHOTOGRAPHABLE),
            (object.marked && !object.cuttable, Self::UNCUTTABLE),
            (!object.works, Self::BROKEN),
        ];
        Self {
            id,
            picture: Prefab::exposure_of(object, state)
                .map(|exposure| PictureId::Photo(exposure, filters)),
            color: object.color.linear(),
            filters,
            looks: looks.into_iter().filter(|(has, _)| *has).map(|(_, look)| look).sum(),
            light: object.light,
            loose: object.is_loose(),
            flat: object.flat,
            cuttable: object.cuttable,
            ..Self::plain(object.mesh, object.pose(), object.scale, object.own_bounds())
        }
    }

    pub(crate) fn of_caster(caster: &Caster) -> Self {
        Self::plain(caster.mesh, caster.pose, caster.scale, caster.bounds)
    }

    pub(crate) fn plain(mesh: BlobId, pose: Pose, scale: Vec3, bounds: Bounds) -> Self {
        let (id, light, filters) = Default::default();
        Self {
            id,
            mesh,
            picture: None,
            pose,
            scale,
            color: Vec3::ONE,
            bounds,
            filters,
            looks: 0,
            light,
            loose: false,
            flat: false,
            cuttable: false,
        }
    }
}

/// A projection that is throwing its image.
#[derive(Clone)]
pub(crate) struct Beam {
    pub id: RowId,
    pub frustum: Frustum,
    pub projection: Projection,
}

#[derive(Clone, Default)]
pub(crate) struct Setting {
    /// With those that are flat.
    pub things: Vec<Thing>,
    /// The first gives the sky.
    pub lights: BTreeMap<RowId, Light>,
    pub sky_filters: Filters,
    pub backdrops: Vec<Backdrop>,
    pub beams: Vec<Beam>,
}

impl Setting {
    /// The world in a frame, or what a camera sees of it.
    pub(crate) fn of_world(frame: &Frame, camera: Option<&Camera>) -> Self {
        let (state, earlier) = (frame.state, frame.previous.rows::<Object>());
        let screens = Vec::from_iter(
            state
                .rows::<Camera>()
                .iter()
                .filter(|(_, camera)| camera.fixed)
                .filter_map(|(_, camera)| camera.object),
        );
        let filter =
            |own: &[Filter]| camera.map_or_else(|| own.to_vec(), |camera| camera.filter(own));
        let thing = |(id, cells): (RowId, &tintype_kernel::Cells)| {
            let mut object = Some(Object::from_cells(cells))
                .filter(|o| o.visible && camera.is_none_or(|camera| camera.sees(o)))?;
            let may_move =
                object.body == Body::Dynamic || object.parent.is_some() || object.prompt.is_some();
            // After a rewind an id may be another object's, which it would be wrong to glide from.
            let before = may_move.then(|| earlier.get(id)).flatten();
            if let Some(before) = before.filter(|before| {
                before.name == object.name && before.position.distance(object.position) < LEAP
            }) {
                object.position = before.position.lerp(object.position, frame.blend);
                object.rotation = before.rotation.lerp(object.rotation, frame.blend);
            }
            object.filters = filter(&object.filters);
            let thing = Thing::new(id, &object, state);
            let screen = (camera.is_none() && object.works && screens.contains(&id))
                .then_some(PictureId::Screen(id));
            Some(Thing { picture: thing.picture.or(screen), ..thing })
        };
        let backdrop = |(_, mut backdrop): (_, Backdrop)| {
            backdrop.filters = filter(&backdrop.filters);
            backdrop
        };
        let beams = state.rows::<Projection>().iter().filter(|_| camera.is_none());
        Self {
            things: state.rows::<Object>().cells().filter_map(thing).collect(),
            lights: state.rows::<Light>().iter().collect(),
            sky_filters: Filters::new(&filter(&[])),
            backdrops: state.rows::<Backdrop>().iter().map(backdrop).collect(),
            beams: beams
                .filter_map(|(id, projection)| Beam::new(id, projection, &state.get(id)?))
                .collect(),
        }
    }

    /// What a photo's picture shows, around an eye.
    pub(crate) fn of_photo(
        exposure: &Exposure,
        eye: Pose,
        filters: &[Filter],
        state: &State,
    ) -> Self {
        let exposure = exposure.unfolded(eye, filters);
        let mut setting = Self {
            sky_filters: Filters::new(&exposure.filters),
            backdrops: exposure.backdrops.clone(),
            ..Self::default()
        };
        setting.add(exposure.picture.unwrap_or(exposure.contents), exposure.lights, state);
        setting
    }

    /// Adds a level as a projection would unfold it. Only that level's own projections then throw.
    pub(crate) fn unfold(
        &mut self,
        exposure: &Exposure,
        eye: Pose,
        state: &State,
        blobs: &Blobs,
    ) -> Result<(), BlobError> {
        let exposure = exposure.unfolded(eye, &[]);
        let objects = self.add(exposure.contents, exposure.lights, state);
        let beam = |(id, projection)| {
            Beam::new(id, projection, &objects.iter().find(|(mark, _)| *mark == id)?.1)
        };
        self.beams =
            Projection::unpack_all(&objects, blobs)?.into_iter().filter_map(beam).collect();
        Ok(())
    }

    /// Gives objects and their lights ids that are not in use.
    fn add(
        &mut self,
        objects: Vec<Object>,
        lights: Vec<Light>,
        state: &State,
    ) -> Vec<(RowId, Object)> {
        let first_light = self.lights.keys().next_back().map_or(0, |last| last.0.saturating_add(1));
        let first_id =
            self.things.iter().map(|thing| thing.id.0.saturating_add(1)).max().unwrap_or(0);
        self.lights.extend((first_light..).map(RowId).zip(lights));
        let objects = Vec::from_iter((first_id..).map(RowId).zip(objects));
        let thing = |(id, object): &(RowId, Object)| Thing {
            light: RowId(first_light + object.light.0),
            ..Thing::new(*id, object, state)
        };
        self.things.extend(objects.iter().filter(|(_, object)| object.visible).map(thing));
        objects
    }
}

impl Beam {
    fn new(id: RowId, projection: Projection, mark: &Object) -> Option<Self> {
        let frustum = projection.frustum(mark);
        (projection.flat && projection.on && frustum.lens.check().is_ok()).then_some(Self {
            id,
            frustum,
            projection,
        })
    }
}
