//! All that there is to draw in a world or in a photo, from no particular place.

mod pane;
mod sight;

use std::collections::BTreeMap;
use std::rc::Rc;

use tintype_kernel::{BlobError, Blobs, PlayerId, Row, RowId, State, Text};
use tintype_services::geometry::Frustum;
use tintype_services::lantern::{self};
use tintype_services::meshes::Animation;
use tintype_services::motors::Stirring;
use tintype_services::photo::{Backdrop, Camera, Exposure, Portrait, ScreenStill};
use tintype_services::projection::Projection;
use tintype_services::registrar::{Body, Copies, Lamp, Light, Object};
use tintype_services::{Filter, Pose};

use tintype_services::player::Player;
use tintype_services::surface::Surface;

use crate::Frame;
use crate::drawable::{Drawable, LEAP};
use crate::filters::Filters;
use crate::lighting::Shine;
use crate::picture_id::PictureId;

pub(crate) use pane::Pane;
pub(crate) use sight::Sight;

fn labels(object: &Object) -> Vec<Text> {
    object.tags.iter().cloned().chain([Copies::source_of(&object.name).into()]).collect()
}

/// A projection that is throwing its image.
#[derive(Clone)]
pub(crate) struct Beam {
    pub id: RowId,
    pub frustum: Frustum,
    pub projection: Projection,
}

#[derive(Clone, Default)]
pub(crate) struct DrawList {
    /// With those that are flat.
    pub drawables: Vec<Drawable>,
    /// The first gives the sky.
    pub lights: BTreeMap<RowId, Light>,
    /// Each with the latest light whose objects it shines on.
    pub lamps: Vec<(RowId, Shine)>,
    pub sky_filters: Filters,
    pub backdrops: Vec<Backdrop>,
    pub beams: Vec<Beam>,
    pub panes: BTreeMap<RowId, Pane>,
    /// What is seen only where a [`Sight`] reveals it.
    pub unseen: Vec<Drawable>,
    /// The names and tags of drawables, if any sight may ask.
    pub labels: BTreeMap<RowId, Vec<Text>>,
    /// If this is what some sight sees of a whole draw list, those two. Only that has the last three.
    pub origin: Option<(Rc<DrawList>, Sight)>,
}

impl DrawList {
    /// The world in a frame, or what a camera sees of it.
    pub(crate) fn of_world(frame: &Frame, camera: Option<&Camera>) -> Self {
        let (state, earlier) = (frame.state, frame.previous.rows::<Object>());
        let screens = Vec::from_iter(
            state
                .rows::<Camera>()
                .iter()
                // Screens that showed one another would each be drawn many times over.
                .filter(|(_, own)| own.fixed && camera.is_none_or(|camera| !camera.fixed))
                .filter_map(|(_, camera)| camera.object),
        );
        let filter =
            |own: &[Filter]| camera.map_or_else(|| own.to_vec(), |camera| camera.filter(own));
        let players = Vec::from_iter(state.rows::<Player>().iter());
        let has_glass = !state.rows::<Surface>().is_empty();
        let is_asked = has_glass || players.iter().any(|(_, player)| !player.absent.is_empty());
        // A photo has all of what is lit at all.
        let (animations, halos) = (
            state.rows::<Animation>(),
            if camera.is_none() { lantern::halos(state) } else { BTreeMap::new() },
        );

        let may_bounce = state.rows().cell(Light::OF_LEVEL, Light::casters).flatten().is_some();
        let stirring = state.rows::<Stirring>();

        let mut draw_list = Self::default();
        for (id, cells) in state.rows::<Object>().cells() {
            let mut object = Object::from_cells(cells);
            let lamp = object.has_tag(Object::LAMP).then(|| state.get::<Lamp>(id)).flatten();
            let is_seen =
                (object.visible || has_glass) && camera.is_none_or(|camera| camera.sees(&object));
            if !is_seen && lamp.is_none() {
                continue;
            }
            let may_move = object.body == Body::Dynamic
                || object.parent.is_some()
                || object.prompt.is_some()
                || object.luggage.is_some();
            // After a rewind an id may be another object's, which it would be wrong to glide from.
            let before = may_move.then(|| earlier.get(id)).flatten();
            if let Some(before) = before.filter(|before| {
                before.name == object.name && before.position.distance(object.position) < LEAP
            }) {
                object.position = before.position.lerp(object.position, frame.blend);
                object.rotation = before.rotation.lerp(object.rotation, frame.blend);
            }
            object.filters = filter(&object.filters);
            let mut drawable = Drawable::new(id, &object, state);
            drawable.scenery = may_bounce
                && !stirring.contains(id)
                && object.is_scenery(|it| state.get(it.parent?));
            if let Some(lamp) = lamp {
                draw_list.add_lamp(&lamp, &object, &mut drawable);
            }
            if !is_seen {
                continue;
            }
            let drawable = animations
                .get(id)
                .and_then(|animation| drawable.animated(&animation, frame))
                .unwrap_or(drawable);
            let drawable = halos
                .get(&id)
                .copied()
                .flatten()
                .map_or(drawable, |halo| drawable.within(halo, frame));
            let screen = (object.works && screens.contains(&id))
                .then_some(PictureId::Screen(id, drawable.filters));
            let pane = has_glass.then(|| Pane::in_world(id, &object, state)).flatten();
            let drawable = Drawable {
                picture: drawable.picture.or(screen),
                glass: pane.is_some(),
                ..drawable
            };
            if object.visible { &mut draw_list.drawables } else { &mut draw_list.unseen }
                .push(drawable);
            draw_list.panes.extend(pane.map(|pane| (id, pane)));
            draw_list.labels.extend(is_asked.then(|| (id, labels(&object))));
        }
        for (id, player) in &players {
            let body = Drawable {
                filters: Filters::new(&filter(&[])),
                ..Drawable::of_player(frame, *id, player)
            };
            if *id == frame.player.into() && !frame.body {
                &mut draw_list.unseen
            } else {
                &mut draw_list.drawables
            }
            .extend(body.name_tags(PlayerId(id.0 as u8), state).chain([body]));
            draw_list.labels.insert(body.id, vec![Player::NAME.into()]);
        }
        draw_list.split_travellers(state);
        let backdrop = |(_, mut backdrop): (_, Backdrop)| {
            backdrop.filters = filter(&backdrop.filters);
            backdrop
        };
        let beams = state.rows::<Projection>().iter().filter(|_| camera.is_none());
        Self {
            lights: state.rows::<Light>().iter().collect(),
            sky_filters: Filters::new(&filter(&[])),
            backdrops: state.rows::<Backdrop>().iter().map(backdrop).collect(),
            beams: beams
                .filter_map(|(id, projection)| Beam::new(id, projection, &state.get(id)?))
                .collect(),
            ..draw_list
        }
    }

    /// What a photo's picture shows, around an eye.
    pub(crate) fn of_photo(
        exposure: &Exposure,
        eye: Pose,
        filters: &[Filter],
        frame: &Frame,
    ) -> Result<Self, BlobError> {
        let exposure = exposure.unfolded(eye, filters);
        let mut draw_list = Self {
            sky_filters: Filters::new(&exposure.filters),
            backdrops: exposure.backdrops.clone(),
            ..Self::default()
        };
        draw_list.add_picture(exposure, frame)?;
        Ok(draw_list)
    }

    /// Adds the things that a photo shows, which has been unfolded.
    pub(crate) fn add_picture(
        &mut self,
        exposure: Exposure,
        frame: &Frame,
    ) -> Result<(), BlobError> {
        let mut screens = BTreeMap::new();
        for (id, object) in self.add(
            exposure.picture.unwrap_or(exposure.contents),
            exposure.lights,
            frame.state,
            frame.blobs,
        ) {
            self.panes.extend(Pane::in_photo(id, &object, frame.blobs)?.map(|pane| (id, pane)));
            self.labels.insert(id, labels(&object));
            let screen =
                object.unpack::<ScreenStill>(frame.blobs)?.and_then(|still| still.exposure);
            screens.extend(screen.map(|exposure| (id, exposure)));
            if let Some(portrait) = object.unpack::<Portrait>(frame.blobs)? {
                let body = self.drawables.iter().find(|drawable| drawable.id == id).copied();
                self.drawables.extend(
                    body.into_iter().flat_map(|body| body.name_tags(portrait.player, frame.state)),
                );
            }
        }
        for drawable in self.drawables.iter_mut().chain(&mut self.unseen) {
            drawable.glass = self.panes.contains_key(&drawable.id);
            if let Some(&exposure) = screens.get(&drawable.id) {
                drawable.picture = Some(PictureId::Photo(exposure, drawable.filters));
            }
        }
        Ok(())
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
        let objects = self.add(exposure.contents, exposure.lights, state, blobs);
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
        blobs: &Blobs,
    ) -> Vec<(RowId, Object)> {
        let first_light = self.lights.keys().next_back().map_or(0, |last| last.0.saturating_add(1));
        let first_id = self
            .drawables
            .iter()
            .chain(&self.unseen)
            .map(|drawable| drawable.id.0.saturating_add(1))
            .max()
            .unwrap_or(0);
        self.lights.extend((first_light..).map(RowId).zip(lights));
        let objects = Vec::from_iter((first_id..).map(RowId).zip(objects));
        for (id, object) in &objects {
            let mut drawable = Drawable {
                light: RowId(first_light + object.light.0),
                ..Drawable::new(*id, object, state)
            };
            if let Some(Ok(Some(lamp))) = object.has_tag(Object::LAMP).then(|| object.unpack(blobs))
            {
                self.add_lamp(&lamp, object, &mut drawable);
            }
            if object.visible { &mut self.drawables } else { &mut self.unseen }.push(drawable);
        }
        objects
    }

    /// One that is off does not glow either.
    fn add_lamp(&mut self, lamp: &Lamp, object: &Object, drawable: &mut Drawable) {
        if lamp.shines(object) {
            self.lamps
                .push((lamp.reach(object).max(drawable.light), Shine::new(object.pose(), lamp)));
        } else {
            drawable.looks |= Drawable::BROKEN;
        }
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
