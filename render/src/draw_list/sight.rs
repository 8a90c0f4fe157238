//! What one viewer, or one surface, sees of a draw list.

use std::rc::Rc;

use tintype_kernel::Text;
use tintype_services::Filter;
use tintype_services::player::Player;

use super::DrawList;
use crate::Frame;
use crate::drawable::Drawable;
use crate::filters::Filters;
use crate::picture_id::PictureId;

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

impl DrawList {
    pub(crate) fn seen(self, sight: Sight) -> Self {
        if self.panes.is_empty() && sight == Sight::default() {
            self
        } else {
            Self::through(&Rc::new(self), sight)
        }
    }

    pub(crate) fn through(whole: &Rc<Self>, sight: Sight) -> Self {
        let is_among = |drawable: &Drawable, names: &[Text]| {
            !names.is_empty()
                && whole
                    .labels
                    .get(&drawable.id)
                    .is_some_and(|labels| labels.iter().any(|label| names.contains(label)))
        };
        let revealed = whole.unseen.iter().filter(|drawable| is_among(drawable, &sight.reveals));
        let drawables = whole.drawables.iter().chain(revealed).filter(|drawable| {
            !is_among(drawable, &sight.absent)
                && !is_among(drawable, &sight.hides)
                && (sight.shows.is_empty() || is_among(drawable, &sight.shows))
        });
        let filtered = |drawable: &Drawable| Drawable {
            filters: sight.filter(drawable.filters),
            picture: drawable.picture.map(|picture| match picture {
                PictureId::Photo(exposure, filters) => {
                    PictureId::Photo(exposure, sight.filter(filters))
                }
                PictureId::Screen(id, filters) => PictureId::Screen(id, sight.filter(filters)),
                other => other,
            }),
            ..*drawable
        };
        let mut backdrops = whole.backdrops.clone();
        backdrops.iter_mut().for_each(|backdrop| {
            backdrop.filters = Filter::stack(&backdrop.filters, &sight.filters)
        });
        Self {
            drawables: drawables.map(filtered).collect(),
            lights: whole.lights.clone(),
            lamps: whole.lamps.clone(),
            sky_filters: sight.filter(whole.sky_filters),
            backdrops,
            beams: whole.beams.clone(),
            origin: Some((whole.clone(), sight)),
            ..Self::default()
        }
    }
}
