//! The styles that a photo can give to what is in it.

use serde::{Deserialize, Serialize};
use tintype_kernel::choice;
use tintype_level::Section;

choice! {
    /// A way of drawing an object. The renderer knows each by its place in this list.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Filter {
        /// Shades of grey.
        Monochrome = "monochrome",
        /// Shades of brown.
        Sepia = "sepia",
        /// Pencil on paper.
        Sketch = "sketch",
        /// Flat colours with outlines.
        Toon = "toon",
        /// Large pixels in few colours.
        Pixel = "pixel",
        /// A negative.
        Invert = "invert",
        /// Cut faces are a melon's flesh.
        Melon = "melon",
        /// Pale washes that bleed, on rough paper.
        Watercolor = "watercolor",
        /// A child's wax crayons.
        Crayon = "crayon",
    }
}

impl Filter {
    /// The most that lie on one object.
    pub const MAX_STACKED: usize = 8;

    /// Some filters with more on top of them. If that makes too many, the lowest go.
    pub fn stack(below: &[Self], above: &[Self]) -> Vec<Self> {
        let all = [below, above].concat();
        all[all.len().saturating_sub(Self::MAX_STACKED)..].to_vec()
    }

    /// Reads `filter`: one, or a list from the lowest up.
    pub fn read(section: &Section) -> Option<Vec<Self>> {
        let filters = section.choices("filter", Self::ALL, Self::name)?;
        if filters.len() > Self::MAX_STACKED {
            section.error(
                "filter",
                format!("at most {} filters lie on one another", Self::MAX_STACKED),
            );
        }
        Some(filters)
    }
}
