use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::Error;

/// How far a long task has come, and a way for another thread to stop it.
#[derive(Default)]
pub struct Progress {
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Fails once the task is cancelled.
    pub fn reach(&self, share: f64) -> Result<(), Error> {
        self.share.fetch_max((share.clamp(0.0, 1.0) * 1e6) as u32, Ordering::Relaxed);
        if self.is_cancelled() { Err(Error::new("cancelled")) } else { Ok(()) }
    }

    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        self.share.load(Ordering::Relaxed) as f32 / 1e6
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
