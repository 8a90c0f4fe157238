//! Your GGRS game has desynced, and you have a frame number and two checksums. This one records both peers, so that
//! `ttr diff` can say which field it was.
//!
//! `cargo run --example pong -- hash-order`, or `unsaved`, or `none`, plays a game with that fault between two peers on
//! loopback, and writes `pong-a.ttr` and `pong-b.ttr`. The lines that record are marked.

mod game;
mod network;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

use game::{Court, Fault, Pong};
use ggrs::{P2PSession, SessionState};
use tintype_ggrs::GgrsRecorder; // recording

const FRAMES: u32 = 300;

struct Peer {
    session: P2PSession<Pong>,
    court: Court,
    recorder: GgrsRecorder, // recording
}

impl Peer {
    fn new(session: P2PSession<Pong>, fault: Fault, path: &Path) -> Result<Self, Box<dyn Error>> {
        let court = Court::new(fault);
        let recorder = GgrsRecorder::create(path, 60, &court)?; // recording
        Ok(Self { session, court, recorder })
    }

    fn turn(&mut self, player: usize) -> Result<(), Box<dyn Error>> {
        if self.session.current_state() != SessionState::Running {
            self.session.poll_remote_clients();
            return Ok(());
        }
        let input = (self.court.frame / (5 + 2 * player as u32) % 3) as i8 - 1;
        self.session.add_local_input(player, input)?;
        for request in self.session.advance_frame()? {
            self.recorder.before(&request); // recording
            self.court.handle(request, &self.recorder.notes());
            self.recorder.after(&self.court); // recording
        }
        self.recorder.confirm(&self.session); // recording
        Ok(())
    }
}

fn play(fault: Fault, paths: [&Path; 2]) -> Result<(), Box<dyn Error>> {
    let [a, b] = network::peers([3, 5])?;
    let mut peers = [Peer::new(a, fault, paths[0])?, Peer::new(b, fault, paths[1])?];
    let deadline = Instant::now() + Duration::from_secs(60);
    while peers.iter().any(|peer| peer.court.frame < FRAMES) {
        if Instant::now() > deadline {
            return Err("the peers do not hear each other".into());
        }
        peers.iter_mut().enumerate().try_for_each(|(player, peer)| peer.turn(player))?;
    }
    Ok(peers.into_iter().try_for_each(|peer| peer.recorder.finish())?) // recording
}

fn main() -> Result<(), Box<dyn Error>> {
    let fault = match std::env::args().nth(1).as_deref() {
        None | Some("hash-order") => Fault::HashOrder,
        Some("unsaved") => Fault::Unsaved,
        Some("none") => Fault::None,
        Some(_) => return Err("the fault is `hash-order`, `unsaved` or `none`".into()),
    };
    play(fault, ["pong-a.ttr", "pong-b.ttr"].map(Path::new))?;
    println!("now run: ttr diff pong-a.ttr pong-b.ttr");
    Ok(())
}

#[cfg(test)]
mod tests {
    use ggrs::SessionBuilder;
    use tintype_replay::{
        Diff, DiffKind, DiffOptions, Recording, RollbackFaultKind, check_rollbacks, diff,
    };

    use super::*;

    fn played(fault: Fault) -> (Diff, [Recording; 2]) {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a.ttr", "b.ttr"].map(|name| folder.path().join(name));
        play(fault, [&paths[0], &paths[1]]).unwrap();
        let [a, b] = paths.map(|path| Recording::open(&path).unwrap());
        (diff(&a, &b, &DiffOptions::usual([&a, &b]), |_| {}).unwrap(), [a, b])
    }

    #[test]
    fn peers_that_agree_are_the_same_though_they_predicted_wrongly() {
        let (diff, peers) = played(Fault::None);
        assert!(diff.same && diff.first_input.is_none(), "{diff:?}");
        for peer in &peers {
            let (timeline, check) =
                (peer.timeline(), check_rollbacks(peer, &DiffOptions::default()).unwrap());
            assert!(check.rollbacks > 20 && check.fault.is_none(), "{check:?}");
            let (confirmed, last) =
                (timeline.confirmed().0, timeline.lineage().world_tick(timeline.last()).0);
            assert!(
                u64::from(FRAMES) - 12 < confirmed && confirmed < last,
                "{confirmed} of {last}"
            );
        }
    }

    #[test]
    fn hash_order_is_named_by_frame_ball_and_field() {
        let (diff, _) = played(Fault::HashOrder);
        let first = diff.first.unwrap();
        assert_eq!(
            (diff.kind, first.frame.unwrap().0),
            (Some(DiffKind::State), game::GUST_FRAMES.into())
        );
        assert!(first.changes.iter().any(|it| it.table == "balls" && &*it.field == "vel.y"));
        assert!(
            first
                .messages
                .iter()
                .any(|note| note.text.starts_with("gust") && note.a.and(note.b).is_some())
        );
    }

    #[test]
    fn a_field_that_is_not_saved_is_named_on_one_peer() {
        let (diff, peers) = played(Fault::Unsaved);
        assert_eq!(diff.first.unwrap().changes[0].table, "balls");
        let fault = check_rollbacks(&peers[0], &DiffOptions::default()).unwrap().fault.unwrap();
        assert_eq!(fault.kind, RollbackFaultKind::Unrestored);
        assert!(
            fault.changes.iter().all(|it| it.table == "balls" && &*it.field == "spin"),
            "{fault}"
        );
    }

    #[test]
    fn a_sync_test_session_is_recorded_too() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut court) = (folder.path().join("a.ttr"), Court::new(Fault::Unsaved));
        let mut session = SessionBuilder::<Pong>::new().start_synctest_session().unwrap();
        let mut recorder = GgrsRecorder::create(&path, 60, &court).unwrap();
        for _ in 0..60 {
            (0..2).for_each(|player| session.add_local_input(player, 0).unwrap());
            for request in session.advance_frame().unwrap() {
                recorder.before(&request);
                court.handle(request, &recorder.notes());
                recorder.after(&court);
            }
            recorder.confirm(&session);
        }
        recorder.finish().unwrap();
        let recording = Recording::open(&path).unwrap();
        assert_eq!(recording.timeline().confirmed().0, 60);
        let fault = check_rollbacks(&recording, &DiffOptions::default()).unwrap().fault.unwrap();
        assert_eq!(&*fault.changes[0].field, "spin");
    }

    #[test]
    fn a_call_that_is_left_out_is_named() {
        for left_out in ["`before` must", "`after` must", "`confirm` must"] {
            let (folder, mut court) = (tempfile::tempdir().unwrap(), Court::new(Fault::Unsaved));
            let mut session = SessionBuilder::<Pong>::new().start_synctest_session().unwrap();
            let mut recorder =
                GgrsRecorder::create(folder.path().join("a.ttr"), 60, &court).unwrap();
            (0..2).for_each(|player| session.add_local_input(player, 0).unwrap());
            for request in session.advance_frame().unwrap() {
                (!left_out.contains("before")).then(|| recorder.before(&request));
                court.handle(request, &recorder.notes());
                (!left_out.contains("after")).then(|| recorder.after(&court));
            }
            (!left_out.contains("confirm")).then(|| recorder.confirm(&session));
            assert!(recorder.finish().unwrap_err().to_string().contains(left_out));
        }
    }

    #[test]
    fn recording_takes_at_most_ten_lines() {
        let lines = include_str!("main.rs").lines().filter(|line| line.ends_with("// recording"));
        assert!((5..=10).contains(&lines.count()));
    }
}
