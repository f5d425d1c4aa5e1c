//! Autosave. Each running editor keeps one file of unsaved work, and a lock that tells others that it is alive.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::SystemTime;

use super::document::{Document, Outlook};
use crate::import::Fingerprint;
use crate::{Error, files, scene};

/// Work is kept once it has stood still this long, and at the latest after `LONGEST_WAIT`.
const QUIET_SECONDS: f64 = 1.0;
const LONGEST_WAIT: f64 = 15.0;
const POLL_SECONDS: f64 = 0.2;
const OUTLOOK: &str = "view";

#[derive(serde::Serialize, serde::Deserialize)]
struct Record {
    file: Option<PathBuf>,
    /// That file as the work knew it.
    on_disk: Fingerprint,
    scene: String,
}

pub struct Autosave {
    record: PathBuf,
    _lock: File,
    /// The revision last seen, when it was first seen, and since when work has waited to be kept.
    seen: Option<(u64, f64)>,
    waiting_since: Option<f64>,
    is_written: bool,
    /// It has a file of its own, so that a look around encodes no scene. With it, when it was last written.
    outlook: (Option<Outlook>, f64),
    /// A large scene takes a while to encode, and a disk may take longer.
    writing: Option<JoinHandle<Result<(), Error>>>,
}

/// The unsaved work of an editor that is no longer running.
pub struct Recovered {
    pub document: Document,
    pub saved_at: SystemTime,
    record: PathBuf,
    _lock: File,
}

fn lock(record: &Path) -> Option<File> {
    let lock = File::create(record.with_extension("lock")).ok()?;
    lock.try_lock().ok().map(|()| lock)
}

fn remove(record: &Path) {
    // What cannot be removed is offered once more, which does no harm.
    let _ = ["json", OUTLOOK, "lock"].map(|extension| fs::remove_file(record.with_extension(extension)));
}

impl Autosave {
    pub fn new(folder: &Path) -> Result<Self, Error> {
        files::create_folder(folder)?;
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos();
        let record = folder.join(format!("{now}-{}.json", std::process::id()));
        let lock = lock(&record).ok_or_else(|| Error::in_file(folder, "cannot be written"))?;
        Ok(Self {
            record,
            _lock: lock,
            seen: None,
            waiting_since: None,
            is_written: false,
            outlook: (None, f64::MIN),
            writing: None,
        })
    }

    /// Gives the seconds after which it wants to be called again, if it does.
    pub fn tick(&mut self, document: &Document, now: f64) -> Result<Option<f64>, Error> {
        if !document.is_modified() {
            self.discard();
            return Ok(None);
        }
        if self.writing.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return Ok(Some(POLL_SECONDS));
        }
        // Work that could not be written is due again at once.
        self.finish_writing().inspect_err(|_| self.waiting_since = Some(f64::MIN))?;
        if self.seen.is_none_or(|(revision, _)| revision != document.revision) {
            self.seen = Some((document.revision, now));
            self.waiting_since.get_or_insert(now);
        }
        let (Some((_, changed)), Some(since)) = (self.seen, self.waiting_since) else {
            return Ok(self.keep_outlook(document, now));
        };
        let due = (changed + QUIET_SECONDS).min(since + LONGEST_WAIT);
        if now < due || document.is_in_gesture() {
            return Ok((now < due).then_some(due - now));
        }
        self.start_writing(document);
        Ok(Some(POLL_SECONDS))
    }

    /// At most once a second. Gives the seconds until it can, if it has to wait.
    fn keep_outlook(&mut self, document: &Document, now: f64) -> Option<f64> {
        let wait = Some(self.outlook.1 + QUIET_SECONDS - now).filter(|_| self.outlook.0 != document.outlook)?;
        if wait <= 0.0 {
            self.outlook.1 = now;
            self.write_outlook(document);
        }
        (wait > 0.0).then_some(wait)
    }

    fn write_outlook(&mut self, document: &Document) {
        self.outlook.0.clone_from(&document.outlook);
        // Without it, the work is still recovered, and seen from its camera.
        let _ =
            serde_json::to_vec(&document.outlook).map(|bytes| fs::write(self.record.with_extension(OUTLOOK), bytes));
    }

    fn start_writing(&mut self, document: &Document) {
        self.write_outlook(document);
        (self.waiting_since, self.is_written) = (None, true);
        let (place, file, scene) = (self.record.clone(), document.file.clone(), document.scene().clone());
        let on_disk = document.on_disk;
        self.writing = Some(std::thread::spawn(move || {
            files::create_folder(files::folder_of(&place))?;
            let record = Record { file, on_disk, scene: scene::to_ron(&scene).map_err(Error::new)? };
            files::Guard::default().write(&place, &serde_json::to_vec(&record).map_err(Error::new)?)
        }));
    }

    fn finish_writing(&mut self) -> Result<(), Error> {
        let Some(thread) = self.writing.take() else { return Ok(()) };
        thread.join().unwrap_or_else(|_| Err(Error::new("the task stopped unexpectedly")))
    }

    /// At once.
    pub fn write(&mut self, document: &Document) -> Result<(), Error> {
        // This write takes the place of any other, however that went.
        let _ = self.finish_writing();
        self.start_writing(document);
        self.finish_writing()
    }

    pub fn discard(&mut self) {
        (self.seen, self.waiting_since) = (None, None);
        // A write that ended later would bring the record back.
        let _ = self.finish_writing();
        if std::mem::take(&mut self.is_written) {
            // At worst, work that was saved or given up is offered once more.
            let _ = fs::remove_file(&self.record);
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        let _ = self.finish_writing();
        if !self.is_written {
            remove(&self.record);
        }
    }
}

impl Recovered {
    /// The newest. Any others are offered at later starts.
    pub fn find(folder: &Path) -> Option<Self> {
        let mut records: Vec<_> =
            fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path().with_extension("json")).collect();
        records.sort();
        records.dedup();
        records.into_iter().rev().find_map(|record| {
            let lock = lock(&record)?;
            let Ok(saved_at) = fs::metadata(&record).and_then(|metadata| metadata.modified()) else {
                remove(&record);
                return None;
            };
            let Record { file, on_disk, scene } = serde_json::from_slice(&fs::read(&record).ok()?).ok()?;
            let scene = scene::parse(&scene)
                .ok()
                .filter(|scene| crate::world::refuse_errors(&record, &scene::validate(scene)).is_ok())?;
            let (mut document, outlook) =
                (Document::recovered(scene, file, on_disk), fs::read(record.with_extension(OUTLOOK)));
            document.outlook = outlook.ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            Some(Self { document, saved_at, record, _lock: lock })
        })
    }

    /// Whether saving it would replace what somebody else has saved since.
    pub fn is_overtaken(&self) -> bool {
        self.document.is_changed_on_disk() && self.document.file.as_deref().is_some_and(Path::exists)
    }

    pub fn discard(self) {
        remove(&self.record);
    }
}
