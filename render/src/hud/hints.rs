//! The keys that would do something now.

use egui::{FontId, Painter, Rect, vec2};
use tintype_services::Key;
use tintype_services::photo::{Camera, Hands, Photo, movable_within_reach};
use tintype_services::player::{self, Player};
use tintype_services::registrar::Stage;
use tintype_services::words::Translate;

use super::{Held, INK, Kind, MARGIN, PAPER, SHADE};
use crate::Frame;

struct Hint {
    key: String,
    does: String,
}

pub(super) fn button(frame: &Frame, key: Key) -> String {
    let usual = match key {
        Key::Forward => "W",
        Key::Left => "A",
        Key::Back => "S",
        Key::Right => "D",
        Key::Jump => "Space",
        Key::Use => "E",
        Key::Raise => "Right button",
        Key::Click => "Left button",
        Key::NextPhoto => "Q",
        Key::NextItem => "F",
        Key::Rewind => "R",
        Key::Drop => "X",
        Key::Level => "C",
        other => other.name(),
    };
    frame
        .display_settings
        .language
        .translate(
            frame
                .display_settings
                .legend
                .and_then(|legend| legend.keys.get(&key))
                .map_or(usual, |name| name),
        )
        .to_owned()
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
    let claims = Vec::from_iter(frame.game.claims(frame.state, frame.player));
    let claimed = claims.iter().flat_map(|claim| claim.hints).map(|&player::Hint(keys, does)| {
        (true, Vec::from_iter(keys.iter().map(|&key| button(frame, key))).join(" "), does)
    });
    let hint =
        |(applies, key, does): (bool, _, _)| applies.then(|| Hint { key, does: frame.read(does) });
    if claims.iter().any(|claim| claim.world.is_some()) {
        return claimed.filter_map(hint).collect();
    }
    let is_free = |key| held.is_none() && !claims.iter().any(|claim| claim.keys.has(key));
    let (legend, key) = (frame.display_settings.legend, |key| button(frame, key));
    let raise = if legend.is_some_and(|legend| legend.raise_toggles) {
        key(Key::Raise)
    } else {
        frame.display_settings.language.fill("Hold: {}", &[&key(Key::Raise)])
    };
    let mut feet = Vec::from([Key::Forward, Key::Left, Key::Back, Key::Right].map(key));
    feet.dedup();
    let shown = if frame.hint { frame.hint_stage + 1 } else { 0 };
    let has_hint = shown < Stage::hints(frame.state).len() && !raised;
    let of_feet = [
        (is_free(Key::Forward), feet.join(" "), "walk"),
        (is_free(Key::Jump), key(Key::Jump), "jump"),
    ];
    let of_hands = [
        (lugging, key(Key::Drop), "set down"),
        (
            !lugging && movable_within_reach(frame.game, frame.state, frame.player).is_some(),
            key(Key::Drop),
            "carry",
        ),
        (camera && !raised, raise.clone(), "raise camera"),
        (photo && !raised, raise.clone(), "raise photo"),
        (camera && raised, key(Key::Click), "take"),
        (photo && raised, key(Key::Click), "place"),
        (photo, frame.read(legend.map_or("Wheel", |legend| &legend.roll)), "turn"),
        (raised && player.pitch != 0.0, key(Key::Level), "level"),
        (photo && photos > 1, key(Key::NextPhoto), "next photo"),
        (camera && photos > 0, key(Key::NextPhoto), "photo"),
        (photo && cameras > 0, key(Key::NextItem), "camera"),
        (camera && cameras > 1, key(Key::NextItem), "next camera"),
        (true, key(Key::Rewind), "rewind"),
        (true, [Key::Rewind; 2].map(key).join(" "), "undo"),
        (
            has_hint,
            legend.map_or("H", |legend| &legend.hint).to_owned(),
            if frame.hint { "next hint" } else { "hint" },
        ),
    ];
    of_feet.into_iter().chain(claimed).chain(of_hands).filter_map(hint).collect()
}

pub(super) fn draw(painter: &Painter, frame: &Frame, held: Option<&Held>) {
    const HEIGHT: f32 = 28.0;
    let mut at = painter.clip_rect().left_bottom() + vec2(MARGIN, -MARGIN - HEIGHT);
    for Hint { key, does } in hints(frame, held) {
        let text = |text: &str, color| {
            painter.layout_no_wrap(text.into(), FontId::proportional(14.0), color)
        };
        let (key, does) = (text(&key, INK), text(&does, PAPER));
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
