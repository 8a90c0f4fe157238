//! Peers that predict and go back.

use super::*;

#[test]
fn peers_are_compared_on_confirmed_frames_and_predictions_stay() {
    let folder = Folder::new();
    let (a, b) = (peer(&folder, "a", 12, 3, true), peer(&folder, "b", 30, 7, true));
    assert_eq!((a.timeline().confirmed().0, usual_diff(&a, &b).same), (11, true));
    assert_eq!(
        [read(&a, 3, "total"), read(&a, a.timeline().resolve("frame:3").unwrap().0, "total")],
        ["7", "3"]
    );
    assert_eq!(check_rollbacks(&a, &DiffOptions::default()).unwrap().fault, None);

    let forgetful = peer(&folder, "c", 30, 5, false);
    let found = usual_diff(&a, &forgetful);
    assert_eq!((found.kind, found.first.unwrap().frame.unwrap().0), (Some(DiffKind::State), 5));
    let fault = check_rollbacks(&forgetful, &DiffOptions::default()).unwrap().fault.unwrap();
    assert_eq!(
        fault.to_string(),
        "the rollback to frame 4 failed to restore (ticks 4 and 6)\n  steps: 4 in that frame, 5 after loading it"
    );
    let steps = FieldPath::parse("steps", forgetful.timeline().schema()).unwrap();
    assert_eq!(
        why(forgetful.timeline(), &steps, Tick(6), |_| {}).unwrap().unwrap().record.equals,
        Some(Tick(4))
    );
}
