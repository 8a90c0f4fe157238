//! Photos of photos double everything. What cannot be afforded is refused, and the player keeps the photo.

use tintype_kernel::PlayerId;
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_replay::SessionOptions;

use crate::limits::under;
use crate::workshop::Workshop;
use crate::yard::Yard;

/// Takes and places on one spot until that is refused, in two gigabytes of address space. Gives how many objects
/// there then are.
fn doubles_until_refused(shop: &Workshop, level: &str, script: &str) -> usize {
    shop.write("a.script", format!("{script}\n{}", "take\nplace\nwait 2\n".repeat(20)));
    let ended = under(shop, "-v 2000000", &format!("run {level} --script a.script -o a.ttr"));
    assert_eq!(ended.status, Some(1), "{ended:?}");
    ended.tells(&["no room"]);
    let tables = shop.json("dump a.ttr")["tables"].take();
    assert_eq!(tables["photos"].as_array().unwrap().len(), 1);
    tables["objects"].as_array().unwrap().len()
}

#[test]
fn copies_that_coincide_are_refused_long_before_the_object_limit() {
    for (things, expected) in [
        ("object = [{ tags = 'it', box = [1, 1, 1], position = [0, 1.5, -4] }]", 500..1100),
        (
            "object = [{ tags = 'it', box = [1, 1, 1], position = [0, 0.5, -4], body = 'dynamic' }]",
            100..2100,
        ),
        ("mirror = [{ tags = 'it', position = [0, 1.5, -4] }]", 17..35),
    ] {
        let level = format!(
            "player = {{ holds = 'instant' }}
            camera = [{{ name = 'instant', only = 'it', cuts = false }}]
            platform = [{{ box = [40, 1, 40], position = [0, -0.5, 0], travel = [0, 1, 0], running = false }}]
            {things}"
        );
        let count = doubles_until_refused(&Workshop::new().with("a.toml", level), "a.toml", "");
        assert!(expected.contains(&count), "{things}: {count}");
    }
}

#[test]
fn so_are_those_of_a_lit_path_in_the_campaign() {
    let fetch_lantern_and_camera =
        "walk to 0.2 4.6\nlook -48 -15\nuse\nwalk to 0 1\nwalk to 0 -8.2\nlook 0 -25\nwait 10\ndrop
        wait 20\nlook -62 -8\nuse\nlook 0 -45\nuse\nwalk to 0 1.1\nlook 0 -20\nwait 20";
    assert!(doubles_until_refused(&Workshop::new(), "lantern", fetch_lantern_and_camera) > 200);
}

#[test]
fn a_rule_that_spawns_for_ever_stops_when_the_world_is_full() {
    let level = "gate = [{ name = 'blink', kind = 'not', inputs = 'blink' }]
        rule = [{ when = 'on', of = 'blink', then = [{ spawn = 'post' }] }]
        object = [
            { box = [9, 1, 9], position = [0, -0.5, 0] },
            { name = 'post', template = true, box = [1, 1, 1], position = [3, 1, 3] },
        ]";
    let shop = Workshop::new().with("level.toml", level);
    shop.record("a", "wait 1600\nexpect count(objects) > 600\nexpect count(objects) < 750");
}

#[test]
fn photos_of_mirrors_are_not_each_drawn_in_every_mirror() {
    let level = "player = { holds = 'instant' }
        camera = [{ name = 'instant', cuts = false }]
        mirror = [{ position = [-1, 1.3, -5] }, { position = [1, 1.3, -5], rotation = [-60, 0, 0] }]
        object = [{ box = [40, 1, 40], position = [0, -0.5, 0], photographable = false }]";
    let mut yard = Yard::of(level, SessionOptions::default(), |kernel| kernel);
    yard.play(&"take\nplace\n".repeat(4)).unwrap();
    let mut offscreen = Offscreen::new(Quality::Plain).unwrap();
    let frame = Frame::new(yard.session.state(), yard.session.blobs(), PlayerId(0));
    offscreen.draw(&frame, Size { width: 96, height: 54 }).unwrap();
    // There are 32 mirrors, and each could have 13 views.
    assert!((8..32).contains(&offscreen.usage().captures), "{:?}", offscreen.usage());
}

#[test]
fn bodies_on_one_spot_come_to_life_a_few_at_a_time() {
    let crates = (0..30).map(|i| {
        format!(
            "{{ box = [1, 1, 1], body = 'dynamic', position = [{}, 0.6, {}] }},",
            f64::from(i % 6) / 20.0,
            f64::from(i / 6) / 20.0 - 9.0
        )
    });
    let level = format!(
        "object = [{} {{ box = [99, 1, 99], position = [0, -0.5, 0] }}]",
        String::from_iter(crates)
    );
    let shop = Workshop::new().with("level.toml", level).with(
        "a.script",
        "wait 1
         expect count(length(bodies[*].velocity) > 0) == 4
         wait 20
         rewind 10
         wait 400
         expect count(distance(objects[*].position, [0.1, 0.6, -8.9]) < 0.4) <= 1",
    );
    shop.ends(0, "run level.toml --script a.script --sync-test 2 -o a.ttr");
}
