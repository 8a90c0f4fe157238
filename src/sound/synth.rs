//! Makes a sound of its sines and noises.

use std::f32::consts::TAU;

use tintype_services::sound::Layer;

pub(super) const RATE: u32 = 32_000;

pub(super) fn samples(layers: Vec<Layer>) -> Vec<f32> {
    let (mut samples, mut seed) = (Vec::new(), 1u32);
    for layer in layers {
        let [first, count] = [layer.start, layer.attack + 7.0 * layer.decay]
            .map(|seconds| (seconds * RATE as f32) as usize);
        samples.resize(samples.len().max(first + count), 0.0);
        let (mut phase, mut smoothed) = (0.0f32, 0.0);
        for (i, sample) in samples[first..][..count].iter_mut().enumerate() {
            let time = i as f32 / RATE as f32;
            let step = TAU * layer.hertz * (layer.glide * time).exp2() / RATE as f32;
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            smoothed +=
                (seed.cast_signed() as f32 / i32::MAX as f32 - smoothed) * step / (1.0 + step);
            phase = (phase + step) % TAU;
            let envelope = (time / layer.attack).min(((layer.attack - time) / layer.decay).exp());
            *sample += layer.level * envelope * if layer.is_noise { smoothed } else { phase.sin() };
        }
    }
    samples
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_sound_is_audible_never_clips_and_ends_in_silence() {
        let mut names = std::collections::BTreeSet::new();
        for sound in crate::program::game().sounds() {
            assert!(names.insert(sound.name), "{sound:?}");
            let samples = super::samples((sound.layers)());
            let peak = samples.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()));
            assert!(
                (0.03..1.0).contains(&peak) && samples[samples.len() - 1].abs() < 0.002,
                "{sound:?}: {peak}"
            );
        }
    }
}
