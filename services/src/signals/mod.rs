//! Signals: the parts of circuits, and the rules that wire events to actions.
//!
//! Owns `parts`, which it fills from the level and from objects' components, `signals`, `due`, `rules`
//! and `speech`. Receives [`Happened`], the events of other services, and what has moved. Sends
//! whatever the rules' actions need. A tick visits only the parts in `due`, so a circuit at rest
//! costs nothing.

mod actions;
mod circuit;
mod events;
mod rows;
mod sensing;

use std::collections::BTreeSet;

use tintype_kernel::{
    Blobs, Command, Context, Declaration, Handled, Message, Notice, Phase, RowId, Saved, Service,
    State, WorldTick,
};

use crate::game::LOAD;
use crate::level::Level;
use crate::photo::Hook;
use crate::physics::{Motion, Walked};
use crate::player::Used;
use crate::pocket::Feature;
use crate::registrar::{Body, Displaced, Moved, Object};
use sensing::Index;

pub use actions::{Action, Rule, Verb};
pub use events::{Event, Happened};
pub use rows::{Due, Kind, Part, Signal, Speech};
pub(crate) use sensing::BATTERY;

/// The level stands, so its rules can start.
struct Begin;

impl Message for Begin {
    const NAME: &'static str = "begin";
}

#[derive(Default)]
pub(crate) struct Signals {
    /// A cache, made when it is first needed.
    index: Option<Index>,
}

impl Service for Signals {
    const NAME: &'static str = "signals";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Part>().owns::<Signal>().owns::<Due>().owns::<Rule>().owns::<Speech>();
        let shape = Object::mesh.only()
            | Object::works.only()
            | Object::flat.only()
            | Object::parent.only()
            | Object::body.only();
        service.on(Self::load).watch(shape, Self::objects_changed).on(Self::begin);
        service.on_phase(Phase::React, Self::hush).only_while::<Speech>();
        service.on_phase(Phase::React, Self::react).only_while::<Due>();
        service.on(Self::walked).only_while::<Part>().on(Self::moved).only_while::<Part>();
        service.on(Self::displaced).on(Self::used).on(Self::hook);
        events::listen(service);
    }

    fn restore(&mut self, _: Option<&Saved>, _: &State, _: &Blobs) -> Handled {
        self.index = None;
        Ok(())
    }
}

impl Signals {
    fn index(&mut self, cx: &Context) -> &mut Index {
        self.index.get_or_insert_with(|| Index::new(cx.state()))
    }

    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if let Some(level) = command.argument_of(LOAD) {
            let level = cx.blobs().get::<Level>(level)?;
            circuit::add(
                level.gates.iter().enumerate().map(|(i, gate)| (Part::id_of_gate(i), gate.clone())),
                cx,
            );
            level.rules.iter().zip(0..).for_each(|(rule, id)| cx.put(RowId(id), rule));
            cx.send_in(Phase::React, Begin);
        }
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
                (_, None) if is_part => circuit::remove(change.id, cx),
                _ if is_part => circuit::wake(change.id, cx.world_tick(), cx),
                _ => {}
            }
            rewired |= is_part;
            if change.old.iter().chain(&change.new).any(|object| object.body == Body::Dynamic) {
                bodies.insert(change.id);
            }
        }
        rewired |= !arrivals.is_empty();
        circuit::add(arrivals.into_iter(), cx);
        self.look_again(bodies, rewired, cx);
        Ok(())
    }

    fn displaced(&mut self, Displaced { ids }: &Displaced, cx: &mut Context) -> Handled {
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

    fn moved(&mut self, Moved { poses }: &Moved, cx: &mut Context) -> Handled {
        self.index(cx).sense_moves(poses, cx);
        Ok(())
    }

    fn walked(&mut self, walked: &Walked, cx: &mut Context) -> Handled {
        self.index(cx).sense_player(walked.player, walked.walker.position, cx);
        Ok(())
    }

    fn used(&mut self, used: &Used, cx: &mut Context) -> Handled {
        if let Some(switch) = cx.get::<Part>(used.object) {
            circuit::throw(used.object, !switch.set || switch.ticks.is_some(), cx);
        }
        events::raise(used.object, Event::Used, cx);
        Ok(())
    }

    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        hook.pack_copies(Part::stowed, cx);
        hook.subjects.iter().for_each(|subject| {
            actions::fire(&Happened::to(&subject.object, Event::Photo(hook.stage)), cx)
        });
        Ok(())
    }

    fn begin(&mut self, _: &Begin, cx: &mut Context) -> Handled {
        actions::fire(&Happened::named("", Event::Start), cx);
        self.step(cx);
        Ok(())
    }

    fn hush(&mut self, cx: &mut Context) -> Handled {
        if cx
            .state()
            .rows()
            .cell(RowId::ONLY, Speech::until)
            .is_some_and(|until| until <= cx.world_tick())
        {
            cx.remove::<Speech>(RowId::ONLY);
        }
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
            circuit::step(self.index(cx), cx);
        }
    }
}
