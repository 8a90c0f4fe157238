//! The order in which simpler inputs are tried. It goes by runs of equal ticks, as a held key makes.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::Range;

/// With so few ticks, a trial is cheap enough to repeat after any change.
const FEW_TICKS: usize = 100;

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

/// Some ticks in place of a stretch that has no fewer.
struct Proposal<T> {
    stretch: Range<usize>,
    part: Vec<T>,
}

/// One that failed. What changes elsewhere seldom helps it, so it waits until a quarter of all the ticks have gone.
struct Refusal<T> {
    /// That of the first tick that it replaces.
    label: usize,
    proposal: Proposal<T>,
    of_ticks: usize,
}

pub(crate) struct Search<T, Play> {
    /// The simplest so far that show it.
    inputs: Vec<T>,
    /// For each of those, a number that stays with it as others go.
    labels: Vec<usize>,
    refused: Vec<Refusal<T>>,
    /// How many candidates `play` gets at once.
    width: usize,
    play: Play,
    has_given_up: bool,
}

impl<T: Clone + PartialEq, Play: FnMut(&[Vec<T>]) -> Vec<Trial>> Search<T, Play> {
    pub(crate) fn new(inputs: Vec<T>, width: NonZeroUsize, play: Play) -> Self {
        let labels = (0..inputs.len()).collect();
        Self { inputs, labels, refused: Vec::new(), width: width.get(), play, has_given_up: false }
    }

    /// Tries each way on ever fewer runs, and then shortens the runs, until none of that changes anything.
    pub(crate) fn run<Way>(
        mut self,
        ways: &[Way],
        simplify: impl Fn(&Way, &[T]) -> Vec<T>,
    ) -> Vec<T> {
        loop {
            let before = self.inputs.clone();
            for runs in halves(2 * self.stretches(1).len().next_power_of_two()) {
                // Removing comes first, and alone is worth every size.
                for way in ways.iter().take(if runs.ilog2() % 2 == 0 { ways.len() } else { 1 }) {
                    self.try_each(self.stretches(runs), |stretch| simplify(way, stretch));
                }
            }
            self.shorten();
            if self.inputs == before || self.has_given_up {
                return self.inputs;
            }
        }
    }

    /// Most runs can spare no tick, which one trial shows.
    fn shorten(&mut self) {
        let cut = |ticks: usize| {
            move |run: &[T]| run[if ticks < run.len() { ticks } else { 0 }..].to_vec()
        };
        let slack = self.try_each(self.stretches(1), cut(1));
        for ticks in halves(self.inputs.len().next_power_of_two()) {
            let mut runs = self.stretches(1);
            runs.retain(|run| slack.contains(&self.labels[run.end - 1]));
            self.try_each(runs, cut(ticks));
        }
    }

    /// Each of so many runs. They come from the end, so that changing one moves none that is still to come.
    fn stretches(&self, runs: usize) -> VecDeque<Range<usize>> {
        let (lengths, mut end) =
            (Vec::from_iter(self.inputs.chunk_by(T::eq).map(<[T]>::len)), self.inputs.len());
        let stretch = |lengths: &[usize]| {
            let start = end - lengths.iter().sum::<usize>();
            start..std::mem::replace(&mut end, start)
        };
        lengths.chunks(runs).rev().map(stretch).collect()
    }

    /// For each stretch that could be changed, it gives the label of the tick before the change.
    fn try_each(
        &mut self,
        mut stretches: VecDeque<Range<usize>>,
        change: impl Fn(&[T]) -> Vec<T>,
    ) -> Vec<usize> {
        let mut changed = Vec::new();
        while !self.has_given_up {
            let proposals = stretches
                .iter()
                .enumerate()
                .filter_map(|(index, it)| Some((index, self.proposal(it, &change)?)));
            let batch = Vec::from_iter(proposals.take(self.width));
            let mut candidates =
                Vec::from_iter(batch.iter().map(|(_, Proposal { stretch, part })| {
                    [&self.inputs[..stretch.start], part, &self.inputs[stretch.end..]].concat()
                }));
            if batch.is_empty() {
                break;
            }
            let (trials, mut done) = ((self.play)(&candidates), 0);
            for ((index, proposal), (place, trial)) in
                batch.into_iter().zip(trials.into_iter().enumerate())
            {
                let (Range { start, end }, of_ticks) =
                    (proposal.stretch.clone(), self.inputs.len());
                done = index + 1;
                match trial {
                    Trial::NotShown => {
                        self.refused.push(Refusal { label: self.labels[start], proposal, of_ticks })
                    }
                    Trial::GiveUp => self.has_given_up = true,
                    Trial::Shown(count) => {
                        changed.push(self.labels[start.saturating_sub(1)]);
                        self.labels.drain(start + proposal.part.len()..end);
                        self.refused.retain(|it| count > FEW_TICKS.max(it.of_ticks * 3 / 4));
                        self.inputs = candidates.swap_remove(place);
                        self.inputs.truncate(count);
                        // The rest were tried on inputs that are no more.
                        break;
                    }
                }
            }
            stretches.drain(..done);
        }
        changed
    }

    /// Without the ticks that it leaves as they are, one change is the same in whichever stretch it is found.
    fn proposal(
        &self,
        stretch: &Range<usize>,
        change: impl Fn(&[T]) -> Vec<T>,
    ) -> Option<Proposal<T>> {
        let old = self
            .inputs
            .get(stretch.start..stretch.end.min(self.inputs.len()))
            .filter(|it| !it.is_empty())?;
        let new = change(old);
        let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[same..], &new[same..]);
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let start = stretch.start + same;
        let (stretch, part) = (start..start + old.len() - same_end, &new[..new.len() - same_end]);
        let is_it = |Refusal { label, proposal, .. }: &Refusal<T>| {
            (*label, proposal.stretch.len()) == (self.labels[start], stretch.len())
                && proposal.part == part
        };
        (!stretch.is_empty() && !self.refused.iter().any(is_it))
            .then(|| Proposal { stretch, part: part.to_vec() })
    }
}

fn halves(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(most), |size| Some(size / 2)).take_while(|&size| size > 0)
}
