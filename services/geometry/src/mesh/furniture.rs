//! The pieces that make a place look lived in. Each stands on its origin, and has its front towards +Z.

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::Kit;

const WHITE: Vec3 = Vec3::ONE;
const WOOD: Vec3 = vec3(0.26, 0.14, 0.07);
const LINEN: Vec3 = vec3(0.9, 0.87, 0.8);
const TILES: Vec3 = vec3(0.42, 0.13, 0.07);
const GLASS: Vec3 = vec3(0.05, 0.1, 0.16);
const SKIN: Vec3 = vec3(0.75, 0.5, 0.34);
const BINDINGS: [Vec3; 5] = [
    vec3(0.45, 0.06, 0.05),
    vec3(0.05, 0.16, 0.32),
    vec3(0.65, 0.45, 0.12),
    vec3(0.07, 0.24, 0.12),
    vec3(0.7, 0.62, 0.48),
];
const SIDES: [f32; 2] = [-1.0, 1.0];
/// The most windows, shelves or books in a row.
const MAX_IN_A_ROW: f32 = 24.0;

/// A kit whose measures are shares of a size.
struct Joiner {
    kit: Kit,
    size: Vec3,
}

impl Joiner {
    fn of(size: Vec3) -> Self {
        Self { kit: Kit::default(), size }
    }

    fn block(self, center: [f32; 3], size: [f32; 3], color: Vec3) -> Self {
        let [center, size] =
            [center, size].map(|shares| (Vec3::from(shares) * self.size).to_array());
        Self { kit: self.kit.block(center, size, color), ..self }
    }

    fn turned(self, sides: u8, profile: &[[f32; 2]], color: Vec3) -> Self {
        let (profile, size) = (Vec::from_iter(profile.iter().copied().map(Vec2::from)), self.size);
        Self { kit: self.kit.turned(sides, &profile, |unit| unit * size, color), size }
    }

    fn legs(self, [x, z]: [f32; 2], size: [f32; 3], color: Vec3) -> Self {
        let corners = SIDES.into_iter().flat_map(|side| SIDES.map(|end| [side * x, end * z]));
        corners.fold(self, |it, [x, z]| it.block([x, size[1] / 2.0, z], size, color))
    }

    /// The thickness of a leg along each axis, for one of some metres.
    fn thickness(&self, metres: f32) -> [f32; 2] {
        [self.size.x, self.size.z].map(|side| (metres / side).min(0.14))
    }
}

/// The middles of as many equal parts of a length as are about `each` long, from -0.5 to 0.5.
fn row(length: f32, each: f32) -> impl Iterator<Item = f32> + Clone {
    let count = (length / each).round().clamp(1.0, MAX_IN_A_ROW);
    (0..count as u8).map(move |i| (f32::from(i) + 0.5) / count - 0.5)
}

pub(super) fn table(size: Vec3) -> Kit {
    let table = Joiner::of(size).block([0.0, 0.965, 0.0], [1.0, 0.07, 1.0], WHITE);
    let [x, z] = table.thickness(0.11 * size.y);
    let table = table.block([0.0, 0.89, 0.0], [1.0 - 1.5 * x, 0.1, 1.0 - 1.5 * z], WHITE * 0.8);
    table.legs([0.5 - x, 0.5 - z], [x, 0.95, z], WHITE * 0.8).kit
}

pub(super) fn chair(size: Vec3) -> Kit {
    let chair = Joiner::of(size).block([0.0, 0.47, 0.0], [1.0, 0.06, 1.0], WHITE);
    let [x, z] = chair.thickness(0.06 * size.y);
    let chair = chair.legs([0.5 - x, 0.5 - z], [x, 0.46, z], WHITE * 0.8);
    let post = |it: Joiner, side: f32| {
        it.block([side * (0.5 - x), 0.74, z - 0.5], [0.9 * x, 0.52, 0.9 * z], WHITE * 0.8)
    };
    let slat = |it: Joiner, y| it.block([0.0, y, 1.4 * z - 0.5], [0.99, 0.12, 0.5 * z], WHITE);
    [0.7, 0.9].into_iter().fold(SIDES.into_iter().fold(chair, post), slat).kit
}

pub(super) fn bed(size: Vec3, quilt: Vec3) -> Kit {
    Joiner::of(size)
        .block([0.0, 0.5, -0.48], [1.0, 1.0, 0.04], WOOD)
        .block([0.0, 0.33, 0.48], [1.0, 0.66, 0.04], WOOD)
        .block([0.0, 0.34, 0.0], [0.92, 0.3, 0.95], LINEN)
        .block([0.0, 0.39, 0.13], [0.98, 0.32, 0.65], quilt)
        .block([0.0, 0.53, -0.35], [0.6, 0.12, 0.17], LINEN)
        .kit
}

pub(super) fn shelf(size: Vec3, wood: Vec3) -> Kit {
    let mut shelf = Joiner::of(size).block([0.0, 0.495, -0.44], [0.98, 0.98, 0.08], wood * 0.5);
    let [side, _] = shelf.thickness(0.05);
    shelf = SIDES
        .into_iter()
        .fold(shelf, |it, x| it.block([x * (0.5 - side / 2.0), 0.5, 0.0], [side, 1.0, 1.0], wood));
    let gap = 1.0 / row(size.y, 0.45).count() as f32;
    shelf = shelf.block([0.0, 0.995 - 0.04 * gap, 0.0], [0.99, 0.08 * gap, 0.98], wood);
    for (middle, tier) in row(size.y, 0.45).zip(0..) {
        let floor = middle + 0.5 - gap / 2.0;
        shelf = shelf.block([0.0, floor + 0.06 * gap, 0.0], [0.99, 0.08 * gap, 0.98], wood);
        let width = 0.8 / row(size.x, 0.22).count() as f32;
        for (x, i) in row(size.x, 0.22).zip(3 * tier..).filter(|(_, i)| i * 5 % 7 != 3) {
            let height = gap * (0.55 + 0.06 * (i * 3 % 5) as f32);
            let center = [0.86 * x, floor + 0.08 * gap + height / 2.0, 0.0];
            shelf = shelf.block(center, [width, height, 0.7], BINDINGS[i * 2 % 5]);
        }
    }
    shelf.kit
}

pub(super) fn barrel(size: Vec3) -> Kit {
    let staves = [[0.0, 0.0], [0.39, 0.0], [0.49, 0.33], [0.49, 0.67], [0.39, 1.0], [0.0, 1.0]];
    let hoop = |it: Joiner, y: f32| {
        it.turned(10, &[[0.0, y], [0.48, y], [0.48, y + 0.06], [0.0, y + 0.06]], WHITE * 0.25)
    };
    [0.17, 0.77].into_iter().fold(Joiner::of(size).turned(10, &staves, WHITE), hoop).kit
}

pub(super) fn boat(size: Vec3) -> Kit {
    let hull = [[0.0, 0.0], [0.36, 0.06], [0.5, 1.0], [0.45, 1.0], [0.35, 0.45], [0.0, 0.45]];
    let seat =
        |it: Joiner, z: f32| it.block([0.14 * z, 0.78, 0.0], [0.07, 0.07, 0.74], LINEN * 0.6);
    SIDES.into_iter().fold(Joiner::of(size).turned(8, &hull, WHITE), seat).kit
}

/// Somebody in a long coat. The head goes by the width, so a short one is a child.
pub(super) fn figure(size: Vec3, coat: Vec3) -> Kit {
    let head = (0.56 * size.x / size.y).min(0.4);
    let (neck, up) = (1.0 - head, |share: f32| 1.0 - head + head * share);
    let cloth = [[0.0, 0.2], [0.5, 0.2], [0.37, 0.6], [0.4, 0.9], [0.16, 1.02], [0.0, 1.02]];
    let face = [[0.0, up(0.0)], [0.2, up(0.14)], [0.27, up(0.45)], [0.22, up(0.8)], [0.0, up(0.9)]];
    let hair = [[0.0, up(0.62)], [0.3, up(0.62)], [0.23, up(0.9)], [0.0, 1.0]];
    let limbs = |it: Joiner, side: f32| {
        it.block([0.16 * side, 0.11 * neck, 0.0], [0.2, 0.22 * neck, 0.3], Kit::INK)
            .block([0.42 * side, 0.68 * neck, 0.04], [0.16, 0.42 * neck, 0.22], coat * 0.8)
            .block([0.1 * side, up(0.48), 0.24], [0.05, 0.1 * head, 0.05], Kit::INK)
    };
    let body = Joiner::of(size).turned(8, &cloth.map(|[out, y]| [out, y * neck]), coat);
    SIDES.into_iter().fold(body.turned(8, &face, SKIN).turned(8, &hair, WOOD * 0.5), limbs).kit
}

/// A folded paper crane.
pub(super) fn bird(size: Vec3) -> Kit {
    let fold = |kit: Kit, corners: [Vec2; 3], depth, turn: Quat, shade: f32| {
        kit.prism(&[corners.into()], &corners, depth, |p| turn * p * size, WHITE * shade)
    };
    let along = Quat::from_rotation_y(-std::f32::consts::FRAC_PI_2);
    let body = [
        ([vec2(-0.22, 0.0), vec2(0.22, 0.0), vec2(0.0, 0.45)], 0.12),
        ([vec2(0.08, 0.02), vec2(0.24, 0.04), vec2(0.38, 0.9)], 0.05),
        ([vec2(0.34, 0.76), vec2(0.5, 0.68), vec2(0.38, 0.91)], 0.04),
        ([vec2(-0.24, 0.04), vec2(-0.08, 0.02), vec2(-0.5, 1.0)], 0.05),
    ];
    let body = body
        .into_iter()
        .fold(Kit::default(), |kit, (corners, depth)| fold(kit, corners, depth, along, 1.0));
    let wing = [vec2(-0.2, 0.2), vec2(0.2, 0.2), vec2(-0.05, 0.78)];
    let raised = |kit, side: f32| {
        let lean = Quat::from_rotation_z(0.69 * side) * along;
        fold(kit, wing.map(|corner| corner - Vec2::Y * 0.1), 0.02, lean, 0.85)
    };
    SIDES.into_iter().fold(body, raised)
}

/// Its door is on its +Z side, and its ridge runs along X.
pub(super) fn house(size: Vec3, walls: Vec3, is_lit: bool) -> Kit {
    let eaves = size.y - (0.38 * size.z).min(0.4 * size.y);
    let (body, unit) = (vec3(0.92 * size.x, eaves, 0.88 * size.z), (eaves / 2.6).min(1.0));
    let gable = [vec2(-0.5, eaves - 0.04), vec2(0.5, eaves - 0.04), vec2(0.0, size.y)];
    let mut kit = Kit::default()
        .block([0.0, eaves / 2.0, 0.0], body.into(), walls)
        .prism(&[gable.into()], &gable, size.x, |p| vec3(p.z, p.y, -p.x * size.z), TILES)
        .block(
            [0.28 * size.x, size.y - 0.7 * unit, -0.15 * size.z],
            [0.5 * unit, 1.4 * unit, 0.5 * unit],
            walls * 0.7,
        );
    for (across, out) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
        let (width, depth) = (body.dot(across), body.dot(out));
        let places = row(eaves, 2.7).flat_map(|y| row(width, 1.9 * unit).map(move |x| (x, y)));
        for (i, (x, y)) in places.enumerate() {
            // Each goes through the house, and so shows on two sides.
            let center = across * x * width + Vec3::Y * ((y + 0.5) * eaves + 0.2 * unit);
            let through = |wide: f32, high: f32, proud: f32| {
                ((across * wide + Vec3::Y * high) * unit + out * (depth + proud)).to_array()
            };
            kit = if i == 0 && out == Vec3::Z {
                let door = center.with_y(1.04 * unit) + Vec3::Z * depth / 2.0;
                kit.block(door.into(), [unit, 2.06 * unit, 0.12 * unit], WOOD)
            } else if is_lit && i % 3 != 2 {
                kit.block(center.into(), through(0.86, 1.16, 0.06), WOOD)
                    .glowing(center, through(0.66, 0.96, 0.1).into())
            } else {
                kit.block(center.into(), through(0.86, 1.16, 0.06), LINEN).block(
                    center.into(),
                    through(0.66, 0.96, 0.1),
                    GLASS,
                )
            };
        }
    }
    kit
}

/// A wall with a window of four open panes.
pub(super) fn casement(size: Vec3) -> Kit {
    let jamb = |it: Joiner, side: f32| it.block([0.375 * side, 0.5, 0.0], [0.25, 1.0, 1.0], WHITE);
    SIDES
        .into_iter()
        .fold(Joiner::of(size), jamb)
        .block([0.0, 0.14, 0.0], [0.6, 0.278, 0.99], WHITE)
        .block([0.0, 0.9, 0.0], [0.6, 0.198, 0.99], WHITE)
        .block([0.0, 0.28, 0.0], [0.56, 0.02, 1.3], WHITE * 0.5)
        .block([0.0, 0.54, 0.0], [0.025, 0.56, 0.3], WHITE * 0.5)
        .block([0.0, 0.58, 0.0], [0.54, 0.018, 0.25], WHITE * 0.5)
        .kit
}

/// Its lantern glows, and lights nothing.
pub(super) fn lamppost(size: Vec3) -> Kit {
    let post = [[0.0, 0.0], [0.32, 0.0], [0.13, 0.14], [0.09, 0.8], [0.36, 0.82], [0.0, 0.825]];
    let hood = [[0.0, 0.93], [0.5, 0.93], [0.0, 1.0]];
    let iron = Joiner::of(size).turned(6, &post, Kit::INK).turned(6, &hood, Kit::INK);
    iron.kit.glowing(Vec3::Y * 0.877 * size.y, vec3(0.48, 0.12, 0.48) * size)
}
