//! A game with no rollback, on `FixedUpdate`.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use serde::Serialize;
use tintype_bevy::{RecordPlugin, Recorder};
use tintype_replay::{DiffOptions, FieldPath, Recording, Tick, Value, diff, why};

#[derive(Component)]
struct Piece;

#[derive(Resource, Serialize)]
struct Push(f32);

fn push(
    mut pieces: Query<(Entity, &mut Transform), With<Piece>>,
    push: Res<Push>,
    recorder: Res<Recorder>,
) {
    for (piece, mut place) in &mut pieces {
        place.translation.x += push.0;
        recorder.cause::<Transform>(piece, "pushed");
        assert!(place.translation.x < 50.0, "off the board");
    }
}

/// Runs ten frames, with some entities that are not pieces spawned first.
fn app(path: &Path, others: usize, by: f32) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .add_plugins(
            RecordPlugin::new(path).component::<Transform>().only::<Piece>().inputs::<Push>(),
        )
        .insert_resource(Time::<Fixed>::from_hz(20.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(50)))
        .insert_resource(Push(by))
        .add_systems(FixedUpdate, push);
    app.world_mut().spawn_batch(vec![Transform::default(); others]);
    app.world_mut().spawn((Piece, Transform::default()));
    app.world_mut().spawn((Piece, Name::new("king"), Transform::from_xyz(0.0, 1.0, 0.0)));
    (0..11).for_each(|_| app.update());
    app
}

#[test]
fn entities_keep_their_keys_whatever_else_is_spawned_and_the_file_ends_with_the_app() {
    let folder = tempfile::tempdir().unwrap();
    let (a, b) = (folder.path().join("a.ttr"), folder.path().join("b.ttr"));
    drop(app(&a, 0, 0.5));
    let mut running = app(&b, 3, 0.5);
    running.world_mut().write_message(AppExit::Success);
    running.world_mut().run_schedule(Last);
    let [a, b] = [a, b].map(|path| Recording::open(&path).unwrap());
    assert!(a.is_complete() && b.is_complete());
    assert!(diff(&a, &b, &DiffOptions::usual([&a, &b]), |_| {}).unwrap().same);
    assert_eq!((a.timeline().last(), a.header().rate.per_second()), (Tick(10), 20.0));

    let path = FieldPath::parse("entities[king-1].Transform.translation.x", a.timeline().schema())
        .unwrap();
    let found = why(a.timeline(), &path, Tick(4), |_| {}).unwrap().unwrap();
    assert_eq!(
        (found.new, found.record.inputs.value()),
        (Some(Value::Float(2.0)), Some(&Value::Float(0.5)))
    );
    let cause = &found.record.messages[found.cause.unwrap().0 as usize];
    assert_eq!(cause.detail.as_deref(), Some("entities[king-1].Transform: pushed"));
}

#[test]
fn a_system_that_panics_leaves_its_message_and_its_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ttr");
    assert!(std::panic::catch_unwind(|| drop(app(&path, 0, 20.0))).is_err());
    let recording = Recording::open(&path).unwrap();
    let [crash] = recording.crashes() else { panic!("{:?}", recording.crashes()) };
    assert!(crash.message.contains("off the board"), "{crash:?}");
    assert_eq!((crash.tick, crash.inputs.value()), (Tick(3), Some(&Value::Float(20.0))));
}
