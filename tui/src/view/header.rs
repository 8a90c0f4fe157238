//! The lines at the top: where the playhead is, in which files, and what is special there.

use std::path::{Path, PathBuf};

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tintype_kernel::Tick;
use tintype_replay::{Alignment, DiffKind};

use super::text::{GAP, phrases, take_rows};
use super::theme::ABANDONED;
use super::{Painter, theme};
use crate::app::App;
use crate::comparison::Comparison;
use crate::landmark::LandmarkKind;
use crate::playhead::Playhead;
use crate::side::{Gap, Side};

/// In narrower headers, half of the hash and then the clocks give way to the file's name.
const MIN_WHOLE_HASH_WIDTH: u16 = 80;
const MIN_CLOCKS_WIDTH: u16 = 50;

impl Painter<'_> {
    pub(super) fn header(&mut self, mut area: Rect) {
        let app = self.app;
        let tick = app.playhead.tick();

        let mut status = Vec::from(transport(&app.playhead, app.unit()));
        if let Some(controlled) = &app.controlled {
            match controlled.running {
                true => {
                    status[1] =
                        Span::styled("● the game is running; Space pauses it", theme::ACCENT)
                }
                false => status
                    .push(Span::styled("the game is paused; r resumes from here", theme::ACCENT)),
            }
        }
        status.extend(app.comparison.as_ref().map(|both| verdict(both, app)));
        self.put(take_rows(&mut area, 1), phrases(status));

        for side in &app.sides {
            let mut row = take_rows(&mut area, 1);
            if row.width >= MIN_CLOCKS_WIDTH {
                let hash_digits = if row.width >= MIN_WHOLE_HASH_WIDTH { 16 } else { 8 };
                row = self.put_right(row, clocks(side, tick, hash_digits));
            }
            self.put(row, file(side, &app.sides, side.is_live || app.controlled.is_some()));
        }

        let mut line = Line::default();
        for side in &app.sides {
            let notes = notes(side, tick);
            if !notes.is_empty() {
                line.extend((!line.spans.is_empty()).then_some(GAP.into()));
                line.push_span(theme::letter(side));
                line.extend(phrases(notes));
            }
        }
        self.put(area, line);
    }
}

fn transport(playhead: &Playhead, unit: &str) -> [Span<'static>; 2] {
    let (tick, last, speed) = (playhead.tick(), playhead.last(), playhead.speed);
    let digits = last.to_string().len();
    let state = match playhead.is_playing() {
        true if speed.is_backwards() => {
            Span::styled(format!("◄ playing {speed} backwards"), theme::ACCENT)
        }
        true => Span::styled(format!("► playing {speed}"), theme::ACCENT),
        false if speed.is_backwards() => Span::raw(format!("‖ paused  {speed} backwards")),
        false => Span::raw(format!("‖ paused  {speed}")),
    };
    [Span::styled(format!("{unit} {tick:>digits$} of {last}"), theme::STRONG), state]
}

fn verdict(comparison: &Comparison, app: &App) -> Span<'static> {
    let diff = match &comparison.verdict {
        Ok(diff) => diff,
        Err(error) => {
            let text = format!("! first difference unknown: {}", error.cause);
            return Span::styled(text, theme::ALARM);
        }
    };
    let (unit, Some(first)) = (app.unit(), app.first_step()) else {
        let is_confirmed = comparison.options.alignment == Alignment::Confirmed;
        return Span::raw(format!(
            "= the same in every {}",
            if is_confirmed { "confirmed frame" } else { "tick" }
        ));
    };
    let why = match (diff.kind, diff.first_input) {
        (Some(DiffKind::Length), _) => "one has ended".to_owned(),
        (Some(DiffKind::Level), _) => "the levels differ".to_owned(),
        (_, Some(tick)) => format!("inputs differ at {}", app.sides[0].axis.step_from(tick)),
        (_, None) => "on the same inputs".to_owned(),
    };
    Span::styled(format!("≠ from {unit} {first}: {why}"), theme::DIFFERENT)
}

fn file(side: &Side, sides: &[Side], is_live: bool) -> Line<'static> {
    let path = side.recording.path();
    let other = sides.iter().map(|side| side.recording.path()).find(|other| *other != path);
    let (name, level) = (telling_tail(path, other), &side.recording.header().level);
    // The warning comes first, where a long name cannot push it out of sight.
    let warning = match (side.recording.is_complete(), is_live) {
        (true, _) => Span::default(),
        (false, true) => Span::styled("● live", theme::ACCENT),
        (false, false) => Span::styled("! cut off", theme::ALARM),
    };
    let mut line = Line::from(theme::letter(side));
    line.extend(phrases([
        warning,
        Span::raw(name.display().to_string()),
        Span::styled(
            if level.is_empty() { String::new() } else { format!("level {level}") },
            theme::FAINT,
        ),
    ]));
    line
}

/// A file's name, with as many of its folders as it takes to tell it from another.
fn telling_tail(path: &Path, other: Option<&Path>) -> PathBuf {
    let theirs = other.into_iter().flat_map(|other| other.components().rev());
    let shared = path.components().rev().zip(theirs).take_while(|(a, b)| a == b).count();
    path.components().skip(path.components().count().saturating_sub(shared + 1)).collect()
}

fn clocks(side: &Side, step: Tick, hash_digits: usize) -> Line<'static> {
    let tick = side.tick_at(step).unwrap_or(step);
    let age = side.timeline().lineage().world_tick(tick);
    let hash = match &side.still {
        Ok(still) => {
            let hash = still.record().hash.to_string();
            Span::styled(format!("hash {hash:.hash_digits$}"), theme::FAINT)
        }
        Err(Gap::Unreadable(_)) => Span::styled("! unreadable", theme::ALARM),
        Err(ended) => return theme::gap(ended).into(),
    };
    let own = if side.axis.is_session() {
        format!("{} {age}", side.world_unit())
    } else {
        format!("tick {tick}")
    };
    let hundredths = (side.recording.header().rate.seconds(age.0 * 100) + 1e-6) as u64;
    let time =
        format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100);
    phrases([Span::raw(own), Span::raw(time), hash])
}

fn notes(side: &Side, step: Tick) -> Vec<Span<'static>> {
    // A rewind's landmark is only on the first tick of a run, and each of them equals another.
    let named = side.landmarks_at(step).filter(|landmark| landmark.kind != LandmarkKind::Rewind);
    let mut notes: Vec<_> = named.map(|mark| theme::landmark(mark.kind, &mark.text)).collect();
    let (timeline, Some(tick)) = (side.timeline(), side.tick_at(step)) else { return notes };
    let (origin, age) = (timeline.lineage().origin(tick), timeline.lineage().world_tick(tick));
    if origin != tick {
        let text = match timeline.has_rollback() {
            true => format!("rollback to frame {age}, of tick {origin}"),
            false => format!("rewind: equals tick {origin}"),
        };
        notes.push(theme::landmark(LandmarkKind::Rewind, &text));
    }
    if side.is_abandoned(step) {
        notes.push(Span::styled(format!("{ABANDONED} abandoned"), theme::FAINT));
    } else if age > timeline.confirmed() && timeline.has_rollback() {
        notes.push(Span::styled("not confirmed", theme::FAINT));
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_of_one_name_are_told_apart_by_their_folders() {
        let path = Path::new("runs/old/yard/a.ttr");
        let tail = |other: Option<&str>| telling_tail(path, other.map(Path::new));
        assert_eq!(tail(None), Path::new("a.ttr"));
        assert_eq!(tail(Some("runs/old/yard/b.ttr")), Path::new("a.ttr"));
        assert_eq!(tail(Some("runs/new/yard/a.ttr")), Path::new("old/yard/a.ttr"));
    }
}
