//! View cameras: what the player sees, as chains of nodes. `docs/cameras.md` is the reference.
//!
//! The world service `cues` owns `cues`, and receives [`StartView`], [`EndView`] and [`TuneView`]. The
//! local service `camera` follows that table with a [`Director`], and owns `views` and `view_nodes`. The
//! eye that aims rays and photos is the player's, whatever the view does.

mod blend;
mod cues;
mod director;
mod node;
mod nodes;
pub(crate) mod playbook;
mod rig;
mod rows;

use tintype_kernel::{Context, Declaration, Handled, Kind, Phase, PlayerInput, RowId, Service};

pub(crate) use cues::Cues;
pub use cues::{EndView, StartView, TuneView};
pub use director::{Director, FIRST_PERSON, FREE, Outlook, SNAP, THIRD_PERSON};
pub use node::{Catalog, Node, NodeType, Run, Shot, Target};
pub use playbook::Datum;
pub use rows::{AfterNode, Arguments, Cue, Viewing};

use crate::capture::Dial;
use crate::player::Player;
use crate::{Action, Key, Keys};

pub(crate) struct Cameras {
    director: Director,
    dial: Dial,
    held: Keys,
    third_person: bool,
}

impl Service for Cameras {
    const NAME: &'static str = "camera";
    const KIND: Kind = Kind::Local;

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Viewing>()
            .owns::<AfterNode>()
            .on(Self::input)
            .on_phase(Phase::View, Self::direct);
    }
}

impl Cameras {
    pub(crate) fn new(dial: Dial, catalog: Catalog) -> Self {
        Self { director: Director::new(catalog), dial, held: Keys::default(), third_person: false }
    }

    fn input(&mut self, input: &PlayerInput, _: &mut Context) -> Handled {
        if input.player == self.dial.turn(|settings| settings.player) {
            let keys = Action::from(input.input).keys;
            self.third_person ^=
                keys.without(std::mem::replace(&mut self.held, keys)).has(Key::View);
        }
        Ok(())
    }

    fn direct(&mut self, cx: &mut Context) -> Handled {
        let settings = self.dial.turn(|settings| *settings);
        let Some(eye) = cx.get::<Player>(settings.player.into()).map(|player| player.eye()) else {
            return Ok(());
        };
        let base = if self.third_person { THIRD_PERSON } else { FIRST_PERSON };
        let shot = self.director.tick(Outlook {
            aspect: settings.aspect,
            base,
            ..Outlook::new(cx.state(), cx.blobs(), settings.player)
        });
        let Director { stack, feeds, .. } = &self.director;
        if let Some((top, beneath)) = stack.split_last() {
            cx.put(
                Viewing::VIEWER,
                &Viewing {
                    beneath: beneath.to_vec(),
                    ..Viewing::new(top.clone(), shot, Some(eye))
                },
            );
        }
        feeds
            .iter()
            .for_each(|(id, view, shot)| cx.put(*id, &Viewing::new(view.clone(), *shot, None)));
        let is_gone =
            |id: &RowId| *id != Viewing::VIEWER && feeds.iter().all(|(fed, ..)| fed != id);
        Vec::from_iter(cx.state().rows::<Viewing>().cells().map(|(id, _)| id).filter(is_gone))
            .into_iter()
            .for_each(|id| cx.remove::<Viewing>(id));

        let traces = self.director.traces();
        for (trace, id) in traces.iter().zip(0..) {
            let Viewing { name, position, rotation, fov, .. } = Viewing::new(
                format!("{}/{}", trace.view, trace.node).into(),
                trace.shot,
                Some(eye),
            );
            cx.put(
                RowId(id),
                &AfterNode {
                    name,
                    position,
                    rotation,
                    fov,
                    lines: trace.gizmo.in_world.clone(),
                    marks: trace.gizmo.on_screen.clone(),
                },
            );
        }
        (traces.len() as u64..cx.state().rows::<AfterNode>().next_id().0)
            .for_each(|id| cx.remove::<AfterNode>(RowId(id)));
        Ok(())
    }
}
