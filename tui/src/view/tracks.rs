//! What happened across the timeline: plots, the selected row, the services and the branches.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use tintype_kernel::Tick;

use super::list::{GUTTER, Item};
use super::text::padded;
use super::theme::{ABANDONED, KEPT};
use super::{Painter, theme};
use crate::app::{App, PLOT_LINES, Track};
use crate::browser::moved;
use crate::ruler::Ruler;
use crate::screen::{Slot, Target};
use crate::side::Side;
use crate::survey::{SAMPLES_PER_COLUMN, Survey};

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The bits of a braille cell's dots, by column and from the top.
const DOTS: [[u32; 4]; 2] = [[0x01, 0x02, 0x04, 0x40], [0x08, 0x10, 0x20, 0x80]];

/// The columns for the tracks' names.
pub(super) fn indent(width: u16) -> u16 {
    (width / 4).min(28)
}

impl Painter<'_> {
    pub(super) fn tracks(&mut self, slot: Slot, area: Rect) {
        let (app, ruler) = (self.app, self.screen.ruler);
        let is_read =
            app.sides.iter().all(|side| side.survey.as_ref().is_some_and(Survey::is_done));
        let frame = self.frame(slot, area, "Tracks", if is_read { "" } else { "reading…" });
        let tracks = app.tracks();
        let selected = moved(app.track, 0, tracks.len());
        self.list(frame, tracks.len(), selected..selected + 1, |index| {
            let (side, track) = (&app.sides[tracks[index].0], tracks[index].1);
            let (name, marks) = describe(app, side, track, ruler);
            let name = Line::from_iter([theme::letter(side), name]);
            let mut line = padded(
                padded(name, ruler.left.saturating_sub(GUTTER + 1).into()),
                ruler.left.saturating_sub(GUTTER).into(),
            );
            line.push_span(marks);
            Item { line, target: Target::Track(index) }
        });
        let lanes =
            Rect { x: ruler.left, width: ruler.span + 1, ..frame.inner }.intersection(frame.inner);
        self.buffer.set_style(lanes, Style::new().not_reversed());
        self.hotspot(lanes, Target::Timeline);
        if let Some(x) = ruler.column(app.playhead.tick()) {
            self.buffer.set_style(
                Rect { x, width: 1, ..lanes }.intersection(lanes),
                Style::new().reversed(),
            );
        }
    }
}

fn describe(app: &App, side: &Side, track: Track, ruler: Ruler) -> (Span<'static>, Span<'static>) {
    let survey = side.survey.as_ref().filter(|survey| survey.brief.ruler == ruler);
    match track {
        Track::Plot { pin: index, line } => {
            let (pin, samples) = (
                &app.pins[index],
                survey.and_then(|survey| survey.plots.get(index)).map_or(&[][..], Vec::as_slice),
            );
            // Two recordings share a scale, or their plots could not be compared.
            let all = app
                .sides
                .iter()
                .filter_map(|side| side.survey.as_ref()?.plots.get(index))
                .flatten()
                .flatten();
            let range = all.fold(None, |range: Option<[f64; 2]>, &x| {
                Some(range.map_or([x; 2], |[low, high]| [low.min(x), high.max(x)]))
            });
            let now = side.still.as_ref().ok().and_then(|still| {
                pin.path(side.timeline().schema(), |table, row| side.own_row(table, row))?
                    .read(still.state())
            });
            let name = match line {
                0 => Span::styled(format!("{} {}", pin.field, pin.label), theme::STRONG),
                1 => Span::raw(now.map_or("·".to_owned(), |value| value.to_string())),
                _ => Span::styled(
                    range
                        .map(|[low, high]| format!("{} to {}", rounded(low), rounded(high)))
                        .unwrap_or_default(),
                    theme::FAINT,
                ),
            };
            (name, Span::styled(plot(samples, range.unwrap_or_default(), line), theme::CAUSE))
        }
        Track::Row => {
            let name = app.browser.listing().map(|listing| super::fields::path(app, listing));
            (
                Span::styled(name.unwrap_or_default(), theme::STRONG),
                Span::styled(bars(survey.map(|survey| &survey.row)), theme::PLAIN.yellow()),
            )
        }
        Track::Service(slot) => (
            Span::raw(side.timeline().schema().services[slot].name.to_string()),
            Span::raw(bars(survey.and_then(|survey| survey.services.get(slot)))),
        ),
        Track::Branch(index) => {
            let fork = side.branches[index].fork;
            (
                Span::styled(
                    fork.map_or("trunk".to_owned(), |fork| format!("branch from {fork}")),
                    theme::CAUSE,
                ),
                Span::raw(branch(side, index, ruler)),
            )
        }
    }
}

fn rounded(number: f64) -> f32 {
    ((number * 1000.0).round() / 1000.0) as f32 + 0.0
}

/// Each track has its own scale.
fn bars(counts: Option<&Vec<u32>>) -> String {
    let counts = counts.into_iter().flatten().map(|&count| count as usize);
    let most = counts.clone().max().unwrap_or(0).max(BARS.len() - 1);
    counts.map(|count| BARS[(count * (BARS.len() - 1)).div_ceil(most)]).collect()
}

/// One line of a plot, counted from the top. Each sample is joined to the one before.
fn plot(samples: &[Option<f64>], [low, high]: [f64; 2], line: usize) -> String {
    let depth = |x: f64| {
        let share = if high > low { (high - x) / (high - low) } else { 0.5 };
        (share * (PLOT_LINES * 4 - 1) as f64).round() as usize
    };
    let dots = |index: usize| {
        let here = depth((*samples.get(index)?)?);
        let before = samples[index.saturating_sub(1)].map_or(here, depth);
        let inked = (line * 4..)
            .zip(DOTS[index % 2])
            .filter(|(row, _)| *row == here || here.min(before) < *row && *row < here.max(before));
        Some(inked.map(|(_, bit)| bit).sum::<u32>())
    };
    let cells = (0..samples.len())
        .step_by(SAMPLES_PER_COLUMN.into())
        .map(|index| dots(index).unwrap_or(0) | dots(index + 1).unwrap_or(0));
    cells.map(|bits| char::from_u32(0x2800 + bits).filter(|_| bits > 0).unwrap_or(' ')).collect()
}

/// A branch, the stem from where it forked, and the stems that pass it on their way to later ones.
fn branch(side: &Side, index: usize, ruler: Ruler) -> String {
    let own = side.branches[index];
    let place = |tick: Tick| {
        usize::from(
            ruler.column(tick.clamp(ruler.ticks.first, ruler.ticks.last)).unwrap_or(ruler.left)
                - ruler.left,
        )
    };
    let mut cells = vec![" "; ruler.columns()];
    if let Some(fork) = own.fork {
        cells[place(fork)..place(own.ticks.first)].fill("─");
    }
    for (cell, column) in (place(own.ticks.first)..=place(own.ticks.last))
        .map(|cell| (cell, ruler.left + cell as u16))
    {
        let tick = ruler.tick(column).clamp(own.ticks.first, own.ticks.last);
        cells[cell] = if side.is_abandoned(tick) { ABANDONED } else { KEPT };
    }
    let later =
        side.branches[index + 1..].iter().take_while(|later| later.ticks.first <= ruler.ticks.last);
    for fork in later
        .filter_map(|later| later.fork)
        .filter(|&fork| fork <= own.ticks.last && ruler.ticks.holds(fork))
    {
        cells[place(fork)] = if own.ticks.holds(fork) { "┯" } else { "│" };
    }
    if let Some(fork) = own.fork.filter(|&fork| ruler.ticks.holds(fork)) {
        cells[place(fork)] = if cells[place(fork)] == "│" { "├" } else { "╰" };
    }
    cells.concat()
}
