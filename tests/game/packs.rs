//! Packs: as folders and as files, from their author and from a stranger.

use serde_json::{Value, json};

use crate::desktop::Desktop;
use crate::workshop::{Workshop, eventually};

const MANIFEST: &str = "title = 'Two steps'\nauthor = 'A tester'\nchapter = [{ title = 'Both', levels = ['first', 'deep/second.toml'] }]";

fn shop() -> Workshop {
    let shop = Workshop::new();
    std::fs::create_dir_all(shop.path("steps/deep")).unwrap();
    shop.with("steps/pack.toml", MANIFEST)
        .with("steps/kit.toml", "object = [{ box = [9, 1, 9], position = [0, -0.5, 0] }]\nexit = [{ position = [0, 0, -2] }]")
        .with("steps/first.toml", "include = 'kit.toml'\nname = 'First'")
        .with("steps/deep/second.toml", "include = '../kit.toml'\nname = 'Second'")
        .with("steps/first.script", "walk to 0 -2")
        .with("steps/deep/second.script", "walk to 0 -2")
        .with("steps/diary.txt", "Not for sending.")
        .with("secret.toml", "name = 'Secret'")
}

#[test]
fn each_command_takes_the_folder_or_the_file_and_the_file_has_only_what_is_read() {
    let shop = shop();
    assert!(shop.ends(0, "pack steps").out.contains("2 levels, 2 solutions run, 6 files"));
    let first = shop.read("steps.ttp");
    shop.write("steps/pack.toml", MANIFEST);
    shop.ends(0, "pack steps/");
    assert!(shop.read("steps.ttp") == first);
    for pack in ["steps", "steps.ttp"] {
        assert!(
            shop.ends(0, &format!("check {pack}"))
                .out
                .contains("ok, with 2 levels, 2 solutions not run and 0 warnings")
        );
        assert_eq!(
            shop.json(&format!("levels {pack}"))[1],
            json!({ "name": "second", "title": "Second", "campaign": true, "chapter": "Both", "optional": false, "players": 1 })
        );
        let ran = shop.json(&format!("run {pack} --solution"));
        assert_eq!(
            [&ran[0]["solved"], &ran[1]["solved"], &ran[2]],
            [&json!(true), &json!(true), &Value::Null]
        );
        assert_eq!(shop.json(&format!("run {pack}/second --solution -o a.ttr"))["level"], "Second");
        shop.ends(2, &format!("run {pack}/secnd")).tells(&["no such level", "`second`"]);
        shop.ends(0, &format!("host {pack} --headless --ticks 2"));
    }
    shop.ends(2, "run steps.ttp/first -o steps.ttp");
}

#[test]
fn a_pack_with_a_broken_level_or_a_failing_solution_is_not_written() {
    let shop = shop().with("steps/first.script", "wait 1");
    shop.ends(1, "pack steps").tells(&["first.script", "unsolved"]);
    shop.ends(1, "run steps --solution");
    shop.write("steps/first.png", "No picture.");
    shop.ends(2, "check steps").tells(&["first.png", "no picture"]);
    shop.write("steps/deep/second.toml", "exit = [{ next = 'third.toml' }]");
    shop.ends(2, "check steps").tells(&["third.toml"]);
    shop.write("steps/pack.toml", "titel = 'A'\n[[chapter]]\nlevels = ['first', 'First', 'none']");
    shop.ends(2, "pack steps").tells(&[
        "pack.toml:1:1",
        "`title`",
        "two levels are called",
        "`none.toml`",
    ]);
    assert!(!shop.path("steps.ttp").exists());
}

#[test]
fn a_level_that_only_a_later_exit_leads_to_is_checked_and_packed() {
    let exit = "exit = [{ position = [3, 0, 0], next = 'attic.toml', since = 'second solved' }]";
    let shop = shop()
        .with("steps/first.toml", format!("include = 'kit.toml'\n{exit}"))
        .with("steps/attic.toml", "oops = 1");
    shop.ends(2, "check steps").tells(&["attic.toml", "oops"]);
    shop.write("steps/attic.toml", "");
    assert!(shop.ends(0, "pack steps").out.contains("3 levels"));
    assert_eq!(shop.ends(0, "check steps.ttp").err, "");
}

#[test]
fn a_pack_reads_nothing_outside_itself_and_starts_no_program() {
    let shop = shop();
    let secret = shop.path("secret.toml").display().to_string();
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, shop.path("steps/link.toml")).unwrap();
    for outside in ["../secret.toml", "deep/../../secret.toml", &secret]
        .into_iter()
        .chain(cfg!(unix).then_some("link.toml"))
    {
        shop.write("steps/first.toml", format!("include = '{outside}'"));
        for command in ["check steps", "run steps/first", "pack steps"] {
            shop.ends(2, command).tells(&["outside the pack"]);
        }
        shop.write("steps/first.toml", format!("exit = [{{ next = '{outside}' }}]"));
        shop.ends(2, "check steps").tells(&["outside the pack"]);
    }
    shop.write("steps/room.blend", "");
    shop.write("steps/first.toml", "scene = 'room.blend'");
    shop.ends(2, "check steps").tells(&["starts no program"]);
    shop.write("junk.ttp", "Not a pack.");
    shop.ends(2, "play junk.ttp").tells(&["junk.ttp", "is no pack"]);
}

#[test]
fn the_campaign_is_a_pack_like_any_other() {
    let (shop, folder) = (Workshop::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/levels"));
    assert!(
        shop.ends(0, &format!("pack '{folder}' -o campaign.ttp"))
            .out
            .contains("67 levels, 67 solutions run")
    );
    let hash = |level| shop.json(&format!("run {level} --solution"))["hash"].take();
    assert_eq!(hash("campaign.ttp/finale"), hash("finale"));
}

#[test]
fn it_has_its_own_title_order_progress_and_continue_wherever_its_file_lies() {
    let shop = shop();
    shop.ends(0, "pack steps");
    let mut desk = Desktop::play(shop, "vulkan", "play steps.ttp");
    let is_in = |name: &'static str| move |dump: &Value| dump["tables"]["level"][0]["name"] == name;
    desk.focus();
    desk.xdotool("key Return keydown w");
    desk.until_in(
        || desk.latest_recording(),
        |dump| {
            is_in("First")(dump) && dump["tables"]["level"][0]["solved"] == true
                || is_in("Second")(dump)
        },
    );
    desk.xdotool("keyup w");
    let (first, _) = desk.until_in(|| desk.latest_recording(), is_in("Second"));
    let save = eventually("the save", || {
        let name = desk
            .shop
            .list("data/tintype")
            .into_iter()
            .find(|name| name.starts_with("save-") && name.ends_with(".toml"))?;
        toml::from_str::<Value>(&desk.shop.text(&format!("data/tintype/{name}")))
            .ok()
            .filter(|save| save["place"]["level"] == "deep/second.toml")
    });
    assert_eq!(save["solved"][0], "first");
    desk.xdotool("key ctrl+q");
    assert_eq!(desk.game.status(), Some(0));
    assert!(!desk.shop.path("data/tintype/save.toml").exists());

    std::fs::rename(desk.shop.path("steps.ttp"), desk.shop.path("moved.ttp")).unwrap();
    desk.restart("play moved.ttp");
    desk.until_in(|| desk.latest_recording().filter(|file| *file != first), is_in("Second"));
}

#[test]
fn a_hub_changes_with_what_is_solved_and_found_and_with_the_setting() {
    const MANIFEST: &str = "title = 'Turns'\nhub = 'hub'\nin_turn = true
chapter = [{ levels = 'first', optional = 'hard' }, { levels = 'deep/second' }, { levels = 'third' }]";
    const HUB: &str = "name = 'Hub'
exit = [{ position = [0, 0, -2], next = 'first.toml' }]
object = [
    { box = [9, 1, 9], position = [0, -0.5, 0] },
    { name = 'cup', sphere = 0.1, since = ['First solved', 'first found'] },
    { name = 'bar', sphere = 0.1, position = [3, 0, 0], until = 'second open' },
    { name = 'last bar', sphere = 0.1, position = [3, 0, 0], until = 'third open' },
]";
    const FIRST: &str = "include = 'kit.toml'\nname = 'First'\nvariables = { found = 0 }
rule = [{ when = 'start', then = [{ wait = 0.1 }, { add = 'found' }] }]";
    let shop = (shop().with("steps/pack.toml", MANIFEST).with("steps/first.toml", FIRST))
        .with("steps/hard.toml", "include = 'kit.toml'")
        .with("steps/third.toml", "include = 'kit.toml'");
    for (slip, cause) in
        [("secnd open", "did you mean `second`?"), ("second", "`solved` or `found`")]
    {
        shop.write("steps/hub.toml", HUB.replace("second open", slip));
        shop.ends(2, "check steps").tells(&["hub.toml:6:", cause]);
    }
    shop.write("steps/hub.toml", HUB.replace("first found", "Second found"));
    shop.ends(0, "check steps").tells(&["hub.toml:5:", "`second found` is never so"]);
    shop.write("steps/hub.toml", HUB);
    assert!(!shop.ends(0, "check steps").err.contains("hub.toml"));

    let desk = Desktop::play(shop, "vulkan", "play steps");
    let hub_has = |wanted: &'static [&str], next: &'static str| {
        move |dump: &Value| {
            let objects = dump["tables"]["objects"].as_array().unwrap();
            let has = |name: &&str| objects.iter().any(|object| object["name"] == *name);
            objects.iter().any(|object| object["next"] == next)
                && ["cup", "bar", "last bar"].into_iter().filter(has).eq(wanted.iter().copied())
        }
    };
    let walk_out_of = |name: &'static str| {
        let level = move |dump: &Value| dump["tables"]["level"][0].clone();
        desk.until_in(|| desk.latest_recording(), |dump| level(dump)["name"] == name);
        desk.xdotool("keydown w sleep 1 keyup w");
        desk.until_in(|| desk.latest_recording(), |dump| level(dump)["name"] != name);
    };
    desk.focus();
    desk.until_in(|| desk.latest_recording(), hub_has(&["bar", "last bar"], "first.toml"));
    desk.xdotool("key Return");
    ["Hub", "First"].into_iter().for_each(walk_out_of);
    desk.until_in(|| desk.latest_recording(), hub_has(&["cup", "last bar"], "hard.toml"));
    // The pause menu's Settings, and the last of those.
    desk.xdotool("key Escape Up Up Return Up Up Up Return Escape Escape");
    desk.until_in(|| desk.latest_recording(), hub_has(&["cup"], "hard.toml"));
}
