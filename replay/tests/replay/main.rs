//! Sessions and recordings of a tiny game with no 3D in it.
#![allow(clippy::unwrap_used)]

mod asking;
mod comparing;
mod files;
mod sessions;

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
