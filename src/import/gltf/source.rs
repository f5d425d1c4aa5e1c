//! A glTF file as it came: its JSON, its buffers and its images. An export copies from this.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::compression;
use super::json::{entries, index, list};
use crate::import::reader::{Reader, beside};
use crate::import::{ImportError, Result, Texture, refuse};
use crate::scene::limits;

pub struct Source {
    pub json: Value,
    buffers: Vec<Arc<Vec<u8>>>,
    decompressed: Vec<OnceLock<Result<Vec<u8>>>>,
    pub images: Vec<Result<Arc<Texture>>>,
    /// What `KHR_audio_emitter` keeps in other files, by URI.
    pub sounds: HashMap<String, Vec<u8>>,
}

/// The name that a URI in `model` stands for, and where that file is.
pub fn file_of_uri(uri: &str, model: &Path) -> (String, PathBuf) {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned();
    let file = beside(model, &name);
    (name, file)
}

fn read_uri(uri: &str, file: &Path, reader: &mut Reader) -> Result<Vec<u8>> {
    if let Ok(inline) = data_url::DataUrl::process(uri) {
        return inline
            .decode_to_vec()
            .map(|(bytes, _)| bytes)
            .map_err(|_| ImportError::because("a data URI is damaged"));
    }
    let (name, file) = file_of_uri(uri, file);
    reader.read(&file, limits::ASSET_BYTES).map_err(|cause| ImportError::because(format!("{name}: {cause}")))
}

/// The JSON, and the binary chunk if there is one.
pub fn unpack(bytes: &[u8]) -> Result<(Value, Option<Vec<u8>>)> {
    let invalid = |cause: &dyn std::fmt::Display| ImportError::because(format!("it is not a valid glTF file: {cause}"));
    let (text, binary) = if bytes.starts_with(b"glTF") {
        if bytes.get(8..12).is_none_or(|length| length[1..] == [0; 3] && length[0] < 20) {
            return Err(invalid(&"its header is cut short"));
        }
        let glb = gltf::Glb::from_slice(bytes).map_err(|cause| invalid(&cause))?;
        (glb.json, glb.bin.map(Into::into))
    } else {
        (bytes.into(), None)
    };
    let text = crate::files::lossy_text(&text);
    let json: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(|cause| invalid(&cause))?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.starts_with("2.") => Ok((json, binary)),
        Some(version) => refuse!("it is glTF {version}, and only glTF 2 can be read"),
        None => Err(invalid(&"it has no `asset.version`")),
    }
}

/// The opposite of [`unpack`], for a binary file.
pub fn glb(json: Vec<u8>, binary: Option<Vec<u8>>) -> Result<Vec<u8>> {
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: json.into(), bin: binary.map(Into::into) }.to_vec().map_err(ImportError::because)
}

impl Source {
    pub fn load(file: &Path, reader: &mut Reader) -> Result<Self> {
        let bytes = reader.read(file, limits::ASSET_BYTES)?;
        let ((json, mut binary), mut size, mut by_uri) = (unpack(&bytes)?, bytes.len(), HashMap::new());
        drop(bytes);
        super::extensions::refuse_unknown_required(&json)?;
        let load = |buffer: &Value| match buffer["uri"].as_str() {
            // Only readers without meshopt need a fallback buffer.
            _ if entries(&buffer["extensions"]).any(|(_, extension)| extension["fallback"] == true) => {
                Ok(Arc::default())
            }
            Some(uri) => {
                let read = || read_uri(uri, file, reader).inspect(|bytes| size += bytes.len()).map(Arc::new);
                by_uri.entry(uri.to_owned()).or_insert_with(read).clone()
            }
            None => Ok(Arc::new(binary.take().unwrap_or_default())),
        };
        let buffers = list(&json["buffers"]).iter().map(load).collect::<Result<_>>()?;
        let uris =
            list(&json["extensions"]["KHR_audio_emitter"]["audio"]).iter().filter_map(|sound| sound["uri"].as_str());
        let sounds = uris.filter_map(|uri| Some((uri.to_owned(), read_uri(uri, file, reader).ok()?))).collect();
        let decompressed = vec![OnceLock::new(); list(&json["bufferViews"]).len()];
        let mut source = Self { json, buffers, decompressed, images: Vec::new(), sounds };
        source.refuse_excess(size)?;
        // Many images may name the same bytes.
        let mut known = HashMap::new();
        let mut image = |image: &Value| {
            let (uri, view) = (image["uri"].as_str(), index(&image["bufferView"]));
            let read = || {
                let bytes = match (uri, view) {
                    (Some(uri), _) => read_uri(uri, file, reader)?,
                    (None, Some(view)) => source.view(view)?.to_vec(),
                    (None, None) => refuse!("its image has no data"),
                };
                Ok(Arc::new(Texture::new(bytes, Path::new(uri.unwrap_or_default()))))
            };
            known.entry((uri.map(str::to_owned), view)).or_insert_with(read).clone()
        };
        source.images = list(&source.json["images"]).iter().map(&mut image).collect();
        Ok(source)
    }

    /// An item of one of the file's top-level lists, such as "meshes".
    pub fn item(&self, name: &str, index: usize) -> Result<&Value> {
        let Some(item) = list(&self.json[name]).get(index).filter(|item| item.is_object()) else {
            let one = if name == "meshes" { "mesh" } else { name.trim_end_matches('s') };
            refuse!("it refers to {one} {index}, which does not exist");
        };
        Ok(item)
    }

    /// A buffer view's bytes, decompressed.
    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = self.item("bufferViews", index)?;
        match entries(&view["extensions"]).find(|(name, _)| name.ends_with("_meshopt_compression")) {
            None => self.range(view),
            Some((_, packed)) => {
                let decoded =
                    self.decompressed[index].get_or_init(|| compression::meshopt(packed, self.range(packed)?));
                decoded.as_deref().map_err(Clone::clone)
            }
        }
    }

    fn range(&self, view: &Value) -> Result<&[u8]> {
        let [buffer, start, length] =
            ["buffer", "byteOffset", "byteLength"].map(|name| index(&view[name]).unwrap_or(0));
        self.item("buffers", buffer)?;
        slice(&self.buffers[buffer], start, length)
    }

    /// The scene that is shown, if the file has any.
    pub fn scene(&self) -> Result<Option<&Value>> {
        let has_scenes = !list(&self.json["scenes"]).is_empty();
        has_scenes.then(|| self.item("scenes", index(&self.json["scene"]).unwrap_or(0))).transpose()
    }

    /// Each node's parent.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let nodes = list(&self.json["nodes"]);
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for child in super::json::indices(&node["children"]).filter(|&child| child < nodes.len()) {
                parents[child] = Some(parent);
            }
        }
        parents
    }
}

pub fn slice(bytes: &[u8], start: usize, length: usize) -> Result<&[u8]> {
    let found = bytes.get(start..).and_then(|rest| rest.get(..length));
    found.ok_or_else(|| ImportError::because("it refers to data past the end of a buffer; is the file cut short?"))
}
