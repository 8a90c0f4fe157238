//! The instruments, each at middle C.

use tintype_world::sound::{Layer, hiss, tone};

const C: f32 = 261.63;

type Voice = (&'static str, fn() -> Vec<Layer>);

pub(super) const VOICES: [Voice; 7] = [
    ("chimes", || partials(0.004, &[[1.0, 0.7, 0.09], [2.0, 0.35, 0.027], [4.02, 0.1, 0.011]])),
    ("harp", || partials(0.004, &[[1.0, 0.55, 0.06], [2.0, 0.25, 0.022], [3.0, 0.12, 0.01]])),
    ("marimba", || partials(0.003, &[[1.0, 0.2, 0.08], [3.93, 0.04, 0.02]])),
    ("music box", || partials(0.002, &[[1.0, 0.9, 0.05], [6.27, 0.08, 0.008]])),
    ("piano", || {
        partials(
            0.005,
            &[[1.0, 0.8, 0.045], [1.002, 0.6, 0.02], [2.0, 0.45, 0.025], [3.01, 0.25, 0.012]],
        )
    }),
    ("flute", || {
        let breath = Layer { attack: 0.05, ..hiss(0.0, 2200.0, 0.08, 0.008) };
        [partials(0.11, &[[1.0, 0.45, 0.05], [2.0, 0.3, 0.012]]), vec![breath]].concat()
    }),
    ("strings", || {
        partials(
            0.7,
            &[[0.998, 1.1, 0.018], [1.002, 1.1, 0.018], [2.0, 0.9, 0.014], [3.0, 0.7, 0.007]],
        )
    }),
];

/// Each is its share of the pitch, its decay and its level.
fn partials(attack: f32, partials: &[[f32; 3]]) -> Vec<Layer> {
    let layer =
        |&[ratio, decay, level]: &[f32; 3]| Layer { attack, ..tone(0.0, C * ratio, decay, level) };
    partials.iter().map(layer).collect()
}
