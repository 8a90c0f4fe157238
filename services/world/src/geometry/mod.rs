//! Geometry: frustums, and cutting meshes and collision shapes by them.
//!
//! Owns `failed_cuts`. Receives [`Cut`] and answers with [`Pieces`], whose meshes are new blobs.
//! The algorithms are plain functions: see [`Frustum`] and [`Cutter`].

mod messages;
mod pieces;

use tintype_geometry::Effort;
use tintype_kernel::{Context, Declaration, Handled, RowId, Service};

use crate::registrar::Stage;
use pieces::Subject;

pub use messages::{Cut, Division, FailedCut, Piece, Pieces};
pub use tintype_geometry::cut::{
    CutError, Cutter, Frustum, Keep, Lens, LensError, Parts, Region, hulls,
};

#[derive(Default)]
pub(crate) struct Geometry;

impl Service for Geometry {
    const NAME: &'static str = "geometry";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<FailedCut>().on(Self::cut);
    }
}

impl Geometry {
    fn cut(&mut self, cut: &Cut, cx: &mut Context) -> Handled {
        let cutter = cx.state().rows().cell(RowId::ONLY, Stage::cutter).unwrap_or_default();
        let mut divisions = Vec::new();
        let subjects =
            cut.objects.iter().map(|(id, object)| Subject::load(*id, object, cx.blobs()));
        let subjects = subjects.collect::<Result<Vec<_>, _>>()?;
        let effort = Effort { triangles: subjects.iter().map(Subject::triangles).sum() };
        let outcomes = effort.map(subjects, |subject| subject.divide(cutter, cut));
        for ((_, object), outcome) in cut.objects.iter().zip(outcomes) {
            match outcome {
                Ok(division) => divisions.extend(division),
                Err(error) => {
                    let failure = FailedCut {
                        name: object.name.clone(),
                        world_tick: cx.world_tick(),
                        cause: error.to_string().into(),
                    };
                    cx.put(RowId::of_name(&object.name), &failure);
                    cx.note_moment("cut failed");
                }
            }
        }
        cx.send(Pieces { ticket: cut.ticket, divisions });
        Ok(())
    }
}
