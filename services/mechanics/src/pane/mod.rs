//! Panes of glass, which crack and then shatter.
//!
//! Owns `panes`. Receives [`Used`] and physics' [`Impacts`]. Has the world reshaped, and announces
//! [`CRACKED`] and [`SHATTERED`].

mod hit;
mod mesh;

use glam::{Vec2, Vec3};
use tintype_kernel::{Context, Declaration, Handled, Service, Text};

use tintype_world::level::{Draft, LevelKind, Reader, Section};
use tintype_world::net::Urgent;
use tintype_world::physics::Impacts;
use tintype_world::player::Used;
use tintype_world::registrar::{Body, Object};
use tintype_world::rules::Event;
use tintype_world::soak::Invariant;
use tintype_world::sound::{Listener, Sound, hiss, tone};
use tintype_world::words::{Language, Words};
use tintype_world::{Declare, GameBuilder, Mechanic, gallery};

pub use hit::Pane;

/// A pane has been hit, and held.
pub const CRACKED: Event = Event::new("cracked");
/// It has not held.
pub const SHATTERED: Event = Event::new("shattered");

const CRACK: Sound = Sound {
    name: "crack",
    layers: || {
        vec![
            hiss(0.0, 9000.0, 0.05, 0.45),
            tone(0.0, 2960.0, 0.1, 0.1),
            tone(0.02, 4310.0, 0.14, 0.08),
        ]
    },
    listen,
};

/// `[[pane]]`.
pub struct Panes;

impl Mechanic for Panes {
    const NAME: &'static str = "pane";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| PaneService)
            .add(LevelKind::new("pane", read))
            .add(CRACKED)
            .add(SHATTERED)
            .add(CRACK)
            .add(Urgent::table::<Pane>())
            .add(Words(Language::Chinese, &[("hit", "敲击")]))
            .add(Invariant::of_component::<Pane>("each pane is an object"));
        game.add(gallery!["glass.toml", "glass.script"]);
    }
}

fn read(reader: &mut Reader, section: &Section, name: Text) -> Option<Draft> {
    let (size, blobs) = (
        section
            .size("size")
            .or(section.scaled_volume().map(Vec3::truncate))
            .unwrap_or(Vec2::splat(2.0)),
        reader.blobs(),
    );
    let strength = section.count("hits", 1..=100).unwrap_or(3);
    let mut draft =
        reader.thing(section, name, Body::Fixed, &size.to_array(), || mesh::pane(size, blobs))?;
    (draft.object.color, draft.object.works_above) =
        (section.color("color").unwrap_or_default(), 0.0);
    draft.make_usable("hit");
    let size = if draft.object.has_tag(Object::MODELLED) {
        draft.object.own_bounds().size().truncate()
    } else {
        size
    };
    draft.pack(&Pane { size, strength, ..Pane::default() }, blobs);
    Some(draft)
}

fn listen(listener: &mut Listener) {
    listener.on_change(|old: &Pane, new| (old.hits < new.hits).then_some(new.hits as f32));
    let (before, now) = (listener.before, listener.now);
    for (id, _) in before.rows::<Pane>().cells().filter(|&(id, _)| !now.rows::<Pane>().contains(id))
    {
        listener.play(before.rows().cell(id, Object::position), -5.0);
    }
}

struct PaneService;

impl Service for PaneService {
    const NAME: &'static str = "pane";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Pane>().on(Self::impacts).only_while::<Pane>();
        service.on(|_, used: &Used, cx| hit::hit(used.object, used.at, cx)).only_while::<Pane>();
    }
}

impl PaneService {
    fn impacts(&mut self, impacts: &Impacts, cx: &mut Context) -> Handled {
        impacts.0.iter().try_for_each(|impact| hit::hit(impact.struck, impact.at, cx))
    }
}
