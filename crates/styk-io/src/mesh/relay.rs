//! Works on the pieces of a stream on several threads, and joins the results in order.
//!
//! rayon's `par_bridge` loses the order. Here each thread holds one piece, so memory does not grow with the file.

use std::io;
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;

use crate::error::Fault;

/// A smaller file is read before another thread would have woken.
pub(crate) const BYTES_WORTH_THREADS: u64 = 2 << 20;

/// More would only wait to read or to join.
const MOST_THREADS: usize = 8;

/// `fetch` fills a piece, or gives false at the end. Only `prepare` runs on several pieces at once. The first fault
/// in the order of the stream counts. None of the three may wait for rayon.
pub(crate) fn relay<P: Default>(
    bytes: u64,
    fetch: &mut (dyn FnMut(&mut P) -> io::Result<bool> + Send),
    prepare: &(dyn Fn(&mut P) + Sync),
    join: &mut (dyn FnMut(&mut P) -> Result<(), Fault> + Send),
) -> Result<(), Fault> {
    // `join` is handed from the holder of each piece to that of the next. A panic drops it, which stops the others.
    let (start, first) = sync_channel(1);
    _ = start.send(Ok(join));
    let stream = Mutex::new((Some(fetch), first));
    let work = || -> Option<()> {
        let mut piece = P::default();
        loop {
            let (pass_on, next) = sync_channel(1);
            let mut held = stream.lock().ok()?;
            let fetched = held.0.as_mut()?(&mut piece);
            if !matches!(fetched, Ok(true)) {
                held.0 = None;
            }
            let turn = std::mem::replace(&mut held.1, next);
            drop(held);
            if matches!(fetched, Ok(true)) {
                prepare(&mut piece);
            }
            let outcome = turn.recv().ok()?.and_then(|join| -> Result<_, Fault> {
                if fetched? {
                    join(&mut piece)?;
                }
                Ok(join)
            });
            if outcome.is_err() {
                stream.lock().ok()?.0 = None;
            }
            pass_on.send(outcome).ok()?;
        }
    };
    if bytes < BYTES_WORTH_THREADS {
        work();
    } else {
        rayon::in_place_scope(|scope| {
            (1..rayon::current_num_threads().min(MOST_THREADS)).for_each(|_| scope.spawn(|_| _ = work()));
            work();
        });
    }
    let last = stream.into_inner().ok().and_then(|(_, last)| last.try_recv().ok());
    last.expect("a panic has ended the scope").map(drop)
}
