use tintype_kernel::{RowId, row};

use crate::object::Body;

/// The most objects that a world may hold.
pub const MAX_OBJECTS: usize = 250_000;

row! {
    /// A place for one object at a time.
    #[non_exhaustive]
    pub struct Slot in "slots" {
        /// The kind of object that it is kept for.
        pub kind: Body,
        /// How many objects have left it.
        pub generation: u64,
        /// Whether it holds one now.
        pub in_use: bool,
        /// The free slot after it, while it is free.
        pub next_free: Option<RowId>,
    }
}

impl Slot {
    /// A power of ten, so that people can read an id: 2000017 is slot 17, used twice before.
    pub(super) const GENERATION_STRIDE: u64 = 1_000_000;

    pub(super) fn object_id(&self, index: RowId) -> RowId {
        RowId(self.generation * Self::GENERATION_STRIDE + index.0)
    }

    pub(super) fn index_of(object: RowId) -> RowId {
        RowId(object.0 % Self::GENERATION_STRIDE)
    }
}

row! {
    /// The free slots of one kind.
    #[non_exhaustive]
    pub struct FreeList in "pools" {
        /// That kind.
        pub kind: Body,
        /// The slot that will be used next.
        pub first: Option<RowId>,
    }
}

impl FreeList {
    pub(super) fn id(kind: Body) -> RowId {
        RowId(kind as u64)
    }
}
