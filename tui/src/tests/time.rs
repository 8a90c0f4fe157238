//! Moving the playhead.

use crate::input::KeyCode::{End, Esc, Home, Left, Right};
use crate::input::MouseEventKind::{Down, Drag, ScrollDown, ScrollUp, Up};
use insta::assert_snapshot;

use super::game::TRIP;
use super::*;

#[test]
fn keys_seek_and_step_and_stop_at_the_ends() {
    let folder = Folder::new();
    let mut user = User::of(Inspector::new(folder.record("a.ttr", &Script::stroll(1, 700))));
    user.types(",").is_at(0).presses(Right).is_at(60).types("..,").is_at(61);
    user.holds(KeyModifiers::SHIFT, Right).is_at(661).sees("world 661  0:11.01");
    user.presses(Left).is_at(601).presses(End).types(".").is_at(699).presses(Home).is_at(0);
}

#[test]
fn playing_keeps_real_time_at_any_speed_and_stops_at_the_end() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.waits_ms(500).is_at(0).types(" ").waits_ms(500).is_at(30).sees("playing 1×");
    user.types("]").waits_ms(500).is_at(90).types("[[[").sees("playing 1/4×");
    assert_eq!(user.waits_ms(40).outcome, Outcome::Unchanged);
    user.waits_ms(40).is_at(91).waits_ms(60_000).is_at(239).sees("paused");
    user.types(" ").is_at(0).sees("playing").types(".").sees("paused");
}

#[test]
fn it_plays_backwards_and_at_a_typed_speed() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.presses(End).types("b").waits_ms(500).is_at(209).sees("◄ playing 1× backwards");
    user.types("s-2.5\n").waits_ms(1000).is_at(59).waits_ms(1000).is_at(0).sees("paused");
    user.types("b").waits_ms(200).is_at(30).types("s0\n").sees("is not a speed");
}

#[test]
fn jumps_visit_each_landmark_and_a_held_rewind_once() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types("n").is_at(30).sees("◆ crate kicked").types("n").is_at(60).sees("⚑ gate");
    user.types("n").is_at(150).types("n").is_at(200).types("n").is_at(200).sees("no later");
    user.types("p").is_at(150).sees_no("no later");
}

#[test]
fn a_tick_or_a_mark_can_be_named() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types(":123\n").is_at(123).types(":gate\n").is_at(60);
    user.types(":999\n").is_at(60).sees("there is no tick 999: the last is 239");
    user.types(":5").presses(Esc).is_at(60);
}

#[test]
fn the_mouse_scrubs_by_click_drag_and_wheel() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    let track = user.finds("█").y;
    user.mouse(Down, Position::new(79, track)).is_at(239);
    user.mouse(Drag, Position::new(40, 20)).is_at(121);
    user.mouse(Up, Position::new(40, 20)).mouse(Drag, Position::new(9, 20)).is_at(121);
    user.mouse(ScrollDown, Position::new(3, track)).is_at(127);
    user.mouse(ScrollUp, Position::new(3, track)).is_at(121);
    user.clicks("⚑").is_at(60);
}

#[test]
fn events_that_mean_nothing_draw_nothing() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    assert_eq!(user.mouse(Drag, Position::new(5, 4)).outcome, Outcome::Unchanged);
    assert_eq!(user.types("x").outcome, Outcome::Unchanged);
}

#[test]
fn a_rewind_tick_says_what_it_equals_and_what_it_undid() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types(":150\n").sees("« rewind: equals tick 120  ┄ abandoned");
    assert_snapshot!(user.types(".").screen());
}

#[test]
fn a_crash_shows_its_message_and_its_inputs() {
    let folder = Folder::new();
    assert_snapshot!(User::of(folder.eventful()).types(":200\n").screen());
}

#[test]
fn a_crash_that_ended_the_session_is_on_the_last_tick() {
    let folder = Folder::new();
    let mut script = Script::stroll(1, 10);
    script.input(9).buttons = TRIP;
    let mut user = User::of(Inspector::new(folder.record("a.ttr", &script)));
    user.types("n").is_at(8).sees("✗ crash in tick 9").sees("crashed on");
}
