//! What stands in the world, and the level that it stands in. The registrar keeps these rows, and exports them.

mod components;
mod find;
mod lamp;
mod level;
mod light;
mod names;
mod room;
mod row;
mod stage;
mod stirring;
mod surroundings;

use std::fmt::Display;

pub use components::unpack;
pub use find::{RegionFilter, descendants, first_on_ray, named, near_frustum, sifted, tagged};
pub use lamp::Lamp;
pub use level::LevelPart;
pub(crate) use level::{HINTS, Level, Parts};
pub use light::Light;
pub use names::{Copies, Group};
pub use room::{Addition, Quota};
pub use row::{Body, Form, Object, Shown};
pub use stage::{Advice, Feature, Stage};
pub use stirring::Stirring;
pub use surroundings::{Caster, Look, SkyImage, Surroundings, Tone};

/// The first few of some objects, for a message's detail.
pub(crate) fn list(items: impl ExactSizeIterator<Item = impl Display>) -> String {
    const SHOWN: usize = 6;
    let hidden = items.len().saturating_sub(SHOWN);
    let shown = Vec::from_iter(items.take(SHOWN).map(|item| item.to_string())).join(", ");
    match hidden {
        0 if shown.is_empty() => "nothing".to_owned(),
        0 => shown,
        _ => format!("{shown} and {hidden} more"),
    }
}
