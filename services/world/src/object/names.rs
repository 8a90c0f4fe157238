//! The indices of tags and of copies' names.

use tintype_kernel::{RowId, Text, row};

row! {
    /// The objects that have one tag.
    #[non_exhaustive]
    pub struct Group in "groups" {
        /// The tag.
        pub name: Text,
        /// The objects, by rising id.
        pub members: Vec<RowId>,
    }
}

row! {
    /// How many copies have been made of one object.
    #[non_exhaustive]
    pub struct Copies in "names" {
        /// The original's name.
        pub name: Text,
        /// The suffix of the latest copy.
        pub last: u64,
    }
}

impl Copies {
    /// What stands between a copy's name and its suffix.
    pub const SEPARATOR: char = '~';

    /// Whether a name has a suffix.
    pub fn is_copy(name: &str) -> bool {
        name.contains(Self::SEPARATOR)
    }

    /// A name without its suffix.
    pub fn source_of(name: &str) -> &str {
        name.split_once(Self::SEPARATOR).map_or(name, |(source, _)| source)
    }
}
