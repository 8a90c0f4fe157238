//! Wrong reflections, which come to those who stare.

use tintype_kernel::{Context, PlayerId, RowId};

use super::{Fright, Glazing, Haunt, SCARE, Scare, Surface};
use tintype_world::player::Player;
use tintype_world::registrar::Object;
use tintype_world::sound::{Layer, Sound, tone};

pub(super) const DREAD: Sound = Sound {
    name: "dread",
    layers: || {
        [55.0, 58.3, 77.8].map(|hertz| Layer { attack: 0.5, ..tone(0.0, hertz, 0.7, 0.22) }).into()
    },
    listen: |listener| {
        listener.on_change(|old: &Haunt, new| (old.scares < new.scares).then_some(0.0))
    },
};

pub(super) fn stir(cx: &mut Context) {
    for (id, haunt) in Vec::from_iter(cx.state().rows::<Haunt>().iter()) {
        let (player, full) =
            (starer(id, &haunt, cx), haunt.after_ticks.saturating_add(haunt.fade_ticks.max(1)));
        let stare = if player.is_some() {
            full.min(haunt.stare_ticks + 1)
        } else {
            haunt.stare_ticks.saturating_sub(2)
        };
        let [before, now] = [haunt.stare_ticks, stare].map(|stare| {
            stare.saturating_sub(haunt.after_ticks) as f32 / haunt.fade_ticks.max(1) as f32
        });
        cx.set(id, Haunt::stare_ticks, stare);
        if now == before {
            continue;
        }
        cx.set(id, Glazing::wrong, now);
        let frights = [
            (before == 0.0, Fright::Stirs),
            (now == 1.0, Fright::Strikes),
            (now == 0.0, Fright::Passes),
        ];
        frights
            .into_iter()
            .filter(|(has_come, _)| *has_come)
            .for_each(|(_, fright)| cx.send(Scare { surface: id, player, fright }));
        if now == 1.0 {
            cx.set(id, Haunt::scares, haunt.scares + 1);
            SCARE.announce(id, cx);
            cx.note_moment("scare");
        }
    }
}

/// The first player who is near, and whose line of sight meets the glass.
fn starer(id: RowId, haunt: &Haunt, cx: &Context) -> Option<PlayerId> {
    let (surface, object) = (
        cx.get::<Surface>(id).filter(Surface::is_lit)?,
        cx.get::<Object>(id).filter(Object::is_active)?,
    );
    let stares = |player: &Player| {
        let eye = object.pose().relate(player.eye());
        let distance = eye.position.z / -eye.forward().z;
        let spot = (eye.position + eye.forward() * distance).truncate();
        eye.position.z > 0.0
            && (0.0..=haunt.within).contains(&distance)
            && spot.abs().cmple(surface.size / 2.0).all()
    };
    cx.state()
        .rows::<Player>()
        .iter()
        .find(|(_, player)| stares(player))
        .map(|(id, _)| PlayerId(id.0 as u8))
}
