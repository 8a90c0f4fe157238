//! The keys that are about a level as a whole.

use tintype_kernel::Tick;

use super::Section;
use super::cameras::{self, Mounted};
use crate::geometry::Cutter;
use crate::object::Stage;
use crate::player::Player;
use crate::pool::MAX_OBJECTS;
use crate::{Filter, Source};

/// A player as `[player]` has them.
pub(super) fn start(section: &Section) -> Player {
    Player {
        position: section.vector("position").unwrap_or_default(),
        yaw: section.number("yaw").unwrap_or_default(),
        pitch: section.number_in("pitch", -90.0..=90.0).unwrap_or_default(),
        filters: Filter::read(section).unwrap_or_default(),
        absent: section.references("absent").into_iter().map(|tag| tag.name).collect(),
        ..Player::default()
    }
}

pub(super) fn stage(
    source: &Source,
    top: &Section,
    player: Option<&Section>,
    cameras: &[Mounted],
) -> Stage {
    let stem = source.path().file_stem().unwrap_or_default().to_string_lossy();
    let cutter = top.choice("cutter", Cutter::ALL, Cutter::name).unwrap_or_default();
    let mut stage = Stage {
        name: top.words("name").unwrap_or_else(|| stem.into()),
        rewind_speed: 3.0,
        object_limit: top
            .count("object_limit", 1..=MAX_OBJECTS as u32)
            .unwrap_or(MAX_OBJECTS as u32),
        cutter: cutter
            .check()
            .map_err(|error| top.error("cutter", error.to_string()))
            .unwrap_or_default(),
        ..Stage::default()
    };
    if let Some(player) = player {
        Player {
            position: stage.start,
            yaw: stage.start_yaw,
            pitch: stage.start_pitch,
            filters: stage.filters,
            absent: stage.absent,
            ..
        } = start(player);
        for held in player
            .references("holds")
            .iter()
            .filter_map(|name| cameras::named(name, cameras, player.findings))
        {
            if held.pose.is_some() || held.camera.fixed {
                player.error(
                    "holds",
                    format!(
                        "`{}` stands in the level, so it cannot be held from the start too",
                        held.camera.name
                    ),
                );
            }
            stage.holds.push(held.camera.name.clone());
        }
    }
    if let Some(rewind) = top.section("rewind") {
        stage.rewind_speed = rewind.number_in("speed", 0.1..=600.0).unwrap_or(stage.rewind_speed);
        let seconds = rewind.number_in("limit", 0.0..=1e6);
        stage.rewind_limit_ticks =
            seconds.map(|seconds| (seconds * Tick::RATE as f32).round() as u64);
    }
    Stage { bottom: stage.start.y, ..stage }
}
