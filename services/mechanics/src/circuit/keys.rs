//! The parts of circuits in a level, and the signals that join them.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use tintype_kernel::Text;

use super::sensing::BATTERY;
use super::{GATES, Kind, Part, mesh};
use crate::carrying::Portable;
use tintype_world::level::{
    Draft, LevelKeys, LevelKind, LevelStep, MAX_METRES, Reader, Reference, Section, suggest,
};
use tintype_world::mesh::Mesh;
use tintype_world::motors::Motorised;
use tintype_world::player::Player;
use tintype_world::registrar::Body;
use tintype_world::{Color, GameBuilder};

const LAMP: Color = Color([0xff, 0xc4, 0x3c]);

pub(super) fn add_kinds(game: &mut GameBuilder) {
    game.add(LevelKind::new("battery", battery))
        .add(LevelKind::new("socket", socket))
        .add(LevelKind::new("switch", switch))
        .add(LevelKind::new("plate", plate))
        .add(LevelKind::new("trigger", trigger))
        .add(LevelKind::new("wire", wire))
        .add(LevelKind::new("emitter", emitter))
        .add(LevelKind::new("receiver", receiver))
        .add(LevelKeys::of("exit", exit))
        .add(LevelKeys::of_all(motor))
        .add(LevelStep::Link(gates));
}

/// What has been read of a level's signals so far.
#[derive(Default)]
struct Wiring {
    /// Those that there are.
    given: BTreeSet<Text>,
    /// Those that there must be.
    taken: Vec<Reference>,
}

/// A tag will do, if something that has it gives a signal.
pub(super) fn require_signal_or_tag(reader: &Reader, label: &Reference) {
    let gives =
        |draft: &Draft| draft.object.has_tag(&label.name) && draft.has::<Part>(reader.blobs());
    if !reader.drafts.iter().any(gives) {
        require_signal(reader, label);
    }
}

fn require_signal(reader: &Reader, Reference { name, span }: &Reference) {
    if let Some(Wiring { given, .. }) =
        reader.notes.get().filter(|wiring: &&Wiring| !wiring.given.contains(name))
    {
        reader.findings.error(
            span.clone(),
            format!("nothing gives a signal called `{name}`; {}", suggest(name, given)),
        );
    }
}

/// A part, with the signals that a key names.
fn part(
    reader: &mut Reader,
    section: &Section,
    key: &'static str,
    name: &Text,
    kind: Kind,
) -> Part {
    let (power, wiring) = (section.references(key), reader.notes.entry::<Wiring>());
    wiring.given.insert(name.clone());
    wiring.taken.extend(power.iter().cloned());
    let power = BTreeSet::from_iter(power.into_iter().map(|signal| signal.name));
    Part { name: name.clone(), kind, power: Vec::from_iter(power), ..Part::default() }
}

/// Makes another mechanic's thing a part, if it has `power`.
fn powered(reader: &mut Reader, section: &Section, draft: &mut Draft, kind: Kind) {
    if section.has("power") || section.findings.is_survey() {
        draft.pack(&part(reader, section, "power", &draft.object.name, kind), reader.blobs());
    }
}

fn exit(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    draft.object.works = !section.has("power");
    powered(reader, section, draft, Kind::Exit);
}

fn motor(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    if draft.notes.get::<Motorised>().is_some() {
        powered(reader, section, draft, Kind::Motor);
    }
}

/// A part whose colour shows whether it is on. `more` has what is particular to it.
fn lamp(
    reader: &mut Reader,
    section: &Section,
    body: Body,
    more: Part,
    measures: &[f32],
    make: impl FnOnce() -> Mesh,
) -> Option<Draft> {
    let Part { name, power, .. } = part(reader, section, "power", &more.name, more.kind);
    let mut draft = reader.thing(section, name, body, measures, make)?;
    draft.object.color = Part::unlit(&draft.object);
    draft.pack(
        &Part { power, lamp: section.color("color").unwrap_or(LAMP), ..more },
        reader.blobs(),
    );
    Some(draft)
}

fn battery(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let mut draft = reader.thing(section, name, Body::Dynamic, &[], mesh::battery)?;
    draft.object.works_above = section.number_in("works_above", 0.0..=1.0).unwrap_or(0.9);
    if !draft.object.has_tag(BATTERY) {
        draft.object.tags.push(BATTERY.into());
    }
    Portable::fit(&mut draft, reader.blobs());
    Some(draft)
}

fn socket(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let amount = section.count("batteries", 1..=16).unwrap_or(1) as f32;
    let socket = Part { name, kind: Kind::Socket, amount, ..Part::default() };
    lamp(reader, section, Body::Fixed, socket, &[], mesh::socket)
}

fn switch(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let (ticks, set) = (section.ticks("seconds"), section.flag("on").unwrap_or(false));
    if set && ticks.is_some() {
        section.error("on", "a timed switch starts off; have a rule turn it on at the `start`");
    }
    let switch = Part { name, kind: Kind::Switch, ticks, set, ..Part::default() };
    let mut draft = lamp(reader, section, Body::Fixed, switch, &[], mesh::switch)?;
    draft.make_usable("switch");
    Some(draft)
}

fn plate(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let size =
        section.size("size").or(section.scaled_volume().map(Vec3::xz)).unwrap_or(Vec2::splat(1.4));
    let amount = section.number_in("weight", 0.01..=1e6).unwrap_or(10.0);
    let plate = Part { name, kind: Kind::Plate, amount, ..Part::default() };
    lamp(reader, section, Body::Fixed, plate, &size.to_array(), || mesh::plate(size))
}

fn trigger(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let size = section.factors("box").map(Vec3::abs).or(section.volume());
    if size.is_none() && !section.has("model") {
        section.require("box", "[2, 2, 2]");
    }
    let senses = Some(reader.labels(section, "by")).filter(|by| !by.is_empty());
    let senses = senses.unwrap_or_else(|| vec![Player::NAME.into()]);
    let trigger = Part { senses, ..part(reader, section, "power", &name, Kind::Trigger) };
    let mut draft = reader.box_thing(section, name, size)?;
    draft.object.visible = section.flag("visible").unwrap_or(false);
    draft.object.works_above = section.number_in("works_above", 0.0..=1.0).unwrap_or(0.0);
    draft.pack(&trigger, reader.blobs());
    Some(draft)
}

fn wire(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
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
    let wire = Part { name, kind: Kind::Wire, ends, laid, ..Part::default() };
    let mut draft = lamp(reader, section, Body::None, wire, &measures, || mesh::wire(&path))?;
    draft.object.works_above = 1.0;
    Some(draft)
}

fn emitter(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let amount = section.number_in("range", 0.0..=MAX_METRES).or(section.radius()).unwrap_or(6.0);
    let carry = section.flag("carry").unwrap_or(false);
    let body = if carry { Body::Dynamic } else { Body::Fixed };
    let emitter = Part { name, kind: Kind::Emitter, amount, ..Part::default() };
    let mut draft = lamp(reader, section, body, emitter, &[], mesh::emitter)?;
    if carry {
        Portable::fit(&mut draft, reader.blobs());
    }
    Some(draft)
}

fn receiver(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let receiver = Part { name, kind: Kind::Receiver, ..Part::default() };
    lamp(reader, section, Body::Fixed, receiver, &[], mesh::receiver)
}

/// Reads each `[[gate]]`. They come last, so every signal that was taken can be looked for.
fn gates(reader: &mut Reader, top: &Section) {
    let gate = |(index, section): (usize, &Section)| {
        let name = reader.claim(section, section.name("gate", index));
        section.require("kind", "\"and\"");
        section.require("inputs", "[\"lever\", \"plate\"]");
        let kind = section.choice("kind", &Kind::GATES, Kind::name).unwrap_or(Kind::And);
        section.needs("seconds", kind == Kind::Delay, "`kind = \"delay\"`");
        let ticks = (kind == Kind::Delay).then(|| section.ticks("seconds").unwrap_or(60));
        Part { ticks, ..part(reader, section, "inputs", &name, kind) }
    };
    let gates = top.sections("gate").iter().enumerate().map(gate).collect();
    reader.put(&GATES, &gates, Vec::new());
    let taken = std::mem::take(&mut reader.notes.entry::<Wiring>().taken);
    taken.iter().for_each(|signal| require_signal(reader, signal));
}
