//! The bot's moves. Each is what a player would try with some sort of thing, in any level.

use glam::{Vec3, Vec3Swizzles};
use tintype_services::Key;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::photo::{Camera, Hands, Photo};
use tintype_services::player::Player;
use tintype_services::registrar::Copies;
use tintype_services::script::Step;

use super::explorer::Explorer;
use super::photos;
use super::position::{Facts, weighted};
use super::survey::{Survey, reaches};
use crate::program;
use crate::solution::Deed;

type Move = fn(&mut Explorer, &Survey) -> Option<()>;

/// Makes one of those that the world has the things for.
pub(super) fn any(bot: &mut Explorer) -> Option<()> {
    let mut survey = bot.survey();
    // The shortest way may set off something that another would not.
    if bot.rng.f32() < 0.15 {
        let spot = bot.best_of(1, &survey, |_| 0.0)?;
        bot.go_to(&survey, spot)?;
        survey = bot.survey();
    }
    let some = |count: usize| count.min(1) as f32;
    let is_free = f32::from(survey.carried.is_none());
    let moves: [(Move, f32); 9] = [
        (use_something, is_free * 1.5 * survey.within_reach().count().min(3) as f32),
        (set_down, 3.0 * (1.0 - is_free)),
        (photos::place, 5.0 * some(survey.photos.len())),
        (
            photos::take,
            some(survey.cameras.len()) * if survey.photos.is_empty() { 4.0 } else { 1.0 },
        ),
        (take_viewpoint, 3.0 * some(survey.viewpoints.len())),
        (pass_gateway, 1.5 * some(survey.gateways.len())),
        (stand_by_part, 0.5 * some(survey.parts.len())),
        (linger, 0.1),
        (Explorer::dash, 0.3 * some(survey.exits.len())),
    ];
    weighted(moves, &mut bot.rng)?(bot, &survey)
}

fn use_something(bot: &mut Explorer, survey: &Survey) -> Option<()> {
    let object = *bot.rng.choice(&Vec::from_iter(survey.within_reach()))?;
    let spots =
        Vec::from_iter(survey.routes.reached.iter().filter(|(_, feet)| reaches(*feet, object)));
    // They come from the cheapest, which is on the near side.
    let &(spot, _) = spots[(bot.rng.f32().powi(3) * spots.len() as f32) as usize];
    bot.go_to(survey, spot)?;
    let before = belongings(bot);
    bot.look_at(object.middle())?;
    bot.play([Step::Use])?;
    if belongings(bot) != before {
        bot.past
            .facts
            .note(Deed { name: Copies::source_of(&object.name).into(), event: Facts::GOT });
    }
    let state = bot.world.state();
    let countdown =
        state.rows::<Camera>().iter().filter_map(|(_, camera)| camera.countdown_ticks).max();
    if program::game().is_claimed(state, FIRST_PLAYER, Key::Forward) {
        bot.play([Step::Walk(Key::Forward, 180)])?;
    } else if let Some(ticks) = countdown {
        // A camera with a timer may be meant for a picture of oneself.
        if let Some(pose) = bot
            .best_of(8, survey, |feet| object.pose().untransform(feet).normalize_or_zero().z)
            .filter(|_| bot.rng.bool())
        {
            bot.go_to(survey, pose)?;
        }
        bot.play([Step::Wait(u64::from(ticks) + 2)])?;
    } else {
        bot.settle(6)?;
    }
    if bot.rng.bool()
        && program::game().claims(bot.world.state(), FIRST_PLAYER).any(|claim| claim.held.is_some())
    {
        let survey = bot.survey();
        return set_down(bot, &survey);
    }
    bot.conclude()
}

fn belongings(bot: &Explorer) -> (usize, u32) {
    let state = bot.world.state();
    let held = state.rows::<Camera>().iter().filter(|(_, camera)| camera.holder.is_some());
    let shots = held.map(|(_, camera)| camera.film.unwrap_or(0).saturating_add(1));
    (
        state.rows::<Photo>().len(),
        shots
            .chain(state.rows().cell(FIRST_PLAYER.into(), Hands::film))
            .fold(0, u32::saturating_add),
    )
}

/// Puts what is carried on or beside a part or a mark, or else anywhere.
fn set_down(bot: &mut Explorer, survey: &Survey) -> Option<()> {
    let places = survey
        .parts
        .iter()
        .map(|part| (part.position, 3.0))
        .chain(survey.marks.iter().map(|&(_, mark)| (mark, 1.0)));
    let anywhere = bot.rng.choice(&survey.routes.reached).map(|&(_, place)| (place, 1.5));
    let place = weighted(places.chain(anywhere), &mut bot.rng)?;
    let away = bot.between(1.2, 1.6);
    let spot = bot.best_of(300, survey, |feet| {
        ((feet - place).xz().length() - away).abs() + (feet.y - place.y).abs() / 2.0
    })?;
    bot.go_to(survey, spot)?;
    let yaw = bot.facing(place).yaw();
    bot.look(yaw, -20.0)?;
    bot.play([Step::Wait(20), Step::Press(Key::Drop)])?;
    bot.settle(45)?;
    bot.conclude()
}

fn take_viewpoint(bot: &mut Explorer, survey: &Survey) -> Option<()> {
    let &(spot, eye) = bot.rng.choice(&survey.viewpoints)?;
    bot.go_to(survey, spot)?;
    bot.walk_to(eye.position - Vec3::Y * Player::EYE_HEIGHT)?;
    bot.look(eye.yaw(), eye.pitch())?;
    bot.settle(20)?;
    bot.conclude()
}

fn pass_gateway(bot: &mut Explorer, survey: &Survey) -> Option<()> {
    let &(spot, gateway) = bot.rng.choice(&survey.gateways)?;
    bot.go_to(survey, spot)?;
    let yaw = bot.facing(gateway.position).yaw();
    bot.look(yaw, 0.0)?;
    bot.play([Step::Walk(Key::Forward, 30)])?;
    bot.conclude()
}

/// It may be a plate, a trigger, or something to ride.
fn stand_by_part(bot: &mut Explorer, survey: &Survey) -> Option<()> {
    let part = bot.rng.choice(&survey.parts)?;
    let top = part.middle().with_y(part.bounds().max.y);
    bot.go_to(survey, survey.routes.best(|feet| feet.distance(top))?.0)?;
    let ticks = bot.rng.u64(20..240);
    bot.play([Step::Wait(ticks)])?;
    bot.conclude()
}

fn linger(bot: &mut Explorer, _: &Survey) -> Option<()> {
    bot.settle(60)?;
    bot.conclude()
}
