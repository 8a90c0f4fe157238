//! View cameras, from levels and from Rust.

use glam::{Quat, Vec2, Vec3};
use serde_json::Value;
use tintype_kernel::Blobs;
use tintype_replay::{Session, SessionOptions};
use tintype_services::camera::{Catalog, Datum, Node, NodeType, Run, Shot, Viewing};
use tintype_services::level::LevelFile;
use tintype_services::script::Driver;
use tintype_services::{Disk, Pose, Source, game};

use crate::workshop::{Workshop, named};

const STAGE: &str = "object = [{ name = 'floor', box = [90, 1, 90], position = [0, -0.5, 0] },
    { name = 'left', tags = 'cast', sphere = 1, position = [-6, 1, -9] }, { name = 'right', tags = 'cast', sphere = 1, position = [5, 3, -14] }]
    switch = [{ name = 'lever', position = [0, 0, -1] }]\n";

fn played(level: &str, script: &str) -> Workshop {
    let shop = Workshop::new().with("level.toml", format!("{STAGE}{level}"));
    shop.record("a", script);
    shop.ends(0, "run level.toml --script a.script --sync-test 4");
    shop
}

fn numbers<const N: usize>(value: &Value) -> [f32; N] {
    std::array::from_fn(|i| value[i].as_f64().unwrap() as f32)
}

/// The viewer's pose at a tick.
fn pose(shop: &Workshop, tick: &str) -> Pose {
    let dump = shop.json(&format!("dump a.ttr --tick {tick}"));
    let (view, player) = (
        dump["tables"]["views"].as_array().unwrap().last().unwrap(),
        &dump["tables"]["players"][0],
    );
    // What equals the player's eye is left out.
    let [yaw, pitch] = ["yaw", "pitch"].map(|angle| player[angle].as_f64().unwrap() as f32);
    let eye = Pose::new(Vec3::from(numbers(&player["position"])) + Vec3::Y * 1.6, yaw, pitch, 0.0);
    Pose {
        position: if view["position"].is_null() {
            eye.position
        } else {
            numbers(&view["position"]).into()
        },
        rotation: if view["rotation"].is_null() {
            eye.rotation
        } else {
            Quat::from_array(numbers(&view["rotation"]))
        },
    }
}

/// Where a point is on a 16:9 screen, from -1 to 1.
fn on_screen(pose: Pose, point: Vec3) -> Vec2 {
    let own = pose.untransform(point);
    own.truncate() / -own.z / Vec2::new(0.65 * 16.0 / 9.0, 0.65)
}

#[test]
fn framing_puts_its_target_at_a_place_on_the_screen() {
    let shop = played(
        "view = [{ opening = true, nodes = [{ node = 'fixed', position = [3, 9, 2] }, { node = 'framing', target = 'left', x = 0.6, y = -0.4 }] }]",
        "wait 2",
    );
    assert!(
        on_screen(pose(&shop, "end"), Vec3::new(-6.0, 1.0, -9.0)).distance(Vec2::new(0.6, -0.4))
            < 0.01
    );
}

#[test]
fn the_composition_fits_its_targets_and_holds_its_pose_when_it_cannot() {
    let level = "view = [{ opening = true, nodes = [{ node = 'fixed', rotation = [20, -10, 0] }, { node = 'composition', targets = 'cast' }] }]
        rule = [{ when = 'used', then = [{ remove = 'cast' }] }]";
    let shop = played(level, "mark fitted\nuse\nwait 5\nexpect objects[left] missing");
    let [left, right] = [Vec3::new(-6.0, 1.0, -9.0), Vec3::new(5.0, 3.0, -14.0)]
        .map(|point| on_screen(pose(&shop, "fitted"), point));
    assert!((-0.9..-0.5).contains(&left.x) && (0.5..0.9).contains(&right.x), "{left} {right}");
    assert_eq!(pose(&shop, "end"), pose(&shop, "fitted"));
}

#[test]
fn set_up_nodes_run_once_and_steps_set_variables() {
    let level = "[[view]]\nname = 'v'\nopening = true\nvariables = { start = [0, 0, 0], wide = 50 }
        setup = [{ node = 'measure' }, { set = 'start', to = '$measure.position' }]
        nodes = [{ node = 'fixed', position = '$start' }, { node = 'look_at' }, { set = 'wide', to = '$look_at.distance' }, { node = 'fov', degrees = '$wide' }]";
    played(
        level,
        "walk to 12 0\nexpect views[v].position.x == 0\nexpect views[v].fov > 11.9\nexpect views[v].fov < 12.1\nexpect view_nodes[v/look_at].fov == none",
    );
}

#[test]
fn the_highest_modifier_wins_and_a_view_keeps_its_arguments() {
    let level = "view = [{ name = 'v', tags = 'cinema', enter = { kind = 'cut' }, parameters = { at = [0, 0, 0] }, nodes = [{ node = 'fixed', position = '$at' }, { node = 'fov', degrees = 50 }] }]
        view_modifier = [{ name = 'high', of = 'cinema', node = 'fov', priority = 2, set = { degrees = 20 }, seconds = 1 },
            { name = 'low', of = 'v', node = 'fov', priority = 1, set = { degrees = 90 }, seconds = 2 }]
        rule = [{ when = 'start', then = [{ view = 'v', with = { at = [1, 2, 3] } }] }, { when = 'used', then = [{ view = 'high' }, { view = 'low' }] }]";
    let expect = |fov| format!("expect views[v].fov == {fov}\nexpect views[v].position.z == 3\n");
    played(
        level,
        &format!(
            "wait 1\n{}use\nwait 50\n{}wait 60\n{}wait 60\n{}rewind 130\nwait 1\nrewind 1\nexpect cues[high].on",
            expect(50),
            expect(20),
            expect(90),
            expect(50)
        ),
    );
}

#[test]
fn a_transient_view_expires_and_may_leave_its_pose_behind() {
    for (keeps, x) in [(false, 0), (true, 7)] {
        let level = format!("view = [{{ name = 'watch', opening = true, nodes = [{{ node = 'look_at', target = 'left' }}] }},
            {{ name = 'aside', seconds = 0.5, keep_pose = {keeps}, enter = {{ kind = 'cut' }}, nodes = [{{ node = 'fixed', position = [7, 2, 0] }}] }}]
            rule = [{{ when = 'used', then = [{{ view = 'aside' }}] }}]");
        played(
            &level,
            &format!(
                "use\nwalk back 5\nexpect views[aside] exists\nwait 40\nexpect views[watch].position.x == {x}"
            ),
        );
    }
}

#[test]
fn actions_run_before_or_after_a_node_and_patches_fade() {
    let level = |seam: &str| {
        format!("view = [{{ name = 'v', opening = true, nodes = [{{ node = 'fixed', position = [0, 9, 0] }}, {{ node = 'look_at', target = 'left' }}] }}]
        view_action = [{{ opening = true, do = 'move_to', offset = [-6, 1, 0], {seam}, until = 'players[0].yaw > 1' }}]")
    };
    let [before, after] = ["before = 'look_at'", "after = 'v'"].map(|seam| {
        played(&level(seam), "wait 14\nmark half\nwait 30\nmark whole\nlook 9 0\nwait 40")
    });
    assert!(pose(&before, "whole").pitch().abs() < 0.01 && pose(&after, "whole").pitch() < -30.0);
    assert_eq!(
        ["half", "whole", "end"].map(|tick| pose(&after, tick).position.x.round()),
        [-3.0, -6.0, 0.0]
    );
}

#[test]
fn the_game_uses_views_for_projections() {
    let shop = played(
        "projection = [{ objects = 'left', eye = [8, 1.6, 0], target = [8, 1.6, -1], fov = 120 }]",
        "walk to 7.6 0\nlook 0 0\nmark snapped\nwait 30\nexpect views[first-person].position == none",
    );
    let dump = shop.json("dump a.ttr --tick snapped");
    assert_eq!(dump["tables"]["players"][0]["position"][0], 8.0);
    assert!(named(&dump, "views", "snap")["position"][0].as_f64().unwrap() < 7.8);
}

#[test]
fn check_names_a_bad_wire_with_its_line() {
    for (nodes, message) in [
        ("{ node = 'fov', degrees = '$wide' }", "`$wide` is wired to nothing"),
        ("{ node = 'fov', degrees = [1, 2, 3] }", "the pin `degrees` takes a number"),
        (
            "{ node = 'pivot' }, { node = 'fov', degrees = '$pivot.position' }",
            "`degrees` takes a number, and `$pivot.position` is three numbers",
        ),
        (
            "{ node = 'pivot', damping = '$look_at.distance' }, { node = 'look_at', damping = '$pivot.speed' }",
            "cycle: `pivot` → `look_at` → `pivot`",
        ),
        ("{ node = 'fov', degrees = '$pivot.speed' }, { node = 'pivot' }", "runs later"),
        ("{ node = 'mix', view = 'v' }", "mix one another in a cycle"),
        ("{ node = 'look_at', target = 'lfet' }", "nothing has the name or tag `lfet`"),
        ("{ node = 'pivvot' }", "`pivot`"),
    ] {
        let shop = Workshop::new()
            .with("level.toml", format!("{STAGE}[[view]]\nname = 'v'\nnodes = [{nodes}]"));
        shop.ends(2, "check level.toml").tells(&["level.toml:6:", message]);
    }
}

/// Rises by its pin in each turn.
#[derive(Default)]
struct Rise(f32);

impl Node for Rise {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        self.0 += run.number("step");
        shot.pose.position = Vec3::Y * self.0;
    }
}

#[test]
fn a_node_from_rust_runs_once_a_tick_however_often_its_view_is_reached() {
    let level = "view = [{ name = 'rising', nodes = [{ node = 'rise', step = 2 }] },
        { opening = true, nodes = [{ node = 'mix', view = 'rising' }, { name = 'again', node = 'mix', view = 'rising', weight = 1 }] }]";
    let (catalog, blobs) = (
        Catalog::default().with("rise", NodeType::of::<Rise>().pin("step", Datum::Number(1.0))),
        Blobs::default(),
    );
    let level =
        LevelFile::load_with(Source::new("level.toml", level), &Disk, &blobs, &catalog).unwrap();
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let mut machine = game::Machine::default();
        machine.catalog = catalog;
        let kernel = game::kernel_for(&blobs, &machine).build().unwrap();
        let mut session = Session::new(kernel, SessionOptions::default(), None);
        for inputs in [game::opening(&level), Driver::idle(), Driver::idle()] {
            session.step(inputs).await.unwrap();
        }
        assert_eq!(
            session.state().get::<Viewing>(Viewing::VIEWER).unwrap().position,
            Some(Vec3::Y * 6.0)
        );
    });
}
