//! The sound device.

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, Decibels, Frame, Panning};

use crate::platform::Voicing;

#[cfg(target_os = "linux")]
type Backend = super::pulse::PulseBackend;
#[cfg(not(target_os = "linux"))]
type Backend = kira::DefaultBackend;

pub(crate) struct Mixer {
    output: AudioManager<Backend>,
    sounds: Vec<StaticSoundData>,
}

impl Mixer {
    /// `None` if there is no device.
    pub(crate) fn open() -> Option<Self> {
        Some(Self { output: AudioManager::new(Default::default()).ok()?, sounds: Vec::new() })
    }

    /// Keeps a sound, and gives the number to play it by.
    pub(crate) fn load(&mut self, samples: &[f32], sample_rate: u32) -> usize {
        let frames = samples.iter().copied().map(Frame::from_mono).collect();
        self.sounds.push(StaticSoundData {
            sample_rate,
            frames,
            settings: Default::default(),
            slice: None,
        });
        self.sounds.len() - 1
    }

    pub(crate) fn play(&mut self, sound: usize, Voicing { gain, pan, rate }: Voicing) {
        let loudness = Decibels(20.0 * gain.max(1e-4).log10());
        // With too many playing already, one more would not be heard.
        _ = self
            .output
            .play(self.sounds[sound].volume(loudness).panning(Panning(pan)).playback_rate(rate));
    }
}
