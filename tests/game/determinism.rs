//! Go back to any tick, give the same inputs, and every later hash is the same.

use std::sync::atomic::{AtomicI64, Ordering};

use tintype_kernel::{Command, Context, Declaration, Handled, Phase, RowId, Service, row};
use tintype_replay::SessionOptions;
use tintype_services::pool::{Despawn, Slot};
use tintype_services::registrar::{self, Object};
use tintype_services::script::Driver;

use crate::workshop::{Workshop, YARD};
use crate::yard::Yard;

#[test]
fn every_solution_passes_a_sync_test_and_has_its_hash_however_it_is_scheduled() {
    let (shop, mut hashes) = (Workshop::new(), String::new());
    for level in shop.json("levels").as_array().unwrap() {
        let name = level["name"].as_str().unwrap();
        let summary = shop.json(&format!("run {name} --solution --sync-test 2 -o plain.ttr"));
        shop.ends(0, &format!("run {name} --solution --shuffle 2 --threads 2 -o variant.ttr"));
        assert_eq!(
            (&summary["solved"], &shop.json("diff plain.ttr variant.ttr")["same"]),
            (&true.into(), &true.into()),
            "{name}"
        );
        hashes += &format!("{name} {}\n", summary["hash"].as_str().unwrap());
    }
    let golden = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/hashes.txt");
    if std::env::var_os("TINTYPE_BLESS").is_some() {
        std::fs::write(&golden, &hashes).unwrap();
    }
    let golden = std::fs::read_to_string(golden).unwrap();
    let changed =
        Vec::from_iter(hashes.lines().filter(|line| !golden.lines().any(|known| known == *line)));
    assert!(
        changed.is_empty(),
        "a level or the simulation has changed; if that is meant, set TINTYPE_BLESS=1: {changed:?}"
    );
}

#[test]
fn a_rewind_to_a_mark_has_its_hash_and_the_same_inputs_then_give_the_same_future() {
    let shop = Workshop::new().with("level.toml", YARD);
    let future = "take\nlook 90 10\nroll 30\nplace\nwalk forward 50\njump\nwait 40";
    shop.record(
        "a",
        &format!("wait 20\nmark then\n{future}\nmark first\nrewind to then\nmark back\n{future}"),
    );
    let at = |tick| shop.json(&format!("dump a.ttr --tick {tick}"));
    assert_eq!((&at("back")["hash"], &at("back")["world_tick"]), (&at("then")["hash"], &20.into()));
    assert_ne!(at("first")["hash"], at("then")["hash"]);
    assert_eq!(at("end")["hash"], at("first")["hash"]);
}

row! {
    struct Roll in "dice" {
        value: i64,
    }
}

/// Keeps its count outside its tables, where a rewind cannot reach it.
struct Cheat;

impl Service for Cheat {
    const NAME: &'static str = "cheat";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Roll>().on_phase(Phase::React, |_, cx| {
            static ROLLS: AtomicI64 = AtomicI64::new(0);
            if cx.world_tick().0 == 5 {
                cx.put(RowId::ONLY, &Roll { value: ROLLS.fetch_add(1, Ordering::Relaxed) });
            }
            Ok(())
        });
    }
}

#[test]
fn a_sync_test_catches_a_faulty_service_and_names_it() {
    let mut options = SessionOptions::default();
    options.sync_test_ticks = Some(8);
    let error = Yard::new(options, |kernel| kernel.service(|| Cheat)).play("wait 20").unwrap_err();
    let message = error.to_string();
    assert!(message.starts_with("tick 5 diverged in the tables of `cheat`"), "{message}");
    assert!(message.contains("dice[0].value"), "{message}");
}

#[test]
fn a_thousand_photos_placed_and_rewound_do_not_grow_the_pool() {
    // More than the pool keeps ready, so that one placing has to add slots.
    let posts = "{ name = 'post', sphere = 0.1, position = [-1, 1, -4], array = { count = 12, step = [0.2, 0, 0] } },";
    let level = YARD.replace("object = [", &format!("object = [{posts}"));
    let mut yard = Yard::of(&level, SessionOptions::default(), |kernel| kernel);
    let slots = |yard: &Yard| yard.session.state().rows::<Slot>().len();
    let (before, hash) = (slots(&yard), yard.session.state().hash());

    // A rewind puts the tables back whatever the pool has done, so it is looked at before each.
    let mut first = None;
    for round in 0..1000 {
        yard.play(&format!("take\nlook {} 0\nplace", 90 + round % 7)).unwrap();
        let placed = (slots(&yard), registrar::named(yard.session.state(), "crate~2").unwrap().0);
        assert!(placed.0 > before);
        assert_eq!(placed, *first.get_or_insert(placed), "round {round}");
        yard.play("rewind 5").unwrap();
        assert_eq!(yard.session.state().hash(), hash);
    }

    // Without a rewind, each copy takes the slot of the one that it cut away.
    let mut copy =
        || yard.play("look 0 0\ntake\nlook 180 0\nplace").map(|()| slots(&yard)).unwrap();
    let grown = copy();
    (0..50).for_each(|round| assert_eq!(copy(), grown, "round {round}"));
}

/// Removes the object that a command names.
struct Wrecker;

impl Service for Wrecker {
    const NAME: &'static str = "wrecker";

    fn declare(service: &mut Declaration<Self>) {
        service.on(Self::command);
    }
}

impl Wrecker {
    fn command(&mut self, command: &Command, cx: &mut Context) -> Handled {
        command.argument_of("wreck").into_iter().for_each(|id| cx.send(Despawn { ids: vec![id] }));
        Ok(())
    }
}

#[test]
fn a_stale_id_is_refused_and_the_slots_new_object_is_left_alone() {
    let mut yard = Yard::new(SessionOptions::default(), |kernel| kernel.service(|| Wrecker));
    let is_refused = |yard: &mut Yard, id: RowId| {
        let mut inputs = Driver::idle();
        inputs.commands.push(Command::new("wreck", &id));
        let entry = yard.runtime.block_on(yard.session.step(inputs)).unwrap();
        entry.record.messages.iter().any(|message| &*message.name == "refused")
    };
    let id_of = |yard: &Yard, name| registrar::named(yard.session.state(), name).unwrap().0;
    let old = id_of(&yard, "crate");
    yard.play("take").unwrap();
    assert!(!is_refused(&mut yard, old));

    yard.play("place").unwrap();
    let new = id_of(&yard, "crate~2");
    assert_eq!(new.0, old.0 + 1_000_000);
    assert!(is_refused(&mut yard, old));
    assert!(yard.session.state().rows::<Object>().contains(new));
}

#[test]
fn the_maths_that_parry_asks_the_system_for_is_rounded_alike_everywhere() {
    for x in (1..10_000).map(|i| std::hint::black_box(i as f32 / 10_000.0)) {
        let exact = [f64::acos, f64::cos, f64::log2].map(|function| function(x.into()) as f32);
        assert_eq!([x.acos(), x.cos(), x.log2()], exact, "{x}");
    }
}

#[test]
fn cuts_are_the_same_on_any_number_of_cores() {
    let level = "player.holds = 'c'\ncamera = [{ name = 'c', fov = 30, far = 12 }]
        object = [{ box = [40, 1, 40], position = [0, -0.5, 0] },
                  { sphere = 1, position = [-4, 1, -6], array = [{ count = 9, step = [1, 0, 0] }, { count = 9, step = [0, 0, -1] }] }]";
    let shop =
        Workshop::new().with("level.toml", level).with("a.script", "take\nlook 9 2\nplace\nwait 5");
    let [one, several] = ["1", "5"].map(|threads| {
        let mut run = shop.command("run level.toml --script a.script -o a.ttr");
        assert!(run.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        shop.read("a.ttr")
    });
    assert!(one == several);
}
