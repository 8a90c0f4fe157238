//! The meshes that the renderer makes, and what they are cached by.

use tintype_kernel::{BlobId, PlayerId};
use tintype_services::mesh::{self, Mesh, hands};
use tintype_services::player::Player;

/// That of backdrops and of other pictures.
pub(crate) const CANVAS: BlobId = BlobId([0; 16]);
pub(crate) const HELD_CAMERA: BlobId = BlobId([2; 16]);
pub(crate) const HAND: BlobId = BlobId([3; 16]);
pub(crate) const PAPER: BlobId = BlobId([4; 16]);

/// That of a player's body.
pub(crate) fn figure(player: PlayerId) -> BlobId {
    BlobId(std::array::from_fn(|i| if i == 0 { player.0 } else { 1 }))
}

/// The mesh that one of these stands for.
pub(crate) fn made(id: BlobId) -> Option<Mesh> {
    let player = PlayerId(id.0[0]);
    match id {
        CANVAS => Some(mesh::canvas()),
        HELD_CAMERA => Some(hands::camera()),
        HAND => Some(hands::pinching()),
        PAPER => Some(hands::paper()),
        _ => (id == figure(player)).then(|| mesh::figure(Player::color(player))),
    }
}
