//! Chooses the colour of a cut through a solid whose texture is an atlas.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use image::RgbaImage;
use tintype_kernel::BlobId;

use crate::mesh::{Filling, Mesh};

/// Places in a triangle, as the weights of its corners.
const SAMPLES: [Vec3; 4] = [
    Vec3::splat(1.0 / 3.0),
    Vec3::new(0.6, 0.2, 0.2),
    Vec3::new(0.2, 0.6, 0.2),
    Vec3::new(0.2, 0.2, 0.6),
];

/// Has each show the colour that most of its top and sides have. An underside is seldom seen, and often painted dark.
pub(super) fn colored(mut mesh: Mesh, thumbnails: &BTreeMap<BlobId, RgbaImage>) -> Mesh {
    for index in 0..mesh.shells.len() {
        let Some(filling) = mesh.shells[index].filling.filter(|filling| filling.uv_per_unit == 0.0)
        else {
            continue;
        };
        let map = mesh.materials()[usize::from(filling.material)].color_map();
        let Some((map, image)) = map.and_then(|map| Some((map, thumbnails.get(&map.texture)?)))
        else {
            continue;
        };
        let size = Vec2::new(image.width() as f32, image.height() as f32);

        let mut shades = BTreeMap::<[u8; 3], (f64, Filling)>::new();
        let triangles = &mesh.triangles[mesh.shells[index].triangles.clone()];
        for triangle in
            triangles.iter().filter(|it| it.material == filling.material && !it.is_lid())
        {
            let (area, [a, b, c]) =
                (mesh.area_vector(triangle), triangle.corners.map(|v| mesh.vertices[v as usize]));
            let weight = area.length() * if area.normalize_or_zero().y < -0.7 { 0.1 } else { 1.0 };
            for Vec3 { x, y, z } in SAMPLES {
                let uv = a.uv * x + b.uv * y + c.uv * z;
                let pixel = (map.mapping.transform().transform_point2(uv).fract_gl() * size)
                    .min(size - 1.0);
                let [red, green, blue, _] = image.get_pixel(pixel.x as u32, pixel.y as u32).0;
                let here = Filling {
                    uv,
                    second_uv: a.second_uv * x + b.second_uv * y + c.second_uv * z,
                    color: a.color,
                    ..filling
                };
                shades
                    .entry([red, green, blue].map(|channel| channel / 64))
                    .or_insert((0.0, here))
                    .0 += weight;
            }
        }
        let commonest = shades.into_values().max_by(|a, b| a.0.total_cmp(&b.0));
        mesh.shells[index].filling = Some(commonest.map_or(filling, |(_, filling)| filling));
    }
    mesh
}
