//! Motors: objects that a mechanic moves under their own power, and the orders that they take.
//!
//! Owns `stirring`, so that a tick visits only what is on the move. Receives what [`stir`] and [`run`] send.
//! [`Operate`] is for whichever mechanic has the object.

use tintype_kernel::{
    Context, Declaration, Handled, Message, Notice, Row, RowId, Service, State, WorldTick, choice,
};

pub use crate::object::Stirring;
use crate::registrar::{Body, Feature, Object, descendants};
use crate::rules::Verb;
use crate::{GameBuilder, Mechanic, Pose};

/// The `stirring` table, and the actions `open` and `close`.
pub struct Motors;

impl Mechanic for Motors {
    const NAME: &'static str = "motors";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| MotorService)
            .add(Verb::new("open").does(|_, objects, cx| Order::Open.give(objects, cx)))
            .add(Verb::new("close").does(|_, objects, cx| Order::Close.give(objects, cx)));
    }
}

/// A [note](crate::level::Draft::notes) that a thing in a level obeys [`Operate`], so that it can be wired up.
#[derive(Default)]
pub struct Motorised;

choice! {
    /// What a motorised object can be told.
    pub enum Order {
        /// It opens, or runs.
        Open = "open",
        /// It shuts, or stops.
        Close = "close",
        /// Players cannot move it.
        Lock = "lock",
        /// They can.
        Unlock = "unlock",
    }
}

impl Order {
    /// Sends it to some objects.
    pub fn give(self, objects: &[RowId], cx: &mut Context) {
        objects.iter().for_each(|&object| cx.send(Operate { object, order: self }));
    }
}

/// Works a motorised object.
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

struct MotorStep {
    object: RowId,
    moves: bool,
}

impl Message for MotorStep {
    const NAME: &'static str = "stir";

    fn detail(&self) -> Option<String> {
        Some(format!("{} {}", self.object, if self.moves { "moves" } else { "rests" }))
    }
}

/// Has an object [run] from now on.
pub fn stir(object: RowId, cx: &mut Context) {
    cx.send(MotorStep { object, moves: true });
}

/// Moves each stirring object that has a row of `R` for a tick. It is called in the act phase. One
/// comes to rest when it has stopped working, or when `step` says that it had nowhere to go.
pub fn run<R: Row>(step: fn(RowId, &Object, &mut Context) -> bool, cx: &mut Context) -> Handled {
    let stirring = cx.state().rows::<Stirring>().cells().map(|(id, _)| id);
    let own = stirring.filter(|&id| cx.state().rows::<R>().contains(id) && !stands_still(cx));
    for id in Vec::from_iter(own) {
        let Some(object) = cx.get::<Object>(id).filter(|object| !object.flat) else { continue };
        if !(object.works && step(id, &object, cx)) {
            cx.send(MotorStep { object: id, moves: false });
        }
    }
    Ok(())
}

/// Moves the stirring objects that have a row of `R` as some ticks will, for an
/// [`Anticipation`](crate::net::Anticipation). `step` gives a row and a pose a tick later, if they change.
pub fn anticipate<R: Row>(step: fn(R, Pose) -> Option<(R, Pose)>, state: &mut State, ticks: u8) {
    let stirring = state.rows::<Stirring>().cells().map(|(id, _)| id);
    let stirring = Vec::from_iter(stirring.filter(|_| Feature::Physics.is_on(state)));
    for id in (0..ticks).flat_map(|_| stirring.iter().copied()) {
        let Some(row) = state.get::<R>(id) else { continue };
        let Some(object) = state.get::<Object>(id).filter(Object::is_active) else { continue };
        let Some((row, pose)) = step(row, object.pose()) else { continue };
        state.put(id, &row);
        if pose != object.pose() {
            let fixed_to = |id| state.get::<Object>(id).filter(|child| child.body != Body::Dynamic);
            for (id, child) in descendants(&object, fixed_to) {
                let pose = pose.compose(object.pose().relate(child.pose()));
                state.put(id, &child.at(pose));
            }
            state.put(id, &object.at(pose));
        }
    }
}

/// Whether physics does in this tick. Then no row may move, as the rows must keep step with the objects.
pub fn stands_still(cx: &Context) -> bool {
    cx.world_tick() == WorldTick(0) || !Feature::Physics.is_on(cx.state())
}

struct MotorService;

impl Service for MotorService {
    const NAME: &'static str = "motors";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Stirring>().on(Self::stir);
        service.watch(Object::luggage.only(), Self::objects_changed).only_while::<Stirring>();
    }
}

impl MotorService {
    fn stir(&mut self, &MotorStep { object, moves }: &MotorStep, cx: &mut Context) -> Handled {
        match cx.state().rows().cell(object, Object::name).filter(|_| moves) {
            Some(name) => cx.put(object, &Stirring { name }),
            None => cx.remove::<Stirring>(object),
        }
        Ok(())
    }

    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        let gone = notice.column(Object::luggage).filter(|change| change.new.is_none());
        gone.for_each(|change| cx.remove::<Stirring>(change.id));
        Ok(())
    }
}
