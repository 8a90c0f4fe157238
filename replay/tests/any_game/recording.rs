//! Notes, panics, and what cannot be recorded.

use super::*;

#[test]
fn notes_marks_and_causes_belong_to_the_tick_that_is_being_run() {
    let folder = Folder::new();
    let [start, next] =
        later(|arena| (arena.balls[1].vel, arena.balls[1].pos.x) = ((0.0, 0.0), 5.0));
    let recording = folder.with("a", &start, |recorder| {
        recorder.tick(&(), &start);
        let notes = recorder.notes();
        std::thread::spawn(move || notes.cause("balls[1].vel", "caught")).join().unwrap();
        recorder.notes().mark("catch");
        recorder.tick(&(), &next);
        recorder.tick(&(), &next);
    });
    let timeline = recording.timeline();
    assert_eq!(timeline.resolve("catch"), Ok(Tick(2)));
    let cause = |path| {
        let found =
            why(timeline, &FieldPath::parse(path, timeline.schema()).unwrap(), Tick(3), |_| {})
                .unwrap()
                .unwrap();
        (
            found.record.tick,
            found.cause.and_then(|id| found.record.messages[id.0 as usize].detail.clone()),
        )
    };
    assert_eq!(cause("balls[1].vel.x"), (Tick(2), Some("balls[1].vel: caught".into())));
    assert_eq!(cause("balls[1].pos"), (Tick(2), None));
}

#[test]
fn a_panic_leaves_its_message_and_inputs_even_if_the_recorder_is_never_dropped() {
    let folder = Folder::new();
    for (name, leaks) in [("dropped", false), ("leaked", true)] {
        let path = folder.path(name);
        let game = std::thread::spawn(move || {
            let mut tally = Tally::default();
            let mut own = StateRecorder::create(path, 60, &tally).ok();
            let recorder =
                if leaks { Box::leak(Box::new(own.take())) } else { &mut own }.as_mut().unwrap();
            for by in [1, 0, 2, 40, -3, 70, 1] {
                recorder.begin(&by);
                tally.step(&by);
                recorder.end(&tally);
            }
        });
        assert!(game.join().is_err());
        let recording = Recording::open(&folder.path(name)).unwrap();
        let [crash] = recording.crashes() else { panic!("{:?}", recording.crashes()) };
        assert!(
            crash.message.contains("main.rs")
                && crash.message.ends_with("a total of 110 is too much"),
            "{crash:?}"
        );
        assert_eq!(
            (crash.tick, crash.inputs.value(), recording.timeline().last()),
            (Tick(6), Some(&Value::Int(70)), Tick(5))
        );

        let game = Simulation::new(Tally::default, Tally::step);
        assert!(matches!(
            game.verify(&recording).unwrap(),
            Verification::Crashed { recorded: true, .. }
        ));
        assert_eq!(game.minimize_panic(&game.inputs(&recording).unwrap()), Some(vec![40, 70]));
    }
}

#[test]
fn what_cannot_be_recorded_is_reported_and_keeps_all_before_it() {
    #[derive(Serialize)]
    struct Link(Option<Box<Link>>);
    let folder = Folder::new();
    let failure = |play: fn(&mut StateRecorder)| {
        let mut recorder = StateRecorder::create(folder.path("a"), 60, &0).unwrap();
        recorder.tick(&(), &1);
        play(&mut recorder);
        recorder.tick(&(), &2);
        let error = recorder.finish().unwrap_err().to_string();
        assert_eq!(Recording::open(&folder.path("a")).unwrap().timeline().last(), Tick(1));
        error
    };
    assert!(
        failure(|it| it.rolled_back(5, &0))
            .contains("went back to frame 5, but was only at frame 1")
    );
    let deep =
        failure(|it| it.tick(&(), &(0..200).fold(Link(None), |link, _| Link(Some(link.into())))));
    assert!(
        deep.contains("in frame 2, the state cannot be serialised: its parts lie over 100 deep"),
        "{deep}"
    );
    assert!(
        StateRecorder::create(folder.path("b"), 0, &0)
            .is_err_and(|it| it.to_string().contains("0 ticks a second"))
    );
}
