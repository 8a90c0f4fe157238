//! All that there is to draw in a world or in a photo, from no particular place.

use std::collections::BTreeMap;

use std::rc::Rc;

use glam::{Vec3, Vec4};
use tintype_kernel::{BlobError, BlobId, Blobs, PlayerId, Row, RowId, State, Text};
use tintype_services::Finish;
use tintype_services::geometry::Frustum;
use tintype_services::lantern::{self, Halo};
use tintype_services::mesh::ClipTime;
use tintype_services::meshes::Animation;
use tintype_services::photo::{Backdrop, Camera, Exposure, Portrait, Prefab};
use tintype_services::projection::Projection;
use tintype_services::registrar::{Body, Caster, Copies, Light, Object};
use tintype_services::roster::Member;
use tintype_services::steps::Clock;
use tintype_services::{Bounds, Filter, Pose};

use tintype_services::player::Player;
use tintype_services::surface::Surface;

use crate::Frame;
use crate::assets::{self, CANVAS};
use crate::pane::Pane;
use crate::sight::Sight;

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
    /// Some text, by a hash of it and of its shape.
    Lettering(u64),
    /// A sign.
    Sign(BlobId),
    /// A player's name.
    Name(PlayerId),
    /// The pocket world of this level, as an icon.
    Icon(BlobId),
    /// The view through what is raised, pixel for pixel.
    Raised,
    /// The view from a projection's eye, with its objects or without, at a depth of nesting.
    Projected {
        /// Of its id and those of the projections that it is within.
        path: u64,
        with_objects: bool,
        nesting: u32,
    },
}

/// One object.
#[derive(Clone, Copy)]
pub(crate) struct Thing {
    pub id: RowId,
    pub mesh: BlobId,
    /// For one that is animated, its rig and its moment. `mesh` is then a key of its own.
    pub motion: Option<(BlobId, ClipTime)>,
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
    /// Whether its picture is a surface's glass.
    pub glass: bool,
    /// Planes in its own space, outside of which it is not drawn: a portal's that it is passing, and
    /// the view's. Zero is no plane.
    pub clips: [Vec4; 2],
}

impl Thing {
    pub(crate) const UNPHOTOGRAPHABLE: u32 = 1;
    pub(crate) const UNCUTTABLE: u32 = 2;
    pub(crate) const BROKEN: u32 = 4;
    /// Its shadows were frozen before it was cut.
    pub(crate) const KEEPS_LIGHT: u32 = 8;
    pub(crate) const GHOST: u32 = 32;
    pub(crate) const SHADOWLESS: u32 = 64;
    /// Its first clip is the sphere of a lantern's light.
    const IN_HALO: u32 = 128;
    /// Its finish is in the four bits from this one up.
    const FINISH: u32 = 256;

    fn new(id: RowId, object: &Object, state: &State) -> Self {
        let filters = Filters::new(&object.filters);
        let looks = [
            (object.marked && !object.photographable, Self::UNPHOTOGRAPHABLE),
            (object.marked && !object.cuttable, Self::UNCUTTABLE),
            (!object.works, Self::BROKEN),
            (object.ghost, Self::GHOST),
        ];
        Self {
            id,
            picture: Prefab::exposure_of(object, state)
                .map(|exposure| PictureId::Photo(exposure, filters))
                .or(object.sign.map(PictureId::Sign)),
            color: object.color.linear(),
            filters,
            looks: looks.into_iter().filter(|(has, _)| *has).map(|(_, look)| look).sum::<u32>()
                + Self::FINISH * object.material as u32,
            light: object.light,
            loose: object.is_loose(),
            flat: object.flat,
            cuttable: object.cuttable,
            ..Self::plain(object.mesh, object.pose(), object.scale, object.own_bounds())
        }
    }

    /// It, as far as a lantern's light reaches.
    fn within(self, halo: Halo, frame: &Frame) -> Self {
        let before =
            frame.previous.rows().cell(halo.lantern, Object::position).unwrap_or(halo.middle);
        let sphere =
            self.pose.untransform(before.lerp(halo.middle, frame.blend)).extend(halo.radius);
        Self { looks: self.looks | Self::IN_HALO, clips: [sphere, Vec4::ZERO], ..self }
    }

    fn animated(self, animation: &Animation, frame: &Frame) -> Option<Self> {
        let [before, now] = [frame.previous, frame.state].map(|state| {
            state.rows().cell(RowId::ONLY, Clock::world_tick).unwrap_or_default().0 as f64
        });
        let at = animation.at(
            &*frame.blobs.get(animation.rig).ok()?,
            before + (now - before) * f64::from(frame.blend),
        );
        Some(Self {
            mesh: BlobId(
                (u128::from_le_bytes(animation.rig.0) ^ (u128::from(self.id.0) + 1)).to_le_bytes(),
            ),
            motion: Some((animation.rig, at)),
            bounds: Bounds { min: animation.min * self.scale, max: animation.max * self.scale },
            loose: true,
            cuttable: false,
            ..self
        })
    }

    /// A player's body. Objects' ids never come as high as its.
    fn of_player(frame: &Frame, id: RowId, player: &Player) -> Self {
        let mut pose = player.stance();
        pose.position = glided(frame, id, player).position.lerp(pose.position, frame.blend);
        let bounds = Bounds { min: Vec3::new(-0.4, 0.0, -0.4), max: Vec3::new(0.4, 1.8, 0.4) };
        let (who, is_away) =
            (PlayerId(id.0 as u8), frame.state.rows().cell(id, Member::present) == Some(false));
        let looks = if is_away {
            Self::GHOST
        } else if who == frame.player {
            Self::SHADOWLESS
        } else {
            0
        };
        Self {
            id: RowId((1 << 60) + id.0),
            looks,
            ..Self::plain(assets::figure(who), pose, Vec3::ONE, bounds)
        }
    }

    /// The two sides of the name over a player's body, if they have a name.
    fn name_tags(self, player: PlayerId, state: &State) -> impl Iterator<Item = Self> + use<> {
        const HALF: Vec3 = Vec3::new(0.4, 0.1, 0.0);
        let over = Pose::at(Vec3::Y * 2.05);
        let tag = move |side: Pose| Self {
            id: self.id,
            light: self.light,
            picture: Some(PictureId::Name(player)),
            looks: Self::SHADOWLESS,
            ..Self::plain(
                CANVAS,
                self.pose.compose(side),
                HALF.with_z(1.0),
                Bounds { min: -HALF, max: HALF },
            )
        };
        state
            .rows::<Member>()
            .contains(player.into())
            .then(|| [over, over.reversed()].map(tag))
            .into_iter()
            .flatten()
    }

    pub(crate) fn is_common(&self) -> bool {
        self.filters == Filters(0) && self.looks & (Self::UNPHOTOGRAPHABLE | Self::UNCUTTABLE) == 0
    }

    pub(crate) fn finish(&self) -> Finish {
        Finish::ALL.get((self.looks / Self::FINISH) as usize).copied().unwrap_or_default()
    }

    pub(crate) fn is_clipped(&self) -> bool {
        self.clips != [Vec4::ZERO; 2] || self.looks & Self::GHOST != 0
    }

    pub(crate) fn of_caster(caster: &Caster) -> Self {
        Self::plain(caster.mesh, caster.pose, caster.scale, caster.bounds)
    }

    pub(crate) fn plain(mesh: BlobId, pose: Pose, scale: Vec3, bounds: Bounds) -> Self {
        let (id, light, filters) = Default::default();
        Self {
            id,
            mesh,
            motion: None,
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
            glass: false,
            clips: [Vec4::ZERO; 2],
        }
    }
}

/// A player as they were a tick ago, or as they are if they did not walk from there.
pub(crate) fn glided(frame: &Frame, id: RowId, player: &Player) -> Player {
    let before = frame.previous.get::<Player>(id).filter(|before| {
        before.position.distance(player.position) < LEAP && before.crossings == player.crossings
    });
    before.unwrap_or_else(|| player.clone())
}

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
pub(crate) struct Setting {
    /// With those that are flat.
    pub things: Vec<Thing>,
    /// The first gives the sky.
    pub lights: BTreeMap<RowId, Light>,
    pub sky_filters: Filters,
    pub backdrops: Vec<Backdrop>,
    pub beams: Vec<Beam>,
    pub panes: BTreeMap<RowId, Pane>,
    /// What is seen only where a [`Sight`] reveals it.
    pub unseen: Vec<Thing>,
    /// The names and tags of things, if any sight may ask.
    pub labels: BTreeMap<RowId, Vec<Text>>,
    /// If this is what some sight sees of a whole setting, those two. Only that has the last three.
    pub origin: Option<(Rc<Setting>, Sight)>,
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
        let players = Vec::from_iter(state.rows::<Player>().iter());
        let has_glass = !state.rows::<Surface>().is_empty();
        let is_asked = has_glass || players.iter().any(|(_, player)| !player.absent.is_empty());
        // A photo has all of what is lit at all.
        let (animations, halos) = (
            state.rows::<Animation>(),
            if camera.is_none() { lantern::halos(state) } else { BTreeMap::new() },
        );

        let mut setting = Self::default();
        for (id, cells) in state.rows::<Object>().cells() {
            let mut object = Object::from_cells(cells);
            if !(object.visible || has_glass) || camera.is_some_and(|camera| !camera.sees(&object))
            {
                continue;
            }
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
            let thing = animations
                .get(id)
                .and_then(|animation| thing.animated(&animation, frame))
                .unwrap_or(thing);
            let thing =
                halos.get(&id).copied().flatten().map_or(thing, |halo| thing.within(halo, frame));
            let screen = (camera.is_none() && object.works && screens.contains(&id))
                .then_some(PictureId::Screen(id));
            let pane = has_glass.then(|| Pane::in_world(id, &object, state)).flatten();
            let thing = Thing { picture: thing.picture.or(screen), glass: pane.is_some(), ..thing };
            if object.visible { &mut setting.things } else { &mut setting.unseen }.push(thing);
            setting.panes.extend(pane.map(|pane| (id, pane)));
            setting.labels.extend(is_asked.then(|| (id, labels(&object))));
        }
        for (id, player) in &players {
            let body = Thing {
                filters: Filters::new(&filter(&[])),
                ..Thing::of_player(frame, *id, player)
            };
            if *id == frame.player.into() && !frame.body {
                &mut setting.unseen
            } else {
                &mut setting.things
            }
            .extend(body.name_tags(PlayerId(id.0 as u8), state).chain([body]));
            setting.labels.insert(body.id, vec![Player::NAME.into()]);
        }
        setting.split_travellers(state);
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
            ..setting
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
        let mut setting = Self {
            sky_filters: Filters::new(&exposure.filters),
            backdrops: exposure.backdrops.clone(),
            ..Self::default()
        };
        for (id, object) in
            setting.add(exposure.picture.unwrap_or(exposure.contents), exposure.lights, frame.state)
        {
            setting.panes.extend(Pane::in_photo(id, &object, frame.blobs)?.map(|pane| (id, pane)));
            setting.labels.insert(id, labels(&object));
            if let Some(portrait) = object.unpack::<Portrait>(frame.blobs)? {
                let body = setting.things.iter().find(|thing| thing.id == id).copied();
                setting.things.extend(
                    body.into_iter().flat_map(|body| body.name_tags(portrait.player, frame.state)),
                );
            }
        }
        setting
            .things
            .iter_mut()
            .chain(&mut setting.unseen)
            .for_each(|thing| thing.glass = setting.panes.contains_key(&thing.id));
        Ok(setting)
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
        objects.iter().for_each(|entry| {
            if entry.1.visible { &mut self.things } else { &mut self.unseen }.push(thing(entry))
        });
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
