//! One thread's search: it goes on from a position by a move at random, and looks at what came of that.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use tintype_kernel::{Blobs, InnerPoint};
use tintype_services::motors::Stirring;
use tintype_services::rules::Wait;
use tintype_services::script::Step;
use tintype_services::{Key, Pose};

use super::position::{Past, Position};
use super::survey::Survey;
use super::terrain::{Rasters, Spot};
use crate::command_files::Level;
use crate::failure::Outcome;
use crate::solution::{Rehearsal, rounded};

/// A longer way is not followed up.
const MAX_STEPS: usize = 400;

pub(super) struct Explorer {
    pub world: Rehearsal,
    pub blobs: Blobs,
    pub rng: Rng,
    /// How the world has come to be as it is.
    pub past: Past,
    rasters: Rasters,
    /// Whether the level starts with an exit, so that a world without one is lost.
    needs_exit: bool,
    pub found: Finds,
}

#[derive(Default)]
pub(super) struct Finds {
    pub positions: Vec<Position>,
    pub ways: Vec<Vec<Step>>,
}

/// A moment to try several things from.
pub(super) struct Branch(InnerPoint, Past);

impl Explorer {
    pub(super) fn new(level: &Level, seed: u64) -> Outcome<Self> {
        let (world, blobs, rng) =
            (Rehearsal::new(level)?, level.blobs.clone(), Rng::with_seed(seed));
        let (past, rasters, found) = Default::default();
        let mut explorer = Self { world, blobs, rng, past, rasters, needs_exit: false, found };
        explorer.needs_exit = !explorer.survey().exits.is_empty();
        Ok(explorer)
    }

    pub(super) fn survey(&mut self) -> Survey {
        Survey::of(self.world.state(), &self.blobs, &mut self.rasters, || self.rng.f32())
    }

    pub(super) fn branch(&mut self) -> Option<Branch> {
        Some(Branch(self.world.save()?, self.past.clone()))
    }

    pub(super) fn return_to(&mut self, Branch(point, past): &Branch) -> Option<()> {
        self.past = past.clone();
        self.world.restore(point)
    }

    pub(super) fn resume(&mut self, position: &Position) -> Option<()> {
        self.return_to(&Branch(position.point.clone(), position.past.clone()))
    }

    /// `None` if a step fails, or if one solves the level: either way, the move is over.
    pub(super) fn play(&mut self, steps: impl IntoIterator<Item = Step>) -> Option<()> {
        for step in steps {
            self.world.play(&step)?;
            self.past.placements += u32::from(step == Step::Place);
            self.past.steps.push(step);
            self.world.take_deeds().into_iter().for_each(|deed| self.past.facts.note(deed));
            if self.world.is_solved() {
                self.found.ways.push(self.past.steps.clone());
                return None;
            }
        }
        Some(())
    }

    pub(super) fn go_to(&mut self, survey: &Survey, spot: Spot) -> Option<()> {
        let crossings = self.world.player().crossings;
        // After a gateway or a projection, the rest of the route is of another world.
        for step in survey.routes.steps_to(spot) {
            let facts = self.past.facts.clone();
            self.play([step])?;
            if self.world.player().crossings != crossings && self.past.facts != facts {
                self.conclude();
                return None;
            }
        }
        Some(())
    }

    pub(super) fn walk_to(&mut self, place: Vec3) -> Option<()> {
        self.play([Step::WalkTo(place.xz().map(|x| rounded(x, 2)))])
    }

    pub(super) fn look(&mut self, yaw: f32, pitch: f32) -> Option<()> {
        let yaw = (yaw + 180.0).rem_euclid(360.0) - 180.0;
        self.play([Step::Look(
            Vec2::new(yaw, pitch.clamp(-89.0, 89.0)).map(|degrees| rounded(degrees, 1)),
        )])
    }

    /// The pose of the player's eye if it looked at a place.
    pub(super) fn facing(&self, place: Vec3) -> Pose {
        let eye = self.world.player().eye();
        Pose::looking_at(eye.position, place).unwrap_or(eye)
    }

    pub(super) fn look_at(&mut self, place: Vec3) -> Option<()> {
        let pose = self.facing(place);
        self.look(pose.yaw(), pose.pitch())
    }

    /// Waits, and mostly longer if a door or the like is on the move, or a rule is waiting.
    pub(super) fn settle(&mut self, ticks: u64) -> Option<()> {
        self.play([Step::Wait(ticks)])?;
        let is_patient = self.rng.f32() < 0.85;
        let is_stirring = !self.world.state().rows::<Stirring>().is_empty();
        self.play((is_patient && is_stirring).then_some(Step::Wait(120)))?;
        // A rule that loops waits for ever.
        for ticks in [60, 120, 240, 480, 960, 1920].into_iter().take(self.rng.usize(..12)) {
            self.play(
                (!self.world.state().rows::<Wait>().is_empty()).then_some(Step::Wait(ticks)),
            )?;
        }
        Some(())
    }

    /// A number between two.
    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + self.rng.f32() * (high - low)
    }

    /// The best of some reached spots at random.
    pub(super) fn best_of(
        &mut self,
        count: usize,
        survey: &Survey,
        score: impl Fn(Vec3) -> f32,
    ) -> Option<Spot> {
        let drawn = (0..count).filter_map(|_| self.rng.choice(&survey.routes.reached));
        drawn.min_by(|a, b| score(a.1).total_cmp(&score(b.1))).map(|&(spot, _)| spot)
    }

    /// Lands, keeps the world if something can still be done in it, and makes for the exit if that looks near.
    pub(super) fn conclude(&mut self) -> Option<()> {
        for _ in 0..8 {
            if !self.world.player().grounded {
                self.play([Step::Wait(15)])?;
            }
        }
        let survey = self.survey();
        let is_lost = survey.exits.is_empty() && self.needs_exit && !survey.has_spare_exit;
        if !survey.player.grounded || is_lost || self.past.steps.len() > MAX_STEPS {
            return None;
        }
        let approach = survey.approach();
        if survey.has_means() || self.past.placements == 0 {
            let nearest_goal = || {
                survey
                    .goals
                    .iter()
                    .filter_map(|&goal| Some(survey.shortfall(goal)?.1))
                    .reduce(f32::min)
            };
            let position = Position {
                point: self.world.save()?,
                state: self.world.state().clone(),
                past: self.past.clone(),
                means: survey.means(),
                usable: survey.within_reach().count(),
                gap: approach.map(|(_, gap, _)| gap).or_else(nearest_goal).unwrap_or(0.0),
            };
            self.found.positions.push(position);
        }
        let is_worth_it = approach
            .is_some_and(|(_, gap, exit)| exit.works && gap < 1.5 + 3.0 * self.rng.f32().powi(4));
        is_worth_it.then(|| self.dash(&survey))?
    }

    /// Goes as near to the exit as the grid knows of, and hops on from there.
    pub(super) fn dash(&mut self, survey: &Survey) -> Option<()> {
        let (spot, gap, exit) = survey.approach()?;
        self.go_to(survey, spot)?;
        if gap < 1.0 {
            return self.walk_to(exit.position);
        }
        for _ in 0..4 {
            let yaw = self.facing(exit.middle()).yaw();
            self.look(yaw, 0.0)?;
            self.play([Step::Press(Key::Jump), Step::Walk(Key::Forward, 44)])?;
        }
        let survey = self.survey();
        let (spot, _, exit) =
            survey.approach().filter(|&(_, gap, _)| gap < 1.0 && survey.player.grounded)?;
        self.go_to(&survey, spot)?;
        self.walk_to(exit.position)
    }
}
