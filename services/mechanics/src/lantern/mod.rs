//! Lanterns: what has a lantern's tag is there only in its light.
//!
//! Owns `lanterns`. Sends [`Alter`] to flatten what is in the dark and bring back what is lit.
//! A photo's copies are no longer hidden, wherever they are placed.

mod keys;
mod light;

use tintype_kernel::{Context, Declaration, Handled, Notice, Phase, RowId, Service, State};

use tintype_world::hud::{Gizmo, Gizmos};
use tintype_world::level::LevelKind;
use tintype_world::registrar::{Alter, Alteration, Object, unpack};
use tintype_world::soak::Invariant;
use tintype_world::{GameBuilder, Mechanic, gallery};

pub use light::{Halo, Lantern, halos};

/// `[[lantern]]`.
pub struct Lanterns;

impl Mechanic for Lanterns {
    const NAME: &'static str = "lantern";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| LanternService)
            .add(LevelKind::new("lantern", keys::read))
            .add(Gizmos(gizmos))
            .add(Invariant::of_component::<Lantern>("each lantern is an object"));
        game.add(gallery!["lanterns.toml", "lanterns.script"]);
    }
}

fn gizmos(state: &State) -> Vec<Gizmo> {
    let reach = |(id, lantern): (RowId, Lantern)| {
        Some(Gizmo::Sphere(state.get::<Object>(id)?.middle(), lantern.radius))
    };
    state.rows::<Lantern>().iter().filter_map(reach).collect()
}

struct LanternService;

impl Service for LanternService {
    const NAME: &'static str = "lantern";

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Lantern>()
            .watch(Object::luggage.only(), Self::objects_changed)
            .on_phase(Phase::Act, Self::shine)
            .only_while::<Lantern>();
    }
}

impl LanternService {
    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        let (mut gone, mut has_changed) = (Vec::new(), false);
        for change in notice.column(Object::luggage) {
            let packed =
                change.new.map(|packed| unpack::<Lantern>(packed, cx.blobs())).transpose()?;
            match packed {
                Some(Some(lantern)) => {
                    let name = cx.state().rows().cell(change.id, Object::name).unwrap_or_default();
                    cx.put(change.id, &Lantern { name, ..lantern });
                    has_changed = true;
                }
                Some(None) => cx.remove::<Lantern>(change.id),
                None if cx.state().rows::<Lantern>().contains(change.id) => gone.push(change.id),
                None => {}
            }
        }
        // What a lantern showed goes dark before it is forgotten.
        if has_changed || !gone.is_empty() {
            self.shine(cx)?;
        }
        gone.into_iter().for_each(|id| cx.remove::<Lantern>(id));
        Ok(())
    }

    fn shine(&mut self, cx: &mut Context) -> Handled {
        let halos = halos(cx.state());
        for flat in [false, true] {
            let changes = |(id, halo): &(&RowId, &Option<Halo>)| {
                halo.is_none() == flat && cx.state().rows().cell(**id, Object::flat) != Some(flat)
            };
            let ids = Vec::from_iter(halos.iter().filter(changes).map(|(&id, _)| id));
            if !ids.is_empty() {
                cx.send(Alter {
                    ids,
                    alteration: Alteration::new(move |object| object.flat = flat),
                });
            }
        }
        Ok(())
    }
}
