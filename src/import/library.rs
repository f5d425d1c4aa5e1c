use std::any::{Any, TypeId};
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tempfile::TempDir;

use super::godot::{Freshness, copy_name};
use super::reader::{Fingerprint, Reader, fingerprint, is_built_in};
use super::{ImportError, Result};
use crate::files::Guard;
use crate::geometry::Revision;
use crate::scene::{Scene, is_level};

/// Something that can be made from a file.
pub trait Asset: Any + Send + Sync + Sized {
    fn load(file: &Path, reader: &mut Reader) -> Result<Self>;

    /// Does ahead of time what its first use would otherwise wait for.
    fn warm_up(&self) {}
}

type Shared = Arc<dyn Any + Send + Sync>;
/// It is told whether to warm the asset up.
type Loader = Arc<dyn Fn(&Path, &mut Reader, bool) -> Result<Shared> + Send + Sync>;
type Key = (PathBuf, TypeId);

struct Entry {
    value: Result<Shared>,
    sources: Vec<(PathBuf, Fingerprint)>,
    loader: Loader,
    is_loading: bool,
}

struct Cache {
    entries: HashMap<Key, Entry>,
    revision: Revision,
    /// Holds the copies of levels for a scene that has no folder yet.
    scratch: Option<TempDir>,
}

#[derive(Clone)]
pub enum Loading {
    Blocking,
    /// An asset is [`ImportError::Pending`] until its thread is done, and then this is called.
    Background(Arc<dyn Fn() + Send + Sync>),
}

/// A scene's assets, each loaded once. Clones share their cache.
#[derive(Clone)]
pub struct Library {
    /// Where relative paths start.
    pub folder: PathBuf,
    pub loading: Loading,
    cache: Arc<Mutex<Cache>>,
}

fn load_shared<T: Asset>(file: &Path, reader: &mut Reader, warm_up: bool) -> Result<Shared> {
    let asset = T::load(file, reader)?;
    if warm_up {
        asset.warm_up();
    }
    Ok(Arc::new(asset))
}

impl Library {
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let cache = Cache { entries: HashMap::new(), revision: Revision::fresh(), scratch: None };
        Self { folder: folder.into(), loading: Loading::Blocking, cache: Arc::new(Mutex::new(cache)) }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn locate(&self, path: &str) -> PathBuf {
        if is_built_in(path) { path.into() } else { self.folder.join(path.replace('\\', "/")) }
    }

    /// The file that an asset is read from. For a Godot level, that is its copy.
    pub fn file_of(&self, path: &str) -> PathBuf {
        if !is_level(path) {
            return self.locate(path);
        }
        if self.folder != Path::new("") {
            return self.folder.join(copy_name(path));
        }
        let mut cache = self.cache();
        cache.scratch = cache.scratch.take().or_else(|| TempDir::with_prefix("stencilfoot").ok());
        cache.scratch.as_ref().map_or(Path::new(""), TempDir::path).join(copy_name(path))
    }

    pub fn get<T: Asset>(&self, path: &str) -> Result<Arc<T>> {
        self.cached(path, load_shared::<T>)
    }

    /// Of a Godot level's copy.
    pub fn freshness(&self, path: &str) -> Result<Arc<Freshness>> {
        let level = self.locate(path);
        self.cached(path, move |copy, reader, _| Ok(Arc::new(Freshness::load(copy, &level, reader)?)))
    }

    fn cached<T: Any + Send + Sync>(
        &self,
        path: &str,
        loader: impl Fn(&Path, &mut Reader, bool) -> Result<Shared> + Clone + Send + Sync + 'static,
    ) -> Result<Arc<T>> {
        let key = (self.file_of(path), TypeId::of::<T>());
        let mut cache = self.cache();
        while !cache.entries.contains_key(&key) {
            let loader: Loader = Arc::new(loader.clone());
            let entry = Entry {
                value: Err(ImportError::Pending),
                sources: Vec::new(),
                loader: loader.clone(),
                is_loading: true,
            };
            cache.entries.insert(key.clone(), entry);
            drop(cache);
            self.start(key.clone(), loader);
            cache = self.cache();
        }
        let value = cache.entries[&key].value.clone();
        value.map(|shared| shared.downcast().expect("the key holds the type")).map_err(|error| match error {
            ImportError::Failed(cause) if crate::files::is_foreign(path) => ImportError::Failed(format!(
                "{path}: {cause}; that path is from another system, where `pack` can gather the files"
            )),
            ImportError::Failed(cause) => ImportError::Failed(format!("{path}: {cause}")),
            ImportError::Pending => error,
        })
    }

    fn start(&self, key: Key, loader: Loader) {
        match &self.loading {
            Loading::Background(notify) if !is_built_in(&key.0.to_string_lossy()) => {
                let (library, notify) = (self.clone(), notify.clone());
                std::thread::spawn(move || {
                    library.load(key, loader, true);
                    library.cache().revision = Revision::fresh();
                    notify();
                });
            }
            _ => self.load(key, loader, false),
        }
    }

    fn load(&self, key: Key, loader: Loader, warm_up: bool) {
        let (mut reader, start) = (Reader::default(), Instant::now());
        // A decoder that panics on a damaged file must not take unsaved work with it.
        let value = catch_unwind(AssertUnwindSafe(|| loader(&key.0, &mut reader, warm_up)))
            .unwrap_or_else(|_| Err(ImportError::because("the file is damaged")));
        match &value {
            Ok(_) => log::info!("loaded {} in {:.1?}", key.0.display(), start.elapsed()),
            Err(cause) => log::warn!("could not load {}: {cause}", key.0.display()),
        }
        self.cache().entries.insert(key, Entry { value, sources: reader.sources, loader, is_loading: false });
    }

    /// Changes whenever [`Self::get`] may give something else than it did.
    pub fn revision(&self) -> Revision {
        self.cache().revision
    }

    pub fn files_loading(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> =
            self.cache().entries.iter().filter(|(_, entry)| entry.is_loading).map(|(key, _)| key.0.clone()).collect();
        files.sort();
        files
    }

    /// The files on disk that the asset at `path` was made from, its own first.
    pub fn sources_of(&self, path: &str) -> Vec<PathBuf> {
        let file = self.file_of(path);
        let cache = self.cache();
        let sources = cache.entries.iter().filter(|(key, _)| key.0 == file).flat_map(|(_, entry)| &entry.sources);
        let mut others: Vec<_> = sources
            .filter(|(source, seen)| *source != file && seen.is_some())
            .map(|(source, _)| source.clone())
            .collect();
        others.sort();
        others.dedup();
        std::iter::once(file).chain(others).collect()
    }

    /// Keeps a scene's own file safe, and all that it uses, through its models too.
    pub fn guard(&self, scene: &Scene, file: Option<&Path>) -> Guard {
        let assets = scene.asset_paths().into_iter().flat_map(|path| self.sources_of(&path));
        Guard::of(assets, file)
    }

    /// Those that it has loaded, less the built-in ones.
    pub fn files(&self) -> HashSet<PathBuf> {
        let cache = self.cache();
        let loaded = cache.entries.iter().filter(|(_, entry)| !entry.is_loading).map(|(key, _)| &key.0);
        loaded.filter(|file| !is_built_in(&file.to_string_lossy())).cloned().collect()
    }

    pub fn forget(&self, files: &HashSet<PathBuf>) {
        self.cache().entries.retain(|(file, _), _| !files.contains(file));
    }

    /// Loads again whatever has changed on disk. The old version stays in use until then.
    pub fn reload_changed(&self) {
        let idle = |(key, entry): (&Key, &Entry)| {
            (!entry.is_loading).then(|| (key.clone(), entry.sources.clone(), entry.loader.clone()))
        };
        let known: Vec<_> = self.cache().entries.iter().filter_map(idle).collect();
        for (key, sources, loader) in known {
            if sources.iter().any(|(file, seen)| fingerprint(file) != *seen) {
                self.cache().entries.entry(key.clone()).and_modify(|entry| entry.is_loading = true);
                self.start(key, loader);
                if matches!(self.loading, Loading::Blocking) {
                    self.cache().revision = Revision::fresh();
                }
            }
        }
    }
}
