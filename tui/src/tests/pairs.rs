//! Two recordings side by side.

use crate::input::KeyCode::{End, Home};
use insta::assert_snapshot;

use super::game::{KICK, sequel};
use super::*;

#[test]
fn two_files_open_on_the_first_field_that_differs() {
    let folder = Folder::new();
    let mut script = Script::eventful();
    script.input(70).buttons = KICK;
    script.ticks.truncate(140);
    let other = folder.record("b.ttr", &script);
    let mut user = User::of(folder.eventful().beside(other).opening_on("walkers"));
    assert_snapshot!("pair_at_80x24", user.screen());
    user.types("\t\t\t").sees("A Map").sees("B Map").types("\t\t");
    assert_snapshot!("pair_at_160x50", user.resizes(160, 50).screen());
    user.types(",").sees_no("≠~").presses(Home).clicks("walkers");
    user.types("d").is_at(70).sees("crates[crate~2]");
}

#[test]
fn the_longer_file_plays_on_alone() {
    let folder = Folder::new();
    let short = folder.record("a.ttr", &Script::stroll(2, 50));
    let long = folder.record("b.ttr", &Script::stroll(2, 100));
    let mut user = User::of(Inspector::new(short).beside(long));
    assert_snapshot!(user.screen());
    user.presses(End).is_at(99).types(":70\n").is_at(70);
}

#[test]
fn equal_files_say_so() {
    let folder = Folder::new();
    let same = folder.record("b.ttr", &Script::eventful());
    let mut user = User::of(folder.eventful().beside(same));
    user.is_at(0).sees("the same in every tick").sees_no("≠").types("d").sees("do not differ");
}

#[test]
fn tables_and_fields_of_another_schema_are_matched_by_name() {
    let folder = Folder::new();
    let other = Script::stroll(1, 20).record(sequel(), &folder.0.path().join("b.ttr"));
    let mut user = User::of(folder.eventful().beside(other));
    assert_snapshot!(user.resizes(140, 28).screen());
    user.clicks("walkers").sees("no such table");
}
