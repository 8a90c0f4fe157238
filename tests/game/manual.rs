//! The manual's examples work as they are printed.

use std::path::Path;

use crate::workshop::Workshop;

fn blocks(page: &str, language: &str) -> Vec<String> {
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
fn every_snippet_is_a_level() {
    let shop = Workshop::new()
        .with("dusk.toml", "camera = [{ name = 'postcard', position = [0, 1.6, 0] }]");
    for snippet in
        ["levels", "photos", "projections"].into_iter().flat_map(|page| blocks(page, "toml"))
    {
        shop.write("hall.toml", snippet);
        shop.ends(0, "check hall.toml");
    }
}
