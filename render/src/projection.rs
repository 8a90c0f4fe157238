//! Throws a projection's image onto the first surface that it meets.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{Mat4, Quat, Vec4};
use tintype_kernel::{BlobId, RowId};
use tintype_services::geometry::{Frustum, Keep, Parts};

use tintype_services::photo::Prefab;
use tintype_services::projection::Channel;
use tintype_services::registrar::Stage;
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use crate::assets::Assets;
use crate::decal::Decal;
use crate::draw_list::{Beam, DrawList, Sight};
use crate::drawable::Drawable;
use crate::gpu::driver_error;
use crate::painter::Painter;
use crate::picture_id::PictureId;
use crate::pipelines::DEPTH;
use crate::scene::{Scene, View};
use crate::uniforms::DecalUniform;
use crate::{Frame, RenderError};

impl Painter {
    /// `scene` is the world from the projection's eye, and the `pictures` are with its objects
    /// and without.
    pub(crate) fn decal(
        &mut self,
        beam: &Beam,
        scene: &Scene,
        pictures: [PictureId; 2],
        assets: &mut Assets,
    ) -> Result<Decal, RenderError> {
        let [Some(with), Some(without)] = pictures.map(|id| assets.pictures.get(id)) else {
            return Err(driver_error("a projection's picture is missing"));
        };
        let channel = beam.projection.channel;
        let stamp = with.stamp
            ^ without.stamp.rotate_left(17)
            ^ channel.map_or(0, |channel| channel as u64 + 1);
        if assets.decals.get(pictures[0]).is_none_or(|decal| decal.stamp != stamp) {
            let old = assets
                .decals
                .get(pictures[0])
                .filter(|old| old.views[0] == with.view && old.views[1] == without.view);
            let (views, buffer, binding) = match old.cloned() {
                Some(Decal { views, buffer, binding, .. }) => (views, buffer, binding),
                None => {
                    let depth =
                        self.gpu.texture(with.size, DEPTH, 1, TextureUsages::TEXTURE_BINDING);
                    let views = [with.view.clone(), without.view.clone(), depth];
                    let buffer = self.gpu.buffer(size_of::<DecalUniform>(), BufferUsages::UNIFORM);
                    let samplers = [&self.smooth, &self.comparing].map(BindingResource::Sampler);
                    let resources = [
                        &[buffer.as_entire_binding()][..],
                        &views.each_ref().map(BindingResource::TextureView),
                        &samplers,
                    ]
                    .concat();
                    let binding = self.gpu.bind(&self.pipelines.layouts.decal, &resources);
                    (views, buffer, binding)
                }
            };
            self.paint_depth(scene, assets, &views[2]);
            let [r, g, b] = [Channel::Red, Channel::Green, Channel::Blue]
                .map(|own| f64::from(channel.is_none_or(|channel| channel == own)));
            let (lens, texel) =
                (beam.frustum.lens, 2.0 * scene.view.half_size.x / with.size.width as f32);
            let uniform = DecalUniform {
                clip_from_own: Mat4::IDENTITY,
                source: Vec4::W * texel,
                range: Vec4::new(
                    lens.near,
                    lens.far,
                    f32::from(beam.projection.image.is_some()),
                    0.0,
                ),
            };
            let decal = Decal {
                stamp,
                binding,
                buffer,
                channels: wgpu::Color { r, g, b, a: 0.0 },
                view: scene.view,
                uniform,
                views,
            };
            assets.decals.insert(pictures[0], decal, assets.frame);
        }
        assets.decals.touch(pictures[0], assets.frame);
        assets
            .decals
            .get(pictures[0])
            .cloned()
            .ok_or_else(|| driver_error("a projection's image is missing"))
    }
}

/// A draw list as it will be when one of its projections has become real.
pub(crate) fn made_real(
    frame: &Frame,
    draw_list: &DrawList,
    Beam { frustum, projection, .. }: &Beam,
    assets: &mut Assets,
) -> Result<DrawList, RenderError> {
    if let Some(image) = projection.image {
        return Ok(DrawList::of_photo(&*frame.blobs.get(image)?, frustum.eye, &[], frame)?
            .seen(Sight::default()));
    }
    let mut real = DrawList { beams: Vec::new(), ..draw_list.clone() };
    let (view, clip_from_world) = (View::of(frustum), View::of(frustum).clip_from_world());
    for drawable in &mut real.drawables {
        if projection.cuts
            && drawable.cuttable
            && !drawable.flat
            && view.relate(drawable, Quat::IDENTITY).may_show(&clip_from_world)
        {
            drawable.mesh = remainder(frame, drawable, frustum, assets)?;
        }
        drawable.flat &= !projection.members.contains(&drawable.id);
    }
    if let Some(level) = projection.prefab.as_ref().and_then(|name| Prefab::find(frame.state, name))
    {
        real.unfold(&*frame.blobs.get(level)?, frustum.eye, frame.state, frame.blobs)?;
    }
    Ok(real)
}

/// What a cut will leave of a drawable's mesh. It is no blob, and has a key of our own.
fn remainder(
    frame: &Frame,
    drawable: &Drawable,
    frustum: &Frustum,
    assets: &mut Assets,
) -> Result<BlobId, RenderError> {
    let mut hasher = DefaultHasher::new();
    format!("{:?}", (drawable.pose, drawable.scale, frustum)).hash(&mut hasher);
    let key =
        BlobId((u128::from_le_bytes(drawable.mesh.0) ^ u128::from(hasher.finish())).to_le_bytes());
    if !assets.remainders.touch(key, assets.frame) {
        let mesh = assets.mesh(drawable.mesh, frame.blobs)?;
        let cutter = frame.state.rows().cell(RowId::ONLY, Stage::cutter).unwrap_or_default();
        let parts =
            cutter.split(&mesh, &frustum.region(drawable.pose, drawable.scale), Keep::Outside);
        let [_, outside] = parts.unwrap_or(Parts::Outside).into_meshes(&mesh);
        assets.remainders.insert(key, outside.into(), assets.frame);
    }
    Ok(key)
}
