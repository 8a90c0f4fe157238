//! What can go wrong in building a kernel, and in running one.

use crate::{RowId, TableId, Text};

/// Services that do not fit together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum BuildError {
    #[error("a kernel has room for 64 services")]
    TooManyServices,
    #[error("two services are called `{0}`")]
    DuplicateService(Text),
    #[error("the table `{0}` has two owners")]
    DuplicateTable(Text),
    #[error("the service `{service}` watches `{table}`, which is not a table that it may read")]
    UnreadableTable { service: Text, table: Text },
}

/// Why a tick could not be completed. The kernel's tables stay those of the last good tick.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error("the service `{service}` panicked while handling `{message}`: {cause}")]
    Panicked { service: Text, message: Text, cause: String },
    #[error("the service `{service}` failed while handling `{message}`: {cause}")]
    Failed { service: Text, message: Text, cause: String },
    #[error("the {phase} phase is in a message loop ({bound}): {}", .exchanges.join("; "))]
    Loop { phase: &'static str, bound: String, exchanges: Vec<String> },
    #[error("`{sender}` sent `{message}` to `{receiver}`, which it can influence only by inputs")]
    Backflow { sender: Text, message: Text, receiver: Text },
    #[error("a service asked for a rewind, but this kernel runs without a timeline")]
    NoTimeline,
    #[error("the service `{0}` has stopped, because its runtime was shut down")]
    Stopped(Text),
}

/// A recorded change that does not fit the state that it was applied to.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a change to row {row} of table {} does not fit the state before it", .table.0)]
pub struct ChangeError {
    pub(crate) table: TableId,
    pub(crate) row: RowId,
}
