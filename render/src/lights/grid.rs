//! Sorts lamps into cells, so that a point looks only at those that reach it.

use glam::{UVec3, Vec3};
use tintype_services::Bounds;

use crate::Size;
use crate::gpu::Gpu;
use crate::lighting::Shine;

const CELLS: UVec3 = UVec3::new(32, 4, 32);
/// The most in one cell: the brightest there.
const LAMPS_A_CELL: usize = 32;
/// So few share one cell.
const FEW: usize = 6;

pub(super) const TEXTURE: Size = Size { width: 2 * CELLS.x, height: CELLS.y * CELLS.z };

/// It is the box around the lamps. Its outer cells go on without end.
pub(super) struct Grid {
    pub corner: Vec3,
    /// Cells to a metre.
    pub density: Vec3,
    pub size: UVec3,
    /// Each lamp's index and 1, and then zeros.
    cells: Vec<[u8; LAMPS_A_CELL]>,
}

impl Grid {
    pub(super) fn new(lamps: &[Shine]) -> Self {
        let bounds = Bounds::around(lamps.iter().map(|lamp| lamp.pose.position)).grown(1.0);
        let size = if lamps.len() <= FEW {
            UVec3::ONE
        } else {
            (bounds.size() / 2.0).as_uvec3().clamp(UVec3::ONE, CELLS)
        };
        let (corner, density) = (bounds.min, size.as_vec3() / bounds.size());
        let cell_of = |point: Vec3| ((point - corner) * density).as_uvec3().min(size - 1);

        let mut lists = vec![Vec::new(); size.element_product() as usize];
        for (lamp, number) in lamps.iter().zip(1..=u8::MAX) {
            let place = lamp.pose.position;
            let [low, high] = [-lamp.range, lamp.range].map(|reach| cell_of(place + reach));
            let cells = (low.y..=high.y).flat_map(|y| {
                (low.z..=high.z)
                    .flat_map(move |z| (low.x..=high.x).map(move |x| UVec3::new(x, y, z)))
            });
            for cell in cells {
                // All lamps are within the grid, so none is nearer to an outer cell than to its part there.
                let min = corner + cell.as_vec3() / density;
                let distance = Bounds { min, max: min + density.recip() }.distance(place);
                if distance < lamp.range {
                    let brightness = lamp.color.max_element() / (1.0 + distance * distance);
                    lists[((cell.y * size.z + cell.z) * size.x + cell.x) as usize]
                        .push((brightness, number));
                }
            }
        }
        let cell = |mut list: Vec<(f32, u8)>| {
            if list.len() > LAMPS_A_CELL {
                list.select_nth_unstable_by(LAMPS_A_CELL, |a, b| b.0.total_cmp(&a.0));
            }
            std::array::from_fn(|i| list.get(i).map_or(0, |&(_, number)| number))
        };
        Self { corner, density, size, cells: lists.into_iter().map(cell).collect() }
    }

    pub(super) fn write(&self, gpu: &Gpu, texture: &wgpu::TextureView) {
        let bytes_per_row = Some(self.size.x * LAMPS_A_CELL as u32);
        gpu.queue.write_texture(
            texture.texture().as_image_copy(),
            self.cells.as_flattened(),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None },
            Size { width: 2 * self.size.x, height: self.size.y * self.size.z }.extent(),
        );
    }
}

#[cfg(test)]
mod tests {
    use tintype_services::Pose;

    use super::*;

    #[test]
    fn a_cell_has_every_lamp_that_reaches_it_and_few_others() {
        let lamp = |i: u8| Shine {
            pose: Pose::at(Vec3::new(f32::from(i % 15) * 6.0, 3.0, f32::from(i / 15) * 6.0)),
            color: Vec3::ONE,
            range: 5.0,
            cone: [0.0, 1.0],
            shadows: false,
        };
        let lamps = Vec::from_iter((0..225).map(lamp));
        let grid = Grid::new(&lamps);
        for point in (0..2000u16)
            .map(|i| Vec3::new(f32::from(i % 50) * 1.9 - 4.0, 0.0, f32::from(i / 50) * 2.4 - 4.0))
        {
            let cell = ((point - grid.corner) * grid.density).as_uvec3().min(grid.size - 1);
            let listed =
                grid.cells[((cell.y * grid.size.z + cell.z) * grid.size.x + cell.x) as usize];
            let mut reaching = lamps.iter().zip(1..).filter(|(lamp, _)| lamp.share_at(point) > 0.0);
            assert!(
                reaching.all(|(_, number)| listed.contains(&number)) && listed[6] == 0,
                "{point}"
            );
        }
    }
}
