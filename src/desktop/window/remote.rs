//! The inspector beside the window. It follows the recording as it is written, and sends orders back.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use tintype_replay::Recording;
use tintype_tools::GameView;
use tintype_tui::{Order, Remote};

use crate::failure::{Failure, Outcome};
use crate::game_view::OwnGame;
use crate::play::Inspection;

/// The game's end.
struct InTerminal {
    orders: Receiver<Order>,
    over: Arc<AtomicBool>,
    thread: JoinHandle<Outcome<()>>,
}

struct Controls {
    orders: Sender<Order>,
    over: Arc<AtomicBool>,
}

impl Remote for Controls {
    fn order(&self, order: Order) {
        _ = self.orders.send(order);
    }

    fn is_over(&self) -> bool {
        self.over.load(Ordering::Relaxed)
    }
}

pub(crate) fn inspect_in_terminal(path: &Path) -> Outcome<Box<dyn Inspection>> {
    let ((send, orders), over, path) =
        (crossbeam_channel::unbounded(), Arc::<AtomicBool>::default(), path.to_owned());
    let controls = Controls { orders: send, over: over.clone() };
    let inspect = move || {
        // The first tick is still on its way to the disk.
        let opened = (0..200).find_map(|_| {
            Recording::open(&path)
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(50)))
                .ok()
        });
        let recording = opened.map_or_else(|| Recording::open(&path), Ok)?;
        OwnGame.inspector(recording).controlling(controls).run().map_err(Failure::trouble)
    };
    Ok(Box::new(InTerminal {
        orders,
        over,
        thread: std::thread::Builder::new()
            .name("inspector".into())
            .spawn(inspect)
            .map_err(Failure::trouble)?,
    }))
}

impl Inspection for InTerminal {
    fn orders(&self) -> Option<Vec<Order>> {
        let mut orders = Vec::new();
        loop {
            match self.orders.try_recv() {
                Ok(order) => orders.push(order),
                Err(TryRecvError::Empty) => return Some(orders),
                Err(TryRecvError::Disconnected) => return None,
            }
        }
    }

    fn finish(self: Box<Self>) -> Outcome<()> {
        self.over.store(true, Ordering::Relaxed);
        self.thread
            .join()
            .unwrap_or_else(|_| Err(Failure::trouble("the inspector stopped unexpectedly")))
    }
}
