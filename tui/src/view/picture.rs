//! The rendered picture, or the map where there can be none.

use ratatui::layout::{Constraint, Rect, Size};
use ratatui::text::Span;

use super::{Painter, theme};
use crate::app::Mode;
use crate::palette::Palette;
use crate::picture::Print;
use crate::screen::Slot;

impl Painter<'_> {
    pub(super) fn picture(&mut self, slot: Slot, area: Rect) {
        let (app, side) = (self.app, &self.app.sides[slot.side]);
        let print = match (&app.picture_worker, self.screen.palette) {
            (None, _) => Err("nothing here draws one"),
            (_, Palette::Monochrome) => Err("NO_COLOR is set"),
            (Some(picture_worker), Palette::Color) => {
                self.screen.picture_room =
                    Some(Size::new(area.width, area.height.saturating_sub(1)))
                        .filter(|room| room.width > 0 && room.height > 0);
                picture_worker.prints[slot.side]
                    .as_ref()
                    .map(|Print { request, image }| {
                        Ok((request.tick, image.as_ref().map_err(String::as_str)?))
                    })
                    .transpose()
            }
        };
        if let (Err(why), Some(_)) = (print, &app.atlas) {
            return self.map(slot, area, &format!("for want of a picture: {why}"));
        }
        let note = match print {
            Ok(Some((tick, _))) if tick != app.playhead.tick() => format!("of tick {tick}"),
            _ => String::new(),
        };
        let frame = self.frame(slot, area, &format!("{}Picture", theme::letter(side)), &note);
        match (&side.still, print) {
            (Err(gap), _) => self.placeholder(frame, theme::gap(gap)),
            (_, Err(why)) => {
                self.placeholder(frame, Span::styled(format!("no picture: {why}"), theme::FAINT))
            }
            (_, Ok(None)) => self.placeholder(frame, Span::styled("developing…", theme::FAINT)),
            // A terminal's own graphics would lie over the help.
            _ if matches!(app.mode, Mode::Help { .. }) => {}
            (_, Ok(Some((_, image)))) => {
                let [width, height] =
                    [image.cells().width, image.cells().height].map(Constraint::Length);
                image.render(frame.inner.centered(width, height), self.buffer);
            }
        }
    }
}
