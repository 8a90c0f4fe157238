//! What a host sends and a client makes of it, with no sockets between.

use std::collections::VecDeque;

use tintype_kernel::{
    Context, Declaration, Handled, Inputs, Kind, Notice, PlayerId, RowId, Service, State, row,
};
use tintype_replay::{Session, SessionOptions};
use tintype_services::net::wire::{Delta, HostMessage};
use tintype_services::net::{Presenter, Replica, Sender, Update};
use tintype_services::player::Player;
use tintype_services::registrar::Object;
use tintype_services::{Action, Key, Turn, game};

use crate::workshop::YARD;
use crate::yard::Yard;

fn delta(update: &Update) -> Delta {
    let Ok(HostMessage::Update { delta, .. }) =
        HostMessage::decode(&HostMessage::update(0, &update.bytes))
    else {
        panic!()
    };
    delta
}

fn start(level: &str) -> (Yard, Sender, Replica) {
    let yard = Yard::of(level, SessionOptions::default(), |kernel| kernel);
    let timeline = yard.session.timeline();
    let (sender, mut replica) = (
        Sender::new(game::standard(), timeline.schema(), &timeline.at(timeline.last()).unwrap()),
        Replica::new(game::standard(), timeline.schema()),
    );
    replica.apply(&delta(&sender.snapshot())).unwrap();
    (yard, sender, replica)
}

fn action(key: Option<Key>, yaw: i32) -> Action {
    let mut action = Action::default();
    (action.keys, action.yaw) = (key.into_iter().collect(), Turn(yaw));
    action
}

#[test]
fn of_a_door_only_the_target_is_sent_and_at_once() {
    let (mut yard, mut sender, mut replica) = start(
        "door = [{ position = [-0.6, 0, -1.5] }]\nobject = [{ box = [9, 1, 9], position = [0, -0.5, 0] }]",
    );
    let mut sent = Vec::new();
    for tick in 1..90 {
        let entry =
            yard.runtime
                .block_on(yard.session.step(Inputs::of(
                    PlayerId(0),
                    action((tick == 5).then_some(Key::Use), 0).into(),
                )))
                .unwrap();
        for delta in sender.follow(&entry).iter().map(delta) {
            replica.apply(&delta).unwrap();
            let tables = delta
                .changes
                .iter()
                .map(|change| entry.state.table(change.table).unwrap().schema().path());
            sent.extend(
                tables
                    .filter(|table| ["doors", "objects"].contains(&table.as_str()))
                    .map(|table| (tick, table)),
            );
        }
    }
    assert_eq!(sent, [(5, "doors".to_owned())]);
    assert_eq!(
        replica.state().rows::<tintype_services::door::Door>().iter().next().unwrap().1.angle,
        100.0
    );
}

#[test]
fn a_walk_is_predicted_exactly_and_no_missing_blob_holds_it_up() {
    let (mut yard, _, replica) =
        start(&YARD.replace("dynamic", "fixed").replace("[0, 1.5, -6]", "[0, 0.5, -2]"));
    let blobs = yard.session.blobs().clone();
    let [mut presenter, mut starved] = [(); 2].map(|()| {
        Presenter::new(
            game::standard(),
            PlayerId(0),
            State::empty(yard.session.timeline().schema()),
        )
    });
    presenter.receive(replica.state(), 0, &blobs, |_| true);
    starved.receive(replica.state(), 0, &blobs, |_| false);
    for tick in 0..45 {
        let mut action = action(Some(Key::Forward), 300);
        action.keys = if tick == 30 { action.keys | Key::Jump } else { action.keys };
        [&mut presenter, &mut starved]
            .into_iter()
            .for_each(|presenter| presenter.play(action.into()));
        yard.runtime.block_on(yard.session.step(Inputs::of(PlayerId(0), action.into()))).unwrap();
    }
    let player = |state: &State| state.get::<Player>(RowId(0)).unwrap();
    assert!(
        player(&presenter.foreseen()).position.distance(player(yard.session.state()).position)
            < 1e-3
    );
    assert!(
        starved.foreseen().rows::<Object>().is_empty()
            && player(&starved.foreseen()).position.z < -2.0
    );
}

/// Plays some keys, each for so many ticks, on a client whose news is always some ticks old. Gives the furthest that
/// its player or any object was ever shown from where the host then had it, and that player at the end.
pub(crate) fn worst_prediction(level: &str, keys: &[(&[Key], usize)]) -> (f32, Player) {
    const DELAY_TICKS: usize = 12;
    let (mut yard, mut sender, mut replica) = start(level);
    let (blobs, schema) = (yard.session.blobs().clone(), yard.session.timeline().schema().clone());
    let mut presenter = Presenter::new(game::standard(), PlayerId(0), State::empty(&schema));
    presenter.receive(replica.state(), 0, &blobs, |_| true);
    let player = |state: &State| state.get::<Player>(RowId(0)).unwrap();
    let (mut on_the_way, mut worst) = (VecDeque::new(), 0.0f32);
    for (keys, count) in
        keys.iter().flat_map(|&(keys, ticks)| std::iter::repeat_n(keys, ticks)).zip(1..)
    {
        let mut action = Action::default();
        action.keys = keys.iter().copied().collect();
        presenter.play(action.into());
        let entry = yard
            .runtime
            .block_on(yard.session.step(Inputs::of(PlayerId(0), action.into())))
            .unwrap();
        on_the_way.push_back(sender.follow(&entry).map(|update| (delta(&update), count)));
        if on_the_way.len() > DELAY_TICKS
            && let Some((delta, confirmed)) = on_the_way.pop_front().flatten()
        {
            replica.apply(&delta).unwrap();
            presenter.receive(replica.state(), confirmed, &blobs, |_| true);
        }
        let shown = presenter.present(replica.state());
        let objects = entry.state.rows::<Object>().iter();
        let errors = objects.map(|(id, object)| {
            shown.get::<Object>(id).unwrap().position.distance(object.position)
        });
        worst = errors
            .fold(worst, f32::max)
            .max(player(&shown).position.distance(player(&entry.state).position));
    }
    (worst, player(yard.session.state()))
}

#[test]
fn a_ride_on_a_platform_with_a_jump_and_a_turn_is_predicted() {
    let level = "player = { position = [0, 0.15, 0] }
        platform = [{ name = 'deck', box = [4, 0.3, 4], travel = [9, 3, 0], speed = 6, pause = 0 }]
        object = [{ parent = 'deck', box = [4, 2, 0.2], position = [0, 1, -1] }]";
    let (worst, player) =
        worst_prediction(level, &[(&[], 10), (&[Key::Jump], 1), (&[Key::Forward], 120)]);
    assert!(worst < 0.01 && player.grounded && player.position.x > 3.0, "{worst} {player:?}");
}

#[test]
fn a_walk_through_a_portal_in_a_wall_is_predicted() {
    let level = "portal = [
            { name = 'a', position = [0, 1.3, -2], to = 'b' },
            { name = 'b', position = [20, 1.3, 0], rotation = [90, 0, 0] },
        ]
        object = [{ box = [80, 1, 80], position = [0, -0.5, 0] }, { box = [6, 4, 1], position = [0, 2, -2.55] }]";
    let (worst, player) = worst_prediction(level, &[(&[Key::Forward], 70)]);
    assert!(worst < 0.01 && player.position.x > 22.0, "{worst} {player:?}");
}

row! {
    #[derive(Default)]
    struct Turned in "turned" {
        from: f32,
        to: f32,
    }
}

struct Watcher;

impl Service for Watcher {
    const NAME: &'static str = "watcher";
    const KIND: Kind = Kind::Local;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<Turned>().watch(
            Player::yaw.only(),
            |_, notice: &Notice<Player>, cx: &mut Context| -> Handled {
                notice.iter().filter_map(|change| change.old.zip(change.new)).for_each(
                    |(old, new)| cx.put(RowId::ONLY, &Turned { from: old.yaw, to: new.yaw }),
                );
                Ok(())
            },
        );
    }
}

#[test]
fn a_client_runs_no_world_service_and_its_local_ones_hear_of_changes() {
    let mut yard = Yard::new(SessionOptions::default(), |kernel| kernel.service(|| Watcher));
    let kernel = yard.runtime.block_on(async {
        game::kernel(yard.session.blobs()).service(|| Watcher).build().unwrap()
    });
    let mut client = Session::new(kernel, SessionOptions::default(), None);
    for script in ["look 10 0", "look 20 0\nlook 30 0"] {
        yard.play(script).unwrap();
        let walking = Inputs::of(PlayerId(0), action(Some(Key::Forward), 0).into());
        let entry = yard
            .runtime
            .block_on(client.mirror(walking, yard.session.timeline().last(), yard.session.state()))
            .unwrap();
        let services = &client.timeline().schema().services;
        assert!(
            entry
                .record
                .messages
                .iter()
                .flat_map(|message| message.receivers.iter())
                .all(|id| services[usize::from(id.0)].kind == Kind::Local)
        );
    }
    assert_eq!(
        (client.state().hash(), client.state().get(RowId::ONLY)),
        (yard.session.state().hash(), Some(Turned { from: 10.0, to: 30.0 }))
    );
}
