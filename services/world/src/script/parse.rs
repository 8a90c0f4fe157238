//! From a script's text to its orders.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use tintype_kernel::{PlayerId, Schema};
use tintype_replay::Condition;
use tintype_replay::text::suggest;

use super::{FORMAT_VERSION, Line, Order};
use crate::net::{MAX_PLAYERS, wire};
use crate::{Action, Key, Problems, Source, Turn, roster};
use tintype_level::MAX_PROBLEMS;

/// The most ticks that one line may take: 100 hours.
pub(super) const MAX_TICKS: u64 = 21_600_000;
const MAX_LINES: usize = 4_000_000;
const MAX_LINE_BYTES: usize = 4096;

/// Each command, and how it is written.
const USAGES: [(&str, &str); 23] = [
    ("wait", "`wait TICKS` or `wait until CONDITION`"),
    ("as", "`as PLAYER`, with a number from 0 to 7"),
    ("walk", "`walk forward|back|left|right TICKS` or `walk to X Z`"),
    ("look", "`look YAW PITCH`"),
    ("jump", "`jump`"),
    ("use", "`use`"),
    ("drop", "`drop`"),
    ("ping", "`ping`"),
    ("goto", "`goto TICK`"),
    ("hold", "`hold KEY`"),
    ("release", "`release KEY`"),
    ("select", "`select NAME`"),
    ("input", "`input [KEY…] [yaw=N] [pitch=N] [roll=N] [ticks=N]`"),
    ("take", "`take`"),
    ("roll", "`roll DEGREES`"),
    ("place", "`place`"),
    ("mark", "`mark NAME`"),
    ("rewind", "`rewind TICKS` or `rewind to MARK`"),
    ("expect", "`expect solved` or `expect TABLE[ROW].FIELD < VALUE`"),
    ("format", "`format 2`"),
    ("enrol", "`enrol PLAYER NAME`"),
    ("leave", "`leave PLAYER`"),
    ("press", "`press KEY`"),
];

/// What the keys are on a keyboard, as other names for them.
const KEYBOARD: [(&str, Key); 13] = [
    ("v", Key::View),
    ("w", Key::Forward),
    ("s", Key::Back),
    ("a", Key::Left),
    ("d", Key::Right),
    ("space", Key::Jump),
    ("e", Key::Use),
    ("q", Key::NextPhoto),
    ("f", Key::NextItem),
    ("r", Key::Rewind),
    ("shift", Key::Slow),
    ("x", Key::Drop),
    ("c", Key::Level),
];

pub(super) fn lines(source: &Source, schema: &Schema) -> Result<Vec<Line>, Problems> {
    if source.text().lines().nth(MAX_LINES).is_some() {
        return Err(source.problem(None, format!("a script has at most {MAX_LINES} lines")).into());
    }
    let (mut lines, mut problems) = (Vec::new(), Vec::new());
    let mut marks = BTreeSet::new();
    let mut start = 0;
    for raw in source.text().split_inclusive(['\n', '\r']) {
        if problems.len() == MAX_PROBLEMS {
            problems.push(source.given_up());
            break;
        }
        if raw.len() > MAX_LINE_BYTES {
            problems.push(source.problem(
                Some(start..start + raw.len()),
                format!("a line has at most {MAX_LINE_BYTES} bytes"),
            ));
            start += raw.len();
            continue;
        }
        let code = without_comment(raw).trim_end();
        let span = start + code.len() - code.trim_start().len()..start + code.len();
        start += raw.len();
        match order(code.trim_start(), schema, &mut marks) {
            Ok(order) => lines.extend(order.map(|order| Line { span, order })),
            Err(message)
                if code.ends_with('=') && raw[code.len()..].trim_start().starts_with('#') =>
            {
                let hint = "a `#` starts a comment, so put a colour in quotes";
                problems.push(source.problem(Some(span), format!("{message}; {hint}")))
            }
            Err(message) => problems.push(source.problem(Some(span), message)),
        }
    }
    if problems.is_empty() { Ok(lines) } else { Err(Problems(problems)) }
}

/// A `#` between quotes, as in a colour, starts no comment. An apostrophe opens none.
fn without_comment(line: &str) -> &str {
    let mut from = 0;
    while let Some((at, sign)) = line[from..].match_indices(['#', '"', '\'']).next() {
        let (before, after) = (&line[..from + at], &line[from + at + 1..]);
        if sign == "#" {
            return before;
        }
        let opens = !before.ends_with(char::is_alphanumeric);
        from = before.len() + 1 + after.find(sign).filter(|_| opens).map_or(0, |length| length + 1);
    }
    line
}

fn order(
    code: &str,
    schema: &Schema,
    marks: &mut BTreeSet<String>,
) -> Result<Option<Order>, String> {
    let lowered = code.to_lowercase();
    let words = Vec::from_iter(lowered.split_whitespace());
    // Names keep their case and their inner spaces.
    let after = |words: usize| {
        let rest = (0..words).fold(code, |rest, _| {
            rest.trim_start_matches(|c: char| !c.is_whitespace()).trim_start()
        });
        rest.to_owned()
    };
    let condition = |words| {
        Condition::parse(&after(words), schema).map(Box::new).map_err(|error| error.to_string())
    };
    Ok(Some(match words[..] {
        [] => return Ok(None),
        ["format", version] if matches!(version.parse(), Ok(1..=FORMAT_VERSION)) => {
            return Ok(None);
        }
        ["format", version] => {
            return Err(format!(
                "the script is in format {version}, and this version reads up to format {FORMAT_VERSION}"
            ));
        }
        ["wait", "until", _, ..] => Order::Await(condition(2)?),
        ["as", number] if let Ok(player) = player(number) => Order::As(player),
        ["enrol", number, _, ..] => Order::Roster(roster::enrol(player(number)?, &name(after(2))?)),
        ["leave", number] => Order::Roster(roster::leave(player(number)?)),
        ["wait", count] => Order::Repeat { action: Action::default(), ticks: ticks(count)? },
        ["walk", "to", x, z] => Order::WalkTo(Vec2::new(number(x)?, number(z)?)),
        ["walk", way @ ("forward" | "back" | "left" | "right"), count] => Order::Repeat {
            action: Action { keys: key(way)?.into(), ..Action::default() },
            ticks: ticks(count)?,
        },
        ["look", yaw, pitch] => match (number(yaw)?, number(pitch)?) {
            (yaw, pitch @ -90.0..=90.0) => Order::Look { yaw, pitch },
            _ => return Err("a pitch is from -90 to 90".into()),
        },
        ["use"] => Order::Use,
        [name @ ("jump" | "drop" | "ping")] | ["press", name] => Order::Press(key(name)?),
        ["hold", name] => Order::Hold(key(name)?),
        ["release", name] => Order::Release(key(name)?),
        ["select", _, ..] => Order::Select(after(1)),
        ["input", ref parts @ ..] => input(parts)?,
        ["take"] => Order::Take,
        ["roll", degrees] => Order::Roll(number(degrees)?),
        ["place"] => Order::Place,
        ["mark", name] if name == "end" || name.parse::<u64>().is_ok() => {
            return Err(format!("a mark cannot be called `{name}`, which already means a tick"));
        }
        ["mark", _, ..] if marks.insert(after(1)) => Order::Mark(after(1)),
        ["mark", _, ..] => return Err(format!("there is already a mark called `{}`", after(1))),
        ["rewind", "to", _, ..] if marks.contains(&after(2)) => Order::RewindTo(after(2)),
        ["rewind", "to", _, ..] => {
            return Err(format!(
                "no earlier mark is called `{}`; {}",
                after(2),
                suggest(&after(2), marks.iter())
            ));
        }
        ["goto", tick] => Order::GoTo(tintype_kernel::Tick(ticks(tick)?)),
        ["rewind", count] if count != "to" => Order::RewindBy(ticks(count)?),
        ["expect", _, ..] => Order::Expect(condition(1)?),
        [command, ..] => {
            return Err(match USAGES.iter().find(|(name, _)| *name == command) {
                Some((_, usage)) => format!("this is written {usage}"),
                None => format!(
                    "unknown command `{command}`; {}",
                    suggest(command, USAGES.map(|(name, _)| name))
                ),
            });
        }
    }))
}

fn input(parts: &[&str]) -> Result<Order, String> {
    // Keys and turns are those of the last `player=`, or before any, of whoever is being steered.
    let (mut actions, mut whose, mut count) = (BTreeMap::<_, Action>::new(), None, 1);
    let mut names_players = false;
    let turn = |text: &str| {
        text.parse()
            .map(Turn)
            .map_err(|_| format!("`{text}` is not a whole number of thousandths of a degree"))
    };
    for part in parts {
        match part.split_once('=') {
            Some(("ticks", value)) => count = ticks(value)?,
            Some(("player", "none")) => (whose, names_players) = (None, true),
            Some(("player", number)) => {
                (whose, names_players) = (Some(player(number)?), true);
                actions.entry(whose).or_default();
            }
            other => {
                let action = actions.entry(whose).or_default();
                match other {
                    None => action.keys = action.keys | key(part)?,
                    Some(("yaw", value)) => action.yaw = turn(value)?,
                    Some(("pitch", value)) => action.pitch = turn(value)?,
                    Some(("roll", value)) => action.roll = turn(value)?,
                    Some((name, _)) => {
                        let known = ["yaw", "pitch", "roll", "ticks", "player"];
                        return Err(format!("an input has no `{name}`; {}", suggest(name, known)));
                    }
                }
            }
        }
    }
    if !names_players {
        return Ok(Order::Repeat {
            action: actions.remove(&None).unwrap_or_default(),
            ticks: count,
        });
    }
    let players = actions.into_iter().map(|(whose, action)| Some((whose?, action.into())));
    let unowned = "in a line with `player=`, every key and turn comes after a `player=N`";
    Ok(Order::Together { players: players.collect::<Option<_>>().ok_or(unowned)?, ticks: count })
}

fn player(text: &str) -> Result<PlayerId, String> {
    let number = text.parse().ok().filter(|&number| number < MAX_PLAYERS);
    number
        .map(PlayerId)
        .ok_or_else(|| format!("`{text}` is not a player, from 0 to {}", MAX_PLAYERS - 1))
}

/// A player's name, bare or as a JSON string.
fn name(text: String) -> Result<String, String> {
    let name = if text.starts_with('"') { serde_json::from_str(&text).ok() } else { Some(text) };
    name.filter(|name| wire::is_name(name)).ok_or_else(|| {
        format!("a name has at most {} characters, and may be in double quotes", wire::MAX_NAME)
    })
}

fn key(name: &str) -> Result<Key, String> {
    let on_keyboard = || KEYBOARD.iter().find(|(known, _)| *known == name).map(|&(_, key)| key);
    let unknown = || {
        format!("unknown key `{name}`; {}", suggest(name, Key::ALL.iter().map(|key| key.name())))
    };
    Key::from_name(name).or_else(on_keyboard).ok_or_else(unknown)
}

fn ticks(text: &str) -> Result<u64, String> {
    let count = text.parse().ok().filter(|&count| count <= MAX_TICKS);
    count.ok_or_else(|| format!("`{text}` is not a whole number of ticks from 0 to {MAX_TICKS}"))
}

fn number(text: &str) -> Result<f32, String> {
    let hint = if text.contains(',') {
        "; write fractions with a point, and no commas between numbers"
    } else {
        ""
    };
    text.replace('−', "-")
        .parse()
        .ok()
        .filter(|x: &f32| x.is_finite())
        .ok_or_else(|| format!("`{text}` is not a number{hint}"))
}
