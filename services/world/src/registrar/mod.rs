//! The registrar: what stands in the world, and the level that it stands in.
//!
//! Owns `objects`, `groups`, `names`, `lights` and `level`. Receives the `load` command, the
//! pool's [`Allotted`] and [`Released`], and [`Alter`], [`Reshape`], [`Moved`] and [`Solve`]. Sends
//! [`Spawn`] for a level's objects, and [`Displaced`]. Objects are looked up with plain functions
//! of the tables.

mod messages;

use std::collections::BTreeMap;

use tintype_kernel::{Command, Context, Declaration, FieldSet, Handled, RowId, Service, Text};

use crate::Pose;
use crate::commands::LOAD;
use crate::object::{HINTS, Level};
use crate::pool::{Allotted, Released, Spawn};

pub use crate::object::{
    Addition, Advice, Body, Caster, Copies, Feature, Form, Group, Lamp, Light, Look, Object, Quota,
    RegionFilter, Shown, SkyImage, Stage, Surroundings, Tone, descendants, first_on_ray, named,
    near_frustum, sifted, tagged, unpack,
};
pub use messages::{Alter, Alteration, Displaced, Moved, Reshape, Solve};

#[derive(Default)]
pub(crate) struct Registrar;

impl Service for Registrar {
    const NAME: &'static str = "registrar";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Object>().owns::<Group>().as_bookkeeping(FieldSet::ALL);
        service.owns::<Copies>().as_bookkeeping(FieldSet::ALL);
        service
            .owns::<Light>()
            .as_bookkeeping(Light::users.only())
            .owns::<Stage>()
            .owns::<Advice>();
        service.on(Self::load).on(Self::add).on(Self::remove);
        service.on(Self::alter).on(Self::reshape).on(Self::moved).on(Self::solve);
    }
}

impl Registrar {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if let Some(level) = command.argument_of(LOAD) {
            let level = cx.blobs().get::<Level>(level)?;
            cx.put(RowId::ONLY, &level.stage);
            cx.put(Light::OF_LEVEL, &level.light);
            cx.send(Spawn::new(level.objects.clone()));
        }
        for (advice, id) in HINTS.loaded_by(command, cx)?.into_iter().flatten().zip(1..) {
            cx.put(RowId(id), &Advice { advice });
        }
        Ok(())
    }

    fn add(
        &mut self,
        Allotted { objects, lights, copies, under, .. }: &Allotted,
        cx: &mut Context,
    ) -> Handled {
        let mut joining = BTreeMap::<&Text, Vec<RowId>>::new();
        let mut bottom = cx.state().rows().cell(RowId::ONLY, Stage::bottom).unwrap_or(0.0);
        let first_light =
            cx.state().rows().cell(RowId::ONLY, Stage::last_light).unwrap_or_default().0 + 1;
        cx.set(RowId::ONLY, Stage::last_light, RowId(first_light + lights.len() as u64 - 1));
        let (mut users, mut families) =
            (BTreeMap::<RowId, u32>::new(), BTreeMap::<RowId, Vec<RowId>>::new());
        for (id, object) in objects {
            let name = if *copies { name_for_copy(&object.name, cx) } else { object.name.clone() };
            let parent = object
                .parent
                .and_then(|index| objects.get(index.0 as usize))
                .map(|(parent, _)| *parent)
                .or(under.filter(|&under| cx.state().rows::<Object>().contains(under)));
            let light =
                if lights.is_empty() { object.light } else { RowId(first_light + object.light.0) };
            cx.put(*id, &Object { name, parent, children: Vec::new(), light, ..object.clone() });
            parent.into_iter().for_each(|parent| families.entry(parent).or_default().push(*id));
            *users.entry(light).or_default() += 1;
            object.tags.iter().for_each(|tag| joining.entry(tag).or_default().push(*id));
            bottom = bottom.min(object.bounds().min.y);
        }
        cx.set(RowId::ONLY, Stage::bottom, bottom);
        families.into_iter().for_each(|(parent, children)| {
            cx.edit(parent, |parent: &mut Object| parent.children.extend(children))
        });
        for (id, count) in users {
            let brought = || {
                lights
                    .get(id.0.checked_sub(first_light)? as usize)
                    .map(|light| Light { users: 0, ..light.clone() })
            };
            if let Some(light) = cx.get::<Light>(id).or_else(brought) {
                cx.put(id, &Light { users: light.users + count, ..light });
            }
        }
        for (tag, ids) in joining {
            regroup(tag, cx, |members| members.extend(ids));
        }
        Ok(())
    }

    fn remove(&mut self, Released { ids }: &Released, cx: &mut Context) -> Handled {
        let mut leaving = BTreeMap::<Text, Vec<RowId>>::new();
        for &id in ids {
            let Some(Object { tags, parent, children, light, .. }) = cx.get(id) else { continue };
            tags.into_iter().for_each(|tag| leaving.entry(tag).or_default().push(id));
            children.into_iter().for_each(|child| cx.set(child, Object::parent, None));
            if let Some(parent) = parent {
                cx.edit(parent, |parent: &mut Object| parent.children.retain(|&child| child != id));
            }
            release_light(light, cx);
            cx.remove::<Object>(id);
        }
        for (tag, mut ids) in leaving {
            ids.sort();
            regroup(&tag, cx, |members| members.retain(|id| ids.binary_search(id).is_err()));
        }
        Ok(())
    }

    fn alter(&mut self, Alter { ids, alteration }: &Alter, cx: &mut Context) -> Handled {
        let mut displaced = Vec::new();
        for &id in ids {
            let Some(old) = cx.get::<Object>(id) else { continue };
            let mut new = old.clone();
            alteration.apply(&mut new);
            if new.pose() != old.pose() {
                displaced.extend(carry_children(id, new.pose(), cx).into_iter().chain([id]));
            }
            for tag in old.tags.iter().filter(|tag| !new.has_tag(tag)) {
                regroup(tag, cx, |members| members.retain(|&member| member != id));
            }
            for tag in new.tags.iter().filter(|tag| !old.has_tag(tag)) {
                regroup(tag, cx, |members| members.push(id));
            }
            let light =
                if cx.state().rows::<Light>().contains(new.light) { new.light } else { old.light };
            if light != old.light {
                cx.edit(light, |light: &mut Light| light.users += 1);
                release_light(old.light, cx);
            }
            let Object { name, parent, children, .. } = old;
            cx.put(id, &Object { name, light, parent, children, ..new });
        }
        displaced.retain(|&id| cx.state().rows().cell(id, Object::body) != Some(Body::None));
        if !displaced.is_empty() {
            cx.send(Displaced { ids: displaced });
        }
        Ok(())
    }

    fn reshape(&mut self, Reshape { forms }: &Reshape, cx: &mut Context) -> Handled {
        for (id, form) in forms {
            cx.edit(*id, |object: &mut Object| object.set_form(form));
        }
        Ok(())
    }

    fn moved(&mut self, Moved { poses }: &Moved, cx: &mut Context) -> Handled {
        for &(id, pose) in poses {
            carry_children(id, pose, cx);
            put_at(id, pose, cx);
        }
        Ok(())
    }

    fn solve(&mut self, &Solve { exit }: &Solve, cx: &mut Context) -> Handled {
        if !Stage::is_solved(cx.state()) {
            cx.set(RowId::ONLY, Stage::solved, true);
            cx.set(RowId::ONLY, Stage::solved_at, Some(cx.world_tick()));
            cx.set(RowId::ONLY, Stage::next, cx.state().rows().cell(exit, Object::next).flatten());
            cx.note_moment("solved");
        }
        Ok(())
    }
}

/// Moves an object's descendants as it is about to move, and says which. One that has a dynamic
/// body goes its own way, with its own children.
fn carry_children(id: RowId, to: Pose, cx: &mut Context) -> Vec<RowId> {
    let has_children =
        cx.state().rows().cell(id, Object::children).is_some_and(|children| !children.is_empty());
    let Some(parent) = has_children.then(|| cx.get::<Object>(id)).flatten() else {
        return Vec::new();
    };
    let carried = descendants(&parent, |child| {
        cx.get::<Object>(child).filter(|child| child.body != Body::Dynamic)
    });
    for (id, child) in &carried {
        put_at(*id, to.compose(parent.pose().relate(child.pose())), cx);
    }
    carried.into_iter().map(|(id, _)| id).collect()
}

fn put_at(id: RowId, Pose { position, rotation }: Pose, cx: &mut Context) {
    cx.set_all(id, [Object::position.to(position), Object::rotation.to(rotation)]);
}

fn release_light(light: RowId, cx: &mut Context) {
    match cx.state().rows().cell(light, Light::users).unwrap_or(0) {
        0 | 1 if light != Light::OF_LEVEL => cx.remove::<Light>(light),
        users => cx.set(light, Light::users, users.saturating_sub(1)),
    }
}

/// Copies of `crate`, and copies of those, are `crate~2`, `crate~3` and so on.
fn name_for_copy(source: &str, cx: &mut Context) -> Text {
    let name = Copies::source_of(source);
    let id = RowId::of_name(name);
    let last = cx.state().rows().cell(id, Copies::last).unwrap_or(1) + 1;
    cx.put(id, &Copies { name: name.into(), last });
    format!("{name}{}{last}", Copies::SEPARATOR).into()
}

fn regroup(tag: &Text, cx: &mut Context, change: impl FnOnce(&mut Vec<RowId>)) {
    let id = RowId::of_name(tag);
    let mut members = cx.state().rows().cell(id, Group::members).unwrap_or_default();
    change(&mut members);
    members.sort();
    members.dedup();
    cx.put(id, &Group { name: tag.clone(), members });
}
