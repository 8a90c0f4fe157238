//! Working out which parts are on.
//!
//! Every part that is due reads the signals as the last tick left them, and only then do any change.
//! So the order does not matter, each part takes one tick, and a loop cannot hang one.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use tintype_kernel::{Context, Read, RowId, State, Text, WorldTick};

use super::sensing::{self, Index, Sound};
use super::{Due, Kind, Part, Signal};
use tintype_world::Color;
use tintype_world::motors::{Operate, Order};
use tintype_world::registrar::{Alter, Alteration, Copies, Object};
use tintype_world::rules::{Event, Happened};

/// How far from where a wire's ends were laid they may be.
const SPLICE: f32 = 0.75;

pub(super) fn add(parts: impl Iterator<Item = (RowId, Part)>, cx: &mut Context) {
    let mut listeners = BTreeMap::<Text, Vec<RowId>>::new();
    for (id, part) in parts {
        listeners.entry(Copies::source_of(&part.name).into()).or_default();
        part.power.iter().for_each(|signal| listeners.entry(signal.clone()).or_default().push(id));
        cx.put(id, &part);
        Due::wake(id, cx.world_tick(), cx);
    }
    for (name, ids) in listeners {
        let id = RowId::of_name(&name);
        let mut signal = cx.get(id).unwrap_or(Signal { name, ..Signal::default() });
        signal.listeners.extend(ids);
        cx.put(id, &signal);
    }
}

pub(super) fn remove(id: RowId, cx: &mut Context) {
    let Some(part) = cx.get::<Part>(id) else { return };
    cx.remove::<Part>(id);
    cx.remove::<Due>(id);
    for name in &part.power {
        cx.edit(RowId::of_name(name), |signal: &mut Signal| {
            signal.listeners.retain(|&listener| listener != id)
        });
    }
    tally(Copies::source_of(&part.name), id, -i32::from(part.on), cx);
}

/// Sets a switch. Other parts are left alone.
pub(super) fn throw(id: RowId, set: bool, cx: &mut Context) {
    if let Some(switch) = cx.get::<Part>(id).filter(|part| part.kind == Kind::Switch) {
        let ends = switch
            .ticks
            .filter(|_| set)
            .map(|ticks| WorldTick(cx.world_tick().0 + u64::from(ticks)));
        cx.put(id, &Part { set, flips: Vec::from_iter(ends), ..switch });
        Due::wake(id, cx.world_tick(), cx);
    }
}

pub(super) fn step(index: &Index, cx: &mut Context) {
    let before = cx.state().clone();
    let sounds = LazyCell::new(|| index.sounds(&before));
    let heard = |part: &Part| if part.kind == Kind::Receiver { &sounds[..] } else { &[] };
    let due = cx.state().rows::<Due>().iter().filter(|(_, due)| due.world_tick <= cx.world_tick());
    let due = Vec::from_iter(due.filter_map(|(id, _)| {
        let part = cx.get::<Part>(id)?;
        let sounds = heard(&part);
        Some((id, part.on, part.advanced(id, sounds, cx)))
    }));
    let (mut tallies, mut sound_changed) =
        (BTreeMap::<Text, (RowId, i32, Vec<Read>)>::new(), false);
    for (id, was_on, part) in due {
        cx.remove::<Due>(id);
        part.flips.first().into_iter().for_each(|&next| Due::wake(id, next, cx));
        let (_, change, reads) =
            tallies.entry(Copies::source_of(&part.name).into()).or_insert((id, 0, Vec::new()));
        *change += i32::from(part.on) - i32::from(was_on);
        reads.extend((part.on != was_on).then(|| Part::on.of(id)));
        sound_changed |= part.kind == Kind::Emitter && part.on != was_on;
        cx.because("read", part.grounds(id, heard(&part), &before), |cx| cx.put(id, &part));
        cx.because("read", [Part::on.of(id)], |cx| show(id, &part, cx));
    }
    for (name, (part, change, reads)) in tallies {
        cx.because("read", reads, |cx| tally(&name, part, change, cx));
    }
    if sound_changed {
        index.wake_receivers(cx);
    }
}

/// `part` is one of those that give the signal. Its tags stand for that.
fn tally(name: &str, part: RowId, change: i32, cx: &mut Context) {
    let id = RowId::of_name(name);
    let Some(signal) = cx.get::<Signal>(id).filter(|_| change != 0) else { return };
    let sources = signal.sources.saturating_add_signed(change);
    cx.set(id, Signal::sources, sources);
    if signal.on != (sources > 0) {
        cx.set(id, Signal::on, !signal.on);
        signal.listeners.iter().for_each(|&listener| Due::wake(listener, cx.world_tick(), cx));
        let mut happened = Happened::named(name, if signal.on { Event::OFF } else { Event::ON });
        happened.tags = cx.state().rows().cell(part, Object::tags).unwrap_or_default();
        cx.send(happened);
    }
}

/// Has a part's object do what its being on or off means.
fn show(id: RowId, &Part { kind, on, lamp, .. }: &Part, cx: &mut Context) {
    let Some(object) = cx.get::<Object>(id) else { return };
    let color = if on { lamp } else { Part::unlit(&object) };
    if kind == Kind::Motor {
        cx.send(Operate { object: id, order: if on { Order::Open } else { Order::Close } });
    } else if kind == Kind::Exit && object.works != on {
        cx.send(Alter { ids: vec![id], alteration: Alteration::new(move |exit| exit.works = on) });
    } else if kind.has_lamp() && object.color != color {
        cx.send(Alter {
            ids: vec![id],
            alteration: Alteration::new(move |object| object.color = color),
        });
    }
}

impl Part {
    /// The colour of its object while it is off. A designer's model then has its own.
    pub(super) fn unlit(object: &Object) -> Color {
        if object.has_tag(Object::MODELLED) { Color::WHITE } else { Self::UNLIT }
    }

    /// What its being on depends on.
    fn grounds(&self, id: RowId, sounds: &[Sound], state: &State) -> impl Iterator<Item = Read> {
        let own = match self.kind {
            Kind::Switch => vec![Part::set.of(id)],
            Kind::Socket => vec![Part::bodies.of(id)],
            Kind::Plate | Kind::Trigger => vec![Part::bodies.of(id), Part::players.of(id)],
            Kind::Wire => vec![Object::position.of(id), Object::works.of(id)],
            Kind::Receiver => {
                let place = state.get::<Object>(id).unwrap_or_default().middle();
                let near = sounds.iter().filter(|sound| sound.reaches(place));
                let sounds =
                    near.flat_map(|it| [Part::on.of(it.emitter), Object::position.of(it.emitter)]);
                sounds.chain([Object::position.of(id), Object::works.of(id)]).collect()
            }
            _ => Vec::new(),
        };
        let power = self.power.iter().map(|name| Signal::on.of(RowId::of_name(name)));
        let weighed = self.bodies.iter().filter(|_| self.kind == Kind::Plate);
        power.chain(own).chain(weighed.map(|&body| Object::volume.of(body)))
    }

    fn advanced(mut self, id: RowId, sounds: &[Sound], cx: &Context) -> Self {
        let (state, now) = (cx.state(), cx.world_tick());
        let lit = self
            .power
            .iter()
            .filter(|name| state.rows().cell(RowId::of_name(name), Signal::on) == Some(true))
            .count();
        let powered = lit == self.power.len();
        if self.kind == Kind::Delay && self.set != powered {
            // Like any gate, it has taken one tick already.
            self.flips
                .push(WorldTick(now.0 + u64::from(self.ticks.unwrap_or(0).saturating_sub(1))));
            self.set = powered;
        }
        let flipped = self.flips.extract_if(.., |tick| *tick <= now).count() % 2 == 1;
        self.set &= !(self.kind == Kind::Switch && flipped);
        self.on = match (self.kind, state.get::<Object>(id)) {
            (Kind::And, _) => powered,
            (Kind::Or, _) => lit > 0,
            (Kind::Not, _) => lit == 0,
            (Kind::Delay, _) => self.on != flipped,
            (Kind::Exit, Some(exit)) => powered && exit.is_sound(),
            (_, Some(object)) if powered && object.is_active() => match self.kind {
                Kind::Switch => self.set,
                Kind::Socket => self.bodies.len() as f32 >= self.amount,
                Kind::Plate => sensing::weight(&self, state) >= self.amount,
                Kind::Trigger => !(self.bodies.is_empty() && self.players.is_empty()),
                Kind::Wire => self.is_in_place(&object),
                Kind::Receiver => {
                    let place = object.middle();
                    sounds.iter().any(|sound| sound.is_on && sound.reaches(place))
                }
                _ => true,
            },
            _ => false,
        };
        self
    }

    /// Whether a wire joins the places that it was laid between, either way round.
    fn is_in_place(&self, wire: &Object) -> bool {
        self.laid.iter().all(|laid| {
            self.ends.iter().any(|&end| wire.pose().transform(end).distance(*laid) <= SPLICE)
        })
    }
}
