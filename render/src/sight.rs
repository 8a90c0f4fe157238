//! What one viewer, or one surface, sees of a setting.

use std::rc::Rc;

use tintype_kernel::Text;
use tintype_services::Filter;
use tintype_services::player::Player;

use crate::Frame;
use crate::setting::Setting;
use crate::thing::{Filters, PictureId, Thing};

/// The lists hold names and tags.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Sight {
    /// They lie on everything.
    pub filters: Vec<Filter>,
    /// What does not exist for the viewer, also in glass.
    pub absent: Vec<Text>,
    /// If there are any, all that is seen.
    pub shows: Vec<Text>,
    pub hides: Vec<Text>,
    /// What is seen though it is invisible.
    pub reveals: Vec<Text>,
}

impl Sight {
    pub(crate) fn of_player(frame: &Frame) -> Self {
        let Player { filters, absent, .. } =
            frame.state.get(frame.player.into()).unwrap_or_default();
        Self { filters, absent, ..Self::default() }
    }

    /// What goes on with the viewer into glass.
    pub(crate) fn onwards(&self) -> Self {
        Self { filters: self.filters.clone(), absent: self.absent.clone(), ..Self::default() }
    }

    fn filter(&self, own: Filters) -> Filters {
        if self.filters.is_empty() {
            own
        } else {
            Filters::new(&Filter::stack(&own.list(), &self.filters))
        }
    }
}

impl Setting {
    pub(crate) fn seen(self, sight: Sight) -> Self {
        if self.panes.is_empty() && sight == Sight::default() {
            self
        } else {
            Self::through(&Rc::new(self), sight)
        }
    }

    pub(crate) fn through(whole: &Rc<Self>, sight: Sight) -> Self {
        let is_among = |thing: &Thing, names: &[Text]| {
            !names.is_empty()
                && whole
                    .labels
                    .get(&thing.id)
                    .is_some_and(|labels| labels.iter().any(|label| names.contains(label)))
        };
        let revealed = whole.unseen.iter().filter(|thing| is_among(thing, &sight.reveals));
        let things = whole.things.iter().chain(revealed).filter(|thing| {
            !is_among(thing, &sight.absent)
                && !is_among(thing, &sight.hides)
                && (sight.shows.is_empty() || is_among(thing, &sight.shows))
        });
        let filtered = |thing: &Thing| Thing {
            filters: sight.filter(thing.filters),
            picture: thing.picture.map(|picture| match picture {
                PictureId::Photo(exposure, filters) => {
                    PictureId::Photo(exposure, sight.filter(filters))
                }
                other => other,
            }),
            ..*thing
        };
        let mut backdrops = whole.backdrops.clone();
        backdrops.iter_mut().for_each(|backdrop| {
            backdrop.filters = Filter::stack(&backdrop.filters, &sight.filters)
        });
        Self {
            things: things.map(filtered).collect(),
            lights: whole.lights.clone(),
            sky_filters: sight.filter(whole.sky_filters),
            backdrops,
            beams: whole.beams.clone(),
            origin: Some((whole.clone(), sight)),
            ..Self::default()
        }
    }
}
