//! A client's connection, and the blobs that have come over it.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use quinn::{ClientConfig, Connection, ConnectionError, Endpoint};
use tintype_kernel::{BlobError, BlobId, BlobSource, Blobs};
use tintype_services::net::wire::{Batch, Hello, HostMessage, Version};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::Code;
use super::quic::{self, CloseReason, SERVER_NAME, WRONG_FINGERPRINT, Worker};
use crate::failure::{Failure, Outcome};
use crate::program;

/// The longest news, which is a snapshot, and the largest blob.
const MAX_NEWS_BYTES: usize = 128 << 20;
const MAX_BLOB_BYTES: usize = 1 << 30;
/// All the blobs of one visit.
const MAX_DEPOT_BYTES: usize = 3 << 30;

/// What a client's game is told.
pub(crate) enum ClientEvent {
    HostMessage(HostMessage),
    /// The host has ended the game.
    Farewell,
    /// The connection is over, for this reason.
    Lost(String),
}

#[derive(Default)]
struct BlobInbox(RwLock<BTreeMap<BlobId, Vec<u8>>>);

impl BlobSource for BlobInbox {
    fn fetch(&self, id: BlobId) -> Result<Vec<u8>, BlobError> {
        self.0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&id)
            .cloned()
            .ok_or(BlobError::Missing(id))
    }
}

/// A connection to a host. Dropping it leaves the game.
pub(crate) struct HostConnection {
    pub blobs: Blobs,
    blob_inbox: Arc<BlobInbox>,
    heard: mpsc::Receiver<ClientEvent>,
    /// What was heard before the game began.
    first: Option<ClientEvent>,
    batches: mpsc::Sender<Batch>,
    _worker: Worker,
}

impl HostConnection {
    /// Connects, and waits to be let in.
    pub(crate) fn open(code: &Code, name: &str) -> Outcome<Self> {
        let unreachable =
            |cause| Failure::trouble(format!("{} cannot be joined: {cause}", code.address));
        let addresses =
            code.address.to_socket_addrs().map_err(|error| unreachable(error.to_string()))?;
        let hello = Hello {
            version: Version::of(program::game().schema()),
            secret: code.secret,
            name: name.into(),
        };
        let config = quic::client(code.fingerprint, |_| {}).map_err(unreachable)?;
        let ((tell, mut heard), (batches, unsent), blob_inbox) =
            (mpsc::channel(64), mpsc::channel(64), Arc::<BlobInbox>::default());
        let filled = blob_inbox.clone();
        let worker = Worker::start(async move |stopped| {
            let (endpoint, connection) = match connect_to_any(addresses, config).await {
                Ok(connected) => connected,
                Err(cause) => return drop(tell.send(ClientEvent::Lost(cause)).await),
            };
            let visit = async {
                let cause = converse(&connection, &hello, &tell, unsent, &filled).await.err();
                _ = tell
                    .send(match cause.filter(|_| connection.close_reason().is_none()) {
                        Some(cause) => ClientEvent::Lost(format!(
                            "the host has sent what cannot be read: {cause}"
                        )),
                        None => ending(connection.closed().await),
                    })
                    .await;
            };
            tokio::select! { () = visit => {}, _ = stopped => {} }
            quic::close(&connection, CloseReason::Done, "it has left");
            _ = tokio::time::timeout(Duration::from_secs(1), endpoint.wait_idle()).await;
        })?;
        match heard.blocking_recv() {
            first @ Some(ClientEvent::HostMessage(_)) => Ok(Self {
                blobs: Blobs::backed_by(blob_inbox.clone()),
                blob_inbox,
                heard,
                first,
                batches,
                _worker: worker,
            }),
            Some(ClientEvent::Lost(cause)) => Err(unreachable(cause)),
            _ => Err(unreachable("the host has ended the game".into())),
        }
    }

    pub(crate) fn next(&mut self) -> Option<ClientEvent> {
        self.first.take().or_else(|| self.heard.try_recv().ok())
    }

    /// Whether a blob has come. The host sends what it needs before it.
    pub(crate) fn has(&self, id: BlobId) -> bool {
        self.blob_inbox.0.read().unwrap_or_else(PoisonError::into_inner).contains_key(&id)
    }

    pub(crate) fn send(&self, batch: Batch) {
        // The next one repeats it.
        _ = self.batches.try_send(batch);
    }
}

/// A name may stand for an IPv6 and an IPv4 address, of which the host has one. So all are tried at once.
pub(super) async fn connect_to_any(
    addresses: impl Iterator<Item = SocketAddr>,
    config: ClientConfig,
) -> Result<(Endpoint, Connection), String> {
    let mut attempts =
        JoinSet::from_iter(addresses.map(|address| connect(address, config.clone())));
    let mut causes = Vec::new();
    while let Some(attempt) = attempts.join_next().await {
        match attempt.unwrap_or_else(|error| Err(error.to_string())) {
            Ok(connected) => return Ok(connected),
            Err(cause) => causes.extend((!causes.contains(&cause)).then_some(cause)),
        }
    }
    Err(if causes.is_empty() { "it has no address".into() } else { causes.join("; ") })
}

pub(super) async fn connect(
    address: SocketAddr,
    config: ClientConfig,
) -> Result<(Endpoint, Connection), String> {
    let own = match address {
        _ if address.ip().is_loopback() => address.ip(),
        SocketAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        SocketAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let endpoint = Endpoint::client(SocketAddr::new(own, 0)).map_err(|error| error.to_string())?;
    match endpoint
        .connect_with(config, address, SERVER_NAME)
        .map_err(|error| error.to_string())?
        .await
    {
        Ok(connection) => Ok((endpoint, connection)),
        Err(ConnectionError::TimedOut) => Err("no host answers there".into()),
        Err(error) if error.to_string().contains(WRONG_FINGERPRINT) => {
            Err(format!("the fingerprint is wrong: {WRONG_FINGERPRINT}"))
        }
        Err(error) => Err(error.to_string()),
    }
}

fn ending(error: ConnectionError) -> ClientEvent {
    ClientEvent::Lost(match error {
        ConnectionError::ApplicationClosed(close) => {
            match (close.error_code.into_inner(), String::from_utf8_lossy(&close.reason)) {
                (code, _) if code == CloseReason::Done as u64 => return ClientEvent::Farewell,
                (code, reason) if code == CloseReason::Refused as u64 => {
                    format!("the host has refused: {reason}")
                }
                (_, reason) => format!("the host has dropped this client: {reason}"),
            }
        }
        ConnectionError::TimedOut => "the host has stopped answering".into(),
        other => format!("the host is gone: {other}"),
    })
}

/// Ends without an error when the host's news does.
async fn converse(
    connection: &Connection,
    hello: &Hello,
    tell: &mpsc::Sender<ClientEvent>,
    mut unsent: mpsc::Receiver<Batch>,
    blob_inbox: &BlobInbox,
) -> Result<(), String> {
    let failed = |error: &dyn std::error::Error| error.to_string();
    let mut greeting = connection.open_uni().await.map_err(|error| failed(&error))?;
    greeting.write_all(&hello.encode()).await.map_err(|error| failed(&error))?;
    _ = greeting.finish();
    let mut news = connection.accept_uni().await.map_err(|error| failed(&error))?;
    let listen = async {
        while let Some(bytes) = quic::read_frame(&mut news, MAX_NEWS_BYTES).await? {
            _ = tell
                .send(ClientEvent::HostMessage(
                    HostMessage::decode(&bytes).map_err(|error| failed(&error))?,
                ))
                .await;
        }
        Ok(())
    };
    let collect = async {
        let (mut blobs, mut total) =
            (connection.accept_uni().await.map_err(|error| failed(&error))?, 0);
        while let Some(bytes) =
            quic::read_frame(&mut blobs, MAX_BLOB_BYTES.min(MAX_DEPOT_BYTES - total)).await?
        {
            let (id, blob) = bytes.split_first_chunk().ok_or("a blob has no address")?;
            blob_inbox
                .0
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(BlobId(*id), blob.to_vec());
            total += bytes.len();
        }
        std::future::pending().await
    };
    let speak = async {
        while let Some(batch) = unsent.recv().await {
            _ = connection.send_datagram(batch.encode().into());
        }
        Ok(())
    };
    tokio::select! { ended = listen => ended, ended = collect => ended, ended = speak => ended }
}
