//! What photography tells of a new photo, and how it is asked to give one.

use tintype_kernel::{BlobId, Message, PlayerId, Text};

/// A player has taken a photo, by hand or by setting off a fixed camera.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Taken {
    /// Who.
    pub player: PlayerId,
    /// The camera's name.
    pub camera: Text,
    /// Its [`Exposure`](super::Exposure).
    pub exposure: BlobId,
}

impl Message for Taken {
    const NAME: &'static str = "taken";
}

/// Puts a photo in a player's hands.
#[derive(Clone, Debug)]
pub struct Give {
    /// Whom.
    pub player: PlayerId,
    /// The name of a camera that loses a shot for it, if it has any left.
    pub camera: Option<Text>,
    /// Its [`Exposure`](super::Exposure).
    pub exposure: BlobId,
}

impl Message for Give {
    const NAME: &'static str = "give";
}
