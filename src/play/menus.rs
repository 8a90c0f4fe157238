//! The title, pause, level and settings menus: what they hold, and what steering them does.

use std::path::PathBuf;

use tintype_render::{Menu, MenuRow};
use tintype_services::words::Language;
use tintype_services::words::Translate;

use super::layout::Layout;
use super::link::Request;
use super::pictures::Pictures;
use crate::built_in;
use crate::profile::{Bindings, Button, Control, Profile, SettingLine};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Page {
    Title {
        has_save: bool,
    },
    /// A client cannot choose the level.
    Pause {
        is_guest: bool,
    },
    Levels,
    /// The levels that were begun in the editor.
    Editor,
    Settings,
    Keys,
}

/// What a front end adds to the menus. It hears of a row that is chosen by its English label.
#[derive(Clone, Default)]
pub(crate) struct Offers {
    pub at_title: Vec<&'static str>,
    pub in_pause: Vec<&'static str>,
    /// Lists the levels that were begun in the editor, if there is an editor.
    pub own_levels: Option<fn() -> Vec<PathBuf>>,
    /// What is said while the mouse is free.
    pub how_to_look: &'static str,
}

/// What a key, the mouse or a gamepad does to a menu.
#[derive(Clone, Copy)]
pub(crate) enum Steer {
    /// Down by so many rows.
    Move(i32),
    Turn(i32),
    Point(usize),
    Accept,
    Back,
}

/// What a menu asks of the window.
pub(crate) enum Choice {
    Resume,
    Ask(Request),
    /// With no level, a new one.
    Edit(Option<PathBuf>),
    Offered(&'static str),
}

#[derive(Clone)]
enum Item {
    Heading,
    Resume,
    Restart,
    Level(PathBuf),
    Edit(Option<PathBuf>),
    Page(Page),
    Setting(SettingLine),
    Bind(Control),
    ResetKeys,
    Back,
    Offered(&'static str),
}

struct Opened {
    page: Page,
    items: Vec<Item>,
    menu: Menu,
}

/// The pages that are open, each over the last.
#[derive(Default)]
pub(crate) struct Menus {
    stack: Vec<Opened>,
    /// What the next button will be bound to.
    binding: Option<Control>,
    pictures: Pictures,
    pub layout: Layout,
    pub offers: Offers,
}

impl Menus {
    pub(crate) fn shown(&self) -> Option<&Menu> {
        self.stack.last().map(|opened| &opened.menu)
    }

    pub(crate) fn open(&mut self, page: Page, profile: &Profile) {
        self.stack.push(Opened { page, items: Vec::new(), menu: Menu::default() });
        self.refresh(profile);
    }

    /// Shows the picture of the level that is lit, once there is one.
    pub(crate) fn illustrate(&mut self, profile: &Profile) {
        let Some(Opened { items, menu, .. }) = self.stack.last_mut() else { return };
        menu.picture = match items.get(menu.selected) {
            Some(Item::Level(level)) => self.pictures.of(&profile.pack, level),
            _ => None,
        };
    }

    /// Takes a button, if one is awaited.
    pub(crate) fn bind(&mut self, button: Button, profile: &mut Profile) -> bool {
        let Some(control) = self.binding.take() else { return false };
        if button.0 != "Escape" {
            profile.settings.value.keys.bind(control, button);
            profile.save_settings();
        }
        self.refresh(profile);
        true
    }

    pub(crate) fn steer(&mut self, steer: Steer, profile: &mut Profile) -> Option<Choice> {
        let is_first = self.stack.len() == 1;
        let Opened { page, items, menu } = self.stack.last_mut()?;
        let mut choice = None;
        match (steer, items.get(menu.selected)?.clone()) {
            (Steer::Point(row), _)
                if self.binding.is_none()
                    && !matches!(items.get(row), None | Some(Item::Heading)) =>
            {
                menu.selected = row;
                return None;
            }
            (Steer::Point(_), _) => return None,
            _ if self.binding.take().is_some() => {}
            (Steer::Move(step), _) => {
                let rows = (1..).map(|times| {
                    (menu.selected as i32 + times * step).rem_euclid(items.len() as i32) as usize
                });
                menu.selected =
                    rows.take(items.len()).find(|&row| !matches!(items[row], Item::Heading))?;
                menu.first = menu.first.clamp(
                    (menu.selected + 1).saturating_sub(Menu::SHOWN),
                    menu.selected.saturating_sub(1),
                );
                return None;
            }
            (Steer::Back, _) if is_first => {
                choice = matches!(page, Page::Pause { .. }).then_some(Choice::Resume)
            }
            (Steer::Back, _) | (Steer::Accept, Item::Back) => drop(self.stack.pop()),
            (Steer::Turn(_) | Steer::Accept, Item::Setting(setting)) => {
                profile
                    .settings
                    .value
                    .turn(setting, if let Steer::Turn(step) = steer { step } else { 1 });
                profile.save_settings();
            }
            (Steer::Turn(_), _) | (_, Item::Heading) => {}
            (_, Item::Resume) => choice = Some(Choice::Resume),
            (_, Item::Restart) => choice = Some(Choice::Ask(Request::Restart)),
            (_, Item::Level(path)) => {
                choice = Some(Choice::Ask(Request::Open(profile.pack.clone(), path)))
            }
            (_, Item::Edit(level)) => choice = Some(Choice::Edit(level)),
            (_, Item::Offered(label)) => return Some(Choice::Offered(label)),
            (_, Item::Page(page)) => self.open(page, profile),
            (_, Item::Bind(control)) => self.binding = Some(control),
            (_, Item::ResetKeys) => {
                profile.settings.value.keys = Bindings::default();
                profile.save_settings();
            }
        }
        if choice.is_some() {
            self.stack.clear();
        }
        self.refresh(profile);
        choice
    }

    pub(crate) fn refresh(&mut self, profile: &Profile) {
        let Some(Opened { page, items, menu }) = self.stack.last_mut() else { return };
        let language = profile.settings.value.legible_language();
        (*items, menu.rows) =
            rows(*page, profile, self.binding, &self.layout, &self.offers, language)
                .into_iter()
                .unzip();
        menu.selected += usize::from(matches!(items.get(menu.selected), Some(Item::Heading)));
        let manifest = &profile.pack.manifest;
        let achieved = profile.achieved();
        let chapters = manifest.chapters.iter().filter(|chapter| achieved.can_play(chapter));
        let puzzles = Vec::from_iter(chapters.flat_map(|chapter| &chapter.levels));
        let solved = puzzles.iter().filter(|level| achieved.has_solved(level)).count();
        let tally = language.fill("{} of {} solved", &[&solved, &puzzles.len()]);
        let author = manifest.author.iter().map(|author| language.fill("by {}", &[author]));
        let about = manifest.about.iter().map(|about| about.in_language(language).to_owned());
        let byline = Vec::from_iter(author.chain(about)).join(" · ");
        let (title, subtitle) = match page {
            Page::Title { .. } => (manifest.title.in_language(language), &*byline),
            Page::Editor => ("Editor", "Your levels"),
            Page::Pause { .. } => ("Paused", &*tally),
            Page::Levels => ("Levels", &*tally),
            Page::Settings => ("Settings", ""),
            Page::Keys => ("Keys", ""),
        };
        // There is room for a few lines; the terminal has them whole.
        let notices = Vec::from_iter(profile.notices.iter().map(|notice| {
            String::from_iter(notice.chars().take(if *page == Page::Settings { 110 } else { 220 }))
        }));
        let notices = notices[if matches!(page, Page::Title { .. }) {
            0
        } else {
            notices.len().saturating_sub(1)
        }..]
            .join("\n");
        let note = match &*notices {
            _ if language != profile.settings.value.language => {
                "This machine has no font for that language, so the text stays in English."
            }
            "" => "Arrows choose and change, Enter accepts, Esc goes back.",
            notices => notices,
        };
        [menu.title, menu.subtitle, menu.note] =
            [title, subtitle, note].map(|text| language.translate(text).into());
    }
}

fn rows(
    page: Page,
    profile: &Profile,
    binding: Option<Control>,
    layout: &Layout,
    offers: &Offers,
    language: Language,
) -> Vec<(Item, MenuRow)> {
    let valued = |item: Item, label: &str, value: &str| {
        let mut row = MenuRow::default();
        [row.label, row.value] = [label, value].map(|text| language.translate(text).into());
        row.is_heading = matches!(item, Item::Heading);
        if matches!(item, Item::Setting(_)) {
            row.value = format!("‹ {} ›", row.value);
        }
        (item, row)
    };
    let plain = |item, label| valued(item, label, "");
    let achieved = profile.achieved();
    let level = |path: PathBuf, is_optional: bool| {
        let name = path.to_string_lossy();
        let is_solved = achieved.has_solved(&name);
        let notes = [
            ("optional", is_optional && !is_solved),
            ("solved", is_solved),
            ("found", achieved.has_found(&name)),
        ];
        let notes =
            notes.iter().filter(|(_, is_so)| *is_so).map(|(note, _)| language.translate(note));
        let title = profile.pack.title_of(&path, language);
        valued(Item::Level(path.clone()), &title, &Vec::from_iter(notes).join(" · "))
    };
    let (settings, back) = (&profile.settings.value, plain(Item::Back, "Back"));
    let (to_levels, to_settings) =
        (plain(Item::Page(Page::Levels), "Levels"), plain(Item::Page(Page::Settings), "Settings"));
    let offered = |labels: &[&'static str]| {
        Vec::from_iter(labels.iter().map(|&label| plain(Item::Offered(label), label)))
    };
    match page {
        Page::Title { has_save } => {
            let begin = plain(Item::Resume, if has_save { "Continue" } else { "Begin" });
            let editor = offers.own_levels.map(|_| plain(Item::Page(Page::Editor), "Editor"));
            [vec![begin, to_levels, to_settings], Vec::from_iter(editor), offered(&offers.at_title)]
                .concat()
        }
        Page::Editor => {
            let begun = (offers.own_levels.iter().flat_map(|list| list()))
                .map(|path| valued(Item::Edit(Some(path.clone())), &built_in::stem(&path), ""));
            [plain(Item::Edit(None), "New level")].into_iter().chain(begun).chain([back]).collect()
        }
        Page::Pause { is_guest: true } => {
            [vec![plain(Item::Resume, "Resume"), to_settings], offered(&offers.in_pause)].concat()
        }
        Page::Pause { is_guest: false } => {
            let hub = profile.pack.hub().map(|hub| {
                let label = language.fill("Back to {}", &[&profile.pack.title_of(&hub, language)]);
                valued(Item::Level(hub), &label, "")
            });
            let first = [plain(Item::Resume, "Resume"), plain(Item::Restart, "Restart the level")];
            first
                .into_iter()
                .chain(hub)
                .chain([to_levels, to_settings])
                .chain(offered(&offers.in_pause))
                .collect()
        }
        Page::Levels => {
            let chapters = profile.pack.manifest.chapters.iter().enumerate();
            let chapters = chapters.filter(|(_, chapter)| achieved.can_play(chapter));
            let chapters = chapters.flat_map(|(index, chapter)| {
                let is_open = profile.pack.is_open(index, &achieved);
                let heading = chapter.title.iter().map(move |title| {
                    valued(
                        Item::Heading,
                        title.in_language(language),
                        if is_open { "" } else { "closed" },
                    )
                });
                let levels = chapter.levels.iter().filter(move |_| is_open);
                heading.chain(
                    levels.map(|it| level(profile.pack.path(it), !chapter.required().contains(it))),
                )
            });
            let gallery = profile.pack.gallery();
            let heading = (!gallery.is_empty()).then(|| plain(Item::Heading, "Gallery"));
            let gallery = gallery.into_iter().map(|path| level(path, false));
            chapters.chain(heading).chain(gallery).chain([back]).collect()
        }
        Page::Settings => {
            // Where there is no editor, no level is saved while it is played.
            let applies =
                |&&line: &&SettingLine| line != SettingLine::Reload || offers.own_levels.is_some();
            let lines = SettingLine::ALL.iter().filter(applies).map(|&setting| {
                valued(Item::Setting(setting), setting.name(), &settings.reading(setting))
            });
            lines.chain([plain(Item::Page(Page::Keys), "Keys"), back]).collect()
        }
        Page::Keys => {
            let button = |control| {
                if binding == Some(control) {
                    "press a key…".into()
                } else {
                    layout.label(settings.keys.button(control))
                }
            };
            let controls = Control::ALL
                .iter()
                .filter(|&&control| control != Control::Edit || offers.own_levels.is_some())
                .map(|&control| valued(Item::Bind(control), control.name(), &button(control)));
            controls.chain([plain(Item::ResetKeys, "Reset the keys"), back]).collect()
        }
    }
}

#[cfg(test)]
mod tests {
    use winit::keyboard::KeyCode;

    use super::*;
    use crate::pack::Pack;

    #[test]
    fn every_row_of_every_page_has_its_chinese() {
        let mut profile = Profile::at(None, None, Pack::built_in());
        profile.settings.value.open_chapters = true;
        for page in [
            Page::Title { has_save: true },
            Page::Title { has_save: false },
            Page::Pause { is_guest: false },
            Page::Levels,
            Page::Settings,
            Page::Keys,
        ] {
            let labels = rows(
                page,
                &profile,
                None,
                &Layout::default(),
                &Offers::default(),
                Language::Chinese,
            )
            .into_iter()
            .map(|(_, row)| row.label);
            assert_eq!(Vec::from_iter(labels.filter(|label| label.is_ascii())), [""; 0]);
        }
    }

    #[test]
    fn binding_a_key_that_is_in_use_swaps_the_two() {
        let (mut profile, mut menus) =
            (Profile::at(None, None, Pack::built_in()), Menus::default());
        menus.open(Page::Keys, &profile);
        assert!(!menus.bind(KeyCode::KeyS.into(), &mut profile));
        menus.steer(Steer::Accept, &mut profile);
        assert!(menus.bind(KeyCode::KeyS.into(), &mut profile));
        let does = |code: KeyCode| profile.settings.value.keys.control(&code.into());
        assert_eq!(
            [KeyCode::KeyS, KeyCode::KeyW, KeyCode::ArrowUp].map(does),
            [Control::Forward, Control::Back, Control::Forward].map(Some)
        );
    }

    #[test]
    fn the_selection_skips_headings_and_stays_in_sight() {
        let (mut profile, mut menus) =
            (Profile::at(None, None, Pack::built_in()), Menus::default());
        menus.open(Page::Levels, &profile);
        for step in [[1; 80], [-1; 80]].concat() {
            menus.steer(Steer::Move(step), &mut profile);
            let menu = menus.shown().unwrap();
            assert!(
                !menu.rows[menu.selected].is_heading
                    && (menu.first..menu.first + Menu::SHOWN).contains(&menu.selected)
            );
        }
        assert!(
            matches!(menus.steer(Steer::Accept, &mut profile), Some(Choice::Ask(Request::Open(_, path))) if path.ends_with("fall.toml"))
        );
    }
}
