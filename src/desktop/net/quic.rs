//! What both ends share: certificates, limits, framing, and the thread.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn::rustls::crypto::{self, CryptoProvider};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{ClientConfig, Connection, RecvStream, ServerConfig, TransportConfig};
use tokio::sync::oneshot;

use crate::failure::{Failure, Outcome};

/// After this long without a packet, the other end is taken to be gone.
pub(super) const SILENCE: Duration = Duration::from_secs(6);
/// The name in every host's certificate. It is the fingerprint that counts.
pub(super) const SERVER_NAME: &str = "tintype";
pub(super) const WRONG_FINGERPRINT: &str =
    "the host's certificate is not the one that the code names";

/// Why a connection was closed.
#[derive(Clone, Copy)]
pub(super) enum CloseReason {
    Done,
    Refused,
    Dropped,
}

pub(super) fn close(connection: &Connection, reason: CloseReason, why: &str) {
    connection.close((reason as u32).into(), why.as_bytes());
}

#[expect(
    deprecated,
    reason = "it has no post-quantum exchange, but the other provider is a far larger C build"
)]
fn provider() -> CryptoProvider {
    crypto::ring::default_provider()
}

fn transport(streams: u32) -> TransportConfig {
    let mut transport = TransportConfig::default();
    transport.max_idle_timeout(SILENCE.try_into().ok()).keep_alive_interval(Some(SILENCE / 6));
    transport.max_concurrent_bidi_streams(0u32.into()).max_concurrent_uni_streams(streams.into());
    transport
}

/// A new certificate's configuration, its fingerprint, and a new secret.
pub(super) fn server() -> Outcome<(ServerConfig, [u8; 32], [u8; 16])> {
    let identity =
        rcgen::generate_simple_self_signed([SERVER_NAME.into()]).map_err(Failure::trouble)?;
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    let mut config = ServerConfig::with_single_cert(vec![identity.cert.der().clone()], key.into())
        .map_err(Failure::trouble)?;
    let mut transport = transport(1);
    transport
        .receive_window(4096u32.into())
        .datagram_receive_buffer_size(Some(64 << 10))
        .send_window(4 << 20);
    config.transport_config(transport.into()).max_incoming(64).incoming_buffer_size(16 << 10);
    let mut secret = [0; 16];
    provider()
        .secure_random
        .fill(&mut secret)
        .map_err(|_| Failure::trouble("the system has no random numbers"))?;
    Ok((config, blake3::hash(identity.cert.der()).into(), secret))
}

pub(super) fn client(
    fingerprint: [u8; 32],
    tune: impl FnOnce(&mut TransportConfig),
) -> Result<ClientConfig, String> {
    let provider = Arc::new(provider());
    let tls = rustls::ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(|error| error.to_string())?;
    let tls = tls
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Pinned { fingerprint, provider }))
        .with_no_client_auth();
    let (mut config, mut transport) = (
        ClientConfig::new(Arc::new(
            QuicClientConfig::try_from(tls).map_err(|error| error.to_string())?,
        )),
        transport(2),
    );
    tune(&mut transport);
    config.transport_config(transport.into());
    Ok(config)
}

/// Trusts one certificate, and whoever proves to have its key.
#[derive(Debug)]
struct Pinned {
    fingerprint: [u8; 32],
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if blake3::hash(certificate) == self.fingerprint {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(rustls::Error::General(WRONG_FINGERPRINT.into()))
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::Error::General("QUIC has no TLS 1.2".into()))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}

/// `None` when the stream or its connection has ended. Memory is taken only as bytes arrive.
pub(super) async fn read_frame(
    stream: &mut RecvStream,
    limit_bytes: usize,
) -> Result<Option<Vec<u8>>, String> {
    let (mut length, mut bytes) = ([0; 4], Vec::new());
    if stream.read_exact(&mut length).await.is_err() {
        return Ok(None);
    }
    let length = u32::from_le_bytes(length) as usize;
    if length > limit_bytes {
        return Err(format!("a message has {length} bytes, and the limit is {limit_bytes}"));
    }
    while bytes.len() < length {
        let Ok(Some(chunk)) = stream.read_chunk(length - bytes.len(), true).await else {
            return Ok(None);
        };
        bytes.extend(chunk.bytes);
    }
    Ok(Some(bytes))
}

/// The network's thread. Dropping this tells its work to end, and waits for that.
pub(super) struct Worker {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub(super) fn start(
        work: impl AsyncFnOnce(oneshot::Receiver<()>) + Send + 'static,
    ) -> Outcome<Self> {
        let (stop, stopped) = oneshot::channel();
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .map_err(Failure::trouble)?;
        let thread = std::thread::Builder::new()
            .name("network".into())
            .spawn(move || runtime.block_on(work(stopped)));
        Ok(Self { stop: Some(stop), thread: Some(thread.map_err(Failure::trouble)?) })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.stop.take();
        self.thread.take().map(JoinHandle::join);
    }
}
