//! Shrinks the players' inputs to few and plain ones that still show something.

use std::collections::BTreeSet;
use std::ops::Range;

use tintype_kernel::{Input, Inputs, PlayerId};

/// What came of playing some inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    /// It showed after this many of them.
    Shown(usize),
    /// It did not.
    NotShown,
    /// There is no time for more trials.
    GiveUp,
}

/// A way of making a stretch of inputs simpler.
#[derive(Clone, Copy)]
enum Simplification {
    Remove,
    /// Keeps one tick, which moves the axes as far as they all did.
    Collapse,
    /// Moves the axes all at once, in the first tick.
    Gather,
    DropCommands,
    /// Leaves a player out.
    Dismiss(PlayerId),
    Release(PlayerId, u32),
    Still(PlayerId, usize),
}

impl Simplification {
    fn all(inputs: &[Inputs]) -> Vec<Self> {
        let players =
            BTreeSet::from_iter(inputs.iter().flat_map(|tick| tick.players.keys().copied()));
        let mut all = vec![Self::Remove, Self::Collapse, Self::Gather, Self::DropCommands];
        // With one player, an idle tick reads better than one with nobody in it.
        all.extend(players.iter().filter(|_| players.len() > 1).copied().map(Self::Dismiss));
        for player in players {
            all.extend((0..u32::BITS).map(|bit| Self::Release(player, bit)));
            all.extend((0..4).map(|axis| Self::Still(player, axis)));
        }
        all
    }

    fn apply(self, stretch: &[Inputs]) -> Vec<Inputs> {
        fn each_of(player: PlayerId, part: &mut [Inputs]) -> impl Iterator<Item = &mut Input> {
            part.iter_mut().filter_map(move |tick| tick.players.get_mut(&player))
        }
        let mut part = stretch.to_vec();
        match self {
            Self::Remove => part.clear(),
            Self::Collapse | Self::Gather => {
                let (first, rest) = part.split_at_mut(1);
                for (&player, gathered) in &mut first[0].players {
                    for input in each_of(player, rest) {
                        let moved = gathered.axes.iter_mut().zip(std::mem::take(&mut input.axes));
                        moved.for_each(|(sum, axis)| *sum = sum.wrapping_add(axis));
                    }
                }
                part.truncate(if matches!(self, Self::Collapse) { 1 } else { usize::MAX });
            }
            Self::DropCommands => part.iter_mut().for_each(|tick| tick.commands.clear()),
            Self::Dismiss(player) => part.iter_mut().for_each(|tick| {
                if tick.players.len() > 1 {
                    tick.players.remove(&player);
                }
            }),
            Self::Release(player, bit) => {
                each_of(player, &mut part).for_each(|input| input.buttons &= !(1 << bit))
            }
            Self::Still(player, axis) => {
                each_of(player, &mut part).for_each(|input| input.axes[axis] = 0)
            }
        }
        part
    }
}

/// Shrinks ticks that show something at their end. `play` tries others from the start.
pub fn shrink(inputs: Vec<Inputs>, play: impl FnMut(&[Inputs]) -> Trial) -> Vec<Inputs> {
    let ways = Simplification::all(&inputs);
    shrink_by(inputs, &ways, |way, stretch| way.apply(stretch), play)
}

/// Tries each way on ever fewer runs of equal ticks, and then shortens each run, until none of that changes anything.
pub(crate) fn shrink_by<T: Clone + PartialEq, Way>(
    inputs: Vec<T>,
    ways: &[Way],
    simplify: impl Fn(&Way, &[T]) -> Vec<T>,
    play: impl FnMut(&[T]) -> Trial,
) -> Vec<T> {
    let mut shrinker = Shrinker { inputs, play, refused: Vec::new(), has_given_up: false };
    loop {
        let before = shrinker.inputs.clone();
        let most = shrinker.run_ends().len().next_power_of_two();
        for runs in halves(most) {
            for way in ways {
                shrinker.each_stretch(runs, |shrinker, stretch| {
                    shrinker.tries(stretch.clone(), simplify(way, &shrinker.inputs[stretch]));
                });
            }
        }
        shrinker.each_stretch(1, Shrinker::shorten);
        if shrinker.inputs == before || shrinker.has_given_up {
            return shrinker.inputs;
        }
    }
}

fn halves(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(most), |size| Some(size / 2)).take_while(|&size| size > 0)
}

struct Shrinker<T, Play> {
    /// The simplest so far that show it.
    inputs: Vec<T>,
    play: Play,
    /// The replacements that have failed since those last changed.
    refused: Vec<(Range<usize>, Vec<T>)>,
    has_given_up: bool,
}

impl<T: Clone + PartialEq, Play: FnMut(&[T]) -> Trial> Shrinker<T, Play> {
    /// Where each run of equal ticks ends, after a 0.
    fn run_ends(&self) -> Vec<usize> {
        let ends = self.inputs.chunk_by(T::eq).scan(0, |end, run| {
            *end += run.len();
            Some(*end)
        });
        [0].into_iter().chain(ends).collect()
    }

    /// From the end, so that changing one moves none that is still to come, and each trial starts as the last did.
    fn each_stretch(&mut self, runs: usize, mut visit: impl FnMut(&mut Self, Range<usize>)) {
        let ends = self.run_ends();
        for first in (0..ends.len() - 1).step_by(runs).rev() {
            let stretch =
                ends[first]..ends[(first + runs).min(ends.len() - 1)].min(self.inputs.len());
            if !stretch.is_empty() && !self.has_given_up {
                visit(self, stretch);
            }
        }
    }

    /// Most runs can spare no tick, which one trial shows.
    fn shorten(&mut self, mut run: Range<usize>) {
        let cuts = halves(run.len().next_power_of_two() / 2);
        for (index, cut) in [1].into_iter().chain(cuts).enumerate() {
            run.end = run.end.min(self.inputs.len());
            if cut < run.len() && self.tries(run.end - cut..run.end, Vec::new()) {
                run.end -= cut;
            } else if index == 0 {
                return;
            }
        }
    }

    /// Puts some ticks in place of a stretch, if that still shows it.
    fn tries(&mut self, stretch: Range<usize>, part: Vec<T>) -> bool {
        let is_refused = self.refused.iter().any(|it| it.0 == stretch && it.1 == part);
        if part == self.inputs[stretch.clone()] || is_refused || self.has_given_up {
            return false;
        }
        let mut simpler =
            [&self.inputs[..stretch.start], &part, &self.inputs[stretch.end..]].concat();
        match (self.play)(&simpler) {
            Trial::Shown(count) => {
                simpler.truncate(count);
                (self.inputs, self.refused) = (simpler, Vec::new());
                return true;
            }
            Trial::NotShown => self.refused.push((stretch, part)),
            Trial::GiveUp => self.has_given_up = true,
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_and_bystanders_go_and_what_is_needed_stays() {
        let (bystander, actor) = (PlayerId(0), PlayerId(1));
        let noisy = (0..=900).map(|i| {
            let buttons = (i % 7) << 1 | u32::from(i == 900);
            let input = Input { buttons, axes: [1, i as i32 % 5 - 2, 0, 0] };
            Inputs { players: [(bystander, input), (actor, input)].into(), ..Inputs::default() }
        });
        // The actor's first button, pressed after turning by 500 or more.
        let play = |inputs: &[Inputs]| {
            let mut turned = 0;
            let at = inputs.iter().position(|tick| {
                let input = tick.players.get(&actor).copied().unwrap_or_default();
                turned += input.axes[0];
                turned >= 500 && input.buttons & 1 == 1
            });
            at.map_or(Trial::NotShown, |at| Trial::Shown(at + 1))
        };
        let shrunk = shrink(noisy.collect(), play);
        assert!(shrunk.len() <= 2 && play(&shrunk) == Trial::Shown(shrunk.len()), "{shrunk:?}");
        for (player, input) in shrunk.iter().flat_map(|tick| &tick.players) {
            assert!(*player == actor && input.buttons <= 1 && input.axes[1] == 0, "{shrunk:?}");
        }
    }
}
