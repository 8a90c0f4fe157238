//! The HUD: world time, hints and notices, around what the player holds.

pub(crate) mod gizmos;
mod held;
mod hints;
pub(crate) mod markers;
mod moments;
mod pen;
mod survey;

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, TextureId, vec2};
use tintype_kernel::{RowId, Tick, WorldTick};
use tintype_services::Key;
use tintype_services::photo::{Camera, Hands};
use tintype_services::player::Player;
use tintype_services::registrar::Stage;
use tintype_services::roster::Member;
use tintype_services::steps::Clock;
use tintype_services::words::Translate;

use crate::palette::{AMBER, INK, PAPER};
use crate::{DeadEnd, Frame};

pub(crate) use held::{Held, Kind};

const MARGIN: f32 = 16.0;
const SHADE: Color32 = Color32::from_rgba_premultiplied(10, 12, 18, 165);

/// `half_height` is the tangent of half the view's height.
pub(crate) fn draw(
    painter: &Painter,
    frame: &Frame,
    held: Option<&Held>,
    picture: Option<TextureId>,
    half_height: f32,
) {
    let screen = painter.clip_rect();
    let stage = frame.state.get::<Stage>(RowId::ONLY).unwrap_or_default();
    let clock = frame.state.get::<Clock>(RowId::ONLY).unwrap_or_default();
    if clock.rewinding {
        moments::rewind(painter, frame, &clock);
    }
    if frame.eye.is_none() && !stage.solved {
        held.into_iter().for_each(|held| {
            held.draw(
                painter,
                picture,
                screen.height() / 2.0 / half_height,
                frame.display_settings.language,
            )
        });
        painter.circle(screen.center(), 2.0, PAPER, Stroke::new(1.0, SHADE));
    }
    match frame.caption {
        None if stage.solved => {}
        Some(caption) => {
            _ = label(
                painter,
                screen.left_bottom() + vec2(MARGIN, -MARGIN),
                Align2::LEFT_BOTTOM,
                caption,
                14.0,
                PAPER,
            )
        }
        None if frame.eye.is_none() => hints::draw(painter, frame, held),
        None => {}
    }

    let title = label(
        painter,
        screen.left_top() + vec2(MARGIN, MARGIN),
        Align2::LEFT_TOP,
        &frame.read(&stage.name),
        20.0,
        PAPER,
    );
    let hints = Stage::hints(frame.state);
    let is_wanted = frame.hint && !stage.solved && !held.is_some_and(|held| held.raised);
    if let Some(hint) = hints.get(frame.hint_stage).filter(|_| is_wanted) {
        let text = match hints.len() {
            1 => frame.read(hint),
            count => format!("{}/{count}  {}", frame.hint_stage + 1, frame.read(hint)),
        };
        label(painter, title.left_bottom() + vec2(0.0, 6.0), Align2::LEFT_TOP, &text, 16.0, PAPER);
    }
    world_time(
        painter,
        frame,
        &clock,
        frame.state.rows().cell(clock.asker.into(), Member::name).as_deref(),
    );

    let fallen = frame.state.rows().cell(frame.player.into(), Player::fallen) == Some(true);
    let advice = match frame.dead_end {
        _ if fallen => Some("You fell. Hold {} to rewind."),
        Some(DeadEnd::NoExit) => Some("No exit is left. Hold {} to rewind."),
        Some(DeadEnd::Stranded) => Some("Stuck? Hold {} to rewind."),
        None => None,
    };
    let banner = screen.center() - vec2(0.0, 90.0);
    if stage.solved && frame.eye.is_none() {
        moments::solved(painter, frame, &stage, &clock);
    } else if let Some(advice) = advice.filter(|_| !clock.rewinding) {
        label(
            painter,
            banner,
            Align2::CENTER_CENTER,
            &frame.display_settings.language.fill(advice, &[&hints::button(frame, Key::Rewind)]),
            28.0,
            AMBER,
        );
    }
    let timers = frame
        .state
        .rows::<Camera>()
        .cells()
        .filter_map(|(_, cells)| Camera::countdown_ticks.read(cells));
    if let Some(ticks) = timers.min() {
        label(
            painter,
            screen.center_top() + vec2(0.0, MARGIN),
            Align2::CENTER_TOP,
            &ticks.div_ceil(Tick::RATE).to_string(),
            40.0,
            AMBER,
        );
    }
    if let Some(speech) =
        frame.state.rows().cell(RowId::ONLY, tintype_services::rules::Speech::text)
    {
        label(
            painter,
            screen.center_bottom() - vec2(0.0, 70.0),
            Align2::CENTER_BOTTOM,
            &frame.read(&speech),
            20.0,
            PAPER,
        );
    }
    let refusal = frame.state.rows().cell(frame.player.into(), Hands::notice).flatten();
    if let Some(notice) = frame.notice.or(refusal.as_deref()) {
        label(
            painter,
            screen.center() + vec2(0.0, 60.0),
            Align2::CENTER_TOP,
            &frame.read(notice),
            18.0,
            PAPER,
        );
    }
}

/// Text on a dark plate, so that it reads against any sky. Gives the plate.
fn label(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    color: Color32,
) -> Rect {
    const LONGEST: usize = 600;
    let text = text.chars().take(LONGEST).collect();
    let text = painter.layout(
        text,
        FontId::proportional(size),
        color,
        size * if anchor == Align2::LEFT_BOTTOM { 44.0 } else { 24.0 },
    );
    let padding = vec2(0.55, 0.3) * size;
    let plate = anchor.anchor_size(at, text.size() + 2.0 * padding);
    painter.rect_filled(plate, 6.0, SHADE);
    painter.galley(plate.min + padding, text, color);
    plate
}

/// As `0:07.25`.
fn minutes(tick: WorldTick) -> String {
    let hundredths = tick.0.saturating_mul(100) / u64::from(Tick::RATE);
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

fn world_time(painter: &Painter, frame: &Frame, clock: &Clock, asker: Option<&str>) {
    let (screen, text) = (painter.clip_rect(), minutes(clock.world_tick));

    let color = if clock.rewinding { AMBER } else { PAPER };
    let text = painter.layout_no_wrap(text, FontId::monospace(19.0), color);
    let plate = Align2::RIGHT_TOP
        .anchor_size(screen.right_top() + vec2(-MARGIN, MARGIN), text.size() + vec2(46.0, 12.0));
    painter.rect_filled(plate, 6.0, SHADE);
    painter.galley(plate.min + vec2(36.0, 6.0), text, color);

    let arrow = |x: f32, way: f32| {
        let middle = plate.left_center() + vec2(x, 0.0);
        let corners =
            [vec2(5.0, 0.0), vec2(-5.0, 6.0), vec2(-5.0, -6.0)].map(|corner| middle + corner * way);
        painter.add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    };
    if clock.rewinding {
        [13.0, 23.0].into_iter().for_each(|x| arrow(x, -1.0));
        label(
            painter,
            plate.right_bottom() + vec2(0.0, 6.0),
            Align2::RIGHT_TOP,
            &asker.map_or(frame.read("Rewinding"), |name| {
                frame.display_settings.language.fill("{} is rewinding", &[&name])
            }),
            14.0,
            AMBER,
        );
    } else {
        arrow(19.0, 1.0);
    }
}
