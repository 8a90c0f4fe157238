//! A draw list as one eye sees it: a layer for each light, and for each backdrop.
//!
//! A layer is drawn in its light's own space. So a placed photo is lit and shadowed by exactly the
//! sums that made its picture, however it was turned.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use glam::{Mat4, Quat, Vec2, Vec3, Vec4, Vec4Swizzles};
use tintype_kernel::{BlobError, Blobs, RowId};
use tintype_services::Pose;
use tintype_services::geometry::Frustum;
use tintype_services::photo::Backdrop;
use tintype_services::registrar::{Light, Look};

use crate::draw_list::{DrawList, Pane, Sight};
use crate::drawable::Drawable;
use crate::filters::Filters;
use crate::lighting::{Lighting, Shine};
use crate::mesh_id::CANVAS;
use crate::picture_id::PictureId;
use crate::uniforms::Instance;

const NEAR: f32 = 0.04;

/// A place to look from.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub eye: Pose,
    /// Half the picture's width and height, at a distance of 1.
    pub half_size: Vec2,
    /// Where at that distance its middle is.
    pub centre: Vec2,
    /// An oblique clip: only what lies towards this pose's -Z is seen.
    pub beyond: Option<Pose>,
}

impl View {
    pub(crate) fn new(eye: Pose, half_size: Vec2) -> Self {
        Self { eye, half_size, centre: Vec2::ZERO, beyond: None }
    }

    pub(crate) fn of(frustum: &Frustum) -> Self {
        Self::new(frustum.eye, frustum.lens.half_size())
    }

    /// A drawable without what is on this side of the oblique clip, unless that is all of it.
    fn clipped(&self, drawable: &Drawable) -> Option<Drawable> {
        /// The plane stands back a little, so that pixels at the glass's edge have something in them.
        const OVERLAP: f32 = 0.01;
        let Some(plane) = self.beyond.map(|boundary| drawable.plane_beyond(boundary)) else {
            return Some(*drawable);
        };
        let [outside, inside] = drawable.reach_across(plane);
        (inside > 2e-3).then(|| Drawable {
            clips: [
                drawable.clips[0],
                if outside > OVERLAP { plane + Vec4::W * OVERLAP } else { Vec4::ZERO },
            ],
            ..*drawable
        })
    }

    /// For positions relative to the eye. Depth runs from 1 at the near plane to 0 at infinity,
    /// which spends its precision best.
    pub(crate) fn clip_from_world(&self) -> Mat4 {
        let (scale, shift) = (self.half_size.recip(), self.centre / self.half_size);
        Mat4::from_cols(
            Vec4::X * scale.x,
            Vec4::Y * scale.y,
            Vec4::new(shift.x, shift.y, 0.0, -1.0),
            Vec4::Z * NEAR,
        ) * Mat4::from_quat(self.eye.rotation.inverse())
    }

    /// A drawable, turned into another space and relative to the eye, which keeps far-out worlds steady.
    pub(crate) fn relate(&self, drawable: &Drawable, own_from_world: Quat) -> Drawable {
        let Pose { position, rotation } = drawable.pose;
        Drawable {
            pose: Pose {
                position: own_from_world * (position - self.eye.position),
                rotation: own_from_world * rotation,
            },
            ..*drawable
        }
    }
}

impl Drawable {
    /// Whether any of it may be within the sides of a view.
    pub(crate) fn may_show(&self, clip_from_world: &Mat4) -> bool {
        let outside =
            |corner| sides_outside(*clip_from_world * self.pose.transform(corner).extend(1.0));
        self.bounds.corners().map(outside).iter().fold(u32::MAX, |all, sides| all & sides) == 0
    }
}

/// A bit for each side of a view that a point is beyond.
fn sides_outside(clip: Vec4) -> u32 {
    clip.xy().cmpgt(clip.ww()).bitmask() | clip.xy().cmplt(-clip.ww()).bitmask() << 2
}

pub(crate) struct Layer {
    pub light: Light,
    /// In the light's space.
    pub view: View,
    /// Those that may show, relative to the eye.
    pub drawables: Vec<Drawable>,
    /// What throws their shadows, relative to the eye.
    pub casters: Vec<Drawable>,
    /// Unless it has daylight alone.
    pub lighting: Option<Lighting>,
    /// A backdrop hides what was drawn before it, but nothing that comes after.
    pub is_backdrop: bool,
}

pub(crate) struct Scene {
    pub view: View,
    /// Oldest first. The first has the sky.
    pub layers: Vec<Layer>,
    pub sky_filters: Filters,
    /// That of its draw list.
    pub origin: Option<(Rc<DrawList>, Sight)>,
}

impl Scene {
    pub(crate) fn new(draw_list: &DrawList, view: View, blobs: &Blobs) -> Result<Self, BlobError> {
        let real = || draw_list.drawables.iter().filter(|drawable| !drawable.flat);
        let mut lit = BTreeMap::from([(Light::OF_LEVEL, Vec::new())]);
        real().for_each(|drawable| lit.entry(drawable.light).or_default().push(drawable));

        let mut layers = Vec::new();
        for (id, drawables) in lit {
            let mut layer = Layer::new(
                draw_list.lights.get(&id).cloned().unwrap_or_default(),
                view,
                drawables.iter().copied(),
            );
            if layer.drawables.is_empty() && id != Light::OF_LEVEL {
                continue;
            }
            let lamps =
                draw_list.lamps.iter().filter(|(reach, _)| *reach >= id).map(|(_, lamp)| *lamp);
            let all = if id == Light::OF_LEVEL { real().collect() } else { drawables.clone() };
            layer.surround(view, lamps, [drawables, all], blobs)?;
            layers.push((id, layer));
        }
        let backdrops = draw_list
            .backdrops
            .iter()
            .map(|backdrop| (backdrop.last_light, Layer::of_backdrop(backdrop, view)));
        layers.extend(backdrops.filter(|(_, layer)| !layer.drawables.is_empty()));
        layers.sort_by_key(|(id, _): &(RowId, _)| *id);
        Ok(Self {
            view,
            layers: layers.into_iter().map(|(_, layer)| layer).collect(),
            sky_filters: draw_list.sky_filters,
            origin: draw_list.origin.clone(),
        })
    }

    /// Adds what is in the level's light, throws no shadow, and is in no other view.
    pub(crate) fn add_foreground(&mut self, drawables: Vec<Drawable>) {
        let (view, layer) = (self.view, &mut self.layers[0]);
        let own_from_world = layer.light.rotation.inverse();
        layer
            .drawables
            .extend(drawables.iter().map(|drawable| view.relate(drawable, own_from_world)));
    }

    pub(crate) fn drawables(&self) -> impl Iterator<Item = &Drawable> {
        self.layers.iter().flat_map(|layer| &layer.drawables)
    }

    pub(crate) fn panes(&self) -> impl Iterator<Item = &Pane> {
        self.drawables()
            .filter(|drawable| drawable.glass)
            .filter_map(|drawable| self.origin.as_ref()?.0.panes.get(&drawable.id))
    }

    pub(crate) fn needs_retouching(&self) -> bool {
        self.drawables()
            .map(|drawable| drawable.filters)
            .chain([self.sky_filters])
            .any(|filters| filters != Filters(0) && filters.need_retouching())
    }

    /// Equal for scenes that look the same.
    pub(crate) fn stamp(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.sky_filters.hash(&mut hasher);
        for layer @ Layer { light, view, drawables, casters, lighting, .. } in &self.layers {
            let lamps = lighting.as_ref().map(|lighting| &lighting.lamps);
            format!("{light:?} {:?} {} {lamps:?}", view.eye, view.half_size).hash(&mut hasher);
            for drawable in
                drawables.iter().chain(casters.iter().filter(|caster| layer.may_shade(caster)))
            {
                (
                    drawable.mesh,
                    drawable.motion.map(|(_, at)| (at.clip, at.seconds.to_bits())),
                    drawable.picture,
                    bytemuck::bytes_of(&Instance::of(drawable)),
                )
                    .hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

impl Layer {
    fn new<'a>(light: Light, from: View, drawables: impl Iterator<Item = &'a Drawable>) -> Self {
        let view = View { eye: light.pose().relate(from.eye), ..from };
        let (clip_from_own, own_from_world) = (view.clip_from_world(), light.rotation.inverse());
        let drawables = drawables
            .filter(|drawable| !drawable.offstage)
            .filter_map(|drawable| from.clipped(drawable))
            .map(|drawable| from.relate(&drawable, own_from_world))
            .filter(|drawable| drawable.may_show(&clip_from_own));
        Self {
            drawables: drawables.collect(),
            light,
            view,
            casters: Vec::new(),
            lighting: None,
            is_backdrop: false,
        }
    }

    /// Gives it its casters and lamps. If its light has none frozen, the casters are `all`, and else the loose ones of its `own`.
    fn surround(
        &mut self,
        from: View,
        lamps: impl Iterator<Item = Shine>,
        [own, all]: [Vec<&Drawable>; 2],
        blobs: &Blobs,
    ) -> Result<(), BlobError> {
        let (surroundings, space) = (self.light.surroundings(blobs)?, self.light.pose());
        let frozen = surroundings.lamps.iter().map(|(pose, lamp)| Shine::new(*pose, lamp));
        let lamps = Vec::from_iter(
            frozen.chain(lamps.map(|lamp| Shine { pose: space.relate(lamp.pose), ..lamp })),
        );
        self.lighting = (!lamps.is_empty() || surroundings.look != Look::default())
            .then(|| Lighting { look: surroundings.look, lamps, scenery: Vec::new() });

        let mut live = all;
        if let Some(frozen) = &surroundings.casters {
            for caster in frozen.iter().map(Drawable::of_caster) {
                self.add_caster(self.view.relate(&caster, Quat::IDENTITY), || caster);
            }
            self.drawables.iter_mut().for_each(|drawable| drawable.looks |= Drawable::KEEPS_LIGHT);
            live = own.into_iter().filter(|drawable| drawable.loose).collect();
        }
        // A player sees no shadow of their own, so neither may glass show one.
        for caster in
            live.into_iter().filter(|it| it.looks & (Drawable::SHADOWLESS | Drawable::GHOST) == 0)
        {
            self.add_caster(from.relate(caster, space.rotation.inverse()), || Drawable {
                pose: space.relate(caster.pose),
                scenery: caster.scenery && surroundings.casters.is_none(),
                ..*caster
            });
        }
        Ok(())
    }

    /// `in_space` gives it in the light's space, where its stamp does not change with the eye.
    fn add_caster(&mut self, mut caster: Drawable, in_space: impl Fn() -> Drawable) {
        if let Some(lighting) = &mut self.lighting {
            let own = in_space().stamped();
            caster.stamp = own.stamp;
            lighting.scenery.extend((own.scenery && lighting.look.bounce).then_some(own));
        }
        self.casters.extend((caster.looks & Drawable::SHADOWLESS == 0).then_some(caster));
    }

    /// Whether a caster may darken anything in view.
    fn may_shade(&self, caster: &Drawable) -> bool {
        /// More than ambient occlusion reaches sideways.
        const MARGIN: f32 = 2.0;
        if self.lighting.is_some() {
            return true;
        }
        let (clip_from_own, sun) = (self.view.clip_from_world(), self.light.sun);
        let corners = caster
            .bounds
            .grown(MARGIN)
            .corners()
            .map(|corner| caster.pose.transform(corner).extend(1.0));
        let ends = corners.into_iter().chain([-sun.extend(0.0), Vec4::NEG_Y]);
        ends.fold(u32::MAX, |all, point| all & sides_outside(clip_from_own * point)) == 0
    }

    fn of_backdrop(backdrop: &Backdrop, view: View) -> Self {
        let pose = backdrop.eye().compose(Pose::at(Vec3::NEG_Z * backdrop.reach.z));
        let bounds = tintype_services::Bounds {
            min: -backdrop.reach.with_z(0.0),
            max: backdrop.reach.with_z(0.0),
        };
        let picture = Some(PictureId::Photo(backdrop.exposure, Filters::new(&backdrop.filters)));
        let drawable = Drawable {
            picture,
            ..Drawable::plain(CANVAS, pose, backdrop.reach.with_z(1.0), bounds)
        };
        Self { is_backdrop: true, ..Self::new(Light::default(), view, [&drawable].into_iter()) }
    }
}
