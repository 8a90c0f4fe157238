//! The mark of what moves under its own power. The motors keep it.

use tintype_kernel::{Text, row};

row! {
    /// An object that is on the move. The row's id is its object's.
    #[non_exhaustive]
    pub struct Stirring in "stirring" {
        /// The object's name.
        pub name: Text,
    }
}
