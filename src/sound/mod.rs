//! Sound. It follows from the tables alone, so a replay and a client have it too.

mod synth;

use std::collections::BTreeMap;

use glam::Vec3;
use tintype_kernel::{PlayerId, State};
use tintype_services::Pose;
use tintype_services::player::Player;
use tintype_services::sound::Cue;

use crate::platform::{Mixer, Voicing};
use crate::program;

/// Within this many metres, a sound is at its full strength.
const NEAR: f32 = 3.0;

pub(crate) struct Speaker {
    /// `None` if there is no device.
    output: Option<Mixer>,
    voices: BTreeMap<&'static str, usize>,
    heard: Option<State>,
}

impl Speaker {
    pub(crate) fn open() -> Self {
        Self { output: Mixer::open(), voices: BTreeMap::new(), heard: None }
    }

    /// Plays what has happened since the last state, for a player or for another `ear`. `volume` is in per cent.
    pub(crate) fn follow(
        &mut self,
        state: &State,
        player: PlayerId,
        ear: Option<Pose>,
        volume: i32,
    ) {
        let (Some(before), Some(output), 1..) =
            (self.heard.replace(state.clone()), &mut self.output, volume)
        else {
            return;
        };
        let ear =
            ear.unwrap_or_else(|| state.get::<Player>(player.into()).unwrap_or_default().eye());
        for Cue { sound, place, semitones, .. } in program::game().heard(&before, state) {
            let (gain, pan) = gain_and_pan(place, ear);
            let load = || output.load(&synth::samples((sound.layers)()), synth::RATE);
            let sound = *self.voices.entry(sound.name).or_insert_with(load);
            let gain = gain * (volume as f32 / 100.0).powi(2);
            output.play(sound, Voicing { gain, pan, rate: f64::from(semitones / 12.0).exp2() });
        }
    }
}

/// A sound's gain from 0 to 1, and how far to the right it is from -1 to 1.
fn gain_and_pan(place: Option<Vec3>, ear: Pose) -> (f32, f32) {
    let own = place.map_or(Vec3::ZERO, |place| ear.untransform(place));
    (NEAR / own.length().max(NEAR), 0.85 * own.x / own.length().max(1.0))
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;
    use std::path::Path;

    use tintype_kernel::Tick;

    use super::*;
    use crate::command_files::CommandFiles;
    use crate::platform;
    use crate::simulation;
    use tintype_tools::interrupt::Interrupt;

    fn heard_in(name: &str) -> Vec<&'static str> {
        let files = CommandFiles::default();
        let level = files.level(Path::new(name)).unwrap();
        let script = files.solution(&level).unwrap();
        let states = platform::block_on(NonZeroUsize::MIN, async move {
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
            .flat_map(|pair| program::game().heard(&pair[0], &pair[1]))
            .map(|cue| cue.sound.name)
            .collect()
    }

    #[test]
    fn a_replay_has_each_event_once() {
        let heard = heard_in("gap");
        let count = |name| heard.iter().filter(|&&heard| heard == name).count();
        assert_eq!(["paper", "unfold", "fanfare", "tape"].map(count), [1, 1, 1, 0]);
        assert!(count("step") > 5 && heard_in("fall").contains(&"tape"));
    }

    #[test]
    fn each_voice_keeps_its_beat_and_the_wind_chime_is_only_for_a_level_with_none() {
        let (heard, silent) = (heard_in("music"), heard_in("ladder"));
        let count = |name| heard.iter().filter(|&&heard| heard == name).count();
        // It lasts eleven of the marimba's beats, of which three are rests, and none of the strings'.
        assert_eq!(["marimba", "strings", "chimes"].map(count), [8, 0, 0]);
        assert!(silent.contains(&"chimes") && !silent.contains(&"marimba"));
    }

    #[test]
    fn a_sound_is_on_its_side_and_fades_with_distance() {
        let at = |x, yaw| gain_and_pan(Some(Vec3::X * x), Pose::new(Vec3::ZERO, yaw, 0.0, 0.0));
        assert_eq!((at(2.0, 0.0), at(-12.0, 0.0).0), ((1.0, 0.85), 0.25));
        assert!(at(2.0, 180.0).1 < -0.8);
    }
}
