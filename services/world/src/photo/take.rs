//! Taking a photo, stage by stage.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use tintype_kernel::{BlobError, BlobId, Context, PlayerId, RowId, Text};

use super::exposure::batch;
use super::extensions::posed;
use super::objects::{Member, ShotObjects};
use super::scenery::Scenery;
use super::shot::{Procedure, Step, Workspace};
use super::{
    Camera, Copying, Exposure, Mode, Prefab, ScreenStill, Stage, Taken, Taking, gear, hands,
};
use crate::geometry::{Division, Frustum, Keep, Piece};
use crate::physics::Motion;
use crate::player::Player;
use crate::pool::Spawn;
use crate::registrar::{self, Object, RegionFilter, Shown};
use crate::steps::{KeyMoment, Occasion};
use crate::{Game, Pose};

/// The pictures within one photo may hold this many objects in all, if each held the whole world.
const STILLS_OBJECTS: usize = 200_000;
/// In the largest world, a photo still has this many.
const LEAST_STILLS: usize = 4;

/// Where a new photo goes.
pub(super) enum Delivery {
    Hands(PlayerId),
    /// Out of a fixed camera that this player set off.
    Slot(PlayerId),
    Prefab(Text),
}

pub(super) struct Take {
    scenery: Scenery,
    frustum: Frustum,
    camera: Camera,
    delivery: Delivery,
    /// For each original, what throws its shadow in the photo, unless that is a loose copy.
    casters: BTreeMap<RowId, Option<Object>>,
    /// For each original, whether a listener has kept it from being cut.
    spared: Vec<bool>,
    picture: Vec<Object>,
}

impl Procedure for Take {
    const PLACES: bool = false;
    const STEPS: &'static [Step<Self>] = &[
        Self::survey,
        Self::find,
        Self::confirm,
        Self::copy,
        Self::recut_originals,
        Self::offer_copies,
        Self::recut_copies,
        Self::cut,
        Self::offer_pieces,
        Self::compose,
        Self::fold,
        Self::report_originals,
        Self::report_copies,
    ];

    fn player(&self) -> Option<PlayerId> {
        match self.delivery {
            Delivery::Hands(player) | Delivery::Slot(player) => Some(player),
            Delivery::Prefab(_) => None,
        }
    }
}

type Done = Result<(), BlobError>;

impl Take {
    pub(super) fn new(scenery: Scenery, eye: Pose, camera: Camera, delivery: Delivery) -> Self {
        let frustum = Frustum { eye, lens: camera.lens() };
        Self {
            scenery,
            frustum,
            camera,
            delivery,
            casters: BTreeMap::new(),
            spared: Vec::new(),
            picture: Vec::new(),
        }
    }

    fn removes(&self) -> bool {
        self.camera.mode == Mode::Cut && matches!(self.scenery, Scenery::World)
    }

    fn keep(&self) -> Keep {
        if self.removes() { Keep::Both } else { Keep::Inside }
    }

    fn copies(&self, object: &Object) -> bool {
        self.camera.sees(object) && !object.has_tag(Object::BACKGROUND)
    }

    fn survey(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        let filter = RegionFilter::new(&self.frustum);
        let near = match self.scenery {
            Scenery::World => posed(&filter, cx)?,
            Scenery::Set(_) => self.scenery.sifted(&filter, cx.state()),
        };
        let near = near.into_iter().filter(|(_, object)| self.copies(object));
        workspace
            .originals
            .members
            .extend(near.map(|(key, object)| Member::new(Some(key), self.scenery.id(key), object)));
        for (id, row) in
            cx.state().rows::<Player>().iter().filter(|_| matches!(self.scenery, Scenery::World))
        {
            let player = PlayerId(id.0 as u8);
            if !matches!(self.delivery, Delivery::Hands(holder) if holder == player) {
                let silhouette = gear::silhouette(player, &row, cx.state(), cx.blobs())?;
                workspace.originals.members.extend(
                    self.camera.sees(&silhouette).then(|| Member::new(None, None, silhouette)),
                );
            }
        }
        workspace.originals().ask_for_cuts(self.frustum, self.keep(), cx);
        Ok(())
    }

    fn find(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.drop_missed();
        let members = &mut workspace.originals.members;
        let mut found = BTreeSet::from_iter(members.iter().filter_map(|member| member.key));
        let leaders = members.iter().filter(|member| member.object.children_follow);
        let child = |key| self.scenery.object(key, cx.state()).filter(|child| self.copies(child));
        let followers = Vec::from_iter(
            leaders.flat_map(|leader| registrar::descendants(&leader.object, child)),
        );
        for (key, object) in followers.into_iter().filter(|(key, _)| found.insert(*key)) {
            let division = Division {
                id: key,
                object: object.clone(),
                inside: vec![Piece::Whole],
                outside: vec![Piece::Whole],
            };
            members.push(Member {
                division: Some(division),
                follows: true,
                ..Member::new(Some(key), self.scenery.id(key), object)
            });
        }
        self.casters = found.into_iter().map(|key| (key, None)).collect();
        workspace.originals().announce(Stage::Found, self.player(), cx);
        Ok(())
    }

    fn confirm(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.drop_excluded();
        workspace.originals().announce(Stage::BeforeCopy, self.player(), cx);
        Ok(())
    }

    fn copy(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.drop_excluded();
        let stills = STILLS_OBJECTS / cx.state().rows::<Object>().len().max(1);
        let stills_left = &Cell::new(stills.max(LEAST_STILLS));
        for original in &workspace.originals.members {
            let mut object = Object {
                original: original.id,
                filters: self.camera.filter(&original.object.filters),
                ..original.object.clone()
            };
            if let Some(id) = original.id {
                let Motion { velocity, spin, .. } = cx.get(id).unwrap_or_default();
                (object.start_velocity, object.start_spin) = (velocity, spin);
                gear::pack(id, &mut object, cx)?;
            }
            let taking = Taking {
                eye: self.frustum.eye,
                camera: &self.camera,
                scenery: &self.scenery,
                stills_left,
            };
            pack_screen(&mut object, taking, cx)?;
            for copying in Game::of(cx).all::<Copying>() {
                copying.0(original.id, &mut object, taking, cx)?;
            }
            if !object.keeps_velocity {
                (object.start_velocity, object.start_spin) = (Vec3::ZERO, Vec3::ZERO);
            }
            workspace.copies.members.push(Member { id: None, object, ..original.clone() });
        }
        workspace.originals().announce(Stage::OriginalBeforeCut, self.player(), cx);
        Ok(())
    }

    fn recut_originals(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        if self.removes() {
            workspace.originals().ask_for_cuts(self.frustum, Keep::Both, cx);
        }
        Ok(())
    }

    fn offer_copies(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies().announce(Stage::CopyBeforeCut, self.player(), cx);
        Ok(())
    }

    fn recut_copies(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies.drop_excluded();
        workspace.copies().ask_for_cuts(self.frustum, Keep::Inside, cx);
        Ok(())
    }

    fn cut(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        let mut pieces = ShotObjects::default();
        for copy in &workspace.copies.members {
            self.casters.extend(copy.key.map(|key| {
                (key, Some(copy.object.clone()).filter(|o| !o.is_loose() && !copy.hidden))
            }));
            pieces.members.extend(copy.inside().map(|object| Member {
                hidden: copy.hidden,
                ..Member::new(copy.key, None, object)
            }));
        }
        workspace.copies = pieces;
        // What a cut camera takes must still be in the world when its shadows are frozen, so the
        // originals are cleared last.
        self.spared = workspace
            .originals
            .members
            .iter_mut()
            .map(|member| std::mem::take(&mut member.excluded))
            .collect();
        workspace.originals().announce(Stage::OriginalBeforePicture, self.player(), cx);
        Ok(())
    }

    fn offer_pieces(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies().announce(Stage::CopyBeforePicture, self.player(), cx);
        Ok(())
    }

    fn compose(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies.drop_excluded();
        let shown = |member: &&Member, alone| {
            !member.hidden
                && !member.excluded
                && [alone, Shown::Both].contains(&member.object.picture)
        };
        self.picture.extend(
            workspace
                .copies
                .members
                .iter()
                .filter(|copy| shown(copy, Shown::Copy))
                .map(|copy| copy.object.clone()),
        );
        for original in
            workspace.originals.members.iter().filter(|original| shown(original, Shown::Original))
        {
            self.picture.extend(
                original
                    .inside()
                    .map(|piece| Object { filters: self.camera.filter(&piece.filters), ..piece }),
            );
        }
        workspace.copies().announce(Stage::CopyBeforeFold, self.player(), cx);
        Ok(())
    }

    fn fold(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies.drop_excluded();
        let exposure = self.expose(&workspace.copies, cx);
        if self.removes() {
            workspace
                .originals
                .members
                .iter_mut()
                .zip(&self.spared)
                .for_each(|(member, &spared)| member.excluded = spared);
            workspace.originals.clear(cx);
        }
        match &self.delivery {
            Delivery::Prefab(name) => {
                cx.put(RowId::of_name(name), &Prefab { name: name.clone(), exposure });
                return Ok(());
            }
            &Delivery::Hands(player) => {
                let name = hands::name_for_photo(player, cx);
                hands::receive(player, name, exposure, Vec::new(), cx);
            }
            &Delivery::Slot(player) => {
                let name = hands::name_for_photo(player, cx);
                let card = gear::card(
                    &name,
                    exposure,
                    gear::slot(self.frustum.eye, cx.state()),
                    cx.blobs(),
                )?;
                cx.send(Spawn::new(vec![card]));
            }
        }
        self.player().into_iter().for_each(|player| {
            cx.send(Taken { player, camera: self.camera.name.clone(), exposure })
        });
        cx.send(KeyMoment { occasion: Occasion::Take });
        Ok(())
    }

    fn expose(&mut self, copies: &ShotObjects, cx: &Context) -> BlobId {
        let (state, blobs) = (cx.state(), cx.blobs());
        let picture = std::mem::take(&mut self.picture);
        let picture =
            (!picture.iter().eq(copies.members.iter().map(|copy| &copy.object))).then_some(picture);
        let contents =
            batch(copies.members.iter().map(|copy| (copy.key, copy.object.clone())).collect());
        let caster = |key, object| {
            self.casters
                .get(&key)
                .cloned()
                .unwrap_or_else(|| Some(object).filter(|o| self.camera.sees(o)))
        };
        let copied = BTreeSet::from_iter(copies.members.iter().filter_map(|copy| copy.key));
        let is_copied = |key| copied.contains(&key);
        let light =
            |key| self.scenery.frozen_light(key, &self.frustum, caster, is_copied, state, blobs);
        let backdrop = self
            .camera
            .backdrop
            .then(|| self.scenery.backdrop(&self.frustum, &self.camera, state, blobs));
        blobs.put(Exposure {
            cuts: self.camera.cuts,
            filters: self.camera.filter(&[]),
            backdrops: Vec::from_iter(backdrop),
            ..Exposure::fold(&self.frustum, contents, picture, light)
        })
    }

    fn report_originals(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.refresh(workspace.arrivals.drain(..), cx);
        workspace.originals().announce(Stage::OriginalTaken, self.player(), cx);
        Ok(())
    }

    fn report_copies(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies().announce(Stage::CopyTaken, self.player(), cx);
        Ok(())
    }
}

/// Gives the copy of a fixed camera what its screen shows.
fn pack_screen(copy: &mut Object, taking: Taking, cx: &Context) -> Result<(), BlobError> {
    let Some(camera) = copy.unpack::<Camera>(cx.blobs())?.filter(|camera| camera.fixed) else {
        return Ok(());
    };
    let exposure = (copy.works && taking.allows_still()).then(|| {
        cx.blobs().put(taking.scenery.on_screen(copy.pose(), &camera, cx.state(), cx.blobs()))
    });
    copy.pack(&ScreenStill { exposure }, cx.blobs())
}
