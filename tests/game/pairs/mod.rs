//! Every pair of the game's mechanics, with one or both moving, carried, scaled, photographed or beyond a portal.
//!
//! Each must do just what its specimen does on still ground. Then a monkey plays between them, under a sync test.
//! `TINTYPE_SEED=N` picks other treatments, and `TINTYPE_THOROUGH=1` gives each pair all of them.

mod specimen;
mod stage;

use glam::Vec3;
use tintype_kernel::{Command, Declaration, Inputs, RowId, Service};
use tintype_replay::SessionOptions;
use tintype_services::player::{Player, Teleport};
use tintype_services::registrar::{Copies, Object, named};
use tintype_services::script::{Driver, Script};
use tintype_services::soak::{Invariants, Monkey};
use tintype_services::{Pose, Source, game};

use crate::yard::Yard;
use specimen::Specimen;
use stage::{Stage, Treatment, Visit};

/// These put nothing of their own in a level.
const WITHOUT_THINGS: [&str; 2] = ["co-op", "motors"];
const MONKEY_TICKS: u32 = 60;

/// Puts the player on an object.
struct Usher;

impl Service for Usher {
    const NAME: &'static str = "usher";

    fn declare(service: &mut Declaration<Self>) {
        service.on(|_, command: &Command, cx| {
            if let Some(spot) = command.argument_of(Self::NAME).and_then(|id| cx.get::<Object>(id))
            {
                let (position, yaw) = (spot.position, spot.pose().yaw());
                cx.send(Teleport { player: game::FIRST_PLAYER, position, yaw, pitch: 0.0 });
            }
            Ok(())
        });
    }
}

struct Trial {
    yard: Yard,
    invariants: Invariants,
}

impl Trial {
    fn run(pair: [&Specimen; 2], treatment: Treatment, seed: u64) -> Result<(), String> {
        let Stage { level, script, visits } =
            Stage::new(pair, treatment, &mut fastrand::Rng::with_seed(seed));
        let mut options = SessionOptions::default();
        options.sync_test_ticks = Some(1);
        let yard = Yard::of(&level.to_string(), options, |kernel| kernel.service(|| Usher));
        let mut trial = Self { yard, invariants: Invariants::new(game::standard()) };
        trial.play(&script)?;
        for (specimen, visit) in pair.into_iter().zip(&visits) {
            trial
                .visit(specimen, visit)
                .map_err(|fault| format!("{}: {fault}", specimen.mechanic))?;
        }
        let mut monkey = Monkey::new(seed);
        (0..MONKEY_TICKS).try_for_each(|_| trial.step(monkey.next(trial.yard.session.state())))
    }

    fn visit(&mut self, specimen: &Specimen, visit: &Visit) -> Result<(), String> {
        let mut arrival = Driver::idle();
        arrival.commands.push(Command::new(Usher::NAME, &self.object(&visit.start)?.0));
        self.step(arrival)?;
        self.play("wait 1\nexpect players[0].grounded")?;
        self.is_within("player", "-0.01..0.01 -0.02..0.02 -0.01..0.01", &[&visit.start])?;

        // The copy of a portal leads where its source does.
        let stands = [&visit.stand, Copies::source_of(&visit.stand)];
        for line in specimen.script.replace('@', visit.suffix).lines() {
            match Vec::from_iter(line.splitn(3, ' '))[..] {
                ["within", name, ranges] => self.is_within(name, ranges, &stands)?,
                ["look", yaw, pitch] => {
                    let yaw =
                        yaw.parse::<f32>().unwrap() + self.object(&visit.start)?.1.pose().yaw();
                    self.play(&format!("look {yaw} {pitch}"))?
                }
                _ => self.play(line)?,
            }
        }
        self.is_within("player", "-4..4 -0.1..1 -5..2", &[stands[0], stands[1], &visit.start])
    }

    /// Whether something is in a box, from any of some spots.
    fn is_within(&self, name: &str, ranges: &str, spots: &[&str]) -> Result<(), String> {
        let point = match name {
            "player" => self.yard.session.state().get::<Player>(RowId(0)).unwrap().position,
            _ => self.object(name)?.1.position,
        };
        let ends = Vec::from_iter(
            ranges
                .split(' ')
                .flat_map(|range| range.split(".."))
                .map(|end| end.parse::<f32>().unwrap()),
        );
        let [low, high] = [0, 1].map(|end| Vec3::new(ends[end], ends[2 + end], ends[4 + end]));
        let poses: Result<Vec<Pose>, _> =
            spots.iter().map(|spot| self.object(spot).map(|(_, spot)| spot.pose())).collect();
        let places = Vec::from_iter(poses?.into_iter().map(|pose| pose.untransform(point)));
        match places.iter().any(|place| place.clamp(low, high) == *place) {
            true => Ok(()),
            false => Err(format!("{name} is at {:.2}, and not within {ranges}", places[0])),
        }
    }

    fn object(&self, name: &str) -> Result<(RowId, Object), String> {
        named(self.yard.session.state(), name).ok_or(format!("there is no `{name}`"))
    }

    fn play(&mut self, script: &str) -> Result<(), String> {
        let parsed = Script::parse(
            Source::new("pair.script", script),
            self.yard.session.timeline().schema(),
        );
        let mut driver = Driver::new(parsed.unwrap());
        while let Some(inputs) =
            driver.next(&mut self.yard.session).map_err(|problem| format!("{script}: {problem}"))?
        {
            self.step(inputs)?;
        }
        Ok(())
    }

    fn step(&mut self, inputs: Inputs) -> Result<(), String> {
        let Yard { runtime, session } = &mut self.yard;
        let entry = runtime.block_on(session.step(inputs)).map_err(|error| error.to_string())?;
        self.invariants.check(&entry, session.blobs())
    }
}

#[test]
fn every_registered_mechanic_has_a_specimen() {
    let specimens = Specimen::all();
    let mut covered =
        Vec::from_iter(specimens.iter().map(|specimen| &*specimen.mechanic).chain(WITHOUT_THINGS));
    let mut registered = game::standard().mechanics().to_vec();
    [&mut covered, &mut registered].into_iter().for_each(|names| names.sort_unstable());
    assert_eq!(covered, registered);
}

#[test]
fn every_pair_works_however_either_is_treated() {
    let seed = std::env::var("TINTYPE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (specimens, mut dice) = (Specimen::all(), fastrand::Rng::with_seed(seed));
    let registered = game::standard().mechanics().iter();
    let specimens = Vec::from_iter(
        registered.filter_map(|name| specimens.iter().find(|one| one.mechanic == *name)),
    );
    let mut faults = Vec::new();
    for &first in &specimens {
        let possible = Vec::from_iter(
            Treatment::ALL.into_iter().filter(|treatment| !first.cannot_be.contains(treatment)),
        );
        // In turn, so that each meets every treatment.
        let mut treatments = possible.iter().cycle().skip(dice.usize(..possible.len()));
        let count = if std::env::var_os("TINTYPE_THOROUGH").is_some() { possible.len() } else { 1 };
        for &second in specimens.iter().filter(|second| second.mechanic != first.mechanic) {
            for &treatment in treatments.by_ref().take(count) {
                let fault = Trial::run([first, second], treatment, dice.u64(..)).err();
                faults.extend(fault.map(|fault| {
                    format!("{} {treatment:?}, with {}: {fault}", first.mechanic, second.mechanic)
                }));
            }
        }
    }
    assert!(faults.is_empty(), "with TINTYPE_SEED={seed}:\n{}", faults.join("\n"));
}
