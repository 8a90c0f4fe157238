//! Pinging in co-op.

use crate::together::Hosted;
use crate::workshop::{Workshop, YARD};

#[test]
fn a_player_has_one_ping_also_in_another_body_and_photos_replicate() {
    let mut game = Hosted::start(Workshop::new().with("level.toml", YARD), "level.toml");
    let script = "wait until count(pings) == 1\nlook -90 0\nwalk back 45\ntake\nlook 90 0\nplace\nwait until players[1].position.x < -5\nping\nexpect count(pings) == 2\nwait until players[1].pitch < -40\nwait 30\nexpect count(pings) == 2";
    let mut a = game.join(&game.code, "a", script);
    let mut b = game.join(&game.code, "b", "look 0 -30\nping\nwait until players[1].position.x < -5\nwait until count(pings) == 2\nlook 0 -45\nping\nexpect count(pings) == 2\nexpect pings[1].place.x < -4");
    game.succeeds("a", &mut a);
    game.succeeds("b", &mut b);
    game.agrees_with(&["a", "b"]);
}
