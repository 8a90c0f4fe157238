//! Surfaces, as a draw list has them.

use glam::{Vec3, Vec4};
use tintype_kernel::{BlobError, Blobs, RowId, State, WorldTick};
use tintype_services::Pose;
use tintype_services::camera::{Shot, Viewing};
use tintype_services::photo::Camera;
use tintype_services::registrar::Object;
use tintype_services::surface::capture::{self, Rectangle};
use tintype_services::surface::{Glazing, Haunt, Kind, Passage, Still, Surface};

use super::{DrawList, Sight};
use crate::drawable::Drawable;
use crate::filters::Filters;

#[derive(Clone)]
pub(crate) struct Pane {
    pub id: RowId,
    pub surface: Surface,
    /// With the level-wide numbers added.
    pub glazing: Glazing,
    pub haunt: Option<Haunt>,
    pub pose: Pose,
    pub glass: Rectangle,
    /// Those on the glass itself.
    pub filters: Filters,
    /// There is none while it has nothing to show.
    pub anchor: Option<Pose>,
    /// A monitor's.
    pub camera: Option<Camera>,
    /// The horizontal field of view of the view camera that it shows instead.
    pub fov: Option<f32>,
    /// What it showed, if it is in a photo.
    pub still: Option<Still>,
}

impl Pane {
    /// `object` is as it is drawn, between two ticks.
    pub(crate) fn in_world(id: RowId, object: &Object, state: &State) -> Option<Self> {
        let surface = state.get::<Surface>(id)?;
        let source = surface
            .link
            .and_then(|link| state.get::<Object>(link))
            .filter(|source| !source.flat && (source.works || surface.kind == Kind::Portal));
        let feed = state.get::<Viewing>(id).filter(|_| surface.view.is_some()).map(|viewing| {
            let mut shot = Shot::at(viewing.pose(Pose::default()));
            shot.fov = viewing.fov;
            shot
        });
        Some(Self {
            fov: feed.map(|shot| {
                2.0 * (shot.half_height() * surface.size.x / surface.size.y).atan().to_degrees()
            }),
            glazing: state
                .get::<Glazing>(id)
                .unwrap_or_default()
                .under(state.get(Glazing::LEVEL_WIDE).unwrap_or_default()),
            haunt: state.get(id),
            filters: Filters::new(&state.rows().cell(id, Object::filters).unwrap_or_default()),
            camera: surface
                .link
                .and_then(|link| Camera::of_object(state, link))
                .map(|(_, camera)| camera),
            ..Self::new(
                id,
                surface,
                object,
                source.map(|source| source.pose()).or(feed.map(|shot| shot.pose)),
            )
        })
    }

    pub(crate) fn in_photo(
        id: RowId,
        object: &Object,
        blobs: &Blobs,
    ) -> Result<Option<Self>, BlobError> {
        let Some(surface) = object.unpack::<Surface>(blobs)? else { return Ok(None) };
        let (still, mut level_wide) = (object.unpack::<Still>(blobs)?, Glazing::default());
        level_wide
            .amounts()
            .into_iter()
            .zip(still.iter().flat_map(|still| &still.level_wide))
            .for_each(|((_, amount), then)| *amount = *then);
        let pane = Self::new(id, surface, object, None);
        let has_exposure =
            still.as_ref().is_some_and(|still| still.exposure.is_some()) && object.works;
        Ok(Some(Self {
            glazing: object.unpack::<Glazing>(blobs)?.unwrap_or_default().under(level_wide),
            haunt: object.unpack(blobs)?,
            anchor: has_exposure.then(Pose::default).or(pane.anchor),
            still,
            ..pane
        }))
    }

    fn new(id: RowId, mut surface: Surface, object: &Object, source: Option<Pose>) -> Self {
        surface.active &= object.works;
        Self {
            id,
            glazing: Glazing::default(),
            haunt: None,
            pose: object.pose(),
            glass: capture::glass_of(&surface, object),
            filters: Filters::new(&object.filters),
            anchor: surface.anchor(object.pose(), source).filter(|_| surface.is_captured()),
            camera: None,
            fov: None,
            still: None,
            surface,
        }
    }

    /// The moment that it shows, unless it is live.
    pub(crate) fn frozen_at(&self) -> Option<WorldTick> {
        self.still.as_ref().map(|still| still.world_tick)
    }

    /// What it shows to one who sees it with `outer`, or what its wrong reflection does.
    pub(crate) fn sight(&self, outer: &Sight, wrong: bool) -> Sight {
        let (surface, mut sight) = (&self.surface, outer.onwards());
        sight.absent.extend(self.still.iter().flat_map(|still| still.absent.iter().cloned()));
        if surface.changes_sight {
            (sight.filters, sight.absent) = (surface.filters.clone(), surface.absent.clone());
        }
        (sight.shows, sight.hides, sight.reveals) =
            (surface.shows.clone(), surface.hides.clone(), surface.reveals.clone());
        if let Some(camera) = &self.camera {
            sight.filters.splice(0..0, camera.filter(&[]));
            sight.hides.extend(camera.ignores.iter().cloned());
            sight.shows.extend(camera.only.iter().cloned());
        }
        if let Some(haunt) = self.haunt.as_ref().filter(|_| wrong) {
            sight.hides.extend(haunt.hides.iter().cloned());
            sight.reveals.extend(haunt.reveals.iter().cloned());
        }
        // Through a filter door, the eye is still in its head.
        if surface.kind != Kind::FilterDoor {
            sight.reveals.push(tintype_services::player::Player::NAME.into());
        }
        sight
    }
}

impl Drawable {
    /// The plane, in its own space, that keeps what lies towards a pose's -Z.
    pub(crate) fn plane_beyond(&self, boundary: Pose) -> Vec4 {
        let own = self.pose.relate(boundary);
        own.forward().extend(-own.forward().dot(own.position))
    }

    /// How far its box reaches outside such a plane, and inside.
    pub(crate) fn reach_across(&self, plane: Vec4) -> [f32; 2] {
        let (middle, reach) = (
            plane.dot(self.bounds.center().extend(1.0)),
            plane.truncate().abs().dot(self.bounds.size() / 2.0),
        );
        [reach - middle, reach + middle]
    }
}

impl DrawList {
    /// Shows what is part of the way through a portal on both sides, each up to the glass.
    pub(crate) fn split_travellers(&mut self, state: &State) {
        for portal in
            Passage::all(state).iter().filter(|passage| passage.surface.kind == Kind::Portal)
        {
            let mut emerging = Vec::new();
            for drawable in self.drawables.iter_mut().filter(|drawable| {
                drawable.loose && drawable.clips[0] == Vec4::ZERO && !drawable.glass
            }) {
                let middle: Vec3 = portal
                    .object
                    .pose()
                    .untransform(drawable.pose.transform(drawable.bounds.center()));
                let plane = drawable.plane_beyond(portal.object.pose().reversed());
                if portal.gateway().spans(middle.truncate())
                    && middle.z > -0.1
                    && drawable.reach_across(plane).iter().all(|&reach| reach > 0.0)
                {
                    emerging.push(Drawable {
                        pose: portal.gateway().carry(drawable.pose),
                        clips: [-plane, Vec4::ZERO],
                        ..*drawable
                    });
                    drawable.clips[0] = plane;
                }
            }
            self.drawables.extend(emerging);
        }
    }
}
