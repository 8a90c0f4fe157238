use glam::Quat;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Blobs, RowId, Text, row};

use tintype_world::Component;
use tintype_world::level::Draft;
use tintype_world::registrar::Object;

row! {
    /// A body that can be carried. The row's id is its object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Portable in "portables" {
        /// The object's name.
        pub name: Text,
    }
}

tintype_kernel::layout!(Portable, up to name);

impl Component for Portable {
    fn stowed(self) -> Option<Self> {
        None
    }
}

impl Portable {
    /// Lets a thing in a level be carried.
    pub fn fit(draft: &mut Draft, blobs: &Blobs) {
        draft.make_usable(&draft.object.prompt.clone().unwrap_or(Object::PICK_UP.into()));
        draft.pack(&Self::default(), blobs);
    }
}

row! {
    /// A player who is carrying a body. The row's id is theirs.
    #[non_exhaustive]
    pub struct Carry in "carries" {
        /// Its object.
        pub object: RowId,
        /// How it is turned from the way that they face.
        pub grip: Quat,
    }
}

impl Carry {
    /// Whether anybody carries this object.
    pub fn has(state: &tintype_kernel::State, object: RowId) -> bool {
        state.rows::<Self>().cells().any(|(_, cells)| Self::object.read(cells) == object)
    }
}
