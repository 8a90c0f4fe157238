//! The players' inputs on the present branch of time. They are still there when a rewind has abandoned it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tintype_kernel::{
    Blob, Command, Context, Declaration, Handled, Input, Kind, Phase, PlayerId, PlayerInput, RowId,
    Service, Tick, WorldTick, packed, row,
};
use tintype_world::player::Player;
use tintype_world::steps::Clock;
use tintype_world::{Action, Key, Keys, Turn};

use super::Echoing;

pub(super) const ECHO: &str = "+echo";
/// A shorter rewind only mends a slip, and leaves any echo as it is.
const SHORTEST_TICKS: u64 = Tick::RATE as u64;

row! {
    /// A tick in which a player turned, or changed their keys. The row's id has the world tick above its lowest
    /// byte, and the player in that.
    #[non_exhaustive]
    pub struct Taped in "tape" {
        /// The keys that were down.
        pub down: Keys,
        /// The turns of yaw, pitch and roll, in thousandths of a degree.
        pub turns: Vec<i32>,
    }
}

row! {
    /// As row 0, where the tape ends.
    #[non_exhaustive]
    pub struct TapeEnd in "tape_end" {
        /// Its last world tick.
        pub furthest: WorldTick,
    }
}

/// One player's inputs, for each tick of an abandoned branch.
#[derive(Serialize, Deserialize)]
pub(super) struct Branch {
    pub player: PlayerId,
    inputs: Vec<(u32, [i32; 4])>,
}

impl Branch {
    pub(super) fn input(&self, tick: u64) -> Input {
        self.inputs
            .get(tick as usize)
            .map(|&(buttons, axes)| Input { buttons, axes })
            .unwrap_or_default()
    }
}

impl Blob for Branch {
    const KIND: &'static str = "branch/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }
}

fn id_of(tick: u64, player: PlayerId) -> RowId {
    RowId(tick << 8 | u64::from(player.0))
}

#[derive(Default)]
pub(super) struct Tape {
    /// This tick's, each with the keys that were down before. It is empty again before the tick ends.
    actions: BTreeMap<PlayerId, (Action, Keys)>,
}

impl Service for Tape {
    const NAME: &'static str = "tape";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Taped>().owns::<TapeEnd>().on(Self::input).only_while::<Echoing>();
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
            || !(SHORTEST_TICKS..=level.longest_ticks.into())
                .contains(&abandoned.end.saturating_sub(abandoned.start))
        {
            return Ok(());
        }
        for (&player, &(_, mut keys)) in &self.actions {
            let input = |tick| {
                let mut action = Action::default();
                if let Some(Taped { down, turns }) = cx.get(id_of(tick, player)) {
                    keys = down;
                    [action.yaw, action.pitch, action.roll] =
                        [0, 1, 2].map(|axis| Turn(turns.get(axis).copied().unwrap_or(0)));
                }
                action.keys = keys;
                let Input { buttons, axes } = action.into();
                (buttons, axes)
            };
            let branch =
                cx.blobs().put(Branch { player, inputs: abandoned.clone().map(input).collect() });
            cx.hand_down(Command::new(ECHO, &branch));
        }
        Ok(())
    }

    fn record(&mut self, cx: &mut Context) -> Handled {
        let (actions, now) = (std::mem::take(&mut self.actions), cx.world_tick().0);
        if cx.state().rows().cell(RowId::ONLY, Clock::rewinding) == Some(true) {
            return Ok(());
        }
        let longest = cx.state().rows().cell(RowId::ONLY, Echoing::longest_ticks).unwrap_or(0);
        let kept = id_of(now.saturating_sub(longest.into()), PlayerId(0))..id_of(now, PlayerId(0));
        let ids = || cx.state().rows::<Taped>().cells().map(|(id, _)| id);
        let gone = ids()
            .take_while(|id| *id < kept.start)
            .chain(ids().rev().take_while(|id| *id >= kept.end));
        Vec::from_iter(gone).into_iter().for_each(|id| cx.remove::<Taped>(id));
        for (player, (Action { keys, yaw, pitch, roll, .. }, held)) in actions {
            if keys != held || [yaw, pitch, roll] != [Turn(0); 3] {
                cx.put(
                    id_of(now, player),
                    &Taped { down: keys, turns: vec![yaw.0, pitch.0, roll.0] },
                );
            }
        }
        cx.put(RowId::ONLY, &TapeEnd { furthest: WorldTick(now) });
        Ok(())
    }
}
