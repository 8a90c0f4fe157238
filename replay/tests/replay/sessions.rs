//! Going back, sync tests, faults and resume points.

use super::*;

#[test]
fn going_back_and_giving_the_same_inputs_gives_the_same_hashes() {
    block_on(async {
        let mut session = sync_tested(game());
        let inputs = pushes(200);
        let mut hashes = Vec::new();
        for inputs in &inputs {
            hashes.push(session.step(inputs.clone()).await.unwrap().record.hash);
        }
        for back in [1, 45, 199, 130] {
            let rewound = session.step(input(0, 0, back as i32)).await.unwrap();
            assert_eq!(rewound.record.hash, hashes[199 - back]);
            for tick in 200 - back..200 {
                assert_eq!(
                    session.step(inputs[tick].clone()).await.unwrap().record.hash,
                    hashes[tick]
                );
            }
        }
    });
}

#[test]
fn a_sync_test_names_a_service_that_keeps_state_outside_its_tables() {
    fn failure<S: Service + Default>() -> String {
        block_on(async {
            let mut session = sync_tested(game().service(S::default));
            session.step(input(0, 0, 0)).await.unwrap();
            session.step(input(0, 0, 0)).await.unwrap_err().to_string()
        })
    }
    assert_eq!(
        failure::<Forgetful<true>>(),
        "tick 1 diverged in the tables of `forgetful`\n  tallies[0].count: 2 against 3"
    );
    assert_eq!(
        failure::<Forgetful<false>>(),
        "tick 1 diverged in the private state of `forgetful`"
    );
}

#[test]
fn after_a_crash_play_goes_on_from_the_last_good_tick_and_the_file_replays_it() {
    let folder = Folder::new();
    let mut inputs = pushes(80);
    let (_, untroubled) = folder.record("a.ttr", &inputs);
    inputs.insert(40, input(CRASH, 100, 0));
    let (path, states) = folder.record("b.ttr", &inputs);
    assert_eq!(states[79].hash(), untroubled[79].hash());

    let message = "the service `track` panicked while handling `input`: derailed".to_owned();
    let crash = Verification::Crashed { tick: Tick(40), message, recorded: true };
    assert_eq!(verified(&Recording::open(&path).unwrap()), crash);
}

#[test]
fn a_fault_is_an_error_that_names_its_tick() {
    let error = block_on(async {
        let mut session = sync_tested(game());
        session.step(input(0, 1, 0)).await.unwrap();
        session.step(input(CRASH, 0, 0)).await.unwrap_err()
    });
    assert!(matches!(error, SessionError::Fault { tick: Tick(1), .. }));
}

/// Writes a thousand rows in every tick.
#[derive(Default)]
struct Crowd;

impl Service for Crowd {
    const NAME: &'static str = "crowd";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Tally>().on_phase(Phase::Act, |_, cx: &mut Context| {
            (0..1000).for_each(|id| cx.put(RowId(id), &Tally { count: id * cx.world_tick().0 }));
            Ok(())
        });
    }
}

#[test]
fn the_states_of_heavy_ticks_are_made_again_in_any_order() {
    block_on(async {
        let mut session = sync_tested(game().service(Crowd::default));
        for inputs in pushes(80).into_iter().chain([input(0, 0, 30), input(0, 1, 0)]) {
            session.step(inputs).await.unwrap();
        }
        for tick in [70, 65, 78, 60, 59, 3, 80, 81].map(Tick) {
            let (state, age) = (
                session.timeline().at(tick).unwrap().state,
                session.timeline().lineage().world_tick(tick),
            );
            assert_eq!(state.rows().cell(RowId(999), Tally::count), Some(999 * age.0), "{tick}");
        }
    });
}

/// Says that it is large, and counts its saves on the thread that made it and on others.
struct Mountain(u64, Arc<[AtomicU32; 2]>);

impl Service for Mountain {
    const NAME: &'static str = "mountain";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Tally>().on(|me, PlayerInput { input, .. }, cx| {
            me.0 = me.0.wrapping_mul(31).wrapping_add_signed(input.axes[0].into());
            cx.put(RowId::ONLY, &Tally { count: me.0 });
            Ok(())
        });
    }

    fn save(&self) -> Option<Saved> {
        self.1[usize::from(std::thread::current().name() == Some("understudy"))]
            .fetch_add(1, Relaxed);
        Some(Saved::new(self.0, 5 << 20))
    }

    fn restore(&mut self, saved: Option<&Saved>, _: &State, _: &Blobs) -> Handled {
        self.0 = saved.and_then(Saved::get).copied().unwrap_or_default();
        Ok(())
    }
}

/// A rewind holds each tick that it runs again against the record, so a wrong point would fail a step.
#[test]
fn a_large_world_is_copied_on_another_thread_and_resumes_from_that() {
    let saves = Arc::<[AtomicU32; 2]>::default();
    let counted = saves.clone();
    block_on(async {
        let kernel = game().service(move || Mountain(0, counted.clone())).build().unwrap();
        let mut session = Session::new(kernel, SessionOptions::default(), None);
        for tick in (0..).take_while(|&tick| tick < 3000 || saves[1].load(Relaxed) < 8) {
            let back = if tick % 450 == 449 { tick % 400 + 1 } else { 0 };
            session.step(input(0, tick % 11 - 5, back)).await.unwrap();
            assert!(tick < 5_000_000, "no point was made there");
        }
    });
    assert_eq!(saves[0].load(Relaxed), 1, "only tick 0's is taken in its tick");
}

#[test]
fn ticks_that_are_taken_back_leave_no_trace() {
    let ticks = |salt: i32| {
        (0..400).map(move |i| input(0, (i + salt) % 7 - 2, if i % 90 == 89 { 70 } else { 0 }))
    };
    block_on(async {
        let [mut used, mut new] = [(); 2]
            .map(|()| Session::new(game().build().unwrap(), SessionOptions::default(), None));
        for inputs in ticks(0) {
            used.step(inputs).await.unwrap();
        }
        assert_eq!(used.forget_after(Tick(200)).await.unwrap(), Tick(180));
        for inputs in ticks(0).take(181) {
            new.step(inputs).await.unwrap();
        }
        for inputs in ticks(3) {
            assert_eq!(
                used.step(inputs.clone()).await.unwrap().record,
                new.step(inputs).await.unwrap().record
            );
        }
        assert_eq!(
            used.timeline().at(Tick(250)).unwrap().record,
            new.timeline().at(Tick(250)).unwrap().record
        );
    });
}
