//! A world in which steps are tried and taken back, with no record.

use std::sync::{Arc, Mutex, PoisonError};

use tintype_kernel::{Declaration, InnerKernel, InnerPoint, Service, State, Text};
use tintype_services::game::{self, FIRST_PLAYER};
use tintype_services::player::{Player, Used};
use tintype_services::registrar::{Copies, Object};
use tintype_services::rules::{Event, Happened};
use tintype_services::script::Step;

use crate::command_files::Level;
use crate::failure::{Failure, Outcome};
use crate::program;

/// An event that a mechanic has announced, of a thing or of a copy of it.
#[derive(Clone)]
pub(crate) struct Deed {
    pub name: Text,
    pub event: Event,
}

pub(crate) struct Rehearsal {
    world: InnerKernel,
    /// After the level's first tick.
    pub start: InnerPoint,
    witness: Witness,
    /// All that have been simulated.
    pub ticks: u64,
}

impl Rehearsal {
    /// What it makes goes into the level's store, so that another rehearsal can go on from its points.
    pub(crate) fn new(level: &Level) -> Outcome<Self> {
        let (witness, path) = (Witness::default(), level.file.source.path());
        let its = witness.clone();
        let kernel = program::game()
            .kernel(&level.blobs)
            .sharing(level.blobs.clone())
            .service(move || its.clone());
        let mut world = kernel.build_inner().map_err(Failure::trouble)?;
        let start = world.tick(game::opening(&level.file)).and_then(|()| world.save());
        Ok(Self {
            start: start.map_err(|fault| Failure::in_file(path, fault))?,
            world,
            witness,
            ticks: 0,
        })
    }

    pub(crate) fn state(&self) -> &State {
        self.world.state()
    }

    pub(crate) fn player(&self) -> Player {
        self.state().get(FIRST_PLAYER.into()).unwrap_or_default()
    }

    pub(crate) fn is_solved(&self) -> bool {
        game::is_solved(self.state())
    }

    /// `None` if the step fails, which leaves the world wherever that was.
    pub(crate) fn play(&mut self, step: &Step) -> Option<()> {
        self.play_watching(step, |_| {})
    }

    pub(crate) fn play_watching(
        &mut self,
        step: &Step,
        mut watch: impl FnMut(&State),
    ) -> Option<()> {
        let each_tick = |state: &State| {
            self.ticks += 1;
            watch(state);
        };
        step.play(program::game(), &mut self.world, each_tick).ok()
    }

    pub(crate) fn save(&mut self) -> Option<InnerPoint> {
        self.world.save().ok()
    }

    pub(crate) fn restore(&mut self, point: &InnerPoint) -> Option<()> {
        self.take_deeds();
        self.world.restore(point).ok()
    }

    /// What has happened since this was last called, or a point was restored.
    pub(crate) fn take_deeds(&mut self) -> Vec<Deed> {
        std::mem::take(&mut self.witness.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Hears what rules could. It has no table, and so changes no hash.
#[derive(Clone, Default)]
struct Witness(Arc<Mutex<Vec<Deed>>>);

impl Service for Witness {
    const NAME: &'static str = "witness";

    fn declare(service: &mut Declaration<Self>) {
        service.on(|own, happened: &Happened, _| {
            own.note(&happened.name, happened.event);
            Ok(())
        });
        service.on(|own, used: &Used, cx| {
            cx.state()
                .rows()
                .cell(used.object, Object::name)
                .into_iter()
                .for_each(|name| own.note(&name, Event::USED));
            Ok(())
        });
    }
}

impl Witness {
    fn note(&self, name: &str, event: Event) {
        let deed = Deed { name: Copies::source_of(name).into(), event };
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(deed);
    }
}
