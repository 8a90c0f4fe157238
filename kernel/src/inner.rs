//! Worlds within worlds.

use std::pin::pin;
use std::task::{Poll, Waker};

use crate::{Blobs, Command, Fault, Inputs, Kernel, ResumePoint, State, WorldTick};

/// A kernel whose services run on the caller's thread, so that it can tick inside another's
/// handler, or with no runtime at all. Dropping it frees all that it has.
///
/// A service that keeps one makes it world state by [housing](crate::Declaration::houses) its
/// tables, and [putting them](crate::Context::put_world) there after each tick.
pub struct InnerKernel {
    kernel: Kernel,
    next: WorldTick,
    /// Whether the services have yet to see the tables.
    cold: bool,
}

/// Everything that is needed to continue an [`InnerKernel`] bit for bit.
#[derive(Clone)]
pub struct InnerPoint {
    point: ResumePoint,
    next: WorldTick,
    cold: bool,
}

impl InnerPoint {
    /// Roughly how much memory it takes.
    pub fn size_bytes(&self) -> usize {
        self.point.size_bytes()
    }
}

impl InnerKernel {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self { kernel, next: WorldTick(0), cold: false }
    }

    /// The tables after the last tick.
    pub fn state(&self) -> &State {
        self.kernel.state()
    }

    /// The blob store.
    pub fn blobs(&self) -> &Blobs {
        self.kernel.blobs()
    }

    /// Runs one tick of the world services.
    pub fn tick(&mut self, mut inputs: Inputs) -> Result<(), Fault> {
        if std::mem::take(&mut self.cold) {
            inputs.commands.insert(0, Command::rebase());
        }
        self.kernel.state =
            at_once(self.kernel.resimulate(self.kernel.state.clone(), self.next, inputs))?;
        self.next.0 += 1;
        Ok(())
    }

    /// Goes on from the tables that an outer state has under a path, with cold services.
    pub fn start_from(&mut self, outer: &State, path: &str, next: WorldTick) {
        (self.kernel.state, self.next, self.cold) =
            (outer.world(path, self.kernel.schema()), next, true);
    }

    /// Takes a resume point.
    pub fn save(&mut self) -> Result<InnerPoint, Fault> {
        Ok(InnerPoint { point: at_once(self.kernel.save())?, next: self.next, cold: self.cold })
    }

    /// Returns to one that a kernel of the same services took.
    pub fn restore(&mut self, InnerPoint { point, next, cold }: &InnerPoint) -> Result<(), Fault> {
        (self.kernel.state, self.next, self.cold) = (point.state().clone(), *next, *cold);
        at_once(self.kernel.restore(point))
    }

    /// A hash of all its services' private state.
    pub fn fingerprint(&mut self) -> Result<u64, Fault> {
        Ok(at_once(self.kernel.fingerprints())?
            .iter()
            .fold(0, |all, one| all.rotate_left(7) ^ one.hash))
    }
}

pub(crate) fn at_once<T>(work: impl Future<Output = T>) -> T {
    match pin!(work).poll(&mut std::task::Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("only an actor makes a kernel wait"),
    }
}
