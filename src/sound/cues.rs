//! What can be heard to have happened between two states.

use glam::Vec3;
use tintype_kernel::{Row, RowId, State};
use tintype_services::physics::Motion;
use tintype_services::ping::Ping;
use tintype_services::player::Player;
use tintype_services::props::{Door, Pane};
use tintype_services::registrar::Object;
use tintype_services::signals::{Kind, Part};
use tintype_services::steps::{Clock, Moment, Occasion};
use tintype_services::surface::Haunt;
use tintype_services::{Pose, game};

use super::synth::Voice;

/// A longer jump in time is a seek or a new level, and is silent.
const MAX_TICKS: u64 = 30;
const MAX_CUES: usize = 12;
/// Within this many metres, a sound is at its full strength.
const NEAR: f32 = 3.0;
/// The music's notes, in semitones, so that any two go together.
const SCALE: [f32; 8] = [-5.0, 0.0, 2.0, 4.0, 7.0, 9.0, 12.0, 16.0];

#[derive(Clone, Copy, Debug)]
pub(super) struct Cue {
    pub voice: Voice,
    /// `None` for what is heard alike everywhere.
    pub place: Option<Vec3>,
    pub semitones: f32,
}

impl Cue {
    /// Its gain from 0 to 1, and how far to the right it is from -1 to 1.
    pub(super) fn at(&self, ear: Pose) -> (f32, f32) {
        let own = self.place.map_or(Vec3::ZERO, |place| ear.untransform(place));
        (NEAR / own.length().max(NEAR), 0.85 * own.x / own.length().max(1.0))
    }
}

/// The rows that both states have.
fn pairs<'a, R: Row>(
    before: &'a State,
    now: &'a State,
) -> impl Iterator<Item = (RowId, R, R)> + 'a {
    now.rows::<R>().iter().filter_map(|(id, row)| Some((id, before.get(id)?, row)))
}

pub(super) fn between(before: &State, now: &State) -> Vec<Cue> {
    let [then, clock] =
        [before, now].map(|state| state.get::<Clock>(RowId::ONLY).unwrap_or_default());
    let (from, to) = (then.world_tick.0, clock.world_tick.0);
    let beats = |ticks: u64| from / ticks != to / ticks;
    let mut cues = Vec::new();
    let mut cue = |holds: bool, voice, place, semitones| {
        cues.extend(holds.then_some(Cue { voice, place, semitones }))
    };
    cue(clock.rewinding && beats(24), Voice::Tape, None, 0.0);
    if !clock.rewinding && (from + 1..=from + MAX_TICKS).contains(&to) {
        let place = |id| now.get::<Object>(id).map(|object| object.middle());
        cue(game::is_solved(now) && !game::is_solved(before), Voice::Fanfare, None, 0.0);
        for (_, moment) in now
            .rows::<Moment>()
            .iter()
            .rev()
            .take_while(|&(id, _)| !before.rows::<Moment>().contains(id))
        {
            let voice = match moment.occasion {
                Occasion::Take => Voice::Shutter,
                Occasion::Pickup => Voice::Paper,
                _ => Voice::Unfold,
            };
            cue(true, voice, None, 0.0);
        }
        for (_, old, new) in pairs::<Player>(before, now) {
            cue(
                new.grounded && beats(26) && old.position.distance(new.position) > 0.03,
                Voice::Step,
                Some(new.position),
                (to / 26 % 3) as f32,
            );
            cue(
                new.grounded && !old.grounded && old.rise < -3.0,
                Voice::Thud,
                Some(new.position),
                0.0,
            );
            cue(new.crossings != old.crossings, Voice::Paper, Some(new.position), -12.0);
        }
        pairs::<Door>(before, now)
            .for_each(|(id, old, new)| cue(old.target != new.target, Voice::Creak, place(id), 0.0));
        pairs::<Pane>(before, now).for_each(|(id, old, new)| {
            cue(old.hits < new.hits, Voice::Crack, place(id), new.hits as f32)
        });
        pairs::<Haunt>(before, now)
            .for_each(|(id, old, new)| cue(old.scares < new.scares, Voice::Dread, place(id), 0.0));
        for (id, _) in
            before.rows::<Pane>().cells().filter(|&(id, _)| !now.rows::<Pane>().contains(id))
        {
            cue(true, Voice::Crack, before.rows().cell(id, Object::position), -5.0);
        }
        for (id, old, new) in pairs::<Part>(before, now)
            .filter(|(_, _, new)| !Kind::GATES.contains(&new.kind) && new.kind != Kind::Trigger)
        {
            cue(old.on != new.on, Voice::Click, place(id), if new.on { 4.0 } else { -3.0 });
            cue(new.on && new.kind == Kind::Emitter && beats(40), Voice::Beep, place(id), 0.0);
        }
        for (id, ping) in now.rows::<Ping>().iter() {
            cue(
                before.rows().cell(id, Ping::until) != Some(ping.until),
                Voice::Beep,
                Some(ping.position(now)),
                7.0,
            );
        }
        for (id, old, new) in pairs::<Motion>(before, now) {
            cue(
                old.velocity.length() - new.velocity.length() > 2.0,
                Voice::Thud,
                place(id),
                6.0 - new.mass.max(1.0).log2(),
            );
        }
        // The music is a wind chime: on most beats, a note that the time alone chooses.
        let note = (to / 84)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(29)
            .wrapping_mul(0xbf58_476d_1ce4_e5b9)
            >> 32;
        SCALE
            .get(note as usize % 12)
            .into_iter()
            .for_each(|&semitones| cue(beats(84), Voice::Bell, None, semitones));
    }
    cues.truncate(MAX_CUES);
    cues
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::path::Path;

    use tintype_kernel::Tick;

    use super::*;
    use crate::interrupt::Interrupt;
    use crate::library::Library;
    use crate::simulation;

    fn heard_in(name: &str) -> Vec<Voice> {
        let library = Library::default();
        let level = library.level(Path::new(name)).unwrap();
        let script = library.solution(&level).unwrap();
        let states = simulation::block_on(NonZeroUsize::MIN, async move {
            let mut session = simulation::unrecorded(&level);
            simulation::open(&mut session, &level).await?;
            simulation::play_out(&mut session, Some(script), Tick(0), &Interrupt::default())
                .await?;
            Ok(Vec::from_iter(
                (0..=session.timeline().last().0)
                    .map(|tick| session.timeline().at(Tick(tick)).unwrap().state),
            ))
        });
        states
            .unwrap()
            .windows(2)
            .flat_map(|pair| between(&pair[0], &pair[1]))
            .map(|cue| cue.voice)
            .collect()
    }

    #[test]
    fn a_replay_has_each_event_once() {
        let heard = heard_in("gap");
        let count = |voice| heard.iter().filter(|&&heard| heard == voice).count();
        assert_eq!(
            [Voice::Paper, Voice::Unfold, Voice::Fanfare, Voice::Tape].map(count),
            [1, 1, 1, 0]
        );
        assert!(count(Voice::Step) > 5 && heard_in("fall").contains(&Voice::Tape));
    }

    #[test]
    fn a_sound_is_on_its_side_and_fades_with_distance() {
        let at = |x, yaw| {
            Cue { voice: Voice::Beep, place: Some(Vec3::X * x), semitones: 0.0 }.at(Pose::new(
                Vec3::ZERO,
                yaw,
                0.0,
                0.0,
            ))
        };
        assert_eq!((at(2.0, 0.0), at(-12.0, 0.0).0), ((1.0, 0.85), 0.25));
        assert!(at(2.0, 180.0).1 < -0.8);
    }
}
