//! Recordings of games that keep their own loops.

use std::collections::BTreeMap;

use crate::input::KeyCode::Right;
use insta::assert_snapshot;
use tintype_replay::{Alignment, DiffOptions, Tick};

use super::*;

#[derive(Clone, Serialize)]
struct Sky {
    wind: Vec<u32>,
    kites: BTreeMap<String, Kite>,
}

#[derive(Clone, Serialize)]
struct Kite {
    pos: [f32; 3],
    attitude_quaternion: [f64; 4],
    trail: Vec<u32>,
}

fn sky(frame: u32, lift: f64) -> Sky {
    let kite = |index: u32| {
        let pos = [(frame + index) as f32, 0.0, index as f32];
        let attitude_quaternion = [0.123_456_789_012, 0.234_567_890_123, 0.345_678_901_234, lift];
        (
            format!("kite-{index}"),
            Kite { pos, attitude_quaternion, trail: (0..60).chain([lift as u32]).collect() },
        )
    };
    Sky { wind: vec![frame], kites: [2, 9, 10].map(kite).into() }
}

impl Folder {
    /// Thirty frames. The peer mispredicts the frame `wrong`, and from frame 20 has its own `lift`.
    fn peer(&self, name: &str, wrong: u32, lift: f64) -> Recording {
        let path = self.0.path().join(name);
        let state = |frame| sky(frame, if frame < 20 { 1.0 } else { lift });
        let mut recorder = StateRecorder::create(&path, 10, &state(0)).unwrap();
        for frame in 1..=30 {
            if frame == wrong {
                recorder.tick(&"guess", &sky(99, 0.0));
                recorder.rolled_back((frame - 1).into(), &state(frame - 1));
            }
            recorder.notes().note("gust", "always");
            recorder.notes().note("lift", state(frame).kites["kite-2"].attitude_quaternion[3]);
            recorder.tick(&"pull", &state(frame));
        }
        recorder.confirm(28);
        recorder.finish().unwrap();
        Recording::open(&path).unwrap()
    }
}

#[test]
fn peers_are_gone_through_by_confirmed_frames_and_one_alone_has_its_predictions() {
    let folder = Folder::new();
    let pair = || Inspector::new(folder.peer("a.ttr", 3, 1.0)).beside(folder.peer("b.ttr", 7, 1.0));
    let mut user = User::of(pair());
    user.sees("frame  0 of 28").sees("the same in every confirmed frame");
    (0..28).for_each(|_| _ = user.types(".").sees_no("≠"));
    user.types(":5\n")
        .is_at(5)
        .sees("tick 7")
        .sees("tick 5")
        .presses(Right)
        .is_at(15)
        .sees("0:01.50");
    user.types("fkites[kite-2].pos.x > 20\n").is_at(19);

    let mut by_ticks = DiffOptions::default();
    by_ticks.alignment = Alignment::Session;
    User::of(pair().comparing(by_ticks)).sees("≠ from tick 3");
    let mut user = User::of(Inspector::new(folder.peer("a.ttr", 3, 1.0)).opening_at(Tick(3)));
    user.sees("frame 3")
        .sees("━█┄━")
        .sees("guess")
        .types(".")
        .sees("rollback to frame 2")
        .types(":end\n")
        .sees("not confirmed");
}

#[test]
fn both_values_of_a_long_field_and_the_notes_that_differ_are_in_sight_at_80_by_24() {
    let folder = Folder::new();
    let pair =
        || Inspector::new(folder.peer("a.ttr", 3, 777.0)).beside(folder.peer("b.ttr", 7, 888.0));
    let mut user = User::of(pair());
    user.is_at(20).sees("≠lift  777").sees("≠lift  888").sees_no("≠gust").sees("777]").sees("888]");
    assert_snapshot!(user.screen());
    user.types("\tj").sees("›≠~ trail").sees("777]").sees("888]");

    let mut options = DiffOptions::default();
    (options.alignment, options.ignored) = (Alignment::Confirmed, vec!["*.trail".into()]);
    options.tolerances.push(("kites.attitude_quaternion".into(), 200.0));
    User::of(pair().comparing(options)).sees("the same").types(":20\n").sees_no("≠~");
}

#[test]
fn positions_are_mapped_and_a_pane_with_nothing_to_show_takes_no_room() {
    let folder = Folder::new();
    let kites = folder.states("a.ttr", &[(); 2], &[0, 1, 2].map(|frame| sky(frame, 1.0)));
    let mut user = User::of(Inspector::new(kites).opening_on("kites"));
    assert_snapshot!(user.sees("● kite-2").sees_no("Inputs").screen());
    assert!(user.finds("kite-9").y < user.finds("kite-10").y);

    let mut user = User::of(Inspector::new(folder.states("b.ttr", &[(); 1], &[[7; 1], [8; 1]])));
    user.sees_no("Map").sees_no("Inputs").types("\t\t").sees("━ Tables");
}

#[test]
fn a_table_that_a_running_game_gains_is_listed() {
    #[derive(Serialize)]
    struct Late {
        birds: Option<Vec<u8>>,
    }
    let folder = Folder::new();
    let path = folder.0.path().join("a.ttr");
    let mut recorder = StateRecorder::create(&path, 10, &Late { birds: None }).unwrap();
    recorder.flush();
    let mut user = User::of(Inspector::new(Recording::open(&path).unwrap()));
    user.sees_no("birds          2");
    recorder.tick(&(), &Late { birds: Some(vec![4, 5]) });
    recorder.flush();
    let outcome = user.app.follow_files();
    user.respond(outcome).is_at(1).sees("birds         2");
}
