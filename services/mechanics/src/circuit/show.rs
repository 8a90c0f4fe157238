//! What a circuit sounds like, and what its designer is shown of it.

use tintype_kernel::State;

use super::{Kind, Part};
use tintype_world::hud::Gizmo;
use tintype_world::registrar::{Copies, Object};
use tintype_world::sound::{Layer, Sound, hiss, tone};

/// More would hide the level.
const MAX_DRAWN_PARTS: usize = 500;

pub(super) const CLICK: Sound = Sound {
    name: "click",
    layers: || vec![hiss(0.0, 4000.0, 0.008, 0.4), tone(0.0, 520.0, 0.05, 0.15)],
    listen: |listener| {
        listener.on_change(|old: &Part, new| {
            let is_silent = Kind::GATES.contains(&new.kind) || new.kind == Kind::Trigger;
            (old.on != new.on && !is_silent).then_some(if new.on { 4.0 } else { -3.0 })
        })
    },
};

pub(super) const BEEP: Sound = Sound {
    name: "emitter",
    layers: || vec![Layer { attack: 0.015, ..tone(0.0, 659.3, 0.1, 0.22) }],
    listen: |listener| {
        if listener.beats(40) {
            listener
                .on_change(|_, part: &Part| (part.on && part.kind == Kind::Emitter).then_some(0.0));
        }
    },
};

pub(super) fn gizmos(state: &State) -> Vec<Gizmo> {
    let mut gizmos = Vec::new();
    let place = |id| state.get::<Object>(id).map(|object| object.middle());
    let parts = Vec::from_iter(state.rows::<Part>().iter());
    for (middle, part) in
        parts.iter().filter_map(|(id, part)| Some((place(*id)?, part))).take(MAX_DRAWN_PARTS)
    {
        // A gate has no place, so a line runs through it to what feeds it.
        let (mut wanted, mut seen) = (part.power.clone(), Vec::new());
        while let Some(signal) = wanted.pop() {
            for (id, source) in parts.iter().filter(|(_, source)| {
                Copies::source_of(&source.name) == &*signal && !seen.contains(&signal)
            }) {
                match place(*id) {
                    Some(from) => gizmos.push(Gizmo::Line(from, middle)),
                    None => wanted.extend(source.power.iter().cloned()),
                }
            }
            seen.push(signal);
        }
        if part.kind == Kind::Emitter {
            gizmos.push(Gizmo::Sphere(middle, part.amount));
        }
    }
    gizmos
}
