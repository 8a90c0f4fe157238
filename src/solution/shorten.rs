//! Leaving out the steps that a solution does not need, and rounding its numbers.

use tintype_kernel::InnerPoint;
use tintype_services::Key;
use tintype_services::script::Step;

use super::{Rehearsal, rounded};

/// Each gives what may take the place of the steps from some point on, the shortest first.
type Pass = fn(&[Step]) -> Vec<Vec<Step>>;

/// What matters most comes first, since the budget may run out.
const PASSES: [Pass; 5] =
    [without_errands, without_deed, without_step, without_step, with_rounder_step];

/// `None` unless the steps solve the level. It stops trying when it has simulated so many ticks.
pub(crate) fn shorten(
    rehearsal: &mut Rehearsal,
    steps: Vec<Step>,
    budget_ticks: u64,
) -> Option<Vec<Step>> {
    let (start, end) = (rehearsal.start.clone(), rehearsal.ticks + budget_ticks);
    let mut steps = solving(rehearsal, &start, steps)?;
    for pass in PASSES {
        let (mut point, mut done) = (start.clone(), 0);
        while done < steps.len() && rehearsal.ticks < end {
            let is_same_length = |rest: &Vec<Step>| done + rest.len() == steps.len();
            let found =
                pass(&steps[done..]).into_iter().find_map(|rest| solving(rehearsal, &point, rest));
            let goes_on = found.as_ref().is_none_or(is_same_length);
            found.into_iter().for_each(|rest| _ = steps.splice(done.., rest));
            if goes_on {
                rehearsal.restore(&point)?;
                rehearsal.play(&steps[done])?;
                (point, done) = (rehearsal.save()?, done + 1);
            }
        }
    }
    Some(steps)
}

/// The steps up to the one that solves the level, if one does.
fn solving(
    rehearsal: &mut Rehearsal,
    from: &InnerPoint,
    mut steps: Vec<Step>,
) -> Option<Vec<Step>> {
    rehearsal.restore(from)?;
    for index in 0..steps.len() {
        rehearsal.play(&steps[index])?;
        if rehearsal.is_solved() {
            steps.truncate(index + 1);
            return Some(steps);
        }
    }
    None
}

fn is_deed(step: &Step) -> bool {
    matches!(
        step,
        Step::Use | Step::Take | Step::Place | Step::Roll(_) | Step::Press(Key::Drop | Key::Click)
    )
}

/// An errand is a walk, and the deed at its end. One may be the undoing of the one before.
fn without_errands(steps: &[Step]) -> Vec<Vec<Step>> {
    if !matches!(steps, [Step::WalkTo(_), Step::Look(_) | Step::Select(_), ..]) {
        return Vec::new();
    }
    let ends =
        (0..steps.len()).filter(|&at| is_deed(&steps[at]) && !matches!(steps[at], Step::Roll(_)));
    Vec::from_iter(ends.take(2)).into_iter().rev().map(|end| steps[end + 1..].into()).collect()
}

fn without_deed(steps: &[Step]) -> Vec<Vec<Step>> {
    Vec::from_iter(is_deed(&steps[0]).then(|| steps[1..].into()))
}

fn without_step(steps: &[Step]) -> Vec<Vec<Step>> {
    let is_walk =
        |step: &&Step| matches!(step, Step::WalkTo(_) | Step::Press(Key::Jump) | Step::Wait(_));
    let run = steps.iter().take_while(is_walk).count();
    let counts = (run > 2).then(|| run - 1).into_iter().chain((!is_deed(&steps[0])).then_some(1));
    counts.map(|count| steps[count..].into()).collect()
}

fn with_rounder_step(steps: &[Step]) -> Vec<Vec<Step>> {
    let rounder = |decimals| match steps[0] {
        Step::WalkTo(place) => Step::WalkTo(place.map(|x| rounded(x, decimals))),
        Step::Look(angles) => Step::Look(angles.map(|x| rounded(x, decimals - 1))),
        Step::Roll(degrees) => Step::Roll(rounded(degrees, 0)),
        ref other => other.clone(),
    };
    let changed = [0, 1].map(rounder).into_iter().take_while(|step| *step != steps[0]);
    changed.map(|step| [&[step], &steps[1..]].concat()).collect()
}
