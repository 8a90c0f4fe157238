//! What an event can happen to, and what an action can be done to.

use tintype_kernel::Blobs;

use crate::level::Draft;

/// Whether a thing in a level is of some sort.
pub(super) type Fits = fn(&Draft, &Blobs) -> bool;

#[derive(Clone, Copy)]
pub(super) struct Target {
    /// What messages call it.
    pub what: &'static str,
    pub fits: Fits,
}

/// Some targets in words: "switch, projection or surface".
pub(super) fn either(targets: &[Target]) -> String {
    match &Vec::from_iter(targets.iter().map(|target| target.what))[..] {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        only => only.concat(),
    }
}
