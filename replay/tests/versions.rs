//! One version of a game meets the recordings of another.
#![allow(clippy::unwrap_used)]

use std::path::Path;

use tintype_kernel::{
    Blobs, Declaration, Handled, Input, Inputs, Kernel, Kind, PlayerId, PlayerInput, Row, RowId,
    Saved, Service, State, Tick, WorldTick, row,
};
use tintype_replay::{
    Header, Pace, Recorder, Recording, Session, SessionOptions, Verification, verify,
};

row! {
    struct Old in "kites" {
        height: i64,
    }
}

row! {
    struct New in "kites" {
        flying: bool,
        height: i64,
    }
}

impl Default for New {
    fn default() -> Self {
        Self { flying: true, height: 0 }
    }
}

/// A kite whose speed is private. A version says what its row is, given its height.
struct Wind<R> {
    speed: i64,
    row: fn(i64) -> R,
}

impl<R: Row> Service for Wind<R> {
    const NAME: &'static str = "wind";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<R>().on(|wind, PlayerInput { input, .. }, cx| {
            wind.speed += i64::from(input.axes[0]);
            cx.put(RowId::ONLY, &(wind.row)(height(cx.state()) + wind.speed));
            Ok(())
        });
    }

    fn save(&self) -> Option<Saved> {
        Some(Saved::new(self.speed, 8))
    }

    fn restore(&mut self, saved: Option<&Saved>, _: &State, _: &Blobs) -> Handled {
        self.speed = saved.and_then(Saved::get).copied().unwrap_or_default();
        Ok(())
    }
}

/// It is the last field in either version.
fn height(state: &State) -> i64 {
    let row = state.rows::<Old>().cells().next();
    row.and_then(|(_, cells)| tintype_kernel::Field::from_value(cells.last()?)).unwrap_or(0)
}

struct Undo;

impl Service for Undo {
    const NAME: &'static str = "undo";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.on(|_, PlayerInput { input, .. }, cx| {
            let lineage = cx.lineage().unwrap();
            if input.buttons != 0 {
                let age = WorldTick(input.axes[1] as u64);
                cx.rewind_to(lineage.ancestor(lineage.latest().unwrap(), age).unwrap());
            }
            Ok(())
        });
    }
}

fn version<R: Row>(row: fn(i64) -> R) -> Kernel {
    Kernel::builder().service(move || Wind { speed: 0, row }).service(|| Undo).build().unwrap()
}

fn blow(by: i32) -> Inputs {
    Inputs::of(PlayerId(0), Input { buttons: 0, axes: [by, 0, 0, 0] })
}

fn back_to(age: i32) -> Inputs {
    Inputs::of(PlayerId(0), Input { buttons: 1, axes: [0, age, 0, 0] })
}

fn start(kernel: Kernel, path: &Path) -> Session {
    let file = Recorder::create(path, Header::default(), &kernel, Pace::Patient).unwrap();
    let mut options = SessionOptions::default();
    options.sync_test_ticks = Some(3);
    Session::new(kernel, options, Some(file))
}

/// The kite climbs by 1 a tick, to 200, with a rewind on the way.
async fn record(kernel: Kernel, path: &Path) -> Recording {
    let mut session = start(kernel, path);
    let steady = |ticks| std::iter::repeat_n(blow(0), ticks);
    for inputs in [blow(1)].into_iter().chain(steady(149)).chain([back_to(119)]).chain(steady(80)) {
        session.step(inputs).await.unwrap();
    }
    session.finish().unwrap();
    Recording::open(path).unwrap()
}

async fn first_difference(recording: &Recording, kernel: impl Fn() -> Kernel) -> Option<String> {
    match verify(recording, kernel, |_| {}).await.unwrap() {
        Verification::Same => None,
        Verification::Diverged(found) => Some(format!("{} {}", found.tick, found.changes[0])),
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_new_field_differs_only_off_its_default_and_one_that_has_gone_always_does() {
    let folder = tempfile::tempdir().unwrap();
    let older = || version(|height| Old { height });
    let newer = || version(|height| New { height, flying: true });
    let old = record(older(), &folder.path().join("old.ttr")).await;
    assert_eq!(first_difference(&old, newer).await, None);
    let landing = || version(|height| New { height, flying: height < 70 });
    assert_eq!(
        first_difference(&old, landing).await.unwrap(),
        "69 kites[0].flying: true against false"
    );

    let new = record(newer(), &folder.path().join("new.ttr")).await;
    assert_eq!(
        first_difference(&new, older).await.unwrap(),
        "0 kites[0].flying: true against none"
    );
    assert_eq!(new.timeline().schema().beyond(old.timeline().schema()), ["kites.flying"]);
}

#[tokio::test]
async fn a_past_that_comes_out_differently_is_kept_and_can_be_played_on_from_anywhere() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, third] =
        ["old.ttr", "new.ttr", "third.ttr"].map(|name| folder.path().join(name));
    let old = record(version(|height| Old { height }), &old).await;
    let changed = || version(|height| New { height, flying: height != 70 });
    let mut session = start(changed(), &new);
    let departure = session.take_over(&old, old.timeline().last(), |_| {}).await.unwrap();
    assert_eq!((departure, height(session.state())), (Some(Tick(69)), 200));

    // From an inherited tick the wind starts cold. From a simulated one it still has its speed.
    for (inputs, expected) in [
        (blow(2), 202),
        (blow(0), 204),
        (back_to(200), 202),
        (blow(0), 204),
        (back_to(99), 100),
        (blow(0), 100),
        (back_to(49), 50),
        (blow(0), 51),
    ] {
        assert_eq!(height(&session.step(inputs).await.unwrap().state), expected);
    }
    session.finish().unwrap();

    let new = Recording::open(&new).unwrap();
    assert_eq!(new.timeline().inherited(), [Tick(69)..=Tick(230)]);
    for tick in (0..=230).map(Tick) {
        let kite = new.at(tick).unwrap().state.get(RowId::ONLY);
        assert_eq!(kite, Some(New { height: height(&old.at(tick).unwrap().state), flying: true }));
    }
    assert_eq!(first_difference(&new, changed).await, None);

    let mut session = start(changed(), &third);
    assert_eq!(session.take_over(&new, new.timeline().last(), |_| {}).await.unwrap(), None);
    assert_eq!(session.timeline().inherited(), new.timeline().inherited());
}
