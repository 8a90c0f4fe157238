//! What the meshes that the renderer makes are cached by.

use tintype_kernel::{BlobId, PlayerId};

/// What the mesh of backdrops is known by, which is no blob.
pub(crate) const CANVAS: BlobId = BlobId([0; 16]);

/// What the mesh of a player's body is known by, which is no blob.
pub(crate) fn figure(player: PlayerId) -> BlobId {
    BlobId(std::array::from_fn(|i| if i == 0 { player.0 } else { 1 }))
}
