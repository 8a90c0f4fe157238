//! The crates and the services depend on one another only as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

#[test]
fn each_crate_knows_only_those_below_it() {
    let devices = ["wgpu", "winit", "egui", "ratatui", "quinn", "kira", "gilrs"];
    for (folder, allowed) in [
        ("kernel", &[][..]),
        ("replay", &["tintype-kernel"]),
        ("services", &["tintype-kernel", "tintype-replay"]),
        ("tui", &["tintype-kernel", "tintype-replay", "ratatui"]),
        ("render", &["tintype-kernel", "tintype-services", "wgpu", "egui"]),
    ] {
        let manifest: toml::Table = std::fs::read_to_string(root().join(folder).join("Cargo.toml"))
            .unwrap()
            .parse()
            .unwrap();
        let weighty = manifest["dependencies"]
            .as_table()
            .unwrap()
            .keys()
            .filter(|name| name.starts_with("tintype") || devices.contains(&name.as_str()));
        assert_eq!(
            Vec::from_iter(weighty.filter(|name| !allowed.contains(&name.as_str()))),
            [""; 0],
            "{folder}"
        );
    }
}

#[test]
fn no_service_imports_another_and_the_manual_lists_each() {
    let files = Vec::from_iter(
        sources(&root().join("services/src"))
            .into_iter()
            .map(|path| (std::fs::read_to_string(&path).unwrap(), path)),
    );
    let (manual, mut count) =
        (std::fs::read_to_string(root().join("docs/architecture.md")).unwrap(), 0);
    for (text, home) in &files {
        for block in text.split("\nimpl Service for ").skip(1) {
            let (service, name) =
                (block.split_whitespace().next().unwrap(), block.split('"').nth(1).unwrap());
            let imports = |text: &str| {
                text.split("\nuse crate::").skip(1).any(|rest| {
                    rest.split(';')
                        .next()
                        .unwrap()
                        .split(|c: char| !c.is_alphanumeric())
                        .any(|word| word == service)
                })
            };
            let strangers = files
                .iter()
                .filter(|(text, path)| imports(text) && !path.ends_with("game.rs") && path != home);
            assert_eq!(
                Vec::from_iter(strangers.map(|(_, path)| path.to_str().unwrap())),
                [""; 0],
                "{service}"
            );
            assert!(manual.contains(&format!("`{name}`")), "{name}");
            count += 1;
        }
    }
    assert!(count > 15);
}
