//! Conditions, and what `diff` is told to pass over.

use super::*;

#[test]
fn conditions_combine_calculate_and_go_through_collections() {
    let folder = Folder::new();
    let [start, next] = later(|arena| {
        (arena.balls[1].pos.y, arena.score[0], arena.phase) =
            (f64::NAN, 4, Phase::Round { number: 2 })
    });
    let recording = folder.with("a", &start, |recorder| {
        recorder.notes().note("goal", "by Ann");
        recorder.tick(&(), &next);
    });
    let (timeline, state) = (recording.timeline(), recording.at(Tick(1)).unwrap().state);
    let test = |text: &str| {
        Condition::parse(text, timeline.schema()).map(|it| it.test(Scene::at_end(timeline, &state)))
    };
    for (text, holds) in [
        ("score[0] == 4 and score[1] == 1", true),
        ("score[0] == 0 and score[1] == 0 or time < 1", true),
        ("score[0] == 0 and (score[1] == 0 or time < 1)", false),
        ("NOT score[0] == 0 && !(time > 1)", true),
        ("score[0] - score[1] * 2 == 2 and (score[0] - score[1]) * 2 == 6", true),
        ("score[0] / 8 == 0.5 and -score[0] % 3 == 2 and abs(balls[0].pos.y) == 1", true),
        ("seed + 1 == 18446744073709551615 and seed - 1 != seed and 1 < seed", true),
        (
            "score[0] > score[1] and balls[0].vel == balls[1].vel and length(balls[0].vel) > rules.top-speed",
            true,
        ),
        ("phase == round and phase.number == 2", true),
        ("(phase == Lobby) or players[left wing].team == red", true),
        ("players[ann].team == players[cy].team and players[ann].team != players[bo].team", true),
        ("players[ann].target == none", true),
        ("any(balls[*].pos.x > 20)", true),
        ("any balls[*].pos.x > 40 or all balls[*].pos.x > 0", true),
        ("all(balls[*].pos.x < 20)", false),
        ("any(balls[*].pos.x > 20 and balls[*].pos.y > -5)", false),
        ("all(balls[*].pos.x > 0 and any(players[*].team == balls[*].team))", true),
        ("any(balls[*].pos.x == 1 and all(balls[*].pos.x == 1))", false),
        (
            "count(balls[*].pos.x < 5) == 2 and count(balls) == 3 and count(players[bo].bag) == 2",
            true,
        ),
        ("count(players[*].bag[*].count == 9) == 5", true),
        (
            "nan(balls[1].pos.y) and nan(balls[1].pos) and any(nan(balls[*])) and not nan(balls[0])",
            true,
        ),
        ("changed(score) and changed(phase) and changed(balls[1]) and not changed(score[1])", true),
        ("score[0] == previous(score[0]) + 1", true),
        ("sent(goal) and sent(goal, \"ann\") and not sent(goal, bo) and not sent(foul)", true),
        ("not balls[7].pos.x > 0", false),
        ("not (balls[7].pos.x > 0 and time < 1)", false),
        ("balls[7].pos.x > 0 or time < 1", true),
        ("score[2] != 0", false),
        ("changed(balls) and not changed(players)", true),
        ("distance(balls[0].vel, [0, 8]) == 5 and distance(balls[0].pos, balls[0].pos) == 0", true),
        ("players[bo].charms[0] == gem and players[bo].charms[0].value == 6", true),
        ("players[bo].charms[1] == Shield and players[bo].charms[1].charges == 2", true),
        ("any(players[*].charms[*] == Coin)", true),
    ] {
        assert_eq!(test(text).map(|verdict| verdict.holds), Ok(holds), "{text}");
        let breach = Condition::parse(text, timeline.schema())
            .unwrap()
            .breach(Scene::at_end(timeline, &state));
        assert!(holds || text.starts_with("score[2]") || test(&breach).unwrap().holds, "{breach}");
    }
    assert_eq!(
        test("all(balls[*].pos.x < 20) or time > 1").unwrap().found,
        "balls[2].pos.x: 30; time: 0.30000000000000004"
    );
    for (text, cause) in [
        ("balls[*].pos.x > 1", "needs `any(…)`"),
        ("any(time > 1)", "need a `[*]`"),
        ("balls[0].pos > 1", "`balls[0].pos` is a struct: choose one of `.x`, `.y`"),
        ("balls[0].pos.z > 1", "has no field `pos.z`"),
        ("time == nan", "`nan(PATH)`"),
        ("time is nan", "`nan(PATH)`"),
        ("time changed", "`changed(PATH)`"),
        ("time > 1 time < 2", "join conditions"),
        ("time + phase > 1", "`phase` is not a number"),
        ("time == phase", "of another type"),
        ("time > tiem", "`tiem` is not a number"),
        ("time > 1)", "no bracket is open"),
        ("time > 1 and (", "it ends where"),
        ("changed(count(balls))", "`changed` takes a path"),
        ("distance(balls[0].vel) > 1", "takes two vectors"),
        ("distance(balls[0].vel, [1, up]) > 1", "is not a vector"),
        ("players.team == red", "name a row: `players[0].team`"),
        ("chnged(time)", "did you mean `changed`?"),
        ("pos.x > 1", "is a field of `balls`"),
        (&format!("{}time > 1", "(".repeat(100_000)), "at most 200 terms"),
    ] {
        let error = test(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:.40}: {error:.200}");
    }
    let slips = [
        "sent(gaol)",
        "any(players[*].team == bleu)",
        "time < 1 and players[anne] missing",
        "players[bo].charms[0] != Gum",
    ];
    let slips = slips.map(|text| Condition::parse(text, timeline.schema()).unwrap());
    assert_eq!(unseen_names(timeline, &slips).iter().filter(|name| name.is_slip).count(), 4);
    for text in ["changed(time)", "any(balls[*].team == players[*].team)"] {
        assert!(Condition::parse_for_play(text, timeline.schema()).is_err(), "{text}");
    }
    Condition::parse_for_play("any(players[*].bag[*].count > 1) or time > 1", timeline.schema())
        .unwrap();
}

#[test]
fn single_rows_and_fields_are_ignored_or_tolerated() {
    let folder = Folder::new();
    let moved = later(|arena| (arena.balls[0].pos.x, arena.balls[1].pos.x) = (1.001, 2.5));
    let (a, b) = (folder.of("a", &later(|_| {})), folder.of("b", &moved));
    let same = |ignored: &[&str], tolerances: &[(&str, f64)]| {
        let mut options = DiffOptions::default();
        options.ignored.extend(ignored.iter().map(|&name| name.into()));
        options.tolerances.extend(tolerances.iter().map(|&(name, by)| (name.into(), by)));
        diff(&a, &b, &options, |_| {}).unwrap().same
    };
    assert!(
        same(&["balls[0]", "balls[1].pos"], &[])
            && same(&["*.pos"], &[])
            && same(&["balls[*].pos.x"], &[])
    );
    assert!(!same(&["balls[1]"], &[]) && !same(&["balls.pos.y", "ball"], &[]));
    assert!(
        same(&["balls[1]"], &[("balls", 0.01)])
            && same(&[], &[("balls", 0.01), ("balls[1].pos", 1.0)])
    );
    assert!(!same(&[], &[("balls", 0.01), ("balls[0]", 1.0)]));
    let check = |name| DiffOptions::check_pattern(name, &[a.timeline().schema()]).is_ok();
    assert!(["rules", "players[bo].bag[1].count", "*.pos"].map(check) == [true; 3]);
    assert!(["ball", "balls[0].po", "balls.pos.z"].map(check) == [false; 3]);
}
