//! A document and its history, in a form that another process can take up.

use std::path::PathBuf;

use super::document::{Document, Outlook};
use super::step::Step;
use crate::import::Fingerprint;
use crate::{Error, scene};

/// Each step is a whole scene here, so those of a large level are cut short, the furthest first.
const HISTORY_BYTES: usize = 32 << 20;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Handover {
    file: Option<PathBuf>,
    on_disk: Fingerprint,
    scene: String,
    saved: Option<String>,
    outlook: Option<Outlook>,
    /// Done and undone, each from the nearest on.
    history: [Vec<(String, String)>; 2],
}

impl Handover {
    pub fn of(document: &Document) -> Result<Self, Error> {
        let mut document = document.clone();
        document.commit();
        let history = [&document.done, &document.undone].map(|steps| {
            let (written, mut bytes) =
                (steps.iter().rev().map_while(|step| Some((step.label(), scene::to_ron(&step.scene).ok()?))), 0);
            let fits = |(_, text): &(String, String)| {
                bytes += text.len();
                bytes <= HISTORY_BYTES
            };
            written.take_while(fits).collect()
        });
        let saved = document.saved.as_ref().map(scene::to_ron).transpose().map_err(Error::new)?;
        let scene = scene::to_ron(document.scene()).map_err(Error::new)?;
        Ok(Self { file: document.file, on_disk: document.on_disk, scene, saved, outlook: document.outlook, history })
    }

    pub fn into_document(self) -> Result<Document, Error> {
        let parse = |text: &str| scene::parse(text).map_err(Error::new);
        let [done, undone] = self.history.map(|steps| {
            steps
                .into_iter()
                .rev()
                .map(|(name, text)| Ok(Step::new(name, parse(&text)?)))
                .collect::<Result<Vec<_>, Error>>()
        });
        let mut document = Document::new(Default::default(), self.file);
        (document.done, document.undone, document.saved) =
            (done?, undone?, self.saved.as_deref().map(parse).transpose()?);
        document.show(parse(&self.scene)?);
        (document.on_disk, document.outlook) = (self.on_disk, self.outlook);
        Ok(document)
    }
}
