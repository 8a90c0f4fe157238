//! `at` and `array`: one table that stands for several things.

use glam::Vec3;

use tintype_geometry::Pose;

use crate::limits::MAX_METRES;
use crate::section::{Member, Section};

/// The most things that one table may stand for.
const MAX_MEMBERS: usize = 100_000;

/// A section once for each thing that it stands for.
pub fn members(section: Section) -> Vec<Section> {
    let rows = match section.is_list("array") || section.findings.survey.is_some() {
        true => section.sections("array"),
        false => Vec::from_iter(section.section("array")),
    };
    let places = section.places("at");
    if rows.is_empty() && places.is_none() {
        return vec![section];
    }
    let first = section.pose();
    let mut poses = Vec::from_iter(
        places
            .unwrap_or(vec![Vec3::ZERO])
            .into_iter()
            .map(|place| Pose { position: first.position + place, ..first }),
    );
    for row in rows {
        row.require("count", "4");
        let count = row.count("count", 1..=MAX_MEMBERS as u32).unwrap_or(1);
        let (step, turn, around) = (
            row.vector("step").unwrap_or_default(),
            row.number("turn").unwrap_or(0.0),
            row.vector("around"),
        );
        if count > 1 && step == Vec3::ZERO && turn == 0.0 {
            row.findings
                .warn(row.span_of("count"), "with no `step` or `turn`, they are all in one place");
        }
        if poses.len() * count as usize > MAX_MEMBERS {
            row.error("count", format!("an array has at most {MAX_MEMBERS} members"));
            break;
        }
        let moved = |pose: Pose, times: f32| {
            let pivot = around.unwrap_or(pose.position);
            Pose::new(pivot + step * times, turn * times, 0.0, 0.0)
                .compose(Pose { position: pose.position - pivot, ..pose })
        };
        poses =
            (0..count).flat_map(|i| poses.iter().map(move |&pose| moved(pose, i as f32))).collect();
    }
    if poses.iter().any(|pose| pose.position.abs().max_element() > MAX_METRES) {
        section.error("array", format!("the array reaches over {MAX_METRES} m from the origin"));
    }
    if poses.is_empty() {
        section.error("at", "`at` needs at least one place");
        return vec![section];
    }
    section.into_members(poses.into_iter().zip(1..).map(|(pose, number)| Member { number, pose }))
}
