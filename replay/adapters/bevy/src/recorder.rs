//! The resource that holds the recording.

use std::any::type_name;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;
use tintype_replay::{StateRecorder, row_name};

use crate::choice::Choice;
use crate::snapshot::{ENTITIES, Key, Snapshot};

/// Takes notes, marks and causes for the frame that is being run. Systems need only `Res<Recorder>`, so it puts no
/// order on them. While nothing is being recorded, it takes nothing.
#[derive(Resource)]
pub struct Recorder {
    path: PathBuf,
    pub(crate) choice: Choice,
    pub(crate) file: Option<StateRecorder>,
    /// How many have been started.
    pub(crate) files: u32,
    /// An entity's key is known only when its frame ends.
    causes: Mutex<Vec<Cause>>,
}

struct Cause {
    entity: Entity,
    type_name: &'static str,
    text: String,
}

impl Recorder {
    /// Records that something happened, as [`Notes::note`](tintype_replay::Notes::note) does.
    pub fn note(&self, name: &str, detail: impl Display) {
        self.file.iter().for_each(|file| file.notes().note(name, &detail));
    }

    /// Names the frame.
    pub fn mark(&self, name: &str) {
        self.file.iter().for_each(|file| file.notes().mark(name));
    }

    /// Says why an entity's component changes in this frame.
    pub fn cause<C: Component>(&self, entity: Entity, cause: impl Display) {
        let cause = self.file.as_ref().map(|_| Cause {
            entity,
            type_name: type_name::<C>(),
            text: cause.to_string(),
        });
        self.causes.lock().unwrap_or_else(PoisonError::into_inner).extend(cause);
    }

    /// Completes the file, as `AppExit` or dropping the app does.
    pub fn finish(&mut self) {
        if let Some(Err(error)) = self.file.take().map(StateRecorder::finish) {
            log::error!("the recording is incomplete: {error}");
        }
    }

    pub(crate) fn new(path: PathBuf, choice: Choice) -> Self {
        Self { path, choice, file: None, files: 0, causes: Mutex::default() }
    }

    /// Begins the next file, with the world as its frame 0.
    pub(crate) fn start(&mut self, world: &mut World, rate: f64) {
        self.finish();
        self.files += 1;
        let mut path = self.path.clone();
        if self.files > 1 {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{}", self.files));
            path = path
                .with_file_name(name)
                .with_added_extension(path.extension().unwrap_or_default());
        }
        let entities = &self.choice.entities(world);
        let file =
            StateRecorder::create(path, rate, &Snapshot { world, choice: &self.choice, entities });
        self.file = file.inspect_err(|error| log::error!("nothing is recorded: {error}")).ok();
    }

    /// Gives the file a snapshot of the world, if there is a file.
    pub(crate) fn record(
        &mut self,
        world: &mut World,
        record: impl FnOnce(&mut StateRecorder, &Snapshot),
    ) {
        let Self { choice, file: Some(file), causes, .. } = self else { return };
        let entities = &choice.entities(world);
        for Cause { entity, type_name, text } in
            causes.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..)
        {
            let component = choice.components.iter().find(|it| it.type_name == type_name);
            match component.zip(entities.iter().find(|(_, it)| *it == entity)) {
                Some((component, &(place, _))) => {
                    let row = row_name(&Key { choice, entity: world.entity(entity), place });
                    file.notes().cause(format_args!("{ENTITIES}[{row}].{}", component.name), text);
                }
                None => file.notes().note("cause", text),
            }
        }
        record(file, &Snapshot { world, choice, entities });
        if file.has_failed() {
            self.finish();
        }
    }
}

/// Some runners end the process without dropping the app.
pub(crate) fn finish_on_exit(exits: MessageReader<AppExit>, mut recorder: ResMut<Recorder>) {
    if !exits.is_empty() {
        recorder.finish();
    }
}

pub(crate) fn end_frame(world: &mut World) {
    world.resource_scope(|world, mut recorder: Mut<Recorder>| {
        recorder.record(world, |file, state| file.end(state))
    });
}
