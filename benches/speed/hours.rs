//! Recordings of an hour and of ten: their size, and how fast they open, seek, diff and resume.
//! Playing and browsing each get a process, so that its peak memory is theirs alone.

use std::path::Path;
use std::process::Command;

use glam::Vec3;
use tintype_kernel::{Declaration, Inputs, Phase, RowId, Service, Tick};
use tintype_replay::{Alignment, DiffOptions, Recording, diff};
use tintype_services::game::FIRST_PLAYER;
use tintype_services::photo::Hands;
use tintype_services::physics::Knock;
use tintype_services::player::Player;
use tintype_services::pool::Despawn;
use tintype_services::registrar::{Object, Stage};
use tintype_services::{Action, Key, Keys, Source, Turn, registrar};

use crate::rig::{Game, medians, time};

const MINUTE: u64 = 60 * Tick::RATE as u64;
const PART: &str = "--part-of-hours";

/// Every four seconds it throws three of the bodies up and inwards. It also clears away old copies,
/// so that the ten hours differ from the one only in their length.
struct Knocker;

impl Service for Knocker {
    const NAME: &'static str = "knocker";

    fn declare(service: &mut Declaration<Self>) {
        service.on_phase(Phase::Act, |_, cx| {
            let age = cx.world_tick().0;
            if age % 240 == 0 {
                let latest = cx.state().rows().cell(RowId::ONLY, Stage::last_light).unwrap().0;
                let old = cx.state().rows::<Object>().cells().filter(|(_, cells)| {
                    (1..latest.saturating_sub(60)).contains(&Object::light.read(cells).0)
                });
                cx.send(Despawn { ids: old.map(|(id, _)| id).collect() });
                let bodies = Vec::from_iter(registrar::tagged(cx.state(), "body"));
                for (id, body) in bodies.iter().cycle().skip((age / 80 % 20) as usize).take(3) {
                    cx.send(Knock {
                        object: *id,
                        spin: Vec3::ZERO,
                        velocity: Vec3::Y * 4.0 - body.position.normalize_or_zero() * 3.0,
                    });
                }
            }
            Ok(())
        });
    }
}

/// A walled yard that photos leave alone, with 20 bodies, and columns for photos to copy and cut.
fn level() -> Source {
    let lasting = "cuttable = false, photographable = false";
    let mut objects = vec![format!("{{ box = [40, 1, 40], position = [0, -0.5, 0], {lasting} }}")];
    for [x, z] in [[20, 0], [-20, 0], [0, 20], [0, -20]] {
        objects.push(format!(
            "{{ box = [{}, 60, {}], position = [{x}, 30, {z}], {lasting} }}",
            41 - 2 * i32::abs(x),
            41 - 2 * i32::abs(z)
        ));
    }
    for i in 0..20 {
        let [x, z] = [i % 5 * 6 - 12, i / 5 * 6 - 9];
        objects.push(format!("{{ tags = 'body', box = [1, 1, 1], position = [{x}, 0.5, {z}], body = 'dynamic', {lasting} }}"));
        objects.push(format!("{{ box = [1, 2, 1], position = [{}, 4, {}] }}", x + 3, z + 3));
    }
    Source::new(
        "yard.toml",
        &format!(
            "player = {{ holds = 'c' }}\ncamera = [{{ name = 'c', far = 20 }}]\nobject = [{}]",
            objects.join(",\n")
        ),
    )
}

/// The keys at a tick of each minute: a take, a placement, and a rewind of up to 12 seconds.
fn keys(minute: u64, tick: u64) -> Keys {
    match tick {
        600 | 1800 => Key::Raise.into(),
        601 | 1801 => Keys::from(Key::Raise) | Key::Click,
        3000.. if tick < 3020 + minute % 12 * 20 => Key::Rewind.into(),
        _ => Keys::default(),
    }
}

/// `slip` is a tick in which the mouse moves a little further.
fn play(path: &Path, minutes: u64, slip: u64) -> Game {
    let mut game = Game::extended(level(), Some(path), |kernel| kernel.service(|| Knocker));
    let (mut dice, mut hand) = (fastrand::Rng::with_seed(1), [0.0f32; 2]);
    let Game { runtime, session } = &mut game;
    runtime.block_on(async {
        for tick in 1..=minutes * MINUTE {
            // A mouse that drifts, in counts of a tenth of a degree.
            let pitch = session.state().rows().cell(FIRST_PLAYER.into(), Player::pitch).unwrap();
            hand = [
                hand[0] * 0.95 + dice.f32() * 8.0 - 4.0,
                hand[1] * 0.9 + dice.f32() * 3.0 - 1.5 - pitch / 100.0,
            ];
            let mut action = Action::default();
            action.keys = keys(tick / MINUTE, tick % MINUTE) | Key::Forward;
            [action.yaw, action.pitch] = hand.map(|counts| Turn(counts.round() as i32 * 100));
            action.yaw.0 += i32::from(tick == slip);
            session.step(Inputs::of(FIRST_PLAYER, action.into())).await.unwrap();
        }
    });
    assert_eq!(
        game.session.state().rows().cell(FIRST_PLAYER.into(), Hands::taken),
        Some(minutes as u32)
    );
    game
}

fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse::<f64>().ok()
    });
    kilobytes.map_or("not measured on this system".into(), |kilobytes| {
        format!("{:.0} MB", kilobytes * 1.024e-3)
    })
}

fn record(path: &Path, minutes: u64) {
    let mut game = None;
    let ms = time(|| game = Some(play(path, minutes, 0)));
    let Game { runtime, mut session } = game.unwrap();
    println!("| simulating it all, as a seek with no record would | {:.1} s |", ms / 1000.0);
    println!("| the game's peak memory | {} |", peak_memory());
    // The file is cut back to here, as the rewinds that follow are no part of the hour.
    session.flush().unwrap();
    let last = session.timeline().last();
    while Recording::open(path).unwrap().timeline().last() < last {
        std::thread::yield_now();
    }
    let length = path.metadata().unwrap().len();
    let mut dice = fastrand::Rng::with_seed(2);
    let mut step = |inputs| time(|| runtime.block_on(session.step(inputs)).unwrap());
    let mut slowest = 0.0f64;
    let [resume] = medians(41, |_| {
        let mut rewind = Action::default();
        rewind.keys = Key::Rewind.into();
        (0..dice.u64(20..=MINUTE / 3))
            .for_each(|_| _ = step(Inputs::of(FIRST_PLAYER, rewind.into())));
        let ms = step(Inputs::of(FIRST_PLAYER, Action::default().into()));
        (0..MINUTE).for_each(|_| _ = step(Inputs::of(FIRST_PLAYER, Action::default().into())));
        slowest = slowest.max(ms);
        [ms]
    });
    println!(
        "| resuming after a rewind of up to a minute | {resume:.1} ms, and {slowest:.1} at worst |"
    );
    session.finish().unwrap();
    std::fs::File::options().write(true).open(path).unwrap().set_len(length).unwrap();
}

fn browse(path: &Path) {
    let recording = Recording::open(path).unwrap();
    let (mut dice, last) = (fastrand::Rng::with_seed(3), recording.timeline().last());
    let [seek] = medians(2001, |_| [time(|| recording.at(Tick(dice.u64(..=last.0))).unwrap())]);
    println!("| a random seek | {seek:.2} ms |");
    println!("| peak memory after 2,001 seeks | {} |", peak_memory());
    let [open, read] = medians(11, |_| {
        [time(|| Recording::open(path).unwrap()), time(|| std::fs::read(path).unwrap())]
    });
    println!("| opening | {open:.0} ms; reading its bytes takes {read:.0} |");
    println!("| the file | {:.1} MB |", recording.sizes().file_bytes as f64 / 1e6);
}

fn compare(folder: &Path) {
    let [a, late, early] = [0, 59 * MINUTE, MINUTE].map(|slip| {
        let path = folder.join(format!("{slip}.ttr"));
        play(&path, 60, slip).session.finish().unwrap();
        path
    });
    let mut by_world = DiffOptions::default();
    by_world.alignment = Alignment::World;
    let compare = |b: &Path, options: &DiffOptions| {
        time(|| {
            assert!(
                !diff(&Recording::open(&a).unwrap(), &Recording::open(b).unwrap(), options, |_| {})
                    .unwrap()
                    .same
            )
        })
    };
    let times = medians(3, |_| {
        [
            compare(&early, &DiffOptions::default()),
            compare(&late, &DiffOptions::default()),
            compare(&late, &by_world),
        ]
    });
    for (what, ms) in [
        "that part in the first minute",
        "that part in the last",
        "that part in the last, aligned by world tick",
    ]
    .iter()
    .zip(times)
    {
        println!("| `diff` of two {what} | {ms:.0} ms |");
    }
}

/// Does what `run` has started this process for, if it has.
pub(crate) fn run_part() -> bool {
    match &Vec::from_iter(std::env::args().skip(1))[..] {
        [part, path] if part == PART => browse(path.as_ref()),
        [part, path, minutes] if part == PART => record(path.as_ref(), minutes.parse().unwrap()),
        _ => return false,
    }
    true
}

pub(crate) fn run() {
    let folder = tempfile::tempdir().unwrap();
    for (title, minutes) in [("an hour", 60), ("ten hours", 600)] {
        println!("| {title} | |\n| --- | --- |");
        let path = folder.path().join("played.ttr");
        for minutes in [Some(minutes.to_string()), None] {
            assert!(
                Command::new(std::env::current_exe().unwrap())
                    .arg(PART)
                    .arg(&path)
                    .args(minutes)
                    .status()
                    .unwrap()
                    .success()
            );
        }
        if minutes == 60 {
            compare(folder.path());
        }
        println!();
    }
}
