//! Where the probes stand: in rows that are close where the scenery has detail, and far apart over open ground.

use glam::{IVec3, UVec3, Vec3};

/// The most along one axis, and in all.
pub(crate) const MAX_ALONG: usize = 64;
const MAX_PROBES: usize = 12_000;
/// The least distance between them, in metres.
const CLOSEST: f32 = 0.7;

/// The coordinates along each axis, of which there are at least two.
#[derive(Clone)]
pub(crate) struct Lattice([Vec<f32>; 3]);

impl Lattice {
    pub(super) fn around(points: &[Vec3]) -> Self {
        let details = [0, 1, 2].map(|axis| {
            let mut all =
                Vec::from_iter(points.iter().map(|point| point[axis]).filter(|x| x.abs() < 1e7));
            all.sort_by(f32::total_cmp);
            if all.is_empty() { vec![0.0] } else { all }
        });
        let mut spacing = [CLOSEST; 3];
        loop {
            let lattice = Self([0, 1, 2].map(|axis| rows(&details[axis], spacing[axis])));
            let size = lattice.size();
            match size.max_element() as usize > MAX_ALONG {
                true => spacing[size.max_position()] *= 1.15,
                false if size.element_product() as usize > MAX_PROBES => {
                    spacing = spacing.map(|it| it * 1.1)
                }
                false => return lattice,
            }
        }
    }

    pub(crate) fn size(&self) -> UVec3 {
        UVec3::from(self.0.each_ref().map(|rows| rows.len() as u32))
    }

    /// The coordinate of this index on each axis, or its last.
    pub(crate) fn along(&self, index: usize) -> Vec3 {
        Vec3::from(self.0.each_ref().map(|rows| rows[index.min(rows.len() - 1)]))
    }

    pub(super) fn place(&self, at: IVec3) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.0[axis][at[axis] as usize]))
    }

    /// That of a probe, if there is one there.
    pub(super) fn index(&self, at: IVec3) -> Option<usize> {
        let size = self.size().as_ivec3();
        (at.cmpge(IVec3::ZERO).all() && at.cmplt(size).all())
            .then(|| ((at.z * size.y + at.y) * size.x + at.x) as usize)
    }

    /// The inverse of [`Self::index`].
    pub(super) fn at(&self, index: usize) -> IVec3 {
        let (size, index) = (self.size().as_ivec3(), index as i32);
        IVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y))
    }

    /// The lowest corner of the cell that a point is in, or is nearest to.
    pub(super) fn cell(&self, point: Vec3) -> IVec3 {
        IVec3::from([0, 1, 2].map(|axis| {
            let rows = &self.0[axis];
            rows.partition_point(|&row| row <= point[axis]).clamp(1, rows.len() - 1) as i32 - 1
        }))
    }
}

/// They start at an odd distance before the first detail, so that none lies in a wall at a round number.
fn rows(details: &[f32], spacing: f32) -> Vec<f32> {
    /// The ends of something that reaches so far past all else are those of the ground.
    const OUTSKIRTS: f32 = 20.0;
    let (first, last) = (details[0], details[details.len() - 1]);
    let inner = details.partition_point(|&x| x < first + OUTSKIRTS)
        ..details.partition_point(|&x| x <= last - OUTSKIRTS);
    let is_ground = !inner.is_empty()
        && details[..inner.start].iter().all(|&x| x < first + 1.0)
        && details[inner.end..].iter().all(|&x| x > last - 1.0);
    let details = if is_ground { &details[inner] } else { details };
    let (mut rows, end) = (vec![first - 0.437 * spacing], last + 0.3 * spacing);
    while let Some(&last) = rows.last().filter(|&&last| last < end && rows.len() <= MAX_ALONG) {
        let next = details.partition_point(|&detail| detail < last);
        let nearest = details[next.saturating_sub(1)..details.len().min(next + 1)]
            .iter()
            .map(|detail| (detail - last).abs());
        let open = (nearest.fold(f32::MAX, f32::min) - 3.0).max(0.0);
        rows.push((last + spacing + 0.6 * open).max(last.next_up()));
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hut_on_a_plain_has_its_probes_close_together() {
        let lattice = Lattice::around(&[
            Vec3::new(-500.0, -1.0, -500.0),
            Vec3::new(500.0, 0.0, 500.0),
            Vec3::ZERO,
            Vec3::splat(4.0),
        ]);
        let cell = lattice.cell(Vec3::splat(2.0));
        assert!((lattice.place(cell + 1) - lattice.place(cell)).max_element() < 1.3);
        assert!(
            lattice.size().element_product() as usize <= MAX_PROBES
                && lattice.along(MAX_ALONG).x > 500.0
        );
    }
}
