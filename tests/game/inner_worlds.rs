//! Inner worlds, and what other services hear of surfaces.

use std::sync::Arc;

use tintype_kernel::{Blobs, Declaration, Inputs, Phase, RowId, Service, Text, row};
use tintype_replay::SessionOptions;
use tintype_services::inner;
use tintype_services::level::LevelFile;
use tintype_services::registrar::{self, Feature, Stage};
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
        let mut world = inner::start(&level, &blobs, without, |kernel| {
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
