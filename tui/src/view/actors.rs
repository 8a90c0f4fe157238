//! The services with their mail and time, who sent what to whom, and the blobs.

use std::time::Duration;

use ratatui::layout::Constraint::{Fill, Length, Max};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use tintype_kernel::ServiceId;

use super::list::{Item, right_of_gutter};
use super::text::{column, take_rows};
use super::{Painter, theme};
use crate::browser::moved;
use crate::screen::{Slot, Target};
use crate::side::Side;

const SERVICES_WIDTH: u16 = 39;
/// In a narrower pane, the three parts stand one above another.
const MIN_COLUMNS_WIDTH: u16 = 76;

impl Painter<'_> {
    pub(super) fn actors(&mut self, slot: Slot, area: Rect) {
        let side = &self.app.sides[slot.side];
        let services = &side.timeline().schema().services;
        let [left, right] = match area.width >= MIN_COLUMNS_WIDTH {
            true => Layout::horizontal([Length(SERVICES_WIDTH), Fill(1)]).spacing(1).areas(area),
            false => {
                Layout::vertical([Max((services.len() as u16 + 2).min(area.height / 2)), Fill(1)])
                    .areas(area)
            }
        };
        let mut frame = self.frame(
            slot,
            left,
            &format!("{}Actors", theme::letter(side)),
            "this tick, last second",
        );
        if let Err(gap) = &side.still {
            return self.placeholder(frame, theme::gap(gap));
        }
        self.put(
            right_of_gutter(take_rows(&mut frame.inner, 1)),
            Span::styled(
                format!("{:11} {:>4} {:>5} {:>7} {:>7}", "", "mail", "/s", "time", "/s"),
                theme::FAINT,
            ),
        );
        let selected = moved(self.app.actor, 0, services.len());
        self.list(frame, side.totals.services.len(), selected..selected + 1, |slot| {
            let load = &side.totals.services[slot];
            let text = format!(
                "{} {:4} {:5} {:>7} {:>7}",
                column(&services[slot].name, 11),
                load.mail.tick,
                load.mail.second,
                time(load.time.tick),
                time(load.time.second)
            );
            Item {
                line: Line::styled(
                    text,
                    if load.mail.tick == 0 { theme::FAINT } else { theme::PLAIN },
                ),
                target: Target::Actor(slot),
            }
        });

        let (service, heaps) = (ServiceId(selected as u8), heaps(side));
        let [upper, lower] =
            Layout::vertical([Fill(1), Length((heaps.len() as u16 + 1).min(right.height / 2))])
                .areas(right);
        self.panel(
            upper,
            &format!("Mail of {}", side.timeline().schema().service_name(service)),
            traffic(side, service),
        );
        self.panel(lower, "Blobs that this tick needs", heaps);
    }

    /// A list that has no selection, and says how much of it does not fit.
    fn panel(&mut self, mut area: Rect, title: &str, mut lines: Vec<Line<'static>>) {
        let rule = take_rows(&mut area, 1);
        self.put(rule, Span::styled("─".repeat(rule.width.into()), theme::FAINT));
        self.put(right_of_gutter(rule), Span::styled(format!(" {title} "), theme::STRONG));
        if lines.len() > area.height.into() {
            let hidden = lines.drain(usize::from(area.height).saturating_sub(1)..).count();
            lines.push(Line::styled(format!("and {hidden} more"), theme::FAINT));
        }
        self.put_lines(right_of_gutter(area), lines);
    }
}

/// This tick's comes first.
fn traffic(side: &Side, service: ServiceId) -> Vec<Line<'static>> {
    let schema = side.timeline().schema();
    let mut routes = Vec::from_iter(
        side.totals
            .traffic
            .iter()
            .filter(|(route, _)| route.sender == Some(service) || route.receiver == service),
    );
    routes.sort_by_key(|(_, count)| count.tick == 0);
    let lines = routes.into_iter().map(|(route, count)| {
        let other = match route.sender == Some(service) {
            true => format!(" → {}", schema.service_name(route.receiver)),
            false => format!(" ← {}", route.sender.map_or("kernel", |id| schema.service_name(id))),
        };
        Line::from_iter([
            Span::raw(format!("{:3} {:5} ", count.tick, count.second)),
            Span::styled(route.message.clone(), theme::CAUSE),
            other.into(),
        ])
        .style(if count.tick == 0 { theme::FAINT } else { theme::PLAIN })
    });
    lines.collect()
}

/// The totals, and then the kinds from the largest.
fn heaps(side: &Side) -> Vec<Line<'static>> {
    let mut heaps = Vec::from_iter(&side.totals.heaps);
    heaps.sort_by_key(|(_, heap)| std::cmp::Reverse(heap.bytes));
    let line = |blobs: usize, bytes: u64, what: &str| {
        Line::raw(format!("{blobs:5} {:>9} {what}", size(bytes)))
    };
    let (sizes, all) = (side.recording.sizes(), || heaps.iter().map(|(_, heap)| heap));
    let mut lines = vec![
        line(all().map(|heap| heap.blobs).sum(), all().map(|heap| heap.bytes).sum(), "in memory")
            .style(theme::STRONG),
        line(sizes.blobs, sizes.blob_bytes, "in the file, packed").style(theme::FAINT),
    ];
    lines.extend(heaps.iter().map(|(kind, heap)| line(heap.blobs, heap.bytes, kind)));
    lines
}

fn time(time: Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        0.0 => "·".to_owned(),
        micros @ ..1e3 => format!("{micros:.0} µs"),
        micros @ ..1e4 => format!("{:.1} ms", micros / 1e3),
        micros => format!("{:.0} ms", micros / 1e3),
    }
}

fn size(bytes: u64) -> String {
    match bytes as f64 {
        ..1e3 => format!("{bytes} B"),
        bytes @ ..1e6 => format!("{:.1} kB", bytes / 1e3),
        bytes => format!("{:.1} MB", bytes / 1e6),
    }
}
