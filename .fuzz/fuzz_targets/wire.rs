//! Any message is refused, or means the same when it is written again. A client survives any
//! update that has the right hash, and a host any inputs.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tintype_fuzz::{started, yard};
use tintype_kernel::{Blobs, Inputs, Schema, State};
use tintype_services::game::{self, FIRST_PLAYER};
use tintype_services::level::LevelFile;
use tintype_services::net::wire::{Batch, Delta, Hello, HostMessage};
use tintype_services::net::{Presenter, Replica};
use tintype_services::{Action, Key};

static BLOBS: LazyLock<Blobs> = LazyLock::new(Blobs::default);
static LEVEL: LazyLock<LevelFile> = LazyLock::new(|| yard(&BLOBS));
static SCHEMA: LazyLock<Schema> = LazyLock::new(|| game::kernel(&BLOBS).schema());
static START: LazyLock<State> = LazyLock::new(|| started(&LEVEL, &BLOBS).state().clone());

fuzz_target!(|bytes: &[u8]| {
    if let Ok(hello) = Hello::decode(bytes) {
        assert_eq!(Hello::decode(&hello.encode()), Ok(hello));
    }
    if let Ok(batch) = Batch::decode(bytes) {
        assert_eq!(Batch::decode(&batch.encode()).as_ref(), Ok(&batch));
        let mut host = started(&LEVEL, &BLOBS);
        batch
            .inputs
            .into_iter()
            .take(8)
            .for_each(|input| host.tick(Inputs::of(FIRST_PLAYER, input)).unwrap());
    }
    if let Ok(HostMessage::Update { confirmed, delta }) = HostMessage::decode(bytes) {
        let again = HostMessage::decode(&HostMessage::update(confirmed, &delta.encode(|_, _| {})));
        assert_eq!(again, Ok(HostMessage::Update { confirmed, delta: delta.clone() }));
        show(delta, confirmed);
    }
});

fn show(delta: Delta, confirmed: u32) {
    let (empty, mut end) = (State::empty(&SCHEMA), START.clone());
    if delta.changes.iter().any(|change| end.apply(change).is_err()) {
        return;
    }
    let snapshot =
        Delta { hash: START.hash(), changes: empty.changes_to(&START), ..Delta::default() };
    let (mut replica, mut presenter) = (
        Replica::new(game::standard(), &SCHEMA),
        Presenter::new(game::standard(), FIRST_PLAYER, empty),
    );
    for delta in [snapshot, Delta { hash: end.hash(), ..delta }] {
        if replica.apply(&delta).is_ok() {
            presenter.receive(replica.state(), confirmed, &BLOBS, |id| BLOBS.stored(id).is_ok());
            let mut action = Action::default();
            action.keys = Key::Forward.into();
            presenter.play(action.into());
            presenter.present(replica.state());
        }
    }
}
