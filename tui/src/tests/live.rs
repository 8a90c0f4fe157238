//! A file that grows, and the game that writes it.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use crate::input::KeyCode::{End, Left};
use tintype_kernel::Tick;

use super::*;
use crate::{Order, Remote};

/// A whole recording, copied to a file bit by bit.
struct Feeder {
    rest: Vec<u8>,
    file: std::fs::File,
    path: std::path::PathBuf,
}

impl Feeder {
    fn new(folder: &Folder) -> Self {
        let (whole, path) =
            (folder.record("whole.ttr", &Script::eventful()), folder.0.path().join("live.ttr"));
        Self {
            rest: std::fs::read(whole.path()).unwrap(),
            file: std::fs::File::create(&path).unwrap(),
            path,
        }
    }

    fn feed_until(&mut self, tick: u64) -> Recording {
        loop {
            if let Some(recording) = Recording::open(&self.path).ok().filter(|recording| {
                recording.timeline().last().0 >= tick || recording.is_complete()
            }) {
                return recording;
            }
            self.file.write_all(self.rest.drain(..self.rest.len().min(7)).as_slice()).unwrap();
        }
    }

    fn feed(&mut self, tick: u64, user: &mut User) {
        self.feed_until(tick);
        let outcome = user.app.follow_files();
        user.respond(outcome);
    }
}

impl Remote for Rc<RefCell<Vec<Order>>> {
    fn order(&self, order: Order) {
        self.borrow_mut().push(order);
    }

    fn is_over(&self) -> bool {
        Rc::strong_count(self) == 1
    }
}

#[test]
fn a_growing_file_is_followed_and_only_a_playhead_at_its_end_moves_with_it() {
    let folder = Folder::new();
    let mut feeder = Feeder::new(&folder);
    let mut user = User::of(Inspector::new(feeder.feed_until(60)));
    feeder.feed(120, user.presses(End).is_at(60).sees("cut off"));
    feeder.feed(180, user.is_at(120).sees("● live").types(","));
    feeder.feed(u64::MAX, user.sees("tick 119 of 180").sees("┄┄█┄┄"));
    user.sees("tick 119 of 239").sees_no("● live").sees_no("cut off");
}

#[test]
fn a_running_game_is_paused_stepped_scrubbed_and_resumed() {
    let (folder, orders) = (Folder::new(), Rc::new(RefCell::new(Vec::new())));
    let mut feeder = Feeder::new(&folder);
    let mut user = User::of(Inspector::new(feeder.feed_until(60)).controlling(orders.clone()));
    feeder.feed(120, user.is_at(60).sees("the game is running"));
    user.is_at(120)
        .types(" .")
        .sees("the game is paused")
        .presses(Left)
        .types(" ")
        .waits_ms(50)
        .is_at(63);
    user.types("r").is_at(120).sees("the game is running");
    let [earlier, later] = [60, 63].map(|tick| Some(Tick(tick)));
    assert_eq!(
        *orders.borrow(),
        [
            Order::Show(None),
            Order::Step(None),
            Order::Show(earlier),
            Order::Show(later),
            Order::Resume(later)
        ]
    );
    drop(orders);
    assert_eq!(user.app.follow_files(), Outcome::Quit);
}

#[test]
fn a_file_that_is_recorded_again_is_read_again() {
    let folder = Folder::new();
    let mut user = User::of(folder.eventful());
    for ticks in [100, 400] {
        folder.record("a.ttr", &Script::stroll(1, ticks));
        let outcome = user.app.follow_files();
        user.respond(outcome).presses(End).is_at(ticks as u64 - 1).sees_no("cannot be read");
    }
}
