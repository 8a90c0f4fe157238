//! What mirrors, portals, filter doors and their glass show.

use image::imageops::flip_horizontal;
use image::{GenericImageView, RgbImage};
use tintype_kernel::Tick;
use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_replay::SessionOptions;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::player::Player;

use crate::illusion::{STREET, likeness};
use crate::pictures::sized_shot;
use crate::workshop::Workshop;
use crate::yard::Yard;

fn street(more: &str) -> String {
    format!("camera = [{{ name = 'instant' }}]\n{more}\n{STREET}")
}

/// The part of a view that the glass of these tests covers.
fn middle(shop: &Workshop, backend: &str, view: &str) -> RgbImage {
    sized_shot(shop, backend, &format!("level.toml --no-hud --size 960x540 {view}"))
        .view(280, 120, 400, 300)
        .to_image()
}

#[test]
fn a_mirror_matches_a_direct_view_from_the_reflected_eye() {
    let glass = "mirror = [{ position = [0, 4, 2], rotation = [180, 0, 0], size = [12, 8], frame = 0, hides = 'player', visible = VISIBLE }]";
    // The sun is in front of the mirror, so its shadow falls where it cannot see.
    let [with, without] = ["true", "false"].map(|visible| {
        Workshop::new().with("level.toml", street(&glass.replace("VISIBLE", visible)))
    });
    for backend in ["vulkan", "gl"] {
        let reflected = middle(&with, backend, "--eye 1,2.5,-1 --target 0,2.2,2");
        let direct = flip_horizontal(&middle(&without, backend, "--eye 1,2.5,5 --target 0,2.2,2"));
        println!("mirror on {backend}: {}", likeness(&reflected, &direct));
        assert!(
            likeness(&reflected, &direct) >= 0.98
                && likeness(&reflected, &flip_horizontal(&direct)) < 0.8
        );
    }
}

#[test]
fn a_portal_matches_a_direct_view_and_nothing_behind_its_exit_is_in_the_way() {
    let portals = "portal = [{ name = 'in', position = [500, 4, 0], rotation = [90, 0, 0], size = [12, 8], to = 'out', hides = 'player' },
        { name = 'out', position = [0, 4, 2], rotation = [180, 0, 0], size = [12, 8], frame = 0 }]";
    let behind = "object = [{ box = [12, 8, 1], position = [0, 4, 2.5] }, { sphere = 1, position = [0, 2, 4] },";
    let with = Workshop::new().with("level.toml", street(portals).replace("object = [", behind));
    let without = Workshop::new().with("level.toml", street(""));
    for backend in ["vulkan", "gl"] {
        let through = middle(&with, backend, "--eye 503,2.5,-1 --target 500,2.2,0");
        let direct = middle(&without, backend, "--eye 1,2.5,5 --target 0,2.2,2");
        println!("portal on {backend}: {}", likeness(&through, &direct));
        assert!(likeness(&through, &direct) >= 0.98);
    }
}

/// A level in this process, and its pictures.
struct Studio {
    yard: Yard,
    screen: Offscreen,
}

impl Studio {
    fn new(level: &str) -> Self {
        Self {
            yard: Yard::of(level, SessionOptions::default(), |kernel| kernel),
            screen: Offscreen::new(Quality::Fast).unwrap(),
        }
    }

    fn after(&mut self, script: &str) -> RgbImage {
        self.yard.play(script).unwrap();
        self.draw(|_| {})
    }

    fn draw(&mut self, adjust: impl Fn(&mut Frame)) -> RgbImage {
        let (session, last) = (&self.yard.session, self.yard.session.timeline().last());
        let past = tintype_services::surface::Past::gather(
            session.timeline(),
            last,
            session.state(),
            |state| state,
        );
        let previous = session.timeline().at(Tick(last.0.saturating_sub(1))).unwrap().state;
        let mut frame = Frame::new(session.state(), session.blobs(), FIRST_PLAYER);
        (frame.hud, frame.past, frame.previous) = (false, Some(&past), &previous);
        adjust(&mut frame);
        image::DynamicImage::from(
            self.screen.draw(&frame, Size { width: 320, height: 180 }).unwrap(),
        )
        .into_rgb8()
    }
}

/// How many pixels are strongly red, green and blue.
fn colours(image: &RgbImage) -> [usize; 3] {
    [0, 1, 2].map(|own| {
        image
            .pixels()
            .filter(|pixel| {
                (0..3).all(|other| other == own || pixel[own] / 2 > pixel[other].max(20))
            })
            .count()
    })
}

const GREY: &str = "sky = { zenith = '#888', horizon = '#888', ground = '#888' }";
const FLOOR: &str = "{ box = [200, 1, 200], position = [0, -0.5, 0], color = '#888' }";

#[test]
fn no_frame_flashes_on_a_slow_or_sideways_crossing() {
    // Behind the one portal all is red, and behind the other green. Neither may ever be seen.
    let level = format!(
        "{GREY}\nportal = [{{ name = 'a', position = [0, 3, -0.3], size = [400, 60], frame = 0, to = 'b' }}, {{ name = 'b', position = [0, 3, 50], rotation = [180, 0, 0], size = [400, 60], frame = 0 }}]
        object = [{FLOOR}, {{ box = [60, 9, 1], position = [0, 3, -0.8], color = '#f00' }}, {{ box = [60, 9, 1], position = [0, 3, 50.5], color = '#0f0' }}]"
    );
    let level = level
        .replace("to = 'b'", "to = 'b', hides = 'player'")
        .replace("frame = 0 }]", "frame = 0, hides = 'player' }]");
    for (yaw, key, ticks) in
        [(0, "forward", 8), (90, "right", 8), (180, "back", 8), (87, "forward", 100)]
    {
        let mut studio = Studio::new(&level);
        studio.yard.play(&format!("look {yaw} 0")).unwrap();
        for _ in 0..ticks {
            studio.yard.play(&format!("walk {key} 1")).unwrap();
            for blend in [0.3, 1.0] {
                assert_eq!(
                    colours(&studio.draw(|frame| frame.blend = blend)),
                    [0; 3],
                    "{yaw} {:?}",
                    studio.yard.session.state().get::<Player>(FIRST_PLAYER.into())
                );
            }
        }
        studio.yard.play("expect players[0].crossings == 1").unwrap();
    }
}

#[test]
fn a_thing_halfway_through_shows_on_both_sides_and_not_behind() {
    let mut studio = Studio::new(&format!(
        "{GREY}\nportal = [{{ name = 'a', position = [-3, 1.3, -5], rotation = [-90, 0, 0], to = 'b', shows = 'player' }}, {{ name = 'b', position = [3, 1.3, -5], rotation = [90, 0, 0], shows = 'player' }}]
        object = [{FLOOR}, {{ box = [3, 1, 1], position = [-3.1, 0.5, -5], color = '#f00', body = 'dynamic' }}]"
    ));
    let image = studio.after("");
    let [left, between, right] = [(0, 72), (82, 156), (248, 72)]
        .map(|(x, width)| colours(&image.view(x, 0, width, 180).to_image())[0]);
    assert!(left > 500 && right > 500 && between < 200, "{left} {between} {right}");
}

#[test]
fn facing_portals_recur_to_their_depth() {
    let bodies = |depth| {
        let mut studio = Studio::new(&format!(
            "{GREY}\nportal = [{{ name = 'a', position = [0, 2, -1.5], size = [9, 4], to = 'b', depth = {depth} }}, {{ name = 'b', position = [0, 2, 0.5], rotation = [180, 0, 0], size = [9, 4] }}]\nobject = [{FLOOR}]"
        ));
        studio.after("");
        studio.screen.usage().captures
    };
    assert_eq!([1, 2, 5].map(bodies), [1, 2, 5]);
}

#[test]
fn a_mirror_shows_the_body_and_obeys_its_lists() {
    let seen = |lists: &str| {
        let level = format!(
            "{GREY}\nmirror = [{{ position = [0, 1.5, -2], size = [5, 3], color = '#888', {lists} }}]\nobject = [{FLOOR},
            {{ name = 'bush', sphere = 0.5, position = [1.5, 1, 1], color = '#0f0' }}, {{ tags = 'spirit', sphere = 0.5, position = [-1, 1.5, -1], color = '#00f', visible = false }}]"
        );
        // The player's coat is red.
        colours(&Studio::new(&level).after("")).map(|count| count > 150)
    };
    assert_eq!(seen("depth = 1"), [true, true, false]);
    assert_eq!(seen("hides = ['player', 'bush'], reveals = 'spirit'"), [false, false, true]);
    assert_eq!(seen("shows = 'bush'"), [false, true, false]);
    for off in ["active = false", "destroyed = true"] {
        assert_eq!(seen(off), [false; 3]);
    }
}

#[test]
fn a_delayed_mirror_shows_what_a_plain_one_showed_then() {
    let studio = |delay| {
        Studio::new(&format!(
            "mirror = [{{ position = [0, 1.5, -2], size = [9, 5], delay_ticks = {delay} }}]\nobject = [{FLOOR}, {{ sphere = 0.7, position = [1.5, 5, 1], color = '#0f0', body = 'dynamic' }}]"
        ))
    };
    let (mut plain, mut late) = (studio(0), studio(20));
    let (then, now, shown) =
        (plain.after("wait 35"), plain.after("wait 20"), late.after("wait 55"));
    let green = |image: &RgbImage| {
        image.enumerate_pixels().find(|(.., pixel)| pixel[1] / 2 > pixel[0]).map(|(x, y, _)| [x, y])
    };
    assert!(green(&shown) == green(&then) && green(&shown) != green(&now) && green(&now).is_some());
}

#[test]
fn a_filter_door_shows_the_world_as_it_will_be() {
    let level = |player, door| {
        format!(
            "player = {{ {player} }}\nfilter_door = [{door}]\nobject = [{FLOOR}, {{ tags = 'day', box = [2, 2, 2], position = [-2, 1, -6] }}, {{ tags = 'night', sphere = 1, position = [2, 1, -6] }}]"
        )
    };
    let through = Studio::new(&level(
        "absent = 'night'",
        "{ position = [0, 1.6, -0.5], size = [9, 9], filter = 'invert', absent = 'day' }",
    ))
    .after("");
    let [before, after] = ["absent = 'night'", "absent = 'day', filter = 'invert'"]
        .map(|player| likeness(&through, &Studio::new(&level(player, "")).after("")));
    assert!(after >= 0.98 && before < 0.5, "{after} {before}");
}

#[test]
fn every_stage_of_the_material_shows_per_surface_and_level_wide() {
    let picture = |own: &str, top: &str| {
        Studio::new(&format!("{top}\nmirror = [{{ position = [0, 1.6, -1.5], size = [3, 2], {own} }}]\nobject = [{FLOOR}]")).after("wait 70")
    };
    let (clean, steamy) = (picture("preset = 'clean'", ""), picture("steam = 0.5", ""));
    for key in ["condensation", "breathing", "fresnel", "dirt", "age", "steam", "darkness"] {
        assert!(likeness(&picture(&format!("{key} = 1"), ""), &clean) < 0.995, "{key}");
    }
    for more in ["glow = 1", "writing = 'HELLO'"] {
        assert!(likeness(&picture(&format!("steam = 0.5, {more}"), ""), &steamy) < 0.995, "{more}");
        assert_eq!(picture(more, ""), clean, "{more} needs steam");
    }
    assert_eq!(picture("steam = 0.25", "glass = { steam = 0.25 }"), steamy);
    assert_eq!(picture("preset = 'mine'", "profile = [{ name = 'mine', steam = 0.5 }]"), steamy);
}

#[test]
fn a_wrong_reflection_fades_in_while_one_stares() {
    let mut studio = Studio::new(&format!(
        "{GREY}\nmirror = [{{ position = [0, 1.5, -2], size = [5, 3], haunt = {{ reveals = 'ghost', after = 0.5, fade = 1 }} }}]
        object = [{FLOOR}, {{ name = 'ghost', sphere = 0.5, position = [1, 1.6, 0], color = '#0f0', visible = false }}]"
    ));
    let greenness =
        ["wait 30", "wait 30", "wait 30", "look 180 0\nwait 60\nlook 0 0"].map(|script| {
            let [red, green, _] = studio.after(script).get_pixel(194, 90).0;
            i32::from(green) - i32::from(red)
        });
    assert!(
        greenness[0] < 9
            && greenness[1] > 40
            && greenness[2] > greenness[1] + 40
            && greenness[3] < 9,
        "{greenness:?}"
    );
}

#[test]
fn a_photos_picture_keeps_what_the_surfaces_showed() {
    let surfaces = [
        "mirror = [{ position = [0, 1.6, -3], size = [2.6, 1.4] }]",
        "portal = [{ name = 'a', position = [0, 1.6, -3], size = [2.6, 1.4], to = 'b' }, { name = 'b', position = [0, 1.6, -4] }]",
        "monitor = [{ position = [0, 1.6, -3], size = [2.6, 1.4], camera = 'cctv' }]",
    ];
    for surface in surfaces {
        let shop = Workshop::new().with(
            "level.toml",
            format!(
                "player = {{ holds = 'instant' }}\ncamera = [{{ name = 'instant' }}, {{ name = 'cctv', fixed = true, position = [5, 2, 0], rotation = [140, 0, 0] }}]\n{surface}
                object = [{FLOOR}, {{ sphere = 1, position = [1.5, 2.5, 4], velocity = [6, 0, 0], color = '#0f0', body = 'dynamic' }}]"
            ),
        );
        shop.record(
            "a",
            "wait 2\ntake\nmark taken\nwait 120\nmark later\nlook 90 0\nhold raise\nwait 1",
        );
        let glass = |arguments| {
            sized_shot(&shop, "vulkan", &format!("a.ttr --size 640x360 {arguments}"))
                .view(210, 125, 220, 110)
                .to_image()
        };
        let (picture, then, later) =
            (glass(""), glass("--tick taken --no-hud"), glass("--tick later --no-hud"));
        assert!(
            likeness(&picture, &then) >= 0.96
                && colours(&picture)[1] > 200
                && colours(&later)[1] == 0,
            "{surface}: {}",
            likeness(&picture, &then)
        );
    }
}

#[test]
fn check_names_what_a_surface_lacks() {
    let level = "portal = [{ name = 'lonely' },\n{ name = 'p', to = 'crate' },\n{ name = 'q', to = 'lonley2' }]
monitor = [{ camera = 'cctv' },\n{}]
mirror = [{ preset = 'steem' },\n{ hides = 'crat' },\n{ forbid_capture = 'objects[crate].wroks' },\n{ size = [0, 1] }]
filter_door = [{ absent = 'crate' }]
window = [{ level = 'none.toml' }]
object = [{ name = 'crate', box = [1, 1, 1] }]";
    let causes = [
        "`lonely` has no partner",
        "`crate` is not a `[[portal]]`",
        "nothing is called `lonley2`",
        "is called `cctv`",
        "a monitor shows one of",
        "did you mean `steam`?",
        "did you mean `crate`?",
        "did you mean `works`?",
        "a width and a height",
        "nothing has the tag `crate`",
        "none.toml: it cannot be read",
    ];
    let ended = Workshop::new().with("a.toml", level).ends(2, "check a.toml");
    for (line, cause) in (1..).zip(causes) {
        assert!(
            ended
                .err
                .lines()
                .any(|told| told.contains(&format!("a.toml:{line}:")) && told.contains(cause)),
            "{cause}: {}",
            ended.err
        );
    }
}
