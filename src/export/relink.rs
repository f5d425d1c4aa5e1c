//! The paths in a packed model, turned into those of the copies.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::files;
use crate::import::{gltf as gltf_import, obj};

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The files of one asset, resolved, each with the place of its copy.
pub type Copies = BTreeMap<PathBuf, PathBuf>;

/// Given a name as a file has it, and where that leads, it gives the name for the copy, if that must differ.
type Rename<'a> = &'a dyn Fn(&str, &Path) -> Option<String>;

/// The bytes for the copy of `source`.
pub fn relinked(source: &Path, copies: &Copies) -> io::Result<Vec<u8>> {
    let bytes = std::fs::read(source)?;
    let folder = copies[&files::resolved(source)].parent();
    let rename = |old: &str, file: &Path| {
        let new = files::relative(copies.get(&files::resolved(file))?, folder);
        (new != old.trim_start_matches("./")).then_some(new)
    };
    let changed = match files::extension(source).as_str() {
        _ if copies.len() == 1 => None,
        "gltf" | "glb" => in_gltf(source, &bytes, &rename)?,
        "obj" | "mtl" => in_lines(source, &bytes, &rename),
        _ => None,
    };
    Ok(changed.unwrap_or(bytes))
}

fn in_gltf(source: &Path, bytes: &[u8], rename: Rename) -> io::Result<Option<Vec<u8>>> {
    let (mut json, binary) = gltf_import::unpack(bytes).map_err(io::Error::other)?;
    let mut has_changed = false;
    for list in ["/buffers", "/images", "/extensions/KHR_audio_emitter/audio"] {
        let items = json.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for uri in items.filter_map(|item| item.get_mut("uri")) {
            let Some(old) = uri.as_str().filter(|uri| !uri.starts_with("data:")) else { continue };
            let (name, file) = gltf_import::file_of_uri(old, source);
            if let Some(new) = rename(&name, &file) {
                *uri = utf8_percent_encode(&new, ESCAPED_IN_URI).to_string().into();
                has_changed = true;
            }
        }
    }
    if !has_changed {
        return Ok(None);
    }
    let json = serde_json::to_vec(&json)?;
    if !bytes.starts_with(b"glTF") {
        return Ok(Some(json));
    }
    gltf_import::glb(json, binary).map(Some).map_err(io::Error::other)
}

/// Lines that name no file keep their bytes, which may be in any encoding.
fn in_lines(source: &Path, bytes: &[u8], rename: Rename) -> Option<Vec<u8>> {
    let text = files::text(bytes).ok();
    let mut result = Vec::with_capacity(bytes.len());
    let mut has_changed = false;
    for line in text.as_deref().map_or(bytes, str::as_bytes).split_inclusive(|byte| b"\r\n".contains(byte)) {
        let old_line = obj::text(line);
        let mut new_line = old_line.clone();
        for (name, file) in obj::files_named_in(&old_line, source) {
            if let Some((at, new)) = new_line.rfind(name).zip(rename(name, &file)) {
                new_line.replace_range(at..at + name.len(), &new);
            }
        }
        has_changed |= new_line != old_line;
        result.extend_from_slice(if new_line == old_line { line } else { new_line.as_bytes() });
    }
    has_changed.then_some(result)
}
