//! The lines at the top: where the playhead is, in which files, and what is special there.

use std::path::{Path, PathBuf};

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use tintype_kernel::{Tick, WorldTick};
use tintype_replay::DiffKind;

use super::text::{GAP, phrases, take_rows};
use super::theme::ABANDONED;
use super::{Painter, theme};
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

        let mut status = Vec::from(transport(&app.playhead));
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
        status.extend(app.comparison.as_ref().map(verdict));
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

fn transport(playhead: &Playhead) -> [Span<'static>; 2] {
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
    [Span::styled(format!("tick {tick:>digits$} of {last}"), theme::STRONG), state]
}

fn verdict(comparison: &Comparison) -> Span<'static> {
    let diff = match &comparison.verdict {
        Ok(diff) => diff,
        Err(error) => {
            let text = format!("! first difference unknown: {}", error.cause);
            return Span::styled(text, theme::ALARM);
        }
    };
    let Some(first) = &diff.first else { return Span::raw("= the same in every tick") };
    let why = match (diff.kind, diff.first_input) {
        (Some(DiffKind::Length), _) => "one has ended".to_owned(),
        (Some(DiffKind::Level), _) => "the levels differ".to_owned(),
        (_, Some(tick)) => format!("inputs differ at {tick}"),
        (_, None) => "on the same inputs".to_owned(),
    };
    Span::styled(format!("≠ from tick {}: {why}", first.tick), theme::DIFFERENT)
}

fn file(side: &Side, sides: &[Side], is_live: bool) -> Line<'static> {
    let path = side.recording.path();
    let other = sides.iter().map(|side| side.recording.path()).find(|other| *other != path);
    let name = telling_tail(path, other);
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
        Span::styled(format!("level {}", side.recording.header().level), theme::FAINT),
    ]));
    line
}

/// A file's name, with as many of its folders as it takes to tell it from another.
fn telling_tail(path: &Path, other: Option<&Path>) -> PathBuf {
    let theirs = other.into_iter().flat_map(|other| other.components().rev());
    let shared = path.components().rev().zip(theirs).take_while(|(a, b)| a == b).count();
    path.components().skip(path.components().count().saturating_sub(shared + 1)).collect()
}

fn clocks(side: &Side, tick: Tick, hash_digits: usize) -> Line<'static> {
    let age = side.timeline().lineage().world_tick(tick);
    let hash = match &side.still {
        Ok(still) => {
            let hash = still.record().hash.to_string();
            Span::styled(format!("hash {hash:.hash_digits$}"), theme::FAINT)
        }
        Err(Gap::Unreadable(_)) => Span::styled("! unreadable", theme::ALARM),
        Err(ended) => return theme::gap(ended).into(),
    };
    phrases([Span::raw(format!("world {age}")), Span::raw(time(age)), hash])
}

fn time(WorldTick(age): WorldTick) -> String {
    let rate = u64::from(Tick::RATE);
    let (seconds, hundredths) = (age / rate, age % rate * 100 / rate);
    format!("{}:{:02}.{hundredths:02}", seconds / 60, seconds % 60)
}

fn notes(side: &Side, tick: Tick) -> Vec<Span<'static>> {
    // A rewind's landmark is only on the first tick of a run, and each of them equals another.
    let named = side.landmarks_at(tick).filter(|landmark| landmark.kind != LandmarkKind::Rewind);
    let mut notes: Vec<_> = named.map(|mark| theme::landmark(mark.kind, &mark.text)).collect();
    let origin = side.timeline().lineage().origin(tick);
    if origin != tick {
        notes.push(theme::landmark(LandmarkKind::Rewind, &format!("rewind: equals tick {origin}")));
    }
    if side.is_abandoned(tick) {
        notes.push(Span::styled(format!("{ABANDONED} abandoned"), theme::FAINT));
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
