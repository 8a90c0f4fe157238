//! The timers of cameras that stand by themselves.

use tintype_kernel::{Context, RowId};

use super::Camera;
use super::scenery::Scenery;
use super::take::{Delivery, Take};
use crate::Game;
use crate::registrar::Object;

/// Runs the timers for a tick, and gives the photos of those that end.
pub(super) fn count_down(cx: &mut Context) -> Vec<Take> {
    let running = cx
        .state()
        .rows::<Camera>()
        .cells()
        .filter_map(|(id, cells)| Some((id, Camera::countdown_ticks.read(cells)?)));
    let running = Vec::from_iter(running);
    let take = |(id, left): (RowId, u32)| {
        cx.set(id, Camera::countdown_ticks, (left > 1).then(|| left - 1));
        let camera = cx.get::<Camera>(id).filter(|_| left <= 1)?;
        let (eye, delivery) = (
            cx.get::<Object>(camera.object?).filter(Object::is_active)?.pose(),
            Delivery::Slot(camera.operator),
        );
        let set = Game::of(cx)
            .in_viewfinder(cx.state(), &camera)
            .and_then(|set| cx.blobs().get(set).ok());
        Some(Take::new(set.map_or(Scenery::World, Scenery::Set), eye, camera, delivery))
    };
    running.into_iter().filter_map(take).collect()
}
