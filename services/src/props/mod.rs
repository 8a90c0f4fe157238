//! Props: doors, ladders, panes of glass, moving platforms, and bodies that can be carried.
//!
//! Owns `doors`, `ladders`, `panes`, `platforms` and `portables`, which it fills from objects'
//! components, and `carries` and `stirring`. Receives [`Operate`], [`Used`], [`HandInput`], and physics'
//! [`Walked`] and [`Impacts`]. Sends [`Happened`](crate::signals::Happened), and has physics move
//! things. A tick visits only what is in `stirring` or `carries`, so a prop at rest costs nothing.

mod carry;
mod door;
mod pane;
mod platform;

use serde::{Deserialize, Serialize};
use tintype_kernel::{
    Context, Declaration, Handled, Message, Notice, Phase, Row, RowId, Service, Text, WorldTick,
    choice, row,
};

use crate::photo::Hook;
use crate::physics::{Impacts, Walked};
use crate::player::{HandInput, Player, Used};
use crate::pocket::Feature;
use crate::registrar::Object;

pub use carry::{Carry, Portable};
pub use door::Door;
pub(crate) use door::anticipate;
pub use pane::Pane;
pub use platform::Platform;

row! {
    /// An object that can be climbed along its own Y axis. The row's id is the object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Ladder in "ladders" {
        /// The object's name.
        pub name: Text,
    }
}

crate::packed::layout!(Ladder, up to name);

impl Ladder {
    /// Whether it is steep enough to be climbed. One that is not is a bridge.
    pub fn is_upright(ladder: &Object) -> bool {
        (ladder.rotation * glam::Vec3::Y).y.abs() > 0.6
    }
}

row! {
    /// A door or a platform that is on the move. The row's id is its object's.
    #[non_exhaustive]
    pub struct Stirring in "stirring" {
        /// The object's name.
        pub name: Text,
    }
}

choice! {
    /// What a door or a platform can be told.
    #[non_exhaustive]
    pub enum Order {
        /// A door swings open; a platform runs.
        Open = "open",
        /// A door swings shut; a platform stops, or returns if it is a lift.
        Close = "close",
        /// Players cannot move a door.
        Lock = "lock",
        /// They can.
        Unlock = "unlock",
    }
}

/// Works a door or a platform.
#[derive(Clone, Copy, Debug)]
pub struct Operate {
    /// Which.
    pub object: RowId,
    /// How.
    pub order: Order,
}

impl Message for Operate {
    const NAME: &'static str = "operate";

    fn detail(&self) -> Option<String> {
        Some(format!("{} {}", self.order.name(), self.object))
    }
}

#[derive(Default)]
pub(crate) struct Props;

impl Service for Props {
    const NAME: &'static str = "props";

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Door>()
            .owns::<Ladder>()
            .owns::<Pane>()
            .owns::<Platform>()
            .owns::<Portable>();
        service.owns::<Carry>().owns::<Stirring>();
        service
            .watch(Object::luggage.only(), Self::objects_changed)
            .on(Self::hook)
            .on_phase(Phase::Act, Self::act)
            .only_while::<Stirring>()
            .on_phase(Phase::Act, Self::hold)
            .only_while::<Carry>();
        service
            .on(Self::used)
            .on(Self::handles)
            .on(Self::walked)
            .only_while::<Door>()
            .on(Self::impacts)
            .on(Self::operate);
    }
}

impl Props {
    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        for change in notice.iter() {
            match (change.old, change.new) {
                (None, Some(object)) if object.luggage.is_some() => unpack(change.id, &object, cx)?,
                (Some(old), None) if old.luggage.is_some() => {
                    let tables = [
                        Context::remove::<Door>,
                        Context::remove::<Ladder>,
                        Context::remove::<Pane>,
                        Context::remove::<Platform>,
                        Context::remove::<Portable>,
                        Context::remove::<Stirring>,
                    ];
                    tables.into_iter().for_each(|remove| remove(cx, change.id));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        hook.pack_copies::<Door>(|door| door, cx);
        hook.pack_copies::<Platform>(|platform| platform, cx);
        hook.pack_copies(|pane| Pane { last_hit: None, ..pane }, cx);
        Ok(())
    }

    fn act(&mut self, cx: &mut Context) -> Handled {
        if stands_still(cx) {
            return Ok(());
        }
        for id in Vec::from_iter(cx.state().rows::<Stirring>().cells().map(|(id, _)| id)) {
            let Some(object) = cx.get::<Object>(id).filter(|object| !object.flat) else { continue };
            if !(object.works
                && (door::swing(id, &object, cx) || platform::travel(id, &object, cx)))
            {
                cx.remove::<Stirring>(id);
            }
        }
        Ok(())
    }

    fn hold(&mut self, cx: &mut Context) -> Handled {
        if !stands_still(cx) {
            carry::hold(cx);
        }
        Ok(())
    }

    fn used(&mut self, &Used { player, object, at }: &Used, cx: &mut Context) -> Handled {
        if let Some(row) = cx.get::<Player>(player.into()) {
            door::push(object, row.position, door::Push::Use, cx);
            carry::pick_up(player, &row, object, cx);
        }
        pane::hit(object, at, cx)
    }

    fn handles(&mut self, handles: &HandInput, cx: &mut Context) -> Handled {
        carry::let_go(handles, cx);
        Ok(())
    }

    fn walked(&mut self, walked: &Walked, cx: &mut Context) -> Handled {
        walked
            .bumped
            .into_iter()
            .for_each(|id| door::push(id, walked.walker.position, door::Push::Bump, cx));
        Ok(())
    }

    fn impacts(&mut self, Impacts(impacts): &Impacts, cx: &mut Context) -> Handled {
        impacts.iter().try_for_each(|impact| pane::hit(impact.struck, impact.at, cx))
    }

    fn operate(&mut self, &Operate { object, order }: &Operate, cx: &mut Context) -> Handled {
        door::obey(object, order, cx);
        if matches!(order, Order::Open | Order::Close)
            && cx.state().rows::<Platform>().contains(object)
        {
            cx.set(object, Platform::running, order == Order::Open);
            stir(object, cx);
        }
        Ok(())
    }
}

fn unpack(id: RowId, object: &Object, cx: &mut Context) -> Handled {
    /// Makes a table's row, under the name that the object has now.
    fn row<R: Row + serde::de::DeserializeOwned>(
        id: RowId,
        object: &Object,
        name: fn(&mut R) -> &mut Text,
        cx: &mut Context,
    ) -> Result<Option<R>, tintype_kernel::BlobError> {
        Ok(object.unpack::<R>(cx.blobs())?.map(|mut row| {
            *name(&mut row) = object.name.clone();
            cx.put(id, &row);
            row
        }))
    }
    row::<Ladder>(id, object, |row| &mut row.name, cx)?;
    row::<Pane>(id, object, |row| &mut row.name, cx)?;
    row::<Portable>(id, object, |row| &mut row.name, cx)?;
    let swings = row::<Door>(id, object, |row| &mut row.name, cx)?
        .is_some_and(|door| door.angle != door.target);
    if swings || row::<Platform>(id, object, |row| &mut row.name, cx)?.is_some() {
        stir(id, cx);
    }
    Ok(())
}

fn stir(id: RowId, cx: &mut Context) {
    if let Some(name) = cx.state().rows().cell(id, Object::name) {
        cx.put(id, &Stirring { name });
    }
}

/// Whether physics does, as the rows must keep step with the objects.
fn stands_still(cx: &Context) -> bool {
    cx.world_tick() == WorldTick(0) || !Feature::Physics.is_on(cx.state())
}
