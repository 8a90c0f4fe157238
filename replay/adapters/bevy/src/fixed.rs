//! A frame for each run of `FixedUpdate`.

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use crate::recorder::{Recorder, end_frame};

/// Schedules of their own need no order among the game's systems.
#[derive(Clone, Debug, PartialEq, Eq, Hash, ScheduleLabel)]
enum Frame {
    Start,
    Begin,
    End,
}

pub(crate) fn add_systems(app: &mut App) {
    app.add_systems(Frame::Start, start)
        .add_systems(Frame::Begin, begin)
        .add_systems(Frame::End, end_frame);
    let mut order = app.world_mut().resource_mut::<FixedMainScheduleOrder>();
    order.insert_before(FixedFirst, Frame::Start);
    order.insert_before(FixedUpdate, Frame::Begin);
    order.insert_after(FixedLast, Frame::End);
}

fn start(world: &mut World) {
    if world.resource::<Recorder>().files == 0 {
        // A timestep is a whole number of nanoseconds, so its rate is a little off.
        let rate = (1e3 / world.resource::<Time<Fixed>>().timestep().as_secs_f64()).round() / 1e3;
        world.resource_scope(|world, mut recorder: Mut<Recorder>| recorder.start(world, rate));
    }
}

fn begin(world: &mut World) {
    world.resource_scope(|world, mut recorder: Mut<Recorder>| {
        let inputs = recorder.choice.inputs.as_ref().and_then(|inputs| (inputs.read)(world));
        recorder.file.iter_mut().for_each(|file| file.begin(inputs.unwrap_or(&())));
    });
}
