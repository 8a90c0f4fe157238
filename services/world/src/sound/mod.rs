//! What can be heard to have happened between two states. It follows from the tables alone, so a
//! replay and a client have it too.

mod own;

use glam::Vec3;
use tintype_kernel::{Row, RowId, State, Text, row};

use crate::registrar::Object;
use crate::steps::Clock;
use crate::{Extension, Game};

pub(crate) use own::add_core_sounds;

/// A longer jump in time is a seek or a new level, and is silent.
const MAX_TICKS: u64 = 30;
const MAX_CUES: usize = 12;

/// One layer of a sound: a sine or a noise that swells and dies away.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    /// When it starts, in seconds.
    pub start: f32,
    /// Seconds to swell.
    pub attack: f32,
    /// Seconds to fall to a third.
    pub decay: f32,
    /// A sine's pitch or a noise's brightness.
    pub hertz: f32,
    /// How many octaves that glides in a second.
    pub glide: f32,
    /// Whether it is a noise.
    pub is_noise: bool,
    /// How loud it gets. A sound's layers should stay below 1 together.
    pub level: f32,
}

/// A sine.
pub const fn tone(start: f32, hertz: f32, decay: f32, level: f32) -> Layer {
    Layer { start, attack: 0.004, decay, hertz, glide: 0.0, is_noise: false, level }
}

/// A noise.
pub const fn hiss(start: f32, hertz: f32, decay: f32, level: f32) -> Layer {
    Layer { is_noise: true, ..tone(start, hertz, decay, level) }
}

/// What something sounds like, and when it is heard.
#[derive(Clone, Copy, Debug)]
pub struct Sound {
    /// A name that no other sound has.
    pub name: &'static str,
    /// What it is made of.
    pub layers: fn() -> Vec<Layer>,
    /// Looks at what has changed while time ran forwards, and plays it for each time that it happened.
    pub listen: fn(&mut Listener),
}

impl Extension for Sound {}

row! {
    /// A sound that a level's rules have asked for.
    #[non_exhaustive]
    pub struct Played in "sounds" {
        /// The sound's name.
        pub name: Text,
        /// How often they have.
        pub plays: u32,
        /// Where it was last heard, unless that was everywhere.
        pub spot: Option<Vec3>,
        /// How much higher than it was made.
        pub semitones: f32,
    }
}

/// One sound to play.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cue {
    /// Which.
    pub sound: Sound,
    /// Where. `None` is heard alike everywhere.
    pub place: Option<Vec3>,
    /// How much higher than it was made.
    pub semitones: f32,
}

/// Two states, a few ticks apart.
pub struct Listener<'a> {
    /// The earlier.
    pub before: &'a State,
    /// The later.
    pub now: &'a State,
    world_ticks: [u64; 2],
    sound: Sound,
    cues: Vec<Cue>,
}

impl<'a> Listener<'a> {
    /// The rows that both have, as they were and as they are.
    pub fn pairs<R: Row>(&self) -> impl Iterator<Item = (RowId, R, R)> + use<'a, R> {
        let before = self.before;
        self.now.rows::<R>().iter().filter_map(move |(id, row)| Some((id, before.get(id)?, row)))
    }

    /// Whether a beat that comes every so many ticks falls between them.
    pub fn beats(&self, ticks: u64) -> bool {
        self.beat(ticks).is_some()
    }

    /// The number of that beat, from 1.
    pub fn beat(&self, ticks: u64) -> Option<u64> {
        let [before, now] = self.world_ticks.map(|tick| tick / ticks);
        (before != now).then_some(now)
    }

    /// The sound that it listens for.
    pub fn sound(&self) -> Sound {
        self.sound
    }

    /// Plays the sound at a place, or everywhere.
    pub fn play(&mut self, place: Option<Vec3>, semitones: f32) {
        self.cues.push(Cue { sound: self.sound, place, semitones });
    }

    /// Plays it at an object.
    pub fn play_at(&mut self, object: RowId, semitones: f32) {
        self.play(self.now.get::<Object>(object).map(|object| object.middle()), semitones);
    }

    /// Plays it at the object of each row whose change `pitch` gives some semitones for.
    pub fn on_change<R: Row>(&mut self, pitch: impl Fn(&R, &R) -> Option<f32>) {
        let changed = self.pairs().filter_map(|(id, old, new)| Some((id, pitch(&old, &new)?)));
        changed.for_each(|(id, semitones)| self.play_at(id, semitones));
    }
}

impl Game {
    /// What is heard from one state to a later one.
    pub fn heard(&self, before: &State, now: &State) -> Vec<Cue> {
        let [then, clock] =
            [before, now].map(|state| state.get::<Clock>(RowId::ONLY).unwrap_or_default());
        let world_ticks @ [from, to] = [then.world_tick.0, clock.world_tick.0];
        let sounds = match clock.rewinding {
            true => &[own::TAPE],
            false if (from + 1..=from + MAX_TICKS).contains(&to) => self.all::<Sound>(),
            false => &[],
        };
        let heard = |&sound: &Sound| {
            let mut listener = Listener { before, now, world_ticks, sound, cues: Vec::new() };
            (sound.listen)(&mut listener);
            for (id, played) in
                now.rows::<Played>().iter().filter(|(_, it)| &*it.name == sound.name)
            {
                if before.rows().cell(id, Played::plays) != Some(played.plays) {
                    listener.play(played.spot, played.semitones);
                }
            }
            listener.cues
        };
        sounds.iter().flat_map(heard).take(MAX_CUES).collect()
    }

    /// Every sound that can be heard.
    pub fn sounds(&self) -> impl Iterator<Item = Sound> {
        self.all::<Sound>().iter().copied().chain([own::TAPE])
    }
}
