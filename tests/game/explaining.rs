//! `why` across ticks, `diff` across levels, and conditions in scripts.

use serde_json::Value;

use crate::workshop::{Workshop, YARD};

/// The released levels, in the folder `levels`.
fn with_levels() -> Workshop {
    let (shop, levels) = (Workshop::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/levels"));
    assert!(shop.tool("cp").args(["-r", levels, "."]).status().unwrap().success());
    shop
}

/// Each earlier change's path, with the messages of its chain.
fn led_to(answer: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let chain =
            it["chain"].as_array().unwrap().iter().map(|link| link["message"].as_str().unwrap());
        format!("{}: {}", it["path"].as_str().unwrap(), Vec::from_iter(chain).join(" "))
    };
    answer["earlier"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn has_in_order(lines: &[String], starts: &[&str]) {
    let mut rest = lines.iter();
    assert!(starts.iter().all(|start| rest.any(|line| line.starts_with(start))), "{lines:#?}");
}

#[test]
fn why_goes_from_a_signal_to_the_melon_on_the_plate_the_cut_and_the_click() {
    let shop = Workshop::new();
    shop.ends(0, "run melon --solution -o a.ttr");
    has_in_order(
        &led_to(&shop.json("why a.ttr 'signals[left].on'")),
        &[
            "parts[left].on: read",
            "parts[left].bodies: contact",
            "objects[melon].position",
            "objects[melon].volume: reshape cut",
        ],
    );
    assert!(
        shop.ends(0, "why a.ttr 'signals[left].on'")
            .out
            .ends_with("that tick's input: input raise click\n")
    );
}

#[test]
fn why_goes_through_contacts_to_a_push_and_to_a_support_that_was_cut_away() {
    let shop = Workshop::new().with(
        "level.toml",
        r#"
        player = { holds = "knife" }
        camera = [{ name = "knife", mode = "cut", only = "post", cuts = false }]
        object = [
          { name = "floor", box = [40, 1, 40], position = [0, -0.5, 0] },
          { name = "near", box = [1, 1, 1], position = [0, 0.5, -3], body = "dynamic" },
          { name = "far", box = [1, 1, 1], position = [0, 0.5, -4.5], body = "dynamic" },
          { name = "post", box = [1, 1, 1], position = [0, 0.5, 8] },
          { name = "vase", box = [0.5, 0.5, 0.5], position = [0, 1.25, 8], body = "dynamic" },
        ]"#,
    );
    shop.record("a", "wait 200\nlook 180 0\ntake\nwait 90\nlook 0 0\nwalk forward 120\nwait 120\nexpect objects[far].position.z < -4.6 and objects[vase].position.y < 0.5");
    has_in_order(
        &led_to(&shop.json("why a.ttr 'objects[far].position'")),
        &["bodies[far].", "objects[near].position", "bodies[near]."],
    );
    assert!(
        led_to(&shop.json("why a.ttr 'objects[far].position'"))
            .iter()
            .any(|line| line.ends_with("walk input"))
    );
    has_in_order(
        &led_to(&shop.json("why a.ttr 'objects[vase].position'")),
        &["bodies[vase].", "objects[post]: released despawn cut"],
    );
}

#[test]
fn one_bush_added_to_a_level_is_one_change_and_one_line() {
    let shop = with_levels();
    let level = shop.text("levels/melon.toml");
    let changes = |text: String| {
        shop.write("levels/melon.toml", text.replace('\n', "\r\n"));
        shop.ends(0, "run levels/melon.toml --solution -o b.ttr");
        let diff = shop.ends(1, "diff a.ttr b.ttr --json").json();
        assert_eq!((&diff["kind"], &diff["spread"]), (&"level".into(), &Value::Array(Vec::new())));
        let fields = diff["first"]["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["field"].as_str().unwrap().to_owned());
        (Vec::from_iter(fields), diff["level_lines"].as_array().unwrap().len())
    };
    shop.ends(0, "run levels/melon.toml --solution -o a.ttr");
    let added = level
        .replace("object = [\n", "object = [\n    { like = \"bush\", position = [6, 0, 9] },\n");
    assert_eq!(changes(added.clone()), (vec!["id".into()], 1));
    let line = added.lines().position(|line| line.contains("[6, 0, 9]")).unwrap() + 1;
    let told = format!("+ line {line} of B: {{ like = \"bush\"");
    assert!(shop.ends(1, "diff a.ttr b.ttr").out.contains(&told));
    assert_eq!(
        changes(added.replace("[3.2, 0, -10.4]", "[3.5, 0, -10.4]")),
        (vec!["position".into(), "id".into()], 3)
    );
}

#[test]
fn objects_in_another_order_and_another_name_are_not_taken_for_other_objects() {
    let shop = Workshop::new();
    let (a, b) = (
        "{ box = [9, 1, 9], position = [0, -0.5, 0] }",
        "{ box = [1, 1, 1], position = [3, 0.5, 0] }",
    );
    for (name, text) in [
        ("a", format!("name = 'One'\nobject = [{a}, {b}]")),
        ("b", format!("name = 'One'\nobject = [{b}, {a}]")),
        ("c", format!("name = 'Two'\nobject = [{a}, {b}]")),
    ] {
        shop.write("level.toml", text);
        shop.record(name, "wait 3");
    }
    assert!(shop.ends(1, "diff a.ttr b.ttr").out.contains("all else is the same"));
    let changes = shop.ends(1, "diff a.ttr c.ttr --json").json()["first"]["changes"].clone();
    assert_eq!((changes.as_array().unwrap().len(), &changes[0]["field"]), (1, &"name".into()));
}

#[test]
fn a_table_or_a_slip_is_not_taken_for_something_else() {
    let shop = Workshop::new();
    shop.ends(0, "run melon --solution -o a.ttr");
    assert_ne!(shop.json("find a.ttr 'changed(players)'")["ticks"], 0);
    shop.ends(2, "find a.ttr 'players.yaw > 0'").tells(&["`players[0].yaw`"]);
    shop.ends(2, "find a.ttr 'objects[Melon] missing'").tells(&["did you mean `melon`?"]);
    shop.ends(0, "find a.ttr 'sent(contact, melon)'");
    shop.ends(0, "diff a.ttr a.ttr --ignore 'objects[melno]'").tells(&["did you mean `melon`?"]);
    let why = shop.json("why a.ttr solved");
    assert!(why["earlier"].as_array().unwrap().iter().all(|it| it["old"] != it["new"]));
    assert!(led_to(&why).iter().any(|line| line.starts_with("players[0].position")));
}

#[test]
fn diff_shows_the_messages_that_differ() {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record("a", "input raise\ninput raise");
    shop.record("b", "input raise\ninput raise click");
    let out = shop.ends(1, "diff a.ttr b.ttr").out;
    assert!(
        out.contains("its messages differ\n") && out.contains("of B: cut from photo in act"),
        "{out}"
    );
}

#[test]
fn scripts_expectations_and_levels_share_the_language() {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record(
        "a",
        "wait 5
         expect changed(objects[crate].position) and objects[crate].position.y < previous(objects[crate].position.y)
         wait until sent(impacts) or solved
         take
         expect all(not nan(objects[*].position)) and count(objects[*].body == dynamic) == count(photos)",
    );
    shop.ends(
        0,
        "verify a.ttr --expect 'changed(photos[0]) and (hands[0].item == photo or solved)'",
    );
    shop.ends(1, "verify a.ttr --expect 'changed(players[0].yaw)'");
    let soak =
        shop.ends(1, "soak level.toml --seed 1 --expect 'not changed(yaw) and not solved'").out;
    assert!(soak.contains("--until 'not (not changed(yaw) and not solved)'"), "{soak}");
    shop.write("b.toml", "mirror = [{ forbid_capture = 'changed(solved)' }]");
    shop.ends(2, "check b.toml").tells(&["only the present tick"]);
}
