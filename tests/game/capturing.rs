//! The capture manager, and the renderer following it.

use tintype_kernel::{Blobs, Command, Declaration, RowId, Service};
use tintype_render::{Frame, Offscreen, Quality, Size, Usage};
use tintype_replay::{Session, SessionOptions};
use tintype_services::level::LevelFile;
use tintype_services::script::Driver;
use tintype_services::surface::Recapture;
use tintype_services::surface::capture::{Budget, Capture};
use tintype_services::viewer::{Settings, Tier};
use tintype_services::{Disk, Source, game, registrar};

use crate::yard::Yard;

const FLOOR: &str = "object = [{ box = [90, 1, 90], position = [0, -0.5, 0] }]";

/// Passes a command on as a demand for a capture.
struct Shutter;

impl Service for Shutter {
    const NAME: &'static str = "shutter";

    fn declare(service: &mut Declaration<Self>) {
        service.on(|_, command: &Command, cx| {
            command
                .argument_of("snap")
                .into_iter()
                .for_each(|surface| cx.send(Recapture { surface }));
            Ok(())
        });
    }
}

struct Cinema {
    yard: Yard,
    screen: Offscreen,
}

impl Cinema {
    fn new(level: &str, settings: impl FnOnce(&mut Settings)) -> Self {
        let (blobs, machine) = (Blobs::default(), game::Machine::default());
        machine.settings.edit(settings);
        let level =
            LevelFile::load(Source::new("a.toml", &format!("{level}\n{FLOOR}")), &Disk, &blobs)
                .unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        let session = runtime.block_on(async {
            let mut session = Session::new(
                game::kernel_for(&blobs, &machine).service(|| Shutter).build().unwrap(),
                SessionOptions::default(),
                None,
            );
            session.step(game::opening(&level)).await.unwrap();
            session
        });
        Self { yard: Yard { runtime, session }, screen: Offscreen::new(Quality::Fast).unwrap() }
    }

    fn frame(&mut self) -> Usage {
        let mut frame =
            Frame::new(self.yard.session.state(), self.yard.session.blobs(), game::FIRST_PLAYER);
        (frame.tier, frame.hud) = (None, false);
        self.screen.draw(&frame, Size { width: 400, height: 225 }).unwrap();
        self.screen.usage()
    }

    /// The captures in each frame of a second, at one frame a tick.
    fn second(&mut self) -> Vec<u64> {
        let mut before = self.frame().captures;
        let tick = |_| {
            self.yard.play("wait 1").unwrap();
            let now = self.frame().captures;
            now - std::mem::replace(&mut before, now)
        };
        (0..60).map(tick).collect()
    }

    fn capture(&self, name: &str) -> Capture {
        self.yard
            .session
            .state()
            .get(registrar::named(self.yard.session.state(), name).unwrap().0)
            .unwrap()
    }

    fn budget(&self) -> Budget {
        self.yard.session.state().get(RowId::ONLY).unwrap()
    }
}

fn wall_of_mirrors(count: u32) -> String {
    let mirror = |i: u32| {
        format!(
            "{{ position = [{}, {}, -9], size = [1, 1] }},",
            (i % 10) as f32 * 1.5 - 7.0,
            (i / 10) as f32 * 1.3 + 1.0
        )
    };
    format!("mirror = [{}]", String::from_iter((0..count).map(mirror)))
}

#[test]
fn a_score_is_the_stated_sum_and_out_of_view_is_off() {
    let mut cinema = Cinema::new(
        "mirror = [{ name = 'm', position = [0, 1.6, -4], size = [2, 2], range = 10, priority = 0.3 }]",
        |_| {},
    );
    let coverage = 0.5 * 0.5 / (4.0 * 0.65 * 0.65 * 16.0 / 9.0);
    let expected: f32 = 0.5 * coverage + 0.3 + 0.1 * 0.6 + 0.1 * 0.3;
    assert_eq!(
        (cinema.capture("m").score, cinema.capture("m").tier),
        ((expected * 100.0).ceil() / 100.0, Tier::Medium)
    );
    for (script, tier) in
        [("walk to 0 -2.5", Tier::High), ("walk to 0 -3.4", Tier::Hero), ("look 180 0", Tier::Off)]
    {
        cinema.yard.play(script).unwrap();
        assert_eq!((cinema.capture("m").tier, cinema.budget().used_bytes), (tier, tier.bytes()));
    }
}

#[test]
fn each_tier_keeps_its_rate_in_turns_and_nothing_is_allocated_once_all_are_drawn() {
    let mut cinema = Cinema::new(&wall_of_mirrors(36), |_| {});
    cinema.second();
    let (made, counts) = (cinema.frame().targets_made, cinema.second());
    assert_eq!((counts.iter().sum::<u64>(), cinema.frame().targets_made), (6 * 15 + 30 * 4, made));
    assert!(counts.iter().all(|&count| count <= 6), "{counts:?}");
}

#[test]
fn a_small_budget_or_a_cap_lowers_quality_and_never_fails() {
    for megabytes in [0, 1, 6] {
        let mut cinema =
            Cinema::new(&wall_of_mirrors(20), |settings| settings.budget_bytes = megabytes << 20);
        cinema.second();
        assert!(cinema.frame().capture_bytes <= megabytes << 20);
        assert_eq!(cinema.budget().used_bytes, [0, 1 << 20, 23 << 18][(megabytes as usize).min(2)]);
    }
    let cinema = Cinema::new(&wall_of_mirrors(3), |settings| settings.cap = Tier::Low);
    assert_eq!(cinema.capture("mirror1").tier, Tier::Low);
}

#[test]
fn a_portal_at_hand_is_drawn_in_every_frame_and_eases_the_view() {
    let mut cinema = Cinema::new(
        "portal = [{ name = 'a', position = [0, 1.3, -4], to = 'b', rate = 2 }, { name = 'b', position = [20, 1.3, 0] }]",
        |settings| settings.cap = Tier::Low,
    );
    assert_eq!((cinema.second().iter().sum::<u64>(), cinema.budget().magnification), (2, 1.0));
    cinema.yard.play("walk to 0 -3.6").unwrap();
    let (eased, before) = (cinema.budget().magnification, cinema.frame().captures);
    assert_eq!(cinema.frame().captures, before + 1);
    cinema.yard.play("wait 120").unwrap();
    assert!(
        1.0 < eased
            && eased < cinema.budget().magnification
            && cinema.budget().magnification <= 1.1
    );
}

#[test]
fn at_a_rate_of_0_a_surface_is_captured_only_on_demand() {
    let mut cinema =
        Cinema::new("mirror = [{ name = 'm', position = [0, 1.6, -4], rate = 0 }]", |_| {});
    assert_eq!((cinema.second().iter().sum::<u64>(), cinema.frame().captures), (0, 1));
    let mut inputs = Driver::idle();
    inputs
        .commands
        .push(Command::new("snap", &registrar::named(cinema.yard.session.state(), "m").unwrap().0));
    cinema.yard.runtime.block_on(cinema.yard.session.step(inputs)).unwrap();
    assert_eq!([cinema.frame().captures, cinema.frame().captures], [2, 2]);
}
