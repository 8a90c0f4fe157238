//! The top-down map.

use insta::assert_snapshot;
use ratatui::layout::Rect;
use ratatui::style::Modifier;
use tintype_kernel::{Blobs, State};

use super::game::rectangle;
use super::*;
use crate::{Cartographer, Map, Marker, Shape};

impl Cartographer for Map {
    fn map(&self, _: &State, _: &Blobs) -> Map {
        self.clone()
    }
}

/// Looks at nothing but this map.
fn viewing(folder: &Folder, map: Map) -> User {
    let mut user = User::of(folder.eventful().with_map(map));
    user.types("\t\t\tz");
    user
}

/// The cells that the outlines span.
fn inked(user: &User) -> Rect {
    let is_braille = |at: &Position| ("⠁"..="⣿").contains(&user.buffer()[*at].symbol());
    let cells = user.buffer().area.positions().filter(is_braille);
    cells.map(|at| Rect::new(at.x, at.y, 1, 1)).reduce(Rect::union).unwrap()
}

#[test]
fn a_square_is_square_in_any_pane_and_y_is_up() {
    let folder = Folder::new();
    let shapes = vec![Shape::new(rectangle([0.0; 2], [3.0; 2]), [9; 3])];
    let markers =
        vec![Marker::new([2.0, 2.0], 'N', "", [9; 3]), Marker::new([0.0; 2], 'O', "", [9; 3])];
    let mut user = viewing(&folder, Map { shapes, markers });
    for (width, height) in [(80, 24), (30, 50), (160, 50)] {
        let square = inked(user.resizes(width, height));
        assert!(square.width.abs_diff(2 * square.height) <= 2, "{square}");
        let (north_east, origin) = (user.finds("N"), user.finds("O"));
        assert!(north_east.x > origin.x && north_east.y < origin.y);
    }
}

#[test]
fn the_view_holds_still_while_scrubbing_and_zero_fits_it_again() {
    let folder = Folder::new();
    let recording = folder.record("a.ttr", &Script::stroll(3, 600));
    let mut user = User::of(Inspector::new(recording).with_map(Surveyor));
    let fitted = inked(user.types("\t\t\tz"));
    assert_eq!(inked(user.types(":150\n")), fitted);
    let widened = inked(user.types(":599\n").sees("@"));
    assert_ne!(widened, fitted);
    assert_eq!(inked(user.types(":0\n")), widened);
    assert_eq!(inked(user.types("0")), fitted);
}

#[test]
fn zoomed_in_it_follows_the_first_marker() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    let centre = user.types("\t\t\tzj+").finds("@");
    assert_eq!(user.types(":70\n").finds("@"), centre);
    assert_snapshot!(user.screen());
    assert_ne!(user.types("-").finds("@"), centre);
}

#[test]
fn the_selected_row_is_pointed_out() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    let is_highlighted =
        |user: &User| user.buffer()[user.finds("@")].modifier.contains(Modifier::REVERSED);
    assert!(!is_highlighted(user.sees("◂crate~1")));
    assert!(is_highlighted(user.clicks("walkers").sees_no("◂")));
}

#[test]
fn absurd_coordinates_and_symbols_do_no_harm() {
    let folder = Folder::new();
    let lines = vec![[[f32::NAN, 0.0], [1.0, 1.0]], [[f32::MIN; 2], [f32::MAX; 2]]];
    let markers = vec![
        Marker::new([0.0; 2], '\x1b', "\x07", [9; 3]),
        Marker::new([f32::INFINITY, 0.0], 'X', "lost", [9; 3]),
    ];
    let mut user = viewing(&folder, Map { shapes: vec![Shape::new(lines, [9; 3])], markers });
    user.types("+++").sees("? \\u{7}").sees_no("lost");
    viewing(&folder, Map::default()).sees("nothing to draw");
}
