//! The editor in the real window, with a real mouse and keys.

use glam::Vec3;
use serde_json::Value;
use tintype_services::Pose;
use tintype_services::viewer::HALF_HEIGHT;

use crate::desktop::Desktop;
use crate::workshop::{Workshop, eventually};

/// Where a place is in the window, from where the editor opens on a new level.
pub(crate) fn pixel(place: [f32; 3]) -> String {
    let own = Pose::new(Vec3::new(0.0, 8.0, 12.0), 0.0, -30.0, 0.0).untransform(place.into());
    let offset = own.truncate() / -own.z * 360.0 / HALF_HEIGHT;
    format!("{:.0} {:.0}", 640.0 + offset.x, 360.0 - offset.y)
}

#[track_caller]
pub(crate) fn until_written(desk: &Desktop, file: &str, text: &str) -> String {
    eventually(text, || {
        std::fs::read_to_string(desk.shop.path(file)).ok().filter(|all| all.contains(text))
    })
}

#[test]
fn a_puzzle_of_two_photos_is_built_solved_kept_packed_and_played() {
    let mut desk = Desktop::play(Workshop::new(), "vulkan", "edit puzzle");
    desk.focus_at("1280 720");
    let edit = |keys: &str, written: &str| {
        desk.xdotool(keys);
        until_written(&desk, "puzzle.toml", written)
    };
    edit(
        &format!("key slash w a l l Return mousemove {} click 1", pixel([0.0, 0.0, -15.0])),
        "position = [0, 2, -15]",
    );
    // The box is where the player will stop, to place the second photo.
    edit(
        &format!("key slash b o x Return mousemove {} click 1", pixel([-2.0, 0.0, -11.0])),
        "position = [-2, 0.5, -11]",
    );
    let [from, to] = [0.5, 2.5].map(|x| pixel([x, 0.5, -11.0]));
    edit(
        &format!("mousemove {from} mousedown 1 mousemove {to} mouseup 1"),
        "position = [0, 0.5, -11]",
    );
    edit(&format!("key Home{} p mousemove 640 300 click 1", " Left".repeat(12)), "far = 12");
    edit(&format!("key p{} click 1", " bracketleft".repeat(6)), "far = 6");

    let play = |keys: &str, holds: &dyn Fn(&Value) -> bool| {
        desk.xdotool(keys);
        desk.until_in(|| desk.latest_recording(), |dump| holds(&dump["tables"]));
    };
    let carries = |count| move |tables: &Value| tables["photos"].as_array().unwrap().len() == count;
    let place = "mousedown 3 sleep 0.2 click 1 sleep 0.2 mouseup 3";
    play("key F5", &carries(0));
    play("key e", &carries(1));
    play("key e", &carries(2));
    play(place, &carries(1));
    play("keydown w", &|tables| tables["players"][0]["position"][2].as_f64() < Some(-10.1));
    play(&format!("keyup w {place}"), &carries(0));
    play("keydown w key space", &|tables| tables["level"][0]["solved"] == true);
    desk.xdotool("keyup w key Return");
    let script = until_written(&desk, "puzzle.script", "expect solved");
    assert!(
        script.lines().count() < 14
            && script.matches("place").count() == 2
            && !script.contains("input"),
        "{script}"
    );

    // What was done before playing can still be undone.
    desk.xdotool("key F2");
    eventually("the undo", || {
        desk.xdotool("key ctrl+z sleep 1");
        (!desk.shop.text("puzzle.toml").contains("far = 6")).then_some(())
    });
    eventually("the redo", || {
        desk.xdotool("key ctrl+y sleep 0.5");
        desk.shop.text("puzzle.toml").contains("far = 6").then_some(())
    });
    desk.xdotool("key ctrl+q");
    assert_eq!(desk.game.status(), Some(0));

    desk.shop.ends(0, "pack puzzle.toml");
    ["puzzle.toml", "puzzle.script"]
        .into_iter()
        .for_each(|file| std::fs::remove_file(desk.shop.path(file)).unwrap());
    desk.restart("play puzzle.ttp --solution");
    assert_eq!(desk.game.status(), Some(0));
}

#[test]
fn the_title_begins_a_new_level_and_a_built_in_one_is_edited_as_a_copy() {
    let mut desk = Desktop::play(Workshop::new(), "vulkan", "");
    desk.focus();
    desk.xdotool("key Up Up Return Return");
    until_written(&desk, "data/tintype/levels/level-1.toml", "near side");
    desk.game.terminate();
    assert_eq!(desk.game.status(), Some(0));

    desk.restart("play gap");
    desk.focus();
    desk.until_in(
        || desk.latest_recording(),
        |dump| dump["tables"]["level"][0]["name"] == "Gap" && dump["tick"] != 0,
    );
    desk.xdotool("key F2");
    until_written(&desk, "data/tintype/levels/gap/kit/terraces.toml", "template");
    desk.shop.ends(0, "run data/tintype/levels/gap/gap.toml --solution");
}
