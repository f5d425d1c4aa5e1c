//! Keeps unsaved work through a crash or a failed GPU.

use std::path::PathBuf;

use crate::Error;
use crate::editor::model::{Autosave, Document, Recovered};

const RETRY_SECONDS: f64 = 3.0;

pub struct Safekeeper {
    /// Why unsaved work is not being kept, until it is again.
    pub failure: Option<Error>,
    folder: Option<PathBuf>,
    autosave: Option<Autosave>,
    retry_at: f64,
}

impl Safekeeper {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { failure: None, folder, autosave: None, retry_at: 0.0 }
    }

    fn autosave(&mut self) -> Result<Option<&mut Autosave>, Error> {
        if self.autosave.is_none() {
            self.autosave = self.folder.as_deref().map(Autosave::new).transpose()?;
        }
        Ok(self.autosave.as_mut())
    }

    pub fn tick(&mut self, context: &egui::Context, document: &Document) {
        if !document.is_modified() {
            return self.discard();
        }
        let now = context.input(|input| input.time);
        let wait = if now < self.retry_at {
            Ok(Some(self.retry_at - now))
        } else {
            self.autosave().and_then(|autosave| autosave.map_or(Ok(None), |autosave| autosave.tick(document, now)))
        };
        match wait {
            Ok(Some(seconds)) => context.request_repaint_after_secs(seconds as f32 + 0.05),
            Ok(None) if self.failure.take_if(|_| !document.is_in_gesture()).is_some() => context.request_repaint(),
            Ok(None) => {}
            Err(error) => {
                (self.failure, self.retry_at) = (Some(error), now + RETRY_SECONDS);
                context.request_repaint();
            }
        }
    }

    /// Writes unsaved work at once. False if that failed.
    pub fn flush(&mut self, document: &Document) -> bool {
        !document.is_modified()
            || self.autosave().is_ok_and(|autosave| autosave.is_some_and(|kept| kept.write(document).is_ok()))
    }

    /// The old record goes only once the new one is written.
    pub fn take_over(&mut self, recovered: Recovered) {
        if self.flush(&recovered.document) {
            recovered.discard();
        }
    }

    pub fn discard(&mut self) {
        self.failure = None;
        if let Some(autosave) = &mut self.autosave {
            autosave.discard();
        }
    }
}
