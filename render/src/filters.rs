//! A stack of filters, packed for the shaders.

use tintype_services::Filter;

/// Filters from the lowest up, four bits each, as `scene.wgsl` takes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Filters(pub u32);

impl Filters {
    pub(crate) fn new(filters: &[Filter]) -> Self {
        Self(filters.iter().rev().fold(0, |bits, &filter| bits << 4 | (filter as u32 + 1)))
    }

    pub(crate) fn list(self) -> Vec<Filter> {
        (0..8)
            .map_while(|i| {
                Filter::ALL.get(((self.0 >> (4 * i) & 15) as usize).checked_sub(1)?).copied()
            })
            .collect()
    }

    /// Whether any of them looks at the pixels around it.
    pub(crate) fn need_retouching(self) -> bool {
        use Filter::{Crayon, Pixel, Sketch, Toon, Watercolor};
        self.list().iter().any(|it| matches!(it, Sketch | Toon | Pixel | Watercolor | Crayon))
    }
}
