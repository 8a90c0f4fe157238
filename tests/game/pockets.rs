//! Pocket worlds, and what other services hear of surfaces.

use std::sync::Arc;

use tintype_kernel::{Blobs, Command, Declaration, Inputs, Phase, RowId, Service, Text, row};
use tintype_replay::SessionOptions;
use tintype_services::level::LevelFile;
use tintype_services::pocket::{self, Feature};
use tintype_services::registrar::{self, Stage};
use tintype_services::script::Driver;
use tintype_services::surface::{Glaze, Glazing, Scare};
use tintype_services::{Action, Disk, Key, Keys, Source, game};

use crate::pictures::sized_shot;
use crate::workshop::{Workshop, YARD};
use crate::yard::Yard;

row! {
    #[derive(Default)]
    struct Diary in "diary" {
        lines: Vec<Text>,
    }
}

/// Notes where it is and what it hears, and darkens all glass at a scare.
struct Diarist {
    _alive: Arc<()>,
}

impl Service for Diarist {
    const NAME: &'static str = "diarist";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Diary>().on_phase(Phase::View, |_, cx| {
            if cx.world_tick().0 == 0 {
                let place = if cx.get::<Stage>(RowId::ONLY).is_some_and(|stage| stage.in_pocket) {
                    "pocket"
                } else {
                    "world"
                };
                cx.put(RowId::ONLY, &Diary { lines: vec![place.into()] });
            }
            Ok(())
        });
        service.on(|_, scare: &Scare, cx| {
            cx.edit(RowId::ONLY, |diary: &mut Diary| diary.lines.push(scare.fright.name().into()));
            cx.send(Glaze::new(Glazing::LEVEL_WIDE, |glazing| glazing.darkness += 0.25));
            Ok(())
        });
    }
}

#[test]
fn another_service_hears_a_scare_and_what_it_changes_rewinds() {
    let level = format!(
        "mirror = [{{ position = [0, 1.6, -2], haunt = {{ after = 0.1, fade = 0.2 }} }}]\n{YARD}"
    );
    let mut yard = Yard::of(&level, SessionOptions::default(), |kernel| {
        kernel.service(|| Diarist { _alive: Arc::default() })
    });
    yard.play("wait 30\nlook 180 0\nwait 30\nexpect glazings[level-wide].darkness == 0.75")
        .unwrap();
    assert_eq!(
        yard.session.state().get::<Diary>(RowId::ONLY).unwrap().lines,
        ["world", "stirs", "strikes", "passes"].map(Text::from)
    );
    yard.play("rewind 50\nexpect glazings[level-wide].darkness == 0.25").unwrap();
}

#[test]
fn a_thousand_pocket_worlds_run_by_themselves_and_leave_nothing() {
    let (blobs, alive) = (Blobs::default(), Arc::new(()));
    let level = LevelFile::load(Source::new("yard.toml", YARD), &Disk, &blobs).unwrap();
    let stored = blobs.ids();
    for round in 0..1000 {
        let (token, without) =
            (alive.clone(), if round % 2 == 0 { &[Feature::Physics][..] } else { &[] });
        let mut world = pocket::start(&level, &blobs, without, |kernel| {
            kernel.service(move || Diarist { _alive: token.clone() })
        })
        .unwrap();
        for keys in [Key::Raise.into(), Keys::from(Key::Raise) | Key::Click] {
            let mut action = Action::default();
            action.keys = keys;
            world.tick(Inputs::of(game::FIRST_PLAYER, action.into())).unwrap();
        }
        assert_eq!(world.state().get::<Diary>(RowId::ONLY).unwrap().lines, [Text::from("pocket")]);
        assert_eq!(
            registrar::named(world.state(), "crate").unwrap().1.position.y == 1.5,
            !without.is_empty()
        );
        let made = world
            .blobs()
            .ids()
            .into_iter()
            .find_map(|id| world.blobs().get::<tintype_services::photo::Exposure>(id).ok())
            .map(|photo| Arc::downgrade(&photo));
        drop(world);
        assert_eq!((made.unwrap().strong_count(), Arc::strong_count(&alive)), (0, 1));
    }
    assert_eq!(blobs.ids(), stored);
}

fn arcade() -> Workshop {
    let monitors = "monitor = [{ name = 'left', position = [-0.9, 1.6, -1.5], level = 'inner.toml', playable = true }, { name = 'right', position = [0.9, 1.6, -1.5], level = 'inner.toml', playable = true }]";
    Workshop::new().with("inner.toml", YARD).with("level.toml", format!("{monitors}\n{YARD}"))
}

#[test]
fn a_game_on_a_monitor_is_in_the_hash_and_rewinds_replays_and_diffs() {
    let shop = arcade();
    let play = |turn| {
        format!(
            "look 30 0\nuse\nwait 20\nmark in\ninput yaw={turn}\ninput raise\ninput raise click\ninput yaw=90000\ninput raise\ninput raise click\nwait 40
            expect pocket/objects[crate~2] exists\nexpect objects[crate~2] missing\nmark placed\nrewind to in\nmark back\nwait 5
            drop\nlook -30 0\nuse\nexpect pockets[right].age == 0\nexpect not pockets[left].running\nwait 5"
        )
    };
    shop.record("a", &play(0));
    shop.record("b", &play(1000));
    shop.ends(0, "run level.toml --script a.script --sync-test 8");
    shop.ends(0, "verify a.ttr");
    shop.ends(0, "shot a.ttr --tick placed --size 64x36 -o a.png");
    let hash = |tick| shop.json(&format!("dump a.ttr --tick {tick}"))["hash"].clone();
    assert!(hash("in") == hash("back") && hash("in") != hash("placed"));
    assert_eq!(
        shop.ends(1, "diff a.ttr b.ttr --json").json()["first"]["changes"][0]["table"],
        "pocket/players"
    );
}

#[test]
fn a_game_on_a_monitor_goes_on_from_its_tables_alone() {
    let shop = arcade();
    let level = String::from_utf8(shop.read("level.toml"))
        .unwrap()
        .replace("inner.toml", shop.path("inner.toml").to_str().unwrap());
    let mut yard = Yard::of(&level, SessionOptions::default(), |kernel| kernel);
    yard.play("use\nwait 10\nexpect pocket/objects[crate].position.y > 1").unwrap();
    let mut inputs = Driver::idle();
    inputs.commands.push(Command::rebase());
    yard.runtime.block_on(yard.session.step(inputs)).unwrap();
    yard.play("walk left 60\nexpect pocket/objects[crate].position.y < 0.6\nexpect pocket/players[0].position.x < -3.9\nexpect pocket/players[0].grounded").unwrap();
}

#[test]
fn a_window_shows_its_level_with_parallax_and_in_motion_unless_it_has_no_physics() {
    let shop = Workshop::new().with("inner.toml", YARD);
    let view = |level: &str, arguments: &str| {
        sized_shot(&shop, "vulkan", &format!("{level} --no-hud --size 320x180 {arguments}"))
    };
    for (physics, tick) in [(true, 30), (false, 0)] {
        shop.write("level.toml", format!("window = [{{ position = [50, 1.6, 0], size = [20, 20], level = 'inner.toml', physics = {physics} }}]"));
        let through = view("level.toml", "--tick 30 --eye 51,2,0.1 --target 50,1,-6");
        assert!(
            crate::illusion::likeness(
                &through,
                &view("inner.toml", &format!("--tick {tick} --eye 1,2,0.1 --target 0,1,-6"))
            ) > 0.999
        );
    }
}

#[test]
fn worlds_that_include_one_another_too_deeply_are_named() {
    let window = |to: &str| format!("window = [{{ level = '{to}.toml' }}]");
    let shop = Workshop::new()
        .with("a.toml", window("b"))
        .with("b.toml", window("c"))
        .with("c.toml", window("d"))
        .with("d.toml", "");
    shop.ends(0, "check a.toml");
    shop.write("d.toml", window("a"));
    shop.ends(2, "check a.toml").tells(&[
        "d.toml:1:",
        "3 deep",
        "a.toml → b.toml → c.toml → d.toml → a.toml",
    ]);
    shop.write("loop.toml", "exit = [{ next = 'loop.toml', preview = true }]");
    shop.ends(0, "check loop.toml");
}
