//! What comes out of a real sound server.

use std::f64::consts::TAU;
use std::process::Stdio;

use crate::desktop::Desktop;
use crate::workshop::{Running, Workshop, eventually};

const RATE: usize = 48_000;

/// E opens the door on the left, and walking on solves it.
const LEVEL: &str = "
door = [{ position = [-1.1, 0, 0.4], rotation = [90, 0, 0], size = [0.8, 2] }]
exit = [{ position = [0, 0, -3] }]
object = [{ box = [20, 1, 20], position = [0, -0.5, 0] }]";

/// A server with a null sink, and what records that.
struct Ear {
    _recorder: Running,
    _server: Running,
}

impl Ear {
    fn start(shop: &Workshop) -> Self {
        let socket = format!(
            "--load=module-native-protocol-unix auth-anonymous=1 socket={}",
            shop.path("sound").display()
        );
        let mut server = shop.tool("pulseaudio");
        server.args([
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "--load=module-null-sink rate=48000 format=float32le",
            &socket,
        ]);
        let server = Running::start(
            server
                .env("HOME", shop.path(""))
                .env("XDG_RUNTIME_DIR", shop.path(""))
                .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
                .stderr(Stdio::null()),
        );
        eventually("the sound server", || {
            shop.tool("pactl").arg("info").output().unwrap().status.success().then_some(())
        });
        let mut recorder = shop.tool("parec");
        recorder.args([
            "--device=null.monitor",
            "--format=float32le",
            "--rate=48000",
            "--latency-msec=50",
        ]);
        let recorder =
            Running::start(recorder.stdout(std::fs::File::create(shop.path("heard")).unwrap()));
        eventually("the game's stream", || {
            let streams = shop.tool("pactl").args(["list", "sink-inputs"]).output().unwrap().stdout;
            String::from_utf8_lossy(&streams).contains("Tintype").then_some(())
        });
        Self { _recorder: recorder, _server: server }
    }
}

/// The greatest amplitude of a pitch in any tenth of a second so far, on the left and on the right.
fn loudest(shop: &Workshop, hertz: f64) -> [f64; 2] {
    let bytes = shop.read("heard");
    let samples = Vec::from_iter(
        bytes.as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes))),
    );
    assert!(samples.iter().all(|sample| sample.abs() < 1.0), "it clips");
    let wave =
        Vec::from_iter((0..RATE / 10).map(|i| (TAU * hertz * i as f64 / RATE as f64).sin_cos()));
    [0, 1].map(|side| {
        let amplitude = |window: &[f64]| {
            let pairs = window.iter().skip(side).step_by(2).zip(&wave);
            let [x, y] = pairs.fold([0.0; 2], |[x, y], (sample, (sin, cos))| {
                [x + sample * sin, y + sample * cos]
            });
            2.0 * x.hypot(y) / wave.len() as f64
        };
        samples.windows(2 * wave.len()).step_by(wave.len() / 2).map(amplitude).fold(0.0, f64::max)
    })
}

#[test]
fn sounds_have_their_pitch_and_side_on_a_server_that_starts_late_and_on_the_next_one() {
    let desk = Desktop::play(
        Workshop::new().with("level.toml", LEVEL),
        "vulkan",
        "play level.toml -o played.ttr",
    );
    desk.focus();
    desk.until("the first ticks, with no server", |dump| dump["tick"] != 0);

    let ear = Ear::start(&desk.shop);
    desk.xdotool("key e");
    // The middle of a creak, which lies between the notes of the music.
    let [left, right] = eventually("a creak", || {
        Some(loudest(&desk.shop, 232.0)).filter(|[left, _]| *left > 0.025)
    });
    println!("the creak: {left:.3} on the left, and {right:.3} on the right");
    assert!(left > 2.0 * right);
    drop(ear);

    let _ear = Ear::start(&desk.shop);
    desk.xdotool("keydown w");
    // The fanfare's last note, and one a semitone off.
    let [left, right] = eventually("a fanfare", || {
        Some(loudest(&desk.shop, 1046.5)).filter(|[left, _]| *left > 0.07)
    });
    let [off, _] = loudest(&desk.shop, 1108.7);
    println!(
        "the fanfare: {left:.3} on the left, {right:.3} on the right, and {off:.3} a semitone up"
    );
    assert!((left / right - 1.0).abs() < 0.1 && off < left / 4.0);
}

#[test]
fn pipewire_lets_in_a_player_who_has_no_cookie() {
    let shop = Workshop::new().with("level.toml", LEVEL);
    std::os::unix::fs::symlink("pulse/native", shop.path("sound")).unwrap();
    let serve = |program| {
        let mut server = shop.tool(program);
        server.env("XDG_RUNTIME_DIR", shop.path("")).env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        Running::start(server.env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:").stderr(Stdio::null()))
    };
    let _core = serve("pipewire");
    eventually("PipeWire", || shop.path("pipewire-0").exists().then_some(()));
    let _server = serve("pipewire-pulse");
    let desk = Desktop::start(shop, "vulkan", |shop| {
        let mut game = shop.command("play level.toml");
        game.env("HOME", shop.path("bare")).env_remove("PULSE_COOKIE");
        game
    });
    eventually("the game among the clients", || {
        let clients = desk.shop.tool("pactl").args(["list", "clients"]).output().unwrap().stdout;
        String::from_utf8_lossy(&clients).contains("Tintype").then_some(())
    });
}
