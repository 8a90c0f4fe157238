//! Echoes: what a player has rewound is played again beside them, by a double.
//!
//! The session's `tape` owns `tape` and `tape_end`, and hands down the inputs that a rewind has abandoned. The world's
//! `echo` owns `echoing` and `echoes`, and sends [`Double`], [`Steer`] and [`Give`].

mod branch;
mod tape;

use tintype_kernel::{
    BlobId, Command, Context, Declaration, Handled, Message, Phase, PlayerId, RowId, Service, Tick,
    WorldTick, row,
};
use tintype_world::level::{LevelPart, LevelStep, Reader, Section};
use tintype_world::net::MAX_PLAYERS;
use tintype_world::photo::Give;
use tintype_world::player::{Claim, Claims, Double, Player, Steer};
use tintype_world::registrar::Object;
use tintype_world::{GameBuilder, Key, Mechanic, gallery};

use branch::Branch;
pub use tape::{TapeEnd, Taped};

const LONGEST: LevelPart<Option<u32>> = LevelPart::new("echo");
const USUAL_SECONDS: f32 = 120.0;

/// `[echo]`.
pub struct Echoes;

impl Mechanic for Echoes {
    const NAME: &'static str = "echo";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| EchoService).service(tape::Tape::default).add(LevelStep::End(read));
        // It starts with nothing in its arms, so what put that down would put down its camera.
        game.add(Claims(|state, player| {
            state
                .rows::<Echo>()
                .contains(player.into())
                .then(|| Claim { keys: Key::Drop.into(), ..Claim::default() })
        }));
        game.add(gallery!["echo.toml", "echo.script"]);
    }
}

row! {
    /// As row 0, that the level has echoes.
    #[non_exhaustive]
    pub struct Echoing in "echoing" {
        /// The longest rewind that leaves one.
        pub longest_ticks: u32,
    }
}

row! {
    /// A double. The row's id is its own as a player: its original's, and [`MAX_PLAYERS`] more.
    #[non_exhaustive]
    pub struct Echo in "echoes" {
        /// The inputs that it follows.
        pub branch: BlobId,
        /// When the first of those was made.
        pub began: WorldTick,
    }
}

fn read(reader: &mut Reader, top: &Section) {
    if let Some(echo) = top.section("echo") {
        let seconds = echo.number_in("seconds", 1.0..=600.0).unwrap_or(USUAL_SECONDS);
        reader.put(&LONGEST, &Some((seconds * Tick::RATE as f32) as u32), Vec::new());
    }
}

/// This tick's commands have been heard, so the echoes can have their inputs.
struct Resound;

impl Message for Resound {
    const NAME: &'static str = "resound";
}

struct EchoService;

impl Service for EchoService {
    const NAME: &'static str = "echo";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Echoing>().owns::<Echo>().on(Self::command).on(Self::resound);
        service.on_phase(Phase::Input, Self::begin).only_while::<Echoing>();
    }
}

impl EchoService {
    fn command(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if let Some(longest_ticks) = LONGEST.loaded_by(command, cx)?.flatten() {
            cx.put(RowId::ONLY, &Echoing { longest_ticks });
        }
        let Some(branch) = command.argument_of(tape::ECHO) else { return Ok(()) };
        let of = cx.blobs().get::<Branch>(branch)?.player;
        if let Some(mut row) = cx.get::<Player>(of.into()) {
            let player = PlayerId(of.0.saturating_add(MAX_PLAYERS));
            // Only a player in the flesh can solve the level.
            row.absent.push(Object::EXIT.into());
            cx.put(player.into(), &Echo { branch, began: cx.world_tick() });
            cx.send(Double { of, player, row });
        }
        Ok(())
    }

    fn begin(&mut self, cx: &mut Context) -> Handled {
        cx.send(Resound);
        Ok(())
    }

    fn resound(&mut self, _: &Resound, cx: &mut Context) -> Handled {
        for (id, Echo { branch, began }) in Vec::from_iter(cx.state().rows::<Echo>().iter()) {
            let (branch, player) = (cx.blobs().get::<Branch>(branch)?, PlayerId(id.0 as u8));
            let tick = cx.world_tick().0.saturating_sub(began.0);
            branch
                .given_at(tick)
                .for_each(|exposure| cx.send(Give { player, camera: None, exposure }));
            cx.send(Steer { player, input: branch.input(tick) });
        }
        Ok(())
    }
}
