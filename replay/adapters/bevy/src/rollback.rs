//! A frame for each of bevy_ggrs's, with its rollbacks.

use bevy::prelude::*;
use bevy_ggrs::ggrs::Config;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ConfirmedFrameCount, LoadWorld, LoadWorldSystems,
    PlayerInputs, RollbackFrameCount, RollbackFrameRate, RollbackId, RollbackOrdered,
};

use crate::recorder::{Recorder, end_frame};

pub(crate) fn add_systems<C: Config>(app: &mut App) {
    app.add_systems(
        AdvanceWorld,
        (begin::<C>.before(AdvanceWorldSystems::First), end_frame.after(AdvanceWorldSystems::Last)),
    )
    .add_systems(LoadWorld, rolled_back.after(LoadWorldSystems::Mapping))
    .add_systems(Last, confirm.before(crate::recorder::finish_on_exit));
}

/// bevy_ggrs rolls this order back with the rest, so an entity that is spawned again gets its place again.
pub(crate) fn place_of(world: &World, entity: EntityRef) -> Option<u64> {
    Some(world.get_resource::<RollbackOrdered>()?.order(*entity.get::<RollbackId>()?))
}

fn frame(world: &World) -> u64 {
    world.resource::<RollbackFrameCount>().0.try_into().unwrap_or(0)
}

/// The count is already that of the frame that is being made.
fn begin<C: Config>(world: &mut World) {
    world.resource_scope(|world, mut recorder: Mut<Recorder>| {
        if frame(world) == 1 && recorder.file.as_ref().is_none_or(|file| file.frame() > 0) {
            let rate = world.get_resource::<RollbackFrameRate>().copied().unwrap_or_default().0;
            recorder.start(world, rate as f64);
        }
        // Two peers agree on an input, but not on whether it was predicted.
        let inputs =
            Vec::from_iter(world.resource::<PlayerInputs<C>>().iter().map(|(input, _)| input));
        recorder.file.iter_mut().for_each(|file| file.begin(&inputs));
    });
}

fn rolled_back(world: &mut World) {
    let frame = frame(world);
    world.resource_scope(|world, mut recorder: Mut<Recorder>| {
        recorder.record(world, |file, state| file.rolled_back(frame, state));
    });
}

/// That count is of inputs, and each frame's lead to the next frame.
fn confirm(confirmed: Res<ConfirmedFrameCount>, mut recorder: ResMut<Recorder>) {
    recorder
        .file
        .iter_mut()
        .for_each(|file| file.confirm((confirmed.0 + 1).try_into().unwrap_or(0)));
}
