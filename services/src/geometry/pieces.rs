//! Cuts one object: its mesh, and the hulls that it collides as.

use tintype_kernel::{BlobError, Blobs, RowId};

use super::{Division, Frustum, Keep, Piece, Relation, Split, hulls};
use crate::mesh::Mesh;
use crate::registrar::{Body, Form, Object};

/// In play, whatever is this close to a plane lies on it. That is more than poses are blurred by
/// rounding, so a photo that is placed where it was taken leaves no films.
pub(super) const TOLERANCE: f64 = 1e-4;

/// A piece is dropped as a sliver if it has less than this volume, in m³...
const SLIVER_VOLUME: f64 = 1e-6;

/// ...and less than this share of its object's, so that tiny objects can still be cut.
const SLIVER_SHARE: f64 = 1e-3;

/// `None` if no part of the object is in the frustum.
pub(super) fn divide(
    id: RowId,
    object: &Object,
    frustum: &Frustum,
    keep: Keep,
    blobs: &Blobs,
) -> Result<Option<Division>, BlobError> {
    let mesh = blobs.get::<Mesh>(object.mesh)?;
    let planes = frustum.planes(object.pose(), object.scale);
    let mut division =
        Division { id, object: object.clone(), inside: Vec::new(), outside: Vec::new() };
    let mut split = Split::new(&mesh, &planes, TOLERANCE);
    match split.relation() {
        Relation::Outside => return Ok(None),
        Relation::Inside => division.inside.extend((keep != Keep::Outside).then_some(Piece::Whole)),
        Relation::Across => {
            // A box or a sphere is its own hull until it is first cut.
            let hulls = (object.body == Body::Dynamic)
                .then(|| blobs.get::<Mesh>(object.hulls.unwrap_or(object.mesh)));
            let hulls = hulls.transpose()?;
            if keep != Keep::Outside {
                let hulls =
                    hulls.as_ref().map(|hulls| Split::new(hulls, &planes, TOLERANCE).inside());
                division.inside = pieces(object, split.inside(), hulls, blobs);
            }
            if keep != Keep::Inside {
                let hulls = hulls.as_ref().map(|hulls| hulls::outside(hulls, &planes, TOLERANCE));
                division.outside = pieces(object, split.outside(), hulls, blobs);
            }
        }
    }
    Ok(Some(division))
}

fn pieces(object: &Object, mesh: Mesh, hulls: Option<Mesh>, blobs: &Blobs) -> Vec<Piece> {
    let least = SLIVER_VOLUME.min(SLIVER_SHARE * f64::from(object.volume));
    let sliver =
        !mesh.has_sheets() && mesh.volume() * object.scale.as_dvec3().element_product() < least;
    if mesh.is_empty() || sliver {
        Vec::new()
    } else {
        vec![Piece::Part(Form::new(mesh, hulls, blobs))]
    }
}
