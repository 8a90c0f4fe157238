//! Placing a photo, stage by stage.

use tintype_kernel::{BlobError, BlobId, Context, Message, PlayerId, RowId, Service};

use super::exposure::batch;
use super::objects::{Member, ShotObjects};
use super::shot::{Procedure, Step, Workspace};
use super::{Backdrop, Exposure, Photography, Stage, hands};
use crate::Pose;
use crate::geometry::{Frustum, Keep};
use crate::pool::Spawn;
use crate::registrar::{self, Addition, Copies};
use crate::steps::{KeyMoment, Occasion};

/// The most backdrops that stand at once. A new one then takes the place of the oldest.
const MAX_BACKDROPS: usize = 32;

/// Places something that no player holds, with all the same hooks.
#[derive(Clone, Copy, Debug)]
pub struct Unfold {
    /// Comes back in the answer, so that the asker knows it.
    pub ticket: RowId,
    /// Where it goes.
    pub frustum: Frustum,
    /// The [`Exposure`] whose contents are added.
    pub exposure: Option<BlobId>,
    /// Whether the frustum is cut out of the world first.
    pub cuts: bool,
}

/// The answer to an [`Unfold`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unfolded {
    /// The request's ticket.
    pub ticket: RowId,
    /// The new objects; `None` if there was no room for them, and nothing was done.
    pub ids: Option<Vec<RowId>>,
}

impl Message for Unfold {
    const NAME: &'static str = "unfold";
}

impl Message for Unfolded {
    const NAME: &'static str = "unfolded";
}

pub(super) enum Placer {
    Player { player: PlayerId, photo: RowId },
    Service { ticket: RowId },
}

pub(super) struct Place {
    pub placer: Placer,
    pub eye: Pose,
    /// In the world's space.
    pub exposure: Exposure,
}

impl Procedure for Place {
    const PLACES: bool = true;
    const STEPS: &'static [Step<Self>] = &[
        Self::survey,
        Self::find,
        Self::recut,
        Self::clear,
        Self::report_clearing,
        Self::offer_copies,
        Self::enable,
        Self::report_originals,
        Self::report_copies,
    ];

    fn player(&self) -> Option<PlayerId> {
        match self.placer {
            Placer::Player { player, .. } => Some(player),
            Placer::Service { .. } => None,
        }
    }
}

type Done = Result<(), BlobError>;

impl Place {
    fn frustum(&self) -> Frustum {
        Frustum { eye: self.eye, lens: self.exposure.lens }
    }

    fn survey(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        if self.exposure.cuts {
            let player = self
                .player()
                .and_then(|id| cx.get::<crate::player::Player>(id.into()))
                .unwrap_or_default();
            let filter = registrar::RegionFilter::new(&self.frustum());
            let near = super::extensions::posed(&filter, cx)?
                .into_iter()
                .filter(|(_, o)| o.cuttable && !o.flat && player.meets(o));
            workspace
                .originals
                .members
                .extend(near.map(|(id, object)| Member::new(Some(id), Some(id), object)));
            workspace.originals().ask_for_cuts(self.frustum(), Keep::Outside, cx);
        }
        Ok(())
    }

    fn find(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.drop_missed();
        if !self.fits(&workspace.originals, cx) {
            match self.placer {
                Placer::Player { player, .. } => hands::tell(
                    player,
                    "There is no room in this world for what the photo holds",
                    cx,
                ),
                Placer::Service { ticket } => cx.send(Unfolded { ticket, ids: None }),
            }
            workspace.abandoned = true;
            return Ok(());
        }
        workspace.originals().announce(Stage::BeforeClearing, self.player(), cx);
        Ok(())
    }

    fn fits(&self, originals: &ShotObjects, cx: &Context) -> bool {
        let mut addition = Addition::of(&self.exposure.contents);
        for original in &originals.members {
            addition.gone.extend(original.id);
            // What is left takes the place of the original, and further pieces are copies.
            let own = usize::from(!Copies::is_copy(&original.object.name));
            addition.others += original.outside().take(own).count();
            addition.pieces.extend(original.outside().skip(own));
        }
        Addition { lights: self.exposure.lights.len(), ..addition }.fits(cx)
    }

    fn recut(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.drop_excluded();
        workspace.originals().ask_for_cuts(self.frustum(), Keep::Outside, cx);
        Ok(())
    }

    fn clear(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.clear(cx);
        Ok(())
    }

    fn report_clearing(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.originals.refresh(workspace.arrivals.drain(..), cx);
        workspace.originals().announce(Stage::AfterClearing, self.player(), cx);
        Ok(())
    }

    fn offer_copies(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        let contents = self.exposure.contents.drain(..).zip(0..);
        workspace
            .copies
            .members
            .extend(contents.map(|(object, index)| Member::new(Some(RowId(index)), None, object)));
        workspace.copies().announce(Stage::CopyBeforeEnabled, self.player(), cx);
        Ok(())
    }

    fn enable(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies.drop_excluded();
        let objects =
            batch(workspace.copies.members.drain(..).map(|copy| (copy.key, copy.object)).collect());
        cx.send(Spawn {
            objects,
            lights: self.exposure.lights.clone(),
            copies: true,
            under: None,
            ticket: Photography::NAME,
        });
        if let Placer::Player { player, photo } = self.placer {
            hands::let_go_of_photo(player, photo, cx);
            cx.send(KeyMoment { occasion: Occasion::Place });
        }
        Ok(())
    }

    fn report_originals(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        self.raise_backdrops(cx);
        workspace.originals.refresh([], cx);
        workspace.originals().announce(Stage::OriginalPlaced, self.player(), cx);
        Ok(())
    }

    fn report_copies(&mut self, workspace: &mut Workspace, cx: &mut Context) -> Done {
        workspace.copies.refresh(workspace.arrivals.iter().copied(), cx);
        workspace.copies().announce(Stage::CopyPlaced, self.player(), cx);
        if let Placer::Service { ticket } = self.placer {
            cx.send(Unfolded { ticket, ids: Some(workspace.arrivals.clone()) });
        }
        Ok(())
    }

    /// An earlier backdrop is never cut, but one that is wholly in the frustum goes.
    fn raise_backdrops(&mut self, cx: &mut Context) {
        let frustum = self.frustum();
        let swallowed = |backdrop: &Backdrop| {
            let region = frustum.region(backdrop.eye(), glam::Vec3::ONE);
            self.exposure.cuts
                && backdrop
                    .bounds()
                    .corners()
                    .into_iter()
                    .all(|corner| region.contains(corner * 0.999))
        };
        let mut standing = Vec::from_iter(cx.state().rows::<Backdrop>().iter());
        standing
            .extract_if(.., |(_, backdrop)| swallowed(backdrop))
            .for_each(|(id, _)| cx.remove::<Backdrop>(id));
        let excess = (standing.len() + self.exposure.backdrops.len()).saturating_sub(MAX_BACKDROPS);
        standing.iter().take(excess).for_each(|&(id, _)| cx.remove::<Backdrop>(id));
        let last_light =
            cx.state().rows().cell(RowId::ONLY, registrar::Stage::last_light).unwrap_or_default();
        for backdrop in self.exposure.backdrops.drain(..) {
            cx.put(cx.state().rows::<Backdrop>().next_id(), &Backdrop { last_light, ..backdrop });
        }
    }
}
