//! Photography: cameras, the photos that players carry, and taking and placing them.
//!
//! Owns `cameras`, `photos`, `hands`, `films`, `copiers`, `prefabs` and `backdrops`. Receives the
//! `load` command, [`Joined`], [`HandInput`], [`Used`] and [`Unfold`]. To take or place, it has
//! geometry cut, announces each stage with a [`Hook`], takes in each [`Amend`], and has the pool
//! and the registrar change the world. Shots are dealt with one at a time, each on the world that
//! the last one left, and all within their tick.

mod exposure;
mod extensions;
mod fixed;
mod freezing;
mod gear;
mod hands;
mod hooks;
mod messages;
mod objects;
mod place;
mod print;
mod rows;
mod scenery;
mod shot;
mod take;
mod timers;

use std::collections::VecDeque;

use glam::Quat;
use tintype_kernel::{
    Blobs, Command, Context, Declaration, FieldSet, Handled, Message, Notice, Phase, PlayerId,
    RowId, Saved, Service, State, WorldTick,
};

use crate::geometry::{Frustum, Pieces};
use crate::player::{Double, HandInput, Joined, Used};
use crate::pool::Allotted;
use crate::registrar::{self, Object};
use crate::{Game, Key, Pose};
use place::{Place, Placer};
use shot::{Procedure, Shot};
use take::{Delivery, Take};

pub use exposure::{Exposure, batch};
pub use extensions::{Copying, Posing, Taking, Viewfinders};
pub use fixed::movable_within_reach;
pub use hooks::{Amend, Hook, Stage, Subject};
pub use messages::{Give, Taken};
pub use place::{Unfold, Unfolded};
pub(crate) use print::{CAMERAS, PRINTS, Print};
pub use rows::{Backdrop, Camera, Copier, Film, Filtering, Hands, Item, Mode, Photo, Prefab};
pub use rows::{Portrait, ScreenStill};
pub use scenery::{Scenery, as_it_stands, snapshot};

/// The mail has fallen quiet, so the first shot can take its next step.
struct Proceed;

impl Message for Proceed {
    const NAME: &'static str = "proceed";
}

#[derive(Default)]
pub(crate) struct Photography {
    /// This tick's shots. The first is under way. It is empty again before the tick ends.
    shots: VecDeque<Shot>,
    /// What has been picked up in this tick, which a second player must not get too.
    picked_up: Vec<(WorldTick, RowId)>,
}

impl Service for Photography {
    const NAME: &'static str = "photo";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Camera>().owns::<Photo>().owns::<Hands>();
        service.owns::<Film>().owns::<Copier>().owns::<Prefab>().owns::<Backdrop>();
        service.on(Self::load).on(Self::joined).on(Self::handles).on(Self::used).on(Self::unfold);
        service.on(Self::proceed).on(Self::pieces).on(Self::amend).on(Self::allotted);
        service.on(|_, give: &Give, cx| {
            hands::give(give, cx);
            Ok(())
        });
        service.on(|_, &Double { of, player, .. }, cx| {
            hands::copy(of, player, cx);
            Ok(())
        });
        let luggage: FieldSet = Object::luggage.only();
        service.watch(luggage, Self::objects_changed);
        service.on_phase(Phase::React, Self::react).only_while::<Camera>();
    }

    fn restore(&mut self, _: Option<&Saved>, _: &State, _: &Blobs) -> Handled {
        // A tick that broke down may have left some behind.
        *self = Self::default();
        Ok(())
    }
}

impl Photography {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        let cameras = CAMERAS.loaded_by(command, cx)?.unwrap_or_default();
        cameras.iter().zip(0..).for_each(|(camera, id)| cx.put(RowId(id), camera));
        for print in PRINTS.loaded_by(command, cx)?.unwrap_or_default() {
            let (set, name) = (cx.blobs().get::<Exposure>(print.set)?, print.name.clone());
            if print.whole {
                let frustum = Frustum { eye: print.eye, lens: print.camera.lens() };
                let light = set.lights.first().cloned().unwrap_or_default();
                let exposure =
                    cx.blobs().put(Exposure::fold(&frustum, set.contents.clone(), None, |_| {
                        light.clone()
                    }));
                cx.put(RowId::of_name(&name), &Prefab { name, exposure });
            } else {
                self.queue(
                    Take::new(
                        Scenery::Set(set),
                        print.eye,
                        print.camera.clone(),
                        Delivery::Prefab(name),
                    ),
                    cx,
                );
            }
        }
        Ok(())
    }

    fn joined(&mut self, &Joined { player }: &Joined, cx: &mut Context) -> Handled {
        let holds =
            cx.state().rows().cell(RowId::ONLY, registrar::Stage::holds).unwrap_or_default();
        let free = |name| {
            cx.state()
                .rows::<Camera>()
                .iter()
                .find(|(_, camera)| camera.holder.is_none() && camera.name == name)
        };
        let cameras = Vec::from_iter(holds.into_iter().filter_map(free).map(|(id, _)| id));
        cameras.iter().for_each(|&id| cx.set(id, Camera::holder, Some(player)));
        let item = if cameras.is_empty() { Item::Nothing } else { Item::Camera };
        cx.put(
            player.into(),
            &Hands { item, camera: cameras.first().copied(), ..Hands::default() },
        );
        Ok(())
    }

    fn handles(
        &mut self,
        &HandInput { player, eye, held, pressed, roll }: &HandInput,
        cx: &mut Context,
    ) -> Handled {
        let Some(mut hands) = cx.get::<Hands>(player.into()) else { return Ok(()) };
        if pressed != Default::default() {
            hands.notice = None;
        }
        if pressed.has(Key::NextItem) {
            hands.next_item(player, cx.state());
        }
        if pressed.has(Key::NextPhoto) {
            hands.next_photo(player, cx.state());
        }
        if pressed.has(Key::PreviousPhoto) {
            hands.previous_photo(player, cx.state());
        }
        hands.raised = held.has(Key::Raise)
            && (hands.raised || pressed.has(Key::Raise))
            && hands.item != Item::Nothing;
        let has_wheel = !Game::of(cx).claims(cx.state(), player).any(|claim| claim.wheel);
        if let (Item::Photo, Some(photo), true) = (hands.item, hands.photo, has_wheel) {
            cx.edit(photo, |photo: &mut Photo| photo.turn(roll));
        }
        cx.put(player.into(), &hands);

        if hands.raised && pressed.has(Key::Click) {
            self.click(player, eye, &hands, cx)?;
        } else if pressed.has(Key::Drop) && !Game::of(cx).is_claimed(cx.state(), player, Key::Drop)
        {
            hands::drop(player, eye, cx)?;
        }
        Ok(())
    }

    fn click(&mut self, player: PlayerId, eye: Pose, hands: &Hands, cx: &mut Context) -> Handled {
        if let (Item::Camera, Some(id)) = (hands.item, hands.camera) {
            if let Some(mut camera) = cx.get::<Camera>(id)
                && hands::use_film(player, id, cx)
            {
                camera.ignores.extend(
                    cx.state()
                        .rows()
                        .cell(player.into(), crate::player::Player::absent)
                        .unwrap_or_default(),
                );
                self.queue(Take::new(Scenery::World, eye, camera, Delivery::Hands(player)), cx);
            }
        } else if let Some((photo, row)) =
            hands.photo.and_then(|id| Some((id, cx.get::<Photo>(id)?)))
        {
            let eye = eye.compose(Pose {
                rotation: Quat::from_rotation_z(row.roll.to_radians()),
                ..Pose::default()
            });
            let exposure = cx.blobs().get::<Exposure>(row.exposure)?.unfolded(eye, &row.filters);
            self.queue(Place { placer: Placer::Player { player, photo }, eye, exposure }, cx);
        }
        Ok(())
    }

    fn used(&mut self, &Used { player, object, .. }: &Used, cx: &mut Context) -> Handled {
        let now = cx.world_tick();
        self.picked_up.retain(|&(when, _)| when == now);
        if !self.picked_up.contains(&(now, object)) && hands::apply(player, object, cx) {
            self.picked_up.push((now, object));
        }
        Ok(())
    }

    fn unfold(
        &mut self,
        &Unfold { ticket, frustum: Frustum { eye, lens }, exposure, cuts }: &Unfold,
        cx: &mut Context,
    ) -> Handled {
        let exposure =
            exposure.map(|id| cx.blobs().get::<Exposure>(id)).transpose()?.unwrap_or_default();
        let exposure = Exposure { lens, cuts, ..exposure.unfolded(eye, &[]) };
        self.queue(Place { placer: Placer::Service { ticket }, eye, exposure }, cx);
        Ok(())
    }

    fn react(&mut self, cx: &mut Context) -> Handled {
        fixed::lug(cx);
        timers::count_down(cx).into_iter().for_each(|take| self.queue(take, cx));
        Ok(())
    }

    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        for change in notice.iter() {
            if change.old.is_some_and(|old| old.luggage.is_some()) {
                gear::forget(change.id, cx);
            }
            change.new.map_or(Ok(()), |new| gear::unpack(change.id, &new, cx))?;
        }
        Ok(())
    }

    fn queue(&mut self, procedure: impl Procedure, cx: &mut Context) {
        if self.shots.is_empty() {
            cx.send_when_quiet(Proceed);
        }
        self.shots.push_back(Shot::new(procedure));
    }

    fn proceed(&mut self, _: &Proceed, cx: &mut Context) -> Handled {
        if let Some(shot) = self.shots.front_mut()
            && !shot.proceed(cx)?
        {
            self.shots.pop_front();
        }
        if !self.shots.is_empty() {
            cx.send_when_quiet(Proceed);
        }
        Ok(())
    }

    fn pieces(&mut self, pieces: &Pieces, _: &mut Context) -> Handled {
        if let Some(shot) = self.shots.front_mut().filter(|_| pieces.ticket == Self::NAME) {
            shot.take_cuts(&pieces.divisions);
        }
        Ok(())
    }

    fn amend(&mut self, amend: &Amend, cx: &mut Context) -> Handled {
        self.shots.front_mut().into_iter().for_each(|shot| shot.amend(amend, cx));
        Ok(())
    }

    fn allotted(&mut self, allotted: &Allotted, _: &mut Context) -> Handled {
        if let Some(shot) = self.shots.front_mut().filter(|_| allotted.ticket == Self::NAME) {
            shot.note_arrivals(allotted.objects.iter().map(|(id, _)| *id));
        }
        Ok(())
    }
}
