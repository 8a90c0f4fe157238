//! `[[door]]`, `[[ladder]]`, `[[pane]]` and `[[platform]]`.

use glam::{Vec2, Vec3};
use serde::Serialize;
use tintype_kernel::{Row, Text};

use super::forms::{Hulls, Shape};
use super::links::Draft;
use super::read::Reader;
use super::section::Section;
use crate::Color;
use crate::geometry::hulls;
use crate::mesh::{Mesh, fittings, glass};
use crate::photo::gear::PICK_UP;
use crate::props::{Door, Ladder, Pane, Platform, Portable};
use crate::registrar::{Body, Form, Object};
use crate::signals::Kind;

const WOOD: Color = Color([0xb9, 0x7f, 0x4e]);

/// Which of the game's own meshes something has, so that each is made once.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    kind: &'static str,
    /// The bits of its measures.
    measures: Vec<u32>,
}

impl Pattern {
    pub(super) fn new(kind: &'static str, measures: impl IntoIterator<Item = f32>) -> Self {
        Self { kind, measures: measures.into_iter().map(f32::to_bits).collect() }
    }
}

impl Reader<'_, '_> {
    pub(super) fn door(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let size = section.size("size").unwrap_or(Vec2::new(1.2, 2.2));
        let [inward, outward] =
            ["inward", "outward"].map(|key| section.number_in(key, 0.0..=180.0).unwrap_or(100.0));
        let door = Door {
            inward,
            outward,
            push: section.number_in("push", 1.0..=360.0).unwrap_or(100.0),
            speed: section.number_in("speed", 1.0..=720.0).unwrap_or(200.0),
            locked: section.flag("locked").unwrap_or(section.has("power")),
            ..Door::default()
        };
        let mut draft = self.fitting(
            section,
            name,
            Body::Fixed,
            Pattern::new("door", size.to_array()),
            || fittings::door(size),
        )?;
        draft.object =
            Object { color: section.color("color").unwrap_or(WOOD), ..draft.object }.usable("push");
        self.powered(section, self.packed(draft, &door)?, Kind::Motor)
    }

    pub(super) fn ladder(&mut self, section: &Section, name: Text) -> Option<Draft> {
        section.require("height", "4");
        let height = section.number_in("height", 0.5..=200.0).unwrap_or(1.0);
        let mut draft =
            self.fitting(section, name, Body::Fixed, Pattern::new("ladder", [height]), || {
                fittings::ladder(height)
            })?;
        // A short stretch of a long ladder is still a ladder.
        let works_above =
            section.number_in("works_above", 0.0..=1.0).unwrap_or((1.0 / height).min(0.5));
        draft.object =
            Object { color: section.color("color").unwrap_or(WOOD), works_above, ..draft.object }
                .usable("climb");
        self.packed(draft, &Ladder::default())
    }

    pub(super) fn pane(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let (size, blobs) = (section.size("size").unwrap_or(Vec2::splat(2.0)), self.cache.blobs);
        let pane =
            Pane { size, strength: section.count("hits", 1..=100).unwrap_or(3), ..Pane::default() };
        let mut draft = self.fitting(
            section,
            name,
            Body::Fixed,
            Pattern::new("pane", size.to_array()),
            || glass::pane(size, blobs),
        )?;
        draft.object = Object {
            color: section.color("color").unwrap_or_default(),
            works_above: 0.0,
            ..draft.object
        }
        .usable("hit");
        self.packed(draft, &pane)
    }

    pub(super) fn platform(&mut self, section: &Section, name: Text) -> Option<Draft> {
        section.require("travel", "[0, 4, 0]");
        let platform = Platform {
            travel: section.pose().rotation.inverse()
                * section.vector("travel").unwrap_or_default(),
            speed: section.number_in("speed", 0.01..=20.0).unwrap_or(2.0),
            lift: section.flag("lift").unwrap_or(false),
            pause_ticks: section.ticks("pause").unwrap_or(60),
            running: section.flag("running").unwrap_or(!section.has("power")),
            ..Platform::default()
        };
        let (shape, color) =
            (self.shape(section), section.color("color").unwrap_or(Color([0x5f, 0xa8, 0xa8])));
        let draft = self.draft(section, name, shape, Hulls::None).map(|draft| Draft {
            object: Object { body: Body::Fixed, color, ..draft.object },
            ..draft
        });
        // Its `power` is a known key also where its shape is wrong.
        section.has("power");
        self.powered(section, self.packed(draft?, &platform)?, Kind::Motor)
    }

    pub(super) fn portable(&self, draft: Draft) -> Option<Draft> {
        self.packed(Draft { object: draft.object.usable(PICK_UP), ..draft }, &Portable::default())
    }

    /// Something with one of the game's own meshes.
    pub(super) fn fitting(
        &mut self,
        section: &Section,
        name: Text,
        body: Body,
        pattern: Pattern,
        make: impl FnOnce() -> Mesh,
    ) -> Option<Draft> {
        let mut draft = self.draft(section, name, Some((Shape::Cube, Vec3::ONE)), Hulls::None)?;
        let form = self.wiring.forms.entry(pattern).or_insert_with(|| {
            let mesh = make();
            let hulls = (body == Body::Dynamic).then(|| hulls::around(mesh.points()));
            Form::new(mesh, hulls, self.cache.blobs)
        });
        draft.object.set_form(form);
        Some(Draft {
            object: Object { body, whole_volume: draft.object.volume, ..draft.object },
            ..draft
        })
    }

    pub(super) fn packed(&self, mut draft: Draft, row: &(impl Row + Serialize)) -> Option<Draft> {
        draft.object.pack(row, self.cache.blobs).ok().map(|()| draft)
    }
}
