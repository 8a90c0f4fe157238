//! The row of an object that has keyframes, and how it moves.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, Context, RowId, Text, Tick, row};

use tintype_world::mesh::{ClipTime, Track};
use tintype_world::physics::Drive;
use tintype_world::registrar::{Alter, Alteration, Object};
use tintype_world::{Component, Pose, motors};

/// A move of more metres than this in a tick, or of about 30°, is a jump, which flings nobody.
const JUMP: f32 = 0.5;
/// More than rounding moves an object by.
const SLIP: f32 = 0.002;

row! {
    /// An object that moves as a model's node does. The row's id is the object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Keyframed in "keyframes" {
        /// The object's name.
        pub name: Text,
        /// Its [`Track`].
        pub track: BlobId,
        /// The clip that it is in. With an empty name, it is at rest.
        pub clip: Text,
        /// One that it is about to start.
        pub next_clip: Option<Text>,
        /// How long it has played.
        pub played_ticks: u32,
        /// How fast; 1 is as it was made.
        pub speed: f32,
        /// Whether it starts again at its end.
        pub looping: bool,
        /// Whether it plays backwards to its start while it is switched off.
        pub lift: bool,
        /// Whether it is switched on.
        pub running: bool,
        /// Where the space of its keys is, in its parent's. Each pose is worked out from this, so none drifts.
        pub origin: Vec3,
        /// How that space is turned.
        pub origin_turn: Quat,
    }
}

tintype_kernel::layout!(Keyframed, up to origin_turn);

impl Component for Keyframed {
    fn arrived(&self, id: RowId, cx: &mut Context) {
        motors::stir(id, cx);
    }
}

impl Keyframed {
    /// Its moment, and whether that is its last.
    fn moment(&self, track: &Track) -> (ClipTime, bool) {
        let found = track
            .clip(&self.clip)
            .and_then(|clip| Some((clip, track.clips().nth(clip as usize)?.1)));
        let Some((clip, span)) = found else { return (ClipTime::REST, true) };
        let played = f64::from(self.played_ticks) * f64::from(self.speed) / f64::from(Tick::RATE);
        let length = f64::from(span.end - span.start);
        let has_ended = length <= 0.0 || !self.looping && played >= length;
        let seconds = if has_ended { span.end } else { span.start + (played % length) as f32 };
        (ClipTime { clip, seconds }, has_ended)
    }
}

/// How far apart two poses put what is within a metre of them, roughly.
fn distance(a: Pose, b: Pose) -> f32 {
    let between = a.relate(b);
    between.position.length().max(2.0 * between.rotation.xyz().length())
}

/// Moves an object for a tick, and says whether it has anywhere to go.
pub(super) fn advance(id: RowId, object: &Object, cx: &mut Context) -> bool {
    let Some(mut row) =
        cx.get::<Keyframed>(id).filter(|row| row.running || row.lift && row.played_ticks > 0)
    else {
        return false;
    };
    let Ok(track) = cx.blobs().get::<Track>(row.track) else { return false };
    let (at, has_ended) = row.moment(&track);
    match row.next_clip.take().filter(|clip| track.clip(clip).is_some()) {
        Some(clip) => (row.clip, row.played_ticks) = (clip, 0),
        None if !row.running => row.played_ticks -= 1,
        None if has_ended => return false,
        None => row.played_ticks = row.played_ticks.wrapping_add(1),
    }
    let [before, after] = [at, row.moment(&track).0].map(|at| track.pose(at));

    let parent = object
        .parent
        .and_then(|id| cx.get::<Object>(id))
        .map(|parent| parent.pose())
        .unwrap_or_default();
    let (own, mut origin) =
        (parent.relate(object.pose()), Pose { position: row.origin, rotation: row.origin_turn });
    // It is new here, or something else has moved it.
    if distance(origin.compose(before), own) > SLIP * (1.0 + object.position.length() / 1000.0) {
        origin = own.compose(before.relate(Pose::default()));
        (row.origin, row.origin_turn) = (origin.position, origin.rotation);
    }
    let to = parent.compose(origin.compose(after));
    if distance(before, after) > JUMP {
        cx.send(Alter {
            ids: vec![id],
            alteration: Alteration::new(move |it| *it = it.clone().at(to)),
        });
    } else if before != after {
        cx.send(Drive { object: id, to });
    }
    cx.put(id, &row);
    true
}
