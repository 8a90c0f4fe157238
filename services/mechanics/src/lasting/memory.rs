//! The prints that have been taken on any branch of time.

use std::collections::BTreeMap;

use tintype_kernel::{
    BlobId, Command, Context, Declaration, Handled, Kind, Phase, PlayerId, Row, RowId, Service,
    Text, Value, row,
};
use tintype_world::net::MAX_PLAYERS;
use tintype_world::photo::{Hands, Taken};

use super::{Brought, LastingCamera, id_of};

const BRING: &str = "+bring";

row! {
    /// One of the latest photos of a lasting camera. Later ones have higher ids.
    #[non_exhaustive]
    pub struct LastingPrint in "lasting_prints" {
        /// Who took it.
        pub owner: PlayerId,
        /// The camera's name.
        pub taken_with: Text,
        /// Its exposure.
        pub print: BlobId,
    }
}

impl LastingPrint {
    pub(super) fn brought_by(command: &Command) -> Option<Self> {
        let (BRING, Value::List(cells)) = (&*command.name, &command.argument) else { return None };
        Some(Self::from_cells(cells))
    }
}

pub(super) struct Memory;

impl Service for Memory {
    const NAME: &'static str = "memory";
    const KIND: Kind = Kind::Session;

    fn declare(service: &mut Declaration<Self>) {
        service.owns::<LastingPrint>().on(Self::taken).only_while::<LastingCamera>();
        service.on_phase(Phase::Input, Self::hand_down).only_while::<LastingPrint>();
    }
}

impl Memory {
    fn taken(&mut self, taken: &Taken, cx: &mut Context) -> Handled {
        // A player's double only does again what they did.
        let Some(camera) = LastingCamera::of(taken, cx).filter(|_| taken.player.0 < MAX_PLAYERS)
        else {
            return Ok(());
        };
        let new = LastingPrint {
            owner: taken.player,
            taken_with: taken.camera.clone(),
            print: taken.exposure,
        };
        cx.put(cx.state().rows::<LastingPrint>().next_id(), &new);
        let is_alike = |(_, old): &(RowId, LastingPrint)| {
            (old.owner, &old.taken_with) == (new.owner, &new.taken_with)
        };
        let older = cx
            .state()
            .rows::<LastingPrint>()
            .iter()
            .rev()
            .filter(is_alike)
            .skip(camera.lasting as usize);
        Vec::from_iter(older).into_iter().for_each(|(id, _)| cx.remove::<LastingPrint>(id));
        Ok(())
    }

    fn hand_down(&mut self, cx: &mut Context) -> Handled {
        let mut seen = BTreeMap::<RowId, u32>::new();
        let is_lacking = |print: &LastingPrint| {
            let id = id_of(print.owner, print.print);
            let alike = seen.entry(id).or_default();
            *alike += 1;
            *alike > Brought::count(id, cx)
                && cx.state().rows::<Hands>().contains(print.owner.into())
        };
        let lacking = Vec::from_iter(
            cx.state().rows::<LastingPrint>().iter().map(|(_, print)| print).filter(is_lacking),
        );
        for print in lacking {
            cx.hand_down(Command {
                name: BRING.into(),
                argument: Value::List(print.to_cells().iter().cloned().collect()),
            });
        }
        Ok(())
    }
}
