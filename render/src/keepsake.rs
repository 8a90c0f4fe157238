//! The picture of a level that has been solved: what the player has made, from where most of that can be seen.

use glam::Vec3;
use tintype_kernel::{RowId, State};
use tintype_services::registrar::{self, Body, Light, Object, Stage};
use tintype_services::{Bounds, Pose};

/// Of the largest things, so many are looked for, and so many may be in the way.
const SUBJECTS: usize = 8;
const OBSTACLES: usize = 200;
/// From the best: degrees round from the side that the player came from, and distances in the subjects' radii.
const SIDES: [f32; 8] = [40.0, -40.0, 80.0, -80.0, 0.0, 135.0, -135.0, 180.0];
const DISTANCES: [f32; 3] = [1.5, 1.0, 0.5];
const PITCH: f32 = -22.0;
const RADIUS: std::ops::Range<f32> = 5.0..18.0;

/// Where it is taken from, if the level is solved and anywhere has a view. With nothing placed, it is of the way from the start.
pub(crate) fn eye(state: &State, feet: Vec3) -> Option<Pose> {
    let stage = state.get::<Stage>(RowId::ONLY).filter(|stage| stage.solved)?;
    // The player may walk on, or fall.
    let exits = registrar::tagged(state, Object::EXIT).filter(|(_, exit)| exit.is_active());
    let end = exits
        .map(|(_, exit)| exit.position)
        .min_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)))
        .unwrap_or(feet);
    let is_thing = |object: &Object| object.shows() && object.body != Body::None;
    let mut things =
        Vec::from_iter(state.rows::<Object>().iter().map(|(_, it)| it).filter(is_thing));
    things.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    // A photo brings its own light.
    let (made, others): (Vec<_>, Vec<_>) =
        things.iter().partition(|it| it.light != Light::OF_LEVEL);
    let top = |it: &&Object| it.middle().with_y(it.bounds().max.y);
    let mut subjects = Vec::from_iter(made.iter().take(SUBJECTS).map(top));
    let corners = made.iter().take(SUBJECTS).flat_map(|it| it.bounds().corners());
    if made.is_empty() {
        subjects.extend([stage.start, stage.start.midpoint(end)].map(|place| place + Vec3::Y));
    }
    subjects.push(end + Vec3::Y);
    let (middle, size) = (
        Bounds::around(subjects.clone()).center(),
        Bounds::around(corners.chain(subjects.clone())).size(),
    );
    let radius = (size.length() / 2.0).clamp(RADIUS.start, RADIUS.end);
    let way = Pose::looking_at(stage.start, middle).map_or(stage.start_yaw, Pose::yaw);

    let is_seen = |subject: Vec3, eye: Vec3| {
        let hides = |object: &&Object| {
            let [from, to] = [subject, eye].map(|place| object.pose().untransform(place));
            let [out, back] =
                [(from, to), (to, from)].map(|(a, b)| object.own_bounds().entry(a, b - a));
            out.or(back).is_some_and(|share| share < 1.0)
        };
        !others.iter().take(OBSTACLES).any(hides)
    };
    let is_free = |eye: &Pose| {
        !made
            .iter()
            .take(OBSTACLES)
            .any(|it| it.own_bounds().distance(it.pose().untransform(eye.position)) < 0.5)
    };
    let eyes = DISTANCES.iter().flat_map(|distance| {
        SIDES.map(|side| {
            let aim = Pose::new(middle, way + side, PITCH, 0.0);
            Pose { position: middle - aim.forward() * radius * distance, ..aim }
        })
    });
    let seen = |eye: Pose| {
        subjects.iter().filter(|&&subject| is_seen(subject + Vec3::Y * 0.1, eye.position)).count()
    };
    // Of equals, the last is the greatest.
    let (eye, count) =
        eyes.rev().filter(is_free).map(|eye| (eye, seen(eye))).max_by_key(|&(_, count)| count)?;
    (count > 0).then_some(eye)
}
