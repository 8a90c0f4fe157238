//! Tables, rows, fields, messages and the help.

use crate::input::KeyCode::{BackTab, Backspace, Char, Esc, PageDown};
use insta::assert_snapshot;
use ratatui::style::{Color, Modifier};

use super::game::{BURN, KICK};
use super::*;

#[test]
fn a_change_shows_its_old_value_and_its_causes() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    assert_snapshot!("kick_at_80x24", user.types("nj").screen());
    assert_snapshot!("kick_at_160x50", user.resizes(160, 50).screen());
    assert_snapshot!("kick_at_44x14", user.resizes(44, 14).types("\n").screen());
}

#[test]
fn the_selection_stays_on_its_row_through_ticks_that_lack_it() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types(":45\nG").sees("›+ 16777217 barrel").sees("added").sees("← input");
    user.types(",").sees("no row 16777217 in this tick").types(".").sees("crates[barrel]");
    user.types(":100\n").sees("crates[barrel]").types("g").sees("›-        1 crate~1");
    user.sees("1  removed  ← input").types(".").sees("no row 1").types("j").sees("crates[crate~2]");
}

#[test]
fn enter_follows_a_field_to_the_message_that_wrote_it() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types("nj\nj\n").sees("no message wrote this field");
    user.types("j\n").sees("━ Inputs and messages").sees("›physics └ shove");
}

#[test]
fn clicks_select_and_the_wheel_moves_the_selection_under_it() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.clicks("crate~3").sees("crates[crate~3]");
    let rows = user.finds("crate~2");
    user.mouse(MouseEventKind::ScrollUp, rows).sees("crates[crate~2]");
    user.clicks("kicks").sees("━ Fields").sees("›  kicks");
    user.clicks("walkers").sees("━ Tables").sees("walkers[0]");
    user.clicks("crates").sees("crates[crate~2]");
}

#[test]
fn the_focus_goes_round_and_skips_a_map_that_is_not_there() {
    let folder = Folder::new();
    User::of(folder.eventful()).types("\t\t\t").sees("━ Map").types("\t").sees("━ Tables");
    let mut user = User::of(Inspector::new(folder.states("b.ttr", &[1, 2], &[3, 4, 5])));
    user.sees_no("Map").types("\t\t\t").sees("━ Tables");
    user.holds(KeyModifiers::SHIFT, BackTab).sees("━ Inputs");
}

#[test]
fn rows_are_filtered_by_name_or_id_as_the_user_types() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    user.types(":45\n/BAR").sees("crates[barrel]").sees_no("crate~1");
    assert_ne!(user.types("q").sees("no row matches").outcome, Outcome::Quit);
    user.presses(Backspace).types("\n").sees("Rows 1 /bar").presses(Esc).sees("crate~1");
    user.types("/777").sees("Rows 1 /777").presses(Esc).sees("Rows 4");
    user.types("pc").sees("Rows 1 changed").sees("crates[crate~2]");
}

#[test]
fn filtered_messages_keep_their_causes() {
    let folder = Folder::new();
    assert_snapshot!(User::of(folder.eventful()).types("n\t\tz/shove").screen());
}

#[test]
fn the_help_lists_every_key_and_scrolls_where_it_does_not_fit() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    assert_snapshot!(user.types("?").screen());
    user.resizes(80, 10).sees("more").sees_no("Quit").types("G").sees("Quit").sees_no("more");
    user.presses(Esc).sees_no("Keys");
}

#[test]
fn control_c_quits_from_every_mode() {
    let folder = Folder::new();
    for keys in ["", "?", "/", ":"] {
        let mut user = User::of(folder.eventful());
        assert_eq!(user.types(keys).holds(KeyModifiers::CONTROL, Char('c')).outcome, Outcome::Quit);
    }
    assert_eq!(User::of(folder.eventful()).types("q").outcome, Outcome::Quit);
}

#[test]
fn without_colour_the_same_is_said_and_the_selection_still_shows() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    let is_coloured = |user: &User| user.buffer().content.iter().any(|c| c.fg != Color::Reset);
    let in_colour = user.types("nj").screen();
    for (no_color, coloured) in [(None, true), (Some(""), true), (Some("1"), false)] {
        user.screen = Screen::new(Palette::honouring(no_color.map(AsRef::as_ref)));
        assert_eq!(user.respond(Outcome::Changed).screen(), in_colour);
        assert_eq!(is_coloured(&user), coloured);
        assert!(user.buffer()[user.finds("2 crate~2")].modifier.contains(Modifier::REVERSED));
    }
}

#[test]
fn every_size_draws_in_every_state() {
    let folder = Folder::new();
    let other = folder.record("b.ttr", &Script::stroll(5, 100));
    for other in [None, Some(other)] {
        let mut user = User::of(Inspector { other, ..folder.eventful() });
        for keys in
            ["n", "\t", "\t", "\t", "+", "\t", ":200\n", "\t\tj*", "ii", "a", "v", "?", "/木"]
        {
            user.types(keys);
            for width in (1..=12).chain([20, 49, 50, 63, 64, 65, 79, 130]) {
                for height in (1..=21).chain([39, 40]) {
                    let screen = user.resizes(width, height).screen();
                    assert!(!screen.trim().is_empty(), "blank at {width}x{height} after {keys:?}");
                }
            }
        }
    }
}

#[test]
fn a_hundred_thousand_rows_can_be_paged_and_narrowed() {
    let folder = Folder::new();
    let mut script = Script::stroll(100_000, 4);
    script.input(2).buttons = KICK | BURN;
    let mut user = User::of(Inspector::new(folder.record("a.ttr", &script)).opening_on("crates"));
    user.types("..").presses(PageDown).sees("crates[crate~9]");
    user.types("c").sees("Rows 2 changed").types("cG").sees("[crate~100000]");
}
