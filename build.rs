//! Builds the levels into the program, and tells one build's simulation from another's.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=levels");
    let mut hasher = DefaultHasher::new();
    for source in ["kernel/src", "services", "Cargo.lock"]
        .map(Path::new)
        .into_iter()
        .filter(|path| path.exists())
    {
        println!("cargo::rerun-if-changed={}", source.display());
        digest(source, &mut hasher);
    }
    // Without these folders beside the project, the tests that read them are reported as ignored.
    for (folder, flag) in [
        ("../shared/models", "public_models"),
        ("../shared/released", "released_files"),
        ("../shared/blender", "blender_room"),
    ] {
        println!("cargo::rustc-check-cfg=cfg({flag})");
        if Path::new(folder).is_dir() {
            println!("cargo::rerun-if-changed={folder}\ncargo::rustc-cfg={flag}");
        }
    }
    list_mechanic_tests();
    let target = std::env::var("TARGET").unwrap_or_default();
    println!("cargo::rustc-env=TINTYPE_BUILD={:08x} for {target}", hasher.finish() >> 32);
}

/// Each mechanic's `tests/game.rs` becomes a module of the tests, so that it goes when its folder does.
fn list_mechanic_tests() {
    let root = std::env::current_dir().unwrap_or_default();
    let folders = root.join("services/mechanics/src").read_dir().into_iter().flatten().flatten();
    let module = |folder: std::fs::DirEntry| {
        let (path, name) = (folder.path().join("tests/game.rs"), folder.file_name());
        path.exists().then(|| format!("#[path = {path:?}]\nmod {};\n", name.display()))
    };
    let list = Path::new(&std::env::var_os("OUT_DIR").unwrap_or_default()).join("mechanics.rs");
    std::fs::write(list, String::from_iter(folders.filter_map(module)))
        .expect("cargo gives a folder to write in");
}

fn digest(path: &Path, hasher: &mut impl Hasher) {
    let mut inside =
        Vec::from_iter(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    inside.sort();
    inside.iter().for_each(|path| digest(path, hasher));
    std::fs::read(path).unwrap_or_default().hash(hasher);
}
