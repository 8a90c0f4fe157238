//! The world's side of cameras: what the level has asked for, which rewinds and replicates.

use tintype_kernel::{
    Command, Context, Declaration, Handled, Message, Phase, RowId, Service, Text, WorldTick,
};

use super::playbook::{KnownViews, Playbook, Term};
use super::{Arguments, Cue};
use crate::commands::LOAD;
use crate::conditions::Conditions;
use crate::object::Level;
use crate::player::Player;
use crate::{Game, Keys};

/// Starts a view, which goes on top of the stack, or a modifier, an action or a patch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartView {
    /// Which.
    pub name: Text,
    /// For how long, in place of what its level says.
    pub ticks: Option<u32>,
    /// Values for its parameters.
    pub arguments: Arguments,
}

impl StartView {
    /// As its level has it.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ticks: None, arguments: Arguments::default() }
    }
}

/// Ends what a [`StartView`] has started.
#[derive(Clone, Debug)]
pub struct EndView {
    /// Which.
    pub name: Text,
}

/// Changes some of a view's or a patch's parameters, whether it has been started or not.
#[derive(Clone, Debug)]
pub struct TuneView {
    /// Which.
    pub name: Text,
    /// Their new values.
    pub arguments: Arguments,
}

impl Message for StartView {
    const NAME: &'static str = "start view";

    fn detail(&self) -> Option<String> {
        Some(self.name.to_string())
    }
}

impl Message for EndView {
    const NAME: &'static str = "end view";

    fn detail(&self) -> Option<String> {
        Some(self.name.to_string())
    }
}

impl Message for TuneView {
    const NAME: &'static str = "tune view";
}

#[derive(Default)]
pub(crate) struct Cues {
    conditions: Conditions,
}

impl Service for Cues {
    const NAME: &'static str = "cues";

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Cue>()
            .on(Self::load)
            .on(Self::start)
            .on(Self::end)
            .on(Self::tune)
            .on_phase(Phase::Act, Self::expire)
            .only_while::<Cue>();
    }
}

impl Cues {
    fn load(&mut self, command: &Command, cx: &mut Context) -> Handled {
        let Some(level) = command.argument_of(LOAD) else { return Ok(()) };
        if let Some(playbook) = cx.blobs().get::<Level>(level)?.stage.playbook {
            let playbook = cx.blobs().get::<Playbook>(playbook)?;
            playbook
                .0
                .iter()
                .filter(|(_, entry)| entry.term.opening)
                .for_each(|(name, _)| cx.send(StartView::new(name)));
        }
        Ok(())
    }

    fn start(
        &mut self,
        StartView { name, ticks, arguments }: &StartView,
        cx: &mut Context,
    ) -> Handled {
        let Some(term) = KnownViews::in_world(Game::of(cx), cx.state(), cx.blobs())
            .get(name)
            .map(|entry| entry.term.clone())
        else {
            return Ok(());
        };
        let since = cx.world_tick();
        let order = cx
            .state()
            .rows::<Cue>()
            .cells()
            .map(|(_, cells)| Cue::order.read(cells) + 1)
            .max()
            .unwrap_or(0);
        let until = ticks.or(term.ticks).map(|ticks| WorldTick(since.0 + u64::from(ticks)));
        cx.put(
            RowId::of_name(name),
            &Cue { on: true, order, since, until, ..tuned(name, arguments, cx) },
        );
        Ok(())
    }

    fn end(&mut self, EndView { name }: &EndView, cx: &mut Context) -> Handled {
        end(RowId::of_name(name), cx);
        Ok(())
    }

    fn tune(&mut self, TuneView { name, arguments }: &TuneView, cx: &mut Context) -> Handled {
        cx.put(RowId::of_name(name), &tuned(name, arguments, cx));
        Ok(())
    }

    fn expire(&mut self, cx: &mut Context) -> Handled {
        for (id, cue) in Vec::from_iter(cx.state().rows::<Cue>().iter().filter(|(_, cue)| cue.on)) {
            let Term { until, skippable, .. } =
                KnownViews::in_world(Game::of(cx), cx.state(), cx.blobs())
                    .get(&cue.name)
                    .map(|entry| entry.term.clone())
                    .unwrap_or_default();
            if cue.until.is_some_and(|until| until <= cx.world_tick())
                || until.is_some_and(|condition| self.conditions.holds(&condition, cx.state()))
                || skippable
                    && cx
                        .state()
                        .rows::<Player>()
                        .iter()
                        .any(|(_, player)| player.held != Keys::default())
            {
                end(id, cx);
            }
        }
        Ok(())
    }
}

fn tuned(name: &Text, arguments: &Arguments, cx: &Context) -> Cue {
    let mut cue =
        cx.get(RowId::of_name(name)).unwrap_or(Cue { name: name.clone(), ..Cue::default() });
    cue.arguments.0.extend(arguments.0.clone());
    cue
}

/// Arguments stay, so that a view that is fading out keeps its look.
fn end(id: RowId, cx: &mut Context) {
    match cx.get::<Cue>(id).filter(|cue| !cue.arguments.is_empty()) {
        Some(cue) => cx.put(id, &Cue { on: false, until: None, ..cue }),
        None => cx.remove::<Cue>(id),
    }
}
