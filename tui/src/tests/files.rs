//! Recordings that are cut off, damaged, bare or full of odd text.

use crate::input::KeyCode::{End, Home};
use insta::assert_snapshot;
use tintype_kernel::{Command, Inputs, Kernel, Text, Tick};

use super::*;

fn altered(recording: &Recording, alter: impl FnOnce(&mut Vec<u8>)) -> Recording {
    let mut bytes = std::fs::read(recording.path()).unwrap();
    alter(&mut bytes);
    let path = recording.path().with_file_name("altered.ttr");
    std::fs::write(&path, bytes).unwrap();
    Recording::open(&path).unwrap()
}

/// A recording of 130 ticks with a flipped bit in those from 121 on.
fn damaged(folder: &Folder) -> Recording {
    altered(&folder.record("whole.ttr", &Script::stroll(3, 130)), |bytes| {
        // The end marker is shorter than this, and the last chunk longer.
        let in_last_chunk = bytes.len() - 80;
        bytes[in_last_chunk] ^= 1;
    })
}

#[test]
fn a_cut_off_file_says_so_and_plays_to_its_last_whole_chunk() {
    let folder = Folder::new();
    let whole = folder.record("a.ttr", &Script::stroll(3, 130));
    let cut = altered(&whole, |bytes| bytes.truncate(bytes.len() - 80));
    User::of(Inspector::new(whole)).sees_no("cut off");
    User::of(Inspector::new(cut)).presses(End).is_at(120).sees("! cut off  altered.ttr");
}

#[test]
fn a_damaged_tick_shows_its_error_and_the_others_stay_usable() {
    let folder = Folder::new();
    let mut user =
        User::of(Inspector::new(damaged(&folder)).with_map(Surveyor).opening_on("crates"));
    assert_snapshot!(user.types("j").presses(End).screen());
    user.types("j\n\n").presses(Home).sees("crates[crate~2]").sees_no("cannot be read");
}

#[test]
fn a_damaged_file_is_still_compared_tick_by_tick() {
    let folder = Folder::new();
    let other = folder.record("b.ttr", &Script::stroll(4, 130));
    let mut user = User::of(Inspector::new(damaged(&folder)).beside(other).opening_on("crates"));
    user.is_at(0).sees("first difference unknown").sees("≠+ 4 crate~4");
    user.presses(End).sees("cannot be read").sees("crate~4");
}

#[test]
fn escape_sequences_are_shown_and_not_obeyed() {
    const ODD: &str = "\x1b[2J\u{202e}\n";
    let folder = Folder::new();
    let mut script = Script { level: ODD, mark: Some((Tick(1), ODD)), ..Script::stroll(1, 3) };
    script.ticks[1].commands.push(Command::new("deliver", &Text::from(ODD)));
    let recording = folder.record("a.ttr", &script);
    let mut user = User::of(Inspector::new(recording).with_map(Surveyor).opening_on("crates"));
    let screen = user.resizes(120, 24).types(".G").screen();
    assert!(!screen.lines().any(|line| line.contains(tintype_replay::text::steers)));
    assert_snapshot!(screen);
}

#[test]
fn one_tick_of_a_game_with_nothing_in_it_can_be_inspected() {
    let folder = Folder::new();
    let script = Script { level: "void", ticks: vec![Inputs::default()], mark: None };
    let recording = script.record(Kernel::builder(), &folder.0.path().join("a.ttr"));
    let mut user = User::of(Inspector::new(recording).opening_on("crates"));
    user.types("j\tj\n\tj\tjcc/a\n ").waits_ms(1).clicks("█");
    user.sees("tick 0 of 0").sees("paused").sees("no inputs").sees("no messages");
}
