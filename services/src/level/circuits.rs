//! The parts of circuits, and the signals that join them.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3};
use tintype_kernel::Text;
use tintype_replay::text::suggest;

use super::findings::Findings;
use super::forms::{Hulls, Shape};
use super::links::Draft;
use super::props::Pattern;
use super::read::{self, Reader};
use super::section::{MAX_METRES, Reference, Section};
use crate::Color;
use crate::mesh::{Mesh, fittings};
use crate::player::Player;
use crate::registrar::{Body, Form};
use crate::signals::{BATTERY, Kind, Part};

const LAMP: Color = Color([0xff, 0xc4, 0x3c]);

/// What has been read of a level's props and circuits so far.
#[derive(Default)]
pub(super) struct Wiring {
    pub forms: BTreeMap<Pattern, Form>,
    /// The signals that there are.
    pub given: BTreeSet<Text>,
    /// Those that there must be.
    taken: Vec<Reference>,
    /// Names and tags that must exist.
    pub wanted: Vec<Reference>,
    /// Tags that must.
    pub tags: Vec<Reference>,
}

impl Wiring {
    pub(super) fn require_signal(&self, Reference { name, span }: &Reference, findings: &Findings) {
        if !self.given.contains(name) {
            findings.error(
                span.clone(),
                format!("nothing gives a signal called `{name}`; {}", suggest(name, &self.given)),
            );
        }
    }

    /// A part, with the signals that a key names.
    fn part(&mut self, section: &Section, key: &'static str, name: &Text, kind: Kind) -> Part {
        let power = section.references(key);
        self.given.insert(name.clone());
        self.taken.extend(power.iter().cloned());
        let power = BTreeSet::from_iter(power.into_iter().map(|signal| signal.name));
        Part { name: name.clone(), kind, power: Vec::from_iter(power), ..Part::default() }
    }
}

impl Reader<'_, '_> {
    /// Makes a door, a platform or an exit a part, if it has `power`.
    pub(super) fn powered(&mut self, section: &Section, draft: Draft, kind: Kind) -> Option<Draft> {
        if !section.has("power") {
            return Some(draft);
        }
        let part = self.wiring.part(section, "power", &draft.object.name, kind);
        self.packed(draft, &part)
    }

    /// A part whose colour shows whether it is on. `more` has what is particular to it.
    fn lamp(
        &mut self,
        section: &Section,
        name: Text,
        body: Body,
        more: Part,
        measures: &[f32],
        make: impl FnOnce() -> Mesh,
    ) -> Option<Draft> {
        let Part { name, power, .. } = self.wiring.part(section, "power", &name, more.kind);
        let pattern = Pattern::new(more.kind.name(), measures.iter().copied());
        let mut draft = self.fitting(section, name.clone(), body, pattern, make)?;
        draft.object.color = Part::UNLIT;
        self.packed(
            draft,
            &Part { name, power, lamp: section.color("color").unwrap_or(LAMP), ..more },
        )
    }

    pub(super) fn battery(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let mut draft = self.fitting(
            section,
            name,
            Body::Dynamic,
            Pattern::new(BATTERY, []),
            fittings::battery,
        )?;
        draft.object.works_above = section.number_in("works_above", 0.0..=1.0).unwrap_or(0.9);
        if !draft.object.has_tag(BATTERY) {
            draft.object.tags.push(BATTERY.into());
        }
        self.portable(draft)
    }

    pub(super) fn socket(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let amount = section.count("batteries", 1..=16).unwrap_or(1) as f32;
        self.lamp(
            section,
            name,
            Body::Fixed,
            Part { kind: Kind::Socket, amount, ..Part::default() },
            &[],
            fittings::socket,
        )
    }

    pub(super) fn switch(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let (ticks, set) = (section.ticks("seconds"), section.flag("on").unwrap_or(false));
        if set && ticks.is_some() {
            section.error("on", "a timed switch starts off; have a rule turn it on at the `start`");
        }
        let draft = self.lamp(
            section,
            name,
            Body::Fixed,
            Part { kind: Kind::Switch, ticks, set, ..Part::default() },
            &[],
            fittings::switch,
        )?;
        Some(Draft { object: draft.object.usable("switch"), ..draft })
    }

    pub(super) fn plate(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let size = section.size("size").unwrap_or(Vec2::splat(1.4));
        let amount = section.number_in("weight", 0.01..=1e6).unwrap_or(10.0);
        self.lamp(
            section,
            name,
            Body::Fixed,
            Part { kind: Kind::Plate, amount, ..Part::default() },
            &size.to_array(),
            || fittings::plate(size),
        )
    }

    pub(super) fn trigger(&mut self, section: &Section, name: Text) -> Option<Draft> {
        section.require("box", "[2, 2, 2]");
        let by = section.references("by");
        let senses = if by.is_empty() {
            vec![Player::NAME.into()]
        } else {
            by.iter().map(|label| label.name.clone()).collect()
        };
        self.wiring.wanted.extend(by);
        let part = Part { senses, ..self.wiring.part(section, "power", &name, Kind::Trigger) };
        let size = section.factors("box").map(|size| (Shape::Cube, size.abs()));
        let mut draft = self.draft(section, name, size, Hulls::None)?;
        draft.object.visible = section.flag("visible").unwrap_or(false);
        draft.object.works_above = section.number_in("works_above", 0.0..=1.0).unwrap_or(0.0);
        self.packed(draft, &part)
    }

    pub(super) fn wire(&mut self, section: &Section, name: Text) -> Option<Draft> {
        section.require("path", "[[0, 0, 0], [0, 0, -4]]");
        section.require("power", "\"lever\"");
        let path = section.polyline("path").unwrap_or(vec![Vec3::ZERO, Vec3::Y]);
        let ends = Vec::from_iter(path.first().into_iter().chain(path.last()).copied());
        // One that moves with a parent has no place to stay in.
        let laid = ends
            .iter()
            .filter(|_| !section.has("parent"))
            .map(|&end| section.pose().transform(end))
            .collect();
        let measures = Vec::from_iter(path.iter().flat_map(Vec3::to_array));
        let mut draft = self.lamp(
            section,
            name,
            Body::None,
            Part { kind: Kind::Wire, ends, laid, ..Part::default() },
            &measures,
            || fittings::wire(&path),
        )?;
        draft.object.works_above = 1.0;
        Some(draft)
    }

    pub(super) fn emitter(&mut self, section: &Section, name: Text) -> Option<Draft> {
        let amount = section.number_in("range", 0.0..=MAX_METRES).unwrap_or(6.0);
        let carry = section.flag("carry").unwrap_or(false);
        let (body, part) = (
            if carry { Body::Dynamic } else { Body::Fixed },
            Part { kind: Kind::Emitter, amount, ..Part::default() },
        );
        let draft = self.lamp(section, name, body, part, &[f32::from(carry)], fittings::emitter)?;
        if carry { self.portable(draft) } else { Some(draft) }
    }

    pub(super) fn receiver(&mut self, section: &Section, name: Text) -> Option<Draft> {
        self.lamp(
            section,
            name,
            Body::Fixed,
            Part { kind: Kind::Receiver, ..Part::default() },
            &[],
            fittings::receiver,
        )
    }

    /// Reads each `[[gate]]`. They come last, so every signal that was taken can be looked for.
    pub(super) fn gates(&mut self, top: &Section) -> Vec<Part> {
        let gate = |(index, section): (usize, &Section)| {
            let name = self.claim(section, read::name(section, "gate", index));
            section.require("kind", "\"and\"");
            section.require("inputs", "[\"lever\", \"plate\"]");
            let kind = section.choice("kind", &Kind::GATES, Kind::name).unwrap_or(Kind::And);
            section.needs("seconds", kind == Kind::Delay, "`kind = \"delay\"`");
            let ticks = (kind == Kind::Delay).then(|| section.ticks("seconds").unwrap_or(60));
            Part { ticks, ..self.wiring.part(section, "inputs", &name, kind) }
        };
        let gates = top.sections("gate").iter().enumerate().map(gate).collect();
        self.wiring
            .taken
            .iter()
            .for_each(|signal| self.wiring.require_signal(signal, top.findings));
        gates
    }
}
