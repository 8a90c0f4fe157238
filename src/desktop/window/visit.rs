//! A client's thread: it follows the host's tables, and simulates nothing but its own walk.

use std::path::PathBuf;

use tintype_kernel::{Input, Inputs, PlayerId};
use tintype_replay::{Pace, Recorder, Session, SessionOptions};
use tintype_services::Action;
use tintype_services::game::{self, Machine};
use tintype_services::net::wire::HostMessage;
use tintype_services::net::{Presenter, Replica};
use tintype_services::script::Driver;
use tintype_services::surface::Past;
use tintype_tools::output;
use tintype_tools::stderr;

use crate::desktop::net::{ClientEvent, HostConnection};
use crate::failure::{Failure, Outcome};
use crate::platform;
use crate::play::link::{Feed, View};
use crate::play::motions::Backlog;
use crate::play::settling::Settling;
use crate::program;
use crate::simulation;

/// A game that somebody else hosts.
pub(crate) struct Visit {
    pub connection: HostConnection,
    pub driver: Option<Driver>,
    /// Where the first level is recorded. Later ones go beside it.
    pub output: Option<PathBuf>,
    pub machine: Machine,
    /// Whether a window stays open to say that the host is gone.
    pub lingers: bool,
}

/// One level of it.
struct VisitedLevel {
    player: PlayerId,
    session: Session,
    replica: Replica,
    presenter: Presenter,
    /// How many inputs the replica has had; `None` until the snapshot has come.
    confirmed: Option<u32>,
    path: Option<PathBuf>,
}

impl Visit {
    pub(super) async fn run(mut self, mut feed: Feed) -> Outcome<()> {
        let (mut stay, mut view) = (None, None);
        let outcome = self.follow(&mut feed, &mut stay, &mut view).await;
        stay.map_or(Ok(()), |stay| stay.finish(outcome.is_ok() && !feed.is_interrupted()))?;
        let Self { connection, lingers, .. } = self;
        drop(connection);
        if let Some(view) = view.filter(|_| lingers) {
            let notice = outcome.as_ref().map_or_else(
                |failure| format!("The game is over: {failure}."),
                |()| "The host has ended the game.".into(),
            );
            let view = View { notice: Some(notice), looked: None, ..view };
            while feed.show(&view).await.is_some() {}
        }
        outcome
    }

    async fn follow(
        &mut self,
        feed: &mut Feed,
        stay: &mut Option<VisitedLevel>,
        view: &mut Option<View>,
    ) -> Outcome<()> {
        let (mut backlog, mut settling) = (Backlog::default(), Settling::default());
        while let Some(motions) = match view {
            Some(view) => feed.show(view).await,
            None => feed.wait().await,
        } {
            motions.into_iter().for_each(|motion| backlog.push(motion));
            let mut is_over = false;
            while let Some(heard) = self.connection.next() {
                match (heard, &mut *stay) {
                    (ClientEvent::HostMessage(HostMessage::Start { player, level }), _) => {
                        *stay = Some(self.start(player, &level, stay.take())?)
                    }
                    (
                        ClientEvent::HostMessage(HostMessage::Update { confirmed, delta }),
                        Some(stay),
                    ) => {
                        stay.replica.apply(&delta).map_err(|cause| {
                            Failure::trouble(format!(
                                "the host has sent what cannot be read: {cause}"
                            ))
                        })?;
                        stay.confirmed = Some(confirmed);
                    }
                    (ClientEvent::Lost(cause), _) => return Err(Failure::trouble(cause)),
                    _ => is_over = true,
                }
            }
            if let Some(stay) = stay.as_mut().filter(|stay| stay.confirmed.is_some()) {
                stay.presenter.receive(
                    stay.replica.state(),
                    stay.confirmed.unwrap_or(0),
                    &self.connection.blobs,
                    |id| self.connection.has(id),
                );
                let input = self.input(stay, |player| match view {
                    Some(view) => settling.amend(backlog.action(), player, &view.state),
                    None => backlog.action(),
                })?;
                input.into_iter().for_each(|input| stay.presenter.play(input));
                self.connection.send(stay.presenter.batch());
                let inputs = input.map(|input| Inputs::of(stay.player, input)).unwrap_or_default();
                let entry =
                    stay.session.mirror(inputs, stay.replica.tick(), stay.replica.state()).await?;

                let shown = stay.presenter.present(&entry.state);
                let view =
                    view.get_or_insert_with(|| View::still(shown.clone(), &self.connection.blobs));
                view.past =
                    Past::gather(stay.session.timeline(), entry.record.tick, &shown, |earlier| {
                        earlier
                    });
                (view.previous, view.at, view.player) =
                    (std::mem::replace(&mut view.state, shown), feed.due, stay.player);
                view.looked = self.driver.is_none().then_some(backlog.used);
                view.notice = (!stay.presenter.has_room()).then(|| "Waiting for the host…".into());
                if self.driver.as_ref().is_some_and(Driver::is_over) && stay.presenter.is_settled()
                {
                    break;
                }
            }
            if is_over {
                return match self.driver {
                    Some(_) => {
                        Err(Failure::trouble("the host has ended the game before the script did"))
                    }
                    None => Ok(()),
                };
            }
        }
        self.lingers = false;
        Ok(())
    }

    fn input(
        &mut self,
        stay: &mut VisitedLevel,
        played: impl FnOnce(PlayerId) -> Action,
    ) -> Outcome<Option<Input>> {
        let VisitedLevel { session, presenter, player, .. } = stay;
        match &mut self.driver {
            _ if !presenter.has_room() => Ok(None),
            Some(_)
                if presenter.awaits_effects()
                    || session.timeline().lineage().latest().is_none() =>
            {
                Ok(None)
            }
            Some(driver) => simulation::drive(driver, |driver| {
                driver.next_remote(session, &presenter.foreseen(), *player, presenter.is_settled())
            }),
            None => Ok(Some(played(*player).into())),
        }
    }

    fn start(
        &mut self,
        player: PlayerId,
        level: &str,
        earlier: Option<VisitedLevel>,
    ) -> Outcome<VisitedLevel> {
        self.machine.settings.edit(|settings| settings.player = player);
        let kernel =
            simulation::build(program::game().on(&self.machine).kernel(&self.connection.blobs));
        let (replica, path) = (
            Replica::new(program::game(), kernel.schema()),
            match (&self.output, &earlier) {
                (Some(first), Some(_)) => Some(platform::claim_recording(level, Some(first))?),
                (output, _) => output.clone(),
            },
        );
        let presenter = match earlier {
            Some(earlier) => {
                let presenter = earlier.presenter.for_level(replica.state().clone());
                earlier.finish(true).map(|()| presenter)?
            }
            None => Presenter::new(program::game(), player, replica.state().clone()),
        };
        let mut header = program::game().header(level);
        header.build = simulation::BUILD.into();
        let recorder = path
            .as_ref()
            .map(|path| Recorder::create(path, header, &kernel, Pace::RealTime))
            .transpose()?;
        stderr::tell(format_args!("joined {level} as player {}", player.0));
        Ok(VisitedLevel {
            player,
            session: Session::new(kernel, SessionOptions::default(), recorder),
            replica,
            presenter,
            confirmed: None,
            path,
        })
    }
}

impl VisitedLevel {
    fn finish(self, went_well: bool) -> Outcome<()> {
        let (state, tick) = (self.replica.state(), self.replica.tick());
        simulation::complete(self.session, went_well)?;
        self.path.iter().for_each(|path| stderr::tell(format_args!("recorded {}", path.display())));
        output::say(format_args!(
            "{} at the host's tick {tick} (hash {})",
            if game::is_solved(state) { "solved" } else { "not solved" },
            state.hash()
        ))?;
        Ok(())
    }
}
