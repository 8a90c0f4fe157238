//! Two GGRS peers on loopback, with lag.

use std::collections::VecDeque;
use std::error::Error;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};

use ggrs::{Config, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder};

/// Holds each packet back until it has been polled so many times.
struct LaggingSocket {
    socket: UdpSocket,
    lag_polls: u64,
    polls: u64,
    held: VecDeque<(u64, SocketAddr, Vec<u8>)>,
}

impl NonBlockingSocket<SocketAddr> for LaggingSocket {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        let packet = postcard::to_stdvec(message).expect("a message is plain data");
        self.held.push_back((self.polls + self.lag_polls, *to, packet));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.polls += 1;
        while let Some((_, to, packet)) = self.held.pop_front_if(|(due, ..)| *due <= self.polls) {
            // GGRS sends again what is lost.
            _ = self.socket.send_to(&packet, to);
        }
        let (mut messages, mut packet) = (Vec::new(), [0; 4096]);
        while let Ok((length, from)) = self.socket.recv_from(&mut packet) {
            messages.extend(postcard::from_bytes(&packet[..length]).map(|message| (from, message)));
        }
        messages
    }
}

/// The first has player 0, and the second player 1. Their lags differ, and so do their rollbacks.
pub(crate) fn peers<C: Config<Address = SocketAddr>>(
    lag_polls: [u64; 2],
) -> Result<[P2PSession<C>; 2], Box<dyn Error>> {
    let [a, b] = [(); 2].map(|()| UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)));
    let (a, b) = (a?, b?);
    let addresses = [a.local_addr()?, b.local_addr()?];
    let start = |own: usize, socket: UdpSocket| -> Result<_, Box<dyn Error>> {
        socket.set_nonblocking(true)?;
        let socket =
            LaggingSocket { socket, lag_polls: lag_polls[own], polls: 0, held: VecDeque::new() };
        Ok(SessionBuilder::new()
            .add_player(PlayerType::Local, own)?
            .add_player(PlayerType::Remote(addresses[1 - own]), 1 - own)?
            .start_p2p_session(socket)?)
    };
    Ok([start(0, a)?, start(1, b)?])
}
