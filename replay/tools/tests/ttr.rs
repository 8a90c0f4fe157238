//! The program `ttr`, on two peers of a game that is not Tintype.

#![allow(clippy::unwrap_used)]

use std::process::Command;

use serde::Serialize;
use tempfile::TempDir;
use tintype_replay::StateRecorder;

#[derive(Clone, Serialize)]
struct Pond {
    rain: u32,
    frogs: Vec<Frog>,
}

#[derive(Clone, Serialize)]
struct Frog {
    id: &'static str,
    x: f64,
    y: f64,
}

/// `a.ttr` and `b.ttr` agree. `c.ttr` forgets to restore the second frog in its rollback.
fn peers() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, wrong, restores) in [("a.ttr", 3, true), ("b.ttr", 5, true), ("c.ttr", 4, false)] {
        let mut pond = Pond {
            rain: 0,
            frogs: ["=1+1", "<b>\x1b"].map(|id| Frog { id, x: 0.0, y: 1.0 }).into(),
        };
        let mut recorder = StateRecorder::create(folder.path().join(name), 2.5, &pond).unwrap();
        let hop = |pond: &mut Pond, by: f64, recorder: &mut StateRecorder| {
            (pond.rain, pond.frogs[1].x) = (pond.rain + 1, pond.frogs[1].x + by);
            recorder.notes().note("hop", format_args!("to {}", pond.frogs[1].x));
            recorder.notes().cause("frogs[1].x", "a fly");
            recorder.tick(&[by], pond);
        };
        for frame in 1..=8 {
            if frame == wrong {
                let saved = pond.clone();
                hop(&mut pond, 50.0, &mut recorder);
                pond = if restores { saved } else { Pond { rain: saved.rain, ..pond } };
                recorder.rolled_back(frame - 1, &pond);
            }
            hop(&mut pond, 1.0, &mut recorder);
            recorder.confirm(frame);
        }
        recorder.finish().unwrap();
    }
    folder
}

/// Runs a line of shell, which must end with a status, and gives all that it printed.
#[track_caller]
fn run(folder: &TempDir, status: i32, line: &str) -> String {
    let script = format!("ttr() {{ '{}' \"$@\"; }}; {line}", env!("CARGO_BIN_EXE_ttr"));
    let ended = Command::new("bash").args(["-c", &script]).current_dir(folder).output().unwrap();
    let printed = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
    assert_eq!(ended.status.code(), Some(status), "{line}\n{printed}");
    assert!(!printed.contains('\x1b'), "{printed:?}");
    printed
}

#[test]
fn diff_names_the_frame_the_field_the_notes_and_the_rollback() {
    let folder = peers();
    assert_eq!(
        run(&folder, 0, "ttr diff a.ttr b.ttr"),
        "same, in the confirmed frames 0 to 8 (A confirmed 8 frames, and B 8)\n"
    );
    assert_eq!(
        run(&folder, 1, "ttr diff a.ttr c.ttr --html x.html"),
        "different from frame 4 (tick 6 in A, 6 in B): the same inputs gave another state
in B, the rollback to frame 3 failed to restore (ticks 3 and 5)
  frogs[1].x: 3 in that frame, 53 after loading it
in frame 4, A against B
  frogs[1].x: 4 against 54
its notes differ
  - note 1 of A: hop: to 4
  + note 1 of B: hop: to 54
by frame 8 they differ in 1 field of 1 row
"
    );
    assert!(run(&folder, 0, "cat x.html").contains("one map over the other"));
    assert!(run(&folder, 1, "ttr diff c.ttr --json").contains("\"kind\": \"unrestored\""));
    assert!(run(&folder, 0, "ttr diff a.ttr").starts_with("same, in 1 rollback"));
    assert!(
        run(&folder, 1, "ttr diff a.ttr b.ttr --align session")
            .contains("inputs: [50] against [1]")
    );
    run(
        &folder,
        0,
        "ttr diff a.ttr c.ttr --ignore 'rain,frogs[1]' && ttr diff c.ttr --tolerance 'frogs[1].x=50'",
    );
    run(&folder, 1, "ttr diff a.ttr c.ttr --ignore 'frogs[0]'");
    assert!(
        run(&folder, 2, "ttr diff a.ttr c.ttr --ignore 'frog[1]'")
            .contains("did you mean `frogs`?")
    );
}

#[test]
fn peers_that_agree_do_not_pass_with_a_fault_a_failure_or_nothing_confirmed() {
    let folder = peers();
    assert!(run(&folder, 1, "ttr diff c.ttr c.ttr").contains("but a peer failed"));
    let new = |name| StateRecorder::create(folder.path().join(name), 1, &0).unwrap();
    let (mut stopped, mut unconfirmed) = (new("stopped.ttr"), new("unconfirmed.ttr"));
    unconfirmed.confirm(0);
    [&mut stopped, &mut unconfirmed].into_iter().for_each(|it| it.tick(&(), &1));
    stopped.confirm(1);
    stopped.fail("no more");
    assert!(stopped.finish().is_err() && unconfirmed.finish().is_ok());
    for line in ["ttr diff stopped.ttr", "ttr diff stopped.ttr stopped.ttr"] {
        assert!(run(&folder, 1, line).contains("the recording stopped: no more"));
    }
    assert!(
        run(&folder, 2, "ttr diff unconfirmed.ttr unconfirmed.ttr").contains("no confirmed frame")
    );
    for (pattern, meant) in [("x", "`*.x`"), ("frogs[1].xx", "`frogs[1].x`")] {
        assert!(
            run(&folder, 2, &format!("ttr diff a.ttr b.ttr --ignore '{pattern}'")).contains(meant)
        );
    }
}

#[test]
fn the_other_tools_count_in_frames() {
    let folder = peers();
    assert!(
        run(&folder, 0, "ttr info a.ttr")
            .contains("frames   8 (3.20 s at 2.5 a second), confirmed up to 8")
    );
    let dump = run(&folder, 0, "ttr dump a.ttr --frame 3 --table frogs --json");
    assert!(
        dump.contains("\"x\": 3.0") && dump.contains("\"$id\": 1") && !dump.contains("rain"),
        "{dump}"
    );
    assert!(run(&folder, 2, "ttr dump a.ttr --table frgos").contains("did you mean `frogs`?"));
    assert!(
        run(&folder, 0, "ttr find a.ttr 'any(frogs[*].x > 6)'").ends_with("in 3 ticks\n7 to 8\n")
    );
    assert!(
        run(&folder, 0, "ttr find a.ttr 'frogs[1].x > 20'")
            .contains("only in what rollbacks undid")
    );
    assert!(run(&folder, 0, "ttr why a.ttr 'frogs[1].x' --frame 3").starts_with(
        "frogs[1].x changed from 2 to 3 in frame 3 (tick 5)\n  ← frogs[1].x: a fly\n"
    ));
    let csv = run(&folder, 0, "ttr export a.ttr -o - --format csv --to 0 2>/dev/null");
    assert!(
        csv.starts_with("tick,frame,\"rain\",\"frogs[0].id\"") && csv.contains("0,0,0,\"'=1+1\""),
        "{csv}"
    );
    assert!(
        run(&folder, 0, "ttr export a.ttr -o x.csv --field 'frogs[*].x' && tail -1 x.csv")
            .ends_with("10,8,0,8\r\n")
    );
    assert_eq!(run(&folder, 0, "cut -d, -f2 x.csv | xargs"), "frame 0 1 2 3 4 5 6 7 8\n");
    assert!(
        run(&folder, 0, "ttr why c.ttr 'frogs[1].x' --frame 4")
            .contains("the rollback in tick 5 failed to restore it to 3")
    );
}

#[test]
fn recordings_come_through_pipes() {
    let folder = peers();
    run(&folder, 0, "cat a.ttr | ttr diff - <(cat b.ttr) && cat a.ttr | ttr dump /dev/stdin");
    assert!(run(&folder, 2, "yes | ttr info -").contains("-: this is not a recording"));
    assert!(run(&folder, 2, "mkfifo pipe && ttr info pipe").contains("a named pipe"));
}
