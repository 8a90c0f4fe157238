//! Doors, which swing away from whoever pushes.
//!
//! Owns `doors`. Receives [`Used`], [`Operate`] and physics' [`Walked`]. Has physics move them, and
//! announces [`OPENED`] and [`CLOSED`]. A door at rest costs nothing.

mod keys;
mod swing;

use tintype_kernel::{Context, Declaration, Handled, Phase, RowId, Service, State};

use swing::Push;
use tintype_world::hud::{Prompt, Prompts};
use tintype_world::level::{Draft, LevelKind};
use tintype_world::motors::{self, Operate, Order, Stirring};
use tintype_world::net::{Anticipation, Urgent};
use tintype_world::physics::Walked;
use tintype_world::player::{Player, Used};
use tintype_world::rules::{Event, Verb};
use tintype_world::soak::Invariant;
use tintype_world::sound::{Sound, tone};
use tintype_world::words::{Language, Words};
use tintype_world::{Declare, GameBuilder, Mechanic, gallery};

pub use swing::Door;

/// A door has begun to open.
pub const OPENED: Event = Event::new("opened");
/// It has shut.
pub const CLOSED: Event = Event::new("closed");

const CREAK: Sound = Sound {
    name: "creak",
    layers: || {
        (0..9).map(|i| tone(0.035 * i as f32, 190.0 + 14.0 * i as f32, 0.015, 0.2)).collect()
    },
    listen: |listener| {
        listener.on_change(|old: &Door, new| (old.target != new.target).then_some(0.0))
    },
};

/// `[[door]]`, and the actions `lock` and `unlock`.
pub struct Doors;

impl Mechanic for Doors {
    const NAME: &'static str = "door";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| DoorService)
            .add(LevelKind::new("door", keys::read))
            .add(Prompts(prompt))
            .add(CREAK)
            .add(OPENED.of("a door", Draft::has::<Door>))
            .add(CLOSED.of("a door", Draft::has::<Door>))
            .add(Urgent::field(Door::target))
            .add(Anticipation(swing::anticipate))
            .add(Words(Language::Chinese, &[("push", "推"), ("Locked", "已上锁")]))
            .add(Invariant::of_component::<Door>("each door is an object"));
        let verbs = [
            Verb::new("open"),
            Verb::new("close"),
            Verb::new("lock").does(|_, doors, cx| Order::Lock.give(doors, cx)),
            Verb::new("unlock").does(|_, doors, cx| Order::Unlock.give(doors, cx)),
        ];
        for verb in verbs {
            game.add(verb.needs("door", Draft::has::<Door>));
        }
        game.add(gallery!["doors.toml", "doors.script"]);
    }
}

fn prompt(state: &State, id: RowId) -> Option<Prompt> {
    let is_shut = state.rows().cell(id, Door::angle)? == 0.0;
    let refusal = if is_shut { Prompt::Refused("Locked") } else { Prompt::Hidden };
    state.rows().cell(id, Door::locked)?.then_some(refusal)
}

struct DoorService;

impl Service for DoorService {
    const NAME: &'static str = "door";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Door>().on(Self::operate);
        service
            .on_phase(Phase::Act, |_, cx| motors::run::<Door>(swing::swing, cx))
            .only_while::<Stirring>();
        service.on(Self::used).only_while::<Door>().on(Self::walked).only_while::<Door>();
    }
}

impl DoorService {
    fn used(&mut self, used: &Used, cx: &mut Context) -> Handled {
        if let Some(player) = cx.get::<Player>(used.player.into()) {
            swing::push(used.object, used.stance(&player).position, Push::Use, cx);
        }
        Ok(())
    }

    fn walked(&mut self, walked: &Walked, cx: &mut Context) -> Handled {
        if let Some(object) = walked.bumped {
            swing::push(object, walked.walker.position, Push::Bump, cx);
        }
        Ok(())
    }

    fn operate(&mut self, &Operate { object, order }: &Operate, cx: &mut Context) -> Handled {
        swing::obey(object, order, cx);
        Ok(())
    }
}
