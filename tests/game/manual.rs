//! The manual's examples work as they are printed.

use std::path::Path;

use crate::workshop::Workshop;

pub(crate) fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/{page}.md")),
    )
    .unwrap();
    let blocks = Vec::from_iter(
        text.split(&format!("```{language}\n"))
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap().to_owned()),
    );
    assert!(!blocks.is_empty(), "{page}");
    blocks
}

#[test]
fn the_example_scripts_hold_on_their_levels() {
    for page in ["levels", "scripts"] {
        let shop = Workshop::new()
            .with("a.toml", &blocks(page, "toml")[0])
            .with("a.script", &blocks(page, "text")[0]);
        shop.ends(0, "run a.toml --solution --sync-test 8");
    }
}

#[test]
fn the_walk_through_prints_what_it_says() {
    let shop = Workshop::new().with("yard.toml", &blocks("debugging", "toml")[0]);
    let shell = |script: &str| shop.shell(script);
    assert_eq!(shell(&blocks("debugging", "sh")[0]).status, Some(0));
    for step in blocks("debugging", "console").concat().split("$ ").skip(1) {
        let (command, printed) = step.split_once('\n').unwrap();
        let ended = shell(command);
        assert_eq!(ended.status, Some(command.contains(" diff ").into()), "{command}: {ended:?}");
        assert!(
            printed.lines().all(|line| ended.out.contains(line.trim_end_matches('…'))),
            "{command}: {ended:?}"
        );
    }
}

#[test]
fn every_snippet_is_a_level() {
    let shop = Workshop::new()
        .with("dusk.toml", "camera = [{ name = 'postcard', position = [0, 1.6, 0] }]");
    for snippet in [
        "levels",
        "photos",
        "projections",
        "surfaces",
        "props",
        "signals",
        "cameras",
        "models",
        "building",
        "lighting",
    ]
    .into_iter()
    .flat_map(|page| blocks(page, "toml"))
    {
        shop.write("hall.toml", snippet);
        shop.ends(0, "check hall.toml");
    }
}

#[test]
fn the_puzzle_as_text_goes_from_an_empty_folder_to_a_tested_puzzle() {
    let (shop, steps) = (Workshop::new(), blocks("writing", "sh"));
    let follow = |step: &str| {
        let ended = shop.shell(step);
        assert_eq!(ended.status, Some(0), "{step}: {ended:?}");
    };
    follow(&steps[0]);
    shop.ends(2, "new wall").tells(&["exists already"]);
    let mut level = String::new();
    for part in blocks("writing", "toml") {
        level += &part;
        shop.write("wall.toml", &level);
        shop.ends(0, "check wall.toml");
    }
    shop.write("wall.script", &blocks("writing", "text")[0]);
    follow(&steps[1]);
}
