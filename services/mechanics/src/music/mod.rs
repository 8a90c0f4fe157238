//! Music: voices that each go round their own notes, in world time. A level with none has a wind chime.
//!
//! Owns `music`, which never changes.

mod notes;
mod voices;

use tintype_kernel::{Command, Context, Declaration, Handled, RowId, Service, Text, Tick, row};
use tintype_world::level::{LevelPart, LevelStep, Reader, Section};
use tintype_world::sound::{Listener, Sound};
use tintype_world::{GameBuilder, Mechanic, gallery};

use voices::VOICES;

const MELODIES: LevelPart<Vec<(Text, u32, Text)>> = LevelPart::new("music");
const MAX_MELODIES: usize = 8;

/// The wind chime's notes, in semitones, so that any two go together.
const CHIMES: [f32; 8] = [-5.0, 0.0, 2.0, 4.0, 7.0, 9.0, 12.0, 16.0];
const CHIME_TICKS: u64 = 84;

/// `[[music]]`.
pub struct Music;

impl Mechanic for Music {
    const NAME: &'static str = "music";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| MusicService).add(LevelStep::End(read));
        VOICES.into_iter().for_each(|(name, layers)| _ = game.add(Sound { name, layers, listen }));
        game.add(gallery!["music.toml", "music.script"]);
    }
}

row! {
    /// What one voice plays.
    #[non_exhaustive]
    pub struct Melody in "music" {
        /// The name of its sound.
        pub voice: Text,
        /// How long a beat lasts.
        pub beat_ticks: u32,
        /// What it plays on each, as the level has written it.
        pub notes: Text,
    }
}

fn read(reader: &mut Reader, top: &Section) {
    let melody = |section: &Section| {
        section.require("notes", "\"C4 E4 G4 .\"");
        let voice = section.choice("voice", &VOICES.map(|(name, _)| name), |name| name);
        let beat = section.number_in("beat", 0.1..=30.0).unwrap_or(0.5);
        let notes = section.text("notes").unwrap_or(".");
        notes::check(notes).unwrap_or_else(|cause| section.error("notes", cause));
        let notes = Vec::from_iter(notes::beats(notes)).join(" ");
        (voice.unwrap_or("harp").into(), (beat * Tick::RATE as f32).round() as u32, notes.into())
    };
    let melodies = Vec::from_iter(top.sections("music").iter().map(melody));
    if melodies.len() > MAX_MELODIES {
        top.error("music", format!("music has at most {MAX_MELODIES} voices"));
    } else if !melodies.is_empty() {
        reader.put(&MELODIES, &melodies, Vec::new());
    }
}

fn listen(listener: &mut Listener) {
    let (melodies, own) = (listener.now.rows::<Melody>(), listener.sound().name);
    if let Some(beat) =
        listener.beat(CHIME_TICKS).filter(|_| own == "chimes" && melodies.is_empty())
    {
        // On most beats, a note that the time alone chooses.
        let note = beat.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        let note = note.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32;
        CHIMES.get(note as usize % 12).into_iter().for_each(|&note| listener.play(None, note));
    }
    for (_, melody) in melodies.iter().filter(|(_, melody)| &*melody.voice == own) {
        // The first beat falls before anything can be heard, so the first note waits for the second.
        let beat = listener.beat(melody.beat_ticks.max(1).into()).map(|beat| beat - 1);
        let chord = beat.into_iter().flat_map(|beat| notes::chord(&melody.notes, beat));
        chord.for_each(|semitones| listener.play(None, semitones));
    }
}

struct MusicService;

impl Service for MusicService {
    const NAME: &'static str = "music";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Melody>().on(Self::load);
    }
}

impl MusicService {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        let melodies = MELODIES.loaded_by(command, cx)?.into_iter().flatten();
        for ((voice, beat_ticks, notes), id) in melodies.zip(0..) {
            cx.put(RowId(id), &Melody { voice, beat_ticks, notes });
        }
        Ok(())
    }
}
