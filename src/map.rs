//! The inspector's picture of the world, from above, with -Z at the top.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use glam::{I16Vec3, Vec3};
use tintype_kernel::{BlobId, Blobs, Row, RowId, Schema, State};
use tintype_services::Pose;
use tintype_services::mesh::Mesh;
use tintype_services::photo::{Camera, Hands, Item};
use tintype_services::player::Player;
use tintype_services::registrar::{Body, Object};
use tintype_tui::{Cartographer, Map, Marker, RowRef, Shape};

use crate::program;

const PLAYER: [u8; 3] = [110, 220, 255];
const EXIT: [u8; 3] = [255, 200, 96];
const PHOTO: [u8; 3] = [250, 247, 240];

/// How far the sides of a raised camera's frustum are drawn, in metres.
const SIGHT: f32 = 8.0;

const MAX_OUTLINES: usize = 4096;

type Outline = Rc<[[Vec3; 2]]>;

/// A mesh, and roughly which way is up for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct OrientedMesh {
    mesh: BlobId,
    up: I16Vec3,
}

pub(crate) struct MapMaker {
    schema: Schema,
    outlines: RefCell<HashMap<OrientedMesh, Outline>>,
}

impl MapMaker {
    pub(crate) fn new() -> Self {
        Self { schema: program::game().schema().clone(), outlines: RefCell::default() }
    }

    fn shape(&self, object: &Object, blobs: &Blobs) -> Option<Shape> {
        let up = (object.rotation.inverse() * Vec3::Y / object.scale).normalize_or(Vec3::Y);
        let attitude = OrientedMesh { mesh: object.mesh, up: (up * 64.0).round().as_i16vec3() };
        let mut outlines = self.outlines.borrow_mut();
        if outlines.len() >= MAX_OUTLINES {
            outlines.clear();
        }
        let outline = match outlines.get(&attitude) {
            Some(outline) => outline.clone(),
            None => {
                let made = outline(&*blobs.get(object.mesh).ok()?, attitude.up.as_vec3());
                outlines.entry(attitude).or_insert(made).clone()
            }
        };
        let lines = outline
            .iter()
            .map(|line| line.map(|point| flat(object.pose().transform(point * object.scale))));
        Some(Shape::new(lines.collect(), object.color.0))
    }
}

impl Cartographer for MapMaker {
    fn map(&self, state: &State, blobs: &Blobs) -> Map {
        let state = state.conformed(&self.schema);
        let mut map = Map::default();
        for (id, player) in state.rows::<Player>().iter() {
            let marker = Marker::new(flat(player.position), arrow(player.yaw), "player", PLAYER);
            map.markers.push(marker.of(row::<Player>(id)));
            map.shapes.extend(sight(&state, id, &player));
        }
        for (id, object) in state.rows::<Object>().iter().filter(|(_, object)| !object.flat) {
            map.shapes.extend(self.shape(&object, blobs).map(|shape| shape.of(row::<Object>(id))));
            let (symbol, color) = match object.body {
                _ if object.tags.iter().any(|tag| &**tag == Object::EXIT) => ('E', EXIT),
                _ if object.photo.is_some() || object.prefab.is_some() => ('P', PHOTO),
                Body::Dynamic => ('o', object.color.0),
                _ => continue,
            };
            map.markers.push(
                Marker::new(flat(object.bounds().center()), symbol, &object.name, color).of(row::<
                    Object,
                >(
                    id
                )),
            );
        }
        map
    }
}

fn row<R: Row>(row: RowId) -> RowRef {
    RowRef { table: R::TABLE, row }
}

fn flat(point: Vec3) -> [f32; 2] {
    [point.x, -point.z]
}

fn arrow(yaw: f32) -> char {
    ['↑', '↖', '←', '↙', '↓', '↘', '→', '↗'][(yaw / 45.0).round().rem_euclid(8.0) as usize % 8]
}

/// The sides of a player's frustum, while their camera is raised.
fn sight(state: &State, id: RowId, player: &Player) -> Option<Shape> {
    let hands =
        state.get::<Hands>(id).filter(|hands| hands.raised && hands.item == Item::Camera)?;
    let half = state.get::<Camera>(hands.camera?)?.fov / 2.0;
    let side = |turn| {
        Pose::new(player.position, player.yaw + turn, 0.0, 0.0).transform(Vec3::NEG_Z * SIGHT)
    };
    Some(Shape::new(
        [-half, half].map(|turn| [flat(player.position), flat(side(turn))]).into(),
        PLAYER,
    ))
}

/// The edges around the parts of a mesh that face up.
fn outline(mesh: &Mesh, up: Vec3) -> Outline {
    let faces_up =
        |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or_zero().dot(up.normalize()) > 0.05;
    let upper = mesh.surface().filter(|triangle| faces_up(mesh.positions(triangle)));
    let edges = Vec::from_iter(
        upper
            .map(|triangle| mesh.point_ids(triangle))
            .flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]),
    );
    let known = HashSet::<_>::from_iter(edges.iter().copied());
    let outer = edges.iter().filter(|&&[a, b]| !known.contains(&[b, a]));
    outer.map(|edge| edge.map(|point| mesh.points()[point as usize])).collect()
}

#[cfg(test)]
mod tests {
    use tintype_services::mesh::Primitive;

    use super::*;

    #[test]
    fn a_cube_from_above_is_its_top_square() {
        let outline = outline(&Primitive::Cube.mesh(), Vec3::Y);
        assert_eq!(outline.len(), 4);
        assert!(outline.iter().all(|[a, b]| a.y == 0.5 && a.distance(*b) == 1.0));
    }

    #[test]
    fn the_arrow_points_where_the_player_faces() {
        assert_eq!([0.0, 90.0, -90.0, 180.0, -10.0].map(arrow), ['↑', '←', '→', '↓', '↑']);
    }
}
