//! A photo or a projection looks just like what it turns into.

use image::{GenericImageView, Rgb, RgbImage};

use crate::pictures::sized_shot;
use crate::workshop::Workshop;

const SIZE: [u32; 2] = [960, 540];

/// A street in a low sun. The tower is out of the frame, and throws its shadow into it.
pub(crate) const STREET: &str = r##"
sun = { yaw = 60, pitch = 30 }
player = { holds = "instant" }
object = [
    { name = "ground", box = [60, 1, 60], position = [0, -0.5, 0], color = "#c8b890" },
    { name = "wall", box = [24, 9, 1], position = [0, 4.5, -15], color = "#e0e0e0" },
    { name = "tower", box = [1, 12, 1], position = [-9, 6, -11] },
    { tags = "thing", box = [5, 4, 2], position = [-2.2, 2, -9], rotation = [20, 0, 0], color = "#c05030" },
    { tags = "thing", sphere = 2, position = [2.6, 2, -8], color = "#3070c0" },
    { tags = "thing", box = [9, 0.3, 3], position = [0, 0.15, -6], color = "#50a050" },
    { tags = "thing", box = [0.6, 0.6, 0.6], position = [0, 0.6, -5], color = "#e0c030", body = "dynamic" },
]
"##;

/// The part of a screenshot that a default lens covers.
fn frame(shop: &Workshop, backend: &str, arguments: &str, upright: bool) -> RgbImage {
    let focal_length = SIZE[1] as f32 / 2.0 / 0.65;
    let [long, short] =
        [1.0, 1.7778].map(|aspect| (2.0 * focal_length * 30f32.to_radians().tan() / aspect) as u32);
    let [width, height] = if upright { [short, long] } else { [long, short] };
    let image =
        sized_shot(shop, backend, &format!("a.ttr {arguments} --size {}x{}", SIZE[0], SIZE[1]));
    image.view((SIZE[0] - width) / 2, (SIZE[1] - height) / 2, width, height).to_image()
}

/// The share of pixels that are within 8/255.
pub(crate) fn likeness(a: &RgbImage, b: &RgbImage) -> f32 {
    let alike = a
        .pixels()
        .zip(b.pixels())
        .filter(|(a, b)| a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= 8));
    alike.count() as f32 / a.pixels().len() as f32
}

fn photo_likeness(level: &str, backend: &str, aim: &str) -> f32 {
    let shop = Workshop::new().with("level.toml", level);
    shop.record("a", &format!("wait 30\ntake\n{aim}\nhold raise\nwait 1\nmark raised\nplace"));
    let [raised, placed] = ["--tick raised", "--no-hud"]
        .map(|arguments| frame(&shop, backend, arguments, aim.contains("roll 90")));
    let likeness = likeness(&raised, &placed);
    println!("{backend}, {aim:?}: {likeness}");
    likeness
}

#[test]
fn a_placed_photo_is_its_picture_however_it_is_turned() {
    let level = |camera: &str| format!("camera = [{{ name = 'instant', {camera} }}]\n{STREET}");
    for (camera, backend, aim) in [
        ("", "vulkan", "look 0 0"),
        ("", "vulkan", "look -120 0"),
        ("", "gl", "look -120 25\nroll 90"),
        ("near = 7, far = 12", "vulkan", "look 20 30\nroll 90"),
        ("far = 14.8", "vulkan", "look 10 -60"),
        ("filter = ['toon', 'sepia']", "vulkan", "look 90 10"),
        ("cuts = false, only = 'thing'", "vulkan", "look 25 -5"),
        ("filter = 'watercolor'", "vulkan", "look 90 10"),
        ("filter = 'crayon'", "gl", "look 90 10"),
    ] {
        assert!(photo_likeness(&level(camera), backend, aim) >= 0.98, "{camera} {aim}");
    }
}

#[test]
fn a_viewfinder_ends_where_its_photo_will() {
    let floor_pixels = |far: u32| {
        let floor =
            "object = [{ box = [300, 1, 300], position = [0, -0.5, 0], color = '#c03020' }]";
        let camera = format!("camera = [{{ name = 'instant', far = {far}, cuts = false }}]");
        let level = format!("player = {{ holds = 'instant' }}\n{camera}\n{floor}");
        let shop = Workshop::new().with("level.toml", level);
        shop.record("a", "hold raise\nwait 40");
        let is_floor = |Rgb([red, _, blue]): &&Rgb<u8>| *red / 2 > *blue;
        frame(&shop, "vulkan", "", false).pixels().filter(is_floor).count() as f32
    };
    // The floor comes into the frame at 4.9 m, so it fills 1 - 4.9 / far of the lower half.
    assert!((0.55..0.62).contains(&(floor_pixels(7) / floor_pixels(10))));
}

#[test]
fn with_its_copy_hidden_a_placed_photo_is_unlike_its_picture() {
    // The picture shows the originals, and their stand-ins are specks. So this also measures how much
    // of the frame is geometry.
    let hidden = STREET
        .replace("{ name", "{ stand_in = 'speck', name")
        .replace("{ tags", "{ stand_in = 'speck', tags");
    let hidden = hidden.replace("object = [", "rules = { picture = 'original' }\nobject = [{ name = 'speck', sphere = 0.001, visible = false },");
    assert!(
        photo_likeness(
            &format!("camera = [{{ name = 'instant' }}]\n{hidden}"),
            "vulkan",
            "look -120 0"
        ) < 0.5
    );
}

fn projection_likeness(backend: &str, settings: &str) -> f32 {
    let level = format!(
        "camera = [{{ name = 'instant' }}]\nprojection = [{{ objects = 'thing', eye = [0, 1.6, 1], target = [0, 1.6, 0], {settings} }}]\n{STREET}"
    );
    let shop = Workshop::new().with("level.toml", level);
    shop.record("a", "walk back 15");
    let view = "--no-hud --eye 0,1.6,1 --target 0,1.6,0";
    let image = frame(&shop, backend, &format!("--tick 0 {view}"), false);
    shop.write("level.toml", format!("camera = [{{ name = 'instant' }}]\n{STREET}"));
    if !settings.contains("cuts") {
        shop.record("a", "");
    }
    let likeness = likeness(&image, &frame(&shop, backend, view, false));
    println!("{backend}, {settings:?}: {likeness}");
    likeness
}

#[test]
fn from_its_viewpoint_a_projection_is_its_objects() {
    for (backend, settings) in [
        ("vulkan", ""),
        ("gl", ""),
        ("vulkan", "shows = 'everything'"),
        ("vulkan", "cuts = true, far = 15.8"),
    ] {
        assert!(projection_likeness(backend, settings) >= 0.98, "{settings}");
    }
    assert!(projection_likeness("vulkan", "on = false") < 0.5);
}

#[test]
fn an_image_lands_on_the_first_surface_and_no_other() {
    let level = "projection = [{ objects = 'ball', eye = [0, 1.6, 0], target = [0, 1.6, -1] }]
        object = [{ name = 'ball', sphere = 1, position = [0, 1.6, -5], color = '#ff0000' },
            { box = [9, 9, 0.2], position = [0, 1.6, -8] }, { box = [9, 9, 0.2], position = [0, 1.6, -12] }]";
    let shop =
        Workshop::new().with("level.toml", format!("player = {{ position = [5, 0, 5] }}\n{level}"));
    let is_red = |eye: f32, target: f32| {
        let view =
            format!("level.toml --no-hud --size 64x36 --eye 0,1.6,{eye} --target 0,1.6,{target}");
        let [r, g, _] = sized_shot(&shop, "vulkan", &view).get_pixel(32, 18).0;
        r / 2 > g
    };
    assert_eq!(
        [is_red(-7.0, -8.0), is_red(-10.0, -8.0), is_red(-10.0, -12.0)],
        [true, false, false]
    );
}

#[test]
fn a_fixed_cameras_screen_is_in_the_viewfinder_and_in_the_photo() {
    // It stands close before the player, and sees only what their own camera does not.
    let level = "player = { holds = 'instant' }
        camera = [
            { name = 'instant', only = 'booth', cuts = false },
            { name = 'booth', fixed = true, position = [0, 1.6, -1.3], far = 9 },
        ]
        object = [
            { box = [9, 1, 9], position = [0, -0.5, 0] },
            { box = [3, 3, 0.1], position = [0, 1.6, -3], color = '#ff00ff' },
        ]";
    let shop = Workshop::new().with("level.toml", level);
    shop.record("a", "look 0 0\nmark seen\nhold raise\nwait 20\nmark aimed\nrelease raise\ntake\nlook 180 0\nhold raise\nwait 20");
    let share = |arguments| {
        let image = frame(&shop, "vulkan", arguments, false);
        let is_magenta = |pixel: &&image::Rgb<u8>| pixel[0].min(pixel[2]) / 2 > pixel[1];
        image.pixels().filter(is_magenta).count() as f32 / image.pixels().len() as f32
    };
    let [aimed, raised] = ["--tick aimed", "--tick end"].map(share);
    assert!(raised > 0.02 && (aimed / raised - 1.0).abs() < 0.1, "{aimed} {raised}");
}

#[test]
fn a_placed_photo_keeps_its_shadows_however_many_follow() {
    let level = format!("camera = [{{ name = 'instant' }}, {{ name = 'picker', only = 'pebble', cuts = false }}]\n{STREET}")
        .replace("holds = \"instant\"", "holds = ['instant', 'picker']")
        .replace("object = [", "object = [{ name = 'pebble', sphere = 0.01, position = [0, 1.6, 3] },");
    let shop = Workshop::new().with("level.toml", level);
    let pebble = |yaw| format!("select picker\nlook 180 0\ntake\nlook {yaw} 0\nplace\n");
    let pebbles = String::from_iter((80..100).map(pebble));
    shop.record("a", &format!("wait 30\ntake\nlook 90 0\nplace\nmark first\n{pebbles}look 90 0"));
    let [first, last] =
        ["--tick first --no-hud", "--no-hud"].map(|tick| frame(&shop, "vulkan", tick, false));
    assert!(likeness(&first, &last) > 0.99);
}
