//! Your game has no photos and no 3D, and you want rewind, diff and the inspector all the same.
//! This crate-pushing puzzle gets them from `kernel`, `replay` and `tui` alone.
//!
//! `cargo run --example warehouse -- ddsud dddud` plays each word, with `wasd` to move and `u` to
//! undo. It prints where the two games first differ, and opens them side by side.

use std::error::Error;
use std::path::Path;

use tintype_kernel::{
    Blobs, Context, Controls, Declaration, Handled, Input, Inputs, Kernel, Kind, PlayerId,
    PlayerInput, Row, RowId, Service, State, Text, row,
};
use tintype_replay::{
    DiffOptions, Header, Pace, Recorder, Recording, Session, SessionOptions, diff,
};
use tintype_tui::{Cartographer, Inspector, Map, Marker, RowRef};

const PLAN: [&str; 4] = ["#######", "#@ o  #", "#  o  #", "#######"];
const KEEPER: RowId = RowId(0);
const UNDO: u32 = 1;

row! {
    struct Thing in "things" {
        name: Text,
        x: i32,
        y: i32,
    }
}

fn squares(of: char) -> impl Iterator<Item = (i32, i32)> {
    let line = move |(y, line): (i32, &'static str)| {
        (0..).zip(line.chars()).filter(move |(_, c)| *c == of).map(move |(x, _)| (x, -y))
    };
    (0..).zip(PLAN).flat_map(line)
}

/// All that it knows is in its table, so it needs no code for undoing.
struct Floor;

impl Service for Floor {
    const NAME: &'static str = "floor";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Thing>().on(Self::walk);
    }
}

impl Floor {
    fn walk(&mut self, played: &PlayerInput, cx: &mut Context) -> Handled {
        if cx.state().rows::<Thing>().is_empty() {
            for (id, (x, y)) in (0..).zip(squares('@').chain(squares('o'))) {
                let name = if id == 0 { "keeper".into() } else { format!("crate{id}").into() };
                cx.put(RowId(id), &Thing { name, x, y });
            }
        }
        let [dx, dy, ..] = played.input.axes;
        shove(KEEPER, dx, dy, cx);
        Ok(())
    }
}

/// Moves a thing and whatever is in its way, unless a wall stops them.
fn shove(id: RowId, dx: i32, dy: i32, cx: &mut Context) -> bool {
    let Some(thing) = cx.get::<Thing>(id) else { return false };
    let (x, y) = (thing.x + dx, thing.y + dy);
    let ahead = cx
        .state()
        .rows::<Thing>()
        .iter()
        .find(|(other, at)| *other != id && (at.x, at.y) == (x, y));
    let is_free = !squares('#').any(|wall| wall == (x, y))
        && ahead.is_none_or(|(other, _)| shove(other, dx, dy, cx));
    if is_free {
        cx.put(id, &Thing { x, y, ..thing });
    }
    is_free
}

/// A session service outlives rewinds, and so may ask for them.
struct Undo;

impl Service for Undo {
    const NAME: &'static str = "undo";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.on(|_, played: &PlayerInput, cx| {
            let before = cx.lineage().and_then(|past| past.parent(past.origin(past.latest()?)));
            if let (UNDO, Some(tick)) = (played.input.buttons, before) {
                cx.rewind_to(tick);
            }
            Ok(())
        });
    }
}

struct Plan;

impl Cartographer for Plan {
    fn map(&self, state: &State, _: &Blobs) -> Map {
        let mark =
            |(x, y): (i32, i32), symbol| Marker::new([x as f32, y as f32], symbol, "", [200; 3]);
        let mut map = Map::default();
        for (row, Thing { x, y, .. }) in state.rows::<Thing>().iter() {
            map.markers.push(
                mark((x, y), if row == KEEPER { '@' } else { 'o' })
                    .of(RowRef { table: Thing::TABLE, row }),
            );
        }
        map.markers.extend(squares('#').map(|wall| mark(wall, '#')));
        map
    }
}

fn record(moves: &str, path: &Path) -> Result<Recording, Box<dyn Error>> {
    tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
        let controls =
            Controls { buttons: vec!["undo".into()], axes: vec!["x".into(), "y".into()] };
        let kernel =
            Kernel::builder().controls(controls).service(|| Floor).service(|| Undo).build()?;
        let file = Recorder::create(
            path,
            Header::new("warehouse", 1, "two crates"),
            &kernel,
            Pace::Patient,
        )?;
        let mut session = Session::new(kernel, SessionOptions::default(), Some(file));
        // Tick 0 is the level as it starts.
        for key in " ".chars().chain(moves.chars()) {
            let axis = |more, less| i32::from(key == more) - i32::from(key == less);
            let input = Input {
                buttons: u32::from(key == 'u'),
                axes: [axis('d', 'a'), axis('w', 's'), 0, 0],
            };
            session.step(Inputs::of(PlayerId(0), input)).await?;
        }
        session.finish()?;
        Ok(Recording::open(path)?)
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let moves = |n, usual: &str| std::env::args().nth(n).unwrap_or(usual.into());
    let a = record(&moves(1, "ddsud"), "warehouse-a.ttr".as_ref())?;
    let b = record(&moves(2, "dddud"), "warehouse-b.ttr".as_ref())?;
    if let Some(first) = diff(&a, &b, &DiffOptions::default(), |_| {})?.first {
        first.changes.iter().for_each(|change| println!("tick {}: {change}", first.tick));
    }
    Ok(Inspector::new(a).beside(b).with_map(Plan).run()?)
}

#[test]
fn undoing_gives_the_earlier_world_and_diff_finds_the_move() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let [a, b] = ["ddsuu", "ddd"].map(|moves| record(moves, &folder.path().join(moves)));
    let (a, b, tick) = (a?, b?, tintype_kernel::Tick);
    assert_eq!(a.at(tick(5))?.state.hash(), a.at(tick(1))?.state.hash());
    let first = diff(&a, &b, &DiffOptions::default(), |_| {})?.first.ok_or("they are the same")?;
    assert_eq!((first.tick, first.changes[0].path()), (tick(3), "things[keeper].x".into()));
    Ok(())
}
