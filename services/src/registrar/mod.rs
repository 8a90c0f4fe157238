//! The registrar: what stands in the world, and the level that it stands in.
//!
//! Owns `objects`, `groups`, `names`, `lights` and `level`. Receives the `load` command, the
//! pool's [`Allotted`] and [`Released`], and [`Reshape`], [`Moved`] and [`Solve`]. Sends [`Spawn`]
//! for a level's objects. Objects are looked up with plain functions of the tables.

mod find;
mod messages;
mod rows;

use std::collections::BTreeMap;

use tintype_kernel::{Command, Context, Declaration, Handled, RowId, Service, Text};

use crate::game::LOAD;
use crate::level::Level;
use crate::pool::{Allotted, Released, Spawn};

pub use find::{named, near_frustum, tagged};
pub(crate) use messages::list;
pub use messages::{Moved, Reshape, Solve};
pub use rows::{Body, Copies, Form, Group, Light, Object, Stage};

#[derive(Default)]
pub(crate) struct Registrar;

impl Service for Registrar {
    const NAME: &'static str = "registrar";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Object>().owns::<Group>().owns::<Copies>().owns::<Light>().owns::<Stage>();
        service.on(Self::load).on(Self::add).on(Self::remove);
        service.on(Self::reshape).on(Self::moved).on(Self::solve);
    }
}

impl Registrar {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if let Some(level) = command.argument_of(LOAD) {
            let level = cx.blobs().get::<Level>(level)?;
            cx.put(RowId::ONLY, &level.stage);
            cx.put(Light::OF_LEVEL, &level.light);
            cx.send(Spawn { objects: level.objects.clone(), copies: false });
        }
        Ok(())
    }

    fn add(&mut self, Allotted { objects, copies }: &Allotted, cx: &mut Context) -> Handled {
        let mut joining = BTreeMap::<&Text, Vec<RowId>>::new();
        let mut bottom = cx.state().rows().cell(RowId::ONLY, Stage::bottom).unwrap_or(0.0);
        for (id, object) in objects {
            let name = if *copies { name_for_copy(&object.name, cx) } else { object.name.clone() };
            cx.put(*id, &Object { name, ..object.clone() });
            object.tags.iter().for_each(|tag| joining.entry(tag).or_default().push(*id));
            bottom = bottom.min(object.bounds().min.y);
        }
        cx.set(RowId::ONLY, Stage::bottom, bottom);
        for (tag, ids) in joining {
            regroup(tag, cx, |members| members.extend(ids));
        }
        Ok(())
    }

    fn remove(&mut self, Released { ids }: &Released, cx: &mut Context) -> Handled {
        let mut leaving = BTreeMap::<Text, Vec<RowId>>::new();
        for &id in ids {
            let tags = cx.state().rows().cell(id, Object::tags).unwrap_or_default();
            tags.into_iter().for_each(|tag| leaving.entry(tag).or_default().push(id));
            cx.remove::<Object>(id);
        }
        for (tag, mut ids) in leaving {
            ids.sort();
            regroup(&tag, cx, |members| members.retain(|id| ids.binary_search(id).is_err()));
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
            cx.set(id, Object::position, pose.position);
            cx.set(id, Object::rotation, pose.rotation);
        }
        Ok(())
    }

    fn solve(&mut self, &Solve { exit }: &Solve, cx: &mut Context) -> Handled {
        if !crate::game::is_solved(cx.state()) {
            cx.set(RowId::ONLY, Stage::solved, true);
            cx.set(RowId::ONLY, Stage::next, cx.state().rows().cell(exit, Object::next).flatten());
            cx.note_moment("solved");
        }
        Ok(())
    }
}

/// Copies of `crate`, and copies of those, are `crate~2`, `crate~3` and so on.
fn name_for_copy(source: &str, cx: &mut Context) -> Text {
    let name = source.split_once(Copies::SEPARATOR).map_or(source, |(name, _)| name);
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
