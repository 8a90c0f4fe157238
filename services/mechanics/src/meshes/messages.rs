use serde::{Deserialize, Serialize};
use tintype_kernel::{BlobId, Message, RowId, Text, row};

use tintype_world::Pose;

row! {
    /// An object and its children that stay out of the world until they are spawned or copied.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Template in "templates" {
        /// Its name.
        pub name: Text,
        /// An [`Exposure`](tintype_world::photo::Exposure) whose contents are it, and then its descendants.
        pub family: BlobId,
    }
}

tintype_kernel::layout!(Template, up to family);

/// Starts one of an object's clips.
#[derive(Clone, Debug)]
pub struct PlayClip {
    /// The object.
    pub object: RowId,
    /// The clip's name.
    pub clip: Text,
}

/// How much of its source a [`SwapMesh`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Borrowing {
    /// The mesh and its size. The object keeps its settings and its children.
    Mesh,
    /// Also the colour, and copies of all its children.
    Family,
    /// The mesh, the colour and the children, as a ghost that nothing touches and no camera sees.
    Ghost,
}

/// Gives an object the mesh of another, or of a template.
#[derive(Clone, Debug)]
pub struct SwapMesh {
    /// The object.
    pub object: RowId,
    /// The name of the source.
    pub from: Text,
    /// What it takes from that.
    pub borrowing: Borrowing,
}

/// Adds a copy of a template, or of an object, with its children.
#[derive(Clone, Debug)]
pub struct SpawnTemplate {
    /// Its name.
    pub name: Text,
    /// Where, if not where it was written.
    pub at: Option<Pose>,
}

impl Message for PlayClip {
    const NAME: &'static str = "play clip";
}

impl Message for SwapMesh {
    const NAME: &'static str = "swap mesh";
}

impl Message for SpawnTemplate {
    const NAME: &'static str = "spawn template";
}
