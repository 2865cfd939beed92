use std::pin::pin;

use futures_util::future::{AbortHandle, Abortable, Either, select};
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;

/// Work in the background. Dropping it ends the work, and drops what the work holds.
pub struct Spawned(AbortHandle);

impl Spawned {
    pub fn start(work: impl Future<Output = ()> + 'static) -> Self {
        let (handle, registration) = AbortHandle::new_pair();
        spawn_local(async { Abortable::new(work, registration).await.unwrap_or_default() });
        Self(handle)
    }
}

impl Drop for Spawned {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub async fn within<T>(seconds: f64, work: impl Future<Output = T>) -> Option<T> {
    match select(pin!(work), TimeoutFuture::new((1000.0 * seconds) as u32)).await {
        Either::Left((outcome, _)) => Some(outcome),
        Either::Right(_) => None,
    }
}
