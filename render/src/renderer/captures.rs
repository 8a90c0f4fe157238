//! Captures the views that surfaces show.
//!
//! A capture is taken from the eye that is equivalent to the viewer's, through just those pixels of
//! their view that the glass covers. So it costs what the glass covers, and where its tier has the
//! room, it is the same as looking directly, pixel for pixel. It is looked up by points of the glass,
//! so an old one stays in place while the viewer moves.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};
use tintype_kernel::{BlobId, Blobs, RowId, State, Tick, WorldTick};
use tintype_services::Pose;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::inner::{self, LoopingWorld};
use tintype_services::photo::Exposure;
use tintype_services::player::Player;
use tintype_services::steps::Clock;
use tintype_services::surface::Kind;
use tintype_services::surface::capture::{Budget, Capture, Outline, Rectangle};
use tintype_services::viewer::{Settings, Tier};

use super::{BEAM_NESTING, Drawn, Renderer};
use crate::cache::Cache;
use crate::draw_list::{DrawList, Pane};
use crate::glass::{self, Glass, Image, MAX_PANES, Target};
use crate::gpu::driver_error;
use crate::overlay::Overlay;
use crate::painter::Canvas;
use crate::scene::{Scene, View};
use crate::targets::Pool;
use crate::{Frame, RenderError, Size};

/// The most views that are captured within one surface's.
const INNER_VIEWS: u32 = 12;
/// How much wider than the view a capture is that has to last for some frames.
const MARGIN: f32 = 1.25;

#[derive(Default)]
pub(crate) struct Captures {
    pub pool: Pool,
    pub looping_worlds: Cache<BlobId, LoopingWorld>,
    pub count: u64,
    /// By surface, and whether it is the wrong reflection.
    kept: HashMap<(RowId, bool), Kept>,
    pub scribe: Option<Overlay>,
}

/// A capture that is shown until its surface is due again.
struct Kept {
    image: Image,
    turn: Turn,
    on_glass: Rectangle,
}

#[derive(Clone, Copy, PartialEq)]
struct Turn {
    tier: Tier,
    epoch: u64,
    demands: u32,
}

/// How the surfaces in one view are to be captured.
#[derive(Clone, Copy)]
pub(crate) struct CaptureRequest {
    /// As in [`Frame::tier`].
    tier: Option<Tier>,
    /// How many surfaces deep they may go; `None` in the outermost view.
    depth: Option<u32>,
    /// The size of that view. No capture needs to be larger.
    root: Size,
    /// How deep photos within photos may still go.
    pub nesting: u32,
    pub tick: WorldTick,
}

impl CaptureRequest {
    pub(crate) fn new(frame: &Frame, tier: Option<Tier>, root: Size, nesting: u32) -> Self {
        Self {
            tier,
            depth: None,
            root,
            nesting,
            tick: frame.state.rows().cell(RowId::ONLY, Clock::world_tick).unwrap_or_default(),
        }
    }
}

/// One pane, as one view has it.
#[derive(Clone, Copy)]
struct VisiblePane<'a> {
    pane: &'a Pane,
    scene: &'a Scene,
    /// The size in which that scene is drawn.
    region: Size,
    wrong: bool,
}

impl VisiblePane<'_> {
    fn eye(&self) -> Pose {
        self.pane.pose.relate(self.scene.view.eye)
    }

    fn outline(&self, margin: f32) -> Option<Outline> {
        Outline::of(
            self.pane.glass,
            self.eye(),
            Rectangle::about(self.scene.view.centre, self.scene.view.half_size * margin),
        )
    }

    /// The whole pixels of the view that an outline touches, and how many there are.
    fn crop(&self, outline: Outline) -> (Rectangle, Vec2) {
        let View { centre, half_size, .. } = self.scene.view;
        let (corner, pixel) = (centre - half_size, 2.0 * half_size / self.region.pixels());
        let min = ((outline.in_view.min - corner) / pixel + 0.01).floor();
        let max = ((outline.in_view.max - corner) / pixel - 0.01).ceil().max(min + 1.0);
        (Rectangle { min: corner + min * pixel, max: corner + max * pixel }, max - min)
    }
}

impl Captures {
    /// Lets go of the captures that the frame will not show.
    pub(crate) fn begin_frame(&mut self, frame: &Frame, number: u64) {
        let tier = |id| frame.state.rows().cell(id, Capture::tier).filter(|_| frame.tier.is_none());
        self.kept.retain(|&(id, _), kept| tier(id) == Some(kept.turn.tier));
        self.pool.begin_frame(
            frame
                .state
                .rows()
                .cell(RowId::ONLY, Budget::budget_bytes)
                .unwrap_or(Settings::default().budget_bytes),
        );
        self.looping_worlds.sweep(number);
    }

    /// A pocket world that loops, at a tick of ours.
    pub(crate) fn looping_world(
        &mut self,
        level: BlobId,
        frame: &Frame,
        (tick, loop_ticks): (WorldTick, u32),
        number: u64,
    ) -> Drawn<(State, Blobs)> {
        if !self.looping_worlds.touch(level, number) {
            self.looping_worlds.insert(
                level,
                LoopingWorld::new(frame.game, level, frame.blobs)?,
                number,
            );
        }
        let looping_world = self
            .looping_worlds
            .get_mut(level)
            .ok_or_else(|| driver_error("a pocket world is missing"))?;
        Ok((looping_world.at(tick, loop_ticks)?, looping_world.blobs().clone()))
    }
}

impl Renderer {
    /// Captures what the panes in a scene show, the largest first. `allowance` counts inner views.
    pub(crate) fn glaze(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        region: Size,
        request: CaptureRequest,
        allowance: &mut u32,
    ) -> Drawn<Vec<Glass>> {
        // A filter door's view starts at its own glass.
        let is_boundary = |pane: &Pane| {
            scene
                .view
                .beyond
                .is_some_and(|boundary| boundary.position.distance(pane.pose.position) < 0.01)
        };
        let visible_panes = scene
            .panes()
            .filter(|pane| !is_boundary(pane))
            .map(|pane| VisiblePane { pane, scene, region, wrong: false });
        let mut visible_panes = Vec::from_iter(
            visible_panes.filter_map(|visible| Some((visible, visible.outline(1.0)?))),
        );
        visible_panes.sort_by(|a, b| b.1.coverage.total_cmp(&a.1.coverage));
        let mut glasses = Vec::new();
        for (visible @ VisiblePane { pane, .. }, outline) in
            visible_panes.into_iter().take(MAX_PANES)
        {
            let mut images = [None, None];
            for wrong in [false, true].into_iter().filter(|&wrong| {
                pane.anchor.is_some()
                    && (!wrong || pane.haunt.is_some() && pane.glazing.wrong > 0.0)
            }) {
                if request.depth.is_none() {
                    *allowance = INNER_VIEWS + 1;
                }
                images[usize::from(wrong)] = self.image(
                    frame,
                    VisiblePane { wrong, ..visible },
                    outline,
                    request,
                    allowance,
                )?;
            }
            let lettering = glass::letter(
                pane,
                frame,
                &mut self.captures.scribe,
                &mut self.assets,
                &self.gpu,
                self.painter.format,
            );
            // Wrapping keeps the shader's sums exact, at the price of a jump each hour.
            let (tick, blend) =
                pane.frozen_at().map_or((request.tick, frame.blend), |tick| (tick, 1.0));
            glasses.push(Glass::new(
                pane,
                images,
                lettering,
                ((tick.0 % 216_000) as f32 + blend) / Tick::RATE as f32,
            ));
        }
        Ok(glasses)
    }

    /// A kept capture if that will do, or else a new one in the best target that the budget has.
    fn image(
        &mut self,
        frame: &Frame,
        visible: VisiblePane,
        outline: Outline,
        request: CaptureRequest,
        allowance: &mut u32,
    ) -> Drawn<Option<Image>> {
        let (Pane { id, surface, .. }, cap) =
            (visible.pane, frame.state.rows().cell(RowId::ONLY, Budget::cap).unwrap_or(Tier::Hero));
        let plan = frame
            .state
            .get::<Capture>(*id)
            .filter(|plan| request.tier.is_none() && plan.tier > Tier::Off);
        // The view leads the simulation, so it may have turned to a surface that has no tier yet.
        let tier =
            request.tier.unwrap_or(plan.as_ref().map_or(Tier::Low.min(cap), |plan| plan.tier));
        let turn = plan.and_then(|plan| plan.epoch(request.tick)).map(|epoch| Turn {
            tier,
            epoch,
            demands: surface.demands,
        });
        let key = (*id, visible.wrong);
        let covers = |kept: &Kept| {
            surface.kind == Kind::Monitor
                || (outline.on_glass.min + 0.01).cmpge(kept.on_glass.min).all()
                    && (outline.on_glass.max - 0.01).cmple(kept.on_glass.max).all()
        };
        if request.tier.is_none() {
            match self.captures.kept.get(&key) {
                Some(kept) if Some(kept.turn) == turn && covers(kept) => {
                    return Ok(Some(kept.image.clone()));
                }
                _ => self.captures.kept.remove(&key),
            };
        }
        if tier == Tier::Off
            || request.depth == Some(0)
            || *allowance == 0
            || !self.painter.has_allowance()
        {
            return Ok(None);
        }
        *allowance -= 1;

        let outline = turn.and_then(|_| visible.outline(MARGIN)).unwrap_or(outline);
        let (crop, pixels) = visible.crop(outline);
        let fitting = Tier::ALL[1..]
            .iter()
            .copied()
            .find(|tier| tier.size() as f32 >= pixels.max_element())
            .unwrap_or(Tier::Hero);
        let largest = if request.tier.is_none() { tier } else { tier.min(fitting) };
        let Size { width, height } = request.root;
        let mut sizes = Tier::ALL[1..=largest as usize]
            .iter()
            .rev()
            .map(|tier| Size { width: tier.size().min(width), height: tier.size().min(height) });
        let Some(target) = sizes.find_map(|size| self.captures.pool.acquire(size, &self.painter))
        else {
            return Ok(None);
        };

        let depth = request.depth.unwrap_or(u32::MAX).min(surface.depth).saturating_sub(1);
        let inner = CaptureRequest {
            tier: Some(tier),
            depth: Some(if tier > Tier::Low { depth } else { 0 }),
            ..request
        };
        let image = match self.capture(frame, visible, (crop, pixels), target, inner, allowance) {
            // What an earlier world needed may have been freed.
            Err(RenderError::Blob(_)) if surface.delay_ticks > 0 => None,
            image => Some(image?),
        };
        if let Some((turn, image)) = turn.zip(image.clone()) {
            self.captures.kept.insert(key, Kept { image, turn, on_glass: outline.on_glass });
        }
        Ok(image)
    }

    fn capture(
        &mut self,
        frame: &Frame,
        visible: VisiblePane,
        (crop, pixels): (Rectangle, Vec2),
        target: Arc<Target>,
        request: CaptureRequest,
        allowance: &mut u32,
    ) -> Drawn<Image> {
        let (pane @ Pane { surface, .. }, tier) = (visible.pane, request.tier.unwrap_or(Tier::Low));
        let Source { world, whole, anchor, fov } = self.source(frame, visible, request)?;
        let (state, blobs) =
            world.as_ref().map_or((frame.state, frame.blobs), |(state, blobs)| (state, blobs));
        let frame = &Frame {
            state,
            blobs,
            previous: if world.is_some() { state } else { frame.previous },
            ..frame.clone()
        };
        let whole = whole.unwrap_or_else(|| DrawList::of_world(frame, None).into());

        let eye = surface.equivalent_eye(visible.eye());
        let flip = Vec2::new(if surface.kind == Kind::Mirror { -1.0 } else { 1.0 }, 1.0);
        let own = View {
            centre: (crop.min + crop.max) / 2.0 * flip,
            ..View::new(eye, crop.size() / 2.0)
        };
        let (view, clip_from_own, pixels) = match surface.kind {
            Kind::Monitor => {
                let half_size = Vec2::new(1.0, surface.size.y / surface.size.x)
                    * (fov.to_radians() / 2.0).tan();
                (
                    View::new(anchor, half_size),
                    Mat4::from_scale((2.0 / surface.size).extend(0.0)),
                    Size::fitting(surface.size, target.size.width.max(target.size.height)).pixels(),
                )
            }
            kind => {
                let beyond = Some(if kind == Kind::Mirror { anchor.reversed() } else { anchor });
                (
                    View { eye: anchor.compose(eye), beyond, ..own },
                    own.clip_from_world() * Mat4::from_translation(-eye.position),
                    pixels,
                )
            }
        };
        let [width, height] = pixels.min(target.size.pixels()).as_uvec2().to_array();
        let canvas =
            Canvas { view: &target.view, size: target.size, region: Size { width, height }, tier };

        let outer =
            visible.scene.origin.as_ref().map(|(_, sight)| sight.clone()).unwrap_or_default();
        let mut sight = pane.sight(&outer, visible.wrong);
        if surface.pocket.is_some() {
            // Its eye is that world's player's.
            sight.reveals.retain(|name| &**name != Player::NAME);
            sight.absent =
                state.rows().cell(FIRST_PLAYER.into(), Player::absent).unwrap_or_default();
        }
        let draw_list = DrawList::through(&whole, sight);
        // Another world's projections would be taken for ours, whose ids they share.
        let decals = if tier == Tier::Hero && world.is_none() {
            self.decals(frame, &draw_list, view, BEAM_NESTING)?
        } else {
            Vec::new()
        };
        self.expose(
            frame,
            &Scene::new(&draw_list, view, blobs)?,
            &decals,
            canvas,
            request,
            allowance,
        )?;
        self.captures.count += 1;

        let share = canvas.region.pixels() / target.size.pixels();
        let image_from_clip = Mat4::from_cols(
            Vec4::X * share.x / 2.0,
            Vec4::NEG_Y * share.y / 2.0,
            Vec4::ZERO,
            Vec3::from((share / 2.0, 0.0)).extend(1.0),
        );
        Ok(Image {
            image_from_own: image_from_clip * clip_from_own,
            limit: share - 0.5 / target.size.pixels(),
            target,
        })
    }

    fn source(
        &mut self,
        frame: &Frame,
        VisiblePane { pane, scene, .. }: VisiblePane,
        request: CaptureRequest,
    ) -> Drawn<Source> {
        let (surface, anchor) = (&pane.surface, pane.anchor.unwrap_or_default());
        let source = Source {
            world: None,
            whole: None,
            anchor,
            fov: pane
                .camera
                .as_ref()
                .map(|camera| camera.fov)
                .or(pane.fov)
                .unwrap_or(inner::LENS.fov),
        };
        let played = || frame.game.world_on(frame.state, pane.id).filter(|_| pane.still.is_none());
        Ok(match (pane.still.as_ref().and_then(|still| still.exposure), surface.pocket) {
            (Some(exposure), _) => {
                let exposure = frame.blobs.get::<Exposure>(exposure)?;
                Source {
                    whole: Some(DrawList::of_photo(&exposure, Pose::default(), &[], frame)?.into()),
                    fov: exposure.lens.fov,
                    ..source
                }
            }
            (_, Some(_)) if let Some(state) = played() => Source {
                anchor: state.get::<Player>(FIRST_PLAYER.into()).unwrap_or_default().eye(),
                world: Some((state, frame.blobs.clone())),
                ..source
            },
            (_, Some(level)) => {
                let time = (pane.frozen_at().unwrap_or(request.tick), surface.loop_ticks);
                Source {
                    world: Some(self.captures.looping_world(
                        level,
                        frame,
                        time,
                        self.assets.frame,
                    )?),
                    ..source
                }
            }
            _ => match frame
                .past
                .and_then(|past| past.get(surface.delay_ticks))
                .filter(|_| pane.still.is_none())
            {
                Some(state) => {
                    Source { world: Some((state.clone(), frame.blobs.clone())), ..source }
                }
                None => Source {
                    whole: scene.origin.as_ref().map(|(whole, _)| whole.clone()),
                    ..source
                },
            },
        })
    }
}

/// What a pane looks into.
struct Source {
    /// Unless it is the frame's own.
    world: Option<(State, Blobs)>,
    /// Unless it is all of that world.
    whole: Option<Rc<DrawList>>,
    anchor: Pose,
    /// For a monitor.
    fov: f32,
}
