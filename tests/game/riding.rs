//! Standing, jumping and lying on platforms, at every speed that a level can give them.

use glam::Vec3;
use tintype_kernel::RowId;
use tintype_replay::SessionOptions;
use tintype_services::player::Player;
use tintype_services::registrar::named;

use crate::yard::Yard;

/// The player, a crate and a stack are on a deck that starts after half a second.
fn deck(travel: Vec3, speed: f32, more: &str) -> Yard {
    let level = format!(
        "player = {{ position = [0, 0.15, 0] }}
        switch = [{{ name = 'mains', on = true, position = [0, -80, 90] }}]
        gate = [{{ name = 'go', kind = 'delay', inputs = 'mains', seconds = 0.5 }}]
        platform = [{{ name = 'deck', box = [4, 0.3, 4], travel = {travel}, speed = {speed}, pause = 0, power = 'go' }}]
        object = [
            {{ name = 'crate', box = [1, 0.3, 1], position = [0, 0.3, -1.2], body = 'dynamic' }},
            {{ name = 'lower', box = [0.5, 0.5, 0.5], position = [1.3, 0.4, 1], body = 'dynamic' }},
            {{ name = 'upper', box = [0.3, 0.3, 0.3], position = [1.3, 0.8, 1], body = 'dynamic' }},
            {more}
        ]"
    );
    let mut options = SessionOptions::default();
    options.sync_test_ticks = Some(2);
    Yard::of(&level, options, |kernel| kernel)
}

/// Where the player or an object is on the deck.
fn place(yard: &Yard, name: &str) -> Vec3 {
    let state = yard.session.state();
    let own = named(state, name)
        .map_or(state.get::<Player>(RowId(0)).unwrap().position, |(_, own)| own.position);
    own - named(state, "deck").unwrap().1.position
}

const WAYS: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::new(-0.6, 0.64, 0.48)];
const SPEEDS: [f32; 4] = [2.0, 4.0, 8.0, 20.0];

#[test]
fn a_standing_jump_lands_where_it_began() {
    for (way, speed) in WAYS.into_iter().flat_map(|way| SPEEDS.map(|speed| (way, speed))) {
        let mut yard = deck(way * 900.0, speed, "{ sphere = 1, position = [0, -999, 50] }");
        yard.play("wait 40\njump\nwait 5\nexpect not players[0].grounded").unwrap();
        let mut lowest = f32::MAX;
        for _ in 0..220 {
            yard.play("wait 1").unwrap();
            lowest = lowest.min(place(&yard, "player").y);
            if yard.session.state().get::<Player>(RowId(0)).unwrap().grounded {
                break;
            }
        }
        yard.play("wait 5\nexpect players[0].grounded\njump\nexpect not players[0].grounded")
            .unwrap();
        let slip = place(&yard, "player").with_y(0.0).length();
        assert!(lowest > 0.13 && slip < 0.02, "{way} at {speed}: {lowest}, {slip}");
    }
}

#[test]
fn nothing_slips_when_it_starts_and_turns_round() {
    for (way, speed) in WAYS.into_iter().flat_map(|way| SPEEDS.map(|speed| (way, speed))) {
        let mut yard = deck(way * speed * 0.7, speed, "");
        let places =
            |yard: &Yard| ["player", "crate", "lower", "upper"].map(|name| place(yard, name));
        yard.play("wait 25").unwrap();
        let before = places(&yard);
        for _ in 0..14 {
            yard.play("wait 10\nexpect players[0].grounded").unwrap();
            let slips =
                Vec::from_iter(before.iter().zip(places(&yard)).map(|(a, b)| a.distance(b)));
            assert!(slips.iter().all(|&slip| slip < 0.03), "{way} at {speed}: {slips:?}");
        }
    }
}

#[test]
fn one_who_stands_on_a_crate_on_it_is_carried_too() {
    let mut yard = deck(Vec3::X * 6.0, 6.0, "");
    yard.play("wait 32\njump\nwalk forward 18\nwait 35").unwrap();
    let before = place(&yard, "player");
    yard.play("wait 120\nexpect players[0].grounded").unwrap();
    assert!(
        before.y > 0.4 && before.distance(place(&yard, "player")) < 0.05,
        "{before} {}",
        place(&yard, "player")
    );
}

#[test]
fn a_wall_sweeps_a_rider_off_and_they_do_not_pass_through_it() {
    let mut yard = deck(Vec3::X * 30.0, 8.0, "{ box = [0.05, 1, 0.6], position = [3, 1.2, 0] }");
    yard.play("wait 80\nexpect players[0].position.x < 2.7\nexpect not players[0].grounded")
        .unwrap();
}
