//! Finding changes, causes and conditions.

use crate::input::KeyCode::{Char, End, Esc};

use super::*;

#[test]
fn a_field_leads_to_its_changes_in_both_directions() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types("j\njjj>")
        .is_at(30)
        .sees("kicks   1  was 0")
        .types(">")
        .is_at(30)
        .sees("no later tick changes it");
    user.types("<").is_at(0);
    // The first crate burns, and comes back with the rewind.
    user.clicks("crate~1").types(">").is_at(100).types(">").is_at(151);
}

#[test]
fn why_skips_what_a_rewind_undid_and_leads_back_to_the_input() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.presses(End).types("w").is_at(0).sees("›input   command");
    user.presses(End)
        .clicks("crate~2")
        .clicks("kicks")
        .types("w")
        .is_at(30)
        .sees("›physics └ shove");
    user.types("\n").sees("›input   input  kernel → legs").types("\n").sees("starts here");
}

#[test]
fn a_condition_is_found_each_time_that_it_starts_to_hold() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types("}").sees("type a condition first").types("fwalkers[0].place.x > 6\n").is_at(96);
    user.types("}")
        .is_at(167)
        .types("}")
        .is_at(167)
        .sees("in no later tick; here, found 6.0625")
        .types("{")
        .is_at(96);
    user.presses(End).types("f").presses(KeyCode::Up).types("\n").is_at(96);
    user.types("fcrates[1].kiks > 0\n").sees("did you mean `kicks`?");
}

#[test]
fn a_long_search_shows_how_far_it_is_and_can_be_stopped() {
    let folder = Folder::new();
    let mut user = User::of(
        Inspector::new(folder.record("a.ttr", &Script::stroll(1, 700))).opening_on("crates"),
    );
    user.app.handle(&Event::Key(Char('>').into()), &user.screen);
    user.app.work(&user.screen);
    user.draw();
    user.sees("looking at tick 60; Esc stops")
        .presses(Esc)
        .is_at(0)
        .sees_no("looking")
        .sees_no("no later");
}

#[test]
fn of_two_recordings_the_nearer_answer_is_found() {
    let (folder, mut script) = (Folder::new(), Script::eventful());
    script.input(70).buttons = super::game::KICK;
    let mut user = User::of(folder.eventful().beside(folder.record("b.ttr", &script)));
    user.types("..w").is_at(70).types(":0\nfcrates[2].kicks == 2\n").is_at(70);
}
