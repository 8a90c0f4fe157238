//! Taking a resume point on another thread.

use std::sync::Arc;

use crate::context::ServiceEnv;
use crate::host::Recipe;
use crate::inner::at_once;
use crate::kernel::Slot;
use crate::placement::Placement;
use crate::{Inputs, Kernel, Lineage, ResumePoint, WorldTick};

/// Comes to the resume point that a kernel could [take](Kernel::save) now, but on any thread, and while that goes
/// on. It has services of its own.
pub struct Understudy {
    /// With the kernel's tables, and no services yet.
    kernel: Kernel,
    cast: Vec<(Recipe, Arc<ServiceEnv>)>,
}

impl Kernel {
    /// One for the present moment.
    pub fn understudy(&self) -> Understudy {
        let kernel = Self {
            slots: Vec::new(),
            schema: self.schema.clone(),
            routes: self.routes.clone(),
            state: self.state.clone(),
            lineage: Lineage::default(),
            busy: self.busy.clone(),
            blobs: self.blobs.clone(),
            attached: None,
            ..*self
        };
        let cast = self.slots.iter().map(|slot| (slot.recipe.clone(), slot.env.clone())).collect();
        Understudy { kernel, cast }
    }
}

impl Understudy {
    /// Runs the ticks that have led there from an earlier point. It gives `None` if they lead elsewhere.
    pub fn catch_up(
        self,
        from: &ResumePoint,
        ticks: impl IntoIterator<Item = (WorldTick, Inputs)>,
    ) -> Option<ResumePoint> {
        let Self { mut kernel, cast } = self;
        let slot = |(recipe, env): (Recipe, _)| Slot {
            placement: Placement::inline(recipe()),
            recipe,
            env,
        };
        kernel.slots.extend(cast.into_iter().map(slot));
        at_once(async {
            kernel.restore(from).await.ok()?;
            let mut state = from.state.clone();
            for (age, inputs) in ticks {
                state = kernel.resimulate(state, age, inputs).await.ok()?;
            }
            kernel.save().await.ok().filter(|point| point.state.hash() == state.hash())
        })
    }
}
