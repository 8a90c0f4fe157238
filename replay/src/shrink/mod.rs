//! Shrinks the players' inputs to few and plain ones that still show something.

mod search;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use tintype_kernel::{Input, Inputs, PlayerId};

pub(crate) use search::Search;
pub use search::Trial;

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
pub fn shrink(inputs: Vec<Inputs>, mut play: impl FnMut(&[Inputs]) -> Trial) -> Vec<Inputs> {
    shrink_side_by_side(inputs, NonZeroUsize::MIN, |batch| vec![play(&batch[0])])
}

/// As [`shrink`], with the same result. `play` gets up to `width` candidates, which it may try at once.
pub fn shrink_side_by_side(
    inputs: Vec<Inputs>,
    width: NonZeroUsize,
    play: impl FnMut(&[Vec<Inputs>]) -> Vec<Trial>,
) -> Vec<Inputs> {
    let ways = Simplification::all(&inputs);
    Search::new(inputs, width, play).run(&ways, |way, stretch| way.apply(stretch))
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
        let shrunk = shrink(noisy.clone().collect(), play);
        let play_all = |batch: &[Vec<Inputs>]| batch.iter().map(|it| play(it)).collect();
        assert_eq!(shrink_side_by_side(noisy.collect(), 3.try_into().unwrap(), play_all), shrunk);
        assert!(shrunk.len() <= 2 && play(&shrunk) == Trial::Shown(shrunk.len()), "{shrunk:?}");
        for (player, input) in shrunk.iter().flat_map(|tick| &tick.players) {
            assert!(*player == actor && input.buttons <= 1 && input.axes[1] == 0, "{shrunk:?}");
        }
    }
}
