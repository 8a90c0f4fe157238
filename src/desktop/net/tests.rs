//! Clients that break the rules, against a host's door on loopback.

use std::time::Duration;

use quinn::{Connection, ConnectionError, Endpoint};
use tintype_kernel::Input;
use tintype_services::net::wire::{Batch, Hello, Version};

use super::host::Listener;
use super::{client, quic};

const VERSION: Version = Version { protocol: 1, simulation: 2, tables: 3 };

fn hello(listener: &Listener) -> Hello {
    Hello { version: VERSION, secret: listener.code.secret, name: "a".into() }
}

async fn greet(listener: &Listener, hello: &[u8]) -> (Endpoint, Connection) {
    let config = quic::client(listener.code.fingerprint, |transport| {
        _ = transport.stream_receive_window(1024u32.into())
    })
    .unwrap();
    let (endpoint, connection) =
        client::connect(listener.code.address.parse().unwrap(), config).await.unwrap();
    let mut stream = connection.open_uni().await.unwrap();
    stream.write_all(hello).await.unwrap();
    _ = stream.finish();
    (endpoint, connection)
}

async fn reason(connection: &Connection) -> String {
    match tokio::time::timeout(Duration::from_secs(60), connection.closed()).await.unwrap() {
        ConnectionError::ApplicationClosed(close) => {
            String::from_utf8(close.reason.into()).unwrap()
        }
        other => panic!("{other}"),
    }
}

async fn arrival(listener: &Listener) -> super::host::Guest {
    let wait = async {
        loop {
            match listener.arrivals.try_recv() {
                Ok(guest) => return guest,
                Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(60), wait).await.unwrap()
}

fn listener() -> Listener {
    Listener::open("127.0.0.1:0".parse().unwrap(), VERSION)
        .map_err(|failure| failure.to_string())
        .unwrap()
}

#[tokio::test]
async fn a_bad_hello_is_refused_with_the_reason() {
    let listener = listener();
    for (bytes, expected) in [
        (
            Hello { version: Version { protocol: 9, ..VERSION }, ..hello(&listener) }.encode(),
            "the versions differ: the host has protocol 1",
        ),
        (Hello { secret: [0; 16], ..hello(&listener) }.encode(), "the secret is wrong"),
        (Hello { name: "\x1b[2J".into(), ..hello(&listener) }.encode(), "control character"),
        (vec![1; 2000], "too long"),
        (vec![1], "malformed"),
    ] {
        let (_endpoint, connection) = greet(&listener, &bytes).await;
        let reason = reason(&connection).await;
        assert!(reason.contains(expected), "{reason}");
    }
    assert!(listener.arrivals.is_empty());
}

#[tokio::test]
async fn a_client_that_breaks_a_bound_is_dropped_alone() {
    let listener = listener();
    let (_endpoint, bystander) = greet(&listener, &hello(&listener).encode()).await;
    let _seat = arrival(&listener).await;
    let batch = |first, count| Batch { first, inputs: vec![Input::default(); count] }.encode();
    for (datagrams, expected) in [
        (vec![vec![0xff; 40]], "malformed"),
        (vec![batch(0, 49)], "too many inputs"),
        (vec![batch(0, 48), batch(48, 48), batch(96, 48)], "faster than time"),
        (vec![batch(0, 0); 50_000], "too often"),
        (Vec::new(), "stopped reading"),
    ] {
        let (_endpoint, connection) = greet(&listener, &hello(&listener).encode()).await;
        let mut guest = arrival(&listener).await;
        if datagrams.is_empty() {
            guest.send(vec![0; 1 << 16], Vec::new());
        }
        for datagram in datagrams {
            _ = connection.send_datagram(datagram.into());
            tokio::task::yield_now().await;
        }
        let reason = reason(&connection).await;
        assert!(reason.contains(expected), "{reason}");
    }
    assert!(bystander.close_reason().is_none());
}

#[tokio::test]
async fn a_name_whose_first_address_is_silent_is_joined_by_its_second() {
    let (listener, silent) = (listener(), std::net::UdpSocket::bind("127.0.0.1:0").unwrap());
    let live = listener.code.address.parse().unwrap();
    let config = quic::client(listener.code.fingerprint, |_| {}).unwrap();
    let addresses = [silent.local_addr().unwrap(), live].into_iter();
    let (_endpoint, connection) = client::connect_to_any(addresses, config).await.unwrap();
    assert_eq!(connection.remote_address(), live);
}
