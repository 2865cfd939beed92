use futures_util::future::{AbortHandle, Abortable};
use wasm_bindgen_futures::spawn_local;

/// Work in the background. Dropping it ends the work, and drops what the work holds.
pub struct Task(AbortHandle);

impl Task {
    pub fn start(work: impl Future<Output = ()> + 'static) -> Self {
        let (handle, registration) = AbortHandle::new_pair();
        spawn_local(async { Abortable::new(work, registration).await.unwrap_or_default() });
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}
