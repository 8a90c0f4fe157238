//! Which tracks there are, and pinning fields as plots among them.

use tintype_kernel::{Spot, Value};

use super::App;
use crate::pane::Pane;
use crate::screen::Screen;
use crate::survey::{Pin, Survey, SurveySubject};

/// A plot's height in lines.
pub(crate) const PLOT_LINES: usize = 3;

/// One line of the tracks, of one recording.
#[derive(Clone, Copy)]
pub(crate) enum Track {
    Plot { pin: usize, line: usize },
    Row,
    Branch(usize),
    Service(usize),
}

impl App {
    /// Each with its side. Like stands beside like, and only branches in view are listed.
    pub(crate) fn tracks(&self) -> Vec<(usize, Track)> {
        let (sides, view) = (0..self.sides.len(), self.playhead.in_view());
        let mut tracks = Vec::new();
        for (pin, side) in
            (0..self.pins.len()).flat_map(|pin| sides.clone().map(move |side| (pin, side)))
        {
            tracks.extend((0..PLOT_LINES).map(|line| (side, Track::Plot { pin, line })));
        }
        tracks.extend(sides.clone().map(|side| (side, Track::Row)));
        let services = |side: usize| self.sides[side].timeline().schema().services.len();
        for slot in 0..sides.clone().map(services).max().unwrap_or(0) {
            tracks.extend(
                sides
                    .clone()
                    .filter(|&side| slot < services(side))
                    .map(|side| (side, Track::Service(slot))),
            );
        }
        for side in sides {
            let seen = self.sides[side].branches.iter().enumerate().filter(|(_, branch)| {
                branch.ticks.first <= view.last && branch.ticks.last >= view.first
            });
            tracks.extend(seen.map(|(index, _)| (side, Track::Branch(index))));
        }
        tracks
    }

    pub(super) fn follow_track(&mut self) {
        if let Some(&(side, Track::Branch(index))) = self.tracks().get(self.track) {
            self.playhead.pause_at(self.sides[side].branches[index].ticks.first);
        }
    }

    /// Among the tracks, it is the selected plot that goes.
    pub(super) fn pin(&mut self) {
        if let (Pane::Tracks, Some(&(_, Track::Plot { pin, .. }))) =
            (self.focus, self.tracks().get(self.track))
        {
            self.pins.remove(pin);
            return;
        }
        let pins = self.selected_pins();
        if pins.is_empty() {
            self.notice = Some("select a field with numbers in it to plot".to_owned());
        } else if pins.iter().any(|pin| self.pins.contains(pin)) {
            self.pins.retain(|pin| !pins.contains(pin));
        } else {
            self.pins.splice(0..0, pins);
            self.track = 0;
            if self.focus != Pane::Tracks {
                self.open_pane(Pane::Tracks);
            }
        }
    }

    /// One for each number in the selected field.
    fn selected_pins(&self) -> Vec<Pin> {
        let pins = self.browser.listing().and_then(|listing| {
            let (id, name) = (listing.row?, listing.field()?);
            let row = self.sides.iter().find_map(|side| listing.row_in(side))?;
            let components = match row.field(name)?.value {
                number if number.number().is_some() => &[""][..],
                Value::List(items)
                    if items.len() <= 4 && items.iter().all(|it| it.number().is_some()) =>
                {
                    &["[0]", "[1]", "[2]", "[3]"][..items.len()]
                }
                other => &[".x", ".y", ".z", ".w"][..other.floats().len()],
            };
            let label = row.name().map_or_else(|| format!("{}[{id}]", listing.path), str::to_owned);
            Some(
                components
                    .iter()
                    .map(|component| Pin {
                        table: listing.path.clone(),
                        row: id,
                        field: format!("{name}{component}"),
                        label: label.clone(),
                    })
                    .collect(),
            )
        });
        pins.unwrap_or_default()
    }

    /// Reads a little more for the tracks, and says whether there was any to read.
    pub(super) fn survey_on(&mut self, screen: &Screen) -> bool {
        if self.focus != Pane::Tracks {
            return false;
        }
        let mut worked = false;
        for side in &mut self.sides {
            let spot = self.browser.listing().and_then(|listing| listing.spot_in(side));
            let (timeline, row) =
                (side.recording.timeline(), spot.map(|spot| Spot { field: None, ..spot }));
            let brief = SurveySubject {
                ruler: screen.ruler,
                row,
                paths: self
                    .pins
                    .iter()
                    .map(|pin| pin.path(timeline.schema(), |table, row| side.own_row(table, row)))
                    .collect(),
            };
            side.survey.take_if(|survey| survey.brief != brief);
            let survey = side.survey.get_or_insert_with(|| Survey::new(brief, timeline));
            if !survey.is_done() {
                survey.step(timeline, &side.axis);
                worked = true;
            }
        }
        worked
    }
}
