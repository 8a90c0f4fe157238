//! The pool: reusable slots, which give objects their ids.
//!
//! Owns `slots` and `pools`. Receives [`Spawn`] and [`Despawn`], and sends [`Allotted`] and
//! [`Released`] for the registrar to act on, or [`Refused`] for an id that is stale.

mod messages;
mod rows;

use tintype_kernel::{Command, Context, Declaration, FieldSet, Handled, RowId, Service};

use crate::commands::LOAD;
use crate::object::Body;

pub use messages::{Allotted, Despawn, Refused, Released, Spawn};
pub use rows::{FreeList, MAX_OBJECTS, Slot};

/// Slots of each kind that are made ready before the first is asked for.
const WARM_SLOTS: usize = 8;

#[derive(Default)]
pub(crate) struct Pool;

impl Service for Pool {
    const NAME: &'static str = "pool";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Slot>().as_bookkeeping(FieldSet::ALL);
        service.owns::<FreeList>().as_bookkeeping(FieldSet::ALL);
        service.on(Self::warm_up).on(Self::spawn).on(Self::despawn);
    }
}

impl Pool {
    fn warm_up(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if &*command.name == LOAD {
            for &kind in Body::ALL {
                let slots =
                    (0..WARM_SLOTS).map(|_| add_slot(kind, cx)).collect::<Result<Vec<_>, _>>()?;
                cx.put(FreeList::id(kind), &FreeList { kind, first: None });
                slots.into_iter().rev().for_each(|slot| free(slot, kind, cx));
            }
        }
        Ok(())
    }

    fn spawn(
        &mut self,
        Spawn { objects, lights, copies, under, ticket }: &Spawn,
        cx: &mut Context,
    ) -> Handled {
        let mut allotted = Vec::with_capacity(objects.len());
        for object in objects {
            let list = FreeList::id(object.body);
            let index = match cx.state().rows().cell(list, FreeList::first).flatten() {
                Some(index) => index,
                None => add_slot(object.body, cx)?,
            };
            let slot =
                cx.get::<Slot>(index).ok_or("the free list names a slot that is not there")?;
            cx.set(list, FreeList::first, slot.next_free);
            allotted.push((slot.object_id(index), object.clone()));
            cx.put(index, &Slot { in_use: true, next_free: None, ..slot });
        }
        cx.send(Allotted {
            objects: allotted,
            lights: lights.clone(),
            copies: *copies,
            under: *under,
            ticket,
        });
        Ok(())
    }

    fn despawn(&mut self, Despawn { ids }: &Despawn, cx: &mut Context) -> Handled {
        let mut released = Vec::new();
        for &id in ids {
            let index = Slot::index_of(id);
            match cx.get::<Slot>(index).filter(|slot| slot.in_use && slot.object_id(index) == id) {
                Some(slot) => {
                    cx.set(index, Slot::generation, slot.generation + 1);
                    free(index, slot.kind, cx);
                    released.push(id);
                }
                None => cx.send(Refused { id }),
            }
        }
        cx.send(Released { ids: released });
        Ok(())
    }
}

fn add_slot(kind: Body, cx: &mut Context) -> Result<RowId, String> {
    let index = cx.state().rows::<Slot>().next_id();
    if index.0 >= Slot::GENERATION_STRIDE {
        return Err("every slot is taken".into());
    }
    cx.put(index, &Slot { kind, generation: 0, in_use: true, next_free: None });
    Ok(index)
}

fn free(index: RowId, kind: Body, cx: &mut Context) {
    let next_free = cx.state().rows().cell(FreeList::id(kind), FreeList::first).flatten();
    cx.set(index, Slot::in_use, false);
    cx.set(index, Slot::next_free, next_free);
    cx.set(FreeList::id(kind), FreeList::first, Some(index));
}
