//! Web Audio, which mixes on a thread of its own, so that a slow frame is not heard.

use super::host;
use crate::platform::Voicing;

pub(crate) struct Mixer;

impl Mixer {
    pub(crate) fn open() -> Option<Self> {
        Some(Self)
    }

    /// Keeps a sound, and gives the number to play it by.
    pub(crate) fn load(&mut self, samples: &[f32], sample_rate: u32) -> usize {
        host::load_sound(samples, sample_rate)
    }

    pub(crate) fn play(&mut self, sound: usize, Voicing { gain, pan, rate }: Voicing) {
        host::play_sound(sound, gain, pan, rate);
    }
}
