//! Taking back a session's last ticks, to try others in their place.

use tintype_kernel::Tick;

use super::{Session, in_tick};
use crate::SessionError;

impl Session {
    /// Goes back to a tick, or up to a second before it, as if no later one had been run, and says which that is.
    /// Session and local services go on from their tables alone.
    ///
    /// # Panics
    /// If it is being recorded, as a file cannot forget.
    pub async fn forget_after(&mut self, tick: Tick) -> Result<Tick, SessionError> {
        assert!(self.recorder.is_none(), "a recording keeps every tick");
        let entry = self.timeline.truncate(tick)?;
        let last = entry.record.tick;
        self.points.forget_after(last);
        self.liveness.forget_after(last);
        self.kernel.inherit(&entry.record, entry.state);
        (self.stale, self.rehearsal) = (true, Default::default());
        self.kernel.restart_outer().await.map_err(in_tick(last)).map(|()| last)
    }
}
