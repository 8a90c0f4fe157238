//! The players' inputs on the present branch of time. They are still there when a rewind has abandoned it.

use std::collections::BTreeMap;

use tintype_kernel::{
    BlobId, Command, Context, Declaration, Handled, Kind, Phase, PlayerId, PlayerInput, RowId,
    Service, Tick, WorldTick, row,
};
use tintype_world::photo::Give;
use tintype_world::player::Player;
use tintype_world::steps::Clock;
use tintype_world::{Action, Key, Keys, Turn};

use super::Echoing;
use super::branch::Branch;

pub(super) const ECHO: &str = "+echo";
/// A shorter rewind only mends a slip, and leaves any echo as it is.
const SHORTEST_TICKS: u64 = Tick::RATE as u64;
/// Two rewinds with less play between them are one, as the taps of a double tap are.
const GRACE_TICKS: u64 = Tick::RATE as u64 / 2;
/// The bit of the ids of what has been played within that time. It has not yet replaced the old future.
const RETAKE: u64 = 0x80;

row! {
    /// A tick in which a player turned, changed their keys, or was given a photo. The row's id has the world tick above
    /// its lowest byte, and the player in that.
    #[non_exhaustive]
    pub struct Taped in "tape" {
        /// The keys that were down.
        pub down: Keys,
        /// The turns of yaw, pitch and roll, in thousandths of a degree.
        pub turns: Vec<i32>,
        /// The photos' exposures.
        pub given: Vec<BlobId>,
    }
}

row! {
    /// As row 0, where the tape ends.
    #[non_exhaustive]
    pub struct TapeEnd in "tape_end" {
        /// Its last world tick.
        pub furthest: WorldTick,
        /// The one that was played last.
        pub played: WorldTick,
        /// The first after the last rewind, while another would still be part of that.
        pub retaken_from: Option<WorldTick>,
    }
}

impl TapeEnd {
    /// Whether this is the first tick after a rewind to what the tape has.
    fn is_retaken_at(&self, now: WorldTick) -> bool {
        now <= self.retaken_from.unwrap_or(self.played)
    }
}

fn id_of(tick: u64, player: PlayerId) -> RowId {
    RowId(tick << 8 | u64::from(player.0))
}

/// Takes off the tape what it has from a tick on: the retakes, or the rest.
fn cut(from: WorldTick, are_retakes: bool, cx: &mut Context) -> Vec<(RowId, Taped)> {
    let rows = cx
        .state()
        .rows::<Taped>()
        .iter()
        .rev()
        .take_while(|(id, _)| *id >= id_of(from.0, PlayerId(0)));
    let rows = Vec::from_iter(rows.filter(|(id, _)| (id.0 & RETAKE != 0) == are_retakes));
    rows.iter().for_each(|&(id, _)| cx.remove::<Taped>(id));
    rows
}

#[derive(Default)]
pub(super) struct Tape {
    /// This tick's, each with the keys that were down before. It is empty again before the tick ends.
    actions: BTreeMap<PlayerId, (Action, Keys)>,
    /// Likewise.
    given: BTreeMap<PlayerId, Vec<BlobId>>,
}

impl Service for Tape {
    const NAME: &'static str = "tape";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Taped>().owns::<TapeEnd>().on(Self::input).only_while::<Echoing>();
        service.on(Self::given).only_while::<Echoing>();
        service.on_phase(Phase::Input, Self::hand_down).only_while::<TapeEnd>();
        service.on_phase(Phase::View, Self::record).only_while::<Echoing>();
    }
}

impl Tape {
    fn input(
        &mut self,
        &PlayerInput { player, input, .. }: &PlayerInput,
        cx: &mut Context,
    ) -> Handled {
        let held = cx.state().rows().cell(player.into(), Player::held).unwrap_or_default();
        self.actions.insert(player, (input.into(), held));
        Ok(())
    }

    fn given(&mut self, give: &Give, _: &mut Context) -> Handled {
        self.given.entry(give.player).or_default().push(give.exposure);
        Ok(())
    }

    /// In the first tick after a rewind, the tape reaches into the future.
    fn hand_down(&mut self, cx: &mut Context) -> Handled {
        let (Some(end), Some(level)) =
            (cx.get::<TapeEnd>(RowId::ONLY), cx.get::<Echoing>(RowId::ONLY))
        else {
            return Ok(());
        };
        let abandoned = cx.world_tick().0..end.furthest.0 + 1;
        let is_rewinding = self.actions.values().any(|(action, _)| action.keys.has(Key::Rewind));
        if is_rewinding
            || !end.is_retaken_at(cx.world_tick())
            || !(SHORTEST_TICKS..=level.longest_ticks.into())
                .contains(&abandoned.end.saturating_sub(abandoned.start))
        {
            return Ok(());
        }
        for (&player, &(_, mut keys)) in &self.actions {
            let mut branch = Branch::of(player);
            for tick in abandoned.clone() {
                let (mut action, mut photos) = (Action::default(), Vec::new());
                if let Some(Taped { down, turns, given }) = cx.get(id_of(tick, player)) {
                    (keys, photos) = (down, given);
                    [action.yaw, action.pitch, action.roll] =
                        [0, 1, 2].map(|axis| Turn(turns.get(axis).copied().unwrap_or(0)));
                }
                action.keys = keys;
                branch.push(action.into(), photos);
            }
            let branch = cx.blobs().put(branch);
            cx.hand_down(Command::new(ECHO, &branch));
        }
        Ok(())
    }

    fn record(&mut self, cx: &mut Context) -> Handled {
        let (Self { actions, mut given }, now) = (std::mem::take(self), cx.world_tick());
        if cx.state().rows().cell(RowId::ONLY, Clock::rewinding) == Some(true) {
            return Ok(());
        }
        let end = wind_to(now, cx);
        for (player, (Action { keys, yaw, pitch, roll, .. }, held)) in actions {
            let given = given.remove(&player).unwrap_or_default();
            if keys != held || [yaw, pitch, roll] != [Turn(0); 3] || !given.is_empty() {
                let id = RowId(id_of(now.0, player).0 | end.retaken_from.map_or(0, |_| RETAKE));
                cx.put(id, &Taped { down: keys, turns: vec![yaw.0, pitch.0, roll.0], given });
            }
        }
        cx.put(RowId::ONLY, &end);
        Ok(())
    }
}

/// Makes the tape ready for a tick, and gives where it then ends.
fn wind_to(now: WorldTick, cx: &mut Context) -> TapeEnd {
    let longest = cx.state().rows().cell(RowId::ONLY, Echoing::longest_ticks).unwrap_or(0);
    let oldest = id_of(now.0.saturating_sub(longest.into()), PlayerId(0));
    let ids = cx.state().rows::<Taped>().cells().map(|(id, _)| id);
    Vec::from_iter(ids.take_while(|id| *id < oldest))
        .into_iter()
        .for_each(|id| cx.remove::<Taped>(id));

    let plain = TapeEnd { furthest: now, played: now, retaken_from: None };
    let Some(end) = cx.get::<TapeEnd>(RowId::ONLY) else { return plain };
    let Some(from) = (if end.is_retaken_at(now) { Some(now) } else { end.retaken_from }) else {
        return plain;
    };
    cut(now, true, cx);
    if now.0 < from.0 + GRACE_TICKS {
        return TapeEnd { played: now, retaken_from: Some(from), ..end };
    }
    cut(from, false, cx);
    cut(from, true, cx).into_iter().for_each(|(id, row)| cx.put(RowId(id.0 & !RETAKE), &row));
    plain
}
