//! A raised photo or camera that is nearly level, or nearly square to the world, becomes so when the hand rests.
//!
//! The turns are added to the player's input, so the world knows nothing of it, and a script aims exactly as it says.

use tintype_kernel::{PlayerId, State};
use tintype_services::photo::Hands;
use tintype_services::player::Player;
use tintype_services::{Action, Key, Turn};

/// How long the hand must have been still.
const REST_TICKS: u32 = 5;
/// A tick takes it this share of the way, and the last of it at once.
const SHARE: f32 = 0.35;
const LAST_DEGREES: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Settling {
    rested_ticks: u32,
}

impl Settling {
    pub(crate) fn amend(&mut self, mut action: Action, player: PlayerId, state: &State) -> Action {
        let is_aiming = state.rows().cell(player.into(), Hands::raised) == Some(true);
        // A click goes where the player was aiming when they made it.
        let is_left_alone = [action.yaw, action.pitch] == [Turn(0); 2]
            && ![Key::Slow, Key::Click, Key::Rewind].into_iter().any(|key| action.keys.has(key));
        self.rested_ticks =
            if is_aiming && is_left_alone { self.rested_ticks.saturating_add(1) } else { 0 };
        if let Some(Player { yaw, pitch, .. }) =
            state.get(player.into()).filter(|_| self.rested_ticks > REST_TICKS)
        {
            [action.yaw, action.pitch] = [yaw, pitch].map(towards_a_right_angle);
        }
        action
    }
}

fn towards_a_right_angle(degrees: f32) -> Turn {
    let way = Turn::between(degrees, (degrees / 90.0).round() * 90.0);
    match way.degrees().abs() {
        ..LAST_DEGREES => way,
        LAST_DEGREES..Hands::SETTLING_DEGREES => Turn::of(way.degrees() * SHARE),
        _ => Turn(0),
    }
}

#[cfg(test)]
mod tests {
    use tintype_kernel::Inputs;
    use tintype_services::Keys;
    use tintype_services::game::FIRST_PLAYER;

    use super::*;
    use crate::simulation::played;

    const WITH_PHOTO: &str = "walk to 0.8 7.2\nuse\nwalk to 0 4\n";

    async fn aim_after(script: &str, keys: impl Into<Keys>, yaw: Turn) -> [f32; 2] {
        aim_in("gap", script, keys, yaw).await
    }

    /// Where a level's player looks after a script, and then a third of a second of some keys and turning.
    async fn aim_in(level: &str, script: &str, keys: impl Into<Keys>, yaw: Turn) -> [f32; 2] {
        let (mut session, mut settling) =
            (played(level, script, |_| {}).await, Settling::default());
        let mut action = Action::default();
        (action.keys, action.yaw) = (keys.into(), yaw);
        for _ in 0..20 {
            let action = settling.amend(action, FIRST_PLAYER, session.state());
            session.step(Inputs::of(FIRST_PLAYER, action.into())).await.unwrap();
        }
        let Player { yaw, pitch, .. } = session.state().get(FIRST_PLAYER.into()).unwrap();
        [yaw, pitch]
    }

    #[tokio::test]
    async fn a_raised_photo_settles_on_each_axis_that_is_near() {
        for (look, settled) in [
            ("3.3 -5", [0.0, 0.0]),
            ("-86 28", [-90.0, 28.0]),
            ("32 4", [32.0, 0.0]),
            ("84 -6", [84.0, -6.0]),
            ("92 -87", [90.0, -90.0]),
        ] {
            let script = format!("{WITH_PHOTO}look {look}");
            assert_eq!(aim_after(&script, Key::Raise, Turn(0)).await, settled, "{look}");
        }
    }

    #[tokio::test]
    async fn so_does_a_raised_camera() {
        assert_eq!(aim_in("cells", "look -3 4", Key::Raise, Turn(0)).await, [0.0, 0.0]);
    }

    #[tokio::test]
    async fn it_does_not_while_it_is_lowered_or_moved_or_aimed_finely() {
        let script = format!("{WITH_PHOTO}look 2 -3");
        assert_eq!(aim_after(&script, Keys::default(), Turn(0)).await, [2.0, -3.0]);
        assert_eq!(aim_after(&script, Key::Raise, Turn(50)).await, [3.0, -3.0]);
        assert_eq!(
            aim_after(&script, Keys::from(Key::Raise) | Key::Slow, Turn(0)).await,
            [2.0, -3.0]
        );
    }
}
