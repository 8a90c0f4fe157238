//! Values whose type the level's author chooses.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::Text;

/// What a pin, a parameter or a variable holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Datum {
    /// A number.
    Number(f32),
    /// True or false.
    Flag(bool),
    /// A place, an offset or three angles.
    Vector(Vec3),
    /// Names or tags.
    Names(Vec<Text>),
    /// Some places.
    Path(Vec<Vec3>),
}

impl Datum {
    /// One name.
    pub fn name(name: &str) -> Self {
        Self::Names(vec![name.into()])
    }

    /// What messages call its type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Flag(_) => "true or false",
            Self::Vector(_) => "three numbers",
            Self::Names(_) => "a name",
            Self::Path(_) => "a list of places",
        }
    }
}
