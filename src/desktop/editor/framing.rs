//! Posing a photo, a projection or a camera by looking through it.

use egui::{Color32, Painter, Rect, Stroke, StrokeKind, vec2};
use glam::Vec3;
use serde_json::{Value, json};
use tintype_kernel::{RowId, State};
use tintype_services::Pose;
use tintype_services::geometry::{Frustum, Lens};
use tintype_services::mesh::Primitive;
use tintype_services::player::Player;
use tintype_services::registrar::{Body, Form, Object};

use super::changes::Work;
use super::scene::Scene;
use super::schema::Schema;
use super::shaping::{angles, eye_keys};
use super::sight::Sight;
use super::tables::{PLAYER, Pick, Thing, eye_of};
use super::values::{self, Keys, number, vector};

/// Where a kind has the eye that it sees from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mount {
    /// In a table `from`, as a photo does.
    From,
    /// As `eye` and `target`, as a projection does.
    Eye,
    /// In the first of its `nodes`, as a view does.
    Nodes,
    /// As its own pose, as a camera does.
    Pose,
    Feet,
}

impl Mount {
    pub(super) fn of(kind: &str, schema: &Schema) -> Option<Self> {
        Some(match kind {
            PLAYER => Self::Feet,
            _ if schema.has(kind, "eye") => Self::Eye,
            _ if !schema.keys_of(kind)["from"]["properties"]["eye"].is_null() => Self::From,
            "view" => Self::Nodes,
            _ if schema.has(kind, "far") && schema.has(kind, "position") => Self::Pose,
            _ => return None,
        })
    }

    pub(super) fn has_lens(self) -> bool {
        !matches!(self, Self::Nodes | Self::Feet)
    }

    /// What a thing sees, if its keys say.
    pub(super) fn frustum(self, thing: Thing, scene: &Scene) -> Option<Frustum> {
        let keys = if self == Self::From {
            thing.table.key("from").as_object().filter(|from| !from.contains_key("level"))?
        } else {
            &thing.table.keys
        };
        let read = |key, usual| keys.get(key).and_then(values::as_f32).unwrap_or(usual);
        let usual =
            if self.has_lens() { Lens::default() } else { Lens { far: 1.5, ..Lens::default() } };
        let lens = Lens {
            fov: read("fov", usual.fov),
            aspect: read("aspect", usual.aspect),
            far: read("far", usual.far),
            ..usual
        };
        let eye = match self {
            Self::From | Self::Eye => eye_of(keys)?,
            Self::Feet => scene.anchor(thing)?.compose(Pose::at(Vec3::Y * Player::EYE_HEIGHT)),
            Self::Nodes | Self::Pose => scene.space_of(thing).compose(thing.written_pose()?),
        };
        Some(Frustum { eye, lens: lens.check().ok()? })
    }
}

#[derive(Clone)]
pub(super) struct Framing {
    pub kind: String,
    pub mount: Mount,
    /// With none, a new one is made.
    pub thing: Option<Pick>,
    pub lens: Lens,
}

impl Framing {
    pub(super) const USUAL_FAR: f32 = 12.0;

    /// The world with a veil at the far plane, so that what the frustum leaves out looks pale.
    pub(super) fn veiled(&self, scene: &Scene, eye: Pose) -> State {
        let (mut state, form) =
            (scene.state.clone(), Form::new(Primitive::Cube.mesh(), None, &scene.blobs));
        let (pose, size) = (
            eye.compose(Pose::at(Vec3::NEG_Z * self.lens.far)),
            self.lens.half_size() * 2.0 * self.lens.far,
        );
        let veil = Object {
            ghost: true,
            body: Body::None,
            ..Object::new("far plane", &form, pose, size.extend(0.01))
        };
        if self.mount.has_lens() {
            state.put(RowId(u32::MAX.into()), &veil);
        }
        state
    }

    pub(super) fn draw(&self, painter: &Painter, sight: Sight) {
        let size = self.lens.half_size() * 2.0 * sight.scale();
        let frame = Rect::from_center_size(sight.screen.center(), vec2(size.x, size.y));
        if self.mount.has_lens() {
            let outer = sight.screen.union(frame);
            let sides = [outer.with_max_x(frame.left()), outer.with_min_x(frame.right())];
            let band = Rect::from_x_y_ranges(frame.x_range(), outer.y_range());
            for side in sides
                .into_iter()
                .chain([band.with_max_y(frame.top()), band.with_min_y(frame.bottom())])
            {
                painter.rect_filled(side, 0.0, Color32::from_black_alpha(120));
            }
            painter.rect_stroke(frame, 0.0, Stroke::new(3.0, Color32::WHITE), StrokeKind::Outside);
        }
        painter.circle(frame.center(), 2.5, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
    }

    /// Gives its thing, or a new one, this eye and its lens.
    pub(super) fn shoot(&self, eye: Pose, work: &mut Work) -> Result<(), String> {
        let old = self.thing.as_ref().map(|pick| work.thing(pick)).transpose()?;
        let own = old.map_or(eye, |thing| work.scene.space_of(thing).relate(eye));
        let mut keys = match self.mount {
            Mount::From | Mount::Eye => eye_keys(eye),
            Mount::Nodes | Mount::Pose => values::keys(
                json!({ "position": vector(own.position), "rotation": angles(own.rotation) }),
            ),
            Mount::Feet => values::keys(
                json!({ "position": vector(eye.position - Vec3::Y * Player::EYE_HEIGHT), "yaw": angles(eye.rotation)[0] }),
            ),
        };
        let had = |key: &str| old.map_or(Value::Null, |thing| thing.table.key(key).clone());
        let (lens, usual) = (self.lens, Lens::default());
        for (key, value, usual) in [
            ("fov", lens.fov, usual.fov),
            ("aspect", lens.aspect, usual.aspect),
            ("far", lens.far, usual.far),
        ] {
            let is_written = !had(key).is_null()
                || !had("from")[key].is_null()
                || !had("from")["camera"].is_null();
            keys.extend(
                (self.mount.has_lens() && (value != usual || is_written))
                    .then(|| (key.into(), number(value))),
            );
        }
        let keys = match self.mount {
            Mount::From => {
                let mut from = values::keys(had("from"));
                from.remove("level");
                from.extend(keys);
                Keys::from_iter([("from".into(), from.into())])
            }
            Mount::Nodes => {
                keys.insert("node".into(), "fixed".into());
                let mut nodes = had("nodes").as_array().cloned().unwrap_or_default();
                nodes.splice(
                    ..usize::from(nodes.first().is_some_and(|first| first["node"] == "fixed")),
                    [keys.into()],
                );
                Keys::from_iter([("nodes".into(), nodes.into())])
            }
            _ => keys,
        };
        match old {
            Some(thing) => keys
                .iter()
                .try_for_each(|(key, value)| work.file.set(&thing.table.home, key, value)),
            None => self.add(keys, work),
        }
    }

    fn add(&self, mut keys: Keys, work: &mut Work) -> Result<(), String> {
        match self.mount {
            Mount::From => {
                // The prints lie in two rows by the start, where the player cannot miss them.
                let start =
                    work.scene.anchor(work.thing(&Pick::new(PLAYER, PLAYER))?).unwrap_or_default();
                let count =
                    work.scene.tables.all.iter().filter(|table| table.kind == self.kind).count();
                let side = if count % 2 == 0 { 1.0 } else { -1.0 };
                let card = start.compose(Pose::new(
                    Vec3::new(0.7 * side, 1.3, -0.8 - 0.8 * (count / 2) as f32),
                    -25.0 * side,
                    -10.0,
                    0.0,
                ));
                keys.extend(values::keys(json!({ "position": vector(card.position), "rotation": angles(card.rotation), "backdrop": false })));
            }
            Mount::Eye => {
                let things = Vec::from_iter(
                    work.things
                        .iter()
                        .copied()
                        .filter(|thing| work.scene.object(thing.name()).is_some()),
                );
                let names = things
                    .into_iter()
                    .map(|thing| work.lasting_name(thing))
                    .collect::<Result<Vec<_>, _>>()?;
                keys.extend(
                    (!names.is_empty() && work.schema.has(&self.kind, "objects"))
                        .then(|| ("objects".into(), names.into())),
                );
            }
            Mount::Nodes => keys
                .extend(values::keys(json!({ "opening": true, "skippable": true, "seconds": 3 }))),
            Mount::Pose | Mount::Feet => {}
        }
        work.selection.clear();
        work.add(&self.kind, &self.kind, keys);
        Ok(())
    }
}
