//! Ctrl-C and its kin, for commands that have a file to complete or to remove first.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on, the first signal is only noted. A second ends the program at once.
    pub fn listen() -> Self {
        let noted = Self::default();
        #[cfg(not(target_family = "wasm"))]
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            use signal_hook::flag;

            use crate::failure::Status;

            // Without a handler the signal ends the program, which leaves a cut-off recording.
            let second = flag::register_conditional_shutdown(
                signal,
                Status::Interrupted as i32,
                noted.0.clone(),
            );
            drop(second.and_then(|_| flag::register(signal, noted.0.clone())));
        }
        noted
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// A writer that fails once this has come.
    pub fn guard(&self, out: impl Write) -> impl Write {
        Interruptible { out, interrupt: self }
    }
}

struct Interruptible<'a, W> {
    out: W,
    interrupt: &'a Interrupt,
}

impl<W: Write> Write for Interruptible<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // `write_all` would try again after `ErrorKind::Interrupted`.
        if self.interrupt.has_come() {
            Err(io::Error::other("interrupted"))
        } else {
            self.out.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
