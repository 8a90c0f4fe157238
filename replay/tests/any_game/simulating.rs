//! The tools that need a step function.

use super::*;

#[test]
fn a_step_function_gives_verify_and_the_sync_test() {
    let folder = Folder::new();
    let (recording, game) =
        (peer(&folder, "a", 10, 3, true), Simulation::new(Tally::default, Tally::step));
    assert_eq!(
        (game.verify(&recording).unwrap(), game.inputs(&recording).unwrap()),
        (Verification::Same, vec![1; 10])
    );
    let changed = Simulation::new(Tally::default, |tally: &mut Tally, by: &i32| {
        tally.step(&(by + i32::from(tally.steps == 6)))
    });
    let Verification::Diverged(divergence) = changed.verify(&recording).unwrap() else {
        panic!("it is the same")
    };
    assert_eq!(divergence.to_string(), "frame 7 diverged\n  total: 7 against 8");
    let other = Simulation::new(Tally::default, |_: &mut Tally, _: &String| {});
    assert!(other.verify(&recording).unwrap_err().to_string().contains("not of this game's type"));

    let path = folder.path("sync");
    assert_eq!(game.sync_test(&path, &[1; 9], 3, Clone::clone, Clone::clone_from).unwrap(), None);
    let fault = game
        .sync_test(&path, &[1; 9], 3, |it| it.total, |it, total| it.total = *total)
        .unwrap()
        .unwrap();
    assert_eq!(
        (fault.kind, fault.changes[0].path()),
        (RollbackFaultKind::Unrestored, "steps".into())
    );
    let calls = std::cell::Cell::new(0);
    let impure = Simulation::new(Tally::default, |tally: &mut Tally, _: &i32| {
        tally.step(&(calls.replace(calls.get() + 1) / 4))
    });
    let fault =
        impure.sync_test(&path, &[1; 9], 3, Clone::clone, Clone::clone_from).unwrap().unwrap();
    assert_eq!(
        (fault.kind, fault.changes[0].path()),
        (RollbackFaultKind::Unrepeatable, "total".into())
    );
}

#[test]
fn minimizing_lets_go_of_the_buttons_that_do_not_matter() {
    type Pads = Vec<(bool, u8)>;
    let game = Simulation::new(|| 0, |jumps: &mut u32, pads: &Pads| *jumps += u32::from(pads[1].0));
    let noisy = Vec::from_iter((0..200u8).map(|tick| vec![(true, tick), (tick % 90 == 40, 7)]));
    assert_eq!(
        game.minimize(&noisy, |jumps| *jumps == 2),
        Some(vec![vec![(false, 0), (true, 0)]; 2])
    );
    assert_eq!(game.minimize(&noisy, |jumps| *jumps == 3), None);
}
