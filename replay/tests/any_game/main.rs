//! A game that keeps its own loop: its state as tables, its rollbacks, and the tools that simulate it.

#![allow(clippy::unwrap_used)]

mod asking;
mod recording;
mod rollbacks;
mod simulating;
mod tables;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use tintype_replay::{
    Condition, Diff, DiffKind, DiffOptions, FieldPath, Recording, RollbackFaultKind, Scene,
    Simulation, StateRecorder, Tick, Value, Verification, check_rollbacks, diff, unseen_names, why,
};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with<S: Serialize>(
        &self,
        name: &str,
        start: &S,
        play: impl FnOnce(&mut StateRecorder),
    ) -> Recording {
        let mut recorder = StateRecorder::create(self.path(name), 4, start).unwrap();
        play(&mut recorder);
        recorder.finish().unwrap();
        Recording::open(&self.path(name)).unwrap()
    }

    fn of<S: Serialize>(&self, name: &str, states: &[S]) -> Recording {
        self.with(name, &states[0], |recorder| {
            states[1..].iter().for_each(|state| recorder.tick(&(), state))
        })
    }
}

fn usual_diff(a: &Recording, b: &Recording) -> Diff {
    diff(a, b, &DiffOptions::usual([a, b]), |_| {}).unwrap()
}

fn first_changes(a: &Recording, b: &Recording) -> Vec<String> {
    usual_diff(a, b)
        .first
        .iter()
        .flat_map(|first| &first.changes)
        .map(ToString::to_string)
        .collect()
}

fn read(recording: &Recording, tick: u64, path: &str) -> String {
    let path = FieldPath::parse(path, recording.timeline().schema()).unwrap();
    path.read(&recording.at(Tick(tick)).unwrap().state)
        .map_or("absent".into(), |value| value.to_string())
}

#[derive(Clone, Serialize)]
struct Arena {
    seed: u64,
    time: f64,
    score: [u32; 2],
    phase: Phase,
    rules: Rules,
    players: HashMap<String, Player>,
    balls: Vec<Ball>,
    lit: HashSet<(i8, i8)>,
}

#[derive(Clone, Serialize)]
enum Phase {
    Lobby,
    Round { number: u8 },
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "kebab-case")]
struct Rules {
    top_speed: f32,
}

#[derive(Clone, Serialize)]
struct Player {
    id: i128,
    team: String,
    target: Option<Point>,
    bag: Vec<Item>,
    kills: HashMap<u8, u8>,
    charms: [Charm; 3],
}

#[derive(Clone, Serialize)]
enum Charm {
    Gem(u8),
    Shield { charges: u8 },
    Coin,
}

#[derive(Clone, Serialize)]
struct Item {
    count: u8,
}

#[derive(Clone, Serialize)]
struct Ball {
    pos: Point,
    vel: (f32, f32),
    team: &'static str,
}

#[derive(Clone, Copy, Serialize)]
struct Point {
    x: f64,
    y: f64,
}

fn arena() -> Arena {
    let player = |id: u8, name: &str| {
        let (bag, kills) = (
            vec![Item { count: id }, Item { count: 9 }],
            (0..9).map(|victim| (victim, id)).collect(),
        );
        (
            name.to_owned(),
            Player {
                id: id.into(),
                team: ["red", "blue"][usize::from(id % 2)].into(),
                target: None,
                bag,
                kills,
                charms: [Charm::Gem(6), Charm::Shield { charges: 2 }, Charm::Coin],
            },
        )
    };
    let ball = |x: f64| Ball { pos: Point { x, y: -x }, vel: (3.0, 4.0), team: "red" };
    Arena {
        seed: u64::MAX - 1,
        time: 0.1 + 0.2,
        score: [3, 1],
        phase: Phase::Lobby,
        rules: Rules { top_speed: 4.5 },
        players: (0..)
            .zip(["ann", "bo", "cy", "di", "left wing"])
            .map(|(id, name)| player(id, name))
            .collect(),
        balls: [1.0, 2.0, 30.0].map(ball).into(),
        lit: (0..9).map(|x| (x, -x)).collect(),
    }
}

fn later(change: impl FnOnce(&mut Arena)) -> [Arena; 2] {
    let mut later = arena();
    change(&mut later);
    [arena(), later]
}

/// A total, and how many ticks have been run, which a rollback may forget to restore.
#[derive(Clone, Copy, Default, Serialize)]
struct Tally {
    total: i32,
    steps: u32,
}

impl Tally {
    fn step(&mut self, by: &i32) {
        (self.total, self.steps) = (self.total + by, self.steps + 1);
        assert!(self.total < 100, "a total of {} is too much", self.total);
    }
}

/// Gets the input 1 in each frame, but first guesses 5 for every `guess`th.
fn peer(folder: &Folder, name: &str, frames: u64, guess: u64, restores: bool) -> Recording {
    let mut tally = Tally::default();
    folder.with(name, &tally.clone(), |recorder| {
        for frame in 1..=frames {
            if frame % guess == 0 {
                let saved = tally;
                tally.step(&5);
                recorder.tick(&5, &tally);
                if frame == frames {
                    return;
                }
                tally = if restores { saved } else { Tally { steps: tally.steps, ..saved } };
                recorder.rolled_back(frame - 1, &tally);
            }
            tally.step(&1);
            recorder.tick(&1, &tally);
            recorder.confirm(frame);
        }
    })
}
