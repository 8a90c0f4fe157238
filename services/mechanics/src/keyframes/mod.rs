//! Keyframes: an object moves as a model's node does, and takes its children and its riders along.
//!
//! Owns `keyframes`. Receives [`Operate`] and the action `play`, and has physics move the objects.

mod keys;
mod playing;

use tintype_kernel::{Context, Declaration, Handled, Message, Phase, RowId, Service, Text};

use tintype_world::level::{Draft, LevelKeys, LevelStep};
use tintype_world::motors::{self, Operate, Order, Stirring};
use tintype_world::net::Urgent;
use tintype_world::rules::{Action, Verb};
use tintype_world::soak::Invariant;
use tintype_world::{Declare, GameBuilder, Mechanic, gallery};

pub use playing::Keyframed;

/// The key `motion`.
pub struct Keyframes;

impl Mechanic for Keyframes {
    const NAME: &'static str = "keyframes";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| KeyframeService)
            .add(LevelKeys::of_all(keys::read))
            .add(LevelStep::Link(keys::tag_what_moves))
            .add(Urgent::field(Keyframed::running))
            .add(Invariant::of_component::<Keyframed>("all that has keyframes is an object"));
        for verb in [
            Verb::new("open"),
            Verb::new("close"),
            Verb::new("play").does(play).reads(keys::check_clip),
        ] {
            game.add(verb.needs("node with a `motion`", Draft::has::<Keyframed>));
        }
        game.add(gallery!["keyframes.toml", "keyframes.script", "sets/carousel.gltf"]);
    }
}

struct Play {
    object: RowId,
    clip: Text,
}

impl Message for Play {
    const NAME: &'static str = "play keyframes";
}

fn play(action: &Action, objects: &[RowId], cx: &mut Context) {
    let clip = action.with.clone().unwrap_or_default();
    objects.iter().for_each(|&object| cx.send(Play { object, clip: clip.clone() }));
}

struct KeyframeService;

impl Service for KeyframeService {
    const NAME: &'static str = "keyframes";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Keyframed>().on(Self::operate).only_while::<Keyframed>();
        service.on(Self::play).only_while::<Keyframed>();
        service
            .on_phase(Phase::Act, |_, cx| motors::run::<Keyframed>(playing::advance, cx))
            .only_while::<Stirring>();
    }
}

impl KeyframeService {
    fn operate(&mut self, &Operate { object, order }: &Operate, cx: &mut Context) -> Handled {
        if matches!(order, Order::Open | Order::Close)
            && cx.state().rows::<Keyframed>().contains(object)
        {
            cx.set(object, Keyframed::running, order == Order::Open);
            motors::stir(object, cx);
        }
        Ok(())
    }

    fn play(&mut self, Play { object, clip }: &Play, cx: &mut Context) -> Handled {
        if let Some(row) = cx.get::<Keyframed>(*object) {
            cx.put(*object, &Keyframed { next_clip: Some(clip.clone()), running: true, ..row });
            motors::stir(*object, cx);
        }
        Ok(())
    }
}
