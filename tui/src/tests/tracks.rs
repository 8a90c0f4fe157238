//! The zoomed timeline, the tracks and the actors.

use crate::input::KeyCode::{End, Esc};
use insta::assert_snapshot;

use super::*;

#[test]
fn tracks_show_plots_the_row_the_services_and_the_branches() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    assert_snapshot!(user.clicks("walkers").clicks("place").types("*").clicks("⚑").screen());
    user.types("*").sees_no("place.x").sees("place.y");
    user.types("G\n").is_at(152).presses(Esc).sees("━ Fields").types("*t").sees_no("place.y");
    user.types("t").clicks("crates").clicks("name").types("*").sees("select a field with numbers");
}

#[test]
fn the_timeline_zooms_round_the_playhead_and_follows_it() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    assert_snapshot!(user.types("njiit").screen());
    let lane = Position::new(79, user.finds("legs").y);
    user.mouse(MouseEventKind::Down, lane).is_at(60);
    user.presses(End).sees("179  zoomed in").sees_no("trunk").types("oo").sees_no("zoomed in");
}

#[test]
fn the_actors_show_who_sent_what_to_whom() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types("naj");
    assert!(user.app.sides[0].totals.services.iter().all(|service| !service.time.tick.is_zero()));
    // They are this machine's.
    user.app.sides[0]
        .totals
        .services
        .iter_mut()
        .for_each(|service| service.time = Default::default());
    assert_snapshot!(user.respond(Outcome::Changed).screen());
    user.types("\n").sees("━ Inputs and messages /yard");
}
