//! The host's sockets: who gets in, and the bounds that each client is held to.

use std::collections::VecDeque;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use quinn::{Connection, Endpoint, Incoming};
use tintype_kernel::{BlobId, Input, StoredBlob, Text};
use tintype_services::net::wire::{Batch, Hello, MAX_HELLO_BYTES, Version};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::Code;
use super::quic::{self, CloseReason, SILENCE, Worker};
use crate::failure::{Failure, Outcome};

/// Connections, with those that have yet to say hello.
const MAX_CONNECTIONS: usize = 40;
/// A client sends 60 datagrams a second. It may send four times that, and a burst of some seconds' worth.
const DATAGRAMS_PER_SECOND: f32 = 240.0;
const BURST: f32 = 600.0;
/// Inputs that wait for their tick.
const MAX_QUEUED_INPUTS: usize = 120;
/// What waits for a client, beyond its largest message.
const MAX_BACKLOG_BYTES: usize = 8 << 20;
/// How long a host that is ending waits for its last news to arrive.
const FAREWELL: Duration = Duration::from_secs(2);

/// A listening socket.
pub(super) struct Listener {
    pub code: Code,
    pub arrivals: Receiver<Guest>,
    _worker: Worker,
}

/// A client that has given the right secret. Dropping it ends the connection, after its last news.
pub(super) struct Guest {
    pub name: Text,
    pub connection: Connection,
    shared: Arc<Shared>,
    news: UnboundedSender<Vec<u8>>,
    blobs: UnboundedSender<(BlobId, StoredBlob)>,
    largest_bytes: usize,
}

#[derive(Default)]
struct Shared {
    inbox: Mutex<Inbox>,
    backlog_bytes: AtomicUsize,
    blob_bytes: AtomicU64,
}

#[derive(Default)]
pub(super) struct Inbox {
    pub inputs: VecDeque<Input>,
    /// How many the client had made, up to the last of those.
    pub received: u32,
    pub heard: Option<Instant>,
}

impl Guest {
    pub(super) fn inbox(&self) -> MutexGuard<'_, Inbox> {
        self.shared.inbox.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn blob_bytes(&self) -> u64 {
        self.shared.blob_bytes.load(Ordering::Relaxed)
    }

    pub(super) fn send(&mut self, news: Vec<u8>, blobs: Vec<(BlobId, StoredBlob)>) {
        self.largest_bytes = self.largest_bytes.max(news.len());
        if self.shared.backlog_bytes.fetch_add(news.len(), Ordering::Relaxed)
            > MAX_BACKLOG_BYTES + self.largest_bytes
        {
            return quic::close(&self.connection, CloseReason::Dropped, "it has stopped reading");
        }
        // If these fail the connection has ended, which its owner sees.
        _ = self.news.send(news);
        blobs.into_iter().for_each(|blob| _ = self.blobs.send(blob));
    }
}

impl Listener {
    pub(super) fn open(address: SocketAddr, version: Version) -> Outcome<Self> {
        let unusable =
            |error| Failure::trouble(format!("{address} cannot be listened on: {error}"));
        let (socket, (config, fingerprint, secret)) =
            (UdpSocket::bind(address).map_err(unusable)?, quic::server()?);
        let code = Code {
            address: socket.local_addr().map_err(unusable)?.to_string(),
            fingerprint,
            secret,
        };
        let (admitted, arrivals) = crossbeam_channel::bounded(MAX_CONNECTIONS);
        let worker = Worker::start(async move |mut stopped| {
            let endpoint = match Endpoint::new(
                Default::default(),
                Some(config),
                socket,
                Arc::new(quinn::TokioRuntime),
            ) {
                Ok(endpoint) => endpoint,
                Err(error) => {
                    return tintype_tools::stderr::tell(format_args!(
                        "error: nobody can join: {error}"
                    ));
                }
            };
            let mut clients = JoinSet::new();
            while let Some(incoming) = tokio::select! { incoming = endpoint.accept() => incoming, _ = &mut stopped => None }
            {
                while clients.try_join_next().is_some() {}
                match clients.len() < MAX_CONNECTIONS {
                    true => drop(clients.spawn(serve(incoming, version, secret, admitted.clone()))),
                    false => incoming.refuse(),
                }
            }
            _ = timeout(FAREWELL, clients.join_all()).await;
            endpoint.close((CloseReason::Done as u32).into(), b"the host has ended the game");
            _ = timeout(FAREWELL, endpoint.wait_idle()).await;
        })?;
        Ok(Self { code, arrivals, _worker: worker })
    }
}

async fn serve(incoming: Incoming, version: Version, secret: [u8; 16], admitted: Sender<Guest>) {
    let Ok(Ok(connection)) = timeout(SILENCE, incoming).await else { return };
    let name = match timeout(SILENCE, greet(&connection, version, secret))
        .await
        .unwrap_or(Err("it said no hello".into()))
    {
        Ok(name) => name,
        Err(reason) => return quic::close(&connection, CloseReason::Refused, &reason),
    };
    let ((news, unsent_news), (blobs, unsent_blobs), shared) =
        (mpsc::unbounded_channel(), mpsc::unbounded_channel(), Arc::<Shared>::default());
    _ = admitted.try_send(Guest {
        name,
        connection: connection.clone(),
        shared: shared.clone(),
        news,
        blobs,
        largest_bytes: 0,
    });
    let ended = tokio::select! {
        ended = listen(&connection, &shared) => ended,
        ended = speak(&connection, &shared, unsent_news, unsent_blobs) => ended,
    };
    match ended {
        Ok(()) => quic::close(&connection, CloseReason::Done, "the host has ended the game"),
        Err(reason) => {
            if connection.close_reason().is_none() {
                tintype_tools::stderr::tell(format_args!(
                    "{} is dropped: {reason}",
                    connection.remote_address()
                ));
                quic::close(&connection, CloseReason::Dropped, &reason);
            }
        }
    }
}

async fn greet(connection: &Connection, ours: Version, secret: [u8; 16]) -> Result<Text, String> {
    let mut stream = connection.accept_uni().await.map_err(|error| error.to_string())?;
    let bytes = stream.read_to_end(MAX_HELLO_BYTES).await.map_err(|_| "its hello is too long")?;
    let malformed = |cause| format!("its hello is malformed: {cause}");
    let theirs = Hello::version(&bytes).map_err(malformed)?;
    if theirs != ours {
        return Err(format!("the versions differ: the host has {ours}, and the client {theirs}"));
    }
    let hello = Hello::decode(&bytes).map_err(malformed)?;
    // Hashes compare in constant time.
    if blake3::hash(&hello.secret) == blake3::hash(&secret) {
        Ok(hello.name)
    } else {
        Err("the secret is wrong".into())
    }
}

async fn listen(connection: &Connection, shared: &Shared) -> Result<(), String> {
    let (mut allowance, mut then) = (BURST, Instant::now());
    loop {
        let datagram = tokio::select! {
            datagram = connection.read_datagram() => datagram.map_err(|error| error.to_string())?,
            Ok(_) = connection.accept_uni() => return Err("it has opened a second stream".into()),
        };
        let now = Instant::now();
        (allowance, then) =
            (BURST.min(allowance + (now - then).as_secs_f32() * DATAGRAMS_PER_SECOND) - 1.0, now);
        if allowance < 0.0 {
            return Err("it sends too often".into());
        }
        let Batch { first, inputs } =
            Batch::decode(&datagram).map_err(|cause| format!("a message is malformed: {cause}"))?;
        let mut inbox = shared.inbox.lock().unwrap_or_else(PoisonError::into_inner);
        let known = inbox.received.checked_sub(first).ok_or("it has skipped some inputs")? as usize;
        let new = inputs.get(known..).unwrap_or_default();
        inbox.inputs.extend(new);
        (inbox.received, inbox.heard) =
            (inbox.received.saturating_add(new.len() as u32), Some(now));
        if inbox.inputs.len() > MAX_QUEUED_INPUTS {
            return Err("it plays faster than time goes".into());
        }
    }
}

async fn speak(
    connection: &Connection,
    shared: &Shared,
    mut news: UnboundedReceiver<Vec<u8>>,
    mut blobs: UnboundedReceiver<(BlobId, StoredBlob)>,
) -> Result<(), String> {
    let open = async || {
        timeout(SILENCE, connection.open_uni())
            .await
            .ok()
            .and_then(Result::ok)
            .ok_or("it takes no streams")
    };
    let (mut for_news, mut for_blobs) = (open().await?, open().await?);
    _ = for_blobs.set_priority(-1);
    let tell = async {
        while let Some(bytes) = news.recv().await {
            write(&mut for_news, &bytes).await?;
            shared.backlog_bytes.fetch_sub(bytes.len(), Ordering::Relaxed);
        }
        _ = for_news.finish();
        _ = timeout(FAREWELL, for_news.stopped()).await;
        Ok(())
    };
    let deliver = async {
        while let Some((id, blob)) = blobs.recv().await {
            let bytes = [&id.0[..], &blob.to_bytes()].concat();
            write(&mut for_blobs, &bytes).await?;
            shared.blob_bytes.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        }
        Ok(())
    };
    tokio::try_join!(tell, deliver).map(drop)
}

/// A message may take any time, as long as each part of it gets through.
async fn write(stream: &mut quinn::SendStream, bytes: &[u8]) -> Result<(), String> {
    for part in [&(bytes.len() as u32).to_le_bytes()[..]].into_iter().chain(bytes.chunks(16 << 10))
    {
        timeout(SILENCE, stream.write_all(part))
            .await
            .map_err(|_| "it has stopped reading")?
            .map_err(|error| error.to_string())?;
    }
    Ok(())
}
