//! Lamps: point and spot lights, which signals switch and players carry.
//!
//! Owns `lamps`. Receives [`Operate`].

mod keys;

use tintype_kernel::{Context, Declaration, Handled, Phase, RowId, Service};

use crate::carrying::Carry;
use tintype_world::level::{Draft, LevelKind, LevelStep};
use tintype_world::motors::{Operate, Order};
use tintype_world::net::Urgent;
use tintype_world::registrar::{Lamp, Stage};
use tintype_world::rules::Verb;
use tintype_world::soak::Invariant;
use tintype_world::{Declare, GameBuilder, Mechanic, gallery};

/// `[[light]]`.
pub struct Lamps;

impl Mechanic for Lamps {
    const NAME: &'static str = "lamp";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| LampService)
            .add(LevelKind::new("light", keys::read))
            .add(LevelStep::Start(|_, top| top.mistaken("lamp", "a lamp is a `light`")))
            .add(Urgent::field(Lamp::on))
            .add(Invariant::of_component::<Lamp>("each lamp is an object"));
        let verbs = [
            Verb::new("turn_on").does(|_, objects, cx| switch(Order::Open, objects, cx)),
            Verb::new("turn_off").does(|_, objects, cx| switch(Order::Close, objects, cx)),
        ];
        for verb in verbs {
            game.add(verb.needs("light", Draft::has::<Lamp>));
        }
        game.add(gallery!["lamps.toml", "lamps.script"]);
    }
}

fn switch(order: Order, objects: &[RowId], cx: &mut Context) {
    let lamps = objects.iter().copied().filter(|&id| cx.state().rows::<Lamp>().contains(id));
    order.give(&Vec::from_iter(lamps), cx);
}

struct LampService;

impl Service for LampService {
    const NAME: &'static str = "lamp";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Lamp>().on(Self::operate).only_while::<Lamp>();
        service.on_phase(Phase::Act, Self::follow_carriers).only_while::<Carry>();
    }
}

impl LampService {
    fn operate(&mut self, &Operate { object, order }: &Operate, cx: &mut Context) -> Handled {
        if matches!(order, Order::Open | Order::Close) && cx.state().rows::<Lamp>().contains(object)
        {
            cx.set(object, Lamp::on, order == Order::Open);
        }
        Ok(())
    }

    /// A lamp that is carried lights all that has been placed so far.
    fn follow_carriers(&mut self, cx: &mut Context) -> Handled {
        let latest = cx.state().rows().cell(RowId::ONLY, Stage::last_light).unwrap_or_default();
        let carried = cx.state().rows::<Carry>().iter().map(|(_, carry)| carry.object);
        for lamp in Vec::from_iter(carried.filter(|&id| cx.state().rows::<Lamp>().contains(id))) {
            cx.set(lamp, Lamp::last_light, latest);
        }
        Ok(())
    }
}
