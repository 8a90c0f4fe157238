//! Circuits: switches, plates, sockets, triggers, wires and gates, and the signals that join them.
//!
//! Owns `parts`, which it fills from the level and from objects' components, `signals` and `due`. Receives
//! [`Throw`], [`Used`] and what has moved. Sends [`Operate`](tintype_world::motors::Operate), and announces signals' coming on and
//! going off. A tick visits only the parts in `due`, so a circuit at rest costs nothing.

mod keys;
mod mesh;
mod rows;
mod sensing;
mod show;
mod step;

use std::collections::BTreeSet;

use tintype_kernel::{
    Blobs, Command, Context, Declaration, Handled, Notice, Phase, RowId, Saved, Service, State,
    WorldTick,
};

use sensing::Index;
use tintype_world::hud::Gizmos;
use tintype_world::level::{Draft, LevelPart};
use tintype_world::photo::Hook;
use tintype_world::physics::{Motion, Walked};
use tintype_world::player::Used;
use tintype_world::registrar::{Body, Displaced, Feature, Moved, Object};
use tintype_world::rules::{Begun, Event, Verb};
use tintype_world::{GameBuilder, Mechanic, gallery};

pub use rows::{Due, Kind, Part, Signal, Throw};

const GATES: LevelPart<Vec<Part>> = LevelPart::new("gates");

/// The parts of circuits, `[[gate]]`, and `power`.
pub struct Circuits;

impl Mechanic for Circuits {
    const NAME: &'static str = "circuit";

    fn build(&self, game: &mut GameBuilder) {
        game.service(CircuitService::default)
            .add(show::CLICK)
            .add(show::BEEP)
            .add(Gizmos(show::gizmos))
            .add(Event::ON.of_names(keys::require_signal_or_tag))
            .add(Event::OFF.of_names(keys::require_signal_or_tag));
        let verbs = [
            Verb::new("turn_on").does(|_, switches, cx| throw(switches, true, cx)),
            Verb::new("turn_off").does(|_, switches, cx| throw(switches, false, cx)),
        ];
        for verb in verbs {
            game.add(verb.needs("switch", is_switch));
        }
        keys::add_kinds(game);
        game.add(gallery!["battery.toml", "battery.script", "circuit.toml", "circuit.script"]);
    }
}

fn is_switch(draft: &Draft, blobs: &Blobs) -> bool {
    draft.unpack::<Part>(blobs).is_some_and(|part| part.kind == Kind::Switch)
}

fn throw(switches: &[RowId], on: bool, cx: &mut Context) {
    switches.iter().for_each(|&switch| cx.send(Throw { switch, on }));
}

#[derive(Default)]
struct CircuitService {
    /// A cache, made when it is first needed.
    index: Option<Index>,
}

impl Service for CircuitService {
    const NAME: &'static str = "signals";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Part>().owns::<Signal>().owns::<Due>();
        let shape = Object::mesh.only()
            | Object::works.only()
            | Object::flat.only()
            | Object::parent.only()
            | Object::body.only();
        service.on(Self::load).watch(shape, Self::objects_changed).on(Self::begun);
        service.on_phase(Phase::React, Self::react).only_while::<Due>();
        service.on(Self::walked).only_while::<Part>().on(Self::moved).only_while::<Part>();
        service
            .on(Self::displaced)
            .on(Self::used)
            .on(Self::throw)
            .on(Self::hook)
            .only_while::<Part>();
    }

    fn restore(&mut self, _: Option<&Saved>, _: &State, _: &Blobs) -> Handled {
        self.index = None;
        Ok(())
    }
}

impl CircuitService {
    fn index(&mut self, cx: &Context) -> &mut Index {
        self.index.get_or_insert_with(|| Index::new(cx.state()))
    }

    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        let gates = GATES.loaded_by(command, cx)?.into_iter().flatten();
        step::add(gates.enumerate().map(|(i, gate)| (Part::id_of_gate(i), gate)), cx);
        Ok(())
    }

    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        let (mut arrivals, mut bodies, mut rewired) = (Vec::new(), BTreeSet::new(), false);
        for change in notice.iter() {
            let is_part = cx.state().rows::<Part>().contains(change.id);
            match (&change.old, &change.new) {
                (None, Some(object)) => arrivals.extend(
                    object
                        .unpack::<Part>(cx.blobs())?
                        .map(|part| (change.id, Part { name: object.name.clone(), ..part })),
                ),
                (_, None) if is_part => step::remove(change.id, cx),
                _ if is_part => Due::wake(change.id, cx.world_tick(), cx),
                _ => {}
            }
            rewired |= is_part;
            if change.old.iter().chain(&change.new).any(|object| object.body == Body::Dynamic) {
                bodies.insert(change.id);
            }
        }
        rewired |= !arrivals.is_empty();
        step::add(arrivals.into_iter(), cx);
        self.look_again(bodies, rewired, cx);
        Ok(())
    }

    fn displaced(&mut self, Displaced { ids, .. }: &Displaced, cx: &mut Context) -> Handled {
        let rewired = ids.iter().any(|&id| cx.state().rows::<Part>().contains(id));
        self.look_again(ids.iter().copied().collect(), rewired, cx);
        Ok(())
    }

    /// Senses some bodies where they are now, and all of them if the parts have changed.
    fn look_again(&mut self, mut bodies: BTreeSet<RowId>, rewired: bool, cx: &mut Context) {
        if rewired {
            self.index = None;
            self.index(cx).wake_receivers(cx);
            bodies.extend(cx.state().rows::<Motion>().cells().map(|(id, _)| id));
        }
        let index = self.index(cx);
        for id in bodies {
            index.sense_body(id, None, cx);
            // It may weigh less than it did.
            index.wake_holders(id, cx);
        }
    }

    fn moved(&mut self, Moved { poses, .. }: &Moved, cx: &mut Context) -> Handled {
        self.index(cx).sense_moves(poses, cx);
        Ok(())
    }

    fn walked(&mut self, walked: &Walked, cx: &mut Context) -> Handled {
        self.index(cx).sense_player(walked.player, walked.walker.position, cx);
        Ok(())
    }

    fn used(&mut self, used: &Used, cx: &mut Context) -> Handled {
        if let Some(switch) = cx.get::<Part>(used.object) {
            step::throw(used.object, !switch.set || switch.ticks.is_some(), cx);
        }
        Ok(())
    }

    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        hook.pack_copies(|part: Part| Some(part.stowed()), cx);
        Ok(())
    }

    fn throw(&mut self, &Throw { switch, on }: &Throw, cx: &mut Context) -> Handled {
        step::throw(switch, on, cx);
        Ok(())
    }

    fn begun(&mut self, _: &Begun, cx: &mut Context) -> Handled {
        self.step(cx);
        Ok(())
    }

    fn react(&mut self, cx: &mut Context) -> Handled {
        // In the first tick, that waits for the rules of the start.
        if cx.world_tick() > WorldTick(0) {
            self.step(cx);
        }
        Ok(())
    }

    fn step(&mut self, cx: &mut Context) {
        if !cx.state().rows::<Due>().is_empty() && Feature::Signals.is_on(cx.state()) {
            step::step(self.index(cx), cx);
        }
    }
}
