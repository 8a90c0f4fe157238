//! Moving, turning and sizing things, as changes to their keys.

use glam::{EulerRot, Quat, Vec3};
use serde_json::Value;
use tintype_services::mesh::Piece;
use tintype_services::{Bounds, Pose};

use super::rewrite::Rewrite;
use super::scene::Scene;
use super::schema::Schema;
use super::tables::{PLAYER, Thing, eye_of};
use super::values::{self, Keys, as_vector, number, vector};

/// How far from its `eye` a `target` is written.
const TARGET_METRES: f32 = 10.0;

pub(super) fn angles(rotation: Quat) -> Value {
    let (yaw, pitch, roll) = rotation.as_dquat().to_euler(EulerRot::YXZ);
    [yaw, pitch, roll]
        .map(|radians| number(((radians.to_degrees() * 100.0).round() / 100.0) as f32))
        .into()
}

pub(super) fn eye_keys(eye: Pose) -> Keys {
    Keys::from_iter([
        ("eye".into(), vector(eye.position)),
        ("target".into(), vector(eye.position + eye.forward() * TARGET_METRES)),
    ])
}

/// Moves some things as the world would be moved by a pose. What has a parent among them goes with that.
pub(super) fn carry(
    things: &[Thing],
    by: Pose,
    scene: &Scene,
    file: &mut Rewrite,
) -> Result<(), String> {
    let is_led =
        |thing: &&Thing| things.iter().any(|other| thing.table.key("parent") == &**other.name());
    for fellows in Vec::from_iter(things.iter().filter(|thing| !is_led(thing)))
        .chunk_by(|a, b| std::ptr::eq(a.table, b.table))
    {
        let (table, mut places) = (fellows[0].table, fellows[0].places().cloned());
        for &&thing in fellows.iter().take(if places.is_some() { usize::MAX } else { 1 }) {
            let Some((space, old)) =
                scene.anchor(thing).map(|anchor| (scene.space_of(thing), anchor))
            else {
                continue;
            };
            let (old, new) = (space.relate(old), space.relate(by.compose(old)));
            let place = places.as_mut().and_then(|places| places.get_mut(thing.member));
            for (key, value) in posed(thing, old, new, place) {
                file.set(&table.home, &key, &value)?;
            }
        }
        places.map(|places| file.set(&table.home, "at", &places.into())).transpose()?;
    }
    Ok(())
}

/// The keys that take a thing from one pose to another. Its place in an `at` is changed where it is.
fn posed(thing: Thing, old: Pose, new: Pose, place: Option<&mut Value>) -> Keys {
    let (table, shift) = (thing.table, new.position - old.position);
    let shifted = |value: &Value| vector(as_vector(value).unwrap_or_default() + shift);
    let is_turned = old.rotation.angle_between(new.rotation) > 2e-3;
    let mut keys = Keys::new();
    if eye_of(&table.keys).is_some() {
        return eye_keys(new);
    } else if let Value::Array(mut nodes) = table.key("nodes").clone()
        && nodes.first().is_some_and(Value::is_object)
    {
        (nodes[0]["position"], nodes[0]["rotation"]) = (vector(new.position), angles(new.rotation));
        return Keys::from_iter([("nodes".into(), nodes.into())]);
    }
    match place {
        _ if shift.length() < 1e-4 => {}
        Some(place) => *place = shifted(place),
        None => {
            keys.insert("position".into(), shifted(table.key("position")));
            let mut array = table.key("array").clone();
            let rows = if let Value::Array(rows) = &mut array {
                &mut rows[..]
            } else {
                std::slice::from_mut(&mut array)
            };
            rows.iter_mut()
                .filter_map(|row| row.get_mut("around"))
                .for_each(|pivot| *pivot = shifted(pivot));
            keys.extend((array != *table.key("array")).then_some(("array".into(), array)));
        }
    }
    if is_turned && table.kind == PLAYER {
        keys.insert("yaw".into(), number((new.yaw() * 100.0).round() / 100.0));
    } else if is_turned {
        keys.insert("rotation".into(), angles(new.rotation));
    }
    keys
}

/// A thing's box, in the space of its anchor.
pub(super) fn own_bounds(thing: Thing, scene: &Scene) -> Option<Bounds> {
    let (anchor, (_, object)) = (scene.anchor(thing)?, scene.object(thing.fellows().first()?)?);
    Some(Bounds::around(
        object
            .own_bounds()
            .corners()
            .map(|corner| anchor.untransform(object.pose().transform(corner))),
    ))
}

/// One side of a thing's box, pulled outwards.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub axis: usize,
    pub sign: f32,
    pub metres: f32,
}

impl Stretch {
    /// What each axis is multiplied by, and how far the anchor must then move for the opposite side to stay.
    pub(super) fn effect(self, thing: Thing, bounds: Bounds) -> (Vec3, Vec3) {
        let (size, way) = (bounds.size()[self.axis].max(1e-3), Vec3::AXES[self.axis]);
        let factor = (size + self.metres).max(0.05) / size;
        let opposite = if self.sign > 0.0 { bounds.min } else { bounds.max }[self.axis];
        let factors = if thing.table.keys.contains_key("sphere") {
            Vec3::splat(factor)
        } else {
            Vec3::ONE + way * (factor - 1.0)
        };
        (factors, way * opposite * (1.0 - factor))
    }

    pub(super) fn apply(
        self,
        thing: Thing,
        scene: &Scene,
        schema: &Schema,
        file: &mut Rewrite,
    ) -> Result<(), String> {
        let (Some(anchor), Some(bounds)) = (scene.anchor(thing), own_bounds(thing, scene)) else {
            return Ok(());
        };
        let ((factors, shift), table) = (self.effect(thing, bounds), thing.table);
        let three = |key, usual| {
            as_vector(table.key(key))
                .or(values::as_f32(table.key(key)).map(Vec3::splat))
                .unwrap_or(usual)
        };
        let piece =
            table.key("shape").as_str().and_then(|name| Piece::from_name(&name.to_lowercase()));
        let (key, value) = match (piece, values::as_f32(table.key("sphere"))) {
            _ if table.keys.contains_key("box") => {
                ("box", vector(three("box", Vec3::ONE) * factors))
            }
            (_, Some(radius)) => ("sphere", number(radius * factors.x)),
            (Some(piece), _) => ("size", vector(three("size", piece.usual_size()) * factors)),
            _ if schema.keys_of(&table.kind)["size"]["maxItems"] == 2
                && !table.keys.contains_key("model") =>
            {
                // It lies flat, or stands up.
                let axes = [0, if bounds.size().y < bounds.size().z { 2 } else { 1 }];
                if !axes.contains(&self.axis) {
                    return Err(format!("A {} has only a width and a height.", table.kind));
                }
                let side = |at: usize| {
                    values::as_f32(&table.key("size")[at]).unwrap_or(bounds.size()[axes[at]])
                        * factors[axes[at]]
                };
                ("size", [0, 1].map(|at| number(side(at))).into())
            }
            _ if table.keys.contains_key("model") || table.kind == "exit" => {
                ("scale", vector(three("scale", Vec3::ONE) * factors))
            }
            _ => {
                return Err(format!(
                    "A {} has one size. Give it a `model` for another.",
                    table.kind
                ));
            }
        };
        file.set(&table.home, key, &value)?;
        carry(&[thing], Pose::at(anchor.rotation * shift), scene, file)
    }
}
