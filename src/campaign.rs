//! The built-in levels that lead to one another.

/// The garden from which each chapter is entered.
pub(crate) const HUB: &str = "garden";
/// What is shown where there is no display. Its solution has a rewind in it.
pub(crate) const DEMONSTRATION: &str = "fall";

pub(crate) struct Chapter {
    pub title: &'static str,
    pub levels: &'static [&'static str],
}

pub(crate) const CHAPTERS: [Chapter; 6] = [
    Chapter { title: "The Terraces", levels: &["fall", "gap", "loft", "nest"] },
    Chapter { title: "The Doorways", levels: &["postcard", "closer", "upright", "breach"] },
    Chapter { title: "The Cloister", levels: &["mural", "maze", "tripod", "portrait"] },
    Chapter { title: "The Harbour", levels: &["film", "cells", "stubborn", "tint"] },
    Chapter { title: "The Orchard", levels: &["hourglass", "relay", "melon", "again"] },
    Chapter {
        title: "The Twilight",
        levels: &["abyss", "looking-glass", "haunt", "lantern", "finale"],
    },
];

/// The puzzles, in order.
pub(crate) fn puzzles() -> impl Iterator<Item = &'static str> {
    CHAPTERS.iter().flat_map(|chapter| chapter.levels.iter().copied())
}
