//! The bot's photos: where it takes them, and where it tries placing them.

use glam::{Vec3, Vec3Swizzles};
use tintype_services::Pose;
use tintype_services::photo::{Exposure, Photo};
use tintype_services::player::Player;
use tintype_services::registrar::{Body, Object};
use tintype_services::script::Step;

use super::explorer::Explorer;
use super::position::weighted;
use super::survey::Survey;

/// Walking costs as much as placing, so each place gets several tries.
const AIMS: usize = 4;

/// Photographs a thing that does something, or some ground or scenery, and then tries placing that.
pub(super) fn take(bot: &mut Explorer, survey: &Survey) -> Option<()> {
    let camera = bot.rng.choice(&survey.cameras)?;
    let things =
        survey.usable.iter().map(|(object, _)| object).chain(&survey.parts).chain(&survey.exits);
    let subjects = Vec::from_iter(things.filter(|&object| camera.sees(object)));
    if let Some(subject) = bot.rng.choice(&subjects).filter(|_| bot.rng.f32() < 0.6) {
        let (middle, away) =
            (subject.middle(), bot.between(1.5, (camera.far - 0.5).clamp(2.0, 14.0)));
        let spot = bot.best_of(40, survey, |feet| ((feet - middle).xz().length() - away).abs())?;
        bot.go_to(survey, spot)?;
        let pose = bot.facing(middle);
        let is_level = pose.pitch().abs() < 14.0 && bot.rng.bool();
        bot.look(pose.yaw(), if is_level { 0.0 } else { pose.pitch() })?;
    } else {
        stand_somewhere(bot, survey, None)?;
        let (_, ground) = *bot.rng.choice(&survey.routes.reached)?;
        let yaw = if bot.rng.bool() {
            bot.facing(ground).yaw()
        } else {
            90.0 * f32::from(bot.rng.u8(0..4))
        };
        let pitch = if bot.rng.bool() { 0.0 } else { bot.between(-40.0, 5.0) };
        bot.look(yaw, pitch)?;
    }
    bot.play([Step::Select(camera.name.clone()), Step::Take])?;
    let survey = bot.survey();
    let taken = bot.branch()?;
    for _ in 0..2 {
        bot.return_to(&taken)?;
        place_photo(bot, &survey, survey.photos.last()?);
    }
    Some(())
}

pub(super) fn place(bot: &mut Explorer, survey: &Survey) -> Option<()> {
    let photo = bot.rng.choice(&survey.photos)?;
    place_photo(bot, survey, photo)
}

fn place_photo(bot: &mut Explorer, survey: &Survey, photo: &Photo) -> Option<()> {
    let exposure = bot.blobs.get::<Exposure>(photo.exposure).ok()?;
    // The way that was up where it was taken.
    let up = exposure.lights.first().map_or(Vec3::Y, |light| light.rotation * Vec3::Y);
    let level = Upright {
        pitch: (-up.z).clamp(-1.0, 1.0).asin().to_degrees(),
        roll: up.x.atan2(up.y).to_degrees().round(),
    };
    let works = |object: &&Object| {
        object.is_sound() && (object.luggage.is_some() || object.body == Body::Dynamic)
    };
    let subject =
        bot.rng.choice(Vec::from_iter(exposure.contents.iter().filter(works))).map(Object::middle);
    let host = bot.rng.choice(&survey.parts).map(Object::middle);
    let delivery = subject.zip(host).filter(|_| bot.rng.f32() < 0.55);

    let is_loose = exposure.contents.iter().any(|object| object.body == Body::Dynamic);
    let goals = survey
        .goals
        .iter()
        .enumerate()
        .map(|(index, &goal)| (goal, if index < survey.exits.len() { 3.0 } else { 1.0 }));
    let goal = weighted(goals, &mut bot.rng);
    match delivery {
        Some((subject, host)) => {
            let off = |feet: Vec3| {
                ((feet + Vec3::Y * Player::EYE_HEIGHT).distance(host) - subject.length()).abs()
            };
            let spot = bot.best_of(100, survey, off)?;
            bot.go_to(survey, spot)
        }
        None => stand_somewhere(bot, survey, goal),
    }?;
    bot.play([Step::Select(photo.name.clone())])?;
    let there = bot.branch()?;
    for attempt in 0..AIMS {
        bot.return_to(&there)?;
        let aim = match delivery {
            Some((subject, host)) => deliver(bot, subject, host, level),
            None => aim_at(bot, goal, level, attempt == 0),
        };
        try_aim(bot, aim, photo, is_loose);
    }
    Some(())
}

/// How a photo must be held for its ground to be level.
#[derive(Clone, Copy)]
struct Upright {
    pitch: f32,
    roll: f32,
}

#[derive(Clone, Copy)]
struct Aim {
    yaw: f32,
    pitch: f32,
    roll: f32,
}

/// On a mark, or at any distance from a goal, but mostly near it.
fn stand_somewhere(bot: &mut Explorer, survey: &Survey, goal: Option<Vec3>) -> Option<()> {
    if let Some(&(spot, mark)) = bot.rng.choice(&survey.marks).filter(|_| bot.rng.f32() < 0.25) {
        bot.go_to(survey, spot)?;
        return bot.walk_to(mark);
    }
    let count = 1 << bot.rng.u8(0..6);
    let spot = bot.best_of(count, survey, |feet| goal.map_or(0.0, |goal| feet.distance(goal)))?;
    bot.go_to(survey, spot)
}

/// Puts something in the photo on or beside a part of the world.
fn deliver(bot: &mut Explorer, subject: Vec3, host: Vec3, level: Upright) -> Aim {
    let scatter = bot.rng.f32().powi(2) * 3.0;
    let beside = Vec3::new(
        bot.between(-scatter, scatter),
        bot.between(0.1, 0.6),
        bot.between(-scatter, scatter),
    );
    let (own, wanted) =
        (Pose::looking_at(Vec3::ZERO, subject).unwrap_or_default(), bot.facing(host + beside));
    let pitch = if bot.rng.bool() { level.pitch } else { wanted.pitch() - own.pitch() };
    Aim { yaw: wanted.yaw() - own.yaw(), pitch, roll: 0.0 }
}

/// Mostly level and towards the goal, as a bridge is laid. Tilted, it may be a ramp, a step or a hole.
fn aim_at(bot: &mut Explorer, goal: Option<Vec3>, level: Upright, is_plain: bool) -> Aim {
    let any = bot.between(-180.0, 180.0);
    let towards = goal.map_or(any, |goal| bot.facing(goal).yaw());
    let square = (towards / 90.0).round() * 90.0;
    if is_plain {
        return Aim {
            yaw: if bot.rng.bool() { square } else { towards },
            pitch: level.pitch,
            roll: level.roll,
        };
    }
    let yaws =
        [(square, 3.0), (towards, 3.0), (towards + bot.between(-35.0, 35.0), 2.5), (any, 1.5)];
    let pitches = [
        (level.pitch, 3.5),
        (level.pitch + bot.between(0.0, 30.0), 3.5),
        (bot.between(-40.0, 40.0), 3.0),
    ];
    let rolls = [(level.roll, 7.0), (90.0, 1.0), (-90.0, 1.0), (180.0, 1.0)];
    let mut one_of =
        |choices: &[(f32, f32)]| weighted(choices.iter().copied(), &mut bot.rng).unwrap_or(0.0);
    Aim { yaw: one_of(&yaws), pitch: one_of(&pitches), roll: one_of(&rolls) }
}

fn try_aim(
    bot: &mut Explorer,
    Aim { yaw, pitch, roll }: Aim,
    photo: &Photo,
    is_loose: bool,
) -> Option<()> {
    bot.look(yaw, pitch)?;
    bot.play((roll != photo.roll).then_some(Step::Roll(roll)).into_iter().chain([Step::Place]))?;
    bot.settle(if is_loose { 70 } else { 4 })?;
    bot.conclude()
}
