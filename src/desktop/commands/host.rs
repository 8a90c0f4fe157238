use std::net::SocketAddr;

use clap::Args;
use tintype_kernel::Tick;
use tintype_tools::output;
use tintype_tools::stderr;

use super::Play;
use crate::desktop::arguments;
use crate::desktop::net::{Code, Hosting, Party};
use crate::desktop::window::{Display, Played};
use crate::failure::{Outcome, Status};
use crate::play::PlayOptions;

#[derive(Args)]
pub(crate) struct Host {
    #[command(flatten)]
    play: Play,
    /// Open no window, and have no player of its own
    #[arg(long, conflicts_with_all = ["scripted", "name"])]
    headless: bool,
    /// The address and UDP port to listen on; port 0 is any that is free
    #[arg(long, value_name = "IP:PORT", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    /// The address to put in the join code, if others reach this machine by another
    #[arg(long, value_name = "HOST:PORT")]
    address: Option<String>,
    /// What the others see over your head [default: Host]
    #[arg(long, value_parser = arguments::name)]
    name: Option<String>,
    /// Let nobody else rewind
    #[arg(long)]
    own_rewind: bool,
    /// End after this session tick
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
}

impl Host {
    pub(crate) fn run(self) -> Outcome<Status> {
        let mut options = self.play.options()?;
        let display = (!self.headless).then(|| Display::require("`--headless`")).transpose()?;
        let name = (!self.headless).then(|| self.name.as_deref().unwrap_or("Host").into());
        let party = Party::open(
            Hosting { listen: self.listen, name, guests_rewind: !self.own_rewind },
            options.machine.meter.clone(),
        )?;
        if self.listen.ip().is_unspecified() && self.address.is_none() {
            stderr::tell(format_args!(
                "warning: nobody can reach {}; give --address, or put this machine's address in the code",
                self.listen.ip()
            ));
        }
        stderr::tell("Others join with `tintype join CODE`. The code is:");
        output::say(Code {
            address: self.address.unwrap_or(party.code().address.clone()),
            ..party.code().clone()
        })?;
        let profile = (!self.headless).then(|| options.profile());
        if let Some(profile) = &profile {
            options = options.found_by(profile)?;
        }
        let game = Played::Own(
            PlayOptions {
                party: Some(Box::new(party)),
                last_tick: self.ticks.map(Tick),
                ..options
            }
            .into(),
        );
        match display.zip(profile) {
            Some((display, profile)) => display.play(game, profile),
            None => game.run_headless(),
        }
    }
}
