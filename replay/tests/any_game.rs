//! A game that keeps its own loop: its state as tables, its rollbacks, and the tools that simulate it.

#![allow(clippy::unwrap_used)]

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

#[test]
fn state_becomes_tables_with_every_bit_kept() {
    let folder = Folder::new();
    let recording = folder.of(
        "a",
        &later(|arena| {
            arena.phase = Phase::Round { number: 2 };
            arena.players.get_mut("bo").unwrap().target = Some(Point { x: 1e-300, y: -0.0 });
            arena.players.get_mut("bo").unwrap().id = i128::MIN;
            arena.balls.pop();
        }),
    );
    for (path, before, after) in [
        ("seed", "18446744073709551614", "18446744073709551614"),
        ("time", "0.30000000000000004", "0.30000000000000004"),
        ("score[-1]", "1", "1"),
        ("rules.top-speed", "4.5", "4.5"),
        ("phase", "\"Lobby\"", "\"Round\""),
        ("phase.number", "none", "2"),
        ("players[bo].target.x", "none", "1e-300"),
        ("players[bo].target.y", "none", "-0"),
        ("players[bo].id", "1", "\"-170141183460469231731687303715884105728\""),
        ("players[left wing].bag[0].count", "4", "4"),
        ("players[cy].kills[8]", "2", "2"),
        ("balls[2].pos", "{x: 30, y: -30}", "absent"),
        ("balls[0].vel.y", "4", "4"),
        ("lit[3,-3]", "true", "true"),
    ] {
        assert_eq!([0, 1].map(|tick| read(&recording, tick, path)), [before, after], "{path}");
    }
    assert_eq!(recording.header().rate.per_second(), 4.0);
}

#[test]
fn the_order_of_maps_and_sets_changes_no_byte_and_what_does_differ_is_named_exactly() {
    let folder = Folder::new();
    let a = folder.of("a", &later(|_| {}));
    for _ in 0..2 {
        folder.of("b", &later(|_| {}));
        assert!(
            std::fs::read(folder.path("a")).unwrap() == std::fs::read(folder.path("b")).unwrap()
        );
    }
    let changes = |change: fn(&mut Arena)| first_changes(&a, &folder.of("b", &later(change)));
    assert_eq!(changes(|it| it.seed = 1), ["seed: 18446744073709551614 against 1"]);
    assert_eq!(
        changes(|it| it.players.get_mut("di").unwrap().bag[1].count = 8),
        ["players[di].bag[1].count: 9 against 8"]
    );
    assert_eq!(
        changes(|it| _ = it.players.get_mut("di").unwrap().kills.insert(5, 0)),
        ["players[di].kills[5]: 3 against 0"]
    );
    assert_eq!(
        changes(|it| _ = it.balls.pop()),
        ["balls[2].id: 2 against none (only the first has this row)"]
    );
    // Only the second ever has that field.
    assert_eq!(
        changes(|it| it.phase = Phase::Round { number: 1 })[1],
        "phase.number: none against 1"
    );
}

#[test]
fn a_row_is_found_by_the_name_that_it_has_in_each_tick() {
    #[derive(Serialize)]
    struct Pet {
        name: &'static str,
        age: u8,
    }
    let pets = |names: &[&'static str]| {
        Vec::from_iter(names.iter().zip(0..).map(|(name, age)| Pet { name, age }))
    };
    let recording = Folder::new().with("a", &pets(&["rex"]), |recorder| {
        [&["rex", "tom"][..], &["tom", "rex"], &["rex"], &["kit"]]
            .iter()
            .for_each(|names| recorder.tick(&(), &pets(names)));
    });
    let ages =
        |name| [0, 1, 2, 3, 4, 1].map(|tick| read(&recording, tick, &format!("items[{name}].age")));
    assert_eq!(ages("tom"), ["absent", "1", "0", "absent", "absent", "1"]);
    assert_eq!(ages("rex"), ["0", "0", "1", "0", "absent", "0"]);
}

#[test]
fn a_row_may_have_hundreds_of_fields() {
    #[derive(Serialize)]
    struct Wide {
        #[serde(flatten)]
        fields: BTreeMap<String, u32>,
    }
    let wide = |last| Wide {
        fields: (0..700).map(|i| (format!("f{i:03}"), if i == 699 { last } else { i })).collect(),
    };
    let folder = Folder::new();
    let [a, b] = [("a", 1), ("b", 2)].map(|(name, last)| folder.of(name, &[wide(0), wide(last)]));
    assert_eq!(first_changes(&a, &b), ["f699: 1 against 2"]);
}

#[test]
fn conditions_combine_calculate_and_go_through_collections() {
    let folder = Folder::new();
    let [start, next] = later(|arena| {
        (arena.balls[1].pos.y, arena.score[0], arena.phase) =
            (f64::NAN, 4, Phase::Round { number: 2 })
    });
    let recording = folder.with("a", &start, |recorder| {
        recorder.notes().note("goal", "by Ann");
        recorder.tick(&(), &next);
    });
    let (timeline, state) = (recording.timeline(), recording.at(Tick(1)).unwrap().state);
    let test = |text: &str| {
        Condition::parse(text, timeline.schema()).map(|it| it.test(Scene::at_end(timeline, &state)))
    };
    for (text, holds) in [
        ("score[0] == 4 and score[1] == 1", true),
        ("score[0] == 0 and score[1] == 0 or time < 1", true),
        ("score[0] == 0 and (score[1] == 0 or time < 1)", false),
        ("NOT score[0] == 0 && !(time > 1)", true),
        ("score[0] - score[1] * 2 == 2 and (score[0] - score[1]) * 2 == 6", true),
        ("score[0] / 8 == 0.5 and -score[0] % 3 == 2 and abs(balls[0].pos.y) == 1", true),
        ("seed + 1 == 18446744073709551615 and seed - 1 != seed and 1 < seed", true),
        (
            "score[0] > score[1] and balls[0].vel == balls[1].vel and length(balls[0].vel) > rules.top-speed",
            true,
        ),
        ("phase == round and phase.number == 2", true),
        ("(phase == Lobby) or players[left wing].team == red", true),
        ("players[ann].team == players[cy].team and players[ann].team != players[bo].team", true),
        ("players[ann].target == none", true),
        ("any(balls[*].pos.x > 20)", true),
        ("any balls[*].pos.x > 40 or all balls[*].pos.x > 0", true),
        ("all(balls[*].pos.x < 20)", false),
        ("any(balls[*].pos.x > 20 and balls[*].pos.y > -5)", false),
        ("all(balls[*].pos.x > 0 and any(players[*].team == balls[*].team))", true),
        ("any(balls[*].pos.x == 1 and all(balls[*].pos.x == 1))", false),
        (
            "count(balls[*].pos.x < 5) == 2 and count(balls) == 3 and count(players[bo].bag) == 2",
            true,
        ),
        ("count(players[*].bag[*].count == 9) == 5", true),
        (
            "nan(balls[1].pos.y) and nan(balls[1].pos) and any(nan(balls[*])) and not nan(balls[0])",
            true,
        ),
        ("changed(score) and changed(phase) and changed(balls[1]) and not changed(score[1])", true),
        ("score[0] == previous(score[0]) + 1", true),
        ("sent(goal) and sent(goal, \"ann\") and not sent(goal, bo) and not sent(foul)", true),
        ("not balls[7].pos.x > 0", false),
        ("not (balls[7].pos.x > 0 and time < 1)", false),
        ("balls[7].pos.x > 0 or time < 1", true),
        ("score[2] != 0", false),
        ("changed(balls) and not changed(players)", true),
        ("distance(balls[0].vel, [0, 8]) == 5 and distance(balls[0].pos, balls[0].pos) == 0", true),
        ("players[bo].charms[0] == gem and players[bo].charms[0].value == 6", true),
        ("players[bo].charms[1] == Shield and players[bo].charms[1].charges == 2", true),
        ("any(players[*].charms[*] == Coin)", true),
    ] {
        assert_eq!(test(text).map(|verdict| verdict.holds), Ok(holds), "{text}");
        let breach = Condition::parse(text, timeline.schema())
            .unwrap()
            .breach(Scene::at_end(timeline, &state));
        assert!(holds || text.starts_with("score[2]") || test(&breach).unwrap().holds, "{breach}");
    }
    assert_eq!(
        test("all(balls[*].pos.x < 20) or time > 1").unwrap().found,
        "balls[2].pos.x: 30; time: 0.30000000000000004"
    );
    for (text, cause) in [
        ("balls[*].pos.x > 1", "needs `any(…)`"),
        ("any(time > 1)", "need a `[*]`"),
        ("balls[0].pos > 1", "`balls[0].pos` is a struct: choose one of `.x`, `.y`"),
        ("balls[0].pos.z > 1", "has no field `pos.z`"),
        ("time == nan", "`nan(PATH)`"),
        ("time is nan", "`nan(PATH)`"),
        ("time changed", "`changed(PATH)`"),
        ("time > 1 time < 2", "join conditions"),
        ("time + phase > 1", "`phase` is not a number"),
        ("time == phase", "of another type"),
        ("time > tiem", "`tiem` is not a number"),
        ("time > 1)", "no bracket is open"),
        ("time > 1 and (", "it ends where"),
        ("changed(count(balls))", "`changed` takes a path"),
        ("distance(balls[0].vel) > 1", "takes two vectors"),
        ("distance(balls[0].vel, [1, up]) > 1", "is not a vector"),
        ("players.team == red", "name a row: `players[0].team`"),
        ("chnged(time)", "did you mean `changed`?"),
        ("pos.x > 1", "is a field of `balls`"),
        (&format!("{}time > 1", "(".repeat(100_000)), "at most 200 terms"),
    ] {
        let error = test(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:.40}: {error:.200}");
    }
    let slips = [
        "sent(gaol)",
        "any(players[*].team == bleu)",
        "time < 1 and players[anne] missing",
        "players[bo].charms[0] != Gum",
    ];
    let slips = slips.map(|text| Condition::parse(text, timeline.schema()).unwrap());
    assert_eq!(unseen_names(timeline, &slips).iter().filter(|name| name.is_slip).count(), 4);
    for text in ["changed(time)", "any(balls[*].team == players[*].team)"] {
        assert!(Condition::parse_for_play(text, timeline.schema()).is_err(), "{text}");
    }
    Condition::parse_for_play("any(players[*].bag[*].count > 1) or time > 1", timeline.schema())
        .unwrap();
}

#[test]
fn single_rows_and_fields_are_ignored_or_tolerated() {
    let folder = Folder::new();
    let moved = later(|arena| (arena.balls[0].pos.x, arena.balls[1].pos.x) = (1.001, 2.5));
    let (a, b) = (folder.of("a", &later(|_| {})), folder.of("b", &moved));
    let same = |ignored: &[&str], tolerances: &[(&str, f64)]| {
        let mut options = DiffOptions::default();
        options.ignored.extend(ignored.iter().map(|&name| name.into()));
        options.tolerances.extend(tolerances.iter().map(|&(name, by)| (name.into(), by)));
        diff(&a, &b, &options, |_| {}).unwrap().same
    };
    assert!(
        same(&["balls[0]", "balls[1].pos"], &[])
            && same(&["*.pos"], &[])
            && same(&["balls[*].pos.x"], &[])
    );
    assert!(!same(&["balls[1]"], &[]) && !same(&["balls.pos.y", "ball"], &[]));
    assert!(
        same(&["balls[1]"], &[("balls", 0.01)])
            && same(&[], &[("balls", 0.01), ("balls[1].pos", 1.0)])
    );
    assert!(!same(&[], &[("balls", 0.01), ("balls[0]", 1.0)]));
    let check = |name| DiffOptions::check_pattern(name, &[a.timeline().schema()]).is_ok();
    assert!(["rules", "players[bo].bag[1].count", "*.pos"].map(check) == [true; 3]);
    assert!(["ball", "balls[0].po", "balls.pos.z"].map(check) == [false; 3]);
}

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

#[test]
fn peers_are_compared_on_confirmed_frames_and_predictions_stay() {
    let folder = Folder::new();
    let (a, b) = (peer(&folder, "a", 12, 3, true), peer(&folder, "b", 30, 7, true));
    assert_eq!((a.timeline().confirmed().0, usual_diff(&a, &b).same), (11, true));
    assert_eq!(
        [read(&a, 3, "total"), read(&a, a.timeline().resolve("frame:3").unwrap().0, "total")],
        ["7", "3"]
    );
    assert_eq!(check_rollbacks(&a, &DiffOptions::default()).unwrap().fault, None);

    let forgetful = peer(&folder, "c", 30, 5, false);
    let found = usual_diff(&a, &forgetful);
    assert_eq!((found.kind, found.first.unwrap().frame.unwrap().0), (Some(DiffKind::State), 5));
    let fault = check_rollbacks(&forgetful, &DiffOptions::default()).unwrap().fault.unwrap();
    assert_eq!(
        fault.to_string(),
        "the rollback to frame 4 failed to restore (ticks 4 and 6)\n  steps: 4 in that frame, 5 after loading it"
    );
    let steps = FieldPath::parse("steps", forgetful.timeline().schema()).unwrap();
    assert_eq!(
        why(forgetful.timeline(), &steps, Tick(6), |_| {}).unwrap().unwrap().record.equals,
        Some(Tick(4))
    );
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
            crash.message.contains("any_game.rs")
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

#[test]
fn a_step_function_gives_verify_and_the_sync_test() {
    let folder = Folder::new();
    let (recording, game) =
        (peer(&folder, "a", 10, 3, true), Simulation::new(Tally::default, Tally::step));
    assert_eq!(
        (game.verify(&recording).unwrap(), game.inputs(&recording).unwrap()),
        (Verification::Same, vec![1; 10])
    );
    let changed = Simulation::new(Tally::default, |tally: &mut Tally, by: &i32| {
        tally.step(&(by + i32::from(tally.steps == 6)))
    });
    let Verification::Diverged(divergence) = changed.verify(&recording).unwrap() else {
        panic!("it is the same")
    };
    assert_eq!(divergence.to_string(), "frame 7 diverged\n  total: 7 against 8");
    let other = Simulation::new(Tally::default, |_: &mut Tally, _: &String| {});
    assert!(other.verify(&recording).unwrap_err().to_string().contains("not of this game's type"));

    let path = folder.path("sync");
    assert_eq!(game.sync_test(&path, &[1; 9], 3, Clone::clone, Clone::clone_from).unwrap(), None);
    let fault = game
        .sync_test(&path, &[1; 9], 3, |it| it.total, |it, total| it.total = *total)
        .unwrap()
        .unwrap();
    assert_eq!(
        (fault.kind, fault.changes[0].path()),
        (RollbackFaultKind::Unrestored, "steps".into())
    );
    let calls = std::cell::Cell::new(0);
    let impure = Simulation::new(Tally::default, |tally: &mut Tally, _: &i32| {
        tally.step(&(calls.replace(calls.get() + 1) / 4))
    });
    let fault =
        impure.sync_test(&path, &[1; 9], 3, Clone::clone, Clone::clone_from).unwrap().unwrap();
    assert_eq!(
        (fault.kind, fault.changes[0].path()),
        (RollbackFaultKind::Unrepeatable, "total".into())
    );
}

#[test]
fn minimizing_lets_go_of_the_buttons_that_do_not_matter() {
    type Pads = Vec<(bool, u8)>;
    let game = Simulation::new(|| 0, |jumps: &mut u32, pads: &Pads| *jumps += u32::from(pads[1].0));
    let noisy = Vec::from_iter((0..200u8).map(|tick| vec![(true, tick), (tick % 90 == 40, 7)]));
    assert_eq!(
        game.minimize(&noisy, |jumps| *jumps == 2),
        Some(vec![vec![(false, 0), (true, 0)]; 2])
    );
    assert_eq!(game.minimize(&noisy, |jumps| *jumps == 3), None);
}

/// Every shape that serde has, within one another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Unit,
    Number(i128),
    Text(String),
    Maybe(Option<Option<()>>),
    Vector([f32; 2]),
    Boxed(Option<Box<Shape>>),
    Pair(Box<Shape>, bool),
    Named { list: Vec<Option<Part>>, part: Option<Part> },
    Keyed(BTreeMap<(bool, i8), Shape>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Part {
    value: Option<Box<Shape>>,
    items: Option<Vec<u8>>,
}

fn shape() -> impl Strategy<Value = Shape> {
    use prop::collection::{btree_map, vec};
    use prop::option::of;
    let leaf = prop_oneof![
        Just(Shape::Unit),
        prop::sample::select(&[0, -1, u64::MAX as i128, i128::MAX][..]).prop_map(Shape::Number),
        "[a]{0,1}".prop_map(Shape::Text),
        of(of(Just(()))).prop_map(Shape::Maybe),
        Just(Shape::Vector([0.5, 1.0])),
    ];
    leaf.prop_recursive(3, 12, 2, |inner| {
        let part = || {
            of((of(inner.clone().prop_map(Box::new)), of(vec(0..2u8, 0..2)))
                .prop_map(|(value, items)| Part { value, items }))
        };
        prop_oneof![
            of(inner.clone().prop_map(Box::new)).prop_map(Shape::Boxed),
            (inner.clone(), any::<bool>())
                .prop_map(|(shape, flag)| Shape::Pair(shape.into(), flag)),
            (vec(part(), 0..3), part()).prop_map(|(list, part)| Shape::Named { list, part }),
            btree_map((any::<bool>(), -1..1i8), inner.clone(), 0..3).prop_map(Shape::Keyed),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 60, ..Default::default() })]

    #[test]
    fn states_hash_alike_only_if_they_are_equal_and_inputs_come_back(shapes in prop::collection::vec(shape(), 2..24)) {
        let (folder, game) = (Folder::new(), Simulation::new(|| Shape::Unit, Shape::clone_from));
        let backwards = Vec::from_iter(shapes.iter().rev().cloned());
        let [a, b] = [("a", &shapes), ("b", &backwards)].map(|(name, inputs)| {
            game.record(folder.path(name), inputs).unwrap();
            Recording::open(&folder.path(name)).unwrap()
        });
        prop_assert_eq!(&game.inputs(&a).unwrap(), &shapes);
        prop_assert_eq!(game.verify(&a).unwrap(), Verification::Same);
        for (ours, x) in (1..).map(Tick).zip(&shapes) {
            for (theirs, y) in (1..).map(Tick).zip(&backwards) {
                let (ours, theirs) = (a.at(ours).unwrap().state, b.at(theirs).unwrap().state);
                prop_assert_eq!(ours.hash() == theirs.hash(), x == y, "{:?} and {:?}", x, y);
                prop_assert_eq!(DiffOptions::default().compare(&ours, &theirs).is_empty(), x == y);
            }
        }
    }
}
