//! The bot: it searches a level for ways to its exit. `docs/solving.md` says how.
//!
//! It keeps resume points of the worlds that it has come to, goes on from one by a move at random, and keeps what
//! is new. A grid tells it where it could walk, and the real simulation whether it can.

mod dead_ends;
mod explorer;
mod moves;
mod needs;
mod photos;
mod position;
mod routes;
mod survey;
mod terrain;

use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tintype_kernel::{BlobId, Blobs, State};
use tintype_services::level::Outline;
use tintype_services::script::Step;

use crate::command_files::Level;
use crate::failure::Outcome;
use crate::solution;
pub(crate) use dead_ends::dead_end;
use explorer::Explorer;
use needs::Inventory;
pub(crate) use needs::{Needs, Thing};
use position::Positions;

/// The simulation that is spent on shortening one way.
const SHORTENING_TICKS: u64 = 30_000;

pub(crate) struct Way {
    pub steps: Vec<Step>,
    pub needs: Needs,
}

pub(crate) struct Search {
    explorers: Vec<Explorer>,
    shared: Mutex<Shared>,
    inventory: Inventory,
    blobs: Blobs,
}

#[derive(Default)]
struct Shared {
    positions: Positions,
    moves: u64,
    /// What each way that was found needed before it was shortened, and after.
    met: Vec<Needs>,
    known: Vec<Needs>,
    news: Vec<Way>,
}

impl Search {
    pub(crate) fn new(
        level: &Level,
        outline: &Outline,
        threads: NonZeroUsize,
        seed: u64,
    ) -> Outcome<Self> {
        // What the search makes is freed from this layer, and the level's own stays beneath.
        let level = &Level { blobs: level.blobs.layer(), ..level.clone() };
        let explorers = (0..threads.get() as u64)
            .map(|thread| Explorer::new(level, seed.wrapping_mul(1009).wrapping_add(thread)));
        let mut explorers = explorers.collect::<Outcome<Vec<_>>>()?;
        let inventory = Inventory::of(outline, explorers[0].world.state());
        explorers[0].play([Step::Wait(1)]).and_then(|()| explorers[0].conclude());
        Ok(Self { explorers, shared: Mutex::default(), inventory, blobs: level.blobs.clone() })
    }

    pub(crate) fn moves(&self) -> u64 {
        lock(&self.shared).moves
    }

    /// Searches on every thread until a time, and gives the ways that are unlike all before.
    pub(crate) fn go_on(&mut self, until: Instant) -> Vec<Way> {
        let Self { explorers, shared, inventory, blobs } = self;
        std::thread::scope(|scope| {
            for bot in explorers.iter_mut() {
                scope.spawn(|| {
                    share(bot, shared, inventory);
                    while Instant::now() < until {
                        explore(bot, shared);
                        share(bot, shared, inventory);
                    }
                });
            }
        });
        let mut shared = lock(shared);
        let starts = explorers.iter_mut().filter_map(|bot| {
            bot.world.restore(&bot.world.start.clone()).map(|()| bot.world.state())
        });
        blobs.retain(
            shared.positions.all().map(|position| &position.state).chain(starts).flat_map(blobs_of),
        );
        std::mem::take(&mut shared.news)
    }
}

fn explore(bot: &mut Explorer, shared: &Mutex<Shared>) -> Option<()> {
    let position = lock(shared).positions.choose(&mut bot.rng);
    let Some(position) = position else {
        // Another thread may be about to offer one.
        std::thread::sleep(Duration::from_millis(5));
        return None;
    };
    lock(shared).moves += 1;
    bot.resume(&position)?;
    moves::any(bot);
    (!bot.found.ways.is_empty()).then(|| lock(shared).positions.tire_of(&position.past.facts))
}

fn share(bot: &mut Explorer, shared: &Mutex<Shared>, inventory: &Inventory) {
    let found = std::mem::take(&mut bot.found);
    found
        .positions
        .into_iter()
        .for_each(|position| lock(shared).positions.offer(position, &mut bot.rng));
    for steps in found.ways {
        let way = (inventory
            .needs(&mut bot.world, &steps)
            .filter(|needs| is_new(needs, &mut lock(shared).met)))
        .and_then(|_| solution::shorten(&mut bot.world, steps, SHORTENING_TICKS))
        .and_then(|steps| Some(Way { needs: inventory.needs(&mut bot.world, &steps)?, steps }));
        let mut shared = lock(shared);
        let way = way.filter(|way| is_new(&way.needs, &mut shared.known));
        shared.news.extend(way);
    }
}

/// Adds some needs to those that have been seen, unless they are only one of those with more: things, or placements.
fn is_new(needs: &Needs, seen: &mut Vec<Needs>) -> bool {
    let covers = |old: &Needs| {
        needs.unneeded.iter().all(|thing| old.unneeded.contains(thing))
            && (needs.turns_a_photo || !old.turns_a_photo)
            && old.placements <= needs.placements
    };
    let is_new = !seen.iter().any(covers);
    seen.extend(is_new.then(|| needs.clone()));
    is_new
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

fn blobs_of(state: &State) -> Vec<BlobId> {
    let (mut blobs, rows) = (Vec::new(), state.tables().flat_map(|(_, table)| table.iter()));
    rows.flat_map(|(_, cells)| cells.iter())
        .for_each(|value| value.visit_blobs(&mut |id| blobs.push(id)));
    blobs
}
