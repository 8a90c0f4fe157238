//! Lamps, bounced light and the sky, indoors and in photos.

use std::path::Path;

use image::imageops::{FilterType, resize};
use image::{GenericImageView, RgbImage};
use tintype_render::{Quality, Size};

use crate::illusion::likeness;
use crate::pictures::sized_shot;
use crate::studio::{QUALITIES, Studio};
use crate::workshop::{Workshop, shared};

/// A turned hut with thin walls and a red floor, on open ground under a strong sun.
fn hut(lights: &str) -> String {
    format!(
        "sun.intensity = 3
        player.position = [0, 0, 90]
        light = [{lights}]
        object = [
            {{ box = [200, 1, 200], position = [0, -0.5, 0], color = '#fff' }},
            {{ name = 'hut', box = [7.9, 0.02, 7.9], rotation = [28, 0, 0], color = '#ff1010' }},
            {{ parent = 'hut', box = [8.1, 0.1, 8.1], position = [0, 3, 0], color = '#fff' }},
            {{ parent = 'hut', box = [8.1, 3, 0.1], position = [0, 1.5, 4], array = {{ count = 4, turn = 90, around = [0, 0, 0] }}, color = '#fff' }},
            {{ name = 'table', box = [1.6, 0.1, 1.6], position = [0, 1, 0], color = '#fff' }},
        ]"
    )
}

fn brightest(image: &RgbImage) -> u8 {
    image.iter().copied().max().unwrap()
}

#[test]
fn no_sky_or_sun_comes_into_a_sealed_room() {
    for quality in QUALITIES {
        let mut studio = Studio::new(quality);
        studio.set(&hut("{ position = [0, 2, 0], on = false }"));
        for target in [[9.0, 1.5, 2.0], [-9.0, 5.0, 3.0], [3.0, -2.0, -9.0], [-3.0, 1.5, 9.0]] {
            let image = studio.view([1.0, 1.6, 1.0], target);
            let mean =
                image.iter().map(|&value| f32::from(value)).sum::<f32>() / image.len() as f32;
            let is_exact = quality != Quality::Plain;
            assert!(
                mean < 6.0 && (!is_exact || brightest(&image) < 24),
                "{quality:?} {target:?}: {mean}, {}",
                brightest(&image)
            );
        }
        let outside = studio.color([-14.0, 1.6, -9.0], [0.0, 1.5, 0.0]);
        assert!(outside.min_element() > 140.0, "{quality:?} {outside}");
    }
}

#[test]
fn a_shut_door_keeps_the_day_out_also_in_a_photo() {
    let level = "bounce = true\nplayer.holds = 'instant'\ncamera = [{ name = 'instant' }]
        door = [{ name = 'door', position = [-1.1, 0, -2], size = [2.2, 3] }]
        object = [
            { box = [2.4, 0.2, 4.2], at = [[0, -0.1, 0], [0, 3, 0]] },
            { box = [0.2, 3, 4.2], at = [[-1.1, 1.5, 0], [1.1, 1.5, 0]] },
            { box = [2.4, 3, 0.2], position = [0, 1.5, 2] },
        ]";
    let shop = Workshop::new().with("level.toml", level);
    shop.record("a", "look 25 0\nmark shut\ntake\nlook 0 0\nuse\nwait 90\nlook 25 0\nmark open\nlook 180 0\nplace");
    let wall = |tick| {
        sized_shot(&shop, "vulkan", &format!("a.ttr --no-hud --size 64x36 --tick {tick}"))
            .get_pixel(24, 18)
            .0[2]
    };
    let [shut, open, placed] = ["shut", "open", "end"].map(wall);
    assert!(shut < 12 && open > 50 && placed < 12, "{shut} {open} {placed}");
}

#[test]
fn what_rides_a_platform_does_not_have_the_bounced_light_worked_out_again() {
    let level = "bounce = true
        platform = [{ name = 'raft', box = [2, 0.2, 2], position = [0, 0, -4], travel = [4, 0, 0] }]
        object = [{ box = [9, 1, 9], position = [0, -1, 0] }, { parent = 'raft', box = [1, 1, 1], position = [0, 1, 0] }]";
    let (mut yard, mut studio) = (
        crate::yard::Yard::of(level, Default::default(), |kernel| kernel),
        Studio::new(Quality::Plain),
    );
    let made = [0; 4].map(|_| {
        yard.play("wait 10").unwrap();
        let frame = tintype_render::Frame::new(
            yard.session.state(),
            yard.session.blobs(),
            tintype_services::game::FIRST_PLAYER,
        );
        studio.screen.draw(&frame, studio.size).unwrap();
        studio.screen.usage().allocations
    });
    assert_eq!(made[1], made[3]);
}

#[test]
fn a_lamp_throws_shadows_in_which_there_is_the_colour_of_the_floor() {
    for quality in QUALITIES {
        let mut studio = Studio::new(quality);
        studio.set(&hut("{ position = [0, 2.2, 0], watts = 100 }"));
        let [under, beside] = [0.0, 2.6].map(|x| studio.color([2.0, 0.6, 2.0], [x, 0.0, 0.0]).x);
        assert!(under > 30.0 && beside > under + 20.0, "{quality:?}: {under} {beside}");
        let underside = studio.color([0.5, 0.3, 0.5], [0.0, 0.95, 0.0]);
        assert!(underside.x > 40.0 && underside.x > 1.25 * underside.y, "{quality:?}: {underside}");
    }
}

const DARK: &str = "sun.intensity = 0\nsky = { zenith = '#000', horizon = '#000', ground = '#000' }\nplayer.position = [0, 0, 900]
    object = [{ box = [200, 1, 200], position = [0, -0.5, 0], color = '#fff' }]";

#[test]
fn a_lamp_is_as_bright_as_in_blender_and_a_spot_keeps_to_its_cone() {
    let mut studio = Studio::new(Quality::Fast);
    let lamp = |keys| {
        format!("{DARK}\nlight = [{{ position = [0, 2, 0], watts = 40, visible = false, {keys} }}]")
    };
    // 40 W / (4π · 2² m²) / π is 0.253, which is 138 in sRGB.
    let below = studio.set(&lamp("")).color([0.0, 1.0, 3.0], [0.0; 3]);
    assert!((below.x - 138.0).abs() < 4.0, "{below}");
    let brighter =
        studio.set(&format!("exposure = 1\n{}", lamp(""))).color([0.0, 1.0, 3.0], [0.0; 3]);
    assert!((brighter.x - 188.0).abs() < 4.0, "{brighter}");
    studio.set(&lamp("rotation = [0, -90, 0], cone = 60"));
    let [within, without] = [0.8, 1.4].map(|x| studio.color([0.0, 1.0, 3.0], [x, 0.0, 0.0]).x);
    assert!(within > 100.0 && without < 5.0, "{within} {without}");
}

#[test]
fn each_of_hundreds_of_lamps_lights_its_own_place_and_no_shadow_is_drawn_twice() {
    let mut studio = Studio::new(Quality::Fast);
    let grid = "[{ count = 20, step = [8, 0, 0] }, { count = 20, step = [0, 0, 8] }]";
    studio.set(&format!("{DARK}\nlight = [{{ position = [-80, 1, -80], watts = 20, range = 3, visible = false, array = {grid} }}]"));
    for [x, z] in [[-80.0, -80.0], [8.0, 16.0], [72.0, 72.0]] {
        let [lit, between] =
            [0.0, 4.0].map(|off| studio.color([x + 9.0, 9.0, z + 9.0], [x + off, 0.0, z + off]).x);
        assert!(lit > 150.0 && between < 12.0, "{x} {z}: {lit} {between}");
    }
    let draws =
        [0; 3].map(|_| (studio.view([0.0, 2.0, 3.0], [0.0; 3]), studio.screen.usage().draws).1);
    assert_eq!(draws[2] - draws[1], 1);
}

#[test]
fn a_sky_image_is_seen_and_lights_what_faces_it() {
    let mut studio = Studio::new(Quality::Fast);
    // Its middle is towards +X, and is far brighter than white.
    let sky = image::Rgb32FImage::from_fn(64, 32, |x, _| {
        if (24..40).contains(&x) { [4.0, 0.0, 0.0] } else { [0.0, 0.0, 0.3] }.into()
    });
    image::DynamicImage::from(sky).save(studio.shop.path("sky.hdr")).unwrap();
    for (turn, way) in [(0, [1.0, 0.0, 0.0]), (90, [0.0, 0.0, -1.0])] {
        studio.set(&format!("sky = {{ image = 'sky.hdr', turn = {turn} }}\nplayer.position = [0, 900, 0]\nobject = [{{ box = [2, 2, 2], color = '#fff' }}]"));
        let at = |far: f32| way.map(|x| x * far);
        let [sky, near, far] = [(at(3.0), at(9.0)), (at(3.0), [0.0; 3]), (at(-3.0), [0.0; 3])]
            .map(|(eye, target)| studio.color(eye, target));
        assert!(
            sky.x > 250.0 && near.x > 230.0 && far.x < 60.0 && far.z > 120.0,
            "{turn}: {sky} {near} {far}"
        );
    }
    studio.shop.write("sky.hdr", "junk");
    studio.shop.write("a.toml", "sky.image = 'sky.hdr'");
    studio.shop.ends(2, "check a.toml").tells(&["a.toml:1:13", "sky.hdr", "Radiance"]);
}

/// Both of what the camera saw and of the raised photo, the share that is as the world is once that is placed.
fn illusion(shop: &Workshop, aim: &str, is_upside_down: bool) -> [f32; 2] {
    let roll = if is_upside_down { 180 } else { 0 };
    shop.record("a", &format!("wait 40\nmark seen\ntake\nlook {aim}\nroll {roll}\nhold raise\nwait 1\nmark raised\nplace"));
    let framed = |tick| {
        sized_shot(shop, "vulkan", &format!("a.ttr --size 640x360 {tick}"))
            .view(162, 92, 316, 176)
            .to_image()
    };
    let [mut seen, raised, placed] =
        ["--tick seen --no-hud", "--tick raised", "--no-hud"].map(framed);
    if is_upside_down {
        image::imageops::rotate180_in_place(&mut seen);
    }
    [likeness(&seen, &placed), likeness(&raised, &placed)]
}

#[test]
fn a_photo_carries_the_lamps_that_are_in_it_and_those_that_are_not() {
    let level = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("services/mechanics/src/lamp/gallery/lamps.toml");
    let level = format!(
        "include = '{}'\nplayer.holds = 'instant'\ncamera = [{{ name = 'instant' }}]\nswitch = [{{ name = 'wall switch', on = true }}]",
        level.display()
    );
    let found = illusion(&Workshop::new().with("level.toml", level), "100 50", true);
    assert!(found.iter().all(|&share| share >= 0.98), "{found:?}");
}

/// The room, without the mesh that Blender's render hides and its export does not.
fn room() -> String {
    let keys = "player.holds = 'instant'\ncamera = [{ name = 'instant' }]\nobject = [{ name = 'WindowCutter', visible = false }]";
    format!("scene = '{}'\n{keys}", shared("blender/room.glb").display())
}

#[test]
#[cfg_attr(not(blender_room), ignore = "it needs ../shared/blender")]
fn the_illusion_holds_in_a_room_from_blender() {
    let shop = Workshop::new().with("level.toml", room());
    for (aim, is_upside_down) in [("170 0", false), ("60 40", true)] {
        let found = illusion(&shop, aim, is_upside_down);
        println!("{aim}: {found:?}");
        assert!(found.iter().all(|&share| share >= 0.98), "{aim}: {found:?}");
    }
}

#[test]
#[cfg_attr(not(blender_room), ignore = "it needs ../shared/blender")]
fn a_room_from_blender_is_lit_as_cycles_lights_it_at_every_quality() {
    let blocks = |image: &RgbImage| {
        Vec::from_iter(
            resize(image, 80, 45, FilterType::Triangle).iter().map(|&value| f32::from(value)),
        )
    };
    let mean = |values: &mut dyn Iterator<Item = f32>| values.sum::<f32>() / (80.0 * 45.0 * 3.0);
    let theirs = blocks(&image::open(shared("blender/room-cycles.jpg")).unwrap().into_rgb8());
    for quality in QUALITIES {
        let mut studio = Studio::new(quality);
        studio.size = Size { width: 320, height: 180 };
        let ours = blocks(&studio.set(&room()).view([0.0, 1.6, 4.5], [0.0, 1.6, 0.0]));
        let product = |a: &[f32], b: &[f32]| {
            mean(&mut a.iter().zip(b).map(|(a, b)| a * b))
                - mean(&mut a.iter().copied()) * mean(&mut b.iter().copied())
        };
        let correlation =
            product(&ours, &theirs) / (product(&ours, &ours) * product(&theirs, &theirs)).sqrt();
        let error = mean(&mut ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs()));
        assert!(correlation > 0.9 && error < 12.0, "{quality:?}: {correlation} {error}");
    }
}

#[test]
fn gl_lights_a_room_as_vulkan_does_and_the_hand_is_in_that_light() {
    let level = hut("{ position = [1, 2.2, 2], color = '#00f' }")
        .replace("[0, 0, 90]", "[0, 0.1, 3]\nplayer.holds = 'c'\ncamera = [{ name = 'c' }]");
    let shop = Workshop::new().with("level.toml", level);
    let [vulkan, gl] =
        ["vulkan", "gl"].map(|backend| sized_shot(&shop, backend, "level.toml --size 320x180"));
    assert!(likeness(&vulkan, &gl) > 0.97, "{}", likeness(&vulkan, &gl));
    let bare = sized_shot(&shop, "vulkan", "level.toml --size 320x180 --no-hud");
    let [held, floor] = [&vulkan, &bare].map(|image| image.get_pixel(255, 132).0);
    assert!(held[2] > floor[2].saturating_add(15) && held[0] < 40, "{held:?} {floor:?}");
}
