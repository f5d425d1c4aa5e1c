//! Whether a copy still shows its level. It goes by checksums, since a clone gives files new times.

use std::path::{Component, Path};

use crate::files;
use crate::import::Result;
use crate::import::gltf::json::entries;
use crate::import::gltf::unpack;
use crate::import::reader::{Reader, fingerprint};
use crate::scene::limits;

pub struct Freshness {
    /// The first of the level's files that is not as the copy knew it.
    pub changed: Option<String>,
    /// Of all those files as they now are.
    pub checksum: u32,
}

/// The folder of the Godot project that a file lies in.
pub fn project_of(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|above| above.join("project.godot").is_file())
}

/// Of the file that Godot knows by that path. `None` if it cannot be read.
pub fn checksum_of(project: &Path, resource: &str, reader: &mut Reader) -> Option<u32> {
    let within = Path::new(resource.strip_prefix("res://")?);
    if !within.components().all(|part| matches!(part, Component::Normal(_))) {
        return None;
    }
    let file = project.join(within);
    reader.sources.push((file.clone(), fingerprint(&file)));
    Some(files::checksum(&files::read(&file, limits::ASSET_BYTES).ok()?))
}

impl Freshness {
    /// Where the game's project is not there at all, the copy is all that there is.
    pub fn load(copy: &Path, level: &Path, reader: &mut Reader) -> Result<Self> {
        let (json, _) = unpack(&reader.read(copy, limits::ASSET_BYTES)?)?;
        let level = files::resolved(level);
        let mut changed = None;
        let mut hasher = crc32fast::Hasher::new();
        if let Some(project) = project_of(&level) {
            for (resource, known) in entries(&json["extras"]["uses"]) {
                let now = checksum_of(project, resource, reader);
                hasher.update(&now.unwrap_or_default().to_le_bytes());
                if now.map(u64::from) != known.as_u64() {
                    changed.get_or_insert(resource.clone());
                }
            }
        }
        Ok(Self { changed, checksum: hasher.finalize() })
    }
}
