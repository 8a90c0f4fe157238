//! Pings: one marker for each player, which everybody sees.
//!
//! Owns `pings`. Receives [`HandInput`], physics' [`Probed`] and the pool's [`Released`]. Sends [`Probe`],
//! and announces [`PINGED`].

use glam::Vec3;
use tintype_kernel::{
    Context, Declaration, Handled, Phase, RowId, Service, State, Tick, WorldTick, row,
};

use tintype_world::hud::Markers;
use tintype_world::net::Urgent;
use tintype_world::physics::{Probe, Probed};
use tintype_world::player::{HandInput, Player};
use tintype_world::pool::Released;
use tintype_world::registrar::{self, Body, Object};
use tintype_world::rules::Event;
use tintype_world::sound::{Layer, Listener, Sound, tone};
use tintype_world::{Color, GameBuilder, Key, Mechanic, gallery};

/// Aimed at the sky, a marker hangs this far away.
const RANGE: f32 = 200.0;
const LIFE_TICKS: u64 = 8 * Tick::RATE as u64;

row! {
    /// A marker. The row's id is its player's.
    #[non_exhaustive]
    pub struct Ping in "pings" {
        /// The object that it sticks to.
        pub object: Option<RowId>,
        /// Where it is in that object's own space, or else in the world.
        pub place: Vec3,
        /// Its colour.
        pub color: Color,
        /// When it goes.
        pub until: WorldTick,
    }
}

impl Ping {
    /// Where it is in the world.
    pub fn position(&self, state: &State) -> Vec3 {
        self.object
            .and_then(|id| state.get::<Object>(id))
            .map_or(self.place, |object| object.pose().transform(self.place))
    }
}

/// A player has pinged an object.
pub const PINGED: Event = Event::new("pinged");

const BEEP: Sound = Sound {
    name: "ping",
    layers: || vec![Layer { attack: 0.015, ..tone(0.0, 659.3, 0.1, 0.22) }],
    listen,
};

/// What the ping key does.
pub struct Pings;

impl Mechanic for Pings {
    const NAME: &'static str = "ping";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| PingService)
            .add(PINGED)
            .add(BEEP)
            .add(Markers(markers))
            .add(Urgent::table::<Ping>());
        game.add(gallery!["pings.toml", "pings.script"]);
    }
}

fn markers(state: &State) -> Vec<(Vec3, Color)> {
    state.rows::<Ping>().iter().map(|(_, ping)| (ping.position(state), ping.color)).collect()
}

fn listen(listener: &mut Listener) {
    for (id, ping) in listener.now.rows::<Ping>().iter() {
        if listener.before.rows().cell(id, Ping::until) != Some(ping.until) {
            listener.play(Some(ping.position(listener.now)), 7.0);
        }
    }
}

struct PingService;

impl Service for PingService {
    const NAME: &'static str = "ping";

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Ping>()
            .on(Self::hand_input)
            .on(Self::probed)
            .on(Self::released)
            .on_phase(Phase::Act, Self::expire)
            .only_while::<Ping>();
    }
}

impl PingService {
    fn hand_input(
        &mut self,
        &HandInput { player, eye, pressed, .. }: &HandInput,
        cx: &mut Context,
    ) -> Handled {
        if pressed.has(Key::Ping) {
            cx.send_in(Phase::Physics, Probe { ticket: Self::NAME, player, eye, range: RANGE });
        }
        Ok(())
    }

    fn probed(
        &mut self,
        &Probed { probe, object, from, distance, .. }: &Probed,
        cx: &mut Context,
    ) -> Handled {
        let Some(player) =
            cx.get::<Player>(probe.player.into()).filter(|_| probe.ticket == Self::NAME)
        else {
            return Ok(());
        };
        // Exits and pickups are worth pointing at, though nothing collides with them.
        let airy = [Object::EXIT, Object::USABLE]
            .into_iter()
            .flat_map(|tag| registrar::tagged(cx.state(), tag));
        let airy = airy
            .filter(|(_, object)| {
                object.body == Body::None && object.shows() && player.meets(object)
            })
            .filter_map(|(id, object)| {
                let eye = object.pose().relate(from);
                Some((Some(id), object.own_bounds().entry(eye.position, eye.forward())?))
            });
        let (id, distance) = airy
            .fold((object, distance), |first, next| if next.1 < first.1 { next } else { first });

        let (point, object) =
            (from.position + from.forward() * distance, id.and_then(|id| cx.get::<Object>(id)));
        cx.put(
            probe.player.into(),
            &Ping {
                object: id,
                place: object.as_ref().map_or(point, |object| object.pose().untransform(point)),
                color: Player::color(probe.player),
                until: WorldTick(cx.world_tick().0 + LIFE_TICKS),
            },
        );
        id.into_iter().for_each(|id| PINGED.announce(id, cx));
        Ok(())
    }

    /// A marker stays where its object was. The registrar gets this same message, so that is still there.
    fn released(&mut self, Released { ids, .. }: &Released, cx: &mut Context) -> Handled {
        for (player, ping) in Vec::from_iter(cx.state().rows::<Ping>().iter()) {
            if ping.object.is_some_and(|object| ids.contains(&object)) {
                cx.put(player, &Ping { object: None, place: ping.position(cx.state()), ..ping });
            }
        }
        Ok(())
    }

    fn expire(&mut self, cx: &mut Context) -> Handled {
        let over =
            cx.state().rows::<Ping>().iter().filter(|(_, ping)| ping.until <= cx.world_tick());
        Vec::from_iter(over).into_iter().for_each(|(player, _)| cx.remove::<Ping>(player));
        Ok(())
    }
}
