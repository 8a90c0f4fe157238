//! The lamps' shadow maps: six faces for each, which are drawn again only when what they show has moved.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::drawable::Drawable;
use crate::gpu::Gpu;
use crate::lighting::{Shine, hash};
use crate::pipelines::DEPTH;
use crate::scene::Layer;
use crate::{Quality, Size};

/// The nearest lamps have large maps, and the next have ones of a quarter of their side.
const LARGE: u32 = 6;
const SMALL: u32 = 32;
/// As `lighting.wgsl` has them.
const NEAR: f32 = 0.05;
const FACE: f32 = 0.92;

/// A face that is to be drawn.
pub(crate) struct Face<'a> {
    pub corner: UVec2,
    pub side: u32,
    pub clip_from_world: Mat4,
    pub casters: Vec<&'a Drawable>,
}

/// A row of six faces.
struct Slot {
    corner: UVec2,
    side: u32,
    /// Which lamp of which light it was last for.
    owner: u64,
    /// What each face shows.
    stamps: [u64; 6],
    last_turn: u64,
}

pub(super) struct Atlas {
    /// One texel, until a lamp has shadows.
    pub view: wgpu::TextureView,
    size: Size,
    slots: Vec<Slot>,
    turn: u64,
}

impl Atlas {
    pub(super) fn new(gpu: &Gpu, quality: Quality) -> Self {
        let side = quality.lamp_shadow_size().min(gpu.max_size() / 8);
        let slot = |corner, side| Slot { corner, side, owner: 0, stamps: [0; 6], last_turn: 0 };
        let large = (0..LARGE).map(|i| slot(UVec2::new(0, i * side), side));
        let small =
            (0..SMALL).map(|i| slot(UVec2::new(i % 4 * 6, 4 * LARGE + i / 4) * side / 4, side / 4));
        Self {
            view: gpu.texture(
                Size { width: 1, height: 1 },
                DEPTH,
                1,
                wgpu::TextureUsages::TEXTURE_BINDING,
            ),
            size: Size { width: 6 * side, height: (LARGE + SMALL / 16) * side },
            slots: large.chain(small).collect(),
            turn: 0,
        }
    }

    /// Says where each lamp's faces are, and which of those are out of date.
    pub(super) fn assign<'a>(
        &mut self,
        lamps: &[Shine],
        layer: &'a Layer,
        gpu: &Gpu,
    ) -> (Vec<Vec4>, Vec<Face<'a>>) {
        let (mut places, mut stale) = (vec![Vec4::ZERO; lamps.len()], Vec::new());
        let mut shadowed =
            lamps.iter().zip(&mut places).filter(|(lamp, _)| lamp.shadows).peekable();
        if shadowed.peek().is_some() && self.view.texture().width() == 1 {
            self.view = gpu.texture(self.size, DEPTH, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        }
        self.turn += 1;
        let (large, small) = self.slots.split_at_mut(LARGE as usize);
        for slots in [large, small] {
            let owner = |lamp: &Shine| {
                hash((
                    bytemuck::bytes_of(&lamp.pose.position.extend(lamp.range)),
                    layer.light.casters,
                ))
            };
            let wanted = Vec::from_iter(
                shadowed.by_ref().take(slots.len()).map(|(lamp, place)| (owner(lamp), lamp, place)),
            );
            let kept = slots
                .iter_mut()
                .filter(|slot| wanted.iter().any(|(owner, ..)| *owner == slot.owner));
            kept.for_each(|slot| slot.last_turn = self.turn);
            for (owner, lamp, place) in wanted {
                let Some(slot) =
                    slots.iter_mut().min_by_key(|slot| (slot.owner != owner, slot.last_turn))
                else {
                    continue;
                };
                (slot.owner, slot.last_turn) = (owner, self.turn);
                *place = Vec4::from((
                    slot.corner.as_vec2() / self.size.pixels(),
                    Vec2::splat(slot.side as f32) / self.size.pixels(),
                ));
                stale.extend(slot.refresh(lamp, layer));
            }
        }
        (places, stale)
    }
}

impl Slot {
    fn refresh<'a>(&mut self, lamp: &Shine, layer: &'a Layer) -> Vec<Face<'a>> {
        let place = lamp.pose.position - layer.view.eye.position;
        let near = Vec::from_iter(
            layer.casters.iter().filter(|caster| caster.distance(place) < lamp.range),
        );
        let face = |index: usize| {
            let clip_from_world = clip_from_lamp(index) * Mat4::from_translation(-place);
            let casters = Vec::from_iter(
                near.iter().copied().filter(|caster| caster.may_show(&clip_from_world)),
            );
            let stamp =
                casters.iter().fold(self.owner, |sum, caster| sum.wrapping_add(hash(caster.stamp)));
            let corner = self.corner + UVec2::X * self.side * index as u32;
            (std::mem::replace(&mut self.stamps[index], stamp) != stamp).then_some(Face {
                corner,
                side: self.side,
                clip_from_world,
                casters,
            })
        };
        (0..6).filter_map(face).collect()
    }
}

/// The faces look along each axis and against it, with the next two axes across and up.
fn clip_from_lamp(face: usize) -> Mat4 {
    let axis = |offset: usize| Vec3::AXES[(face / 2 + offset) % 3];
    let ahead = axis(0) * if face.is_multiple_of(2) { 1.0 } else { -1.0 };
    Mat4::from_cols(
        (axis(1) * FACE).extend(0.0),
        (axis(2) * FACE).extend(0.0),
        ahead.extend(-NEAR),
        ahead.extend(0.0),
    )
    .transpose()
}
