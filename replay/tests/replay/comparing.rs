//! `verify`, `diff` and `why`.

use super::*;

/// In its fortieth tick it notes the time.
#[derive(Default)]
struct ClockWatcher;

impl Service for ClockWatcher {
    const NAME: &'static str = "clock-watcher";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Tally>().on_phase(Phase::Act, |_, cx| {
            let time = || std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos() as u64;
            cx.put(RowId::ONLY, &Tally { count: if cx.world_tick().0 == 40 { time() } else { 0 } });
            Ok(())
        });
    }
}

#[test]
fn a_service_that_reads_a_clock_is_located_by_diff_verify_and_why() {
    let (folder, planted) = (Folder::new(), || game().service(ClockWatcher::default));
    let [a, b] = ["a.ttr", "b.ttr"]
        .map(|name| Recording::open(&folder.record_on(planted(), name, &pushes(100)).0).unwrap());
    let found = diff(&a, &b, &DiffOptions::default(), |_| {}).unwrap();
    let first = found.first.unwrap();
    assert_eq!(
        (found.kind, first.tick, &*first.changes[0].path()),
        (Some(DiffKind::State), Tick(40), "tallies[0].count")
    );

    let Verification::Diverged(found) =
        block_on(verify(&a, || planted().build().unwrap(), |_| {})).unwrap()
    else {
        panic!("it passed")
    };
    assert_eq!(
        (found.tick, &*found.services[0], &*found.changes[0].field),
        (Tick(40), "clock-watcher", "count")
    );

    let path = FieldPath::parse("tallies[0].count", a.timeline().schema()).unwrap();
    let change = why(a.timeline(), &path, Tick(40), |_| {}).unwrap().unwrap();
    assert_eq!(
        change.cause.unwrap().chain(&change.record.messages).next().unwrap().phase,
        Phase::Act
    );
}

#[test]
fn verify_finds_a_game_that_has_changed() {
    #[derive(Default)]
    struct Stuck;

    impl Service for Stuck {
        const NAME: &'static str = "track";

        fn declare(service: &mut Declaration<Self>) {
            service.owns::<Cart>();
        }
    }

    let recording = Folder::new().open("a.ttr", &pushes(5));
    let stuck = || Kernel::builder().service(Stuck::default).build().unwrap();
    let Verification::Diverged(found) = block_on(verify(&recording, stuck, |_| {})).unwrap() else {
        panic!("it passed");
    };
    assert_eq!(
        found.changes[0].to_string(),
        "carts[old cart].id: 7 against none (only the first has this row)"
    );
}

#[test]
fn diff_tells_input_from_length() {
    let folder = Folder::new();
    let a = folder.open("a.ttr", &pushes(100));
    assert!(
        diff(&a, &folder.open("b.ttr", &pushes(100)), &DiffOptions::default(), |_| {})
            .unwrap()
            .same
    );

    let shorter =
        diff(&a, &folder.open("c.ttr", &pushes(70)), &DiffOptions::default(), |_| {}).unwrap();
    assert_eq!((shorter.kind, shorter.first.unwrap().tick), (Some(DiffKind::Length), Tick(70)));

    let mut inputs = pushes(100);
    inputs[61] = input(0, 50, 0);
    let pushed = diff(&a, &folder.open("d.ttr", &inputs), &DiffOptions::default(), |_| {}).unwrap();
    let first = pushed.first.unwrap();
    assert_eq!((pushed.kind, first.tick), (Some(DiffKind::Input), Tick(61)));
    assert_eq!(&*first.changes[0].field, "place");
}

#[test]
fn verify_repeats_a_sync_test_that_failed_and_passes_once_that_is_mended() {
    /// The same tables as the forgetful one's, and no private state.
    struct Mended;

    impl Service for Mended {
        const NAME: &'static str = "forgetful";

        fn declare(service: &mut Declaration<Self>) {
            service.owns::<Tally>().on_phase(Phase::Act, |_, cx| {
                cx.put(RowId::ONLY, &Tally { count: cx.world_tick().0 + 1 });
                Ok(())
            });
        }
    }

    let (folder, faulty) =
        (Folder::new(), || game().service(Forgetful::<true>::default).build().unwrap());
    let path = folder.0.path().join("a.ttr");
    block_on(async {
        let (kernel, mut options) = (faulty(), SessionOptions::default());
        options.sync_test_ticks = Some(4);
        let file = Recorder::create(&path, Header::default(), &kernel, Pace::Patient).unwrap();
        let mut session = Session::new(kernel, options, Some(file));
        session.step(input(0, 0, 0)).await.unwrap();
        session.step(input(0, 0, 0)).await.unwrap_err();
        session.finish().unwrap();

        let recording = Recording::open(&path).unwrap();
        let again = verify(&recording, faulty, |_| {}).await.unwrap();
        assert!(
            matches!(&again, Verification::Diverged(found) if found.tick == Tick(1)),
            "{again:?}"
        );
        let mended = || game().service(|| Mended).build().unwrap();
        assert_eq!(verify(&recording, mended, |_| {}).await.unwrap(), Verification::Same);
    });
}
