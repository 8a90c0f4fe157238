//! Which moment of which clip an object shows.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobError, BlobId, Blobs, Context, RowId, Text, Tick, WorldTick, row};

use tintype_world::Bounds;
use tintype_world::geometry::hulls;
use tintype_world::mesh::{ClipTime, Rig};
use tintype_world::registrar::{Form, Object};

row! {
    /// An object whose mesh moves. The row's id is the object's. Its pose follows from the world tick, so
    /// the row is dormant while it plays.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Animation in "animations" {
        /// The object's name.
        pub name: Text,
        /// Its [`Rig`].
        pub rig: BlobId,
        /// The mesh that it collides as. When a cut leaves it another, it stops for good.
        pub rest: BlobId,
        /// The lowest corner of all its poses.
        pub min: Vec3,
        /// Their highest.
        pub max: Vec3,
        /// The clip that it plays. With an empty name, it is at rest.
        pub clip: Text,
        /// When that began.
        pub since: WorldTick,
        /// How fast it plays; 1 is as it was made.
        pub speed: f32,
        /// Whether it starts again at its end.
        pub looping: bool,
    }
}

tintype_kernel::layout!(Animation, up to looping);

impl Animation {
    /// Its moment at a world tick, which may have a fraction.
    pub fn at(&self, rig: &Rig, tick: f64) -> ClipTime {
        let clip = rig.clip(&self.clip).unwrap_or(ClipTime::REST.clip);
        let length = rig.clips().nth(clip as usize).map_or(0.0, |(_, seconds)| f64::from(seconds));
        let played =
            (tick - self.since.0 as f64).max(0.0) * f64::from(self.speed) / f64::from(Tick::RATE);
        ClipTime {
            clip,
            seconds: if self.looping && length > 0.0 {
                played.rem_euclid(length)
            } else {
                played.min(length)
            } as f32,
        }
    }

    fn freeze(
        &self,
        mut object: Object,
        tick: WorldTick,
        blobs: &Blobs,
    ) -> Result<Object, BlobError> {
        let rig = blobs.get::<Rig>(self.rig)?;
        let mesh = rig.frozen(self.at(&rig, tick.0 as f64));
        let hulls = object.hulls.map(|_| hulls::around(mesh.points()));
        object.set_form(&Form::new(mesh, hulls, blobs));
        Ok(Object { whole_volume: object.volume, ..object })
    }
}

/// Those that a filter has found, and the animated ones that it would, each in the pose of this tick.
pub(super) fn posed(
    mut found: Vec<(RowId, Object)>,
    filter: &tintype_world::registrar::RegionFilter,
    cx: &Context,
) -> Result<Vec<(RowId, Object)>, BlobError> {
    for (id, animation) in cx.state().rows::<Animation>().iter() {
        let Some(object) = cx.get::<Object>(id) else { continue };
        let place = found
            .binary_search_by_key(&id, |(id, _)| *id)
            .inspect(|&place| drop(found.remove(place)));
        if filter.passes(
            object.pose(),
            Bounds { min: animation.min * object.scale, max: animation.max * object.scale },
        ) {
            let (Ok(place) | Err(place)) = place;
            found.insert(place, (id, animation.freeze(object, cx.world_tick(), cx.blobs())?));
        }
    }
    Ok(found)
}
