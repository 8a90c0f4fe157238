//! How a rewind looks, and a level that has been solved.

use egui::emath::Rot2;
use egui::{Align2, Color32, FontId, Mesh, Painter, Rect, Shape, Stroke, Vec2, vec2};
use tintype_services::registrar::Stage;
use tintype_services::steps::Clock;

use super::{AMBER, INK, PAPER, minutes};
use crate::Frame;

/// Film that runs backwards through a projector: sepia, dark corners, sprocket holes and scratches.
pub(super) fn rewind(painter: &Painter, frame: &Frame, clock: &Clock) {
    const PITCH: f32 = 64.0;
    let screen = painter.clip_rect();
    let mut tint = Mesh::default();
    tint.colored_vertex(screen.center(), Color32::from_rgba_unmultiplied(150, 105, 45, 45));
    for (i, corner) in (1..).zip([
        screen.left_top(),
        screen.right_top(),
        screen.right_bottom(),
        screen.left_bottom(),
    ]) {
        tint.colored_vertex(corner, Color32::from_rgba_unmultiplied(70, 42, 14, 140));
        tint.add_triangle(0, i, i % 4 + 1);
    }
    painter.add(tint);
    let tick = if frame.display_settings.reduced_motion { 0 } else { clock.world_tick.0 % 6400 };
    for x in [screen.left() + 17.0, screen.right() - 17.0] {
        painter.vline(x, screen.y_range(), Stroke::new(34.0, Color32::from_black_alpha(190)));
        for hole in -1..=(screen.height() / PITCH) as i32 {
            let middle = egui::pos2(x, hole as f32 * PITCH + (tick * 4) as f32 % PITCH);
            painter.rect_filled(
                Rect::from_center_size(middle, vec2(16.0, 24.0)),
                4.0,
                PAPER.gamma_multiply(0.7),
            );
        }
    }
    for scratch in (1..4).filter(|_| tick > 0) {
        painter.vline(
            ((tick / 9 + scratch) * (scratch * 379 + 211)) as f32 % screen.width(),
            screen.y_range(),
            Stroke::new(1.0, Color32::from_white_alpha(36)),
        );
    }
}

/// A flash, and then the view is a print, with the level's name and its time written below.
pub(super) fn solved(painter: &Painter, frame: &Frame, stage: &Stage, clock: &Clock) {
    let (screen, at) = (painter.clip_rect(), stage.solved_at.unwrap_or_default());
    let age = if frame.display_settings.reduced_motion {
        1.0
    } else {
        ((clock.world_tick.0.saturating_sub(at.0) as f32 + frame.blend) / 30.0).min(1.0)
    };
    let grown = 1.0 - (1.0 - age).powi(3);
    let picture = screen.shrink(22.0 * grown).with_max_y(screen.bottom() - 104.0 * grown);
    painter.rect_stroke(picture, 0.0, Stroke::new(130.0, PAPER), egui::StrokeKind::Outside);
    let line = picture.left_bottom() + vec2(14.0, 52.0);
    painter.text(
        line,
        Align2::LEFT_CENTER,
        frame.read(&stage.name),
        FontId::proportional(36.0),
        INK,
    );
    let verdict = format!("{}  {}", frame.read("Solved!"), minutes(at));
    let verdict = painter.text(
        egui::pos2(picture.right() - 14.0, line.y),
        Align2::RIGHT_CENTER,
        verdict,
        FontId::proportional(24.0),
        INK,
    );
    for ray in 0..10 {
        let way = Rot2::from_angle(ray as f32 * std::f32::consts::TAU / 10.0 + grown) * Vec2::X;
        let middle = verdict.left_center() - vec2(30.0, 0.0);
        painter.add(Shape::line_segment(
            [middle + way * 7.0, middle + way * 17.0],
            Stroke::new(3.0, AMBER),
        ));
    }
    painter.rect_filled(screen, 0.0, Color32::WHITE.gamma_multiply(0.7 * (1.0 - grown)));
}
