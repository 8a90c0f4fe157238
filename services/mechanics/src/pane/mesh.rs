//! A pane's mesh, its mask of cracks, and its shards.
//!
//! The mask is the texture of the pane's two faces and of a sheet between them, so cuts, photos and
//! rewinds need to know nothing of cracks. Each of the three has a band of it to itself.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use image::{GrayAlphaImage, LumaA};
use tintype_kernel::Blobs;

use tintype_world::mesh::{Corner, Material, Mesh, Soup, Texture, Wrap, cube_faces, sides};

const THICKNESS: f32 = 0.06;
const LAYERS: u32 = 3;
/// The longer side of one layer, in pixels.
const RESOLUTION: f32 = 512.0;
const EDGE: Vec4 = Vec4::new(0.35, 0.7, 0.72, 1.0);
/// The material that has the mask.
const MASKED: u16 = 1;

/// Clear glass about the origin, which faces along Z.
pub(super) fn pane(size: Vec2, blobs: &Blobs) -> Mesh {
    let (mut soup, extent) = (Soup::default(), size.extend(THICKNESS));
    let corner = |unit: Vec3| {
        let layer = (0.5 - unit.z) * (LAYERS - 1) as f32;
        Corner {
            uv: Vec2::new(unit.x + 0.5, (layer + 0.5 - unit.y) / LAYERS as f32),
            ..Corner::at(unit * extent)
        }
    };
    for (i, face) in cube_faces().enumerate() {
        soup.polygon(&face.map(corner), if i < 2 { MASKED } else { 0 });
        if i == 0 {
            soup.polygon(&face.map(|unit| corner(unit * Vec3::new(0.998, 0.998, 0.0))), MASKED);
        }
    }
    let masked = Material {
        color: Vec4::new(0.75, 0.92, 0.95, 1.0),
        glow: Vec3::splat(0.12),
        alpha_cutoff: Some(0.3),
        double_sided: true,
        wrap: [Wrap::Clamp; 2],
        ..Material::default()
    };
    let mut mesh = soup.finish(vec![Material { color: EDGE, ..Material::default() }, masked]);
    mesh.fill_with(0);
    cracked(&mesh, size, &[], blobs)
}

/// What is left of a pane, with the mask of these cracks: each an X, a Y and a turn.
pub(super) fn cracked(pane: &Mesh, size: Vec2, cracks: &[Vec3], blobs: &Blobs) -> Mesh {
    let mut mask = Mask::new(size);
    cracks.iter().for_each(|crack| mask.crack(crack.truncate(), crack.z));
    let mut mesh = pane.clone();
    if let Some(material) = mesh.materials_mut().get_mut(usize::from(MASKED)) {
        material.texture = Some(blobs.put(Texture::of(&mask.image.into())));
    }
    mesh
}

struct Mask {
    image: GrayAlphaImage,
    size: Vec2,
    /// Of one layer.
    pixels: Vec2,
}

impl Mask {
    /// With a rim and two glints, so that clear glass can be seen.
    fn new(size: Vec2) -> Self {
        let pixels = (size / size.max_element() * RESOLUTION).ceil().max(Vec2::splat(8.0));
        let image =
            GrayAlphaImage::from_pixel(pixels.x as u32, pixels.y as u32 * LAYERS, LumaA([255, 0]));
        let (mut mask, half, unit) = (Self { image, size, pixels }, size / 2.0, size.min_element());
        let corners = [-half, half.with_x(-half.x), half, half.with_y(-half.y)];
        for (layer, i) in (0..LAYERS).flat_map(|layer| (0..4).map(move |i| (layer, i))) {
            mask.stroke(layer, [corners[i], corners[(i + 1) % 4]], 0.03, 200);
        }
        for (corner, inwards) in
            [(corners[1], Vec2::new(1.0, -1.0)), (corners[3], Vec2::new(-1.0, 1.0))]
        {
            for (depth, length, width) in [(0.17, 0.1, 0.012), (0.22, 0.06, 0.005)] {
                let middle = corner + inwards * unit * depth;
                mask.stroke(0, [middle - unit * length, middle + unit * length], unit * width, 255);
            }
        }
        mask
    }

    /// A star with rings. The deeper layers have less of it, and are darker.
    fn crack(&mut self, centre: Vec2, turn: f32) {
        const RAYS: u8 = 9;
        let (reach, mut dice) = (
            (self.size.min_element() * 0.4).min(0.7),
            fastrand::Rng::with_seed(turn.to_bits().into()),
        );
        let rays = Vec::from_iter((0..RAYS).map(|ray| {
            let (angle, length) =
                (turn + TAU * f32::from(ray) / f32::from(RAYS), reach * (0.55 + 0.45 * dice.f32()));
            [0.0, 0.14, 0.36, 0.65, 1.0].map(|share| {
                let (sin, cos) = libm::sincosf(angle + 0.4 * (dice.f32() - 0.5));
                centre + Vec2::new(cos, sin) * length * share
            })
        }));
        for (layer, joints, shade) in [(0, 5, 255), (1, 4, 170), (2, 3, 110)] {
            for (ray, next) in rays.iter().zip(rays.iter().cycle().skip(1)) {
                ray[..joints]
                    .windows(2)
                    .for_each(|pair| self.stroke(layer, [pair[0], pair[1]], 0.004, shade));
                (1..joints - 2)
                    .for_each(|ring| self.stroke(layer, [ray[ring], next[ring]], 0.003, shade));
            }
        }
    }

    /// A line between two places on the pane. `radius` is in metres too.
    fn stroke(&mut self, layer: u32, ends: [Vec2; 2], radius: f32, shade: u8) {
        let [a, b] = ends.map(|end| (end / self.size * Vec2::new(1.0, -1.0) + 0.5) * self.pixels);
        let radius = (radius * RESOLUTION / self.size.max_element()).max(0.8);
        let [low, high] = [a.min(b) - radius - 1.0, a.max(b) + radius + 2.0]
            .map(|corner| corner.clamp(Vec2::ZERO, self.pixels).as_uvec2());
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let point = Vec2::new(x as f32, y as f32) + 0.5;
            let nearest = a.lerp(
                b,
                ((point - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0),
            );
            let cover = ((radius + 0.5 - point.distance(nearest)).clamp(0.0, 1.0) * 255.0) as u8;
            let pixel = self.image.get_pixel_mut(x, y + layer * self.pixels.y as u32);
            if cover > pixel[1] {
                *pixel = LumaA([shade, cover]);
            }
        }
    }
}

/// Splinters around a spot, where cuts have left glass.
pub(super) fn shards(pane: &Mesh, spot: Vec2) -> Vec<Mesh> {
    let (min, max) = (pane.bounds().min.truncate(), pane.bounds().max.truncate());
    let spot = spot.max(min.lerp(max, 0.2)).min(min.lerp(max, 0.8));
    let rim = [
        [0.0, 0.0],
        [0.45, 0.0],
        [1.0, 0.0],
        [1.0, 0.55],
        [1.0, 1.0],
        [0.6, 1.0],
        [0.0, 1.0],
        [0.0, 0.4],
    ]
    .map(|share| min + (max - min) * Vec2::from(share));
    let outlines = rim.iter().zip(rim.iter().cycle().skip(1)).flat_map(|(&a, &b)| {
        let [c, d] = [spot.lerp(a, 0.45), spot.lerp(b, 0.6)];
        [[spot, c, d], [c, a, d], [d, a, b]]
    });
    let is_glass = |point: Vec2| {
        pane.surface().any(|triangle| {
            sides(pane.positions(triangle).map(Vec3::truncate))
                .iter()
                .all(|&[a, b]| (b - a).perp_dot(point - a) > 0.0)
        })
    };
    let prism = |outline: [Vec2; 3]| {
        let middle = outline.iter().sum::<Vec2>() / 3.0;
        // A little smaller than their share, so that they do not jam in the frame.
        let at = |z: f32| move |point: Vec2| Corner::at(middle.lerp(point, 0.85).extend(z));
        let (front, back, mut soup) = (at(0.012), at(-0.012), Soup::default());
        soup.triangle(outline.map(front), 0);
        soup.triangle([2, 1, 0].map(|i| back(outline[i])), 0);
        sides(outline)
            .into_iter()
            .for_each(|[a, b]| soup.polygon(&[front(a), back(a), back(b), front(b)], 0));
        let material = Material { color: EDGE.lerp(Vec4::ONE, 0.4), ..Material::default() };
        is_glass(middle).then(|| soup.finish(vec![material]))
    };
    outlines.filter_map(prism).collect()
}
