//! Photography: cameras, the photos that players carry, and taking and placing them.
//!
//! Owns `cameras`, `photos` and `hands`. Receives the `load` command, [`Joined`] and [`Handles`].
//! To take or place, it sends geometry a [`Cut`], and turns the [`Pieces`] into [`Reshape`],
//! [`Despawn`] and [`Spawn`]. Shots are dealt with one at a time, each on the world that the last
//! one left, and all within their tick.

mod exposure;
mod hands;
mod rows;
mod shot;

use std::collections::VecDeque;

use tintype_kernel::{
    Blobs, Command, Context, Declaration, Handled, Message, Phase, RowId, Saved, Service, State,
};

use crate::Key;
use crate::game::LOAD;
use crate::geometry::Pieces;
use crate::level::Level;
use crate::physics::{Look, Seen};
use crate::player::{Handles, Joined};
use crate::pool::Despawn;
use crate::registrar::{Object, Stage};
use crate::steps::{KeyMoment, Occasion};
#[cfg(doc)]
use crate::{geometry::Cut, pool::Spawn, registrar::Reshape};
use shot::Shot;

pub use exposure::Exposure;
pub use hands::within_reach;
pub use rows::{Camera, Hands, Item, Mode, Photo};

/// The mail has fallen quiet, so the world has settled and the next shot can start.
struct NextShot;

impl Message for NextShot {
    const NAME: &'static str = "next shot";
}

#[derive(Default)]
pub(crate) struct Photography {
    /// This tick's shots. The first is being cut. It is empty again before the tick ends.
    shots: VecDeque<Shot>,
}

impl Service for Photography {
    const NAME: &'static str = "photo";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Camera>().owns::<Photo>().owns::<Hands>();
        service.on(Self::load).on(Self::joined).on(Self::handles).on(Self::seen);
        service.on(Self::next_shot).on(Self::pieces);
    }

    fn restore(&mut self, _: Option<&Saved>, _: &State, _: &Blobs) -> Handled {
        // A tick that broke down may have left some behind.
        self.shots.clear();
        Ok(())
    }
}

impl Photography {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        if let Some(level) = command.argument_of(LOAD) {
            let level = cx.blobs().get::<Level>(level)?;
            level.cameras.iter().zip(0..).for_each(|(camera, id)| cx.put(RowId(id), camera));
            for print in &level.prints {
                self.queue(
                    Shot::Print { frustum: print.frustum, card: Box::new(print.card.clone()) },
                    cx,
                );
            }
        }
        Ok(())
    }

    fn joined(&mut self, &Joined { player }: &Joined, cx: &mut Context) -> Handled {
        let holds = cx.state().rows().cell(RowId::ONLY, Stage::holds).flatten();
        let wanted =
            |camera: &Camera| camera.holder.is_none() && Some(&camera.name) == holds.as_ref();
        let camera =
            cx.state().rows::<Camera>().iter().find(|(_, camera)| wanted(camera)).map(|(id, _)| id);
        camera.into_iter().for_each(|id| cx.set(id, Camera::holder, Some(player)));
        let item = if camera.is_some() { Item::Camera } else { Item::Nothing };
        cx.put(player.into(), &Hands { item, camera, ..Hands::default() });
        Ok(())
    }

    fn handles(
        &mut self,
        &Handles { player, eye, held, pressed, roll }: &Handles,
        cx: &mut Context,
    ) -> Handled {
        let Some(mut hands) = cx.get::<Hands>(player.into()) else { return Ok(()) };
        if pressed.has(Key::NextItem) {
            hands.next_item(player, cx.state());
        }
        if pressed.has(Key::NextPhoto) {
            hands.next_photo(player, cx.state());
        }
        hands.raised = held.has(Key::Raise)
            && (hands.raised || pressed.has(Key::Raise))
            && hands.item != Item::Nothing;
        if let (Item::Photo, Some(photo)) = (hands.item, hands.photo) {
            cx.edit(photo, |photo: &mut Photo| photo.turn(roll));
        }
        cx.put(player.into(), &hands);

        if hands.raised && pressed.has(Key::Click) {
            Shot::of(player, eye, &hands, cx)?.into_iter().for_each(|shot| self.queue(shot, cx));
        }
        if pressed.has(Key::Use)
            && let Some((object, card)) = within_reach(cx.state(), eye)
        {
            let to = eye.position.lerp(card.position, 0.95);
            cx.send_in(Phase::Physics, Look { player, object, from: eye.position, to });
        }
        Ok(())
    }

    fn seen(&mut self, &Seen { look, blocked_by }: &Seen, cx: &mut Context) -> Handled {
        // Two players may reach for one photo in the same tick. The first gets it.
        let taken = |card: &Object| {
            cx.state().rows::<Photo>().iter().any(|(_, photo)| photo.name == card.name)
        };
        let card = cx.get::<Object>(look.object).filter(|card| !taken(card));
        if let Some(Object { name, photo: Some(exposure), .. }) = card
            && blocked_by.is_none_or(|object| object == look.object)
        {
            hands::receive(look.player, name, exposure, cx);
            cx.send(Despawn { ids: vec![look.object] });
            cx.send(KeyMoment { occasion: Occasion::Pickup });
        }
        Ok(())
    }

    fn queue(&mut self, shot: Shot, cx: &mut Context) {
        if self.shots.is_empty() {
            cx.send_when_quiet(NextShot);
        }
        self.shots.push_back(shot);
    }

    fn next_shot(&mut self, _: &NextShot, cx: &mut Context) -> Handled {
        self.shots.front().into_iter().for_each(|shot| shot.begin(cx));
        Ok(())
    }

    fn pieces(&mut self, pieces: &Pieces, cx: &mut Context) -> Handled {
        if let Some(shot) = self.shots.pop_front_if(|_| pieces.ticket == Self::NAME) {
            shot.finish(&pieces.divisions, cx);
            if !self.shots.is_empty() {
                cx.send_when_quiet(NextShot);
            }
        }
        Ok(())
    }
}
