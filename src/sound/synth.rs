//! Every sound of the game, made of sines and noise.

use std::f32::consts::TAU;

pub(super) const RATE: u32 = 32_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Voice {
    Step,
    Thud,
    Shutter,
    Unfold,
    Paper,
    Click,
    Creak,
    Crack,
    Beep,
    Tape,
    Bell,
    Fanfare,
    Dread,
}

/// One layer of a sound.
#[derive(Clone, Copy)]
struct Layer {
    start: f32,
    /// Seconds to swell, and then to fall to a third.
    attack: f32,
    decay: f32,
    /// A sine's pitch or a noise's brightness, in Hz, and how many octaves it glides in a second.
    hertz: f32,
    glide: f32,
    is_noise: bool,
    level: f32,
}

const fn tone(start: f32, hertz: f32, decay: f32, level: f32) -> Layer {
    Layer { start, attack: 0.004, decay, hertz, glide: 0.0, is_noise: false, level }
}

const fn hiss(start: f32, hertz: f32, decay: f32, level: f32) -> Layer {
    Layer { is_noise: true, ..tone(start, hertz, decay, level) }
}

fn bell(start: f32, hertz: f32, level: f32) -> [Layer; 3] {
    [
        tone(start, hertz, 0.7, level),
        tone(start, hertz * 2.0, 0.35, level * 0.3),
        tone(start, hertz * 4.02, 0.1, level * 0.12),
    ]
}

impl Voice {
    fn layers(self) -> Vec<Layer> {
        match self {
            Self::Step => vec![hiss(0.0, 700.0, 0.03, 0.22), tone(0.0, 95.0, 0.03, 0.08)],
            Self::Thud => vec![
                Layer { glide: -4.0, ..tone(0.0, 110.0, 0.07, 0.45) },
                hiss(0.0, 500.0, 0.05, 0.5),
            ],
            Self::Shutter => vec![
                hiss(0.0, 6000.0, 0.012, 0.5),
                hiss(0.07, 3500.0, 0.02, 0.5),
                Layer { attack: 0.12, glide: 0.5, ..tone(0.15, 170.0, 0.12, 0.07) },
                Layer { attack: 0.12, ..hiss(0.15, 1500.0, 0.12, 0.1) },
            ],
            Self::Unfold => [
                Layer { attack: 0.05, glide: -2.0, ..hiss(0.0, 2500.0, 0.2, 0.35) },
                tone(0.02, 65.4, 0.3, 0.3),
            ]
            .into_iter()
            .chain(bell(0.03, 392.0, 0.14))
            .collect(),
            Self::Paper => vec![
                Layer { attack: 0.03, glide: 3.0, ..hiss(0.0, 2500.0, 0.05, 0.25) },
                tone(0.04, 784.0, 0.08, 0.08),
            ],
            Self::Click => vec![hiss(0.0, 4000.0, 0.008, 0.4), tone(0.0, 520.0, 0.05, 0.15)],
            Self::Creak => (0..9)
                .map(|i| tone(0.035 * i as f32, 190.0 + 14.0 * i as f32, 0.015, 0.2))
                .collect(),
            Self::Crack => vec![
                hiss(0.0, 9000.0, 0.05, 0.45),
                tone(0.0, 2960.0, 0.1, 0.1),
                tone(0.02, 4310.0, 0.14, 0.08),
            ],
            Self::Beep => vec![Layer { attack: 0.015, ..tone(0.0, 659.3, 0.1, 0.22) }],
            Self::Tape => vec![
                Layer { attack: 0.1, decay: 0.015, glide: 6.0, ..tone(0.0, 330.0, 0.0, 0.07) },
                Layer { attack: 0.1, ..hiss(0.0, 1800.0, 0.02, 0.12) },
            ],
            Self::Bell => bell(0.0, 261.6, 0.09).into(),
            Self::Fanfare => [523.3, 659.3, 784.0, 1046.5]
                .into_iter()
                .zip(0..)
                .flat_map(|(hertz, i)| bell(0.12 * i as f32, hertz, 0.17))
                .collect(),
            Self::Dread => [55.0, 58.3, 77.8]
                .map(|hertz| Layer { attack: 0.5, ..tone(0.0, hertz, 0.7, 0.22) })
                .into(),
        }
    }

    pub(super) fn samples(self) -> Vec<f32> {
        let (mut samples, mut seed) = (Vec::new(), 1u32);
        for layer in self.layers() {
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
                let envelope =
                    (time / layer.attack).min(((layer.attack - time) / layer.decay).exp());
                *sample +=
                    layer.level * envelope * if layer.is_noise { smoothed } else { phase.sin() };
            }
        }
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::Voice::*;

    #[test]
    fn every_voice_is_audible_never_clips_and_ends_in_silence() {
        for voice in [
            Step, Thud, Shutter, Unfold, Paper, Click, Creak, Crack, Beep, Tape, Bell, Fanfare,
            Dread,
        ] {
            let samples = voice.samples();
            let peak = samples.iter().fold(0.0f32, |peak, sample| peak.max(sample.abs()));
            assert!(
                (0.03..1.0).contains(&peak) && samples[samples.len() - 1].abs() < 0.002,
                "{voice:?}: {peak}"
            );
        }
    }
}
