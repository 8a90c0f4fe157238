//! Two pickers catch falling apples. It has two faults that can be switched on.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount};
use serde::Serialize;
use tintype_bevy::Recorder;

pub(crate) const GUST_FRAMES: i32 = 40;

/// An input is left, still or right.
pub(crate) type Config = GgrsConfig<i8>;

#[derive(Clone, Copy, PartialEq, Eq, Resource)]
pub(crate) enum Fault {
    None,
    /// The apples draw their random numbers in a `HashSet`'s order.
    HashOrder,
    /// `Basket` is not registered for rollback.
    Unsaved,
}

#[derive(Clone, Component, Serialize)]
pub(crate) struct Picker(usize);

#[derive(Clone, Component, Serialize)]
pub(crate) struct Basket {
    apples: u32,
}

#[derive(Clone, Component, Serialize)]
pub(crate) struct Drift(Vec2);

#[derive(Clone, Resource, Serialize)]
pub(crate) struct Wind {
    seed: u64,
}

pub(crate) fn add(app: &mut App, fault: Fault) {
    app.add_plugins(GgrsPlugin::<Config>::default())
        .insert_resource(fault)
        .insert_resource(Wind { seed: 1 })
        .rollback_resource_with_clone::<Wind>()
        .rollback_component_with_clone::<Transform>()
        .rollback_component_with_clone::<Drift>()
        .rollback_component_with_clone::<Name>()
        .add_systems(Startup, spawn_pickers)
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, (walk, grow, blow, fall).chain());
    if fault != Fault::Unsaved {
        app.rollback_component_with_clone::<Basket>();
    }
}

fn spawn_pickers(mut commands: Commands) {
    for (player, x) in [(0, -3.0), (1, 3.0)] {
        commands.spawn((
            Picker(player),
            Basket { apples: 0 },
            Transform::from_xyz(x, 0.0, 0.0),
            Rollback,
        ));
    }
}

fn read_inputs(mut commands: Commands, players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>) {
    let input = |&player: &usize| (player, (frame.0 / (5 + 2 * player as i32) % 3) as i8 - 1);
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(input).collect()));
}

fn walk(mut pickers: Query<(&Picker, &mut Transform)>, inputs: Res<PlayerInputs<Config>>) {
    for (picker, mut place) in &mut pickers {
        place.translation.x += f32::from(inputs[picker.0].0) / 4.0;
    }
}

fn grow(mut commands: Commands, frame: Res<RollbackFrameCount>) {
    if frame.0 % 3 == 0 {
        let place = Transform::from_xyz((frame.0 % 11 - 5) as f32, 8.0, 0.0);
        commands.spawn((Name::new("apple"), Drift(Vec2::new(0.0, -0.2)), place, Rollback));
    }
}

fn blow(
    mut apples: Query<(Entity, &RollbackId, &mut Drift)>,
    (frame, order): (Res<RollbackFrameCount>, Res<bevy_ggrs::RollbackOrdered>),
    (mut wind, fault, recorder): (ResMut<Wind>, Res<Fault>, Res<Recorder>),
) -> Result {
    let blown = apples.iter().filter(|_| frame.0 % GUST_FRAMES == 0);
    let blown: HashSet<_> = blown.map(|(apple, id, _)| (order.order(*id), apple)).collect();
    let mut blown = Vec::from_iter(blown);
    if *fault != Fault::HashOrder {
        blown.sort();
    }
    for (_, apple) in blown {
        wind.seed = wind.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        apples.get_mut(apple)?.2.0.x = f32::from((wind.seed >> 48) as i16) / 524_288.0;
        recorder.cause::<Drift>(apple, "a gust");
    }
    Ok(())
}

fn fall(
    mut commands: Commands,
    mut apples: Query<(Entity, &Drift, &mut Transform)>,
    mut pickers: Query<(&Transform, &mut Basket), Without<Drift>>,
) {
    for (apple, drift, mut place) in &mut apples {
        place.translation += drift.0.extend(0.0);
        if place.translation.y < 0.0 {
            let below = pickers
                .iter_mut()
                .filter(|(at, _)| (at.translation.x - place.translation.x).abs() < 2.0);
            below.for_each(|(_, mut basket)| basket.apples += 1);
            commands.entity(apple).despawn();
        }
    }
}
