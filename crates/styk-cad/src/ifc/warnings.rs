//! The library tells of some faces that it skips only in its log. This listens to it.

use std::cell::RefCell;
use std::fmt::Debug;
use std::sync::LazyLock;

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Dispatch, Event, Level, Metadata, Subscriber};

use crate::Error;

thread_local! {
    static FIRST: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Fails if the library warns, or says that it skips or simplifies a face, while `work` runs on this thread.
pub(super) fn as_error<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    static LISTENER: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(Listener));
    // A thread that waits for rayon may take up another item meanwhile.
    let outer = FIRST.take();
    let result = tracing::dispatcher::with_default(&LISTENER, work);
    FIRST.replace(outer).map_or(result, |warning| Err(Error::Invalid(warning)))
}

struct Listener;

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.is_event()
    }

    fn event(&self, event: &Event) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            let message = if field.name() == "message" { format!("{value:?}") } else { return };
            let is_loss = ["skipping", "advanced_face"].iter().any(|start| message.starts_with(start));
            if is_loss || *event.metadata().level() <= Level::WARN {
                FIRST.with_borrow_mut(|first| _ = first.get_or_insert(message));
            }
        });
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn enter(&self, _: &Id) {}

    fn exit(&self, _: &Id) {}
}
