//! A packed model's absolute paths, turned into those of the copies.

use std::io;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::files;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The bytes for the copy of `source`, if they must differ. `all` are its asset's files, each with its copy.
pub fn relinked(source: &Path, copy: &Path, all: &[(PathBuf, PathBuf)]) -> io::Result<Option<Vec<u8>>> {
    let absolute = all.iter().filter(|(other, _)| other.has_root() && other != source);
    let mut names = Vec::from_iter(absolute.map(|(other, its_copy)| {
        (files::relative(other, None), files::relative(its_copy, Some(files::folder_of(copy))))
    }));
    // One path may be the start of another.
    names.sort_by_key(|(old, _)| std::cmp::Reverse(old.len()));
    match files::extension(source).as_str() {
        _ if names.is_empty() => Ok(None),
        "gltf" | "glb" => in_gltf(&std::fs::read(source)?, &names),
        "obj" | "mtl" => Ok(Some(in_text(&std::fs::read(source)?, &names))),
        _ => Ok(None),
    }
}

fn in_gltf(bytes: &[u8], names: &[(String, String)]) -> io::Result<Option<Vec<u8>>> {
    let binary =
        bytes.starts_with(b"glTF").then(|| gltf::Glb::from_slice(bytes)).transpose().map_err(io::Error::other)?;
    let text = encoding_rs::UTF_8.decode(binary.as_ref().map_or(bytes, |glb| &glb.json)).0;
    let (mut json, mut has_changed): (Value, _) = (serde_json::from_str(text.trim_end_matches('\0'))?, false);
    for list in ["/buffers", "/images", "/extensions/KHR_audio_emitter/audio"] {
        let items = json.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for uri in items.filter_map(|item| item.get_mut("uri")) {
            let name = percent_decode_str(uri.as_str().unwrap_or_default()).decode_utf8_lossy().replace('\\', "/");
            if let Some((_, new)) = names.iter().find(|(old, _)| *old == name) {
                (*uri, has_changed) = (utf8_percent_encode(new, ESCAPED_IN_URI).to_string().into(), true);
            }
        }
    }
    let Some(json) = has_changed.then(|| serde_json::to_vec(&json)).transpose()? else { return Ok(None) };
    match binary {
        Some(glb) => gltf::Glb { json: json.into(), ..glb }.to_vec().map(Some).map_err(io::Error::other),
        None => Ok(Some(json)),
    }
}

/// As bytes, since the rest of the file may be in any encoding.
fn in_text(bytes: &[u8], names: &[(String, String)]) -> Vec<u8> {
    let (mut result, mut at) = (Vec::with_capacity(bytes.len()), 0);
    let is_alike = |(old, new): (&u8, &u8)| old == new || (*old, *new) == (b'/', b'\\');
    while let Some(&byte) = bytes.get(at) {
        let starts_word = at > 0 && b" \t\"".contains(&bytes[at - 1]) && !byte.is_ascii_digit() && byte != b'-';
        let is_here =
            |old: &str| bytes.get(at..at + old.len()).is_some_and(|here| old.as_bytes().iter().zip(here).all(is_alike));
        let found = starts_word.then(|| names.iter().find(|(old, _)| is_here(old))).flatten();
        result.extend(found.map_or(&bytes[at..=at], |(_, new)| new.as_bytes()));
        at += found.map_or(1, |(old, _)| old.len());
    }
    result
}
