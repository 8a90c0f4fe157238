//! Cuts one object: its mesh, and the hulls that it collides as.

use std::sync::Arc;

use tintype_kernel::{BlobError, Blobs, RowId};

use super::{Cut, CutError, Cutter, Division, Parts, Piece, hulls};
use crate::mesh::Mesh;
use crate::registrar::{Body, Form, Object};
use tintype_geometry::cut::{fragments, guarded};

/// In play, whatever is this close to a plane lies on it. That is more than poses are blurred by
/// rounding, so a photo that is placed where it was taken leaves no films.
const TOLERANCE: f64 = 1e-4;
/// A piece with less than this share of its object's volume may be dropped as a sliver...
const SLIVER_SHARE: f64 = 1e-3;
/// ...if it has less than this volume, in m³...
const SLIVER_VOLUME: f64 = 1e-6;
/// ...or if it moves, and is thinner than this on average.
const SLIVER_THICKNESS: f64 = 2e-3;

/// An object that is to be cut, with its meshes at hand.
pub(super) struct Subject<'a> {
    id: RowId,
    object: &'a Object,
    mesh: Arc<Mesh>,
    /// If it moves.
    hulls: Option<Arc<Mesh>>,
    blobs: &'a Blobs,
}

impl<'a> Subject<'a> {
    pub(super) fn load(id: RowId, object: &'a Object, blobs: &'a Blobs) -> Result<Self, BlobError> {
        // A box or a sphere is its own hull until it is first cut.
        let hulls =
            (object.body == Body::Dynamic).then(|| blobs.get(object.hulls.unwrap_or(object.mesh)));
        Ok(Self { id, object, mesh: blobs.get(object.mesh)?, hulls: hulls.transpose()?, blobs })
    }

    pub(super) fn triangles(&self) -> usize {
        self.mesh.triangle_count()
    }

    /// `None` if no part of it is in the frustum.
    pub(super) fn divide(&self, cutter: Cutter, cut: &Cut) -> Result<Option<Division>, CutError> {
        let mut region = cut.frustum.region(self.object.pose(), self.object.scale);
        region.tolerance = TOLERANCE;
        let (inside, outside) = match cutter.split(&self.mesh, &region, cut.keep)? {
            Parts::Outside => return Ok(None),
            Parts::Inside => {
                (Vec::from_iter(cut.keep.has_inside().then_some(Piece::Whole)), Vec::new())
            }
            Parts::Across { inside, outside } => guarded(|| {
                (
                    self.pieces(inside, |all| hulls::inside(all, &region.planes, TOLERANCE)),
                    self.pieces(outside, |all| hulls::outside(all, &region.planes, TOLERANCE)),
                )
            })?,
        };
        Ok(Some(Division { id: self.id, object: self.object.clone(), inside, outside }))
    }

    /// One side of the cut. What is fixed stays one object, and what moves falls apart.
    fn pieces(&self, part: Option<Mesh>, clip: impl Fn(&Mesh) -> Mesh) -> Vec<Piece> {
        let Some(part) = part.filter(|part| !part.is_empty()) else { return Vec::new() };
        let forms = match &self.hulls {
            None => vec![(part, None)],
            Some(hulls) => fragments::separate(part, &clip(hulls))
                .into_iter()
                .map(|f| (f.mesh, Some(f.hulls)))
                .collect(),
        };
        let kept = forms
            .into_iter()
            .map(|(mesh, hulls)| (mesh.volume(), mesh, hulls))
            .filter(|(volume, mesh, _)| !self.is_sliver(mesh, *volume));
        kept.map(|(volume, mesh, hulls)| {
            Piece::Part(Form::measured(mesh, volume, hulls, self.blobs))
        })
        .collect()
    }

    fn is_sliver(&self, piece: &Mesh, volume: f64) -> bool {
        let scale = self.object.scale;
        let volume = volume * scale.as_dvec3().element_product();
        let area = || {
            piece
                .parts()
                .flatten()
                .map(|t| {
                    let [a, b, c] = piece.positions(t).map(|point| point * scale);
                    f64::from((b - a).cross(c - a).length()) / 2.0
                })
                .sum::<f64>()
        };
        !piece.has_sheets()
            && volume < SLIVER_SHARE * f64::from(self.object.volume)
            && (volume < SLIVER_VOLUME
                || self.hulls.is_some() && 2.0 * volume < SLIVER_THICKNESS * area())
    }
}
