//! Whom the cameras are run for.

use tintype_kernel::{Blobs, PlayerId, State};

use crate::Action;

/// What a [`Director`](super::Director) is given in each tick.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Outlook<'a> {
    /// The tables.
    pub state: &'a State,
    /// Their blobs.
    pub blobs: &'a Blobs,
    /// Whose view it is.
    pub player: PlayerId,
    /// What the viewer's keys and mouse are doing.
    pub action: Action,
    /// The picture's width over its height.
    pub aspect: f32,
    /// The view at the bottom of the stack.
    pub base: &'a str,
    /// A view that lies over all others.
    pub over: Option<&'a str>,
}

impl<'a> Outlook<'a> {
    /// In the first person, at 16:9, with no key down.
    pub fn new(state: &'a State, blobs: &'a Blobs, player: PlayerId) -> Self {
        Self {
            state,
            blobs,
            player,
            action: Action::default(),
            aspect: 16.0 / 9.0,
            base: super::FIRST_PERSON,
            over: None,
        }
    }
}
