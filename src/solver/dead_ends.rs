//! Whether a player has anything left to try. Where that is in doubt, they have.

use glam::{Vec3, Vec3Swizzles};
use tintype_kernel::{Blobs, RowId, State};
use tintype_render::DeadEnd;
use tintype_services::game::{self, Reserves};
use tintype_services::motors::Stirring;
use tintype_services::photo::Exposure;
use tintype_services::physics::Motion;
use tintype_services::registrar::{self, Object, Stage};
use tintype_services::steps::Moment;

use super::survey::Survey;
use super::terrain::Rasters;
use crate::program;

/// A part or an exit that is so near to where one can stand may be of use.
const NEAR: f32 = 1.5;
/// The survey may not reach beyond this.
const HORIZON: f32 = 38.0;

pub(crate) fn dead_end(state: &State, blobs: &Blobs) -> Option<DeadEnd> {
    if game::is_solved(state) {
        return None;
    }
    let survey = Survey::of(state, blobs, &mut Rasters::default(), || 0.0);
    let has_exit = registrar::tagged(state, Object::EXIT).any(|(_, exit)| exit.is_sound());
    if !has_exit && !survey.has_spare_exit && !has_exit_in_reserve(state, blobs) {
        return Some(DeadEnd::NoExit);
    }
    let is_calm = state.rows::<Stirring>().is_empty()
        && state.rows::<Motion>().iter().all(|(_, body)| body.asleep);
    (is_calm && is_stranded(&survey) && !is_as_it_began(state, &survey))
        .then_some(DeadEnd::Stranded)
}

/// Whether nothing has been made or taken, and the start can be walked to. A level can be solved from there.
fn is_as_it_began(state: &State, survey: &Survey) -> bool {
    let start = state.rows().cell(RowId::ONLY, Stage::start).unwrap_or_default();
    state.rows::<Moment>().is_empty()
        && survey.routes.reached.iter().any(|(_, place)| place.distance(start) < NEAR)
}

fn has_exit_in_reserve(state: &State, blobs: &Blobs) -> bool {
    let reserves = program::game().all::<Reserves>().iter().flat_map(|reserves| reserves.0(state));
    let mut reserves = reserves.filter_map(|id| blobs.get::<Exposure>(id).ok());
    reserves.any(|reserve| reserve.contents.iter().any(|object| object.has_tag(Object::EXIT)))
}

fn is_stranded(survey: &Survey) -> bool {
    let (feet, reached) = (survey.player.position, &survey.routes.reached);
    let is_near = |object: &Object| {
        let bounds = object.bounds();
        reached.iter().any(|&(_, place)| bounds.distance(place + Vec3::Y) < NEAR)
    };
    // What they stand on has had its chance.
    let is_untried = |part: &&Object| part.bounds().distance(feet) > 0.1;
    let counts =
        [survey.photos.len(), survey.cameras.len(), survey.viewpoints.len(), survey.gateways.len()];
    survey.player.grounded
        && counts == [0; 4]
        && survey.carried.is_none()
        && survey.within_reach().next().is_none()
        && !reached.is_empty()
        && reached.iter().all(|(_, place)| place.xz().distance(feet.xz()) < HORIZON)
        && !survey.parts.iter().filter(is_untried).chain(&survey.exits).any(is_near)
}

#[cfg(test)]
mod tests {
    use tintype_services::steps::Clock;

    use super::*;
    use crate::simulation::played;

    async fn after(level: &str, script: &str) -> Option<DeadEnd> {
        let session = played(level, script, |_| {}).await;
        dead_end(session.state(), session.blobs())
    }

    #[tokio::test]
    async fn a_wasted_photo_or_a_sunken_bridge_strands_a_player() {
        let wasted = "walk to 0.8 7.2\nuse\nwalk to 0 4\nlook 0 70\nplace\nwait 10";
        assert_eq!(after("gap", wasted).await, Some(DeadEnd::Stranded));
        let sunken = "walk to 7 -5\nwalk to 7 -12\nwait 60\nexpect players[0].position.y < -4";
        assert_eq!(after("haunt", sunken).await, Some(DeadEnd::Stranded));
    }

    #[tokio::test]
    async fn a_crane_or_a_print_of_the_album_is_no_way_out() {
        let wasted = "walk to -1 7.4\nuse\nwalk to 0 4\nlook 0 0\nplace\nwalk to 0.6 -5\nuse\nlook 0 80\nplace";
        assert_eq!(after("nest", wasted).await, Some(DeadEnd::Stranded));
        let fetched = format!(
            "{wasted}\nwalk to 0 -14\nwalk to 4 -20.4\nlook -30 0\nuse\nexpect count(photos) == 1"
        );
        assert_eq!(after("nest", &fetched).await, Some(DeadEnd::Stranded));
    }

    #[tokio::test]
    async fn an_exit_that_is_cut_away_is_missed() {
        let inside = "walk to 1.2 7.4\nuse\nwalk to 0 1.6\nlook 0 0\nplace\nwalk to 0 -4.6\nwalk to 1.4 -6\nuse\n";
        assert_eq!(
            after("breach", &format!("{inside}walk to 0 -9\nlook 0 30\nplace")).await,
            Some(DeadEnd::NoExit)
        );
    }

    #[tokio::test]
    async fn no_solution_comes_to_one() {
        let scripts = std::fs::read_dir("levels").unwrap().map(|entry| entry.unwrap().path());
        let scripts =
            Vec::from_iter(scripts.filter(|path| path.extension() == Some("script".as_ref())));
        assert!(scripts.len() > 25);
        let mut found = Vec::new();
        for path in scripts {
            let (level, script) =
                (crate::built_in::stem(&path), std::fs::read_to_string(&path).unwrap());
            let mut seen = Vec::new();
            let look = |session: &tintype_replay::Session| {
                let tick = session.timeline().last();
                let end =
                    tick.0.is_multiple_of(60).then(|| dead_end(session.state(), session.blobs()));
                seen.extend(end.flatten().map(|end| (tick, end)));
            };
            let session = played(&level, &script, look).await;
            // Some puzzles are solved by coming to one, and rewinding.
            let timeline = session.timeline();
            let is_kept = |&(tick, _): &(_, _)| {
                let clock = timeline.at(tick).unwrap().state.get::<Clock>(RowId::ONLY).unwrap();
                !clock.rewinding && timeline.lineage().leads_to(tick, timeline.last())
            };
            found.extend(seen.into_iter().filter(is_kept).map(|seen| format!("{level}: {seen:?}")));
        }
        assert_eq!(found, [""; 0]);
    }
}
