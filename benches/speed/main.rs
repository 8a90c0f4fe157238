//! Every benchmark, each beside its baseline. `cargo bench -- NAME` runs one.
//!
//! The results are ratios, which a busy machine would skew if one side were timed after the other.
//! So the contenders take turns, and each one's median counts.

#![allow(clippy::unwrap_used)]

mod campaign;
mod crowd;
mod empty;
mod entities;
mod frames;
mod hours;
mod idle;
mod minimizing;
#[path = "../../tests/game/oracle.rs"]
mod oracle;
mod placing;
mod rig;
mod scale;
mod solving;
mod split;
mod surfaces;
mod traffic;

const BENCHMARKS: [(&str, fn()); 14] = [
    ("campaign", campaign::run),
    ("empty", empty::run),
    ("split", split::run),
    ("placing", placing::run),
    ("crowd", crowd::run),
    ("minimizing", minimizing::run),
    ("surfaces", surfaces::run),
    ("frames", frames::run),
    ("scale", scale::run),
    ("idle", idle::run),
    ("traffic", traffic::run),
    ("entities", entities::run),
    ("solving", solving::run),
    ("hours", hours::run),
];

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    if hours::run_part() {
        return;
    }
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|word| name.contains(word)) {
            println!("\n## {name}\n");
            run();
        }
    }
}
