//! Starting searches, and going to what they find.

use tintype_replay::Condition;

use super::App;
use crate::command::Direction;
use crate::search::{Progress, Quarry, Search, Spot};

impl App {
    pub(super) fn find_change(&mut self, way: Direction) {
        self.find_write(Quarry::Change, way, format!("no {} tick changes it", way.adjective()));
    }

    pub(super) fn find_origin(&mut self) {
        self.find_write(
            Quarry::Origin,
            Direction::Previous,
            "nothing has written it yet".to_owned(),
        );
    }

    fn find_write(&mut self, quarry: fn(Spot) -> Quarry, way: Direction, regret: String) {
        let spots = self.sides.iter().enumerate().filter_map(|(index, side)| {
            let listing = self.browser.listing()?;
            Some((listing.row_in(side).is_none(), index, Spot::selected(listing, side)?))
        });
        match spots.min_by_key(|(is_missing, ..)| *is_missing) {
            Some((_, side, spot)) => {
                self.search = Some(Search::new(
                    &self.sides,
                    side,
                    quarry(spot),
                    self.playhead.tick(),
                    way,
                    regret,
                ))
            }
            None => self.notice = Some("no row is selected".to_owned()),
        }
    }

    pub(super) fn onset_search(&mut self, way: Direction) -> Option<Search> {
        let condition = match Condition::parse(&self.condition, self.sides[0].timeline().schema()) {
            _ if self.condition.is_empty() => Err("type a condition first, with f".to_owned()),
            parsed => parsed.map_err(|error| error.to_string()),
        };
        let condition = condition.map_err(|why| self.notice = Some(why)).ok()?;
        let here = self.sides[0]
            .still
            .as_ref()
            .map(|still| format!("; here, found {}", condition.test(still.state()).found));
        let regret =
            format!("it starts to hold in no {} tick{}", way.adjective(), here.unwrap_or_default());
        Some(Search::new(
            &self.sides,
            0,
            Quarry::Onset(condition),
            self.playhead.tick(),
            way,
            regret,
        ))
    }

    /// Looks a little further, and says whether there was a search.
    pub(super) fn search_on(&mut self) -> bool {
        let Some(mut search) = self.search.take() else { return false };
        match search.step(self.sides[search.side].timeline()) {
            Ok(Progress::Looking) => self.search = Some(search),
            Ok(Progress::Found(tick)) => {
                self.playhead.pause_at(tick);
                if matches!(search.quarry, Quarry::Origin(_)) {
                    self.follow_field();
                }
            }
            Ok(Progress::Exhausted) => self.notice = Some(search.regret),
            Err(error) => self.notice = Some(error.to_string()),
        }
        true
    }
}
