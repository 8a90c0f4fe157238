//! What objects are made of.

use serde::{Deserialize, Serialize};
use tintype_kernel::choice;

choice! {
    /// A pattern that fills an object's own space, so that it goes on across a cut.
    /// The renderer knows each by its place in this list.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    #[non_exhaustive]
    pub enum Finish {
        /// What its mesh has, and no more.
        Plain = "plain",
        /// Large blocks in courses.
        Stone = "stone",
        /// Small ones.
        Brick = "brick",
        /// Squares.
        Tiles = "tiles",
        /// Boards that run along its X axis.
        Planks = "planks",
        /// Faintly mottled.
        Plaster = "plaster",
        /// Strongly mottled.
        Grass = "grass",
        /// Rippled, and bright at a slant.
        Water = "water",
        /// A melon's stripes.
        Rind = "rind",
    }
}
