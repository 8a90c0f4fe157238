//! The tree that rewinds make of a session.

use tintype_kernel::{Lineage, Tick};

use crate::playhead::Stretch;

/// An unbroken run of ordinary ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    pub ticks: Stretch,
    /// The tick of an earlier branch that it grows from.
    pub fork: Option<Tick>,
}

/// In the order in which they were played.
pub(crate) fn branches(lineage: &Lineage) -> Vec<Branch> {
    let ends = lineage.jumps().iter().map(|jump| jump.tick).chain([lineage.next()]);
    let starts = lineage.jumps().iter().map(|jump| (Tick(jump.tick.0 + 1), Some(jump.equals)));
    let runs = [(Tick(0), None)].into_iter().chain(starts).zip(ends);
    runs.filter(|((first, _), end)| first < end)
        .map(|((first, fork), end)| Branch {
            ticks: Stretch { first, last: Tick(end.0 - 1) },
            fork,
        })
        .collect()
}
