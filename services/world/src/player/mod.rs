//! The players: where they are and where they look.
//!
//! Owns `players`. Receives the `join` command, inputs, [`Teleport`], [`Launch`], [`Cross`], [`Double`], [`Steer`], and physics'
//! [`Walked`] and [`Seen`]. Sends [`Joined`], [`HandInput`] when their hands have something to do,
//! [`Used`], [`Walk`], [`Look`] and [`Solve`]. A mechanic can take some of their keys with [`Claims`],
//! their movement with a [`Takeover`], and lead their reach elsewhere with [`Gateways`].

mod claim;
mod gait;
mod gateway;
mod messages;
mod reach;
mod rows;
mod walking;

use glam::{Quat, Vec3};
use tintype_kernel::{Command, Context, Declaration, Handled, Phase, PlayerInput, RowId, Service};

use crate::commands::JOIN;
use crate::registrar::{self, Object, Solve, Stage};
use crate::{Action, Game, Key, Keys, Turn};
use messages::Arriving;

pub use claim::{Claim, Claims, Hint};
pub(crate) use gait::Advanced;
pub use gait::{Gait, Intent, Takeover};
pub use gateway::{Cross, Gateway, Gateways, Sight};
pub use messages::{Double, HandInput, Joined, Launch, Steer, Teleport, Used};
pub use reach::{Reach, within_reach};
pub use rows::Player;
pub use walking::{Glide, Look, Seen, Walk, Walked, Walker};

#[derive(Default)]
pub(crate) struct Players;

impl Service for Players {
    const NAME: &'static str = "player";

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Player>()
            .on(Self::command)
            .on(Self::arrive)
            .on(|own, &PlayerInput { player, input, .. }, cx| {
                own.steer(&Steer { player, input }, cx)
            })
            .on(Self::steer)
            .on(Self::double)
            .on(Self::walked);
        service.on(Self::seen).on(Self::teleport).on(Self::launch).on(Self::cross);
    }
}

impl Players {
    fn command(&mut self, command: &Command, cx: &mut Context) -> Handled {
        // The level that says where to start may be loading in this same tick.
        if let Some(player) = command.argument_of(JOIN) {
            cx.send_when_quiet(Arriving { player });
        }
        Ok(())
    }

    fn arrive(&mut self, &Arriving { player }: &Arriving, cx: &mut Context) -> Handled {
        let stage =
            cx.get::<Stage>(RowId::ONLY).ok_or("a player joined before any level was loaded")?;
        if cx.get::<Player>(player.into()).is_none() {
            // Players pass through one another, but should not start in one another's heads.
            let beside = [Vec3::ZERO, Vec3::X, Vec3::NEG_X][usize::from(player.0 % 3)]
                + Vec3::Z * f32::from(player.0 / 3 % 3);
            let position =
                stage.start + Quat::from_rotation_y(stage.start_yaw.to_radians()) * beside * 0.7;
            let mut row = Player {
                position,
                filters: stage.filters,
                absent: stage.absent,
                ..Player::default()
            };
            row.look(Turn::between(0.0, stage.start_yaw), Turn::of(stage.start_pitch));
            cx.put(player.into(), &row);
            cx.send(Joined { player });
        }
        Ok(())
    }

    fn double(&mut self, Double { player, row, .. }: &Double, cx: &mut Context) -> Handled {
        cx.put((*player).into(), row);
        Ok(())
    }

    fn steer(&mut self, &Steer { player, input }: &Steer, cx: &mut Context) -> Handled {
        let Some(mut row) = cx.get::<Player>(player.into()) else {
            // They have just joined, or a rewind has gone to before they did.
            cx.send_when_quiet(Arriving { player });
            return Ok(());
        };
        let action @ Action { keys, roll, .. } = input.into();
        let before = std::mem::replace(&mut row.held, keys);
        let pressed = keys.without(before);
        let game = Game::of(cx).clone();
        if game.world_played_by(cx.state(), player).is_some() {
            cx.put(player.into(), &row);
            cx.send_in(Phase::Physics, Walk::standing(player));
            return Ok(());
        }
        let intent = Intent { pressed, yaw_before: row.yaw, game: &game };
        row.aim(action, pressed);
        let reach =
            pressed.has(Key::Use).then(|| within_reach(&game, cx.state(), player, &row)).flatten();
        let glide = game
            .all::<Takeover>()
            .iter()
            .find_map(|takeover| (takeover.advance)(player, &mut row, intent, cx));
        cx.put(player.into(), &row);

        if let Some(reach) = reach {
            cx.send_in(Phase::Physics, reach.look(player));
        }
        let of_hands = |keys: Keys| keys.without(Keys::from_iter(Key::OF_FEET));
        if of_hands(keys) != of_hands(before) || roll != Turn(0) {
            cx.send_in(Phase::Act, HandInput { player, eye: row.eye(), held: keys, pressed, roll });
        }

        cx.send_in(
            Phase::Physics,
            Walk { player, heading: row.heading(), jump: pressed.has(Key::Jump), glide },
        );
        Ok(())
    }

    fn seen(&mut self, &Seen { look, blocked_by }: &Seen, cx: &mut Context) -> Handled {
        if blocked_by.is_none_or(|first| first == look.object) {
            cx.send_in(Phase::React, look.used());
        }
        Ok(())
    }

    fn launch(&mut self, &Launch { player, velocity }: &Launch, cx: &mut Context) -> Handled {
        cx.edit(player.into(), |row: &mut Player| {
            (row.drift, row.rise) = (velocity.with_y(0.0), velocity.y);
            (row.grounded, row.grace_ticks) = (false, 0);
        });
        Ok(())
    }

    fn teleport(
        &mut self,
        &Teleport { player, position, yaw, pitch }: &Teleport,
        cx: &mut Context,
    ) -> Handled {
        cx.edit(player.into(), |row: &mut Player| {
            row.set_walker(Walker { position, ..Walker::default() });
            (row.yaw, row.pitch, row.fallen) = (0.0, 0.0, false);
            row.look(Turn::between(0.0, yaw), Turn::of(pitch));
        });
        Ok(())
    }

    fn cross(&mut self, cross: &Cross, cx: &mut Context) -> Handled {
        cx.edit(cross.player.into(), |row: &mut Player| row.cross(cross));
        Ok(())
    }

    fn walked(&mut self, &Walked { player, walker, .. }: &Walked, cx: &mut Context) -> Handled {
        let Some(mut row) = cx.get::<Player>(player.into()) else { return Ok(()) };
        let bottom = cx.state().rows().cell(RowId::ONLY, Stage::bottom).unwrap_or(0.0);
        let fallen = walker.position.y < bottom - Stage::FALLEN_DEPTH;
        if fallen && !row.fallen {
            cx.note_moment("fell");
        }
        row.fallen = fallen;
        row.set_walker(walker);
        cx.put(player.into(), &row);

        let exit = registrar::tagged(cx.state(), Object::EXIT)
            .find(|(_, exit)| exit.is_active() && row.meets(exit) && row.touches(exit, 0.0));
        if let Some((exit, _)) = exit.filter(|_| !Stage::is_solved(cx.state())) {
            let grounds = [
                Object::works.of(exit),
                Object::position.of(exit),
                Player::position.of(player.into()),
            ];
            cx.because("contact", grounds, |cx| cx.send_in(Phase::React, Solve { exit }));
        }
        Ok(())
    }
}
