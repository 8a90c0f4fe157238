//! Which part of the screen goes where.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::text::take_rows;
use crate::app::App;
use crate::pane::Pane;
use crate::screen::Slot;
use crate::side::MailRoom;

/// With less room than this for the panes, only the focused one is shown.
const MIN_SHARED_WIDTH: u16 = 64;
const MIN_SHARED_HEIGHT: u16 = 10;

/// With less room than this, two recordings' maps take turns with their messages.
const MIN_THREE_BAND_HEIGHT: u16 = 30;

/// With less than this, the lists give way to two recordings' fields.
const MIN_ROOMY_PAIR_WIDTH: u16 = 100;

/// That of a messages pane which has only inputs, with its rule.
const INPUTS_HEIGHT: u16 = 3;

pub(super) struct Plan {
    pub header: Rect,
    pub timeline: Rect,
    pub panes: Vec<(Slot, Rect)>,
    pub footer: Rect,
}

impl Plan {
    /// No size depends on the tick, so that nothing jumps while scrubbing.
    pub(super) fn new(app: &App, mut footer: Rect) -> Self {
        let sides = app.sides.len() as u16;
        let above_footer = footer.height.saturating_sub(1).max(1);
        let mut body = take_rows(&mut footer, above_footer);
        let header = take_rows(&mut body, sides + 2);
        let timeline = take_rows(&mut body, 2 * sides + 1);

        let mut panes = Vec::new();
        for (pane, area) in share(app, body) {
            let count = if matches!(pane, Pane::Messages | Pane::Map | Pane::Actors | Pane::Picture)
            {
                sides
            } else {
                1
            };
            // Exactly equal, or one world would be rounded to two different pictures.
            let width = Length(area.width.saturating_sub(count - 1) / count);
            let areas = Layout::horizontal(vec![width; count.into()]).spacing(1).split(area);
            panes.extend(areas.iter().enumerate().map(|(side, &area)| (Slot { pane, side }, area)));
        }
        Self { header, timeline, panes, footer }
    }
}

fn share(app: &App, body: Rect) -> Vec<(Pane, Rect)> {
    if app.maximised
        || app.focus.is_exclusive()
        || body.width < MIN_SHARED_WIDTH
        || body.height < MIN_SHARED_HEIGHT
    {
        return vec![(app.focus, body)];
    }
    let is_pair = app.sides.len() == 2;
    // Two values of a field need more lines than one.
    let shares = if is_pair && body.height < MIN_THREE_BAND_HEIGHT {
        [Fill(9), Fill(5)]
    } else {
        [Fill(11), Fill(9)]
    };
    let [upper, lower] = Layout::vertical(shares).areas(body);
    let (upper, mut panes) = match (app.mail_room, app.atlas.is_some()) {
        (MailRoom::Nothing, false) => (body, Vec::new()),
        (MailRoom::Nothing, true) => (upper, vec![(Pane::Map, lower)]),
        (MailRoom::Inputs, false) => {
            let [upper, inputs] = Layout::vertical([Fill(1), Length(INPUTS_HEIGHT)]).areas(body);
            (upper, vec![(Pane::Messages, inputs)])
        }
        (MailRoom::Inputs, true) => {
            let [upper, inputs, map] =
                Layout::vertical([Fill(1), Length(INPUTS_HEIGHT), Fill(1)]).areas(body);
            (upper, vec![(Pane::Messages, inputs), (Pane::Map, map)])
        }
        (MailRoom::Messages, false) => (upper, vec![(Pane::Messages, lower)]),
        (MailRoom::Messages, true) if !is_pair => {
            let [messages, map] = Layout::horizontal([Fill(5), Fill(3)]).spacing(1).areas(lower);
            (upper, vec![(Pane::Messages, messages), (Pane::Map, map)])
        }
        (MailRoom::Messages, true) if body.height >= MIN_THREE_BAND_HEIGHT => {
            let [upper, messages, map] = Layout::vertical([Fill(9), Fill(5), Fill(6)]).areas(body);
            (upper, vec![(Pane::Messages, messages), (Pane::Map, map)])
        }
        (MailRoom::Messages, true) => {
            (upper, vec![(if app.focus == Pane::Map { Pane::Map } else { Pane::Messages }, lower)])
        }
    };
    let [tables, rows] = match is_pair && body.width < MIN_ROOMY_PAIR_WIDTH {
        true => [Length(16), Length(17)],
        false => [Length((body.width / 6).clamp(18, 28)), Length((body.width / 4).clamp(22, 36))],
    };
    let areas = Layout::horizontal([tables, rows, Fill(1)]).spacing(1).areas::<3>(upper);
    panes.extend([Pane::Tables, Pane::Rows, Pane::Fields].into_iter().zip(areas));
    panes
}
