//! A level with two specimens in it, of which one or both are treated.

use glam::Vec3;
use serde::Deserialize;
use toml::{Table, Value};

use super::specimen::Specimen;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Treatment {
    /// It is on a platform, at any speed and in any direction, and so is the player.
    Moving,
    /// They are on a deck that a door swings slowly round.
    Swinging,
    /// It is fixed to a crate, which has been picked up and put down elsewhere.
    Carried,
    Scaled,
    /// The player has a turned copy of it.
    Photographed,
    /// The player is far off, and reaches it through a portal.
    #[serde(rename = "through a portal")]
    Beyond,
}

impl Treatment {
    pub(super) const ALL: [Self; 6] = [
        Self::Moving,
        Self::Swinging,
        Self::Carried,
        Self::Scaled,
        Self::Photographed,
        Self::Beyond,
    ];
}

/// Where a specimen's script is played.
pub(super) struct Visit {
    /// The object that its things are fixed to.
    pub stand: String,
    /// The one that the player is put on, which is that but for a portal.
    pub start: String,
    /// What the names of its things end in.
    pub suffix: &'static str,
}

pub(super) struct Stage {
    pub level: Table,
    /// What the player does first, to treat them.
    pub script: String,
    pub visits: [Visit; 2],
}

/// Each is out of reach of the other, and of the player's start.
const PLACES: [Vec3; 2] = [Vec3::new(-5.0, 0.0, -8.0), Vec3::new(5.0, 0.0, -8.0)];

const SETTING: &str = "
camera = [{ name = 'hook', far = 1.2, cuts = false }]
object = [{ name = 'floor', box = [200, 1, 200], position = [0, -0.5, 0], photographable = false }]";

impl Stage {
    pub(super) fn new(
        pair: [&Specimen; 2],
        treatment: Treatment,
        dice: &mut fastrand::Rng,
    ) -> Self {
        let mut stage = Self {
            level: Table::new(),
            script: "wait 2".into(),
            visits: ["first", "second"].map(|name| Visit {
                stand: name.into(),
                start: name.into(),
                suffix: "",
            }),
        };
        stage.add(SETTING);
        let mount = stage.add_mount(treatment, dice);
        let is_treated = [true, dice.bool() && !pair[1].cannot_be.contains(&treatment)];
        for (index, specimen) in pair.into_iter().enumerate() {
            let (name, place) = (stage.visits[index].stand.clone(), PLACES[index]);
            let (parent, from) = match mount.filter(|_| is_treated[index]) {
                Some(origin) => ("parent = 'mount',", origin),
                None => ("", Vec3::ZERO),
            };
            stage.add_spot(&name, &format!("{parent} position = {}", place - from));
            let is_scaled = is_treated[index] && treatment == Treatment::Scaled;
            stage.merge(specimen.things(
                &name,
                place,
                if is_scaled { 0.8 + dice.f64() * 0.45 } else { 1.0 },
            ));
            match treatment {
                Treatment::Photographed if is_treated[index] => {
                    stage.visits[index] = Visit {
                        stand: format!("{name}~2"),
                        start: format!("{name}~2"),
                        suffix: "~2",
                    }
                }
                Treatment::Beyond if is_treated[index] => stage.add_portals(index, dice),
                _ => {}
            }
        }
        let cameras = stage.level["camera"].as_array().unwrap().iter();
        let held = Vec::from_iter(
            cameras
                .filter(|camera| camera.get("position").is_none())
                .map(|camera| camera["name"].clone()),
        );
        stage.level.insert(
            "player".into(),
            Table::from_iter([("holds".into(), Value::Array(held))]).into(),
        );
        stage
    }

    /// Adds what the treated stands are fixed to, if they are, and gives how far its origin is from theirs.
    fn add_mount(&mut self, treatment: Treatment, dice: &mut fastrand::Rng) -> Option<Vec3> {
        // High above the floor, so that one who slips off is missed.
        let deck = "name = 'mount', box = [30, 0.4, 30], photographable = false";
        match treatment {
            Treatment::Moving => {
                let travel = Vec3::new(dice.f32() - 0.5, dice.f32() * 0.3, dice.f32() - 0.5)
                    .normalize()
                    * 900.0;
                let speed = dice.u8(1..=20);
                // It starts when the bodies on it have settled.
                self.add(&format!(
                    "switch = [{{ name = 'mains', on = true, position = [0, 0, 90] }}]
                    gate = [{{ name = 'go', kind = 'delay', inputs = 'mains', seconds = 0.3 }}]
                    platform = [{{ {deck}, position = [0, 20, 0], travel = {travel}, speed = {speed}, power = 'go' }}]"
                ));
                self.script = "wait 25".into();
                Some(Vec3::Y * -0.2)
            }
            Treatment::Swinging => {
                self.add(&format!(
                    "switch = [{{ name = 'mains', on = true, position = [0, 0, 90] }}]
                    door = [{{ name = 'boom', position = [40, 20, 0], speed = 1, power = 'mains' }}]
                    object = [{{ {deck}, parent = 'boom', position = [-40, 0, 0] }}]"
                ));
                Some(Vec3::Y * -0.2)
            }
            Treatment::Carried => {
                self.add("object = [{ name = 'mount', box = [0.6, 0.2, 0.6], position = [0, 0.1, -1.5], body = 'dynamic', carry = true }]");
                self.script = format!(
                    "look 0 -45\nuse\nlook 0 0\nlook {} 0\nwait 50\ndrop\nwait 50",
                    dice.u8(150..210)
                );
                Some(Vec3::new(0.0, 0.1, -1.5))
            }
            Treatment::Photographed => {
                self.add_spot("mount", "position = [0, 1.6, -1]");
                self.script =
                    format!("wait 2\nselect hook\ntake\nlook {} 0\nplace", dice.u8(130..230));
                Some(Vec3::new(0.0, 1.6, -1.0))
            }
            Treatment::Scaled | Treatment::Beyond => None,
        }
    }

    /// A portal just ahead of a stand, and one as far ahead of a start that is far away and turned.
    fn add_portals(&mut self, index: usize, dice: &mut fastrand::Rng) {
        let (stand, yaw) = (self.visits[index].stand.clone(), dice.u16(..360));
        let start = format!("before {stand}");
        self.add_spot(
            &start,
            &format!(
                "position = {}, rotation = [{yaw}, 0, 0]",
                PLACES[index] * Vec3::new(4.0, 1.0, -4.0)
            ),
        );
        self.add(&format!(
            "portal = [
                {{ name = 'to {stand}', parent = '{start}', position = [0, 1.3, -0.5], to = 'at {stand}' }},
                {{ name = 'at {stand}', parent = '{stand}', position = [0, 1.3, -0.5], rotation = [180, 0, 0] }},
            ]"
        ));
        self.visits[index].start = start;
    }

    fn add_spot(&mut self, name: &str, place: &str) {
        self.add(&format!(
            "object = [{{ name = '{name}', box = [0.02, 0.02, 0.02], body = 'none', {place} }}]"
        ));
    }

    fn add(&mut self, level: &str) {
        self.merge(level.parse().unwrap());
    }

    fn merge(&mut self, level: Table) {
        for (key, value) in level {
            match (self.level.get_mut(&key), value) {
                (Some(Value::Array(own)), Value::Array(more)) => own.extend(more),
                (_, value) => drop(self.level.insert(key, value)),
            }
        }
    }
}
