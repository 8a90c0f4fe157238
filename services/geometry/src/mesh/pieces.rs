//! Architecture, plants and furniture, made to measure. Each stands on its origin, but for the crag, which hangs from it.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};
use tintype_kernel::choice;

use super::{Kit, Mesh, furniture};
use crate::Color;

const WHITE: Vec3 = Vec3::ONE;
const BARK: Vec3 = vec3(0.2, 0.11, 0.06);
const CLAY: Vec3 = vec3(0.55, 0.2, 0.1);
const LEAF: Color = Color([0x7d, 0xa8, 0x55]);
/// The most steps or balusters in one piece.
const MAX_PARTS: f32 = 400.0;

choice! {
    /// What an object's `shape` names.
    #[expect(missing_docs, reason = "the names say it")]
    pub enum Piece {
        /// A wall with a round-headed opening along Z.
        Arch = "arch",
        /// They rise towards -Z.
        Stairs = "stairs",
        /// It rises towards -Z.
        Ramp = "ramp",
        /// It runs along X.
        Railing = "railing",
        Column = "column",
        Cylinder = "cylinder",
        Cone = "cone",
        Dome = "dome",
        /// Its ridge runs along X.
        Roof = "roof",
        Crag = "crag",
        Tree = "tree",
        Cypress = "cypress",
        Bush = "bush",
        Flowers = "flowers",
        Pine = "pine",
        Rock = "rock",
        House = "house",
        /// A house whose windows are lit.
        Inn = "inn",
        /// A wall with a window, which runs along X.
        Casement = "casement",
        Lamppost = "lamppost",
        Table = "table",
        /// A wide one is a bench.
        Chair = "chair",
        Bed = "bed",
        /// With books.
        Shelf = "shelf",
        Barrel = "barrel",
        /// It lies along X.
        Boat = "boat",
        /// Somebody in a coat.
        Figure = "figure",
        /// Of folded paper.
        Bird = "bird",
    }
}

impl Piece {
    /// Its size unless a level gives one.
    pub fn usual_size(self) -> Vec3 {
        match self {
            Self::Arch => vec3(3.2, 4.0, 0.6),
            Self::Stairs | Self::Ramp => vec3(2.0, 2.0, 3.5),
            Self::Railing => vec3(4.0, 1.0, 0.2),
            Self::Column => vec3(0.6, 3.6, 0.6),
            Self::Cylinder | Self::Cone => Vec3::splat(2.0),
            Self::Dome | Self::Roof => vec3(4.0, 2.0, 4.0),
            Self::Crag => vec3(10.0, 8.0, 10.0),
            Self::Tree => vec3(3.6, 5.0, 3.6),
            Self::Cypress => vec3(1.3, 5.5, 1.3),
            Self::Bush => vec3(1.6, 1.0, 1.6),
            Self::Flowers => vec3(0.8, 1.0, 0.8),
            Self::Pine => vec3(3.0, 7.0, 3.0),
            Self::Rock => vec3(2.0, 1.2, 1.6),
            Self::House | Self::Inn => vec3(6.0, 7.5, 5.0),
            Self::Casement => vec3(3.0, 3.6, 0.3),
            Self::Lamppost => vec3(0.5, 3.6, 0.5),
            Self::Table => vec3(1.6, 0.78, 0.9),
            Self::Chair => vec3(0.5, 0.95, 0.5),
            Self::Bed => vec3(1.2, 1.0, 2.1),
            Self::Shelf => vec3(1.6, 2.2, 0.4),
            Self::Barrel => vec3(0.7, 0.95, 0.7),
            Self::Boat => vec3(4.0, 0.7, 1.5),
            Self::Figure => vec3(0.56, 1.75, 0.5),
            Self::Bird => vec3(0.4, 0.24, 0.36),
        }
    }

    /// For one of several colours, the usual one of its leaves, petals, walls or cloth, which is worked into its mesh.
    pub fn own_color(self) -> Option<Color> {
        match self {
            Self::Tree | Self::Bush => Some(LEAF),
            Self::House | Self::Inn | Self::Bed | Self::Figure => Some(Color([0xe8, 0xd4, 0xb0])),
            Self::Shelf | Self::Lamppost => Some(Color([0x7c, 0x52, 0x32])),
            Self::Cypress | Self::Pine => Some(Color([0x4a, 0x78, 0x50])),
            Self::Flowers => Some(Color([0xf0, 0x78, 0x8c])),
            _ => None,
        }
    }

    /// It at a size, with any [colour of its own](Self::own_color).
    pub fn mesh(self, size: Vec3, own_color: Color) -> Mesh {
        let (kit, own_color, Vec3 { x: width, y: height, z: depth }) =
            (Kit::default(), own_color.linear(), size);
        let round = |kit: Kit, sides, profile: &[[f32; 2]], color| {
            kit.turned(
                sides,
                &Vec::from_iter(profile.iter().copied().map(Vec2::from)),
                |unit| unit * size,
                color,
            )
        };
        // A profile of depths and heights, drawn out along X.
        let drawn = |profile: Vec<Vec2>| {
            Kit::default().prism(
                std::slice::from_ref(&profile),
                &profile,
                width,
                |p| vec3(p.z, p.y, -p.x),
                WHITE,
            )
        };
        let sides = (12.0 + 2.0 * width.max(depth)).min(48.0) as u8;
        let (front, back) = (-depth / 2.0, depth / 2.0);
        match self {
            Self::Arch => arch(size),
            Self::Stairs => {
                let count = (height / 0.2).ceil().min(MAX_PARTS);
                let corner =
                    |along: f32, up: f32| vec2(front + depth * along / count, height * up / count);
                let steps = (0..count as u16)
                    .rev()
                    .map(f32::from)
                    .flat_map(|i| [corner(i + 1.0, i + 1.0), corner(i, i + 1.0)]);
                drawn(
                    [corner(count, 0.0)]
                        .into_iter()
                        .chain(steps)
                        .chain([corner(0.0, 0.0)])
                        .collect(),
                )
            }
            Self::Ramp => drawn(vec![vec2(back, 0.0), vec2(back, height), vec2(front, 0.0)]),
            Self::Roof => drawn(vec![vec2(back, 0.0), vec2(0.0, height), vec2(front, 0.0)]),
            Self::Railing => railing(size),
            Self::Column => {
                let slab = (0.3 * width).min(0.15 * height);
                round(kit, 10, &[[0.0, 0.01], [0.4, 0.01], [0.33, 0.99], [0.0, 0.99]], WHITE)
                    .block([0.0, slab / 2.0, 0.0], [width, slab, depth], WHITE)
                    .block([0.0, height - slab / 2.0, 0.0], [width, slab, depth], WHITE)
            }
            Self::Cylinder => {
                round(kit, sides, &[[0.0, 0.0], [0.5, 0.0], [0.5, 1.0], [0.0, 1.0]], WHITE)
            }
            Self::Cone => round(kit, sides, &[[0.0, 0.0], [0.5, 0.0], [0.0, 1.0]], WHITE),
            Self::Dome => round(
                kit,
                sides,
                &[
                    [0.0, 0.0],
                    [0.5, 0.0],
                    [0.48, 0.26],
                    [0.43, 0.5],
                    [0.35, 0.71],
                    [0.25, 0.87],
                    [0.13, 0.97],
                    [0.0, 1.0],
                ],
                WHITE,
            ),
            Self::Crag => {
                let profile = [
                    [0.0, -1.0],
                    [0.14, -0.72],
                    [0.33, -0.42],
                    [0.41, -0.18],
                    [0.5, 0.0],
                    [0.0, 0.0],
                ]
                .map(Vec2::from);
                kit.turned(
                    9,
                    &profile,
                    |unit| (unit + jitter(unit, 0) * (-0.4 * unit.y).min(0.07)) * size,
                    WHITE,
                )
            }
            Self::Tree => {
                let trunk = round(
                    kit,
                    5,
                    &[[0.0, 0.0], [0.06, 0.0], [0.035, 0.25], [0.03, 0.6], [0.0, 0.6]],
                    BARK,
                );
                let boughs = (0..5).map(|i| {
                    (
                        ring(i, 5) * 0.25 + Vec3::Y * (0.55 + 0.05 * f32::from(i % 3)),
                        vec3(0.25, 0.15, 0.25),
                    )
                });
                tufts(
                    trunk,
                    boughs.chain([(Vec3::Y * 0.79, vec3(0.33, 0.21, 0.33))]),
                    size,
                    own_color,
                )
            }
            Self::Cypress => {
                let profile =
                    [[0.0, 0.08], [0.38, 0.13], [0.5, 0.3], [0.42, 0.52], [0.24, 0.78], [0.0, 1.0]]
                        .map(Vec2::from);
                round(kit, 5, &[[0.0, 0.0], [0.1, 0.0], [0.08, 0.15], [0.0, 0.15]], BARK).turned(
                    7,
                    &profile,
                    |unit| (unit + jitter(unit, 0) * vec3(0.07, 0.03, 0.07)) * size,
                    own_color,
                )
            }
            Self::Bush => tufts(
                kit,
                (0..3).map(|i| {
                    (
                        ring(i, 3) * 0.18 + Vec3::Y * (0.3 + 0.08 * f32::from(i)),
                        vec3(0.32, 0.5, 0.32),
                    )
                }),
                size,
                own_color,
            ),
            Self::Flowers => {
                let pot = round(kit, 8, &[[0.0, 0.0], [0.25, 0.0], [0.38, 0.5], [0.0, 0.5]], CLAY);
                let leaves = tufts(
                    pot,
                    [(Vec3::Y * 0.66, vec3(0.46, 0.25, 0.46))].into_iter(),
                    size,
                    LEAF.linear() * 0.7,
                );
                let blossoms = (0..4).map(|i| {
                    (
                        ring(i, 4) * 0.25 + Vec3::Y * (0.8 + 0.03 * f32::from(i)),
                        vec3(0.17, 0.12, 0.17),
                    )
                });
                tufts(leaves, blossoms, size, own_color)
            }
            Self::Pine => {
                let trunk =
                    round(kit, 5, &[[0.0, 0.0], [0.06, 0.0], [0.04, 0.3], [0.0, 0.3]], BARK);
                [[0.5, 0.16, 0.6], [0.39, 0.4, 0.8], [0.27, 0.63, 1.0]].into_iter().fold(
                    trunk,
                    |kit, [out, low, high]| {
                        round(
                            kit,
                            7,
                            &[[0.0, low + 0.02], [out, low], [0.0, high]],
                            own_color * (0.7 + 0.3 * high),
                        )
                    },
                )
            }
            Self::Rock => {
                tufts(kit, [(Vec3::Y * 0.35, vec3(0.46, 0.6, 0.46))].into_iter(), size, WHITE)
            }
            Self::House | Self::Inn => furniture::house(size, own_color, self == Self::Inn),
            Self::Casement => furniture::casement(size),
            Self::Lamppost => furniture::lamppost(size),
            Self::Table => furniture::table(size),
            Self::Chair => furniture::chair(size),
            Self::Bed => furniture::bed(size, own_color),
            Self::Shelf => furniture::shelf(size, own_color),
            Self::Barrel => furniture::barrel(size),
            Self::Boat => furniture::boat(size),
            Self::Figure => furniture::figure(size, own_color),
            Self::Bird => furniture::bird(size),
        }
        .finish()
    }
}

fn direction(radians: f32) -> Vec2 {
    vec2(libm::cosf(radians), libm::sinf(radians))
}

fn ring(i: u8, count: u8) -> Vec3 {
    let out = direction(TAU * f32::from(i) / f32::from(count));
    vec3(out.x, 0.0, out.y)
}

/// From -1 to 1 along each axis, and always the same for one point.
fn jitter(point: Vec3, seed: u64) -> Vec3 {
    let hash =
        xxhash_rust::xxh3::xxh3_64_with_seed(bytemuck::bytes_of(&(point + Vec3::ZERO)), seed)
            .to_le_bytes();
    Vec3::from([0, 1, 2].map(|axis| f32::from(hash[axis]) / 127.5 - 1.0))
}

/// Rough balls of leaves, each with its middle and its radii as shares of `size`.
fn tufts(kit: Kit, balls: impl Iterator<Item = (Vec3, Vec3)>, size: Vec3, color: Vec3) -> Kit {
    let profile =
        [[0.0, -0.9], [0.85, -0.55], [1.0, 0.1], [0.62, 0.72], [0.0, 1.0]].map(Vec2::from);
    balls.zip(0..).fold(kit, |kit, ((middle, radii), seed)| {
        let shade = 0.8 + 0.1 * (seed * 3 % 5) as f32;
        kit.turned(
            6,
            &profile,
            |unit| (middle + (unit + jitter(unit, seed) * 0.14) * radii) * size,
            (color * shade).min(WHITE),
        )
    })
}

fn arch(Vec3 { x: width, y: height, z: depth }: Vec3) -> Kit {
    const STEPS: u8 = 12;
    let (half, pier) = (width / 2.0, (0.14 * width).min(0.3 * height));
    let reach = vec2(half - pier, (half - pier).min((height - pier) * 0.6));
    let shoulder = height - pier - reach.y;
    let inner = (0..=STEPS)
        .map(|i| direction(PI * f32::from(i) / f32::from(STEPS)) * reach + Vec2::Y * shoulder);
    // Three steps go up each side, and six across the top.
    let outer = (0..=STEPS).map(|i| {
        vec2(
            half * ((6.0 - f32::from(i)) / 3.0).clamp(-1.0, 1.0),
            height - (height - shoulder) * f32::from(3u8.saturating_sub(i.min(STEPS - i))) / 3.0,
        )
    });
    let footed =
        |x: f32, head: Vec<Vec2>| [vec![Vec2::X * x], head, vec![Vec2::NEG_X * x]].concat();
    let (inner, outer) = (footed(reach.x, inner.collect()), footed(half, outer.collect()));
    let stones = Vec::from_iter(
        (1..inner.len()).map(|i| vec![inner[i - 1], outer[i - 1], outer[i], inner[i]]),
    );
    let wall = Kit::default().prism(
        &stones,
        &Vec::from_iter(outer.iter().chain(inner.iter().rev()).copied()),
        depth,
        |p| p,
        WHITE,
    );
    let impost = |kit: Kit, side: f32| {
        kit.block(
            [side * (half - 0.55 * pier), shoulder, 0.0],
            [1.08 * pier, 0.3 * pier, depth + 0.2 * pier],
            WHITE,
        )
    };
    [-1.0, 1.0].into_iter().fold(wall, impost)
}

fn railing(Vec3 { x: length, y: height, z: depth }: Vec3) -> Kit {
    let (bays, span) =
        ((length / 0.4).round().clamp(1.0, MAX_PARTS) as u16, length - depth.min(length / 2.0));
    let upright = |kit: Kit, i: u16| {
        let [side, tall] =
            if i == 0 || i == bays { [depth, height] } else { [0.4 * depth, 0.85 * height] };
        kit.block(
            [span * (f32::from(i) / f32::from(bays) - 0.5), tall / 2.0, 0.0],
            [side, tall, side],
            WHITE,
        )
    };
    let rail = |kit: Kit, level: f32| {
        kit.block([0.0, level * height, 0.0], [span, 0.1 * height, 0.75 * depth], WHITE)
    };
    (0..=bays).fold([0.12, 0.87].into_iter().fold(Kit::default(), rail), upright)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_piece_is_solid_at_any_proportions() {
        for &piece in Piece::ALL {
            for size in [piece.usual_size(), vec3(20.0, 1.0, 3.0), vec3(0.5, 9.0, 0.5)] {
                let mesh = piece.mesh(size, LEAF);
                assert!(
                    !mesh.has_sheets() && mesh.surface().count() == mesh.triangles.len(),
                    "{piece:?} {size}"
                );
                assert!(mesh.volume() > 0.0, "{piece:?} {size}");
            }
        }
    }
}
