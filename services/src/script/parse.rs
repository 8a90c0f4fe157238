//! From a script's text to its orders.

use std::collections::BTreeSet;

use glam::Vec2;
use tintype_kernel::Schema;
use tintype_replay::Condition;
use tintype_replay::text::suggest;

use super::{FORMAT_VERSION, Line, Order};
use crate::source::MAX_PROBLEMS;
use crate::{Action, Key, Problems, Source, Turn};

/// The most ticks that one line may take: 100 hours.
pub(super) const MAX_TICKS: u64 = 21_600_000;
const MAX_LINES: usize = 4_000_000;
const MAX_LINE_BYTES: usize = 4096;

/// Each command, and how it is written.
const USAGES: [(&str, &str); 21] = [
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
    ("format", "`format 1`"),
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
            Err(message) => problems.push(source.problem(Some(span), message)),
        }
    }
    if problems.is_empty() { Ok(lines) } else { Err(Problems(problems)) }
}

/// A `#` between quotes, as in a colour, starts no comment.
fn without_comment(line: &str) -> &str {
    let is_quoted = |at: usize| {
        ['"', '\''].into_iter().any(|quote| {
            line[..at].ends_with(quote)
                && line[..at].matches(quote).count() % 2 == 1
                && line[at..].contains(quote)
        })
    };
    line.match_indices('#').find(|&(at, _)| !is_quoted(at)).map_or(line, |(at, _)| &line[..at])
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
        ["format", version] if version.parse() == Ok(FORMAT_VERSION) => return Ok(None),
        ["format", version] => {
            return Err(format!(
                "the script is in format {version}, and this version reads format {FORMAT_VERSION}"
            ));
        }
        ["wait", "until", _, ..] => Order::Await(condition(2)?),
        ["as", player] if let Ok(player @ ..crate::net::MAX_PLAYERS) = player.parse() => {
            Order::As(tintype_kernel::PlayerId(player))
        }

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
        [name @ ("jump" | "use" | "drop" | "ping")] | ["press", name] => Order::Press(key(name)?),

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
    let (mut action, mut count) = (Action::default(), 1);
    let turn = |text: &str| {
        text.parse()
            .map(Turn)
            .map_err(|_| format!("`{text}` is not a whole number of thousandths of a degree"))
    };
    for part in parts {
        match part.split_once('=') {
            None => action.keys = action.keys | key(part)?,
            Some(("yaw", value)) => action.yaw = turn(value)?,
            Some(("pitch", value)) => action.pitch = turn(value)?,
            Some(("roll", value)) => action.roll = turn(value)?,
            Some(("ticks", value)) => count = ticks(value)?,
            Some((name, _)) => {
                return Err(format!(
                    "an input has no `{name}`; {}",
                    suggest(name, ["yaw", "pitch", "roll", "ticks"])
                ));
            }
        }
    }
    Ok(Order::Repeat { action, ticks: count })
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
