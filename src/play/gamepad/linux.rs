//! Gamepads as Linux's event devices, with no system library.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender};
use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode};

use super::{Axis, Button, Event};

/// How often new pads are looked for.
const PATROL: Duration = Duration::from_secs(1);
/// The makers whose drivers name the face buttons by their places. The others' go by an Xbox pad's letters.
const SONY_AND_NINTENDO: [u16; 2] = [0x054c, 0x057e];

/// Its threads end once it is dropped: each pad's at its next event.
pub(super) struct Pads {
    events: Receiver<Event>,
    _alive: Arc<()>,
}

impl Pads {
    pub(super) fn open() -> Self {
        let ((tell, events), alive) = (crossbeam_channel::bounded(1024), Arc::default());
        let wanted = Arc::downgrade(&alive);
        _ = std::thread::Builder::new()
            .name("gamepads".into())
            .spawn(move || patrol(&tell, &wanted));
        Self { events, _alive: alive }
    }

    pub(super) fn next(&mut self) -> Option<Event> {
        self.events.try_recv().ok()
    }
}

fn patrol(tell: &Sender<Event>, wanted: &Weak<()>) {
    let (mut tried, mut readers) =
        (BTreeSet::new(), BTreeMap::<PathBuf, std::thread::JoinHandle<()>>::new());
    while wanted.strong_count() > 0 {
        readers.retain(|_, reader| !reader.is_finished());
        // A device is tried again when it changes, as it does when its user is given access to it.
        let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
        let present = BTreeSet::from_iter(entries.filter_map(|entry| {
            let status = entry.metadata().ok()?;
            entry
                .file_name()
                .to_str()?
                .starts_with("event")
                .then(|| (entry.path(), status.ctime(), status.ctime_nsec()))
        }));
        for (path, ..) in present.difference(&tried) {
            if !readers.contains_key(path)
                && let Ok(device) = Device::open(path)
                && let Some(decoder) = Decoder::of(&device)
            {
                let tell = tell.clone();
                let reader = std::thread::Builder::new()
                    .name("gamepad".into())
                    .spawn(move || read(device, decoder, &tell));
                readers.extend(reader.map(|reader| (path.clone(), reader)));
            }
        }
        tried = present;
        std::thread::sleep(PATROL);
    }
}

fn read(mut device: Device, mut decoder: Decoder, tell: &Sender<Event>) {
    loop {
        match device.fetch_events() {
            Ok(events) => {
                if events
                    .flat_map(|event| decoder.decode(event))
                    .any(|event| tell.send(event).is_err())
                {
                    return;
                }
            }
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            Err(_) => return tell.send(Event::Unplugged).unwrap_or_default(),
        }
    }
}

/// Turns one pad's own codes into events.
struct Decoder {
    vendor: u16,
    /// The least and the most of each axis, by its code.
    ranges: BTreeMap<u16, [i32; 2]>,
    /// An axis says again and again that its button is down.
    down: BTreeSet<Button>,
}

impl Decoder {
    /// `None` if it is no gamepad.
    fn of(device: &Device) -> Option<Self> {
        device.supported_keys().filter(|keys| keys.contains(KeyCode::BTN_SOUTH))?;
        let ranges = device
            .get_absinfo()
            .ok()?
            .map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()]));
        Some(Self {
            vendor: device.input_id().vendor(),
            ranges: ranges.collect(),
            down: BTreeSet::new(),
        })
    }

    fn decode(&mut self, event: InputEvent) -> Vec<Event> {
        let mut events = match event.destructure() {
            EventSummary::Key(_, key, value) => {
                Vec::from_iter(self.button(key).map(|button| Event::Button(button, value != 0)))
            }
            EventSummary::AbsoluteAxis(_, axis, value) => self.moved(axis, value),
            _ => Vec::new(),
        };
        events.retain(|event| match *event {
            Event::Button(button, true) => self.down.insert(button),
            Event::Button(button, false) => self.down.remove(&button),
            _ => true,
        });
        events
    }

    fn button(&self, key: KeyCode) -> Option<Button> {
        let by_place = SONY_AND_NINTENDO.contains(&self.vendor);
        Some(match key {
            KeyCode::BTN_SOUTH => Button::South,
            KeyCode::BTN_EAST => Button::East,
            KeyCode::BTN_NORTH if by_place => Button::North,
            KeyCode::BTN_WEST if by_place => Button::West,
            KeyCode::BTN_NORTH => Button::West,
            KeyCode::BTN_WEST => Button::North,
            KeyCode::BTN_TL => Button::LeftBumper,
            KeyCode::BTN_TR => Button::RightBumper,
            KeyCode::BTN_TL2 if self.lacks_trigger_axes() => Button::LeftTrigger,
            KeyCode::BTN_TR2 if self.lacks_trigger_axes() => Button::RightTrigger,
            KeyCode::BTN_THUMBL => Button::LeftThumb,
            KeyCode::BTN_THUMBR => Button::RightThumb,
            KeyCode::BTN_SELECT => Button::Select,
            KeyCode::BTN_START => Button::Start,
            // Wireless Xbox 360 pads have the second of each.
            KeyCode::BTN_DPAD_LEFT | KeyCode::BTN_TRIGGER_HAPPY1 if self.lacks_hat() => {
                Button::DPadLeft
            }
            KeyCode::BTN_DPAD_RIGHT | KeyCode::BTN_TRIGGER_HAPPY2 if self.lacks_hat() => {
                Button::DPadRight
            }
            KeyCode::BTN_DPAD_UP | KeyCode::BTN_TRIGGER_HAPPY3 if self.lacks_hat() => {
                Button::DPadUp
            }
            KeyCode::BTN_DPAD_DOWN | KeyCode::BTN_TRIGGER_HAPPY4 if self.lacks_hat() => {
                Button::DPadDown
            }
            _ => return None,
        })
    }

    fn has(&self, axis: Abs) -> bool {
        self.ranges.contains_key(&axis.0)
    }

    fn lacks_hat(&self) -> bool {
        self.ranges.get(&Abs::ABS_HAT0X.0) != Some(&[-1, 1])
    }

    /// One that has them may tell of its triggers as buttons too, at the lightest touch.
    fn lacks_trigger_axes(&self) -> bool {
        !(self.has(Abs::ABS_Z) && self.has(Abs::ABS_RX)
            || self.has(Abs::ABS_BRAKE)
            || self.has(Abs::ABS_HAT2Y))
    }

    fn moved(&self, axis: Abs, value: i32) -> Vec<Event> {
        let Some(&[least, most]) = self.ranges.get(&axis.0).filter(|[least, most]| least < most)
        else {
            return Vec::new();
        };
        let share = ((value as f32 - least as f32) / (most as f32 - least as f32)).clamp(0.0, 1.0);
        let stick = |axis, sign: f32| vec![Event::Axis(axis, sign * (2.0 * share - 1.0))];
        let hat =
            |low, high| vec![Event::Button(low, share < 0.25), Event::Button(high, share > 0.75)];
        // Between the two it stays as it is, so that a finger that trembles takes one photo.
        let trigger = |button| {
            Vec::from_iter(
                (!(0.35..0.55).contains(&share)).then_some(Event::Button(button, share > 0.5)),
            )
        };
        // Over Bluetooth, many have the right stick where the triggers would be.
        let has_rx = self.has(Abs::ABS_RX);
        match axis {
            Abs::ABS_X => stick(Axis::LeftX, 1.0),
            Abs::ABS_Y => stick(Axis::LeftY, -1.0),
            Abs::ABS_RX => stick(Axis::RightX, 1.0),
            Abs::ABS_RY => stick(Axis::RightY, -1.0),
            Abs::ABS_Z if !has_rx => stick(Axis::RightX, 1.0),
            Abs::ABS_RZ if !has_rx => stick(Axis::RightY, -1.0),
            Abs::ABS_Z | Abs::ABS_BRAKE | Abs::ABS_HAT2Y => trigger(Button::LeftTrigger),
            Abs::ABS_RZ | Abs::ABS_GAS | Abs::ABS_HAT2X => trigger(Button::RightTrigger),
            Abs::ABS_HAT0X if most == 1 => hat(Button::DPadLeft, Button::DPadRight),
            Abs::ABS_HAT0Y if most == 1 => hat(Button::DPadUp, Button::DPadDown),
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    fn pad(vendor: u16, axes: &[(Abs, [i32; 2])]) -> Decoder {
        let ranges = axes.iter().map(|&(axis, range)| (axis.0, range)).collect();
        Decoder { vendor, ranges, down: BTreeSet::new() }
    }

    fn moved(pad: &mut Decoder, axis: Abs, value: i32) -> Vec<Event> {
        pad.decode(InputEvent::new(EventType::ABSOLUTE.0, axis.0, value))
    }

    fn pressed(pad: &mut Decoder, key: KeyCode) -> Vec<Event> {
        pad.decode(InputEvent::new(EventType::KEY.0, key.0, 1))
    }

    #[test]
    fn an_xbox_pad_on_a_cable() {
        let stick = [-32768, 32767];
        let axes = [
            (Abs::ABS_Y, stick),
            (Abs::ABS_RX, stick),
            (Abs::ABS_RZ, [0, 1023]),
            (Abs::ABS_HAT0X, [-1, 1]),
        ];
        let pad = &mut pad(0x045e, &axes);
        assert_eq!(moved(pad, Abs::ABS_Y, -32768), [Event::Axis(Axis::LeftY, 1.0)]);
        assert_eq!(pressed(pad, KeyCode::BTN_NORTH), [Event::Button(Button::West, true)]);
        let pulls = [200, 600, 450, 700, 100].map(|value| moved(pad, Abs::ABS_RZ, value)).concat();
        assert_eq!(
            pulls,
            [true, false].map(|is_down| Event::Button(Button::RightTrigger, is_down))
        );
        assert_eq!(moved(pad, Abs::ABS_HAT0X, -1), [Event::Button(Button::DPadLeft, true)]);
        assert_eq!(moved(pad, Abs::ABS_HAT0X, 0), [Event::Button(Button::DPadLeft, false)]);
    }

    #[test]
    fn one_over_bluetooth_has_its_right_stick_elsewhere() {
        let pad = &mut pad(0x045e, &[(Abs::ABS_Z, [0, 65535]), (Abs::ABS_BRAKE, [0, 1023])]);
        assert_eq!(moved(pad, Abs::ABS_Z, 65535), [Event::Axis(Axis::RightX, 1.0)]);
        assert_eq!(moved(pad, Abs::ABS_BRAKE, 1023), [Event::Button(Button::LeftTrigger, true)]);
    }

    #[test]
    fn a_playstation_pad_tells_of_a_trigger_once() {
        let pad = &mut pad(0x054c, &[(Abs::ABS_RX, [0, 255]), (Abs::ABS_Z, [0, 255])]);
        assert_eq!(pressed(pad, KeyCode::BTN_NORTH), [Event::Button(Button::North, true)]);
        let pull = [
            pressed(pad, KeyCode::BTN_TL2),
            [20, 120, 255].map(|z| moved(pad, Abs::ABS_Z, z)).concat(),
        ];
        assert_eq!(pull.concat(), [Event::Button(Button::LeftTrigger, true)]);
    }
}
