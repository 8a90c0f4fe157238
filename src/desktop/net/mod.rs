//! Co-op's transport: QUIC, on a thread of its own, so that the network never stalls a tick.
//!
//! A client opens one stream for its hello, and then sends its inputs as datagrams. The host opens two: one for
//! news, and one of lower priority for blobs. Each message on a stream has its length in four bytes before it.

mod client;
mod code;
mod host;
mod party;
mod quic;
#[cfg(test)]
mod tests;

pub(crate) use client::{ClientEvent, HostConnection};
pub(crate) use code::Code;
pub(crate) use party::{Hosting, Party};
