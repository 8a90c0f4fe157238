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
    pub open_chapters: bool,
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
    pub(crate) enum SettingLine {
        Sensitivity = "Sensitivity",
        Invert = "Invert looking",
        Fov = "Field of view",
        Raising = "Raising",
        Quality = "Quality",
        Volume = "Volume",
        Language = "Language",
        ReducedMotion = "Reduced motion",
        Reload = "After a reload",
        Chapters = "Chapters",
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
            open_chapters: false,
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

    /// Turns a setting one step up or down.
    pub(crate) fn turn(&mut self, setting: SettingLine, step: i32) {
        fn cycle<T: Copy + PartialEq>(choice: &mut T, all: &[T], step: i32) {
            let place = all.iter().position(|other| other == choice).unwrap_or(0) as i32;
            *choice = all[(place + step).rem_euclid(all.len() as i32) as usize];
        }
        match setting {
            SettingLine::Sensitivity => self.sensitivity += 10 * step,
            SettingLine::Invert => self.invert ^= true,
            SettingLine::Fov => self.fov += 2 * step,
            SettingLine::Raising => self.raise_toggles ^= true,
            SettingLine::Quality => cycle(&mut self.quality, Detail::ALL, step),
            SettingLine::Volume => self.volume += 10 * step,
            SettingLine::Language => cycle(&mut self.language, Language::ALL, step),
            SettingLine::ReducedMotion => self.reduced_motion ^= true,
            SettingLine::Reload => cycle(&mut self.reload, Reloading::ALL, step),
            SettingLine::Chapters => self.open_chapters ^= true,
        }
        self.confine();
    }

    /// Where a setting stands, in English.
    pub(crate) fn reading(&self, setting: SettingLine) -> String {
        let flag = |on| if on { "on" } else { "off" }.into();
        match setting {
            SettingLine::Sensitivity => format!("{}%", self.sensitivity),
            SettingLine::Invert => flag(self.invert),
            SettingLine::Fov => format!("{}°", self.fov),
            SettingLine::Raising => if self.raise_toggles { "toggle" } else { "hold" }.into(),
            SettingLine::Quality => self.quality.name().into(),
            SettingLine::Volume => format!("{}%", self.volume),
            SettingLine::Language => {
                if self.language == Language::English { "English" } else { "Chinese" }.into()
            }
            SettingLine::ReducedMotion => flag(self.reduced_motion),
            SettingLine::Reload => self.reload.name().into(),
            SettingLine::Chapters => if self.open_chapters { "all open" } else { "in turn" }.into(),
        }
    }
}
