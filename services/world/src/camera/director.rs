//! Which view a player sees: the stack, and the transitions between its cameras.

use tintype_kernel::{Blobs, RowId, State, Text};

use super::blend::Blend;
use super::playbook::{KnownViews, Manner, Seam, Transition};
use super::rig::{ActiveViews, Scene, Trace};
use super::rows::Cue;
use super::{Catalog, FIRST_PERSON, Outlook, Shot};
use crate::player::Player;
use crate::steps::{Clock, Moment, Occasion};
use crate::{Extension, Game, Pose};

/// The view that hides a player's jump to a projection's viewpoint.
pub const SNAP: &str = "snap";
const SNAP_TICKS: u64 = 16;
/// How long a view takes to get over being rebuilt for a modifier.
const REBUILD_TICKS: u32 = 30;

/// Gives the objects whose screens show a view, each with that view's name.
#[derive(Clone)]
pub struct Feeds(pub fn(&State) -> Vec<(RowId, Text)>);

impl Extension for Feeds {}

/// Runs one viewer's cameras. It only reads the tables, so it serves a game, a replica and a recording alike.
pub struct Director {
    game: Game,
    catalog: Catalog,
    active_views: ActiveViews,
    blend: Blend,
    /// From the bottom up.
    pub(super) stack: Vec<Text>,
    /// What each screen that shows a view has in this tick.
    pub(super) feeds: Vec<(RowId, Text, Shot)>,
}

impl Director {
    /// One that knows a game's views, and its types of node.
    pub fn new(game: &Game) -> Self {
        let (active_views, blend, stack, feeds) = Default::default();
        Self { game: game.clone(), catalog: Catalog::of(game), active_views, blend, stack, feeds }
    }

    /// The names of the views that a world's level has.
    pub fn views(&self, state: &State, blobs: &Blobs) -> Vec<Text> {
        let playbook = KnownViews::in_world(&self.game, state, blobs);
        playbook.level.0.keys().filter(|name| playbook.view(name).is_some()).cloned().collect()
    }

    /// Runs the cameras for a tick, and gives what the viewer sees.
    pub fn tick(&mut self, outlook: Outlook) -> Shot {
        let (state, playbook) =
            (outlook.state, &KnownViews::in_world(&self.game, outlook.state, outlook.blobs));
        let mut cues = Vec::from_iter(state.rows::<Cue>().iter().map(|(_, cue)| cue));
        cues.sort_by_key(|cue| cue.order);
        let scene = Scene {
            outlook,
            player: state.get::<Player>(outlook.player.into()).unwrap_or_default(),
            now: state.rows().cell(RowId::ONLY, Clock::world_tick).unwrap_or_default(),
            playbook,
            catalog: &self.catalog.clone(),
            cues: &cues,
        };
        let start = self.blend.last_shot().unwrap_or(Shot::at(scene.player.eye()));
        self.active_views.begin(&scene, |name| self.stack.contains(name));
        self.restack(&scene);

        if let Some(top) = self.blend.top().cloned() {
            self.active_views.shot(&top, start, &scene);
            if self.active_views.rebuilt {
                self.blend.go_to(
                    top,
                    Transition { manner: Manner::Inertial, ticks: REBUILD_TICKS, via: Vec::new() },
                );
            }
        }
        let shot = self.blend.advance(|view| self.active_views.shot(view, start, &scene));
        let shot = self.active_views.patched(shot, &scene, |seam| *seam == Seam::Last);

        self.feeds.clear();
        for (id, view) in self.game.all::<Feeds>().iter().flat_map(|feeds| feeds.0(state)) {
            self.feeds.push((
                id,
                view.clone(),
                self.active_views.shot(&view, Shot::at(Pose::default()), &scene),
            ));
        }
        shot
    }

    pub(super) fn traces(&self) -> &[Trace] {
        &self.active_views.traces
    }

    fn restack(&mut self, scene: &Scene) {
        let Scene { outlook: Outlook { state, player, base, over, .. }, playbook, .. } = *scene;
        let has_snapped = state.rows::<Moment>().iter().next_back().is_some_and(|(_, moment)| {
            moment.occasion == Occasion::Projection
                && scene.now.0.wrapping_sub(moment.world_tick.0) < SNAP_TICKS
        });
        let is_own = base == FIRST_PERSON;
        let own = [
            Some(base),
            self.game.claims(state, player).find_map(|claim| claim.view).filter(|_| is_own),
            (is_own && has_snapped).then_some(SNAP),
        ];
        let cued = scene
            .cues
            .iter()
            .filter(|cue| cue.on && playbook.view(&cue.name).is_some())
            .map(|cue| &*cue.name);
        let names = own.into_iter().flatten().chain(cued).chain(over);
        if names.clone().eq(self.stack.iter().map(|name| &**name)) {
            return;
        }
        let before = std::mem::replace(&mut self.stack, names.map(Text::from).collect());
        let Some(top) = self.stack.last().filter(|&top| Some(top) != before.last()) else { return };
        let ended =
            before.last().filter(|_| before.contains(top)).and_then(|name| playbook.view(name));
        if ended.is_some_and(|view| view.keeps_pose)
            || !before.contains(top) && !self.blend.has(top)
        {
            self.active_views.restart(top);
        }
        let transition =
            ended.map(|view| &view.leave).or(playbook.view(top).map(|view| &view.enter));
        self.blend.go_to(top.clone(), transition.cloned().unwrap_or_default());
    }
}
