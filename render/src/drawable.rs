//! One object, player or name tag, ready to be drawn.

use std::hash::BuildHasher;

use glam::{Vec3, Vec4};
use rustc_hash::FxBuildHasher;
use tintype_kernel::{BlobId, PlayerId, RowId, State};
use tintype_services::Finish;
use tintype_services::lantern::Halo;
use tintype_services::mesh::ClipTime;
use tintype_services::meshes::Animation;
use tintype_services::photo::Prefab;
use tintype_services::registrar::{Caster, Object};
use tintype_services::roster::Member;
use tintype_services::steps::Clock;
use tintype_services::{Bounds, Pose};

use tintype_services::player::Player;

use crate::Frame;
use crate::filters::Filters;
use crate::mesh_id::{self, CANVAS};
use crate::picture_id::PictureId;

/// Something that has moved further than this in a tick was put there, and does not glide.
pub(crate) const LEAP: f32 = 2.0;

/// One object.
#[derive(Clone, Copy)]
pub(crate) struct Drawable {
    pub id: RowId,
    pub mesh: BlobId,
    /// For one that is animated, its rig and its moment. `mesh` is then a key of its own.
    pub motion: Option<(BlobId, ClipTime)>,
    pub picture: Option<PictureId>,
    pub pose: Pose,
    pub scale: Vec3,
    pub color: Vec3,
    pub bounds: Bounds,
    pub filters: Filters,
    /// The bits that `scene.wgsl` names.
    pub looks: u32,
    pub light: RowId,
    pub loose: bool,
    /// Whether light bounces off it.
    pub scenery: bool,
    /// Whether it only throws its shadow.
    pub offstage: bool,
    /// Whether it is in the viewer's own hand, where no projection's image falls.
    pub in_hand: bool,
    /// Under lamps, a hash of its shape and place.
    pub stamp: u64,
    pub flat: bool,
    pub cuttable: bool,
    /// Whether its picture is a surface's glass.
    pub glass: bool,
    /// Planes in its own space, outside of which it is not drawn: a portal's that it is passing, and
    /// the view's. Zero is no plane.
    pub clips: [Vec4; 2],
}

impl Drawable {
    pub(crate) const UNPHOTOGRAPHABLE: u32 = 1;
    pub(crate) const UNCUTTABLE: u32 = 2;
    pub(crate) const BROKEN: u32 = 4;
    /// Its shadows were frozen before it was cut.
    pub(crate) const KEEPS_LIGHT: u32 = 8;
    pub(crate) const GHOST: u32 = 32;
    pub(crate) const SHADOWLESS: u32 = 64;
    /// Its first clip is the sphere of a lantern's light.
    const IN_HALO: u32 = 128;
    /// Its finish is in the four bits from this one up.
    const FINISH: u32 = 256;
    /// Its colour says how much of its picture a veil hides.
    pub(crate) const VEILED: u32 = 4096;
    /// The longest edge in metres, where vertices are lit.
    pub(crate) const LIT_EDGE: f32 = 1.1;

    pub(crate) fn new(id: RowId, object: &Object, state: &State) -> Self {
        let filters = Filters::new(&object.filters);
        let looks = [
            (object.marked && !object.photographable, Self::UNPHOTOGRAPHABLE),
            (object.marked && !object.cuttable, Self::UNCUTTABLE),
            (!object.works, Self::BROKEN),
            (object.ghost, Self::GHOST),
            (object.has_tag(Object::LAMP), Self::SHADOWLESS),
        ];
        Self {
            id,
            picture: Prefab::exposure_of(object, state)
                .map(|exposure| PictureId::Photo(exposure, filters))
                .or(object.sign.map(PictureId::Sign)),
            color: object.color.linear(),
            filters,
            looks: looks.into_iter().filter(|(has, _)| *has).map(|(_, look)| look).sum::<u32>()
                + Self::FINISH * object.material as u32,
            light: object.light,
            loose: object.is_loose(),
            flat: object.flat,
            cuttable: object.cuttable,
            ..Self::plain(object.mesh, object.pose(), object.scale, object.own_bounds())
        }
    }

    /// It, as far as a lantern's light reaches.
    pub(crate) fn within(self, halo: Halo, frame: &Frame) -> Self {
        let before =
            frame.previous.rows().cell(halo.lantern, Object::position).unwrap_or(halo.middle);
        let sphere =
            self.pose.untransform(before.lerp(halo.middle, frame.blend)).extend(halo.radius);
        Self { looks: self.looks | Self::IN_HALO, clips: [sphere, Vec4::ZERO], ..self }
    }

    pub(crate) fn animated(self, animation: &Animation, frame: &Frame) -> Option<Self> {
        let [before, now] = [frame.previous, frame.state].map(|state| {
            state.rows().cell(RowId::ONLY, Clock::world_tick).unwrap_or_default().0 as f64
        });
        let at = animation.at(
            &*frame.blobs.get(animation.rig).ok()?,
            before + (now - before) * f64::from(frame.blend),
        );
        Some(Self {
            mesh: BlobId(
                (u128::from_le_bytes(animation.rig.0) ^ (u128::from(self.id.0) + 1)).to_le_bytes(),
            ),
            motion: Some((animation.rig, at)),
            bounds: Bounds { min: animation.min * self.scale, max: animation.max * self.scale },
            loose: true,
            cuttable: false,
            ..self
        })
    }

    /// A player's body. Objects' ids never come as high as its.
    pub(crate) fn of_player(frame: &Frame, id: RowId, player: &Player) -> Self {
        let mut pose = player.stance();
        pose.position = glided(frame, id, player).position.lerp(pose.position, frame.blend);
        let bounds = Bounds { min: Vec3::new(-0.4, 0.0, -0.4), max: Vec3::new(0.4, 1.8, 0.4) };
        let (who, is_away) =
            (PlayerId(id.0 as u8), frame.state.rows().cell(id, Member::present) == Some(false));
        let looks = if is_away {
            Self::GHOST
        } else if who == frame.player {
            Self::SHADOWLESS
        } else {
            0
        };
        Self {
            id: RowId((1 << 60) + id.0),
            looks,
            ..Self::plain(mesh_id::figure(who), pose, Vec3::ONE, bounds)
        }
    }

    /// The two sides of the name over a player's body, if they have a name.
    pub(crate) fn name_tags(
        self,
        player: PlayerId,
        state: &State,
    ) -> impl Iterator<Item = Self> + use<> {
        const HALF: Vec3 = Vec3::new(0.4, 0.1, 0.0);
        let over = Pose::at(Vec3::Y * 2.05);
        let tag = move |side: Pose| Self {
            id: self.id,
            light: self.light,
            picture: Some(PictureId::Name(player)),
            looks: Self::SHADOWLESS,
            ..Self::plain(
                CANVAS,
                self.pose.compose(side),
                HALF.with_z(1.0),
                Bounds { min: -HALF, max: HALF },
            )
        };
        state
            .rows::<Member>()
            .contains(player.into())
            .then(|| [over, over.reversed()].map(tag))
            .into_iter()
            .flatten()
    }

    pub(crate) fn is_common(&self) -> bool {
        self.filters == Filters(0) && self.looks & (Self::UNPHOTOGRAPHABLE | Self::UNCUTTABLE) == 0
    }

    pub(crate) fn finish(&self) -> Finish {
        Finish::ALL.get((self.looks / Self::FINISH % 16) as usize).copied().unwrap_or_default()
    }

    pub(crate) fn is_clipped(&self) -> bool {
        self.clips != [Vec4::ZERO; 2] || self.looks & Self::GHOST != 0
    }

    pub(crate) fn of_caster(caster: &Caster) -> Self {
        Self {
            scenery: caster.bounces.is_some(),
            looks: if caster.shadowless { Self::SHADOWLESS } else { 0 },
            color: caster.bounces.unwrap_or_default().linear(),
            ..Self::plain(caster.mesh, caster.pose, caster.scale, caster.bounds)
        }
    }

    /// It, with its stamp.
    pub(crate) fn stamped(self) -> Self {
        let Self { mesh, pose, scale, color, clips, .. } = self;
        let numbers = [
            pose.position.extend(0.0),
            pose.rotation.into(),
            scale.extend(0.0),
            color.extend(0.0),
            clips[0],
        ];
        let moment = self.motion.map(|(_, at)| (at.clip, at.seconds.to_bits()));
        Self { stamp: FxBuildHasher.hash_one((mesh, bytemuck::bytes_of(&numbers), moment)), ..self }
    }

    /// If it is large, what a finer mesh for it is cached by, and the scale that that is made for.
    pub(crate) fn subdivided(&self) -> Option<(BlobId, Vec3)> {
        let needs_it = self.motion.is_none()
            && self.picture.is_none()
            && self.bounds.size().length() > Self::LIT_EDGE;
        let scale = self.scale.map(|factor| ((2.0 * factor.log2()).round() / 2.0).exp2());
        let hash = FxBuildHasher.hash_one(bytemuck::bytes_of(&scale));
        needs_it.then(|| {
            (BlobId((u128::from_le_bytes(self.mesh.0) ^ u128::from(hash)).to_le_bytes()), scale)
        })
    }

    /// How far a point is from the box around it.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        self.bounds.distance(self.pose.untransform(point))
    }

    pub(crate) fn plain(mesh: BlobId, pose: Pose, scale: Vec3, bounds: Bounds) -> Self {
        let (id, light, filters) = Default::default();
        Self {
            id,
            mesh,
            motion: None,
            picture: None,
            pose,
            scale,
            color: Vec3::ONE,
            bounds,
            filters,
            looks: 0,
            light,
            loose: false,
            scenery: false,
            offstage: false,
            in_hand: false,
            stamp: 0,
            flat: false,
            cuttable: false,
            glass: false,
            clips: [Vec4::ZERO; 2],
        }
    }
}

/// A player as they were a tick ago, or as they are if they did not walk from there.
pub(crate) fn glided(frame: &Frame, id: RowId, player: &Player) -> Player {
    let before = frame.previous.get::<Player>(id).filter(|before| {
        before.position.distance(player.position) < LEAP && before.crossings == player.crossings
    });
    before.unwrap_or_else(|| player.clone())
}
