//! `settings.toml`, which people edit too. A mistake costs only its own line, and a change in a
//! menu touches only its own key.

use std::path::{Path, PathBuf};

use tintype_replay::text::suggest;
use toml_edit::{Document, DocumentMut, Item, TableLike};

use super::stored::{self, FileProblem, Flaw};
use super::{Button, Settings};

const FORMAT_VERSION: i64 = 1;
const BINDINGS: &str = "keys";
/// Makes a comment of a line that is not TOML, for as long as the file is in memory.
const HIDDEN: &str = "#\u{fffc}";
/// A file with more such lines is no longer settings with a slip in them.
const MAX_BAD_LINES: usize = 50;

#[derive(Default)]
pub(crate) struct SettingsFile {
    pub value: Settings,
    /// The keys of the value that was last read or written.
    stored: toml::Table,
    /// `None` if there is nowhere to keep it.
    path: Option<PathBuf>,
}

/// The file, without its lines that are not TOML.
struct Parsed {
    document: Document<String>,
    /// Each is a line's number, and what is wrong with it.
    mistakes: Vec<(usize, String)>,
}

impl SettingsFile {
    pub(super) fn load(path: PathBuf) -> (Self, Vec<FileProblem>) {
        let (value, problems) = match Parsed::read(&path) {
            Ok(mut parsed) => {
                let value = parsed.settings();
                parsed.mistakes.sort();
                let named =
                    |(line, cause)| FileProblem::BadLine { path: path.clone(), line, cause };
                (value, parsed.mistakes.into_iter().map(named).collect())
            }
            Err(flaw) => (Settings::default(), vec![flaw.deal_with(&path)]),
        };
        (Self { stored: keys_of(&value), value, path: Some(path) }, problems)
    }

    /// Writes what has changed into the file as it is now.
    pub(super) fn store(&mut self) -> Result<(), FileProblem> {
        let Some(path) = &self.path else { return Ok(()) };
        let document = Parsed::read(path).map_err(|flaw| flaw.deal_with(path))?.document;
        if let Some(at) = document.raw().find(char::REPLACEMENT_CHARACTER) {
            // Writing it back would lose those bytes.
            let line = stored::line_at(document.raw(), at);
            return Err(stored::unwritten(
                path,
                format!("line {line} is not UTF-8 text; save the file as UTF-8"),
            ));
        }
        let (has_crlf, mut document) = (document.raw().contains("\r\n"), document.into_mut());
        if document.is_empty() {
            document["format"] = toml_edit::value(FORMAT_VERSION);
        }
        let keys = keys_of(&self.value);
        update(document.as_table_mut(), &self.stored, &keys);
        keep_end_above_new_table(&mut document);
        let is_new = |name: &str| keys.get(name) != self.stored.get(name);
        let text = text_of(&document, has_crlf, is_new);
        let read_back = Parsed::of(text.clone()).map(|mut parsed| keys_of(&parsed.settings()));
        if !read_back.is_ok_and(|read| has_changes(&read, &self.stored, &keys)) {
            return Err(stored::unwritten(path, "its mistakes would undo the change; mend them"));
        }
        stored::write(path, &text).map(|()| self.stored = keys)
    }
}

impl Parsed {
    fn read(path: &Path) -> Result<Self, Flaw> {
        Self::of(stored::read(path)?.unwrap_or_default())
    }

    fn of(mut text: String) -> Result<Self, Flaw> {
        if text.contains('\0') {
            return Err(Flaw::Damaged("it is not UTF-8 text".into()));
        }
        let mut mistakes = Vec::new();
        let document = loop {
            let error = match Document::parse(text.clone()) {
                Ok(document) => break document,
                Err(error) => error,
            };
            // What is left open shows only later, so the culprit is the first line that cannot end the file.
            let mut lines = text
                .split_inclusive('\n')
                .scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())..*end));
            let sound_up_to = |end: usize| Document::parse(&text[..end]).map(drop);
            let culprit = lines.find_map(|line| Some((line.start, sound_up_to(line.end).err()?)));
            let Some((start, cause)) = culprit.filter(|_| mistakes.len() < MAX_BAD_LINES) else {
                return Err(Flaw::Damaged(error.message().into()));
            };
            let line = text[start..].lines().next().unwrap_or_default().trim();
            let cause = format!("`{line:.60}` is not valid TOML: {}", cause.message());
            mistakes.push((stored::line_at(&text, start), cause));
            text.insert_str(start, HIDDEN);
        };
        match document.get("format").and_then(Item::as_integer) {
            Some(format) if format > FORMAT_VERSION => Err(Flaw::of_format(format, FORMAT_VERSION)),
            _ => Ok(Self { document, mistakes }),
        }
    }

    /// The settings of every key that is sound. The others are added to the mistakes.
    fn settings(&mut self) -> Settings {
        let mut keys = keys_of(&Settings::default());
        for (name, item) in self.document.iter().filter(|(name, _)| *name != "format") {
            let entries = match item.as_table_like().filter(|_| name.eq_ignore_ascii_case(BINDINGS))
            {
                Some(bindings) => Vec::from_iter(bindings.iter().map(|entry| (entry, true))),
                None => vec![((name, item), false)],
            };
            for ((name, item), is_binding) in entries {
                if let Err(cause) = take(&mut keys, &name.to_lowercase(), item, is_binding) {
                    let line =
                        stored::line_at(self.document.raw(), item.span().unwrap_or_default().start);
                    self.mistakes.push((line, format!("`{name}` {cause}")));
                }
            }
        }
        keys.try_into().unwrap_or_default()
    }
}

/// Puts one of the file's keys among the others, or says what is wrong with it.
fn take(keys: &mut toml::Table, name: &str, item: &Item, is_binding: bool) -> Result<(), String> {
    if !is_binding && !keys.contains_key(name) {
        return Err(format!("is not a setting; {}", suggest(name, keys.keys())));
    }
    if is_binding && keys.contains_key(name) {
        return Err(format!("is a setting, so it belongs above `[{BINDINGS}]`"));
    }
    let value = match (item.as_str(), item.as_integer(), item.as_bool()) {
        (Some(button), ..) if is_binding => Button::named(button)?.0.into(),
        (Some(text), ..) => text.trim().to_lowercase().into(),
        (_, Some(number), _) => number.into(),
        (.., Some(flag)) => flag.into(),
        _ => toml::Value::Array(Vec::new()),
    };
    let mut tried = keys.clone();
    match tried.get_mut(BINDINGS).and_then(toml::Value::as_table_mut) {
        Some(bindings) if is_binding => bindings.insert(name.into(), value),
        _ => tried.insert(name.into(), value),
    };
    let mut settings: Settings = tried.clone().try_into().map_err(|error: toml::de::Error| {
        match keys.get(name).filter(|_| !is_binding) {
            Some(toml::Value::Integer(_)) => "must be a whole number".into(),
            Some(toml::Value::Boolean(_)) => "must be `true` or `false`".into(),
            _ => format!("is passed over: {}", error.message()),
        }
    })?;
    settings.confine();
    *keys = keys_of(&settings);
    match keys.get(name).filter(|_| *keys != tried) {
        Some(nearest) => Err(format!("is out of its range, so it counts as {nearest}")),
        None => Ok(()),
    }
}

fn keys_of(settings: &Settings) -> toml::Table {
    toml::Table::try_from(settings).expect("settings are a table")
}

/// Gives a table of the file the keys in which `new` differs from `old`.
fn update(table: &mut dyn TableLike, old: &toml::Table, new: &toml::Table) {
    for name in old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)) {
        let typed = table
            .iter()
            .map(|(typed, _)| typed)
            .filter(|typed| typed.eq_ignore_ascii_case(name))
            .last();
        let typed = typed.unwrap_or(name).to_owned();
        let Some(value) = new.get(name) else {
            table.remove(&typed);
            continue;
        };
        let item = table.entry(&typed).or_insert(Item::None);
        if let Some((old, new)) =
            old.get(name).and_then(toml::Value::as_table).zip(value.as_table())
        {
            if !item.is_table_like() {
                *item = toml_edit::table();
            }
            item.as_table_like_mut().into_iter().for_each(|inner| update(inner, old, new));
        } else if let Ok(mut value) = value.to_string().parse::<toml_edit::Value>() {
            // It has the comment at the end of the line.
            *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = value.into();
        }
    }
}

/// Whether a table is as `new` wherever that differs from `old`.
fn has_changes(table: &toml::Table, old: &toml::Table, new: &toml::Table) -> bool {
    use toml::Value::Table;
    old.keys().chain(new.keys()).all(|name| match [table, old, new].map(|keys| keys.get(name)) {
        [Some(Table(inner)), Some(Table(old)), Some(Table(new))] => has_changes(inner, old, new),
        [value, old, new] => old == new || value == new,
    })
}

/// The comments and the hidden lines that end a file belong to the keys before them.
fn keep_end_above_new_table(document: &mut DocumentMut) {
    let end = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
    let mut tables = document.as_table_mut().iter_mut().filter_map(|(_, item)| item.as_table_mut());
    let new = tables.find(|table| table.position().is_none() && !table.is_dotted());
    if let Some(table) = new.filter(|_| !end.is_empty()) {
        table.decor_mut().set_prefix(end + "\n\n");
        drop(tables);
        document.set_trailing("");
    }
}

/// A line that is not TOML comes back as it was, or as a comment if its key has just been set.
fn text_of(document: &DocumentMut, has_crlf: bool, is_new: impl Fn(&str) -> bool) -> String {
    let line = |line: &str| {
        let key = line.strip_prefix(HIDDEN).and_then(|line| line.split_once('='));
        let is_replaced = key.is_some_and(|(key, _)| is_new(&key.trim().to_lowercase()));
        line.replace(HIDDEN, if is_replaced { "# " } else { "" })
            + if has_crlf { "\r\n" } else { "\n" }
    };
    document.to_string().lines().map(line).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;

    use super::*;
    use crate::profile::{Bindings, Control};
    use crate::slips;

    fn load(text: impl AsRef<[u8]>) -> (tempfile::TempDir, SettingsFile, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.toml"), text).unwrap();
        let (file, problems) = SettingsFile::load(folder.path().join("settings.toml"));
        let told = problems.into_iter().map(|problem| match problem {
            FileProblem::BadLine { line, cause, .. } => format!("{line}: {cause}"),
            other => format!("{other:?}"),
        });
        (folder, file, told.collect())
    }

    fn text(file: &SettingsFile) -> String {
        fs::read_to_string(file.path.as_ref().unwrap()).unwrap()
    }

    #[test]
    fn a_typo_is_named_and_costs_neither_the_other_keys_nor_its_own_line() {
        for (typo, told) in [
            ("fov = 'wide'", "`fov` must be a whole number"),
            ("fov = 70.5", "`fov` must be a whole number"),
            ("fov = 700", "`fov` is out of its range, so it counts as 110"),
            ("fvo = 70", "`fvo` is not a setting; did you mean `fov`?"),
            ("quality = 'best'", "`quality` is passed over: unknown variant `best`"),
            ("language = zh", "`language = zh` is not valid TOML"),
            ("language = \"zh", "`language = \"zh` is not valid TOML"),
            ("fov = [70", "`fov = [70` is not valid TOML"),
            ("format = 1", "`format = 1` is not valid TOML: duplicate key"),
            ("keys.fov = 70", "`fov` is a setting, so it belongs above `[keys]`"),
            ("keys.forwrd = 'I'", "`forwrd` is passed over: unknown variant `forwrd`"),
            (
                "keys.use = 'Shfitleft'",
                "`use` is not bound: there is no button `Shfitleft`; did you mean `ShiftLeft`?",
            ),
        ] {
            let before = format!(
                "format = 1 # Mine.\nvolume = 30 # Quiet.\n{typo}\ninvert = true\nkeys.jump = 'J'\n"
            );
            let (_folder, mut file, mistakes) = load(&before);
            assert!(
                mistakes.len() == 1 && mistakes[0].starts_with(&format!("3: {told}")),
                "{mistakes:?}"
            );
            let Settings { volume, invert, keys, .. } = &file.value;
            assert_eq!(
                (*volume, *invert, &*keys.button(Control::Jump).0),
                (30, true, "J"),
                "{typo}"
            );

            file.value.volume = 40;
            file.store().unwrap();
            let lines =
                |text: &str| std::collections::BTreeSet::from_iter(text.lines().map(String::from));
            assert_eq!(lines(&text(&file)), lines(&before.replace("30", "40")));
        }
    }

    #[test]
    fn letter_case_and_line_ends_make_no_difference_and_are_kept() {
        let typed =
            "\u{feff}FOV = 80\r\n\r\nQuality = 'Top'\r\n[Keys]\r\nRaise = 'middle BUTTON'\r\n";
        let (_folder, mut file, mistakes) = load(typed);
        let plain = load("fov = 80\nquality = 'top'\nkeys.raise = 'Middle button'").1;
        assert_eq!((keys_of(&file.value), mistakes), (keys_of(&plain.value), Vec::new()));
        (file.value.fov, file.value.keys) = (90, Bindings::default());
        file.store().unwrap();
        assert_eq!(text(&file), "FOV = 90\r\n\r\nQuality = 'Top'\r\n[Keys]\r\n");
    }

    #[test]
    fn a_change_in_a_menu_wins_over_a_broken_or_repeated_key() {
        let (_folder, mut file, _) = load("FOV = 82\ninvert = ture\nfov = 80\n");
        (file.value.fov, file.value.invert) = (90, true);
        file.store().unwrap();
        assert_eq!(text(&file), "FOV = 82\n# invert = ture\nfov = 90\ninvert = true\n");
        assert_eq!(load(text(&file)).1.value.fov, 90);
    }

    #[test]
    fn a_broken_last_line_stays_above_the_first_binding() {
        let (_folder, mut file, _) = load("fov = 80\ninvert = ture\n");
        file.value.keys.bind(Control::Jump, Button("J".into()));
        file.store().unwrap();
        assert_eq!(text(&file), "fov = 80\ninvert = ture\n\n[keys]\njump = \"J\"\n");
    }

    #[test]
    fn a_change_that_a_mistake_would_undo_is_refused() {
        let typed = "keys = 'wasd'\n[keys]\njump = 'J'\n";
        let (_folder, mut file, _) = load(typed);
        file.value.keys.bind(Control::Jump, Button("K".into()));
        assert!(format!("{:?}", file.store()).contains("would undo the change"));
        assert_eq!(text(&file), typed);
    }

    #[test]
    fn a_comment_in_another_encoding_costs_no_key_and_is_not_written_over() {
        let typed = b"# R\xe9glages\nfov = 80";
        let (_folder, mut file, told) = load(typed);
        assert_eq!((file.value.fov, told), (80, Vec::new()));
        assert!(format!("{:?}", file.store()).contains("line 1 is not UTF-8"));
        assert_eq!(fs::read(file.path.unwrap()).unwrap(), typed);
    }

    #[test]
    fn an_edit_made_during_play_is_kept_and_a_later_versions_file_is_left_alone() {
        let (_folder, mut file, _) = load("");
        file.value.keys.bind(Control::Jump, Button("J".into()));
        file.store().unwrap();
        assert_eq!(text(&file), "format = 1\n\n[keys]\njump = \"J\"\n");
        fs::write(file.path.as_ref().unwrap(), "fov = 99\n").unwrap();
        file.value.invert = true;
        file.store().unwrap();
        assert_eq!(text(&file), "fov = 99\ninvert = true\n");

        let (_folder, mut file, told) = load("format = 2");
        assert!(told[0].starts_with("LeftAlone") && file.store().is_err());
        assert_eq!(text(&file), "format = 2");
    }

    const SOUND: &str = "format = 1\nfov = 80 # Wide.\ninvert = true\nquality = 'top'\nvolume = 30
[keys]\njump = 'J'\nuse = 'Middle button'\n";

    proptest! {
        #![proptest_config(slips::config())]

        #[test]
        fn a_change_to_any_file_is_read_back_and_costs_no_other_setting(typed in slips::in_text(SOUND)) {
            let (_folder, mut file, _) = load(&typed);
            file.value.volume = 45;
            file.value.keys.bind(Control::Jump, Button("K".into()));
            match file.store() {
                Ok(()) => {
                    let (read, set) = (keys_of(&load(text(&file)).1.value), keys_of(&file.value));
                    prop_assert!(has_changes(&read, &keys_of(&Settings::default()), &set), "{read}");
                }
                Err(_) => prop_assert_eq!(text(&file), typed),
            }
        }
    }
}
