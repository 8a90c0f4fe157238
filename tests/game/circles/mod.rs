//! In each folder of each crate, the files and subfolders import one another in no circle.
//!
//! A file may share what its `mod.rs` or `lib.rs` defines. What that only re-exports counts as an
//! import of the file that defines it.

mod graph;
mod modules;
mod resolve;

use graph::circles;

#[test]
fn no_folder_has_an_import_circle() {
    let circles = circles(env!("CARGO_MANIFEST_DIR").as_ref());
    assert!(circles.is_empty(), "these imports go round in circles:\n\n{}", circles.join("\n"));
}

/// Holds the circles of a workspace, whose one member has these sources, against those expected.
#[track_caller]
fn check(files: &[(&str, &str)], expected: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Cargo.toml"), "workspace.members = ['x/y']").unwrap();
    for (name, text) in files {
        let path = folder.path().join("x/y/src").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    assert_eq!(circles(folder.path()).join("\n").replace("x/y/src/", ""), expected);
}

/// As `check`, where `a.rs` imports `b.rs`.
#[track_caller]
fn check_pair(lib: &str, b: &str, expected: &str) {
    let a = "use crate::b::B; pub struct A; #[macro_export] macro_rules! shout { () => {} }";
    check(&[("lib.rs", &format!("mod a; mod b; {lib}")), ("a.rs", a), ("b.rs", b)], expected);
}

const PAIR: &str = "a.rs:1 imports b.rs\nb.rs:2 imports a.rs\n";

#[test]
fn two_files_are_a_circle_however_the_path_is_written() {
    for b in [
        "\nuse crate::a::A;",
        "use super::{b::B,\na::{self as other}};",
        "\nuse crate::a::*;",
        "fn f() {\nlet _ = S { x: 1, ..super::a::A::new() }; }",
        "fn f() -> impl Sized + use<> {\nvec![crate::a::A] }",
        "#[cfg(test)] mod tests {} mod inner {\nuse super::super::a::A; }",
        "\ncrate::shout!();",
    ] {
        check_pair("", b, PAIR);
    }
}

#[test]
fn a_re_export_counts_as_the_file_that_defines_it() {
    check_pair("pub use a::A;", "\nuse crate::A;", PAIR);
    check_pair("pub use self::a::A as Other;", "\nuse crate::Other;", PAIR);
    check_pair("pub use b::*; pub use a::*;", "\nuse crate::A;", PAIR);
    check_pair("pub use a::A;", "use super::*;\nfn f(_: A) {}", PAIR);
}

#[test]
fn two_folders_are_a_circle_though_no_two_files_are() {
    let files = [
        ("main.rs", "mod a; mod b;"),
        ("a/mod.rs", "mod high; mod low; pub use low::Low;"),
        ("a/high.rs", "use crate::b::B;"),
        ("a/low.rs", "pub struct Low;"),
        ("b/mod.rs", "pub struct B(crate::a::Low);"),
    ];
    check(&files, "a/high.rs:1 imports b\nb/mod.rs:1 imports a\n");
}

#[test]
fn a_longer_circle_in_a_subfolder_is_named_once() {
    let files = [
        ("lib.rs", "mod f;"),
        ("f/mod.rs", "mod a; mod b; mod c;"),
        ("f/a.rs", "use super::b::B;"),
        ("f/b.rs", "use crate::f::c::C;"),
        ("f/c.rs", "use super::a::A;"),
    ];
    check(&files, "f/a.rs:1 imports f/b.rs\nf/b.rs:1 imports f/c.rs\nf/c.rs:1 imports f/a.rs\n");
}

#[test]
fn what_is_no_import_of_a_sibling_makes_no_circle() {
    check_pair("pub use a::*; pub struct Shared(a::A);", "use crate::Shared;", "");
    check_pair("pub use other::a::A;", "use crate::A; use other::a;", "");
    check_pair("pub use other::*;", "use crate::A;", "");
    check_pair("", "/// [`crate::a::A`]\nconst B: &str = \"crate::a::A\"; // crate::a::A", "");
    check_pair("", "#[cfg(test)] pub(crate) mod tests { use crate::a::A; }", "");
    check_pair("", "use super::*; fn f(a: u8) -> u8 { a }", "");
}
