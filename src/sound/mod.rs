//! Sound. It follows from the tables alone, so a replay and a client have it too.

mod cues;
mod synth;

use std::collections::BTreeMap;
use std::path::Path;

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, Decibels, DefaultBackend, Frame, Panning};
use tintype_kernel::{PlayerId, State};
use tintype_services::Pose;
use tintype_services::player::Player;

use cues::Cue;
use synth::Voice;

pub(crate) struct Speaker {
    /// `None` if there is no device.
    output: Option<AudioManager>,
    voices: BTreeMap<Voice, StaticSoundData>,
    heard: Option<State>,
}

impl Speaker {
    pub(crate) fn open() -> Self {
        Self {
            output: may_have_device()
                .then(|| AudioManager::<DefaultBackend>::new(Default::default()).ok())
                .flatten(),
            voices: BTreeMap::new(),
            heard: None,
        }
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
        for cue @ Cue { voice, semitones, .. } in cues::between(&before, state) {
            let (gain, pan) = cue.at(ear);
            let sound = self.voices.entry(voice).or_insert_with(|| StaticSoundData {
                sample_rate: synth::RATE,
                frames: voice.samples().into_iter().map(Frame::from_mono).collect(),
                settings: Default::default(),
                slice: None,
            });
            let loudness =
                Decibels(20.0 * (gain * (volume as f32 / 100.0).powi(2)).max(1e-4).log10());
            // With too many playing already, one more would not be heard.
            _ = output.play(
                sound
                    .volume(loudness)
                    .panning(Panning(pan))
                    .playback_rate(f64::from(semitones / 12.0).exp2()),
            );
        }
    }
}

/// Asked for a device where there is neither a card nor a sound server, ALSA fills the terminal with errors.
fn may_have_device() -> bool {
    let serves = |socket| {
        std::env::var_os("XDG_RUNTIME_DIR")
            .is_some_and(|folder| Path::new(&folder).join(socket).exists())
    };
    let is_set = ["PULSE_SERVER", "ALSA_CONFIG_PATH"]
        .into_iter()
        .any(|name| std::env::var_os(name).is_some());
    !cfg!(target_os = "linux")
        || Path::new("/dev/snd").exists()
        || is_set
        || ["pulse", "pipewire-0"].into_iter().any(serves)
}
