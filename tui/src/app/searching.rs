//! Starting searches, and going to what they find.

use tintype_kernel::Spot;
use tintype_replay::{Condition, Scene};

use super::App;
use crate::command::Direction;
use crate::search::{Progress, Search, SearchTarget, Trail};
use crate::side::Side;

impl App {
    pub(super) fn find_change(&mut self, way: Direction) {
        self.find_write(
            SearchTarget::Change,
            way,
            format!("no {} tick changes it", way.adjective()),
        );
    }

    pub(super) fn find_origin(&mut self) {
        self.find_write(
            SearchTarget::Origin,
            Direction::Previous,
            "nothing has written it yet".to_owned(),
        );
    }

    fn find_write(&mut self, target: fn(Spot) -> SearchTarget, way: Direction, regret: String) {
        self.search =
            self.search_for(way, regret, |side| self.browser.listing()?.spot_in(side).map(target));
        if self.search.is_none() {
            self.notice = Some("no row is selected".to_owned());
        }
    }

    pub(super) fn onset_search(&mut self, way: Direction) -> Option<Search> {
        let parse = |side: &Side| Condition::parse(&self.condition, side.timeline().schema());
        let found = self.sides.iter().filter_map(|side| {
            let still = side.still.as_ref().ok()?;
            Some(
                parse(side)
                    .ok()?
                    .test(Scene::at(side.timeline(), still.record().tick, still.state()))
                    .found,
            )
        });
        let regret = format!(
            "it starts to hold in no {} tick; here, found {}",
            way.adjective(),
            Vec::from_iter(found).join(" and ")
        );
        let search = self.search_for(way, regret, |side| {
            parse(side).ok().map(Box::new).map(SearchTarget::Onset)
        });
        self.notice = parse(&self.sides[0]).err().filter(|_| search.is_none()).map(|error| {
            match self.condition.is_empty() {
                true => "type a condition first, with f".to_owned(),
                false => error.to_string(),
            }
        });
        search
    }

    fn search_for(
        &self,
        way: Direction,
        regret: String,
        target: impl Fn(&Side) -> Option<SearchTarget>,
    ) -> Option<Search> {
        let reached = self.playhead.tick();
        let trail =
            |(index, side)| Some(Trail::new(&self.sides, index, target(side)?, reached, way));
        let trails = Vec::from_iter(self.sides.iter().enumerate().filter_map(trail));
        (!trails.is_empty()).then_some(Search { trails, reached, regret })
    }

    /// Looks a little further, and says whether there was a search.
    pub(super) fn search_on(&mut self) -> bool {
        let Some(mut search) = self.search.take() else { return false };
        match search.step(&self.sides) {
            Progress::Looking => self.search = Some(search),
            Progress::Found(tick) => {
                self.playhead.pause_at(tick);
                if search.seeks_origin() {
                    self.follow_field();
                }
            }
            Progress::Exhausted => self.notice = Some(search.regret),
        }
        true
    }
}
