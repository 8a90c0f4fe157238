//! The keys that would do something now.

use egui::{FontId, Painter, Rect, vec2};
use tintype_services::photo::{Camera, Hands, Photo, movable_within_reach};
use tintype_services::player::{Climb, Player};
use tintype_services::props::Carry;

use tintype_services::pocket::Pocket;

use super::{Held, INK, Kind, MARGIN, PAPER, SHADE};
use crate::Frame;

struct Hint {
    key: &'static str,
    does: String,
}

fn hints(frame: &Frame, held: Option<&Held>) -> Vec<Hint> {
    let player = frame.state.get::<Player>(frame.player.into()).unwrap_or_default();
    let hands = frame.state.get::<Hands>(frame.player.into()).unwrap_or_default();
    let photos = frame
        .state
        .rows::<Photo>()
        .iter()
        .filter(|(_, photo)| photo.holder == frame.player)
        .count();
    let cameras = frame
        .state
        .rows::<Camera>()
        .iter()
        .filter(|(_, camera)| camera.holder == Some(frame.player))
        .count();
    let photo = held.is_some_and(|held| matches!(held.kind, Kind::Photo { .. }));
    let (camera, raised, lugging) =
        (held.is_some() && !photo, hands.raised, hands.lugging.is_some());
    let climbing = frame.state.rows::<Climb>().contains(frame.player.into());
    let carrying = frame.state.rows::<Carry>().contains(frame.player.into());
    if Pocket::played_by(frame.state, frame.player).is_some() {
        return vec![Hint { key: "X", does: "stop playing".into() }];
    }
    [
        (held.is_none() && !climbing, "WASD", "walk"),
        (held.is_none() && !climbing, "Space", "jump"),
        (climbing, "W S", "climb"),
        (climbing, "E", "push off"),
        (carrying, "E", "drop"),
        (carrying && !raised, "Left button", "throw"),
        (lugging, "X", "set down"),
        (!lugging && movable_within_reach(frame.state, frame.player).is_some(), "X", "carry"),
        (camera && !raised, "Hold right button", "raise camera"),
        (photo && !raised, "Hold right button", "raise photo"),
        (camera && raised, "Left button", "take"),
        (photo && raised, "Left button", "place"),
        (photo, "Wheel", "turn"),
        (raised && player.pitch != 0.0, "C", "level"),
        (photo && photos > 1, "Q", "next photo"),
        (camera && photos > 0, "Q", "photo"),
        (photo && cameras > 0, "F", "camera"),
        (camera && cameras > 1, "F", "next camera"),
        (true, "R", "rewind"),
        (true, "R R", "undo"),
    ]
    .into_iter()
    .filter(|(applies, ..)| *applies)
    .map(|(_, key, does)| Hint { key, does: does.into() })
    .collect()
}

pub(super) fn draw(painter: &Painter, frame: &Frame, held: Option<&Held>) {
    const HEIGHT: f32 = 28.0;
    let mut at = painter.clip_rect().left_bottom() + vec2(MARGIN, -MARGIN - HEIGHT);
    for Hint { key, does } in hints(frame, held) {
        let text = |text: &str, color| {
            painter.layout_no_wrap(text.into(), FontId::proportional(14.0), color)
        };
        let (key, does) = (text(key, INK), text(&does, PAPER));
        let cap = Rect::from_min_size(at + vec2(4.0, 4.0), vec2(key.size().x + 12.0, HEIGHT - 8.0));
        let plate = Rect::from_min_size(at, vec2(cap.width() + does.size().x + 18.0, HEIGHT));
        painter.rect_filled(plate, 6.0, SHADE);
        painter.rect_filled(cap, 4.0, PAPER);
        painter.galley(cap.center() - key.size() / 2.0, key, INK);
        painter.galley(cap.right_center() + vec2(6.0, -does.size().y / 2.0), does, PAPER);
        // In a column, they stay clear of a raised photo however it is turned.
        at += if held.is_some_and(|held| held.raised) {
            vec2(0.0, -HEIGHT - 6.0)
        } else {
            vec2(plate.width() + 6.0, 0.0)
        };
    }
}
