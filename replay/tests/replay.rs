//! Sessions and recordings of a tiny game with no 3D in it.
#![allow(clippy::unwrap_used)]

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use tintype_kernel::{
    Blobs, Context, Declaration, Handled, Input, Inputs, Kernel, KernelBuilder, Kind, Phase,
    PlayerId, PlayerInput, RowId, Saved, Service, State, Text, Tick, WorldTick, row,
};
use tintype_replay::{
    Condition, DiffKind, DiffOptions, Dump, FieldPath, Header, Pace, Recorder, Recording, Session,
    SessionError, SessionOptions, Verification, diff, verify, why,
};

const CRASH: u32 = 1;

row! {
    struct Cart in "carts" {
        name: Text,
        place: [f32; 2],
        moving: bool,
    }
}

/// A cart whose speed is private, as a physics engine's state is.
#[derive(Default)]
struct Track {
    speed: f32,
}

impl Service for Track {
    const NAME: &'static str = "track";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Cart>().on(|track, PlayerInput { input, .. }, cx| {
            track.speed += input.axes[0] as f32;
            assert!(input.buttons != CRASH, "derailed");
            let x = cx.get::<Cart>(RowId(7)).map_or(0.0, |cart| cart.place[0]) + track.speed;
            let cart =
                Cart { name: "old cart".into(), place: [x, 0.1], moving: track.speed != 0.0 };
            cx.put(RowId(7), &cart);
            Ok(())
        });
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::new(self.speed, 4))
    }

    fn restore(&mut self, saved: Option<&Saved>, _: &State, _: &Blobs) -> Handled {
        self.speed = saved.and_then(Saved::get).copied().unwrap_or_default();
        Ok(())
    }
}

#[derive(Default)]
struct Undo;

impl Service for Undo {
    const NAME: &'static str = "undo";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.on(|_, PlayerInput { input, .. }, cx| {
            if input.axes[1] > 0 {
                let lineage = cx.lineage().unwrap();
                let now = lineage.latest().unwrap();
                let age = WorldTick(lineage.world_tick(now).0 - input.axes[1] as u64);
                cx.rewind_to(lineage.ancestor(now, age).unwrap());
            }
            Ok(())
        });
    }
}

row! {
    struct Tally in "tallies" {
        count: u64,
    }
}

/// Counts outside its tables, and does not save the count. It shows it only if `SHOWN`.
#[derive(Default)]
struct Forgetful<const SHOWN: bool>(u64);

impl<const SHOWN: bool> Service for Forgetful<SHOWN> {
    const NAME: &'static str = "forgetful";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Tally>().on_phase(Phase::Act, |me, cx: &mut Context| {
            me.0 += 1;
            cx.put(RowId::ONLY, &Tally { count: if SHOWN { me.0 } else { 0 } });
            Ok(())
        });
    }

    fn fingerprint(&self) -> u64 {
        self.0
    }
}

fn game() -> KernelBuilder {
    Kernel::builder().service(Track::default).service(Undo::default)
}

fn input(buttons: u32, push: i32, back: i32) -> Inputs {
    Inputs::of(PlayerId(0), Input { buttons, axes: [push, back, 0, 0] })
}

fn pushes(count: i32) -> Vec<Inputs> {
    (0..count).map(|i| input(0, i % 7 - 2, 0)).collect()
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(future)
}

fn sync_tested(builder: KernelBuilder) -> Session {
    let mut options = SessionOptions::default();
    options.sync_test_ticks = Some(4);
    Session::new(builder.build().unwrap(), options, None)
}

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Records these inputs, going on after any crash, and gives the state after each tick.
    fn record(&self, name: &str, inputs: &[Inputs]) -> (PathBuf, Vec<State>) {
        self.record_on(game(), name, inputs)
    }

    fn record_on(
        &self,
        game: KernelBuilder,
        name: &str,
        inputs: &[Inputs],
    ) -> (PathBuf, Vec<State>) {
        let path = self.0.path().join(name);
        let states = block_on(async {
            let kernel = game.build().unwrap();
            let file =
                Recorder::create(&path, Header::new("carts", 1, "flat"), &kernel, Pace::Patient);
            let mut session = Session::new(kernel, SessionOptions::default(), Some(file.unwrap()));
            let mut states = Vec::new();
            for inputs in inputs {
                states.extend(session.step(inputs.clone()).await.ok().map(|entry| entry.state));
            }
            session.mark("last");
            session.finish().unwrap();
            states
        });
        (path, states)
    }

    fn open(&self, name: &str, inputs: &[Inputs]) -> Recording {
        Recording::open(&self.record(name, inputs).0).unwrap()
    }
}

fn verified(recording: &Recording) -> Verification {
    block_on(verify(recording, || game().build().unwrap(), |_| {})).unwrap()
}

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
fn a_file_gives_back_every_tick_in_any_order() {
    let mut inputs = pushes(5000);
    inputs[3000] = input(0, 0, 2500);
    let folder = Folder::new();
    let (path, states) = folder.record("a.ttr", &inputs);
    let recording = Recording::open(&path).unwrap();
    assert!(recording.is_complete() && recording.sizes().snapshot_bytes > 0);
    assert_eq!(recording.timeline().resolve("last"), Ok(Tick(4999)));
    assert_eq!(recording.timeline().lineage().world_tick(Tick(3001)), WorldTick(500));
    for tick in (0..5000).map(|i| i * 1237 % 5000).step_by(25) {
        let entry = recording.at(Tick(tick as u64)).unwrap();
        assert_eq!(entry.state.changes_to(&states[tick]), []);
        assert_eq!(entry.record.inputs, inputs[tick]);
    }
    assert_eq!(verified(&recording), Verification::Same);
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

fn altered(path: &Path, alter: impl FnOnce(&mut Vec<u8>)) -> Result<Recording, String> {
    let mut bytes = std::fs::read(path).unwrap();
    alter(&mut bytes);
    let copy = path.with_extension("altered");
    std::fs::write(&copy, bytes).unwrap();
    Recording::open(&copy).map_err(|error| error.cause.to_string())
}

#[test]
fn a_file_cut_off_at_any_byte_keeps_its_whole_chunks() {
    let folder = Folder::new();
    let (path, states) = folder.record("a.ttr", &pushes(130));
    let mut lasts = Vec::new();
    for length in 1..std::fs::read(&path).unwrap().len() {
        match altered(&path, |bytes| bytes.truncate(length)) {
            Ok(cut) => {
                let last = cut.timeline().last();
                assert!(!cut.is_complete());
                assert_eq!(cut.at(last).unwrap().state.hash(), states[last.0 as usize].hash());
                lasts.push(last.0);
            }
            Err(error) => assert_eq!(error, "it is cut off before its first tick"),
        }
    }
    lasts.dedup();
    assert_eq!(lasts, [0, 60, 120, 129]);
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    let folder = Folder::new();
    let (path, _) = folder.record("a.ttr", &pushes(70));
    for byte in 0..std::fs::read(&path).unwrap().len() {
        let flipped = altered(&path, |bytes| bytes[byte] ^= 1 << (byte % 8));
        assert!(
            !flipped.is_ok_and(|file| file.is_complete() && file.check().is_ok()),
            "byte {byte}"
        );
    }
    let newer = altered(&path, |bytes| bytes[8] = 9).err().unwrap();
    assert_eq!(newer, "it is in format 9, and this version reads up to format 2");
}

#[test]
fn a_dump_names_every_field_and_keeps_floats_short() {
    let recording = Folder::new().open("a.ttr", &pushes(1));
    let dump = Dump::new(recording.timeline(), recording.at(Tick(0)).unwrap());
    let json = serde_json::to_string(&dump).unwrap();
    let tables =
        r#""tables":{"carts":[{"id":7,"name":"old cart","place":[-2.0,0.1],"moving":true}]}}"#;
    assert!(json.ends_with(tables), "{json}");
}

#[test]
fn conditions_are_tested_or_refused_with_a_reason() {
    let state = Folder::new().record("a.ttr", &pushes(1)).1.remove(0);
    let test = |text| match Condition::parse(text, &game().schema()).map(|c| c.test(&state)) {
        Ok(verdict) => format!("{}: {}", verdict.holds, verdict.found),
        Err(error) => error.to_string(),
    };
    for (text, expected) in [
        ("carts[7].place.x<-1", "true: -2"),
        ("carts[old cart].place.y == 0.10004", "true: 0.1"),
        ("carts[\"old cart\"].place.y > 0.1", "false: 0.1"),
        ("carts[7].place.y <= 0.1", "true: 0.1"),
        ("carts[7].moving", "true: true"),
        ("not carts[7].moving", "false: true"),
        ("carts[7].name != 'old cart'", "false: \"old cart\""),
        ("carts[8] missing", "true: that it is missing"),
        ("count(carts) >= 2", "false: 1"),
        ("not carts[old car].moving", "false: no row `old car`; did you mean `old cart`?"),
        ("cart[7].moving", "there is no table `cart`; did you mean `carts`?"),
        ("carts[7].plase.x < 1", "`carts` has no field `plase`; did you mean `place`?"),
        ("carts[7].place.z < 1", "`place` has only `.x`, `.y`"),
        ("carts[7].place.x < one", "`one` is not a number"),
        ("carts[7].name != 'a' moving", "`moving` does not belong after the closing quote"),
        ("carts[7].name != 'a", "the quote in `'a` is never closed"),
        ("carts[7].name != a==b", "`a==b` is not one value; if it is text, put it in quotes"),
        ("carts[7].name != 'a or b'", "true: \"old cart\""),
        ("name == old cart", "false: no row `0`; the choices are `old cart`"),
        ("carts[7]. missing", "a row must be followed by `.FIELD`, `exists` or `missing`"),
        ("movng", "`movng` names no value, as `TABLE[ROW].FIELD` does; did you mean `moving`?"),
        ("carts[7].name < a", "`<` compares numbers; use `==` or `!=`"),
    ] {
        assert_eq!(test(text), expected, "{text}");
    }
}

#[test]
fn whole_numbers_are_compared_exactly_and_nan_is_only_unequal() {
    row! { struct Odd in "odd" { seed: u64, debt: i64, speed: f32, } }

    struct Owner;

    impl Service for Owner {
        const NAME: &'static str = "owner";

        fn declare(service: &mut Declaration<Self>) {
            service.owns::<Odd>();
        }
    }

    let schema = Kernel::builder().service(|| Owner).schema();
    let mut state = State::empty(&schema);
    state.put(RowId::ONLY, &Odd { seed: u64::MAX - 1, debt: -(1 << 53) - 1, speed: f32::NAN });
    for (text, holds) in [
        ("seed == 18446744073709551614", true),
        ("seed == 18446744073709551615", false),
        ("seed < 18446744073709551615", true),
        ("seed > 5", true),
        ("seed == -2", true),
        ("debt == -9007199254740993", true),
        ("debt == -9007199254740993.0", true),
        ("debt != -9007199254740992", true),
        ("debt < -9007199254740992.5", true),
        ("debt > -9007199254740993.5", true),
        ("debt >= -9e15", false),
        ("speed != 1", true),
        ("speed == 1", false),
        ("speed <= 1", false),
        ("speed >= 1", false),
    ] {
        assert_eq!(Condition::parse(text, &schema).unwrap().holds(&state), holds, "{text}");
    }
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
