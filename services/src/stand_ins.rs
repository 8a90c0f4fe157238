//! Stand-ins: what a photo has in another object's place, and how placing one moves its original.
//!
//! Owns no table. It listens to the photos' [`Hook`]s, and sends [`Alter`] and [`Teleport`].

use glam::Vec3;
use tintype_kernel::{Context, Declaration, Handled, Service};

use crate::Pose;
use crate::photo::{Hook, Portrait, Stage, Subject};
use crate::physics::Walker;
use crate::player::Teleport;
use crate::registrar::{Alter, Alteration, Object};

#[derive(Default)]
pub(crate) struct StandIns;

impl Service for StandIns {
    const NAME: &'static str = "stand-ins";

    fn declare(service: &mut Declaration<Self>) {
        service.on(Self::hook);
    }
}

impl StandIns {
    fn hook(&mut self, hook: &Hook, cx: &mut Context) -> Handled {
        match hook.stage {
            Stage::CopyBeforeCut => {
                hook.subjects.iter().try_for_each(|subject| substitute(subject, cx))
            }
            Stage::CopyBeforeEnabled => {
                hook.subjects.iter().try_for_each(|subject| teleport(subject, cx))
            }
            _ => Ok(()),
        }
    }
}

fn substitute(subject: &Subject, cx: &mut Context) -> Handled {
    if let Some(stand_in) = subject.object.stand_in {
        let stand_in = cx.blobs().get::<Object>(stand_in)?;
        cx.send(subject.change(move |copy| {
            let &mut Object {
                original, parent, light, picture, start_velocity, start_spin, ..
            } = copy;
            let filters = crate::Filter::stack(&stand_in.filters, &copy.filters);
            *copy = Object {
                original,
                parent,
                light,
                picture,
                start_velocity,
                start_spin,
                filters,
                ..Object::clone(&stand_in).at(copy.pose())
            };
        }));
    }
    Ok(())
}

/// One that is cut too much to work, or whose original is gone, is placed like any other copy.
fn teleport(subject: &Subject, cx: &mut Context) -> Handled {
    let object = &subject.object;
    if !object.teleports {
        return Ok(());
    }
    let Pose { position, rotation } = object.pose();
    if let Some(Portrait { player }) = object.unpack(cx.blobs())?.filter(|_| object.works) {
        // They stand about the same middle, however the photo was turned.
        let half = Vec3::Y * Walker::HEIGHT / 2.0;
        cx.send(Teleport {
            player,
            position: object.pose().transform(half) - half,
            yaw: object.pose().yaw(),
            pitch: 0.0,
        });
    } else if let Some(original) =
        object.original.filter(|&id| object.works && cx.state().rows::<Object>().contains(id))
    {
        cx.send(Alter {
            ids: vec![original],
            alteration: Alteration::new(move |o| (o.position, o.rotation) = (position, rotation)),
        });
    } else {
        cx.send(subject.change(|copy| copy.teleports = false));
        return Ok(());
    }
    cx.send(subject.exclude());
    Ok(())
}
