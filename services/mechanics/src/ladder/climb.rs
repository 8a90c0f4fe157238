//! Climbing a ladder, from getting on to stepping off.

use glam::Vec3;
use tintype_kernel::{Context, Handled, State, Tick};

use super::{Climb, Ladder, Leg, MOUNTED};
use tintype_world::player::{Gait, Glide, Intent, Player, Used};
use tintype_world::registrar::Object;
use tintype_world::{Game, Key, Pose, Turn, yaw_of};

/// How far a climber moves in a tick.
const PACE: f32 = 2.4 / Tick::RATE as f32;
/// How far their middle is from the rungs.
const STANDOFF: f32 = 0.42;
/// How far they can turn from facing the ladder, in degrees.
const YAW_LIMIT: f32 = 70.0;
/// How fast one who got on facing further away is turned, in degrees a tick.
const YAW_EASING: f32 = 6.0;
/// How far above the top their feet go before they step over it.
const CLEARANCE: f32 = 0.15;
/// Getting on or off ends after this long, if something is in the way.
const PATIENCE_TICKS: u32 = 75;
/// The speed with which they push off, outwards and upwards, in m/s.
const PUSH_OFF: f32 = 3.0;

/// A climber who is this far from their place, as a gateway or a wall may have left them, lets go.
const GRASP: f32 = 1.5;
/// One who is getting on may have reached for it from as far as this.
const MOUNTING_GRASP: f32 = 4.5;

/// The line that a climber's feet follow.
struct Rail {
    foot: Vec3,
    /// Of length 1.
    up: Vec3,
    length: f32,
    /// Level, and away from the rungs.
    out: Vec3,
}

impl Rail {
    /// Of what cuts have left of a ladder, whichever way up it is.
    fn new(ladder: &Object, in_front: bool) -> Option<Self> {
        let (bounds, axis) = (ladder.own_bounds(), ladder.rotation * Vec3::Y);
        let out = (ladder.rotation * if in_front { Vec3::Z } else { Vec3::NEG_Z })
            .with_y(0.0)
            .try_normalize()?;
        let lowest = bounds.center().with_y(if axis.y > 0.0 { bounds.min.y } else { bounds.max.y });
        (ladder.is_active() && Ladder::is_upright(ladder)).then(|| Self {
            foot: ladder.pose().transform(lowest) + out * STANDOFF,
            up: axis * axis.y.signum(),
            length: bounds.size().y,
            out,
        })
    }

    fn at(&self, along: f32) -> Vec3 {
        self.foot + self.up * along.clamp(0.0, self.length)
    }

    fn along(&self, point: Vec3) -> f32 {
        (point.y - self.foot.y) / self.up.y
    }
}

/// Gets on, if what was used is a ladder.
pub(super) fn mount(used: &Used, cx: &mut Context) -> Handled {
    if let Some(climb) = Climb::starting(used, cx.state()) {
        cx.put(used.player.into(), &climb);
        MOUNTED.announce(used.object, cx);
    }
    Ok(())
}

pub(super) fn predict_mount(state: &mut State, used: &Used) {
    if let Some(climb) = Climb::starting(used, state) {
        state.put(used.player.into(), &climb);
    }
}

impl Climb {
    /// One that gets on with the eye level with the place that was aimed at.
    fn starting(used @ &Used { object, at, .. }: &Used, state: &State) -> Option<Self> {
        let ladder =
            state.get::<Object>(object).filter(|_| state.rows::<Ladder>().contains(object))?;
        let feet = used.stance(&state.get(used.player.into())?).position;
        // From the top, the way down is on the far side.
        let from_above = feet.y > ladder.bounds().max.y - 0.5;
        let in_front = (ladder.pose().untransform(feet).z > 0.0) != from_above;
        let rail = Rail::new(&ladder, in_front)?;
        let along = if from_above {
            rail.length - 0.5
        } else {
            rail.along(at - Vec3::Y * Player::EYE_HEIGHT)
        };
        let goal = ladder.pose().untransform(rail.at(along));
        Some(Self { ladder: object, in_front, leg: Leg::Mounting, goal, ticks: 0 })
    }

    /// Its ladder where the climber sees it. One who gets on through a gateway has that to pass first.
    fn seen_ladder(&self, climber: &Player, game: &Game, state: &State) -> Option<Object> {
        let ladder = state.get::<Object>(self.ladder)?;
        let position = ladder.pose().transform(self.goal) + Vec3::Y * Player::EYE_HEIGHT;
        let goal = Pose { position, ..ladder.pose() };
        let seen =
            (self.leg == Leg::Mounting).then(|| game.as_seen(state, climber.eye().position, goal));
        let image =
            seen.filter(|&seen| seen != goal).map(|seen| seen.compose(goal.relate(ladder.pose())));
        let pose = image.unwrap_or(ladder.pose());
        Some(ladder.at(pose))
    }
}

impl Gait for Climb {
    fn advance(
        self,
        row: &mut Player,
        Intent { pressed, yaw_before, game, .. }: Intent,
        state: &State,
    ) -> Option<(Self, Glide)> {
        let ladder = &self.seen_ladder(row, game, state)?;
        let (rail, feet) = (Rail::new(ladder, self.in_front)?, row.position);
        let grasp = if self.leg == Leg::Mounting { MOUNTING_GRASP } else { GRASP };
        if feet.distance(rail.at(rail.along(feet))) > grasp {
            return None;
        }
        if pressed.has(Key::Use) || pressed.has(Key::Jump) {
            (row.drift, row.rise) = (row.drift + rail.out * PUSH_OFF, row.rise + PUSH_OFF);
            row.grounded = false;
            return None;
        }
        let facing = yaw_of(-rail.out.as_dvec3()) as f32;
        let [before, now] = [yaw_before, row.yaw].map(|yaw| Turn::between(facing, yaw).degrees());
        let limit = YAW_LIMIT.max(before.abs() - YAW_EASING);
        row.look(Turn::of(now.clamp(-limit, limit) - now), Turn(0));

        let (goal, along) = (ladder.pose().transform(self.goal), rail.along(feet));
        let arrived = feet.distance(goal) < PACE || self.ticks >= PATIENCE_TICKS;
        let way = i8::from(row.held.has(Key::Forward)) - i8::from(row.held.has(Key::Back));
        let (leg, goal) = match self.leg {
            Leg::Mounting if arrived => (Leg::Climbing, feet),
            Leg::Climbing if way > 0 && along > rail.length - PACE => {
                (Leg::Rising, rail.at(rail.length) + Vec3::Y * CLEARANCE)
            }
            Leg::Climbing if way < 0 && (along < PACE || row.grounded) => {
                (Leg::Leaving, feet + rail.out * 0.3)
            }
            Leg::Climbing => (Leg::Climbing, rail.at(along + f32::from(way) * PACE)),
            Leg::Rising if arrived => (Leg::Leaving, feet - rail.out * 2.0 * STANDOFF),
            Leg::Leaving if arrived => {
                // On the ground, a drift is from the ground's own velocity.
                row.drift = if row.grounded { Vec3::ZERO } else { row.drift };
                return None;
            }
            leg => (leg, goal),
        };
        let step =
            (goal - feet).clamp_length_max(if matches!(leg, Leg::Mounting | Leg::Climbing) {
                2.0 * PACE
            } else {
                PACE
            });
        let glide = Glide { step, anchor: Some(self.ladder) };
        Some(match leg {
            Leg::Climbing => (Self { leg, ticks: 0, ..self }, glide),
            _ if leg == self.leg => (Self { ticks: self.ticks + 1, ..self }, glide),
            _ => (Self { leg, goal: ladder.pose().untransform(goal), ticks: 0, ..self }, glide),
        })
    }
}
