//! The built-in puzzles.

use serde_json::Value;

use crate::workshop::{Ended, Workshop};

fn puzzles(shop: &Workshop) -> Vec<Value> {
    let levels = shop.json("levels").as_array().unwrap().clone();
    let puzzles = Vec::from_iter(levels.into_iter().filter(|level| level["campaign"] == true));
    assert!(puzzles.len() >= 24);
    puzzles
}

fn exits(dump: &Value) -> impl Iterator<Item = &Value> {
    dump["tables"]["objects"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|object| object["tags"].as_array().unwrap().contains(&"exit".into()))
}

#[test]
fn the_garden_leads_to_each_chapter_and_each_puzzle_to_the_next() {
    let shop = Workshop::new();
    let (puzzles, file) =
        (puzzles(&shop), |level: &Value| format!("{}.toml", level["name"].as_str().unwrap()));
    let chapters = Vec::from_iter(puzzles.chunk_by(|a, b| a["chapter"] == b["chapter"]));
    shop.ends(0, "run garden -o a.ttr");
    let doors = Vec::from_iter(
        exits(&shop.json("dump a.ttr")).map(|exit| exit["next"].as_str().unwrap().to_owned()),
    );
    assert_eq!(doors, Vec::from_iter(chapters.iter().map(|chapter| file(&chapter[0]))));
    for (i, level) in puzzles.iter().enumerate() {
        assert!(
            shop.ends(0, &format!("run {} --solution -o a.ttr", level["name"].as_str().unwrap()))
                .err
                .is_empty(),
            "{level}"
        );
        let tables = shop.json("dump a.ttr --table level --table hints")["tables"].take();
        let stage = &tables["level"][0];
        assert!(tables["hints"][0]["advice"].is_string(), "{level} has its hint in stages");
        let next = puzzles.get(i + 1).map(|next| {
            if next["chapter"] == level["chapter"] { file(next) } else { "garden.toml".into() }
        });
        assert_eq!(
            (stage["next"].as_str(), &stage["solved"]),
            (next.as_deref(), &true.into()),
            "{level}"
        );
        assert!(stage["hint"].is_string() && stage["phrases"].is_string(), "{level}");
    }
}

#[test]
fn heading_for_the_exit_solves_none_even_with_jumps() {
    let shop = Workshop::new();
    for level in puzzles(&shop) {
        let name = level["name"].as_str().unwrap();
        shop.ends(0, &format!("run {name} -o a.ttr"));
        let start = shop.json("dump a.ttr");
        let feet = &start["tables"]["players"][0]["position"];
        // Where the exit is only in a photo, straight ahead will have to do.
        for goal in exits(&start)
            .map(|exit| exit["position"].clone())
            .chain([serde_json::json!([feet[0], 0, -50])])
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
