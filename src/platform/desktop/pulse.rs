//! Sends kira's mix to a PulseAudio or PipeWire server, with no system library.
//!
//! A server may come and go while the game runs. With none, the mix is thrown away.

use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use kira::backend::{Backend, Renderer};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{
    ChannelMap, PlaybackStreamParams, Prop, Props, SampleFormat, SampleSpec,
};
use pulseaudio::{AsPlaybackSource, Client, ClientError};

const RATE: u32 = 48_000;
const CHANNELS: u8 = 2;
const LATENCY_MS: u32 = 50;
/// How often the server is looked for, or asked whether the stream still plays.
const PATROL: Duration = Duration::from_secs(1);

type Mixer = Arc<Mutex<Renderer>>;

/// Its thread ends soon after it is dropped.
pub(super) struct PulseBackend {
    alive: Arc<()>,
}

impl Backend for PulseBackend {
    type Settings = ();
    type Error = std::io::Error;

    fn setup((): (), _: usize) -> Result<(Self, u32), Self::Error> {
        Ok((Self { alive: Arc::default() }, RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Self::Error> {
        let (mixer, alive) = (Arc::new(Mutex::new(renderer)), Arc::downgrade(&self.alive));
        let is_wanted = move || alive.strong_count() > 0;
        let patrol = move || {
            while is_wanted() {
                if pollster::block_on(play(&mixer, &is_wanted)).is_err() {
                    std::thread::sleep(PATROL);
                    // Or else all that was missed would be heard at once.
                    mix(&mixer, (RATE * u32::from(CHANNELS)) as usize * PATROL.as_secs() as usize);
                }
            }
        };
        std::thread::Builder::new().name("sound".into()).spawn(patrol).map(drop)
    }
}

/// Plays for as long as that is wanted, and the server has the stream.
async fn play(mixer: &Mixer, is_wanted: &impl Fn() -> bool) -> Result<(), ClientError> {
    let bytes_a_ms = RATE / 1000 * u32::from(CHANNELS) * size_of::<f32>() as u32;
    let mut props = Props::new();
    props.set(Prop::MediaName, c"Tintype");
    props.set(Prop::MediaRole, c"game");
    let stream = PlaybackStreamParams {
        props,
        sample_spec: SampleSpec {
            format: SampleFormat::Float32Le,
            channels: CHANNELS,
            sample_rate: RATE,
        },
        channel_map: ChannelMap::stereo(),
        buffer_attr: BufferAttr { target_length: LATENCY_MS * bytes_a_ms, ..BufferAttr::default() },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        ..PlaybackStreamParams::default()
    };
    let mixer = mixer.clone();
    let fill = move |bytes: &mut [u8]| {
        let (samples, _) = bytes.as_chunks_mut();
        let mixed = mix(&mixer, samples.len());
        samples.iter_mut().zip(mixed).for_each(|(bytes, sample)| *bytes = sample.to_le_bytes());
        bytes.len()
    };
    let client = connect()?;
    let stream = client.create_playback_stream(stream, fill.as_playback_source()).await?;
    while is_wanted() {
        std::thread::sleep(PATROL);
        stream.timing_info().await?;
    }
    Ok(())
}

/// PipeWire makes no cookie and reads none, yet refuses one of another length, such as `Client::from_env` would send.
fn connect() -> Result<Client, ClientError> {
    const COOKIE_BYTES: usize = 256;
    let socket = pulseaudio::socket_path_from_env().ok_or(ClientError::ServerUnavailable)?;
    let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
    Client::new_unix(
        c"Tintype",
        UnixStream::connect(socket)?,
        cookie.or(Some(vec![0; COOKIE_BYTES])),
    )
}

fn mix(mixer: &Mixer, count: usize) -> Vec<f32> {
    let (mut renderer, mut samples) =
        (mixer.lock().unwrap_or_else(PoisonError::into_inner), vec![0.0; count]);
    renderer.on_start_processing();
    renderer.process(&mut samples, CHANNELS.into());
    samples
}
