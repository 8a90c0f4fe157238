//! A projection's image, ready to be drawn on a layer.

use glam::{Mat4, Quat};

use crate::drawable::Drawable;
use crate::scene::View;
use crate::uniforms::DecalUniform;

#[derive(Clone)]
pub(crate) struct Decal {
    /// Of its two pictures.
    pub stamp: u64,
    pub binding: wgpu::BindGroup,
    pub buffer: wgpu::Buffer,
    /// How much of red, green and blue it throws.
    pub channels: wgpu::Color,
    pub view: View,
    pub uniform: DecalUniform,
    /// What its binding has: the pictures, and how far each surface is.
    pub views: [wgpu::TextureView; 3],
}

impl Decal {
    /// For a layer that is seen from `eye`, and is turned in the world.
    pub(crate) fn uniform(&self, eye: glam::Vec3, world_from_own: Quat) -> DecalUniform {
        let offset = self.view.eye.position - eye;
        let world_from_own = Mat4::from_quat(world_from_own);
        DecalUniform {
            clip_from_own: self.view.clip_from_world()
                * Mat4::from_translation(-offset)
                * world_from_own,
            source: world_from_own
                .transpose()
                .transform_vector3(offset)
                .extend(self.uniform.source.w),
            ..self.uniform
        }
    }
}

impl DecalUniform {
    /// Whether the image may reach a drawable of the layer that this is for.
    pub(crate) fn may_reach(&self, drawable: &Drawable) -> bool {
        let distance =
            |corner| (self.clip_from_own * drawable.pose.transform(corner).extend(1.0)).w;
        drawable.may_show(&self.clip_from_own)
            && drawable.bounds.corners().into_iter().any(|corner| distance(corner) <= self.range.y)
    }
}
