//! A player's buttons and axes, and their names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{PlayerId, Text};

/// What one player did during one tick. The game gives the bits and axes their meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Input {
    /// The buttons that are held, one bit each.
    pub buttons: u32,
    /// How far each axis, such as a mouse's, moved.
    pub axes: [i32; 4],
}

/// Names for the parts of an [`Input`], so that tools can show them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    /// The buttons, from the lowest bit up.
    pub buttons: Vec<Text>,
    /// The axes, in order.
    pub axes: Vec<Text>,
}

impl Controls {
    /// The buttons that are down and the axes that moved, as `forward yaw=500`. Unless the first player
    /// is alone, each one's follow a `player=N`. What has no name goes by its number.
    pub fn describe(&self, players: &BTreeMap<PlayerId, Input>) -> String {
        let name = |names: &[Text], kind: &str, index: usize| {
            names.get(index).map_or_else(|| format!("{kind}{index}"), ToString::to_string)
        };
        let mut words = Vec::from_iter(players.is_empty().then(|| "player=none".to_owned()));
        for (&player, Input { buttons, axes }) in players {
            let is_alone = players.len() == 1 && player == PlayerId(0);
            words.extend((!is_alone).then(|| format!("player={}", player.0)));
            let down = (0..u32::BITS as usize).filter(|bit| buttons >> bit & 1 == 1);
            words.extend(down.map(|bit| name(&self.buttons, "button", bit)));
            let moved = axes.iter().enumerate().filter(|(_, by)| **by != 0);
            words
                .extend(moved.map(|(axis, by)| format!("{}={by}", name(&self.axes, "axis", axis))));
        }
        words.join(" ")
    }
}
