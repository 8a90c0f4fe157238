//! Geometry: frustums, and cutting meshes and collision shapes by them.
//!
//! Owns no table. Receives [`Cut`] and answers with [`Pieces`], whose meshes are new blobs. The
//! algorithms are plain functions: see [`Split`].

pub(crate) mod chain;
mod clipper;
mod frustum;
pub(crate) mod hulls;
mod messages;
mod pieces;
mod split;
mod triangulate;

use tintype_kernel::{Context, Declaration, Handled, Service};

pub use frustum::{Frustum, Lens, LensError, Plane};
pub use messages::{Cut, Division, Keep, Piece, Pieces};
pub use split::{Relation, Split};
pub(crate) use triangulate::triangulate;

#[derive(Default)]
pub(crate) struct Geometry;

impl Service for Geometry {
    const NAME: &'static str = "geometry";

    fn declare(service: &mut Declaration<Self>) {
        service.on(Self::cut);
    }
}

impl Geometry {
    fn cut(&mut self, cut: &Cut, cx: &mut Context) -> Handled {
        let mut divisions = Vec::new();
        for (id, object) in &cut.objects {
            divisions.extend(pieces::divide(*id, object, &cut.frustum, cut.keep, cx.blobs())?);
        }
        cx.send(Pieces { ticket: cut.ticket, divisions });
        Ok(())
    }
}
