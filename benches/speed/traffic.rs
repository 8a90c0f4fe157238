//! What a host sends to each of eight clients who all walk, with and without many dormant objects.
//! These are real processes on loopback, and the bytes are those of whole UDP payloads.

use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tintype_kernel::Tick;
use tintype_replay::Recording;
use tintype_services::net::Traffic;
use tintype_services::physics::Motion;

const SECONDS: u64 = 10;

pub(crate) fn run() {
    println!("| 8 players walk, 4 bodies are awake | to the busiest client |\n| --- | --- |");
    for dormant in [0, 10_000] {
        println!("| with {dormant} dormant objects | {:.1} kB/s |", measure(dormant) / 1000.0);
    }
}

fn measure(dormant: u32) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let mut level = "[[object]]\nbox = [9000, 1, 9000]\nposition = [0, -0.5, 0]\n".to_owned();
    for ball in 0..4 {
        _ = writeln!(
            level,
            "[[object]]\nsphere = 0.5\nbody = 'dynamic'\nposition = [{}, 2, 0]\nvelocity = [0, 0, 60]",
            -20 - 3 * ball
        );
    }
    (0..dormant).for_each(|i| {
        _ = writeln!(
            level,
            "[[object]]\nbox = [1, 1, 1]\nposition = [{}, 0.5, {}]",
            30 + i % 100 * 3,
            i / 100 * 3
        )
    });
    std::fs::write(folder.path().join("field.toml"), level).unwrap();
    std::fs::write(
        folder.path().join("walk.script"),
        format!(
            "wait until count(players) == 8\ninput forward yaw=900 pitch=10 ticks={}",
            (SECONDS + 6) * 60
        ),
    )
    .unwrap();
    let start = |arguments: &[&str]| {
        Command::new(env!("CARGO_BIN_EXE_tintype"))
            .args(arguments)
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let last = ((SECONDS + 16) * 60).to_string();
    let mut host = start(&["host", "field.toml", "--headless", "-o", "host.ttr", "--ticks", &last]);
    let code = BufReader::new(host.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let clients = [(); 8].map(|()| start(&["join", &code, "--script", "walk.script"]));
    assert!(clients.into_iter().chain([host]).all(|mut process| process.wait().unwrap().success()));

    let recording = Recording::open(&folder.path().join("host.ttr")).unwrap();
    let joined = recording
        .timeline()
        .moments()
        .iter()
        .rfind(|moment| &*moment.name == "joined")
        .unwrap()
        .tick
        .0;
    let [first, last] =
        [4, 4 + SECONDS].map(|seconds| recording.at(Tick(joined + seconds * 60)).unwrap().state);
    assert!(last.rows::<Motion>().iter().all(|(_, motion)| !motion.asleep));
    let clients = last.rows::<Traffic>().iter().filter(|(_, row)| row.round_trip_ms.is_some());
    clients.map(|(id, row)| row.bytes - first.get::<Traffic>(id).unwrap().bytes).max().unwrap()
        as f64
        / SECONDS as f64
}
