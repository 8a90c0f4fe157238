//! The worlds that the bot has come to, and which of them it goes on from.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use tintype_kernel::{InnerPoint, State, Text};
use tintype_services::rules::Event;
use tintype_services::script::Step;

use crate::solution::Deed;

const MAX_POSITIONS: usize = 500;
const MAX_IN_STAGE: usize = 40;
/// Worlds that are within this many metres as far from the exit count as alike.
const GAP_BAND: f32 = 1.5;

/// The last event of each thing, unless that has undone the one before.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Facts(BTreeMap<Text, &'static str>);

impl Facts {
    /// Of a photo, a camera or film that has been picked up.
    pub(super) const GOT: Event = Event::new("got");

    pub(super) fn note(&mut self, Deed { name, event }: Deed) {
        match event.name() {
            "off" | "closed" | "dropped" | "flattened" => _ = self.0.remove(&name),
            // What comes of it has an event of its own.
            "used" => {}
            event => _ = self.0.insert(name, event),
        }
    }
}

/// How a world was come to.
#[derive(Clone, Default)]
pub(super) struct Past {
    pub steps: Vec<Step>,
    pub facts: Facts,
    pub placements: u32,
}

pub(super) struct Position {
    pub point: InnerPoint,
    pub state: State,
    pub past: Past,
    /// A hash of what can be done in it, and how many things can be used.
    pub means: u64,
    pub usable: usize,
    /// How far the nearest that one can get is from the exit.
    pub gap: f32,
}

struct Kept {
    position: Arc<Position>,
    tries: u32,
}

/// The positions that have the same facts.
#[derive(Default)]
struct Stage {
    kept: BTreeMap<(u64, u32), Kept>,
    tries: u32,
}

impl Stage {
    /// What is near the exit, has spent few photos and has not been tried much, weighs most.
    fn weights(&self) -> Vec<((u64, u32), f32)> {
        let positions = || self.kept.values().map(|kept| &kept.position);
        let least_gap = positions().map(|it| it.gap).fold(f32::MAX, f32::min);
        let fewest = positions().map(|it| it.past.placements).min().unwrap_or(0);
        let weight = |Kept { position, tries }: &Kept| {
            let nearness = 0.15 + (-(position.gap - least_gap) / 4.0).exp();
            let thrift = match position.past.placements - fewest {
                0 => 4.0,
                more => 0.6f32.powi(more as i32 - 1),
            };
            nearness * thrift * (1 + position.usable.min(3)) as f32 / (2.0 + *tries as f32).sqrt()
        };
        self.kept.iter().map(|(&key, kept)| (key, weight(kept))).collect()
    }

    fn drop_lightest(&mut self) {
        // Every other comes from the level's start, so with that nothing is lost for good.
        let spare = self
            .weights()
            .into_iter()
            .filter(|(key, _)| self.kept[key].position.past.steps.len() > 1);
        let lightest = spare.min_by(|a, b| a.1.total_cmp(&b.1));
        lightest.into_iter().for_each(|(key, _)| _ = self.kept.remove(&key));
    }
}

#[derive(Default)]
pub(super) struct Positions {
    stages: BTreeMap<Facts, Stage>,
}

impl Positions {
    pub(super) fn all(&self) -> impl Iterator<Item = &Position> {
        self.stages.values().flat_map(|stage| stage.kept.values()).map(|kept| &*kept.position)
    }

    /// It takes the place of one that is alike if it has spent less, and now and then if it has spent as much.
    pub(super) fn offer(&mut self, position: Position, rng: &mut Rng) {
        let stage = self.stages.entry(position.past.facts.clone()).or_default();
        let key = (position.means, (position.gap / GAP_BAND) as u32);
        match stage.kept.get_mut(&key) {
            None => _ = stage.kept.insert(key, Kept { position: position.into(), tries: 0 }),
            Some(kept) => {
                let (new, old) = (&position.past, &kept.position.past);
                let is_as_good = new.placements == old.placements
                    && new.steps.len() < old.steps.len() + 6
                    && old.steps.len() > 1;
                if new.placements < old.placements || is_as_good && rng.f32() < 0.3 {
                    *kept = Kept { position: position.into(), tries: kept.tries / 2 };
                }
            }
        }
        if stage.kept.len() > MAX_IN_STAGE {
            stage.drop_lightest();
        }
        if self.all().count() > MAX_POSITIONS {
            self.stages
                .values_mut()
                .max_by_key(|stage| stage.kept.len())
                .into_iter()
                .for_each(Stage::drop_lightest);
            self.stages.retain(|_, stage| !stage.kept.is_empty());
        }
    }

    /// Has what has led to the exit tried less, since it would mostly do so in the same way again.
    pub(super) fn tire_of(&mut self, facts: &Facts) {
        self.stages
            .get_mut(facts)
            .into_iter()
            .for_each(|stage| stage.tries = stage.tries.saturating_mul(2).saturating_add(20));
    }

    /// A stage in which more has been done gets more tries, but none is ever given up.
    pub(super) fn choose(&mut self, rng: &mut Rng) -> Option<Arc<Position>> {
        let weighed = self.stages.iter_mut().map(|(facts, stage)| {
            let weight =
                4f32.powi(facts.0.len().min(12) as i32) / (3.0 + stage.tries as f32).powf(1.5);
            (stage, weight)
        });
        let stage = weighted(weighed, rng)?;
        let kept = stage.kept.get_mut(&weighted(stage.weights(), rng)?)?;
        (stage.tries, kept.tries) = (stage.tries.saturating_add(1), kept.tries + 1);
        Some(kept.position.clone())
    }
}

/// One of some things at random, each as likely as its weight.
pub(super) fn weighted<T>(things: impl IntoIterator<Item = (T, f32)>, rng: &mut Rng) -> Option<T> {
    let (mut total, mut chosen) = (0.0, None);
    for (thing, weight) in things.into_iter().filter(|(_, weight)| *weight > 0.0) {
        total += weight;
        if rng.f32() * total <= weight {
            chosen = Some(thing);
        }
    }
    chosen
}
