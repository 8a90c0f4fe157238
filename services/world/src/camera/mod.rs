//! View cameras: what the player sees, as chains of nodes. `docs/cameras.md` is the reference.
//!
//! The world service `cues` owns `cues`, and receives [`StartView`], [`EndView`] and [`TuneView`]. The
//! local service `camera` follows that table with a [`Director`], and owns `views` and `view_nodes`. The
//! eye that aims rays and photos is the player's, whatever the view does.

mod blend;
mod cues;
mod director;
mod keys;
mod node;
mod nodes;
mod outlook;
mod playbook;
mod rig;
mod rows;

use tintype_kernel::{Context, Declaration, Handled, Kind, Phase, PlayerInput, RowId, Service};

use crate::level::LevelStep;
use crate::player::Player;
use crate::viewer::Settings;
use crate::{Action, Game, GameBuilder, Key, Keys, Mechanic};

pub use cues::{EndView, StartView, TuneView};
pub use director::{Director, Feeds, SNAP};
pub use keys::require_view;
pub use node::{Catalog, Node, NodeType, Run, Shot, Target};
pub use outlook::Outlook;
pub use playbook::BuiltInViews;
pub use rows::{AfterNode, Cue, Viewing};
pub use tintype_level::Datum;

pub use crate::rules::Arguments;

/// The view from the player's eye.
pub const FIRST_PERSON: &str = "first-person";
/// The view from behind them.
pub const THIRD_PERSON: &str = "third-person";
/// The view that flies by the keys.
pub const FREE: &str = "free";

/// View cameras, their keys in levels, and the actions `view`, `end_view` and `tune`.
pub struct Views;

impl Mechanic for Views {
    const NAME: &'static str = "views";

    fn build(&self, game: &mut GameBuilder) {
        game.outer_service(|kernel, _| kernel.service(cues::Cues::default));
        game.outer_service(|kernel, game| {
            let game = game.clone();
            kernel.service(move || Cameras::new(&game))
        });
        game.add(BuiltInViews::parse(include_str!("built_in.toml")))
            .add(LevelStep::Start(keys::read));
        keys::add_verbs(game);
    }
}

struct Cameras {
    director: Director,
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
    fn new(game: &Game) -> Self {
        Self { director: Director::new(game), held: Keys::default(), third_person: false }
    }

    fn input(&mut self, input: &PlayerInput, cx: &mut Context) -> Handled {
        if input.player == Settings::of(Game::of(cx)).player {
            let keys = Action::from(input.input).keys;
            self.third_person ^=
                keys.without(std::mem::replace(&mut self.held, keys)).has(Key::View);
        }
        Ok(())
    }

    fn direct(&mut self, cx: &mut Context) -> Handled {
        let settings = Settings::of(Game::of(cx));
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
            let Viewing { name, position, rotation, fov, .. } =
                Viewing::new(trace.name.clone(), trace.shot, Some(eye));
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
