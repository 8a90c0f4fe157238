//! What the bot sees of a world: what it holds, what there is, and what it can get to.

use std::hash::{Hash, Hasher};

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHasher;
use tintype_kernel::{Blobs, RowId, State};
use tintype_services::Pose;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::hud::{Gizmo, Gizmos};
use tintype_services::photo::{Camera, Exposure, Hands, Photo, Prefab};
use tintype_services::player::Player;
use tintype_services::registrar::{Body, Copies, Object};
use tintype_services::rules::Rule;

use super::routes::Routes;
use super::terrain::{Rasters, Spot, Terrain};
use crate::pack::FOUND;
use crate::program;

/// What is lighter, in kg, is pushed out of the way.
const SLIGHT: f32 = 25.0;
/// A little less than a player's.
const REACH: f32 = 2.3;

pub(super) struct Survey {
    pub player: Player,
    pub routes: Routes,
    pub photos: Vec<Photo>,
    /// Those that have film.
    pub cameras: Vec<Camera>,
    pub carried: Option<Object>,
    pub exits: Vec<Object>,
    /// What can be used, and whether that is within reach of anywhere.
    pub usable: Vec<(Object, bool)>,
    /// What a mechanic has a row for, and is not used by hand: plates, sockets, platforms and the like.
    pub parts: Vec<Object>,
    /// Where something small lies flat on the ground that can be reached. Designers mark places so.
    pub marks: Vec<(Spot, Vec3)>,
    /// The eyes that mechanics have frustums at, and the middles of gateways, each with the way to look.
    pub viewpoints: Vec<(Spot, Pose)>,
    pub gateways: Vec<(Spot, Pose)>,
    /// What is out of reach and worth getting to.
    pub goals: Vec<Vec3>,
    /// Whether a photo may yet bring an exit.
    pub has_spare_exit: bool,
}

impl Survey {
    pub(super) fn of(
        state: &State,
        blobs: &Blobs,
        rasters: &mut Rasters,
        luck: impl FnMut() -> f32,
    ) -> Self {
        let (game, player) =
            (program::game(), state.get::<Player>(FIRST_PLAYER.into()).unwrap_or_default());
        let held = game.claims(state, FIRST_PLAYER).find_map(|claim| claim.held);
        let is_there = |(id, object): &(RowId, Object)| {
            Some(*id) != held && !object.flat && player.meets(object)
        };
        let objects = Vec::from_iter(
            state.rows::<Object>().iter().filter(is_there).map(|(_, object)| object),
        );
        let solids = objects
            .iter()
            .filter(|it| it.body == Body::Fixed || it.body == Body::Dynamic && it.mass() > SLIGHT);
        let routes = Routes::from(
            player.position,
            Terrain::around(player.position, solids, blobs, rasters),
            luck,
        );

        let tagged =
            |tag| objects.iter().filter(move |object| object.has_tag(tag) && object.is_sound());
        let is_vision = |exposure| blobs.get(exposure).is_ok_and(|it| is_only_a_vision(&it));
        let is_of_use = |object: &&Object| {
            !is_hidden_find(object, state)
                && !Prefab::exposure_of(object, state).is_some_and(is_vision)
        };
        let exits = Vec::from_iter(tagged(Object::EXIT).cloned());
        let usable = Vec::from_iter(tagged(Object::USABLE).filter(is_of_use).map(|object| {
            (object.clone(), routes.reached.iter().any(|&(_, feet)| reaches(feet, object)))
        }));
        let is_part = |it: &&Object| {
            it.luggage.is_some()
                && it.prompt.is_none()
                && !it.has_tag(Object::LAMP)
                && !it.has_tag(Object::EXIT)
        };
        let near = |place: Vec3| {
            routes
                .best(|feet| feet.distance(place))
                .filter(|&(_, off)| off < 0.8)
                .map(|(spot, _)| spot)
        };
        let is_mark = |it: &&Object| {
            it.bounds().size().y < 0.2
                && (0.5..2.5).contains(&it.bounds().size().xz().max_element())
        };
        let marks = objects
            .iter()
            .filter(is_mark)
            .take(40)
            .filter_map(|mark| Some((near(mark.middle())?, mark.middle())));

        let mut goals = Vec::from_iter(exits.iter().map(|exit| exit.position));
        goals.extend(
            usable.iter().filter(|(_, is_reached)| !is_reached).map(|(object, _)| object.position),
        );
        let gizmos = game.all::<Gizmos>().iter().flat_map(|gizmos| gizmos.0(state));
        let eyes = gizmos.filter_map(|gizmo| {
            if let Gizmo::Frustum(frustum) = gizmo { Some(frustum.eye) } else { None }
        });
        let viewpoints =
            eyes.filter_map(|eye| Some((near(eye.position - Vec3::Y * Player::EYE_HEIGHT)?, eye)));
        let gateways = game.gateways(state).filter_map(|gateway| {
            let middle = gateway
                .entrance
                .compose(Pose::at(gateway.corners[0].midpoint(gateway.corners[1]).extend(0.0)));
            let before = middle.position - middle.forward() * 0.9;
            let off = |feet: Vec3| {
                (feet - before).xz().length() + ((feet.y + 1.2 - before.y).abs() - 1.0).max(0.0)
            };
            Some((routes.best(off).filter(|&(_, off)| off < 0.8)?.0, middle))
        });

        let photos = state.rows::<Photo>().iter().map(|(_, photo)| photo);
        let photos = Vec::from_iter(photos.filter(|photo| !is_vision(photo.exposure)));
        let spare_film = state.rows().cell(FIRST_PLAYER.into(), Hands::film).unwrap_or(0);
        let is_loaded =
            |camera: &Camera| camera.holder.is_some() && (camera.film != Some(0) || spare_film > 0);
        let lying = usable.iter().filter_map(|(card, _)| Prefab::exposure_of(card, state));
        let mut pictured = photos
            .iter()
            .map(|photo| photo.exposure)
            .chain(lying)
            .filter_map(|id| blobs.get::<Exposure>(id).ok());
        let has_spare_exit = pictured.any(|photo| {
            photo.contents.iter().any(|it| it.has_tag(Object::EXIT) || it.prefab.is_some())
        });
        Self {
            cameras: state
                .rows::<Camera>()
                .iter()
                .map(|(_, camera)| camera)
                .filter(is_loaded)
                .collect(),
            carried: held.and_then(|id| state.get(id)),
            parts: objects.iter().filter(is_part).cloned().collect(),
            marks: marks.collect(),
            viewpoints: viewpoints.collect(),
            gateways: gateways.collect(),
            player,
            routes,
            photos,
            exits,
            usable,
            goals,
            has_spare_exit,
        }
    }

    pub(super) fn within_reach(&self) -> impl Iterator<Item = &Object> {
        self.usable.iter().filter(|(_, is_reached)| *is_reached).map(|(object, _)| object)
    }

    /// The spot that is nearest to an exit, how far short of it that is, and the exit.
    pub(super) fn approach(&self) -> Option<(Spot, f32, &Object)> {
        let of =
            |exit| self.shortfall(Object::pose(exit).position).map(|(spot, gap)| (spot, gap, exit));
        let cost =
            |&(_, gap, exit): &(Spot, f32, &Object)| gap + if exit.works { 0.0 } else { 3.0 };
        self.exits.iter().filter_map(of).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// Height is harder to gain than distance.
    pub(super) fn shortfall(&self, goal: Vec3) -> Option<(Spot, f32)> {
        self.routes.best(|feet| {
            ((goal - feet) * Vec3::new(1.0, if goal.y > feet.y { 2.5 } else { 1.0 }, 1.0)).length()
        })
    }

    /// Whether there is anything but walking left to do.
    pub(super) fn has_means(&self) -> bool {
        let counts = [
            self.photos.len(),
            self.cameras.len(),
            self.viewpoints.len(),
            self.gateways.len(),
            self.parts.len(),
        ];
        counts != [0; 5] || self.carried.is_some() || self.within_reach().next().is_some()
    }

    /// A hash of what the player has and can get to, whatever its place.
    pub(super) fn means(&self) -> u64 {
        let mut hasher = FxHasher::default();
        let source =
            |name: &str| Copies::source_of(name).trim_end_matches(char::is_numeric).to_owned();
        let mut reachable = Vec::from_iter(self.within_reach().map(|object| source(&object.name)));
        reachable.sort();
        let kinds = Vec::from_iter(
            reachable.chunk_by(|a, b| a == b).map(|same| (&same[0], same.len().min(2))),
        );
        let photos = Vec::from_iter(self.photos.iter().map(|photo| source(&photo.name)));
        (kinds, photos, self.cameras.len(), self.carried.as_ref().map(|it| source(&it.name)))
            .hash(&mut hasher);
        (
            &self.player.absent,
            self.viewpoints.len(),
            self.gateways.len().min(3),
            self.exits.is_empty(),
        )
            .hash(&mut hasher);
        hasher.finish()
    }
}

/// Whether something could be used from a place, if nothing is in between.
pub(super) fn reaches(feet: Vec3, object: &Object) -> bool {
    let eye = feet + Vec3::Y * Player::EYE_HEIGHT;
    eye.distance_squared(object.position) < 100.0
        && object.own_bounds().distance(object.pose().untransform(eye)) < REACH - 0.3
}

/// Whether using it is what a level counts as having found what it hides.
fn is_hidden_find(object: &Object, state: &State) -> bool {
    state.rows::<Rule>().iter().any(|(_, rule)| {
        rule.of.is_some_and(|of| object.answers_to(&of))
            && rule.then.iter().any(|action| &*action.target == FOUND)
    })
}

/// Whether placing it would change nothing but the view.
fn is_only_a_vision(photo: &Exposure) -> bool {
    let is_inert = |it: &Object| {
        it.body == Body::None
            && it.luggage.is_none()
            && !it.teleports
            && ![Object::EXIT, Object::USABLE].into_iter().any(|tag| it.has_tag(tag))
    };
    !photo.cuts && photo.contents.iter().all(is_inert)
}
