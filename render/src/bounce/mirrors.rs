//! Pictures of all that is around the larger metal things, for them to mirror.

use glam::{Vec2, Vec3, Vec4};

/// As `probes.wgsl` has them.
pub(crate) const MIRRORS: usize = 8;
pub(super) const SIDE: usize = 96;

/// What a ray that hits nothing has for its patch.
pub(super) const SKY: u32 = u32::MAX;

pub(super) struct Mirror {
    /// Its middle, and how far from there it is used.
    pub sphere: Vec4,
    /// For each texel the patch that it shows, and how much brighter than that the very spot is.
    pub texels: Vec<(u32, Vec3)>,
}

/// The way that a texel looks: the square is an octahedron, with straight up in its middle.
pub(super) fn way(texel: usize) -> Vec3 {
    let folded =
        Vec2::new((texel % SIDE) as f32, (texel / SIDE) as f32) / (SIDE - 1) as f32 * 2.0 - 1.0;
    let height = 1.0 - folded.abs().element_sum();
    let flat = if height < 0.0 {
        (1.0 - Vec2::new(folded.y, folded.x).abs()) * folded.signum()
    } else {
        folded
    };
    Vec3::new(flat.x, height, flat.y).normalize()
}

impl Mirror {
    /// A sharp one and a blurred one, from what each patch shows. Alpha is the share of the sky.
    pub(super) fn pictures(&self, shown: &[Vec4]) -> [Vec<Vec4>; 2] {
        const BLUR: isize = 5;
        let texel = |&(patch, tint): &(u32, Vec3)| {
            if patch == SKY { Vec4::W } else { shown[patch as usize] * tint.extend(0.0) }
        };
        let sharp = Vec::from_iter(self.texels.iter().map(texel));
        let blurred = |picture: &[Vec4], stride: usize| {
            let mean = |i: usize| {
                let own = i / stride % SIDE;
                let near = (-BLUR..=BLUR).map(|step| own.saturating_add_signed(step).min(SIDE - 1));
                near.map(|other| picture[i - own * stride + other * stride]).sum::<Vec4>()
                    / (2 * BLUR + 1) as f32
            };
            Vec::from_iter((0..picture.len()).map(mean))
        };
        let soft = blurred(&blurred(&sharp, 1), SIDE);
        [sharp, soft]
    }
}
