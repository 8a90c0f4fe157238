use std::collections::BTreeSet;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Context, Message, RowId, State, Text, row};
use tintype_world::registrar::{Body, Copies, Object};
use tintype_world::{Bounds, Component, Pose};

/// The tag of the objects in a model.
pub(super) const MINIATURE: &str = "miniature";
/// How far outside a room the middles of its walls and its floor may be.
const WALL: f32 = 1.0;

row! {
    /// The board that a room's model stands on. The row's id is its object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Dollhouse in "dollhouses" {
        /// The object's name.
        pub name: Text,
        /// The middle of the room's floor.
        pub floor: Vec3,
        /// The room's width, height and depth.
        pub room: Vec3,
        /// How many times as large as the model it is.
        pub ratio: f32,
    }
}

tintype_kernel::layout!(Dollhouse, up to ratio);

impl Component for Dollhouse {
    fn arrived(&self, _: RowId, cx: &mut Context) {
        cx.send(Follow(None));
    }
}

row! {
    /// An object that is in a dollhouse's room. The row's id is its own.
    #[non_exhaustive]
    pub struct Miniature in "miniatures" {
        /// Its likeness in the model, once that has been given an id.
        pub likeness: Option<RowId>,
    }
}

/// Has the miniatures of some objects brought up to date, or of all.
pub(super) struct Follow(pub Option<Vec<RowId>>);

impl Message for Follow {
    const NAME: &'static str = "follow";
}

/// Between a room and its model.
#[derive(Clone, Copy)]
pub(super) struct Scaling {
    /// The dollhouse's.
    pub id: RowId,
    room: Pose,
    model: Pose,
    size: Vec3,
    ratio: f32,
}

impl Scaling {
    pub(super) fn all(state: &State) -> impl Iterator<Item = Self> {
        state.rows::<Dollhouse>().iter().filter_map(|(id, Dollhouse { floor, room, ratio, .. })| {
            Some(Self {
                id,
                room: Pose::at(floor),
                model: state.get::<Object>(id)?.pose(),
                size: room,
                ratio,
            })
        })
    }

    /// What is far larger than the room only passes through it.
    pub(super) fn has_in_room(self, object: &Object) -> bool {
        let half = self.size.with_y(0.0) / 2.0;
        let inside = Bounds { min: -half, max: half.with_y(self.size.y) }.grown(WALL);
        inside.distance(self.room.untransform(object.middle())) == 0.0
            && object.bounds().size().length() < 1.5 * inside.size().length()
    }

    pub(super) fn has_in_model(self, object: &Object) -> bool {
        self.has_in_room(&self.enlarged(object.clone()))
    }

    pub(super) fn enlarged(self, object: Object) -> Object {
        scaled(object, self.model, self.room, self.ratio)
    }

    /// It is only to be looked at and photographed.
    pub(super) fn miniature(self, id: RowId, real: Object) -> Object {
        let small = scaled(real, self.room, self.model, self.ratio.recip());
        let known_as = small
            .tags
            .iter()
            .map(|tag| &**tag)
            .chain([&*small.name, Copies::source_of(&small.name)]);
        let tags = known_as.map(|name| format!("{}{name}", Object::LIKENESS_OF).into());
        let tags = BTreeSet::from_iter(tags.chain([MINIATURE.into()])).into_iter().collect();
        Object {
            name: format!("{MINIATURE} of {}", small.name.replace(Copies::SEPARATOR, " ")).into(),
            original: Some(id),
            body: Body::None,
            tags,
            cuttable: false,
            marked: false,
            parent: None,
            children: Vec::new(),
            luggage: None,
            prompt: None,
            next: None,
            teleports: false,
            stand_in: None,
            ..small
        }
    }
}

/// An object of one space, in another that is so many times as large.
fn scaled(object: Object, from: Pose, to: Pose, times: f32) -> Object {
    let own = from.relate(object.pose());
    let [volume, whole_volume] =
        [object.volume, object.whole_volume].map(|volume| volume * times * times * times);
    let pose = to.compose(Pose { position: own.position * times, ..own });
    Object { scale: object.scale * times, volume, whole_volume, ..object }.at(pose)
}
