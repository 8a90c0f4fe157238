//! `say`: lines that show in turn.

use tintype_kernel::{Context, Handled, RowId, Text, Tick, WorldTick};

use super::{Action, Line, Speech, Verb};

pub(super) fn verb() -> Verb {
    Verb::new("say").does(say).reads_all(|_, section, action| {
        action.amount = section.number_in("seconds", 0.0..=3600.0);
        action.target = section.words("say").unwrap_or_default();
    })
}

/// Words that are showing or waiting already are not added again, so a level's own lines bound the queue.
fn say(Action { target, amount, .. }: &Action, _: &[RowId], cx: &mut Context) {
    let seconds = amount.unwrap_or(2.0 + target.chars().count() as f32 / 15.0);
    let (lasts_ticks, lines) = ((seconds * Tick::RATE as f32) as u32, cx.state().rows::<Line>());
    match cx.get::<Speech>(RowId::ONLY) {
        Some(speech) if speech.text != *target => {
            if lines.iter().all(|(_, line)| line.words != *target) {
                cx.put(lines.next_id(), &Line { words: target.clone(), lasts_ticks });
            }
        }
        _ => show(target.clone(), lasts_ticks, cx),
    }
}

fn show(text: Text, ticks: u32, cx: &mut Context) {
    let until = WorldTick(cx.world_tick().0.saturating_add(ticks.into()));
    cx.put(RowId::ONLY, &Speech { text, until });
}

/// Ends the line whose time is up, and shows the next.
pub(super) fn go_on(cx: &mut Context) -> Handled {
    let until = cx.state().rows().cell(RowId::ONLY, Speech::until);
    if until.is_some_and(|until| until <= cx.world_tick()) {
        let next = cx.state().rows::<Line>().iter().next();
        match next {
            Some((id, Line { words, lasts_ticks })) => {
                cx.remove::<Line>(id);
                show(words, lasts_ticks, cx);
            }
            None => cx.remove::<Speech>(RowId::ONLY),
        }
    }
    Ok(())
}
