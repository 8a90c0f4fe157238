//! What a player can set, and how a menu changes it.

use serde::{Deserialize, Serialize};
use tintype_kernel::choice;
use tintype_render::Quality;
use tintype_services::words::Language;

use super::Bindings;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// In per cent.
    pub sensitivity: i32,
    pub invert: bool,
    /// Vertical, in degrees.
    pub fov: i32,
    pub quality: Detail,
    /// In per cent.
    pub volume: i32,
    pub language: Language,
    pub reduced_motion: bool,
    pub raise_toggles: bool,
    pub reload: Reloading,
    pub keys: Bindings,
}

choice! {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub(crate) enum Detail {
        Automatic = "automatic",
        Plain = "plain",
        Fast = "fast",
        Top = "top",
    }
}

choice! {
    /// What becomes of the player when their level is saved.
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub(crate) enum Reloading {
        Replay = "replay the inputs",
        Place = "keep the place",
    }
}

choice! {
    /// A line of the settings' menu.
    pub(crate) enum Knob {
        Sensitivity = "Sensitivity",
        Invert = "Invert looking",
        Fov = "Field of view",
        Raising = "Raising",
        Quality = "Quality",
        Volume = "Volume",
        Language = "Language",
        ReducedMotion = "Reduced motion",
        Reload = "After a reload",
    }
}

impl Default for Settings {
    fn default() -> Self {
        let (quality, language, reload, keys) = Default::default();
        Self {
            sensitivity: 100,
            invert: false,
            fov: 66,
            quality,
            volume: 70,
            language,
            reduced_motion: false,
            raise_toggles: false,
            reload,
            keys,
        }
    }
}

impl Settings {
    pub(super) fn confine(&mut self) {
        (self.sensitivity, self.fov, self.volume) =
            (self.sensitivity.clamp(10, 500), self.fov.clamp(50, 110), self.volume.clamp(0, 100));
    }

    /// English, if this machine has no font for the one that is set.
    pub(crate) fn legible_language(&self) -> Language {
        Some(self.language)
            .filter(|&language| tintype_render::can_write(language))
            .unwrap_or_default()
    }

    /// `None` leaves it to the driver.
    pub(crate) fn quality(&self) -> Option<Quality> {
        match self.quality {
            Detail::Automatic => None,
            Detail::Plain => Some(Quality::Plain),
            Detail::Fast => Some(Quality::Fast),
            Detail::Top => Some(Quality::Top),
        }
    }

    /// Turns a knob one step up or down.
    pub(crate) fn turn(&mut self, knob: Knob, step: i32) {
        fn cycle<T: Copy + PartialEq>(choice: &mut T, all: &[T], step: i32) {
            let place = all.iter().position(|other| other == choice).unwrap_or(0) as i32;
            *choice = all[(place + step).rem_euclid(all.len() as i32) as usize];
        }
        match knob {
            Knob::Sensitivity => self.sensitivity += 10 * step,
            Knob::Invert => self.invert ^= true,
            Knob::Fov => self.fov += 2 * step,
            Knob::Raising => self.raise_toggles ^= true,
            Knob::Quality => cycle(&mut self.quality, Detail::ALL, step),
            Knob::Volume => self.volume += 10 * step,
            Knob::Language => cycle(&mut self.language, Language::ALL, step),
            Knob::ReducedMotion => self.reduced_motion ^= true,
            Knob::Reload => cycle(&mut self.reload, Reloading::ALL, step),
        }
        self.confine();
    }

    /// Where a knob stands, in English.
    pub(crate) fn reading(&self, knob: Knob) -> String {
        let flag = |on| if on { "on" } else { "off" }.into();
        match knob {
            Knob::Sensitivity => format!("{}%", self.sensitivity),
            Knob::Invert => flag(self.invert),
            Knob::Fov => format!("{}°", self.fov),
            Knob::Raising => if self.raise_toggles { "toggle" } else { "hold" }.into(),
            Knob::Quality => self.quality.name().into(),
            Knob::Volume => format!("{}%", self.volume),
            Knob::Language => {
                if self.language == Language::English { "English" } else { "Chinese" }.into()
            }
            Knob::ReducedMotion => flag(self.reduced_motion),
            Knob::Reload => self.reload.name().into(),
        }
    }
}
