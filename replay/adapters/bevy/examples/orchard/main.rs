//! Your bevy_ggrs game has desynced, and you have a frame number and two checksums. This one records both peers, so
//! that `ttr diff` can say which entity and field it was.
//!
//! `cargo run --example orchard --features ggrs -- hash-order`, or `unsaved`, or `none`, plays a game with that fault
//! between two peers on loopback, and writes `orchard-a.ttr` and `orchard-b.ttr`.

mod game;
#[path = "../../../ggrs/examples/pong/network.rs"]
mod network;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::ggrs::P2PSession;
use bevy_ggrs::{RollbackFrameCount, Session};
use game::{Basket, Config, Drift, Fault, Picker, Wind};
use tintype_bevy::RecordPlugin;

const FRAMES: i32 = 300;

fn peer(session: P2PSession<Config>, fault: Fault, path: &Path) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
        .insert_resource(Session::P2P(session));
    game::add(&mut app, fault);

    // This is all that recording takes.
    app.add_plugins(
        RecordPlugin::new(path)
            .rollback::<Config>()
            .key::<Picker>()
            .component::<Transform>()
            .component::<Drift>()
            .component::<Basket>()
            .resource::<Wind>(),
    );
    app
}

fn play(fault: Fault, paths: [&Path; 2]) -> Result<(), Box<dyn Error>> {
    let [a, b] = network::peers([6, 10])?;
    let mut apps = [peer(a, fault, paths[0]), peer(b, fault, paths[1])];
    // One peer has things of its own, so no `Entity` is the same on both.
    apps[1].world_mut().spawn_batch([Transform::default(); 7]);
    let deadline = Instant::now() + Duration::from_secs(60);
    while apps.iter().any(|app| app.world().resource::<RollbackFrameCount>().0 < FRAMES) {
        if Instant::now() > deadline {
            return Err("the peers do not hear each other".into());
        }
        apps.iter_mut().for_each(App::update);
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let fault = match std::env::args().nth(1).as_deref() {
        None | Some("hash-order") => Fault::HashOrder,
        Some("unsaved") => Fault::Unsaved,
        Some("none") => Fault::None,
        Some(_) => return Err("the fault is `hash-order`, `unsaved` or `none`".into()),
    };
    play(fault, ["orchard-a.ttr", "orchard-b.ttr"].map(Path::new))?;
    println!("now run: ttr diff orchard-a.ttr orchard-b.ttr");
    Ok(())
}

#[cfg(test)]
mod tests {
    use tintype_replay::{Diff, DiffOptions, Recording, RollbackFaultKind, check_rollbacks, diff};

    use super::*;

    fn played(fault: Fault) -> (Diff, [Recording; 2]) {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a.ttr", "b.ttr"].map(|name| folder.path().join(name));
        play(fault, [&paths[0], &paths[1]]).unwrap();
        let [a, b] = paths.map(|path| Recording::open(&path).unwrap());
        (diff(&a, &b, &DiffOptions::usual([&a, &b]), |_| {}).unwrap(), [a, b])
    }

    #[test]
    fn peers_that_agree_are_the_same_whatever_their_entities_are_numbered() {
        let (diff, peers) = played(Fault::None);
        assert!(diff.same && diff.first_input.is_none(), "{diff:?}");
        for peer in &peers {
            let check = check_rollbacks(peer, &DiffOptions::default()).unwrap();
            assert!(check.rollbacks > 20 && check.fault.is_none(), "{check:?}");
            assert!(peer.is_complete() && peer.timeline().confirmed().0 > FRAMES as u64 - 12);
        }
    }

    #[test]
    fn hash_order_is_named_by_frame_apple_and_field() {
        let first = played(Fault::HashOrder).0.first.unwrap();
        assert_eq!(first.frame.unwrap().0, game::GUST_FRAMES as u64);
        let is_drift =
            |path: String| path.starts_with("entities[apple-") && path.ends_with("].Drift");
        assert!(first.changes.iter().any(|change| is_drift(change.path())), "{first:?}");
    }

    #[test]
    fn a_component_that_is_not_rolled_back_is_named_on_one_peer() {
        let (diff, peers) = played(Fault::Unsaved);
        assert!(diff.first.unwrap().changes[0].path().ends_with(")].Basket.apples"));
        let fault = check_rollbacks(&peers[0], &DiffOptions::default()).unwrap().fault.unwrap();
        assert_eq!(fault.kind, RollbackFaultKind::Unrestored);
        assert!(fault.changes[0].path().starts_with("entities[Picker("), "{fault}");
    }
}
