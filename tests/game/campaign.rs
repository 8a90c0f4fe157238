//! The built-in puzzles.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::workshop::{Ended, Workshop, named};

/// The colour of a place to stand.
const MARK: &str = "#2f9c9c";

fn puzzles(shop: &Workshop) -> Vec<Value> {
    let levels = shop.json("levels").as_array().unwrap().clone();
    let puzzles = Vec::from_iter(levels.into_iter().filter(|level| level["campaign"] == true));
    assert!(puzzles.len() >= 56);
    puzzles
}

fn exits(dump: &Value) -> impl Iterator<Item = &Value> {
    dump["tables"]["objects"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|object| object["tags"].as_array().unwrap().contains(&"exit".into()))
}

fn name(level: &Value) -> &str {
    level["name"].as_str().unwrap()
}

fn chapters(puzzles: &[Value]) -> Vec<&[Value]> {
    puzzles.chunk_by(|a, b| a["chapter"] == b["chapter"]).collect()
}

#[test]
fn a_new_garden_leads_to_the_first_chapter_and_to_the_one_for_two() {
    let shop = Workshop::new();
    shop.ends(0, "run garden -o a.ttr");
    let dump = shop.json("dump a.ttr");
    let doors = Vec::from_iter(exits(&dump).map(|exit| &exit["next"]));
    assert_eq!(doors, ["fall.toml", "after-you.toml"]);

    let garden = std::fs::read_to_string("levels/garden.toml").unwrap();
    for chapter in chapters(&puzzles(&shop)) {
        assert!(garden.contains(&format!("next = \"{}.toml\"", name(&chapter[0]))), "{chapter:?}");
    }
}

#[test]
fn each_chapter_has_its_own_music_and_each_puzzle_staged_hints_and_a_crane() {
    let (shop, mut tunes) = (Workshop::new(), Vec::new());
    let puzzles = puzzles(&shop);
    for (index, chapter) in chapters(&puzzles).into_iter().enumerate() {
        let optional = chapter.iter().filter(|level| level["optional"] == true).count();
        assert_eq!(optional, usize::from(chapter[0]["players"] == 1), "{chapter:?}");
        for level in chapter.iter().map(name) {
            assert_eq!(shop.ends(0, &format!("run {level} -o a.ttr")).err, "");
            let dump = shop.json("dump a.ttr");
            let tables = &dump["tables"];
            assert!(tables["hints"][0]["advice"].is_string(), "{level}");
            assert!(tables["level"][0]["phrases"].is_string(), "{level}");
            assert_ne!(
                named(&dump, "objects", "crane")["position"],
                json!([0.0, 0.0, 0.0]),
                "{level}"
            );
            assert!(
                exits(&dump).all(|exit| exit["next"].is_null()),
                "{level} leaves its way on to the pack"
            );
            let explains = |object: &Value| !object["sign"].is_null() || object["color"] == MARK;
            assert!(
                index == 0 || !tables["objects"].as_array().unwrap().iter().any(explains),
                "{level}"
            );
            tunes.push((index, tables["music"][0]["notes"].as_str().unwrap().to_owned()));
        }
    }
    tunes.dedup();
    let distinct = BTreeSet::from_iter(tunes.iter().map(|(_, notes)| notes));
    assert_eq!([tunes.len(), distinct.len()], [chapters(&puzzles).len(); 2]);
}

/// `TINTYPE_THOROUGH=1` tries twenty seeds, and prints how many of those solve each.
#[test]
fn every_solution_forgives_errors_of_place_and_aim() {
    let (shop, mut failures) = (Workshop::new(), Vec::new());
    let seeds = if std::env::var_os("TINTYPE_THOROUGH").is_some() { 1..=20 } else { 1..=2 };
    for level in puzzles(&shop).iter().map(name) {
        let exact = shop.json(&format!("run {level} --solution"));
        let run =
            |seed| shop.command(&format!("run {level} --solution --fumble {seed} --json")).output();
        let runs = Vec::from_iter(seeds.clone().map(|seed| Ended::from(run(seed).unwrap())));
        let solved = Vec::from_iter(runs.iter().filter(|run| run.status == Some(0)));
        assert!(solved.iter().all(|run| run.json()["hash"] != exact["hash"]), "{level}");
        println!("{level}: {} of {}", solved.len(), runs.len());
        if solved.len() * 4 < runs.len() * 3 {
            failures.push(format!("{level}: {:?}", runs.iter().find(|run| run.status != Some(0))));
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn errors_fail_a_level_that_forgives_none() {
    let level = "exit = [{ position = [0, 0, -40] }]\nobject = [{ box = [0.1, 1, 90], position = [0, -0.5, 0] }]";
    let shop =
        Workshop::new().with("rope.toml", level).with("rope.script", "look 0 0\nwalk forward 620");
    shop.ends(0, "run rope.toml --solution");
    shop.ends(1, "run rope.toml --solution --fumble 1").tells(&["unsolved"]);
}

#[test]
fn heading_for_the_exit_solves_none_even_with_jumps() {
    let shop = Workshop::new();
    for level in puzzles(&shop) {
        let name = name(&level);
        shop.ends(0, &format!("run {name} -o a.ttr"));
        let start = shop.json("dump a.ttr");
        let feet = &start["tables"]["players"][0]["position"];
        // Where the exit is only in a photo, straight ahead will have to do.
        for goal in
            exits(&start).map(|exit| exit["position"].clone()).chain([json!([feet[0], 0, -50])])
        {
            let [x, z] =
                [0, 2].map(|axis| feet[axis].as_f64().unwrap() - goal[axis].as_f64().unwrap());
            let hopping = format!(
                "look {} 0\nhold forward\n{}",
                x.atan2(z).to_degrees(),
                "jump\nwait 45\n".repeat(12)
            );
            for script in [format!("walk to {} {}\n", goal[0], goal[2]), hopping] {
                shop.write("straight.script", script + "expect solved");
                let ended = Ended::from(
                    shop.command(&format!("run {name} --script straight.script")).output().unwrap(),
                );
                assert_eq!(ended.status, Some(1), "{name}: {ended:?}");
            }
        }
    }
}

#[test]
fn the_relay_cannot_go_round_its_islet() {
    let solution = std::fs::read_to_string("levels/relay.script").unwrap();
    let (playing, _) = solution.split_once("mark playing").unwrap();
    let direct = "walk to 4 8\nlook -12 0\ntake\nwalk to 2 -4\nlook -5 0\nplace\nwait 30\n";
    let outcome = "expect signals[last ear].on and not platforms[bridge].running";
    Workshop::new()
        .with("direct.script", format!("{playing}{direct}{outcome}"))
        .ends(0, "run relay --script direct.script");
}
