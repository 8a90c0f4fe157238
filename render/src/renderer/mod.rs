//! One frame from start to end: the pictures that it needs, the world, and the HUD.

mod captures;
mod lettering;

use glam::{Quat, Vec2, Vec3};
use tintype_kernel::{BlobId, RowId};
use tintype_services::Pose;
use tintype_services::photo::{Camera, Exposure};
use tintype_services::player::Player;
use tintype_services::registrar::{Object, Stage};
use tintype_services::steps::Clock;
use tintype_services::surface::capture::Budget;
use tintype_services::viewer::{HALF_HEIGHT, Tier};
use tintype_services::words::Language;

use self::captures::{CaptureRequest, Captures};
use crate::assets::Assets;
use crate::decal::Decal;
use crate::draw_list::{Beam, DrawList, Sight};
use crate::drawable::Drawable;
use crate::gpu::Gpu;
use crate::hud::{self, Held, Kind};
use crate::overlay::Overlay;
use crate::painter::IntermediateTarget;
use crate::painter::{Canvas, Painter};
use crate::picture_id::PictureId;
use crate::projection::made_real;
use crate::scene::{Scene, View};
use crate::{Frame, Quality, RenderError, Size, camera, hands};

/// Photos within photos are drawn to this depth. Deeper ones are blank.
const NESTING: u32 = 6;
/// Projections within projections cost more, and are drawn to this depth.
pub(crate) const BEAM_NESTING: u32 = 3;
/// The longer side of a camera's screen, in pixels.
const SCREEN_SIZE: u32 = 384;

pub(crate) struct Renderer {
    pub gpu: Gpu,
    pub painter: Painter,
    pub captures: Captures,
    pub assets: Assets,
    overlay: Overlay,
    /// For a frame's interface, once there has been one.
    panels: Option<Overlay>,
    format: wgpu::TextureFormat,
    /// The world is drawn with no more pixels than this, and then stretched.
    pub most_pixels: Option<u32>,
    /// What it is then drawn into.
    small: Option<(Size, IntermediateTarget)>,
    /// That of the signs in the pictures that are kept.
    language: Language,
    /// The size in which the world is being drawn.
    view_size: Size,
}

pub(crate) type Drawn<T = ()> = Result<T, RenderError>;

impl Renderer {
    pub(crate) fn new(gpu: Gpu, format: wgpu::TextureFormat, quality: Quality) -> Drawn<Self> {
        let painter = Painter::new(&gpu, format, quality);
        let assets = Assets::new(&gpu, &painter.pipelines.layouts, quality);
        let overlay = Overlay::new(&gpu, format);
        gpu.check()?;
        Ok(Self {
            gpu,
            painter,
            captures: Captures::default(),
            assets,
            overlay,
            panels: None,
            format,
            most_pixels: None,
            small: None,
            language: Language::default(),
            view_size: Size { width: 1, height: 1 },
        })
    }

    pub(crate) fn draw(
        &mut self,
        frame: &Frame,
        target: &wgpu::TextureView,
        full_size: Size,
    ) -> Drawn {
        if std::mem::replace(&mut self.language, frame.display_settings.language)
            != frame.display_settings.language
        {
            self.assets.pictures = Default::default();
        }
        self.painter.begin_frame(full_size);
        let small = self.small_target(full_size);
        let (size, canvas) = small
            .as_ref()
            .map_or((full_size, target), |(size, intermediate)| (*size, &intermediate.view));
        let shot = camera::shot(frame);
        let frame = &Frame {
            body: frame.body || frame.eye.is_none() && camera::is_outside(frame, shot.pose),
            ..frame.clone()
        };
        let held = Held::of(frame)?;
        self.captures.begin_frame(frame, self.assets.frame);
        // The view widens to show all that a raised camera sees. It must not for a photo, or
        // placing that would make the view jump.
        let finder =
            held.as_ref().filter(|held| held.raised && matches!(held.kind, Kind::Camera(_)));
        let fitted = finder.map_or(0.0, |held| {
            (held.lens.half_size() / Vec2::new(size.aspect(), 1.0)).max_element()
        });
        let magnification = frame
            .state
            .rows()
            .cell(RowId::ONLY, Budget::magnification)
            .filter(|_| frame.eye.is_none() && !frame.display_settings.reduced_motion)
            .unwrap_or(1.0);
        let usual =
            frame.display_settings.fov.map_or(HALF_HEIGHT, |fov| (fov.to_radians() / 2.0).tan());
        let half_size = Vec2::new(size.aspect(), 1.0)
            * (shot.fov.map_or(usual, |_| shot.half_height()) / magnification.clamp(1.0, 2.0))
                .max(fitted * 1.08);
        let view = View::new(shot.pose, half_size);
        let draw_list = DrawList::of_world(frame, None).seen(Sight::of_player(frame));
        let mut scene = Scene::new(&draw_list, view, frame.blobs)?;
        let has_hud = frame.hud && frame.menu.is_none();
        if let Some(held) = held.as_ref().filter(|held| has_hud && !held.raised) {
            let icon = if let Kind::Camera(camera) = &held.kind { camera.icon } else { None };
            let icon = icon.map(|level| self.icon(frame, level)).transpose()?;
            scene.add_foreground(hands::drawables(held, icon, view));
        }
        self.view_size = size;
        let decals = self.decals(frame, &draw_list, view, BEAM_NESTING)?;
        self.expose(
            frame,
            &scene,
            &decals,
            Canvas::whole(canvas, size),
            CaptureRequest::new(frame, frame.tier, size, NESTING),
            &mut 0,
        )?;
        self.painter.renew_allowance();
        small.iter().for_each(|(_, intermediate)| self.painter.stretch(intermediate, target));
        if has_hud || frame.menu.is_some() {
            let picture = held
                .as_ref()
                .filter(|held| has_hud && held.raised)
                .map(|held| self.raised_picture(frame, held, view, &decals, size))
                .transpose()?;
            let picture =
                picture.and_then(|id| self.assets.pictures.get(id)).map(|picture| &picture.view);
            self.overlay.draw(target, full_size, picture, |painter, picture| {
                frame.menu.into_iter().for_each(|menu| menu.draw(painter));
                if has_hud {
                    hud::markers::draw(
                        painter,
                        frame,
                        view,
                        held.as_ref().is_some_and(|held| held.raised),
                    );
                    if frame.gizmos {
                        hud::gizmos::draw(painter, frame, view);
                    }
                    hud::draw(painter, frame, held.as_ref(), picture, half_size.y);
                }
            });
        }
        if let Some(interface) = frame.interface {
            let panels = self.panels.get_or_insert_with(|| Overlay::new(&self.gpu, self.format));
            panels.show(target, full_size, interface);
        }
        self.assets.end_frame();
        self.painter.end_frame();
        self.gpu.check()
    }

    fn small_target(&mut self, full: Size) -> Option<(Size, IntermediateTarget)> {
        let share = (self.most_pixels? as f32 / full.pixels().element_product()).sqrt();
        let size = (share < 0.95).then(|| {
            Size::fitting(full.pixels(), (full.pixels().max_element() * share).round() as u32)
        })?;
        self.small.take_if(|(had, _)| *had != size);
        Some(self.small.get_or_insert_with(|| (size, self.painter.intermediate(size))).clone())
    }

    /// What is raised is drawn afresh at the screen's own pixels, so that nothing changes when it
    /// is placed.
    fn raised_picture(
        &mut self,
        frame: &Frame,
        held: &Held,
        view: View,
        mut decals: &[Decal],
        size: Size,
    ) -> Drawn<PictureId> {
        let sight = Sight::of_player(frame);
        let scene = match held.kind {
            Kind::Camera(ref camera) => {
                decals = &[];
                through(frame, camera, view, sight)?
            }
            Kind::Photo { exposure, filters, roll, .. } => {
                let (exposure, filters) = (frame.blobs.get::<Exposure>(exposure)?, filters.list());
                let rolled =
                    Pose { rotation: Quat::from_rotation_z(roll.to_radians()), ..Pose::default() };
                if exposure.cuts || !exposure.backdrops.is_empty() {
                    decals = &[];
                    let draw_list = DrawList::of_photo(&exposure, rolled, &filters, frame)?;
                    Scene::new(
                        &draw_list.seen(sight),
                        View { eye: Pose::default(), ..view },
                        frame.blobs,
                    )?
                } else {
                    // It only adds to the world, so that shows around its things, and in front of them.
                    let mut draw_list = DrawList::of_world(frame, None);
                    draw_list.add_picture(
                        exposure.unfolded(view.eye.compose(rolled), &filters),
                        frame,
                    )?;
                    Scene::new(&draw_list.seen(sight), view, frame.blobs)?
                }
            }
        };
        self.repaint(frame, PictureId::Raised, &scene, decals, size, NESTING)
            .map(|()| PictureId::Raised)
    }

    /// A pocket world, from where its player would start.
    fn icon(&mut self, frame: &Frame, level: BlobId) -> Drawn<PictureId> {
        const ICON: Size = Size { width: 256, height: 256 };
        const LOOP_TICKS: u32 = 600;
        let tick = frame.state.rows().cell(RowId::ONLY, Clock::world_tick).unwrap_or_default();
        let (state, blobs) =
            self.captures.looping_world(level, frame, (tick, LOOP_TICKS), self.assets.frame)?;
        let (stage, frame) = (
            state.get::<Stage>(RowId::ONLY).unwrap_or_default(),
            Frame {
                tier: frame.tier,
                game: frame.game,
                ..Frame::new(&state, &blobs, frame.player)
            },
        );
        let eye = Pose::new(
            stage.start + glam::Vec3::Y * Player::EYE_HEIGHT,
            stage.start_yaw,
            stage.start_pitch,
            0.0,
        );
        let scene = Scene::new(
            &DrawList::of_world(&frame, None).seen(Sight::default()),
            View::new(eye, Vec2::splat(0.4)),
            &blobs,
        )?;
        self.repaint(&frame, PictureId::Icon(level), &scene, &[], ICON, NESTING)
            .map(|()| PictureId::Icon(level))
    }

    /// Draws a scene, after all that it shows of others.
    pub(crate) fn expose(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        decals: &[Decal],
        canvas: Canvas,
        request: CaptureRequest,
        allowance: &mut u32,
    ) -> Drawn {
        let glasses = self.glaze(frame, scene, canvas.region, request, allowance)?;
        self.prepare(frame, scene, request.nesting)?;
        Ok(self.painter.paint(scene, decals, &glasses, &self.assets, frame.blobs, canvas)?)
    }

    fn prepare(&mut self, frame: &Frame, scene: &Scene, nesting: u32) -> Drawn {
        for drawable in
            scene.layers.iter().flat_map(|layer| layer.drawables.iter().chain(&layer.casters))
        {
            match drawable.motion {
                Some((rig, at)) => self.assets.need_pose(drawable.mesh, rig, at, frame.blobs),
                None => self.assets.need_mesh(drawable.mesh, frame.blobs),
            }?;
        }
        for layer in scene.layers.iter().filter(|layer| self.painter.lights_vertices_of(layer)) {
            layer
                .drawables
                .iter()
                .try_for_each(|drawable| self.assets.need_subdivided(drawable, frame.blobs))?;
        }
        let mut pictures =
            scene.drawables().filter_map(|drawable| drawable.picture).filter(|_| nesting > 0);
        pictures.try_for_each(|id| match id {
            // It stays as it is, until a frame has time for it.
            PictureId::Photo(..) | PictureId::Screen(..) if !self.painter.has_allowance() => {
                self.assets.pictures.touch(id, self.assets.frame);
                Ok(())
            }
            _ => self.develop(frame, id, nesting - 1),
        })
    }

    /// Draws the picture of a photo, unless that has been done, or of a screen. One that shows
    /// itself is drawn from the inside out, each time over the last.
    fn develop(&mut self, frame: &Frame, id: PictureId, nesting: u32) -> Drawn {
        let (scene, pixels) = match id {
            PictureId::Photo(exposure, filters)
                if !self.assets.pictures.touch(id, self.assets.frame) =>
            {
                let exposure = frame.blobs.get::<Exposure>(exposure)?;
                let draw_list =
                    DrawList::of_photo(&exposure, Pose::default(), &filters.list(), frame)?
                        .seen(Sight::default());
                let view = View::new(Pose::default(), exposure.lens.half_size());
                (Scene::new(&draw_list, view, frame.blobs)?, self.painter.quality.picture_size())
            }
            PictureId::Sign(sign) => {
                self.write_sign(id, &*frame.blobs.get(sign)?, frame.display_settings.language);
                return Ok(());
            }
            PictureId::Name(player) => {
                frame
                    .state
                    .get(player.into())
                    .into_iter()
                    .for_each(|member| self.write_name(id, &member));
                return Ok(());
            }
            PictureId::Screen(object, filters) => {
                let (Some((_, camera)), Some(body)) =
                    (Camera::of_object(frame.state, object), frame.state.get::<Object>(object))
                else {
                    return Ok(());
                };
                let half_size = camera.lens().check().unwrap_or_default().half_size();
                (
                    through(
                        frame,
                        &camera,
                        View::new(body.pose(), half_size),
                        Sight { filters: filters.list(), ..Sight::default() },
                    )?,
                    SCREEN_SIZE,
                )
            }
            _ => return Ok(()),
        };
        self.repaint(frame, id, &scene, &[], Size::fitting(scene.view.half_size, pixels), nesting)
    }

    /// Brings a picture up to date.
    fn repaint(
        &mut self,
        frame: &Frame,
        id: PictureId,
        scene: &Scene,
        decals: &[Decal],
        size: Size,
        nesting: u32,
    ) -> Drawn {
        // Below the best tier, glass in a picture throws no projections, whose images may be that picture.
        let request = CaptureRequest::new(
            frame,
            Some(frame.tier.unwrap_or(Tier::High).min(Tier::High)),
            size,
            nesting,
        );
        let is_live = !matches!(id, PictureId::Photo(..) | PictureId::Projected { .. })
            && scene.panes().any(|pane| pane.frozen_at().is_none());
        let stamp = decals.iter().fold(
            scene.stamp() ^ self.painter.late_bakes() ^ if is_live { request.tick.0 } else { 0 },
            |stamp, decal| stamp.rotate_left(1) ^ decal.stamp,
        );
        self.assets.pictures.touch(id, self.assets.frame);
        let old = self.assets.pictures.get(id).filter(|picture| picture.size == size);
        if old.is_some_and(|picture| picture.stamp == stamp) {
            return Ok(());
        }
        let view = match old {
            Some(picture) => picture.view.clone(),
            None => {
                self.gpu.texture(size, self.painter.format, 1, wgpu::TextureUsages::TEXTURE_BINDING)
            }
        };
        self.expose(frame, scene, decals, Canvas::whole(&view, size), request, &mut 0)?;
        self.assets.add_picture(id, view, size, stamp);
        Ok(())
    }

    /// The images that a draw list's projections throw, for those that a view may see.
    pub(crate) fn decals(
        &mut self,
        frame: &Frame,
        draw_list: &DrawList,
        view: View,
        nesting: u32,
    ) -> Drawn<Vec<Decal>> {
        self.decals_within(frame, draw_list, view, nesting, 0)
    }

    /// `outer` stands for the projections whose images these are in.
    fn decals_within(
        &mut self,
        frame: &Frame,
        draw_list: &DrawList,
        view: View,
        nesting: u32,
        outer: u64,
    ) -> Drawn<Vec<Decal>> {
        let clip_from_world = view.clip_from_world();
        let may_show = |beam: &&Beam| {
            let reach = beam.frustum.lens.half_size().extend(1.0) * beam.frustum.lens.far;
            let bounds = tintype_services::Bounds { min: -reach, max: reach.with_z(0.0) };
            view.relate(
                &Drawable::plain(Default::default(), beam.frustum.eye, Vec3::ONE, bounds),
                Quat::IDENTITY,
            )
            .may_show(&clip_from_world)
        };
        let mut decals = Vec::new();
        for beam in draw_list.beams.iter().filter(|_| nesting > 0).filter(may_show) {
            if self.painter.has_allowance() {
                decals.push(self.decal(frame, draw_list, beam, view, nesting, outer)?);
            }
        }
        Ok(decals)
    }

    /// A projection's image is its view as it would be if it were real. It is thrown wherever that
    /// differs from its view now.
    fn decal(
        &mut self,
        frame: &Frame,
        draw_list: &DrawList,
        beam: &Beam,
        view: View,
        nesting: u32,
        outer: u64,
    ) -> Drawn<Decal> {
        let path = outer.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(beam.id.0 + 1);
        let [with, without] =
            [true, false].map(|with_objects| PictureId::Projected { path, with_objects, nesting });
        // From far off its eye an image is a smear, and may lag a little.
        let is_far = view.eye.position.distance(beam.frustum.eye.position) > 2.0;
        let frames = self
            .painter
            .quality
            .projection_frames()
            .max(if is_far && frame.tier.is_none() { 6 } else { 1 });
        let is_due = self.assets.frame.wrapping_add(path).is_multiple_of(frames);
        if let Some(kept) =
            self.assets.decals.get(with).filter(|kept| !is_due && kept.view.eye == beam.frustum.eye)
        {
            return Ok(kept.clone());
        }
        let (view, real) =
            (View::of(&beam.frustum), made_real(frame, draw_list, beam, &mut self.assets)?);
        // From its own eye, each pixel of the view then has a few of the image's.
        let enough = (self.view_size.height * 3).next_multiple_of(256).max(512);
        let pixels = self.painter.quality.projection_size().min(enough) >> (BEAM_NESTING - nesting);
        let size = Size::fitting(view.half_size, pixels);
        let inner = self.decals_within(frame, &real, view, nesting - 1, path)?;
        self.repaint(frame, with, &Scene::new(&real, view, frame.blobs)?, &inner, size, NESTING)?;
        let now = Scene::new(draw_list, view, frame.blobs)?;
        self.repaint(frame, without, &now, &[], size, NESTING)?;
        self.painter.decal(beam, &now, [with, without], &mut self.assets)
    }
}

/// What a camera's photo would have.
fn through(frame: &Frame, camera: &Camera, view: View, sight: Sight) -> Drawn<Scene> {
    if let Some(set) = frame.game.in_viewfinder(frame.state, camera) {
        let draw_list = DrawList::of_photo(
            &*frame.blobs.get(set)?,
            Pose::default(),
            &camera.filter(&[]),
            frame,
        )?;
        return Ok(Scene::new(&draw_list.seen(sight), view, frame.blobs)?);
    }
    let mut draw_list = DrawList::of_world(frame, Some(camera));
    let background = Vec::from_iter(
        tintype_services::registrar::tagged(frame.state, Object::BACKGROUND).map(|(id, _)| id),
    );
    let far_end = view.eye.compose(Pose::at(Vec3::NEG_Z * camera.far)).reversed();
    for drawable in &mut draw_list.drawables {
        if background.contains(&drawable.id) {
            drawable.offstage = !camera.backdrop;
            continue;
        }
        let plane = drawable.plane_beyond(far_end);
        let [beyond, within] = drawable.reach_across(plane);
        drawable.offstage = within < 0.0;
        if beyond > 0.0 && within >= 0.0 {
            drawable.clips[1] = plane;
        }
    }
    draw_list.backdrops.retain(|_| camera.backdrop);
    Ok(Scene::new(&draw_list.seen(sight), view, frame.blobs)?)
}
