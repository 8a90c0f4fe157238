//! Tables that the core keeps in step for the service that owns them.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tintype_kernel::{Context, Declaration, Handled, Notice, Row, RowId, Service, Value};

use crate::object::{Lamp, Object, unpack};
use crate::photo::Hook;
use crate::player::{Advanced, Gait, Teleport};

/// A row that belongs to an object, under that object's id. It is [packed](Object::pack) with it in a
/// level or a photo, and is in its table for as long as the object is in the world. A field `name` is
/// given the object's.
pub trait Component: Row + Serialize + DeserializeOwned + Send + Sync {
    /// What a photo's copy gets of the row as it is now. With `None`, it gets the row as the level
    /// wrote it.
    fn stowed(self) -> Option<Self> {
        Some(self)
    }

    /// Called when it has entered the world.
    fn arrived(&self, id: RowId, cx: &mut Context) {
        let _ = (id, cx);
    }
}

impl Component for Lamp {
    fn stowed(self) -> Option<Self> {
        Some(Self { last_light: RowId::default(), ..self })
    }
}

/// What a service can declare beyond what the kernel offers.
pub trait Declare {
    /// Owns a component's table, and has it kept in step with the objects.
    fn component<C: Component>(&mut self) -> &mut Self;

    /// Owns a gait's table, and has each row advanced in each tick. A player who is teleported
    /// loses theirs, and one who crosses a gateway keeps it.
    fn gait<G: Gait>(&mut self) -> &mut Self;
}

impl<S: Service> Declare for Declaration<S> {
    fn component<C: Component>(&mut self) -> &mut Self {
        self.owns::<C>()
            .watch(Object::luggage.only(), |_, notice, cx| follow_objects::<C>(notice, cx))
            .on(|_, hook: &Hook, cx| {
                hook.pack_copies(C::stowed, cx);
                Ok(())
            })
            .only_while::<C>()
    }

    fn gait<G: Gait>(&mut self) -> &mut Self {
        fn set<G: Gait>(id: RowId, row: Option<&G>, cx: &mut Context) -> Handled {
            match row {
                Some(row) => cx.put(id, row),
                None => cx.remove::<G>(id),
            }
            Ok(())
        }
        self.owns::<G>()
            .on(|_, step: &Advanced<G>, cx| set(step.player.into(), step.next.as_ref(), cx))
            .on(|_, teleport: &Teleport, cx| set::<G>(teleport.player.into(), None, cx))
    }
}

fn follow_objects<C: Component>(notice: &Notice<Object>, cx: &mut Context) -> Handled {
    let name_field =
        std::cell::LazyCell::new(|| C::fields().iter().position(|field| &*field.name == "name"));
    for change in notice.column(Object::luggage) {
        match (change.old, change.new) {
            (None, Some(packed)) => {
                let Some(mut row) = unpack::<C>(packed, cx.blobs())? else { continue };
                if let Some((field, name)) =
                    name_field.zip(cx.state().rows().cell(change.id, Object::name))
                {
                    let mut cells = row.to_cells().to_vec();
                    cells[field] = Value::Text(name);
                    row = C::from_cells(&cells);
                }
                cx.put(change.id, &row);
                row.arrived(change.id, cx);
            }
            (Some(_), None) => cx.remove::<C>(change.id),
            _ => {}
        }
    }
    Ok(())
}
