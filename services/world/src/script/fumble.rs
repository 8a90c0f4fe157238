//! Playing a script as a person would: never quite on the spot, but with open eyes.
//!
//! The script is first played as it is written, which shows what each line was meant to come to. Then its places and
//! aims get errors, and its later lines go to where things have landed instead.

use glam::{Vec2, Vec3, Vec3Swizzles};
use tintype_kernel::{Inputs, PlayerId, State};
use tintype_replay::Session;

use super::{Driver, Line, Order, Script};
use crate::commands::FIRST_PLAYER;
use crate::photo::Hands;
use crate::player::{Player, Reach, within_reach};
use crate::registrar::{self, Body, Copies, Object, Stage};
use crate::{Action, Game, Key, Pose, Problem};

const PLACE_METRES: f32 = 0.4;
const AIM_DEGREES: f32 = 4.0;
/// A copy that is this near the feet is what they stand on or at.
const UNDERFOOT_METRES: f32 = 0.5;
/// One that is further than this from where it was meant to be is another copy, with the same name.
const ASTRAY_METRES: f32 = 4.0;
/// After so long against something, they jump.
const PATIENCE_TICKS: u32 = 6;

/// Plays a script twice: exactly, and then with errors.
pub struct Fumbler {
    lines: Vec<Line>,
    driver: Driver,
    /// How many lines the driver has been given.
    given: usize,
    /// The world as each line began, and at the end, when the script was played exactly.
    meant: Vec<State>,
    /// `None` while it is played exactly.
    errors: Option<fastrand::Rng>,
    walk: Option<Walk>,
}

/// A `walk to` that is under way.
struct Walk {
    goal: Vec3,
    last_place: Vec2,
    blocked_ticks: u32,
}

impl Fumbler {
    /// One that plays exactly, and learns what the script means.
    pub fn rehearsing(script: Script) -> Self {
        let driver = Driver::fed_by_line(script.source);
        Self { lines: script.lines, driver, given: 0, meant: Vec::new(), errors: None, walk: None }
    }

    /// After the rehearsal, one that plays from the start with the errors of a seed. It passes over `expect`.
    #[must_use]
    pub fn fumbling(self, seed: u64) -> Self {
        let driver = Driver::fed_by_line(self.driver.into_source());
        Self { driver, given: 0, errors: Some(fastrand::Rng::with_seed(seed)), ..self }
    }

    /// As [`Driver::next`].
    pub fn next(&mut self, session: &mut Session) -> Result<Option<Inputs>, Problem> {
        let (game, state) = (&Game::of_kernel(session.kernel()).clone(), &session.state().clone());
        if self.errors.is_some() && Stage::is_solved(state) {
            return Ok(None);
        }
        let mut jumps = self.steps_up(game, state);
        loop {
            if let Some(mut inputs) = self.driver.next(session)? {
                if let Some(input) = inputs.players.get_mut(&self.driver.who()).filter(|_| jumps) {
                    let action = Action::from(*input);
                    *input = Action { keys: action.keys | Key::Jump, ..action }.into();
                }
                return Ok(Some(inputs));
            }
            (jumps, self.walk) = (false, None);
            self.meant.extend(self.errors.is_none().then(|| state.clone()));
            let Some(Line { span, order }) = self.lines.get(self.given).cloned() else {
                return Ok(None);
            };
            let orders =
                if self.errors.is_some() { self.fumble(order, game, state) } else { vec![order] };
            orders
                .into_iter()
                .for_each(|order| self.driver.feed(Line { span: span.clone(), order }));
            self.given += 1;
        }
    }

    /// Whether to jump, at an edge or a wall. Against a wall that is nearly at the goal, the walk ends instead.
    fn steps_up(&mut self, game: &Game, state: &State) -> bool {
        let Player { position, grounded, grace_ticks, rise, .. } =
            Scene::of(game, state, self.driver.who()).player;
        let Some(walk) = &mut self.walk else { return false };
        let has_moved =
            std::mem::replace(&mut walk.last_place, position.xz()).distance(position.xz()) > 0.02;
        walk.blocked_ticks = if grounded && !has_moved { walk.blocked_ticks + 1 } else { 0 };
        let (is_blocked, left) = (walk.blocked_ticks > PATIENCE_TICKS, walk.goal - position);
        if left.xz().length() < 2.0 * PLACE_METRES && left.y < PLACE_METRES {
            is_blocked.then(|| self.driver.cut_short());
            return false;
        }
        is_blocked || !grounded && grace_ticks > 0 && rise <= 0.0 && left.y > -1.5
    }

    fn fumble(&mut self, order: Order, game: &Game, state: &State) -> Vec<Order> {
        let who = self.driver.who();
        let (now, meant) =
            (Scene::of(game, state, who), |line| Scene::of(game, &self.meant[line], who));
        let leads_up = |order: &Order| match order {
            Order::Repeat { action, .. } => *action == Action::default(),
            Order::Look { .. } | Order::Select(_) | Order::Roll(_) => true,
            Order::Mark(_) | Order::Expect(_) | Order::Await(_) => true,
            _ => false,
        };
        let later = self.lines.iter().map(|line| &line.order).enumerate().skip(self.given + 1);
        let deed = later.clone().find(|(_, order)| !leads_up(order));
        // What is taken up or put down is seen to the end, so that is done without error.
        let is_guided = matches!(deed, Some((_, Order::Use | Order::Press(Key::Drop))));
        let mut rng = self.errors.as_mut().map(fastrand::Rng::fork).unwrap_or_default();
        let mut error = || Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0;
        match order {
            Order::Expect(_) => Vec::new(),
            Order::WalkTo(written) => {
                let end = meant(self.given + 1);
                let feet = written.extend(end.player.position.y).xzy();
                let used = deed.filter(|(_, order)| matches!(order, Order::Use));
                let used = used.and_then(|(line, _)| meant(line).reach(game));
                let mut goal = match used {
                    Some(Reach { object, .. }) => {
                        feet + now
                            .twin(&object)
                            .map_or(Vec3::ZERO, |it| it.middle() - object.middle())
                    }
                    None if is_guided => feet,
                    None => end.underfoot(feet, &now),
                };
                if !is_guided && !Stage::is_solved(&end.state) {
                    goal += (error().clamp_length_max(1.0) * PLACE_METRES).extend(0.0).xzy();
                }
                self.walk = Some(Walk { goal, last_place: Vec2::INFINITY, blocked_ticks: 0 });
                vec![Order::WalkTo(goal.xz())]
            }
            Order::Look { yaw, pitch } if !is_guided => {
                let mut aim = Vec2::new(yaw, pitch) + error() * AIM_DEGREES;
                if matches!(deed, Some((_, Order::Take | Order::Place))) {
                    aim = aim.map(settled);
                }
                vec![Order::Look { yaw: aim.x, pitch: aim.y.clamp(-90.0, 90.0) }]
            }
            Order::Use => {
                let wanted = meant(self.given).reach(game).and_then(|it| now.twin(&it.object));
                let at_hand = now.reach(game).map(|it| it.object.name);
                let aim = wanted
                    .filter(|wanted| at_hand.as_ref() != Some(&wanted.name))
                    .and_then(|it| Pose::looking_at(now.player.eye().position, it.middle()));
                let look = aim.map(|aim| Order::Look { yaw: aim.yaw(), pitch: aim.pitch() });
                look.into_iter().chain([order]).collect()
            }
            order => vec![order],
        }
    }
}

fn settled(degrees: f32) -> f32 {
    let square = (degrees / 90.0).round() * 90.0;
    if (degrees - square).abs() < Hands::SETTLING_DEGREES { square } else { degrees }
}

/// The world that a player's keys go to, and who they are there.
struct Scene {
    state: State,
    who: PlayerId,
    player: Player,
}

impl Scene {
    fn of(game: &Game, outer: &State, who: PlayerId) -> Self {
        let inner = game.world_played_by(outer, who).map(|path| game.world_at(outer, path));
        let (state, who) = inner.map_or((outer.clone(), who), |inner| (inner, FIRST_PLAYER));
        Self { player: state.get(who.into()).unwrap_or_default(), state, who }
    }

    fn reach(&self, game: &Game) -> Option<Reach> {
        within_reach(game, &self.state, self.who, &self.player)
    }

    /// What stands here for an object of the other play.
    fn twin(&self, other: &Object) -> Option<Object> {
        let (_, twin) = registrar::named(&self.state, &other.name)?;
        (twin.middle().distance(other.middle()) < ASTRAY_METRES).then_some(twin)
    }

    /// Where a place of this play is in another, if it is on a copy, or in an exit, that has landed otherwise there.
    fn underfoot(&self, feet: Vec3, other: &Self) -> Vec3 {
        let bears = |object: &Object| match Stage::is_solved(&self.state) {
            true => object.has_tag(Object::EXIT),
            false => object.body == Body::Fixed && object.name.contains(Copies::SEPARATOR),
        };
        let copies = self.state.rows::<Object>().iter().map(|(_, object)| object).filter(bears);
        let near = copies.filter_map(|copy| {
            let own = copy.pose().untransform(feet);
            let distance =
                Some(copy.own_bounds().distance(own)).filter(|&it| it < UNDERFOOT_METRES)?;
            Some((distance, other.twin(&copy)?.pose().transform(own)))
        });
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(feet, |(_, place)| place)
    }
}
