//! The kernel's promises, each shown with a few tiny services.
#![allow(clippy::unwrap_used)]

use tintype_kernel::{
    Blob, Blobs, BuildError, Context, Declaration, Edit, Fault, FieldSet, Handled, Input, Inputs,
    Kernel, KernelBuilder, Kind, Message, Notice, Phase, PlayerId, PlayerInput, RowId, Service,
    Text, TickRecord, row,
};

row! {
    #[derive(Default)]
    struct Counter in "counters" {
        count: i64,
        label: Text,
    }
}

row! {
    struct Heard in "heard" {
        what: Text,
    }
}

struct Say(&'static str);

impl Message for Say {
    const NAME: &'static str = "say";
}

macro_rules! service {
    ($type:ident $name:literal $kind:ident, |$service:ident| $declare:expr) => {
        #[derive(Default)]
        struct $type;

        impl Service for $type {
            const NAME: &'static str = $name;
            const KIND: Kind = Kind::$kind;

            fn declare($service: &mut Declaration<Self>) {
                $declare;
            }
        }
    };
}

fn hear(cx: &mut Context, what: &str) -> Handled {
    cx.put(cx.state().rows::<Heard>().next_id(), &Heard { what: what.into() });
    Ok(())
}

fn say(cx: &mut Context, words: &[&'static str]) -> Handled {
    words.iter().for_each(|word| cx.send(Say(word)));
    Ok(())
}

service!(Counting "counting" World, |s| s.owns::<Counter>().on(|_, input: &PlayerInput, cx| {
    assert!(input.input.buttons != 13, "unlucky");
    cx.put(RowId::ONLY, &Counter { count: input.input.buttons.into(), label: "same".into() });
    Ok(())
}));
service!(Listener "listener" World, |s| s.owns::<Heard>().on(|_, say: &Say, cx| hear(cx, say.0)));
service!(First "first" World, |s| s.on_phase(Phase::Act, |_, cx| say(cx, &["1a", "1b"])));
service!(Second "second" World, |s| s.on_phase(Phase::Act, |_, cx| say(cx, &["2a", "2b"])));

fn press(buttons: u32) -> Inputs {
    Inputs::of(PlayerId(0), Input { buttons, ..Input::default() })
}

struct Run {
    kernel: Kernel,
    ticks: Vec<Result<TickRecord, Fault>>,
}

impl Run {
    fn on(threads: usize, builder: KernelBuilder, presses: &[u32]) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(threads).build();
        runtime.unwrap().block_on(async {
            let mut kernel = builder.build().unwrap();
            let mut ticks = Vec::new();
            for &buttons in presses {
                ticks.push(kernel.tick(press(buttons)).await);
            }
            Self { kernel, ticks }
        })
    }

    fn new(builder: KernelBuilder, presses: &[u32]) -> Self {
        Self::on(1, builder, presses)
    }

    fn heard(&self) -> Vec<String> {
        self.kernel.state().rows::<Heard>().iter().map(|(_, row)| row.what.to_string()).collect()
    }

    fn fault(&self, tick: usize) -> String {
        self.ticks[tick].as_ref().unwrap_err().to_string()
    }
}

#[test]
fn mail_is_ordered_by_slot_and_sequence_however_services_are_polled() {
    for seed in 0..20 {
        let builder = Kernel::builder().service(Listener::default).service(First::default);
        let run = Run::on(2, builder.service(Second::default).shuffled(seed), &[0]);
        assert_eq!(run.heard(), ["1a", "1b", "2a", "2b"]);
    }
}

#[test]
fn held_mail_waits_for_quiet_or_for_its_phase() {
    service!(Staged "staged" World, |s| s
        .on_phase(Phase::Act, |_, cx| {
            cx.send_in(Phase::React, Say("later"));
            cx.send_when_quiet(Say("quiet"));
            say(cx, &["hook"])
        })
        .on(|_, heard: &Say, cx| say(cx, if heard.0 == "hook" { &["reply"] } else { &[] })));
    let run = Run::new(Kernel::builder().service(Listener::default).service(Staged::default), &[0]);
    assert_eq!(run.heard(), ["hook", "reply", "quiet", "later"]);
}

#[test]
fn only_fields_that_changed_are_recorded() {
    let run = Run::new(Kernel::builder().service(Counting::default), &[1, 1, 2]);
    let edits = |tick: usize| -> Vec<_> {
        run.ticks[tick].as_ref().unwrap().changes.iter().map(|c| c.edit.clone()).collect()
    };
    assert!(matches!(edits(0)[..], [Edit::Insert(_)]));
    assert_eq!(edits(1), []);
    assert_eq!(edits(2), [Edit::Set { field: 0, value: tintype_kernel::Value::Int(2) }]);
}

#[test]
fn the_hash_depends_on_the_state_and_not_on_the_way_there() {
    let hash = |presses| {
        Run::new(Kernel::builder().service(Counting::default), presses).kernel.state().hash()
    };
    assert_eq!(hash(&[5]), hash(&[1, 9, 5]));
    assert_ne!(hash(&[5]), hash(&[6]));
}

#[test]
fn a_notice_has_both_values_and_leads_back_to_the_input() {
    service!(Watcher "watcher" World, |s| s.owns::<Heard>().watch(
        Counter::count.only(),
        |_, notice: &Notice<Counter>, cx| notice.iter().try_for_each(|change| {
            let count = |row: Option<Counter>| row.map(|row| row.count);
            hear(cx, &format!("{:?} to {:?}", count(change.old), count(change.new)))
        }),
    ));
    let run = Run::new(
        Kernel::builder().service(Counting::default).service(Watcher::default),
        &[1, 1, 2],
    );
    assert_eq!(run.heard(), ["None to Some(1)", "Some(1) to Some(2)"]);

    let record = run.ticks[2].as_ref().unwrap();
    let message = |id: tintype_kernel::MessageId| &record.messages[id.0 as usize];
    let chain =
        std::iter::successors(record.changes.last().unwrap().cause, |&id| message(id).cause);
    assert_eq!(chain.map(|id| &*message(id).name).collect::<Vec<_>>(), ["changed", "input"]);
}

#[test]
fn a_service_reads_other_tables_as_they_stood_before_the_round() {
    service!(Peeker "peeker" World, |s| s.owns::<Heard>().on(|_, _: &PlayerInput, cx| {
        hear(cx, &format!("{:?}", cx.get::<Counter>(RowId::ONLY).map(|row| row.count)))
    }));
    let run =
        Run::new(Kernel::builder().service(Counting::default).service(Peeker::default), &[1, 2]);
    assert_eq!(run.heard(), ["None", "Some(1)"]);
}

#[test]
fn a_message_loop_names_the_services_and_the_message() {
    service!(Echo "echo" World, |s| s.on(|_, _: &Say, cx| say(cx, &["again"])));
    service!(Flood "flood" World, |s| s.on(|_, _: &Say, cx| say(cx, &["more", "more"])));
    let builder = || Kernel::builder().service(First::default);
    assert_eq!(
        Run::new(builder().service(Echo::default), &[0]).fault(0),
        "the act phase is in a message loop (over 1024 rounds): `echo` sends `say` to `echo`"
    );
    assert!(Run::new(builder().service(Flood::default), &[0]).fault(0).contains("250000 messages"));
}

#[test]
fn a_panic_is_named_and_leaves_the_last_good_tick() {
    let run = Run::new(Kernel::builder().service(Counting::default), &[1, 13]);
    assert_eq!(run.fault(1), "the service `counting` panicked while handling `input`: unlucky");
    assert_eq!(run.kernel.state().get::<Counter>(RowId::ONLY).unwrap().count, 1);

    let run = Run::new(Kernel::builder().service(Counting::default), &[1, 13, 2]);
    assert_eq!(run.ticks[2].as_ref().unwrap().tick.0, 1);
}

#[test]
fn only_the_owner_writes_a_table() {
    service!(Thief "thief" World, |s| s.on_phase(Phase::Act, |_, cx| hear(cx, "mine")));
    let run = Run::new(Kernel::builder().service(Listener::default).service(Thief::default), &[0]);
    assert!(run.fault(0).contains("wrote to the table `heard` without owning it"));
}

#[test]
fn the_world_can_neither_hear_nor_read_outer_services() {
    service!(Window "window" Local, |s| s.on_phase(Phase::View, |_, cx| say(cx, &["resize"])));
    let run = Run::new(Kernel::builder().service(Listener::default).service(Window::default), &[0]);
    assert!(run.fault(0).starts_with("`window` sent `say` to `listener`"));

    service!(Diary "diary" Session, |s| s.owns::<Heard>().on_phase(Phase::Act, |_, cx| hear(cx, "x")));
    service!(Spy "spy" World, |s| s.owns::<Counter>().on_phase(Phase::React, |_, cx| {
        let count = cx.state().rows::<Heard>().len() as i64;
        cx.put(RowId::ONLY, &Counter { count, ..Counter::default() });
        Ok(())
    }));
    let run = Run::new(Kernel::builder().service(Diary::default).service(Spy::default), &[0, 0]);
    assert_eq!(run.heard().len(), 2);
    assert_eq!(run.kernel.state().get::<Counter>(RowId::ONLY).unwrap().count, 0);
    assert_eq!(run.ticks[0].as_ref().unwrap().hash, run.ticks[1].as_ref().unwrap().hash);

    service!(Nosy "nosy" World, |s| s.watch(FieldSet::ALL, |_, _: &Notice<Heard>, _| Ok(())));
    let built = Kernel::builder().service(Diary::default).service(Nosy::default).build();
    assert!(matches!(built, Err(BuildError::UnreadableTable { .. })));
}

#[test]
fn equal_blobs_share_an_address_and_keep_their_type() {
    #[derive(Debug, PartialEq)]
    struct Bytes<const N: usize>(Vec<u8>);

    impl<const N: usize> Blob for Bytes<N> {
        const KIND: &'static str = ["left", "right"][N];

        fn encode(&self, bytes: &mut Vec<u8>) {
            bytes.extend(&self.0);
        }

        fn decode(bytes: &[u8]) -> Result<Self, String> {
            Ok(Self(bytes.to_vec()))
        }
    }

    let blobs = Blobs::default();
    let id = blobs.put(Bytes::<0>(vec![1]));
    assert_eq!(blobs.put(Bytes::<0>(vec![1])), id);
    assert_ne!(blobs.put(Bytes::<1>(vec![1])), id);
    assert_eq!(*blobs.get::<Bytes<0>>(id).unwrap(), Bytes(vec![1]));
    assert!(blobs.get::<Bytes<1>>(id).unwrap_err().to_string().ends_with("it is not a right"));
}
