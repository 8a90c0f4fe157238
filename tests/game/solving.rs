//! The bot. No test depends on how fast it is: each stops at its first way, or searches a level that has none.

use serde_json::{Value, json};

use crate::workshop::Workshop;

const GAP: &str = r#"
object = [{ box = [6, 1, 14], position = [0, -0.5, 5] }, { box = [6, 1, 6], position = [0, -0.5, -10] }]
exit = [{ position = [0, 0, -12] }]
"#;

fn first_way(shop: &Workshop, level: &str) -> Value {
    let way = shop.json(&format!("solve {level} --seconds 600 --ways 1 -o ways"))[0].take();
    assert_eq!(
        shop.json(&format!("run {level} --script {}", way["script"].as_str().unwrap()))["solved"],
        true
    );
    way
}

#[test]
fn it_places_the_photo_that_helps_and_names_what_it_did_not_need() {
    let things = r#"
photo = [
    { name = "floor", position = [1, 1.3, 1], from = { eye = [0, 1.6, 0], target = [0, 1.6, 1], far = 10 } },
    { name = "sky", position = [-1, 1.3, 1], from = { eye = [0, 9, 0], target = [0, 19, 1], far = 2 } },
]
switch = [{ name = "lever", position = [2, 0, 9] }]
"#;
    let shop = Workshop::new().with("gap.toml", format!("{GAP}{things}"));
    let way = first_way(&shop, "gap.toml");
    assert_eq!(
        way["unneeded"],
        json!([{ "kind": "photo", "name": "sky" }, { "kind": "switch", "name": "lever" }])
    );
    assert!(shop.text("ways/gap-1.script").starts_with("# It takes 0 photos and places 1"));
    assert_eq!(first_way(&shop, "gap.toml")["script"], "ways/gap-2.script");
}

#[test]
fn it_carries_opens_jumps_and_uses_a_camera() {
    let locked = r#"
object = [{ box = [8, 1, 16], position = [0, -0.5, -4] }, { box = [8, 1, 4], position = [0, 0.5, -10] }]
exit = [{ position = [0, 1, -11], power = "dock" }]
battery = [{ position = [2, 0.3, 0] }]
socket = [{ name = "dock", position = [-2, 0, -4] }]
"#;
    let camera = format!(
        "player = {{ holds = 'instant' }}\ncamera = [{{ name = 'instant', far = 9 }}]{GAP}"
    );
    let shop = Workshop::new().with("locked.toml", locked).with("camera.toml", camera);
    assert_eq!(first_way(&shop, "locked.toml")["unneeded"], json!([]));
    assert_ne!(first_way(&shop, "camera.toml")["takes"], 0);
}

#[test]
fn with_no_way_its_status_is_1_and_with_no_exit_2() {
    let shop = Workshop::new().with("gap.toml", GAP).with("bare.toml", "");
    shop.ends(1, "solve gap.toml --seconds 1").tells(&["no way found"]);
    shop.ends(2, "solve bare.toml").tells(&["it has no exit"]);
    assert!(!shop.path("gap-ways").exists());
}

#[test]
fn it_waits_for_a_rule_that_does() {
    let shop = Workshop::new().with("bell.toml", r#"
object = [{ box = [8, 1, 16], position = [0, -0.5, -4] }, { name = "bell", sphere = 0.2, position = [2, 1, -2], prompt = "ring" }]
switch = [{ name = "far off", position = [50, 0, 0] }]
exit = [{ position = [0, 0, -8], power = "far off" }]
rule = [{ when = "used", of = "bell", then = [{ wait = 8 }, { turn_on = "far off" }] }]
"#);
    assert_eq!(first_way(&shop, "bell.toml")["unneeded"], json!([]));
}
