//! The crates and the services depend on one another only as `docs/architecture.md` says.

use std::path::Path;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn each_crate_knows_only_those_below_it() {
    let devices = ["wgpu", "winit", "egui", "ratatui", "quinn", "kira", "gilrs"];
    for (folder, allowed) in [
        ("kernel", &[][..]),
        ("replay", &["tintype-kernel"]),
        ("services/maths", &[]),
        ("services/geometry", &["tintype-kernel", "tintype-maths"]),
        ("services/level", &["tintype-kernel", "tintype-replay", "tintype-geometry"]),
        (
            "services/world",
            &["tintype-kernel", "tintype-replay", "tintype-geometry", "tintype-level"],
        ),
        ("services/mechanics", &["tintype-kernel", "tintype-replay", "tintype-world"]),
        ("services", &["tintype-kernel", "tintype-geometry", "tintype-world", "tintype-mechanics"]),
        ("tui", &["tintype-kernel", "tintype-replay", "ratatui"]),
        ("replay/tools", &["tintype-kernel", "tintype-replay", "tintype-tui"]),
        ("replay/adapters/ggrs", &["tintype-replay"]),
        ("replay/adapters/bevy", &["tintype-replay"]),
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
fn recording_and_reading_build_no_runtime_no_renderer_and_no_physics() {
    let built_for = |package: &str| {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo.args([
            "tree",
            "--locked",
            "--offline",
            "--edges",
            "normal",
            "--prefix",
            "none",
            "--package",
            package,
        ]);
        let tree = String::from_utf8(cargo.current_dir(root()).output().unwrap().stdout).unwrap();
        assert!(tree.contains("\nzstd v"), "{tree}");
        ["tokio", "kameo", "wgpu", "rapier3d", "ggrs", "bevy"]
            .map(|name| tree.contains(&format!("\n{name} v")))
    };
    assert_eq!(["tintype-replay", "tintype-tools"].map(built_for), [[false; 6]; 2]);
    assert_eq!(built_for("tintype"), [true, true, true, true, false, false]);
}

#[test]
fn the_manual_lists_each_service() {
    let manual = std::fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let names =
        tintype_services::game::standard().schema().services.iter().map(|service| &*service.name);
    assert_eq!(
        Vec::from_iter(names.filter(|name| !manual.contains(&format!("`{name}`")))),
        [""; 0]
    );
}
