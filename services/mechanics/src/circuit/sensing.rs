//! What is in each trigger and socket, on each plate, and heard by each receiver.
//!
//! What moves looks for the parts near it, so a part that nothing comes near costs nothing.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use tintype_kernel::{Context, PlayerId, RowId, State};

use super::{Due, Kind, Part};
use crate::carrying::Carry;
use tintype_world::physics::{Motion, Mover, Walker};
use tintype_world::player::Player;
use tintype_world::registrar::{Body, Feature, Object};
use tintype_world::{Bounds, Pose};

/// The side of the grid's cells.
const CELL: f32 = 4.0;
/// A part that covers more cells than this is asked about everything.
const MAX_CELLS: f32 = 256.0;
/// How far above a plate or a socket a body's middle may be, which allows for a stack.
const HEADROOM: f32 = 1.5;
const PLAYER_KG: f32 = 70.0;

/// The tag of what sockets take.
pub(super) const BATTERY: &str = "battery";

#[derive(Default)]
pub(super) struct Index {
    grid: BTreeMap<[i32; 3], Vec<RowId>>,
    /// The sensors that are too large for the grid, or may move.
    everywhere: Vec<RowId>,
    /// Which sensors sense whom.
    holders: BTreeMap<Mover, Vec<RowId>>,
    emitters: Vec<RowId>,
    receivers: Vec<RowId>,
    /// What carries a sensor when it moves.
    carries_sensors: BTreeSet<RowId>,
    /// What carries an emitter or a receiver when it moves.
    carries_sound: BTreeSet<RowId>,
}

/// Where an emitter is heard while it is on.
pub(super) struct Sound {
    pub emitter: RowId,
    pub is_on: bool,
    middle: Vec3,
    range: f32,
}

impl Sound {
    pub(super) fn reaches(&self, point: Vec3) -> bool {
        self.middle.distance(point) <= self.range
    }
}

fn cell(point: Vec3) -> [i32; 3] {
    (point / CELL).floor().as_ivec3().to_array()
}

impl Index {
    pub(super) fn new(state: &State) -> Self {
        let mut index = Self::default();
        for (id, part) in state.rows::<Part>().iter() {
            let Some(object) = state.get::<Object>(id) else { continue };
            let family =
                std::iter::successors(Some(id), |&id| state.rows().cell(id, Object::parent)?);
            match part.kind {
                Kind::Emitter | Kind::Receiver => {
                    if part.kind == Kind::Emitter {
                        &mut index.emitters
                    } else {
                        &mut index.receivers
                    }
                    .push(id);
                    index.carries_sound.extend(family);
                }
                Kind::Socket | Kind::Plate | Kind::Trigger => {
                    index.carries_sensors.extend(family);
                    index.add_sensor(id, &part, &object);
                }
                _ => {}
            }
        }
        index
    }

    fn add_sensor(&mut self, id: RowId, part: &Part, object: &Object) {
        let held = part
            .bodies
            .iter()
            .copied()
            .map(Mover::Body)
            .chain(part.players.iter().copied().map(Mover::Player));
        held.for_each(|mover| self.holders.entry(mover).or_default().push(id));
        let Bounds { min, max } = object.bounds().grown(HEADROOM.max(Walker::HEIGHT));
        if object.parent.is_some()
            || object.is_loose()
            || ((max - min) / CELL + 1.0).element_product() > MAX_CELLS
        {
            return self.everywhere.push(id);
        }
        let ([x0, y0, z0], [x1, y1, z1]) = (cell(min), cell(max));
        for key in
            (x0..=x1).flat_map(|x| (y0..=y1).flat_map(move |y| (z0..=z1).map(move |z| [x, y, z])))
        {
            self.grid.entry(key).or_default().push(id);
        }
    }

    fn has_sensors(&self) -> bool {
        !self.carries_sensors.is_empty()
    }

    pub(super) fn sense_moves(&mut self, poses: &[(RowId, Pose)], cx: &mut Context) {
        if poses.iter().any(|(id, _)| self.carries_sound.contains(id)) {
            self.wake_receivers(cx);
        }
        if poses.iter().any(|(id, _)| self.carries_sensors.contains(id)) {
            Vec::from_iter(cx.state().rows::<Motion>().cells().map(|(id, _)| id))
                .into_iter()
                .for_each(|id| self.sense_body(id, None, cx));
        } else if self.has_sensors() {
            poses.iter().for_each(|&(id, pose)| self.sense_body(id, Some(pose), cx));
        }
    }

    /// `pose` is for one that the registrar has yet to move.
    pub(super) fn sense_body(&mut self, id: RowId, pose: Option<Pose>, cx: &mut Context) {
        let body = self
            .has_sensors()
            .then(|| cx.get::<Object>(id))
            .flatten()
            .filter(|body| body.solidity() == Body::Dynamic);
        let middle = body
            .as_ref()
            .map(|body| pose.unwrap_or(body.pose()).transform(body.own_bounds().center()));
        let is_loose = !Carry::has(cx.state(), id);
        self.sense(Mover::Body(id), middle, cx, |part, sensor, own| {
            let (bounds, Some(body)) = (sensor.own_bounds(), &body) else { return false };
            let above = Bounds { max: bounds.max + Vec3::Y * HEADROOM, ..bounds }.distance(own)
                == 0.0
                && is_loose;
            match part.kind {
                Kind::Socket => above && body.has_tag(BATTERY) && body.works,
                Kind::Plate => above && faces_up(sensor),
                _ => {
                    bounds.distance(own) == 0.0
                        && part.senses.iter().any(|name| body.answers_to(name))
                }
            }
        });
    }

    pub(super) fn sense_player(&mut self, player: PlayerId, feet: Vec3, cx: &mut Context) {
        self.sense(Mover::Player(player), Some(feet), cx, |part, sensor, own| match part.kind {
            Kind::Plate => sensor.own_bounds().distance(own) < 0.15 && faces_up(sensor),
            Kind::Trigger => {
                part.senses.iter().any(|name| &**name == Player::NAME)
                    && Player { position: feet, ..Player::default() }.touches(sensor, 0.0)
            }
            _ => false,
        });
    }

    /// `senses` is given each sensor that is near a point, and the point in that one's own space.
    fn sense(
        &mut self,
        who: Mover,
        point: Option<Vec3>,
        cx: &mut Context,
        senses: impl Fn(&Part, &Object, Vec3) -> bool,
    ) {
        let near = point.iter().flat_map(|&point| {
            self.grid
                .get(&cell(point))
                .into_iter()
                .flatten()
                .chain(&self.everywhere)
                .map(move |&id| (id, point))
        });
        let holds = |&(id, point): &(RowId, Vec3)| {
            cx.get::<Part>(id).zip(cx.get::<Object>(id)).is_some_and(|(part, sensor)| {
                senses(&part, &sensor, sensor.pose().untransform(point))
            })
        };
        let now = BTreeSet::from_iter(near.filter(holds).map(|(id, _)| id));
        let before = BTreeSet::from_iter(self.holders.remove(&who).unwrap_or_default());
        for &id in now.symmetric_difference(&before) {
            let place = match who {
                Mover::Body(body) => Object::position.of(body),
                Mover::Player(player) => Player::position.of(player.into()),
            };
            cx.because("contact", [place], |cx| {
                cx.edit(id, |part: &mut Part| match who {
                    Mover::Body(body) => admit(&mut part.bodies, body, now.contains(&id)),
                    Mover::Player(player) => admit(&mut part.players, player, now.contains(&id)),
                })
            });
            Due::wake(id, cx.world_tick(), cx);
        }
        if !now.is_empty() {
            self.holders.insert(who, Vec::from_iter(now));
        }
    }

    pub(super) fn wake_holders(&self, body: RowId, cx: &mut Context) {
        self.holders
            .get(&Mover::Body(body))
            .into_iter()
            .flatten()
            .for_each(|&id| Due::wake(id, cx.world_tick(), cx));
    }

    pub(super) fn wake_receivers(&self, cx: &mut Context) {
        self.receivers.iter().for_each(|&id| Due::wake(id, cx.world_tick(), cx));
    }

    pub(super) fn sounds(&self, state: &State) -> Vec<Sound> {
        let sound = |&emitter: &RowId| {
            let Part { on, amount, .. } = state.get(emitter)?;
            Some(Sound {
                emitter,
                is_on: on,
                middle: state.get::<Object>(emitter)?.middle(),
                range: amount,
            })
        };
        self.emitters.iter().filter(|_| Feature::Sound.is_on(state)).filter_map(sound).collect()
    }
}

/// Keeps a sorted list.
fn admit<T: Ord>(list: &mut Vec<T>, item: T, belongs: bool) {
    match (list.binary_search(&item), belongs) {
        (Err(place), true) => list.insert(place, item),
        (Ok(place), false) => drop(list.remove(place)),
        _ => {}
    }
}

fn faces_up(plate: &Object) -> bool {
    (plate.rotation * Vec3::Y).y > 0.5
}

/// What is on a plate, in kg.
pub(super) fn weight(plate: &Part, state: &State) -> f32 {
    let bodies = plate.bodies.iter().filter_map(|&id| state.get::<Object>(id));
    bodies.map(|body| body.mass()).sum::<f32>() + plate.players.len() as f32 * PLAYER_KG
}
