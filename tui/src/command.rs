//! The one list of commands, which feeds the key map, the footer, the help and the manual.

use std::fmt;

use crate::input::{KeyCode, KeyEvent, KeyModifiers};
use crate::pane::Pane;

/// What a key asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    PlayOrPause,
    /// Moves the playhead by so many ticks, and plays on.
    Seek(i64),
    SeekSeconds(i64),
    /// Moves the playhead by so many ticks, and pauses.
    Step(i64),
    /// Doubles the speed so many times.
    Speed(i8),
    TypeSpeed,
    TurnRound,
    /// Halves the timeline's stretch so many times.
    ZoomTime(i8),
    Change(Direction),
    Why,
    TypeCondition,
    Onset(Direction),
    Pin,
    /// Opens a pane that takes all the room, or closes it.
    Open(Pane),
    Resume,

    Landmark(Direction),
    GoTo,
    FirstDifference,
    /// Moves the focused pane's selection by so many items.
    Select(isize),
    Page(Direction),
    Focus(Direction),
    Follow,
    Filter,
    OnlyMarked,
    Maximise,
    /// Doubles the map's scale so many times.
    Zoom(i8),
    FitMap,
    Help,
    Back,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Previous,
    Next,
}

impl Direction {
    pub(crate) fn adjective(self) -> &'static str {
        match self {
            Self::Previous => "earlier",
            Self::Next => "later",
        }
    }

    pub(crate) fn sign(self) -> isize {
        match self {
            Self::Previous => -1,
            Self::Next => 1,
        }
    }
}

/// Some keys that are explained together.
pub(crate) struct Command {
    bindings: &'static [Binding],
    /// Its word in the footer, if it earns a place there.
    pub hint: Option<&'static str>,
    pub help: &'static str,
}

struct Binding {
    modifiers: KeyModifiers,
    code: KeyCode,
    action: Action,
}

pub(crate) const COMMANDS: &[Command] = {
    use Action::*;
    use Direction::{Next, Previous};
    use KeyCode::{BackTab, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right};
    use KeyCode::{Tab, Up};

    &[
        Command {
            bindings: &[key(Char(' '), PlayOrPause)],
            hint: Some("play"),
            help: "Play or pause",
        },
        Command {
            bindings: &[key(Left, SeekSeconds(-1)), key(Right, SeekSeconds(1))],
            hint: Some("seek"),
            help: "Go back or forward a second",
        },
        Command {
            bindings: &[shift(Left, SeekSeconds(-10)), shift(Right, SeekSeconds(10))],
            hint: None,
            help: "Go back or forward ten seconds",
        },
        Command {
            bindings: &[key(Char(','), Step(-1)), key(Char('.'), Step(1))],
            hint: Some("step"),
            help: "Step back or forward a tick",
        },
        Command {
            bindings: &[key(Char('['), Speed(-1)), key(Char(']'), Speed(1))],
            hint: None,
            help: "Halve or double the speed",
        },
        Command {
            bindings: &[key(Char('s'), TypeSpeed)],
            hint: None,
            help: "Play at a speed that you type",
        },
        Command {
            bindings: &[key(Char('b'), TurnRound)],
            hint: None,
            help: "Play in the other direction",
        },
        Command {
            bindings: &[key(Char('i'), ZoomTime(1)), key(Char('o'), ZoomTime(-1))],
            hint: None,
            help: "Zoom the timeline in or out",
        },
        Command {
            bindings: &[key(Home, Step(i64::MIN)), key(End, Step(i64::MAX))],
            hint: None,
            help: "Go to the first or last tick",
        },
        Command {
            bindings: &[key(Char('p'), Landmark(Previous)), key(Char('n'), Landmark(Next))],
            hint: None,
            help: "Go to the previous or next moment, mark, rewind or crash",
        },
        Command {
            bindings: &[key(Char(':'), GoTo)],
            hint: None,
            help: "Go to a tick by its number, or to a mark by its name",
        },
        Command {
            bindings: &[key(Char('d'), FirstDifference)],
            hint: None,
            help: "Go to the first difference between two recordings",
        },
        Command {
            bindings: &[key(Char('<'), Change(Previous)), key(Char('>'), Change(Next))],
            hint: None,
            help: "Go to the previous or next change of the field or row",
        },
        Command {
            bindings: &[key(Char('w'), Why)],
            hint: None,
            help: "Go to the change that gave the value, and show its cause",
        },
        Command {
            bindings: &[key(Char('f'), TypeCondition)],
            hint: None,
            help: "Find where a condition starts to hold",
        },
        Command {
            bindings: &[key(Char('{'), Onset(Previous)), key(Char('}'), Onset(Next))],
            hint: None,
            help: "Find it again, earlier or later",
        },
        Command {
            bindings: &[key(Char('t'), Open(Pane::Tracks))],
            hint: Some("tracks"),
            help: "Show the tracks, plots and branches",
        },
        Command {
            bindings: &[key(Char('a'), Open(Pane::Actors))],
            hint: Some("actors"),
            help: "Show the actors, their mail and the blobs",
        },
        Command {
            bindings: &[key(Char('v'), Open(Pane::Picture))],
            hint: Some("picture"),
            help: "Show the picture",
        },
        Command {
            bindings: &[key(Char('*'), Pin)],
            hint: None,
            help: "Pin the field as a plot, or unpin it",
        },
        Command {
            bindings: &[key(Char('r'), Resume)],
            hint: None,
            help: "Let a running game play on from this tick",
        },
        Command {
            bindings: &[key(Tab, Focus(Next)), key(BackTab, Focus(Previous))],
            hint: Some("pane"),
            help: "Focus the next or previous pane",
        },
        Command {
            bindings: &[
                key(Char('j'), Select(1)),
                key(Char('k'), Select(-1)),
                key(Down, Select(1)),
                key(Up, Select(-1)),
            ],
            hint: Some("select"),
            help: "Select the next or previous item",
        },
        Command {
            bindings: &[key(PageDown, Page(Next)), key(PageUp, Page(Previous))],
            hint: None,
            help: "Select a page further down or up",
        },
        Command {
            bindings: &[key(Char('g'), Select(isize::MIN)), key(Char('G'), Select(isize::MAX))],
            hint: None,
            help: "Select the first or last item",
        },
        Command {
            bindings: &[key(Char('/'), Filter)],
            hint: Some("filter"),
            help: "Filter the rows, or the messages if they have the focus",
        },
        Command {
            bindings: &[key(Char('c'), OnlyMarked)],
            hint: Some("changed"),
            help: "List only the rows that changed or differ, or all again",
        },
        Command {
            bindings: &[key(Enter, Follow)],
            hint: Some("follow"),
            help: "Follow a table to its rows and fields, and on to causes",
        },
        Command {
            bindings: &[key(Char('z'), Maximise)],
            hint: Some("maximise"),
            help: "Give the focused pane all the room, or share it again",
        },
        Command {
            bindings: &[key(Char('+'), Zoom(1)), key(Char('-'), Zoom(-1)), key(Char('0'), FitMap)],
            hint: None,
            help: "Zoom the map in or out, or fit it to this tick",
        },
        Command {
            bindings: &[key(Esc, Back)],
            hint: None,
            help: "Back out of the help, a search, a pane or a filter",
        },
        Command { bindings: &[key(Char('?'), Help)], hint: Some("help"), help: "Show the keys" },
        Command {
            bindings: &[key(Char('q'), Quit), control(Char('c'), Quit)],
            hint: Some("quit"),
            help: "Quit",
        },
    ]
};

const fn key(code: KeyCode, action: Action) -> Binding {
    Binding { modifiers: KeyModifiers::NONE, code, action }
}

const fn shift(code: KeyCode, action: Action) -> Binding {
    Binding { modifiers: KeyModifiers::SHIFT, code, action }
}

const fn control(code: KeyCode, action: Action) -> Binding {
    Binding { modifiers: KeyModifiers::CONTROL, code, action }
}

impl Action {
    pub(crate) fn of(event: KeyEvent) -> Option<Self> {
        let modifiers = match event.code {
            _ if typed(event).is_some() => KeyModifiers::NONE,
            KeyCode::BackTab => event.modifiers - KeyModifiers::SHIFT,
            _ => event.modifiers,
        };
        let mut bindings = COMMANDS.iter().flat_map(|command| command.bindings);
        bindings.find(|b| b.code == event.code && b.modifiers == modifiers).map(|b| b.action)
    }
}

/// The character that a key types, if it does.
pub(crate) fn typed(event: KeyEvent) -> Option<char> {
    // Windows reports AltGr, which many layouts need for `[` and `]`, as Ctrl and Alt together.
    let held = event.modifiers - KeyModifiers::SHIFT;
    let types = held.is_empty() || held == KeyModifiers::CONTROL | KeyModifiers::ALT;
    match event.code {
        KeyCode::Char(c) if types => Some(c),
        _ => None,
    }
}

impl Command {
    /// The names of all its keys.
    pub(crate) fn keys(&self) -> Vec<String> {
        self.bindings.iter().map(Binding::to_string).collect()
    }

    /// The names of the keys that are worth a footer's room: no chords, and one pair at most.
    pub(crate) fn main_keys(&self) -> Vec<String> {
        let plain = |b: &&Binding| b.modifiers.is_empty() && b.code != KeyCode::BackTab;
        self.bindings.iter().filter(plain).take(2).map(Binding::to_string).collect()
    }

    pub(crate) fn does(&self, action: Action) -> bool {
        self.bindings.iter().any(|binding| binding.action == action)
    }

    /// Whether a lost user needs it, so that even a narrow footer keeps it.
    pub(crate) fn is_lifeline(&self) -> bool {
        self.does(Action::Help) || self.does(Action::Quit)
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.modifiers == KeyModifiers::SHIFT {
            f.write_str("Shift+")?;
        }
        match self.code {
            KeyCode::Char(c) if self.modifiers == KeyModifiers::CONTROL => {
                write!(f, "Ctrl+{}", c.to_ascii_uppercase())
            }
            KeyCode::Left => f.write_str("←"),
            KeyCode::Right => f.write_str("→"),
            KeyCode::Up => f.write_str("↑"),
            KeyCode::Down => f.write_str("↓"),
            KeyCode::PageUp => f.write_str("PgUp"),
            KeyCode::PageDown => f.write_str("PgDn"),
            KeyCode::BackTab => f.write_str("Shift+Tab"),
            KeyCode::Char(' ') => f.write_str("Space"),
            KeyCode::Char(c) => c.fmt(f),
            code => write!(f, "{code:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_shadowed_by_another_command() {
        for binding in COMMANDS.iter().flat_map(|command| command.bindings) {
            let event = KeyEvent::new(binding.code, binding.modifiers);
            assert_eq!(Action::of(event), Some(binding.action), "{binding}");
        }
    }

    #[test]
    fn modifiers_that_only_produce_a_character_are_ignored() {
        let action = |c, modifiers| Action::of(KeyEvent::new(KeyCode::Char(c), modifiers));
        assert_eq!(action('?', KeyModifiers::SHIFT), Some(Action::Help));
        assert_eq!(action(']', KeyModifiers::CONTROL | KeyModifiers::ALT), Some(Action::Speed(1)));
        assert_eq!(action('q', KeyModifiers::ALT), None);
    }

    #[test]
    fn the_manual_lists_exactly_these_commands() {
        let row = |c: &Command| format!("| `{}` | {} |", c.keys().join("` `"), c.help);
        let expected: Vec<_> = COMMANDS.iter().map(row).collect();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/inspector.md");
        let manual = std::fs::read_to_string(path).unwrap();
        let table = manual.lines().skip_while(|line| *line != "| keys | what they do |").skip(2);
        let listed: Vec<_> = table.take_while(|line| line.starts_with('|')).collect();
        assert_eq!(listed, expected, "the table should read:\n{}", expected.join("\n"));
    }
}
