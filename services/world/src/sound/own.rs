//! The core's own sounds.

use super::{Layer, Listener, Sound, hiss, tone};
use crate::GameBuilder;
use crate::physics::Motion;
use crate::player::Player;
use crate::registrar::Stage;
use crate::steps::{Moment, Occasion};

/// All that is heard during a rewind.
pub(super) const TAPE: Sound = Sound {
    name: "tape",
    layers: || {
        vec![
            Layer { attack: 0.1, decay: 0.015, glide: 6.0, ..tone(0.0, 330.0, 0.0, 0.07) },
            Layer { attack: 0.1, ..hiss(0.0, 1800.0, 0.02, 0.12) },
        ]
    },
    listen: |listener| {
        if listener.beats(24) {
            listener.play(None, 0.0);
        }
    },
};

pub(crate) fn add_core_sounds(game: &mut GameBuilder) {
    // Only rules play these three.
    game.add(Sound { name: "bell", layers: || bell(0.0, 261.6, 0.09).into(), listen: |_| {} });
    game.add(Sound { name: "chime", layers: || bell(0.0, 523.3, 0.25).into(), listen: |_| {} });
    game.add(Sound {
        name: "buzz",
        layers: || [110.0, 116.5, 330.0].map(|hertz| tone(0.0, hertz, 0.14, 0.2)).into(),
        listen: |_| {},
    });
    game.add(Sound { name: "fanfare", layers: fanfare, listen: solved });
    game.add(Sound {
        name: "shutter",
        layers: || {
            vec![
                hiss(0.0, 6000.0, 0.012, 0.5),
                hiss(0.07, 3500.0, 0.02, 0.5),
                Layer { attack: 0.12, glide: 0.5, ..tone(0.15, 170.0, 0.12, 0.07) },
                Layer { attack: 0.12, ..hiss(0.15, 1500.0, 0.12, 0.1) },
            ]
        },
        listen: |listener| moments(listener, &[Occasion::Take]),
    });
    game.add(Sound {
        name: "unfold",
        layers: || {
            [
                Layer { attack: 0.05, glide: -2.0, ..hiss(0.0, 2500.0, 0.2, 0.35) },
                tone(0.02, 65.4, 0.3, 0.3),
            ]
            .into_iter()
            .chain(bell(0.03, 392.0, 0.14))
            .collect()
        },
        listen: |listener| moments(listener, &[Occasion::Place, Occasion::Projection]),
    });
    game.add(Sound {
        name: "paper",
        layers: || {
            vec![
                Layer { attack: 0.03, glide: 3.0, ..hiss(0.0, 2500.0, 0.05, 0.25) },
                tone(0.04, 784.0, 0.08, 0.08),
            ]
        },
        listen: rustles,
    });
    game.add(Sound {
        name: "step",
        layers: || vec![hiss(0.0, 700.0, 0.03, 0.22), tone(0.0, 95.0, 0.03, 0.08)],
        listen: steps,
    });
    game.add(Sound {
        name: "thud",
        layers: || {
            vec![Layer { glide: -4.0, ..tone(0.0, 110.0, 0.07, 0.45) }, hiss(0.0, 500.0, 0.05, 0.5)]
        },
        listen: landings,
    });
}

fn bell(start: f32, hertz: f32, level: f32) -> [Layer; 3] {
    [
        tone(start, hertz, 0.7, level),
        tone(start, hertz * 2.0, 0.35, level * 0.3),
        tone(start, hertz * 4.02, 0.1, level * 0.12),
    ]
}

fn fanfare() -> Vec<Layer> {
    [523.3, 659.3, 784.0, 1046.5]
        .into_iter()
        .zip(0..)
        .flat_map(|(hertz, i)| bell(0.12 * i as f32, hertz, 0.17))
        .collect()
}

fn solved(listener: &mut Listener) {
    if Stage::is_solved(listener.now) && !Stage::is_solved(listener.before) {
        listener.play(None, 0.0);
    }
}

fn moments(listener: &mut Listener, occasions: &[Occasion]) {
    let (before, now) = (listener.before.rows::<Moment>(), listener.now.rows::<Moment>());
    let new = now.iter().rev().take_while(|&(id, _)| !before.contains(id));
    new.filter(|(_, moment)| occasions.contains(&moment.occasion))
        .for_each(|_| listener.play(None, 0.0));
}

fn rustles(listener: &mut Listener) {
    moments(listener, &[Occasion::Pickup]);
    for (_, old, new) in listener.pairs::<Player>() {
        if new.crossings != old.crossings {
            listener.play(Some(new.position), -12.0);
        }
    }
}

fn steps(listener: &mut Listener) {
    for (_, old, new) in listener.pairs::<Player>() {
        // One who rides a platform moves too, and makes no step.
        let walks = new.heading() != glam::Vec3::ZERO && old.position.distance(new.position) > 0.03;
        if new.grounded && listener.beats(26) && walks {
            listener.play(Some(new.position), (listener.world_ticks[1] / 26 % 3) as f32);
        }
    }
}

fn landings(listener: &mut Listener) {
    for (_, old, new) in listener.pairs::<Player>() {
        if new.grounded && !old.grounded && old.rise < -3.0 {
            listener.play(Some(new.position), 0.0);
        }
    }
    listener.on_change(|old: &Motion, new| {
        (old.velocity.length() - new.velocity.length() > 2.0)
            .then(|| 6.0 - libm::log2f(new.mass.max(1.0)))
    });
}
