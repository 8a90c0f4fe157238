//! Co-op, with real processes on loopback.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::workshop::{Running, Workshop, YARD, eventually, named};

/// The two halves of the built-in level `together`.
const HOLDER: &str = "walk to -3 -2\nwait until signals[far].on\nwalk to 0 -3\nwait until doors[gate].angle > 80\nwalk to 0 -14\nwait until solved";
const RUNNER: [&str; 2] = [
    "walk to 0 -3\n",
    "wait until doors[gate].angle > 80\nwalk to 0 -8\nwalk to 3 -8\nwait until players[0].position.z < -9\nwalk to 3 -12\nwait until solved",
];

pub(crate) struct Hosted {
    shop: Workshop,
    host: Running,
    pub code: String,
}

impl Hosted {
    pub(crate) fn start(shop: Workshop, arguments: &str) -> Self {
        let mut host = Running::start(
            shop.command(&format!("host {arguments} --headless -o host.ttr"))
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let code = BufReader::new(host.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { shop, host, code }
    }

    /// Starts a client, and waits until it is in the game.
    pub(crate) fn join(&self, code: &str, name: &str, script: &str) -> Running {
        self.shop.write(&format!("{name}.script"), script);
        let told = std::fs::File::create(self.shop.path(&format!("{name}.told"))).unwrap();
        let client = Running::start(
            self.shop
                .command(&format!("join {code} --name {name} --script {name}.script -o {name}.ttr"))
                .stdout(Stdio::null())
                .stderr(told),
        );
        eventually("a client to join", || self.told(name).contains("joined").then_some(()));
        client
    }

    fn told(&self, name: &str) -> String {
        self.shop.text(&format!("{name}.told"))
    }

    #[track_caller]
    pub(crate) fn succeeds(&self, name: &str, client: &mut Running) {
        assert_eq!(client.status(), Some(0), "{}", self.told(name));
    }

    /// Ends the host, whose recording must verify and have each client's hash at every tick that it saw.
    pub(crate) fn agrees_with(&mut self, names: &[&str]) -> Value {
        self.host.terminate();
        assert_eq!(self.host.status(), Some(0));
        self.shop.ends(0, "verify host.ttr");
        names.iter().for_each(|name| drop(self.shop.ends(0, &format!("diff host.ttr {name}.ttr"))));
        self.shop.json("dump host.ttr")
    }
}

/// Passes one client's packets on, 75 ms late each way, and loses one in twenty. It ends when this is dropped.
struct Relay(Arc<UdpSocket>);

impl Relay {
    fn before(code: &str, seed: u64) -> (Self, String) {
        let ((host, rest), socket) =
            (code.split_once('/').unwrap(), Arc::new(UdpSocket::bind("127.0.0.1:0").unwrap()));
        let (host, relay) = (host.parse::<SocketAddr>().unwrap(), Self(socket.clone()));
        socket.set_read_timeout(Some(Duration::from_millis(2))).unwrap();
        std::thread::spawn(move || {
            let (mut dice, mut held, mut client, mut buffer) =
                (fastrand::Rng::with_seed(seed), VecDeque::new(), host, [0; 2048]);
            while Arc::strong_count(&socket) > 1 {
                if let Ok((length, from)) = socket.recv_from(&mut buffer)
                    && dice.u8(..20) > 0
                {
                    client = if from == host { client } else { from };
                    held.push_back((
                        Instant::now() + Duration::from_millis(75),
                        buffer[..length].to_vec(),
                        if from == host { client } else { host },
                    ));
                }
                while let Some((_, packet, to)) =
                    held.pop_front_if(|(due, ..)| *due <= Instant::now())
                {
                    _ = socket.send_to(&packet, to);
                }
            }
        });
        let code = format!("{}/{rest}", relay.0.local_addr().unwrap());
        (relay, code)
    }
}

#[test]
fn two_clients_solve_a_level_that_needs_both() {
    let mut game = Hosted::start(Workshop::new(), "together");
    let mut clients =
        [game.join(&game.code, "a", HOLDER), game.join(&game.code, "b", &RUNNER.concat())];
    ["a", "b"].into_iter().zip(&mut clients).for_each(|(name, client)| game.succeeds(name, client));
    let end = game.agrees_with(&["a", "b"]);
    assert_eq!(end["tables"]["level"][0]["solved"], true);
    assert!(named(&end, "traffic", "a/players")["bytes"].as_u64() > Some(1000));
    game.shop.ends(2, "verify a.ttr").tells(&["what a client saw"]);
    // A client needs no copy of the level, and nor does its recording.
    game.shop.ends(0, "shot b.ttr --size 64x36 -o b.png");
    game.shop.ends(0, "run together --solution -o alone.ttr");
    game.shop.ends(1, "diff alone.ttr a.ttr");
}

#[test]
fn so_they_do_with_delay_and_loss_and_with_one_killed_and_back() {
    let mut game = Hosted::start(Workshop::new(), "together");
    let relays = [1, 2, 3].map(|seed| Relay::before(&game.code, seed));
    let mut a = game.join(&relays[0].1, "a", HOLDER);
    let b = game.join(&relays[1].1, "b", &format!("{}wait 9999", RUNNER[0]));
    eventually("the runner", || {
        (game
            .shop
            .command("find host.ttr 'players[1].position.z < -2.9'")
            .output()
            .unwrap()
            .status
            .success())
        .then_some(())
    });
    drop(b);
    let mut b = game.join(
        &relays[2].1,
        "b",
        &format!("expect players[1].position.z < -2.5\n{}", RUNNER[1]),
    );
    game.succeeds("a", &mut a);
    game.succeeds("b", &mut b);
    let end = game.agrees_with(&["a", "b"]);
    assert_eq!(
        (end["tables"]["players"].as_array().unwrap().len(), &end["tables"]["level"][0]["solved"]),
        (2, &true.into())
    );
}

#[test]
fn a_rewind_is_shared_and_a_latecomer_stays_unless_the_host_keeps_it_to_itself() {
    let mut game = Hosted::start(Workshop::new().with("level.toml", YARD), "level.toml");
    let mut a = game.join(&game.code, "a", "walk left 30\nwait until steps[0].rewinding\nexpect steps[0].asker == 1\nwait until players[1].position.z > 0.5\nexpect count(players) == 2\nexpect players[0].position.x == 0");
    eventually("the walk", || {
        game.shop
            .command("find host.ttr 'players[0].position.x < -1.5'")
            .output()
            .unwrap()
            .status
            .success()
            .then_some(())
    });
    let mut b = game.join(&game.code, "b", "hold rewind\nwait 30\nwait until steps[0].world_tick == 0\nwait 120\nrelease rewind\nwalk back 15\nexpect players[1].position.z > 0.5");
    game.succeeds("a", &mut a);
    game.succeeds("b", &mut b);
    game.agrees_with(&["a", "b"]);

    let mut game =
        Hosted::start(Workshop::new().with("level.toml", YARD), "level.toml --own-rewind");
    game.succeeds("a", &mut game.join(&game.code, "a", "input rewind ticks=20"));
    game.agrees_with(&["a"]);
    assert_eq!(game.shop.json("info host.ttr")["rewinds"], 0);
}

#[test]
fn a_wrong_code_is_refused_and_a_client_outlives_its_host() {
    let mut game = Hosted::start(Workshop::new().with("s.script", "wait 1"), "together");
    let [address, fingerprint, secret] = Vec::from_iter(game.code.split('/'))[..] else {
        panic!("{}", game.code)
    };
    for (code, reason) in [
        (format!("{address}/{fingerprint}/{}", "A".repeat(22)), "the secret is wrong"),
        (format!("{address}/{}/{secret}", "A".repeat(43)), "the fingerprint is wrong"),
        (format!("{address}/{fingerprint}"), "ADDRESS/FINGERPRINT/SECRET"),
    ] {
        game.shop.ends(2, &format!("join {code} --script s.script")).tells(&[reason]);
    }
    let mut a = game.join(&game.code, "a", "wait 9999");
    game.shop
        .ends(2, &format!("join {} --name a --script s.script", game.code))
        .tells(&["someone called a is playing"]);
    game.host.0.kill().unwrap();
    assert_eq!(a.status(), Some(2));
    assert!(game.told("a").contains("the host has stopped answering"), "{}", game.told("a"));
    assert_eq!(game.shop.json("info a.ttr")["complete"], true);
}
