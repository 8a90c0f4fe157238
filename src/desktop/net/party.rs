//! The host's table: who has which seat, whose input enters which tick, and what each is sent.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use tintype_kernel::{BlobId, Blobs, Command, Input, Inputs, PlayerId, TableId, Text, Tick};
use tintype_replay::{Entry, Session};
use tintype_services::game::FIRST_PLAYER;
use tintype_services::net::wire::{HostMessage, Version};
use tintype_services::net::{self, MAX_PLAYERS, Meter, Sender, Update};
use tintype_services::{Action, Key, Keys, roster};
use tintype_tools::stderr;

use super::Code;
use super::host::{Guest, Listener};
use super::quic::{self, CloseReason};
use crate::failure::Outcome;
use crate::play::Company;
use crate::program;

/// A client that has been silent for this long gives up its seat to one of the same name.
const LAPSE: Duration = Duration::from_secs(1);
/// While a client's inputs are late its player stands still, so that its prediction holds. After this many
/// ticks they fall and ride again.
const PATIENCE_TICKS: u32 = 15;
/// With more inputs waiting, those that change no key are merged: while standing, and while walking.
const SLACK: [usize; 2] = [2, 12];

/// How to host.
pub(crate) struct Hosting {
    pub listen: SocketAddr,
    /// The host's own player, unless it is headless.
    pub name: Option<Text>,
    pub guests_rewind: bool,
}

struct PartyMember {
    name: Text,
    /// Whether the host made the name up.
    is_nameless: bool,
    client: Option<Client>,
}

struct Client {
    guest: Guest,
    confirmed: u32,
    held: Keys,
    starved_ticks: u32,
    /// Whether it has had this level's snapshot.
    has_started: bool,
    blobs: BTreeSet<BlobId>,
    bytes_by_table: BTreeMap<TableId, u64>,
}

pub(crate) struct Party {
    seats: BTreeMap<PlayerId, PartyMember>,
    /// Those who have asked for a name that is still in use, and since when.
    waiting: Vec<(Guest, Instant)>,
    commands: Vec<Command>,
    hosting: Hosting,
    sender: Option<Sender>,
    level: String,
    meter: Meter,
    /// Dropped last, as it waits for the clients' connections to end.
    listener: Listener,
}

impl Party {
    pub(crate) fn open(hosting: Hosting, meter: Meter) -> Outcome<Self> {
        let listener = Listener::open(hosting.listen, Version::of(program::game().schema()))?;
        let seats = hosting
            .name
            .iter()
            .map(|name| {
                (FIRST_PLAYER, PartyMember { name: name.clone(), is_nameless: false, client: None })
            })
            .collect();
        Ok(Self {
            seats,
            waiting: Vec::new(),
            commands: Vec::new(),
            hosting,
            sender: None,
            level: String::new(),
            meter,
            listener,
        })
    }

    pub(crate) fn code(&self) -> &Code {
        &self.listener.code
    }

    fn is_host(&self, player: PlayerId) -> bool {
        player == FIRST_PLAYER && !self.is_headless()
    }

    fn seat(&mut self, guest: Guest, since: Instant) {
        let is_free = |player: PlayerId, seat: &PartyMember| {
            !self.is_host(player)
                && seat.client.as_ref().is_none_or(|client| {
                    client.guest.inbox().heard.is_some_and(|heard| heard.elapsed() > LAPSE)
                })
        };
        let find = |wanted: &dyn Fn(PlayerId, &PartyMember) -> bool| {
            self.seats
                .iter()
                .find(|&(&player, seat)| wanted(player, seat))
                .map(|(&player, _)| player)
        };
        let unused = (0..MAX_PLAYERS).map(PlayerId).find(|player| !self.seats.contains_key(player));
        let player = match find(&|_, seat| seat.name == guest.name) {
            Some(player) if is_free(player, &self.seats[&player]) => Some(player),
            Some(_) if since.elapsed() < 2 * LAPSE => return self.waiting.push((guest, since)),
            Some(_) => {
                return quic::close(
                    &guest.connection,
                    CloseReason::Refused,
                    &format!("someone called {} is playing", guest.name),
                );
            }
            None => find(&|player, seat| {
                guest.name.is_empty() && seat.is_nameless && is_free(player, seat)
            })
            .or(unused)
            .or_else(|| find(&|player, seat| seat.client.is_none() && is_free(player, seat))),
        };
        let Some(player) = player else {
            return quic::close(
                &guest.connection,
                CloseReason::Refused,
                &format!("the game is full, with {MAX_PLAYERS} players"),
            );
        };
        let is_nameless = guest.name.is_empty();
        let name: Text =
            if is_nameless { format!("Player {}", player.0).into() } else { guest.name.clone() };
        stderr::tell(format_args!("{name} has joined as player {}", player.0));
        self.commands.push(roster::enrol(player, &name));
        let client = Client {
            guest,
            confirmed: 0,
            held: Keys::default(),
            starved_ticks: PATIENCE_TICKS,
            has_started: false,
            blobs: BTreeSet::new(),
            bytes_by_table: BTreeMap::new(),
        };
        if let Some(PartyMember { client: Some(old), .. }) =
            self.seats.insert(player, PartyMember { name, is_nameless, client: Some(client) })
        {
            quic::close(&old.guest.connection, CloseReason::Dropped, "its player has joined again");
        }
    }

    fn measure(&self, session: &Session, entry: &Entry) {
        let clients =
            self.seats.values().filter_map(|seat| Some((&seat.name, seat.client.as_ref()?)));
        for (name, Client { guest, bytes_by_table, .. }) in
            clients.filter(|_| entry.record.tick.0.is_multiple_of(Tick::RATE.into()))
        {
            self.meter.read(
                name,
                guest.connection.stats().udp_tx.bytes,
                Some(guest.connection.rtt().as_millis() as u32),
            );
            self.meter.read(&format!("{name}/blobs"), guest.blob_bytes(), None);
            for (table, &bytes) in bytes_by_table {
                self.meter.read(
                    &format!(
                        "{name}/{}",
                        session.timeline().schema().tables[usize::from(table.0)].path()
                    ),
                    bytes,
                    None,
                );
            }
        }
    }
}

impl Company for Party {
    fn is_headless(&self) -> bool {
        self.hosting.name.is_none()
    }

    fn is_deserted(&self) -> bool {
        self.is_headless()
            && !self.seats.is_empty()
            && self.seats.values().all(|seat| seat.client.is_none())
    }

    fn begin(&mut self, level: &str) {
        let present = self
            .seats
            .iter()
            .filter(|&(&player, seat)| seat.client.is_some() || self.is_host(player));
        self.commands = present.map(|(&player, seat)| roster::enrol(player, &seat.name)).collect();
        self.seats
            .values_mut()
            .flat_map(|seat| &mut seat.client)
            .for_each(|client| client.has_started = false);
        (self.sender, self.level) = (None, level.into());
    }

    fn gather(&mut self, mut inputs: Inputs) -> Inputs {
        for (&player, seat) in &mut self.seats {
            if seat
                .client
                .take_if(|client| client.guest.connection.close_reason().is_some())
                .is_some()
            {
                stderr::tell(format_args!("{} has left", seat.name));
                self.commands.push(roster::leave(player));
            }
        }
        self.waiting.extend(self.listener.arrivals.try_iter().map(|guest| (guest, Instant::now())));
        std::mem::take(&mut self.waiting)
            .into_iter()
            .for_each(|(guest, since)| self.seat(guest, since));

        let own = inputs.players.get(&FIRST_PLAYER).copied().filter(|_| !self.is_headless());
        let forbidden =
            if self.hosting.guests_rewind { Keys::default() } else { Key::Rewind.into() };
        let of_seat = |(&player, seat): (&PlayerId, &mut PartyMember)| {
            Some((player, seat.client.as_mut()?.next(forbidden)?))
        };
        inputs.players = self
            .seats
            .iter_mut()
            .filter_map(of_seat)
            .chain(own.map(|input| (FIRST_PLAYER, input)))
            .collect();
        inputs.commands.append(&mut self.commands);
        inputs
    }

    fn publish(&mut self, session: &Session, entry: &Entry) {
        let schema = session.timeline().schema();
        let sender = self.sender.get_or_insert_with(|| Sender::new(program::game(), schema, entry));
        let Some(update) = sender.follow(entry) else { return self.measure(session, entry) };
        for (&player, client) in
            self.seats.iter_mut().filter_map(|(player, seat)| Some((player, seat.client.as_mut()?)))
        {
            if std::mem::replace(&mut client.has_started, true) {
                client.send(&update, session.blobs());
            } else {
                client.guest.send(HostMessage::start(player, &self.level), Vec::new());
                client.send(&sender.snapshot(), session.blobs());
            }
        }
        self.measure(session, entry);
    }
}

impl Client {
    fn next(&mut self, forbidden: Keys) -> Option<Input> {
        let mut inbox = self.guest.inbox();
        let Some(mut action) = inbox.inputs.pop_front().map(Action::from) else {
            self.starved_ticks = self.starved_ticks.saturating_add(1);
            let (mut idle, is_gone) = (Action::default(), self.starved_ticks > PATIENCE_TICKS);
            // A late input must not break a rewind, or time would jerk forwards in the middle of it.
            let rewinds = !is_gone && self.held.without(forbidden).has(Key::Rewind);
            idle.keys = if rewinds {
                self.held
            } else {
                self.held.without(Keys::from_iter(Key::OF_FEET) | Key::Rewind)
            };
            return (is_gone || rewinds).then(|| idle.into());
        };
        let is_walking = action.keys.without(Keys::from_iter(Key::OF_FEET)) != action.keys;
        if inbox.inputs.len() > SLACK[usize::from(is_walking)]
            && action.keys == self.held
            && let Some(next) = inbox
                .inputs
                .pop_front_if(|next| Action::from(*next).keys == action.keys)
                .map(Action::from)
        {
            (action.yaw, action.pitch.0, action.roll) = (
                action.yaw.wrapping_add(next.yaw),
                action.pitch.0.saturating_add(next.pitch.0),
                action.roll.wrapping_add(next.roll),
            );
        }
        (self.confirmed, self.held, self.starved_ticks) =
            (inbox.received - inbox.inputs.len() as u32, action.keys, 0);
        action.keys = action.keys.without(forbidden);
        Some(action.into())
    }

    fn send(&mut self, update: &Update, blobs: &Blobs) {
        update.by_table.iter().for_each(|(&table, &bytes)| {
            *self.bytes_by_table.entry(table).or_default() += bytes as u64
        });
        match net::blobs_for(update, &mut self.blobs, blobs) {
            Ok(blobs) => self.guest.send(HostMessage::update(self.confirmed, &update.bytes), blobs),
            Err(error) => {
                quic::close(&self.guest.connection, CloseReason::Dropped, &error.to_string())
            }
        }
    }
}
