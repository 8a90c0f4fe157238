//! What a double is to do.

use serde::{Deserialize, Serialize};
use tintype_kernel::{Blob, BlobId, Input, PlayerId, packed};

/// One player's inputs for each tick of an abandoned branch, and the photos that they were given in it.
#[derive(Serialize, Deserialize)]
pub(super) struct Branch {
    pub player: PlayerId,
    inputs: Vec<(u32, [i32; 4])>,
    given: Vec<(u64, BlobId)>,
}

impl Branch {
    pub(super) fn of(player: PlayerId) -> Self {
        Self { player, inputs: Vec::new(), given: Vec::new() }
    }

    pub(super) fn push(&mut self, Input { buttons, axes }: Input, given: Vec<BlobId>) {
        self.given.extend(given.into_iter().map(|exposure| (self.inputs.len() as u64, exposure)));
        self.inputs.push((buttons, axes));
    }

    /// After the last, they stand still.
    pub(super) fn input(&self, tick: u64) -> Input {
        self.inputs
            .get(tick as usize)
            .map(|&(buttons, axes)| Input { buttons, axes })
            .unwrap_or_default()
    }

    pub(super) fn given_at(&self, tick: u64) -> impl Iterator<Item = BlobId> {
        self.given.iter().filter(move |&&(at, _)| at == tick).map(|&(_, exposure)| exposure)
    }
}

impl Blob for Branch {
    const KIND: &'static str = "branch/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }

    fn references(&self) -> Vec<BlobId> {
        self.given.iter().map(|&(_, exposure)| exposure).collect()
    }
}
