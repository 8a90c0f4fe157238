//! What is drawn, on Vulkan and on GL.

use image::{Rgb, RgbImage};
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_services::game::FIRST_PLAYER;

use crate::workshop::{Ended, Workshop, YARD};

fn shot(shop: &Workshop, backend: &str, arguments: &str) -> RgbImage {
    sized_shot(shop, backend, &format!("{arguments} --size 320x180"))
}

pub(crate) fn sized_shot(shop: &Workshop, backend: &str, arguments: &str) -> RgbImage {
    let mut command = shop.command(&format!("shot {arguments} -o shot.png"));
    let ended = Ended::from(command.env("WGPU_BACKEND", backend).output().unwrap());
    assert_eq!(ended.status, Some(0), "{}", ended.err);
    image::load_from_memory(&shop.read("shot.png")).unwrap().into_rgb8()
}

/// The share of pixels that differ visibly.
fn difference(a: &RgbImage, b: &RgbImage) -> f32 {
    let differ =
        |(a, b): &(&Rgb<u8>, &Rgb<u8>)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 24);
    a.pixels().zip(b.pixels()).filter(differ).count() as f32 / a.pixels().len() as f32
}

/// The box around the crate's pixels, as left, top, right and bottom.
fn red(image: &RgbImage) -> Option<[u32; 4]> {
    let pixels = image.enumerate_pixels().filter(|(.., Rgb([r, g, b]))| *r > 110 && *g.max(b) < 70);
    pixels
        .map(|(x, y, _)| [x, y, x, y])
        .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

fn photographed() -> Workshop {
    let shop = Workshop::new().with(
        "level.toml",
        YARD.replace("dynamic", "fixed").replace("[0, 1.5, -6]", "[1.5, 1.5, -6]"),
    );
    shop.record("a", "mark start\ntake\nlook 180 0\nwait 30\nmark turned\nroll 90\nhold raise\nwait 1\nmark raised\nplace\nmark placed\nrelease raise\nrewind to turned");
    shop
}

#[test]
fn vulkan_and_gl_draw_the_same() {
    let shop = photographed();
    for arguments in ["gap", "a.ttr --tick raised", "projection"] {
        let [vulkan, gl] = ["vulkan", "gl"].map(|backend| shot(&shop, backend, arguments));
        assert!(difference(&vulkan, &gl) < 0.01, "{arguments}");
        assert!(
            difference(&vulkan, &RgbImage::from_pixel(320, 180, *vulkan.get_pixel(160, 0))) > 0.3
        );
    }
}

#[test]
fn a_raised_photo_shows_what_will_appear_at_the_same_place_and_size() {
    let shop = photographed();
    let crate_in = |arguments| red(&shot(&shop, "vulkan", &format!("a.ttr --tick {arguments}")));
    assert_eq!(crate_in("raised --no-hud"), None);
    let (picture, world) = (crate_in("raised").unwrap(), crate_in("placed --no-hud").unwrap());
    assert!(picture.iter().zip(world).all(|(a, b)| a.abs_diff(b) <= 1), "{picture:?} {world:?}");
    // It was to the right, so after a quarter turn anticlockwise it is above.
    assert!(world[3] < 90 && world[0] < 160 && world[2] > 160, "{world:?}");
    assert_eq!(crate_in("end --no-hud"), None);
}

#[test]
fn the_keepsake_shows_what_was_made_wherever_its_player_goes_on_to() {
    let level = r##"
        player = { holds = "knife" }
        camera = [{ name = "knife", mode = "cut", only = "crate", cuts = false }]
        exit = [{ position = [0, 0, 3.8] }]
        object = [
            { box = [8, 1, 8], position = [0, -0.5, 0] },
            { name = "crate", box = [1, 1, 1], position = [0, 1.6, -4], color = "#d02010" },
        ]"##;
    let shop = Workshop::new().with("level.toml", level);
    shop.record("a", "take\nplace\nlook 180 0\nmark turned\nhold forward\nwait until solved\nwait 120\nmark falling\nwait 140\nexpect players[0].position.y < -50");
    let crate_in = |tick| red(&shot(&shop, "vulkan", &format!("a.ttr --tick {tick}")));
    assert_eq!(crate_in("turned --no-hud"), None);
    assert_eq!(crate_in("end").unwrap(), crate_in("falling").unwrap());
}

#[test]
fn a_projection_falls_on_the_wall_and_not_on_the_camera_in_hand() {
    let level = r##"
        player = { holds = "instant" }
        camera = [{ name = "instant" }]
        projection = [{ objects = "panel", eye = [0, 1.6, 6], target = [0, 1.6, 0], fov = 90 }]
        object = [
            { box = [30, 30, 1], position = [0, 0, -3] },
            { name = "panel", box = [30, 30, 0.1], position = [0, 0, 3], color = "#d02010" },
        ]"##;
    let picture = shot(&Workshop::new().with("level.toml", level), "vulkan", "level.toml");
    let is_red = |x, y| red(&image::imageops::crop_imm(&picture, x, y, 1, 1).to_image()).is_some();
    assert_eq!([is_red(200, 60), is_red(265, 145)], [true, false]);
}

#[test]
fn the_sun_throws_a_shadow_away_from_itself() {
    let shop =
        Workshop::new().with("level.toml", format!("sun = {{ yaw = 90, pitch = 30 }}\n{YARD}"));
    let from_above = shot(&shop, "gl", "level.toml --no-hud --eye 0,10,-6 --target 0,0,-6");
    // The crate floats 1.5 m up, so its shadow is 2.6 m to the right.
    let [lit, shaded] = [160 - 36, 160 + 36].map(|x| from_above.get_pixel(x, 90).0[0]);
    assert!(shaded + 40 < lit, "{shaded} {lit}");
}

#[test]
fn the_hud_has_legible_letters() {
    let titled = |name| {
        let shop = Workshop::new().with("level.toml", format!("name = \"{name}\"\n{YARD}"));
        shot(&shop, "vulkan", "level.toml")
    };
    assert!(difference(&titled("OOOO"), &titled("XXXX")) > 0.0);
}

#[test]
fn a_fixed_cameras_prompt_counts_its_film() {
    let with_film = |film| {
        let camera = format!(
            "camera = [{{ name = 'a', fixed = true, position = [0, 1.6, -1.5], film = {film} }}]"
        );
        let floor = "object = [{ box = [9, 1, 9], position = [0, -0.5, 0] }]";
        shot(
            &Workshop::new().with("level.toml", format!("{camera}\n{floor}")),
            "vulkan",
            "level.toml --tick 5",
        )
    };
    assert!(difference(&with_film(1), &with_film(8)) > 0.0);
}

#[test]
fn every_quality_draws_much_the_same_picture() {
    let yard = crate::yard::Yard::of(
        crate::illusion::STREET.replace("player =", "# ").as_str(),
        Default::default(),
        |kernel| kernel,
    );
    let frame = Frame::new(yard.session.state(), yard.session.blobs(), FIRST_PLAYER);
    let draw = |quality| {
        image::DynamicImage::from(
            Offscreen::new(quality)
                .unwrap()
                .draw(&frame, Size { width: 320, height: 180 })
                .unwrap(),
        )
        .into_rgb8()
    };
    let [top, fast, plain] = [Quality::Top, Quality::Fast, Quality::Plain].map(draw);
    let [of_fast, of_plain] = [&fast, &plain].map(|other| difference(&top, other));
    assert!(0.0 < of_fast && of_fast < of_plain && of_plain < 0.5, "{of_fast} {of_plain}");
}

const SMALL: Size = Size { width: 96, height: 54 };

#[test]
fn nothing_is_allocated_in_a_steady_frame() {
    let level = "player.holds = 'instant'
        camera = [{ name = 'instant' }, { name = 'tripod', fixed = true, position = [-1, 1.4, -2] }]
        mirror = [{ position = [2, 1.5, -5] }]
        projection = [{ objects = 'block', eye = [-3, 1.6, 0], target = [-3, 1, -6] }]
        object = [
            { box = [40, 1, 40], position = [0, -0.5, 0] },
            { name = 'block', box = [1, 1, 1], position = [-3, 1, -6] },
            { sphere = 0.4, body = 'dynamic', position = [-2, 3, -7] },
        ]";
    let mut yard = crate::yard::Yard::of(level, Default::default(), |kernel| kernel);
    let mut screen = Offscreen::new(Quality::Fast).unwrap();
    let made = [0; 8].map(|_| {
        yard.play("input raise yaw=100").unwrap();
        let mut frame = Frame::new(yard.session.state(), yard.session.blobs(), FIRST_PLAYER);
        frame.tier = None;
        screen.draw(&frame, SMALL).unwrap();
        screen.usage().allocations
    });
    assert!(made[3] > 0 && made[3] == made[7], "{made:?}");
}

#[test]
fn repeated_meshes_are_one_draw_and_what_is_behind_is_not_drawn() {
    let usage = |z: i32| {
        let level = format!(
            "object = [{{ box = [0.1, 0.1, 0.1], position = [-5, 1.6, {z}], array = {{ count = 500, step = [0.02, 0, 0] }} }}]"
        );
        let yard = crate::yard::Yard::of(&level, Default::default(), |kernel| kernel);
        let mut screen = Offscreen::new(Quality::Plain).unwrap();
        screen
            .draw(&Frame::new(yard.session.state(), yard.session.blobs(), FIRST_PLAYER), SMALL)
            .unwrap();
        [screen.usage().draws, screen.usage().instances]
    };
    assert_eq!([usage(-30), usage(30)], [[1, 500], [0, 0]]);
}
