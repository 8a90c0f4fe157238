//! Dollhouses: a live model of a room. What is placed in the model appears in the room, as much larger.
//!
//! Owns `dollhouses` and `miniatures`. Watches the objects and listens to the photos' hooks. Sends what spawns, alters
//! and despawns the miniatures, and announces [`ENLARGED`] and [`SHRANK`].

mod keys;
mod rows;

use std::collections::BTreeSet;

use tintype_kernel::{BlobError, Context, Declaration, FieldSet, Handled, Notice, RowId, Service};
use tintype_world::level::LevelKind;
use tintype_world::photo::{Copying, Hook, Stage, Taking};
use tintype_world::pool::{Allotted, Despawn, Spawn};
use tintype_world::registrar::{Alter, Alteration, Object};
use tintype_world::rules::Event;
use tintype_world::soak::Invariant;
use tintype_world::{Declare, GameBuilder, Mechanic, gallery};

pub use rows::{Dollhouse, Miniature};
use rows::{Follow, MINIATURE, Scaling};

/// A photo has placed something in a dollhouse's model.
pub const ENLARGED: Event = Event::new("enlarged");
/// A photo has been taken of something in it.
pub const SHRANK: Event = Event::new("shrank");

/// `[[dollhouse]]`.
pub struct Dollhouses;

impl Mechanic for Dollhouses {
    const NAME: &'static str = "dollhouse";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| DollhouseService)
            .add(LevelKind::new("dollhouse", keys::read))
            .add(Copying(copy))
            .add(ENLARGED)
            .add(SHRANK)
            .add(Invariant::of_component::<Miniature>("each miniature is of an object"));
        game.add(gallery!["dollhouse.toml", "dollhouse.script"]);
    }
}

/// A photo of a miniature has the real thing, at that size.
fn copy(id: Option<RowId>, copy: &mut Object, _: Taking, cx: &Context) -> Result<(), BlobError> {
    let miniature = id.filter(|_| copy.has_tag(MINIATURE)).and_then(|id| cx.get::<Object>(id));
    if let Some(real) = miniature.and_then(|miniature| cx.get::<Object>(miniature.original?)) {
        let Object { position, rotation, scale, volume, whole_volume, original, .. } = *copy;
        let (filters, children) = (copy.filters.clone(), Vec::new());
        *copy = Object {
            position,
            rotation,
            scale,
            volume,
            whole_volume,
            original,
            filters,
            children,
            parent: None,
            ..real
        };
    }
    Ok(())
}

struct DollhouseService;

impl Service for DollhouseService {
    const NAME: &'static str = "dollhouse";

    fn declare(service: &mut Declaration<Self>) {
        service.component::<Dollhouse>().owns::<Miniature>();
        service.watch(FieldSet::ALL, Self::objects_changed).only_while::<Dollhouse>();
        service.on(|_, Follow(ids), cx| follow(ids.as_deref(), cx));
        service.on(Self::allotted).only_while::<Miniature>();
        service.on(Self::hook).only_while::<Dollhouse>();
    }
}

impl DollhouseService {
    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        let changed = Vec::from_iter(notice.iter().map(|change| change.id));
        let is_of_house = changed.iter().any(|&id| cx.state().rows::<Dollhouse>().contains(id));
        follow((!is_of_house).then_some(&changed[..]), cx)
    }

    fn allotted(
        &mut self,
        Allotted { objects, ticket, .. }: &Allotted,
        cx: &mut Context,
    ) -> Handled {
        let born = objects
            .iter()
            .filter(|_| *ticket == Self::NAME)
            .filter_map(|(id, object)| Some((*id, object.original?)));
        for (id, real) in born.clone() {
            cx.put(real, &Miniature { likeness: Some(id) });
        }
        // They may have changed again meanwhile.
        let reals = Vec::from_iter(born.map(|(_, real)| real));
        (!reals.is_empty()).then(|| cx.send(Follow(Some(reals))));
        Ok(())
    }

    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        let event = match hook.stage {
            Stage::CopyBeforeEnabled => ENLARGED,
            Stage::Found => SHRANK,
            _ => return Ok(()),
        };
        let (houses, mut used) = (Vec::from_iter(Scaling::all(cx.state())), BTreeSet::new());
        for subject in &hook.subjects {
            let house = houses.iter().find(|house| house.has_in_model(&subject.object));
            match house.copied() {
                Some(house) if event == ENLARGED => {
                    cx.send(subject.change(move |object| *object = house.enlarged(object.clone())));
                    used.insert(house.id);
                }
                Some(house) if subject.object.has_tag(MINIATURE) => _ = used.insert(house.id),
                _ => {}
            }
        }
        used.into_iter().for_each(|id| event.announce(id, cx));
        Ok(())
    }
}

/// Brings the miniatures of some objects up to date, or of all.
fn follow(ids: Option<&[RowId]>, cx: &mut Context) -> Handled {
    let all = || {
        cx.state()
            .rows::<Object>()
            .cells()
            .chain(cx.state().rows::<Miniature>().cells())
            .map(|(id, _)| id)
            .collect()
    };
    let ids: BTreeSet<RowId> = ids.map_or_else(all, |ids| ids.iter().copied().collect());
    let (houses, mut new) = (Vec::from_iter(Scaling::all(cx.state())), Vec::new());
    for id in ids {
        let real = cx.get::<Object>(id).filter(|object| !object.has_tag(MINIATURE));
        let wanted = real.and_then(|real| {
            Some(houses.iter().find(|house| house.has_in_room(&real))?.miniature(id, real))
        });
        match (cx.state().rows().cell(id, Miniature::likeness), wanted) {
            (None, Some(miniature)) => {
                cx.put(id, &Miniature { likeness: None });
                new.push(miniature);
            }
            (Some(Some(likeness)), None) => {
                cx.remove::<Miniature>(id);
                cx.send(Despawn { ids: vec![likeness] });
            }
            (Some(Some(likeness)), Some(miniature))
                if cx.get::<Object>(likeness).as_ref() != Some(&miniature) =>
            {
                cx.send(Alter {
                    ids: vec![likeness],
                    alteration: Alteration::new(move |object| *object = miniature.clone()),
                });
            }
            _ => {}
        }
    }
    if !new.is_empty() {
        cx.send(Spawn { ticket: DollhouseService::NAME, ..Spawn::new(new) });
    }
    Ok(())
}
