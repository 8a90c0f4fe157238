//! Where rows are matched by name or by content, the second recording's are listed under the first one's ids.

use std::collections::BTreeMap;

use tintype_kernel::{RowId, RowMatch};

/// Lists a row that only the second has, if the first has another of its id.
const ASIDE: u64 = 1 << 62;

#[derive(Default)]
pub(crate) struct Aliases {
    own: BTreeMap<RowId, Option<RowId>>,
    listed: BTreeMap<RowId, RowId>,
}

impl Aliases {
    /// The matches that have no first row come last.
    pub(crate) fn new(matches: &[RowMatch]) -> Self {
        let mut aliases = Self::default();
        for &[first, second] in matches {
            let free =
                |id: RowId| if aliases.own.contains_key(&id) { RowId(id.0 ^ ASIDE) } else { id };
            let Some(listed) = first.or(second.map(free)) else { continue };
            aliases.own.insert(listed, second);
            aliases.listed.extend(second.map(|own| (own, listed)));
        }
        aliases
    }

    pub(crate) fn own(&self, listed: RowId) -> Option<RowId> {
        let unmatched = || (!self.listed.contains_key(&listed)).then_some(listed);
        self.own.get(&listed).copied().unwrap_or_else(unmatched)
    }

    pub(crate) fn listed(&self, own: RowId) -> RowId {
        self.listed.get(&own).copied().unwrap_or(own)
    }
}
