//! What recording another game costs that game's thread, beside serialising its state with postcard.

use std::time::Duration;

use serde::Serialize;
use tintype_replay::StateRecorder;

use crate::rig::{medians, time};

const TICKS: usize = 240;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Serialize)]
struct World {
    frame: u64,
    entities: Vec<Entity>,
}

#[derive(Serialize)]
struct Entity {
    id: u32,
    position: Point,
    velocity: Point,
    health: u16,
    stance: Stance,
    target: Option<u32>,
}

#[derive(Serialize)]
struct Point {
    x: f32,
    y: f32,
    z: f32,
}

#[derive(Serialize)]
enum Stance {
    Walking,
    Running,
}

impl World {
    fn new(count: u32) -> Self {
        let entity = |id: u32| Entity {
            id,
            position: Point { x: id as f32, y: 1.0, z: 0.0 },
            velocity: Point { x: 0.3, y: id as f32 / 1e4, z: -0.1 },
            health: 100,
            stance: if id.is_multiple_of(3) { Stance::Running } else { Stance::Walking },
            target: id.is_multiple_of(4).then_some(id / 2),
        };
        Self { frame: 0, entities: (0..count).map(entity).collect() }
    }

    fn step(&mut self) {
        self.frame += 1;
        for Entity { position, velocity, .. } in &mut self.entities {
            (position.x, position.y, position.z) =
                (position.x + velocity.x, position.y + velocity.y, position.z + velocity.z);
        }
    }
}

/// The median milliseconds of postcard into a new vector and into an old one, and of the recorder, at 60 ticks a
/// second. Each has a tick to itself, so that none warms the caches for another. Then, that of the recorder's own thread.
fn measure(count: u32) -> [f64; 4] {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), World::new(count));
    let mut recorder = StateRecorder::create(folder.path().join("a.ttr"), 60, &world).unwrap();
    let mut bytes = Vec::new();
    let [fresh, reused, recorded] = medians(TICKS, |_| {
        [0, 1, 2].map(|contender| {
            std::thread::sleep(TICK / 3);
            world.step();
            match contender {
                0 => time(|| postcard::to_stdvec(&world).unwrap()),
                1 => time(|| {
                    bytes.clear();
                    bytes = postcard::to_extend(&world, std::mem::take(&mut bytes)).unwrap();
                }),
                _ => time(|| recorder.tick(&[0u8, 1], &world)),
            }
        })
    });
    recorder.flush();
    let whole = time(|| {
        for _ in 0..TICKS {
            world.step();
            recorder.tick(&[0u8, 1], &world);
        }
        recorder.finish().unwrap();
    });
    [fresh, reused, recorded, whole / TICKS as f64]
}

pub(crate) fn run() {
    println!(
        "| moving entities | postcard | into an old buffer | `tick` | ratios | the writer's thread |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    let [few, many] = [1000, 10_000].map(|count| {
        let [fresh, reused, recorded, writer] = measure(count);
        let [fresh_us, reused_us, recorded_us] = [fresh, reused, recorded].map(|ms| ms * 1000.0);
        let ratios = format!("{:.2}, {:.2}", recorded / fresh, recorded / reused);
        println!("| {count} | {fresh_us:.1} µs | {reused_us:.1} µs | {recorded_us:.1} µs | {ratios} | {writer:.2} ms |");
        recorded
    });
    println!("\nTen times the entities cost {:.1} times as much.", many / few);
}
