//! You want a mechanic of your own: a pad that throws whoever steps on it, the way that it faces.
//!
//! This is the whole game with that added. `docs/mechanics.md` goes through it. Play it with
//! `cargo run --release --example springs -- play springs`.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use tintype::prelude::*;

row! {
    /// A pad that throws along its own Y axis. The row's id is its object's.
    #[derive(Default, Serialize, Deserialize)]
    struct Spring in "springs" {
        name: Text,
        /// In m/s.
        speed: f32,
        /// When it last threw somebody.
        thrown: Option<WorldTick>,
    }
}

impl Component for Spring {
    /// A copy has thrown nobody yet.
    fn stowed(self) -> Option<Self> {
        Some(Self { thrown: None, ..self })
    }
}

/// Reads one `[[spring]]`.
fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let speed = section.number_in("speed", 1.0..=40.0).unwrap_or(12.0);
    let color = section.color("color").unwrap_or(Color([0xe0, 0x55, 0x3f]));
    let mut draft = reader.thing(section, name, Body::Fixed, &[], mesh)?;
    draft.object.color = color;
    draft.pack(&Spring { speed, ..Spring::default() }, reader.blobs());
    Some(draft)
}

/// A disc on a coil, which stands on the origin. What is white takes the object's colour.
fn mesh() -> Mesh {
    let at = |height: f32| move |point: Vec3| point + Vec3::Y * height;
    Kit::default()
        .drum([0.7, 0.05], at(0.0), Kit::INK)
        .drum([0.4, 0.1], at(0.04), Kit::AMBER)
        .drum([0.65, 0.07], at(0.13), Vec3::ONE)
        .finish()
}

const SPRUNG: Event = Event::new("sprung");

/// One who is thrown takes a moment to get clear.
const RECOVERY_TICKS: u64 = 15;

struct SpringService;

impl Service for SpringService {
    const NAME: &'static str = "springs";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Spring>().on(Self::walked).only_while::<Spring>();
        service.on(Self::stiffen);
    }
}

impl SpringService {
    fn walked(&mut self, walked: &Walked, cx: &mut Context) -> Handled {
        let Some(player) = cx.get::<Player>(walked.player.into()) else { return Ok(()) };
        let now = cx.world_tick();
        for (id, spring) in Vec::from_iter(cx.state().rows::<Spring>().iter()) {
            let Some(pad) = cx.get::<Object>(id).filter(Object::is_active) else { continue };
            let is_ready = spring.thrown.is_none_or(|then| now.0 >= then.0 + RECOVERY_TICKS);
            if is_ready && player.meets(&pad) && player.touches(&pad, 0.1) {
                let velocity = pad.rotation * Vec3::Y * spring.speed;
                cx.send(Launch { player: walked.player, velocity });
                cx.set(id, Spring::thrown, Some(now));
                SPRUNG.announce(id, cx);
            }
        }
        Ok(())
    }
}

/// The rule action `{ stiffen = "pad" }`, on its way to the service.
struct Stiffen(RowId);

impl Message for Stiffen {
    const NAME: &'static str = "stiffen";
}

fn stiffen() -> Verb {
    Verb::new("stiffen")
        .does(|_, objects, cx| objects.iter().for_each(|&id| cx.send(Stiffen(id))))
        .needs("spring", Draft::has::<Spring>)
}

impl SpringService {
    fn stiffen(&mut self, &Stiffen(id): &Stiffen, cx: &mut Context) -> Handled {
        cx.edit(id, |spring: &mut Spring| spring.speed = (spring.speed * 1.5).min(40.0));
        Ok(())
    }
}

const BOING: Sound = Sound {
    name: "boing",
    layers: || vec![Layer { glide: 5.0, ..tone(0.0, 140.0, 0.09, 0.4) }],
    listen: |listener| {
        listener.on_change(|old: &Spring, new| (old.thrown != new.thrown).then_some(0.0))
    },
};

struct Springs;

impl Mechanic for Springs {
    const NAME: &'static str = "springs";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| SpringService)
            .add(LevelKind::new("spring", read))
            .add(SPRUNG.of("a spring", Draft::has::<Spring>))
            .add(stiffen())
            .add(BOING)
            .add(Invariant::of_component::<Spring>("each spring is an object"))
            .add(gallery!["springs.toml", "springs.script"]);
    }
}

fn main() -> ExitCode {
    tintype::main(Game::standard().with(Springs))
}
