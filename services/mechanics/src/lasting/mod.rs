//! Lasting prints: photos that stay in hand when time is rewound to before they were taken.
//!
//! The session's `memory` owns `lasting_prints`, which no rewind undoes, and hands down each that the world lacks.
//! The world's `lasting` owns `lasting_cameras` and `brought`, and sends [`Give`]. Both receive [`Taken`].

mod memory;

use std::collections::BTreeMap;

use tintype_kernel::{
    BlobId, Command, Context, Declaration, Handled, PlayerId, RowId, Service, Text, row,
};
use tintype_world::level::{Draft, LevelKeys, LevelPart, LevelStep, Reader, Section};
use tintype_world::photo::{Give, Taken};
use tintype_world::registrar::Copies;
use tintype_world::{GameBuilder, Mechanic, gallery};

pub use memory::LastingPrint;

const CAMERAS: LevelPart<BTreeMap<Text, u32>> = LevelPart::new("lasting cameras");
const MAX_PRINTS: u32 = 16;

/// A camera's `lasting`.
pub struct Lasting;

impl Mechanic for Lasting {
    const NAME: &'static str = "lasting";

    fn build(&self, game: &mut GameBuilder) {
        game.service(|| LastingService).service(|| memory::Memory);
        game.add(LevelKeys::of("camera", read)).add(LevelStep::End(store));
        game.add(gallery!["lasting.toml", "lasting.script"]);
    }
}

row! {
    /// A camera whose photos outlast rewinds, as do its copies'. The row's id is made from its name.
    #[non_exhaustive]
    pub struct LastingCamera in "lasting_cameras" {
        /// Its name.
        pub name: Text,
        /// How many of a player's latest photos do.
        pub lasting: u32,
    }
}

impl LastingCamera {
    fn of(taken: &Taken, cx: &Context) -> Option<Self> {
        cx.get(RowId::of_name(Copies::source_of(&taken.camera)))
    }
}

row! {
    /// A lasting print that this world has had, whether or not it has been placed since. The row's id is the print's.
    #[non_exhaustive]
    pub struct Brought in "brought" {
        /// Whether it came from a future that was undone.
        pub is_from_later: bool,
        /// How many it has had that are just alike, as those are which were taken from one spot.
        pub prints: u32,
    }
}

impl Brought {
    fn count(id: RowId, cx: &Context) -> u32 {
        cx.state().rows().cell(id, Self::prints).unwrap_or(0)
    }

    fn add(id: RowId, is_from_later: bool, cx: &mut Context) {
        cx.put(id, &Self { is_from_later, prints: Self::count(id, cx).saturating_add(1) });
    }
}

/// What a print goes by, in the world and in the session.
fn id_of(player: PlayerId, exposure: BlobId) -> RowId {
    RowId::of_name(&format!("{} {exposure}", player.0))
}

#[derive(Default)]
struct Declared(BTreeMap<Text, u32>);

fn read(reader: &mut Reader, section: &Section, draft: &mut Draft) {
    let count = section.count("lasting", 0..=MAX_PRINTS).filter(|&count| count > 0);
    reader
        .notes
        .entry::<Declared>()
        .0
        .extend(count.map(|count| (draft.object.name.clone(), count)));
}

fn store(reader: &mut Reader, _: &Section) {
    let Declared(cameras) = std::mem::take(reader.notes.entry());
    if !cameras.is_empty() {
        reader.put(&CAMERAS, &cameras, Vec::new());
    }
}

struct LastingService;

impl Service for LastingService {
    const NAME: &'static str = "lasting";

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<LastingCamera>().owns::<Brought>().on(Self::command);
        service.on(Self::taken).only_while::<LastingCamera>();
    }
}

impl LastingService {
    fn command(&mut self, command: &Command, cx: &mut Context) -> Handled {
        for (name, lasting) in CAMERAS.loaded_by(command, cx)?.into_iter().flatten() {
            cx.put(RowId::of_name(&name), &LastingCamera { name, lasting });
        }
        if let Some(LastingPrint { owner, taken_with, print, .. }) =
            LastingPrint::brought_by(command)
        {
            Brought::add(id_of(owner, print), true, cx);
            cx.send(Give { player: owner, camera: Some(taken_with), exposure: print });
        }
        Ok(())
    }

    fn taken(&mut self, taken: &Taken, cx: &mut Context) -> Handled {
        if LastingCamera::of(taken, cx).is_some() {
            Brought::add(id_of(taken.player, taken.exposure), false, cx);
        }
        Ok(())
    }
}
