//! Shrinks one player's inputs to few and plain ones that still show something.

use std::ops::Range;

use tintype_kernel::Input;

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
    Still(usize),
    Release(u32),
}

impl Simplification {
    fn apply(self, inputs: &[Input], stretch: Range<usize>) -> Vec<Input> {
        let mut part = inputs[stretch.clone()].to_vec();
        let moved = [0, 1, 2, 3]
            .map(|axis| part.iter().fold(0, |sum: i32, input| sum.wrapping_add(input.axes[axis])));
        match self {
            Self::Remove => part.clear(),
            Self::Collapse => part = vec![Input { axes: moved, ..part[0] }],
            Self::Gather => part
                .iter_mut()
                .zip([moved].into_iter().chain(std::iter::repeat([0; 4])))
                .for_each(|(input, axes)| input.axes = axes),
            Self::Still(axis) => part.iter_mut().for_each(|input| input.axes[axis] = 0),
            Self::Release(bit) => part.iter_mut().for_each(|input| input.buttons &= !(1 << bit)),
        }
        [&inputs[..stretch.start], &part, &inputs[stretch.end..]].concat()
    }
}

/// Shrinks inputs that show something at their end. `play` tries others from the start.
pub fn shrink(mut inputs: Vec<Input>, mut play: impl FnMut(&[Input]) -> Trial) -> Vec<Input> {
    use Simplification::{Collapse, Gather, Release, Remove, Still};
    let ways = Vec::from_iter(
        [Remove, Collapse, Gather]
            .into_iter()
            .chain((0..u32::BITS).map(Release))
            .chain((0..4).map(Still)),
    );
    loop {
        let before = inputs.clone();
        let sizes = std::iter::successors(Some(inputs.len().next_power_of_two()), |size| {
            (*size > 1).then_some(size / 2)
        });
        for (size, way) in sizes.flat_map(|size| ways.iter().map(move |&way| (size, way))) {
            // From the end, so that removing one stretch moves none that is still to be tried.
            for start in (0..inputs.len()).step_by(size).rev() {
                if start >= inputs.len() {
                    continue;
                }
                let simpler = way.apply(&inputs, start..inputs.len().min(start + size));
                match if simpler == inputs { Trial::NotShown } else { play(&simpler) } {
                    Trial::Shown(count) => inputs = simpler[..count.min(simpler.len())].to_vec(),
                    Trial::NotShown => {}
                    Trial::GiveUp => return inputs,
                }
            }
        }
        if inputs == before {
            return inputs;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_goes_and_what_is_needed_stays() {
        let noisy = (0..1000).map(|i| Input {
            buttons: (i % 7) << 1 | u32::from(i == 900),
            axes: [1, i as i32 % 5 - 2, 0, 0],
        });
        // The first button, pressed after turning by 500 or more.
        let play = |inputs: &[Input]| {
            let mut turned = 0;
            let at = inputs.iter().position(|input| {
                turned += input.axes[0];
                turned >= 500 && input.buttons & 1 == 1
            });
            at.map_or(Trial::NotShown, |at| Trial::Shown(at + 1))
        };
        let shrunk = shrink(noisy.take(901).collect(), play);
        assert!(shrunk.len() <= 2 && play(&shrunk) == Trial::Shown(shrunk.len()), "{shrunk:?}");
        assert!(shrunk.iter().all(|input| input.buttons <= 1 && input.axes[1] == 0), "{shrunk:?}");
    }
}
