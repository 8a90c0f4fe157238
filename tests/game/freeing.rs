//! Blobs and GPU buffers go when nothing can need them, and no sooner.

use tintype_render::{Frame, Offscreen, Quality, Size};
use tintype_replay::SessionOptions;
use tintype_services::game::FIRST_PLAYER;

use crate::workshop::{Workshop, YARD};
use crate::yard::Yard;

const PLACING: &str = "look 0 0\ntake\nlook 90 -5\nplace";

fn made(yard: &Yard) -> usize {
    yard.session.blobs().ids().len()
}

#[test]
fn the_past_keeps_its_blobs_and_an_abandoned_future_loses_them() {
    let mut yard = Yard::new(SessionOptions::default(), |kernel| kernel);
    yard.play(PLACING).unwrap();
    let kept = yard.session.blobs().ids();
    let age = yard.session.timeline().last();
    yard.play("look 80 0\ntake\nplace\nwait 400").unwrap();
    assert!(made(&yard) > kept.len());
    yard.play(&format!("rewind {}\nwait 240", yard.session.timeline().last().0 - age.0)).unwrap();
    assert_eq!(yard.session.blobs().ids(), kept);
}

#[test]
fn a_bounded_rewind_bounds_the_blobs() {
    let mut options = SessionOptions::default();
    options.sync_test_ticks = Some(2);
    let mut yard = Yard::of(&format!("rewind = {{ limit = 1 }}\n{YARD}"), options, |kernel| kernel);
    let mut counts = Vec::new();
    for round in 0..30 {
        yard.play(&format!("look {round} 0\ntake\nlook 90 0\nplace\nwait 40\nrewind 10")).unwrap();
        counts.push(made(&yard));
    }
    yard.play("rewind 45\nwait 200").unwrap();
    assert!(counts[29] < counts[0] * 15, "{counts:?}");
}

#[test]
fn a_recording_has_the_blobs_that_its_session_freed() {
    let shop = Workshop::new().with("level.toml", YARD);
    shop.record(
        "a",
        &format!("mark start\n{PLACING}\nmark placed\nrewind to start\nwait 300\n{PLACING}"),
    );
    shop.ends(0, "shot a.ttr --tick placed --size 64x36 -o a.png");
    shop.ends(0, "verify a.ttr");
}

#[test]
fn the_renderer_frees_what_a_rewind_has_undone() {
    let mut yard = Yard::new(SessionOptions::default(), |kernel| kernel);
    let mut screen = Offscreen::new(Quality::Fast).unwrap();
    let mut resident_after = |frames, yard: &Yard| {
        let frame = Frame::new(yard.session.state(), yard.session.blobs(), FIRST_PLAYER);
        (0..frames).for_each(|_| drop(screen.draw(&frame, Size { width: 16, height: 9 }).unwrap()));
        screen.resident_blobs()
    };
    let at_start = resident_after(1, &yard);
    yard.play(&format!("{PLACING}\ntake")).unwrap();
    assert!(resident_after(1, &yard) > at_start);
    yard.play(&format!("rewind {}", yard.session.timeline().last())).unwrap();
    assert_eq!(resident_after(121, &yard), at_start);
}
