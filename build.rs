//! Builds the levels into the program, and tells one build's simulation from another's.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=levels");
    let mut hasher = DefaultHasher::new();
    for source in ["kernel/src", "services/src", "Cargo.lock"]
        .map(Path::new)
        .into_iter()
        .filter(|path| path.exists())
    {
        println!("cargo::rerun-if-changed={}", source.display());
        digest(source, &mut hasher);
    }
    // Without these folders beside the project, the tests that read them are reported as ignored.
    for (folder, flag) in
        [("../shared/models", "public_models"), ("../shared/released", "released_files")]
    {
        println!("cargo::rustc-check-cfg=cfg({flag})");
        if Path::new(folder).is_dir() {
            println!("cargo::rerun-if-changed={folder}\ncargo::rustc-cfg={flag}");
        }
    }
    let target = std::env::var("TARGET").unwrap_or_default();
    println!("cargo::rustc-env=TINTYPE_BUILD={:08x} for {target}", hasher.finish() >> 32);
}

fn digest(path: &Path, hasher: &mut impl Hasher) {
    let mut inside =
        Vec::from_iter(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    inside.sort();
    inside.iter().for_each(|path| digest(path, hasher));
    std::fs::read(path).unwrap_or_default().hash(hasher);
}
