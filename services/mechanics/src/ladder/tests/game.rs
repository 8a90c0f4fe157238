//! Climbing in co-op.

use tintype_services::Key::{Forward, Jump, Use};

use crate::replicating::worst_prediction;

#[test]
fn getting_on_climbing_pushing_off_and_stepping_off_are_predicted() {
    let level = "ladder = [{ height = 3, position = [0, 0, -1.5] }]
        object = [{ box = [20, 1, 20], position = [0, -0.5, 0] }, { box = [4, 3, 4], position = [0, 1.5, -3.6] }]";
    let climb: &[(&[_], _)] = &[(&[], 5), (&[Use], 1), (&[Forward], 50)];
    let keys =
        [climb, &[(&[Jump], 1), (&[], 60), (&[Forward], 15)], climb, &[(&[Forward], 85)]].concat();
    let (worst, player) = worst_prediction(level, &keys);
    assert!(worst < 0.01 && player.grounded && player.position.y > 2.9, "{worst} {player:?}");
}
