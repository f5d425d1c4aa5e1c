//! The lines of an OBJ or MTL file, and the files that they name.

use std::path::{Path, PathBuf};

use crate::files;
use crate::import::reader::beside;

/// Old exporters write names in any encoding. A byte that is not UTF-8 becomes `%XX`, so that such names stay apart.
fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|&byte| percent_encoding::percent_encode_byte(byte)));
    }
    text
}

/// With continued lines joined.
pub fn text(bytes: &[u8]) -> String {
    let text = files::text(bytes).unwrap_or_else(|_| escaped(bytes).trim_start_matches('\u{feff}').to_owned().into());
    files::with_plain_line_ends(&text).replace("\\\n", " ")
}

/// Each line's number, its keyword, and the rest of it.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    (1..).zip(text.lines().map(str::trim)).map(|(number, line)| {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        (number, keyword, rest.trim())
    })
}

/// A name may hold `#`, so only statements of numbers can end in a comment.
pub fn without_comment(rest: &str) -> &str {
    rest.split('#').next().unwrap_or(rest).trim_end()
}

pub fn numbers(rest: &str) -> Option<Vec<f64>> {
    without_comment(rest).split_whitespace().map(|word| word.parse().ok()).collect()
}

pub fn unquoted(name: &str) -> &str {
    name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).filter(|inner| !inner.contains('"')).unwrap_or(name)
}

/// The names after `mtllib`. One may hold spaces, with or without quotes.
pub fn library_names<'a>(file: &Path, rest: &'a str) -> Vec<&'a str> {
    if beside(file, rest).is_file() {
        return vec![rest];
    }
    let mut names = Vec::new();
    for (index, mut run) in rest.split('"').enumerate() {
        while let Some(end) = run.to_ascii_lowercase().find(".mtl ").filter(|_| index % 2 == 0) {
            names.push(run[..end + 4].trim());
            run = &run[end + 4..];
        }
        names.push(run.trim());
    }
    names.retain(|name| !name.is_empty());
    names
}

/// Where a file is that `from` names. Exporters write paths as they were on their own machine, so ever shorter ends
/// of one are tried beside `from`, in any letter case. If none is there, it is the path as written.
pub fn locate(from: &Path, name: &str) -> PathBuf {
    let written = beside(from, name);
    if written.is_file() {
        return written;
    }
    let parts: Vec<&str> = name.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let in_textures: Vec<&str> = ["textures"].into_iter().chain(parts.last().copied()).collect();
    let step = |folder: PathBuf, part: &&str| {
        let mut entries: Vec<_> = std::fs::read_dir(&folder).ok()?.flatten().map(|entry| entry.file_name()).collect();
        entries.sort();
        let alike =
            entries.into_iter().find(|entry| escaped(entry.as_encoded_bytes()).to_lowercase() == part.to_lowercase());
        alike.map(|entry| folder.join(entry)).or_else(|| matches!(*part, "." | "..").then(|| folder.join(part)))
    };
    let mut ends = (0..parts.len()).map(|first| &parts[first..]).chain([&in_textures[..]]);
    let found =
        ends.find_map(|end| end.iter().try_fold(files::folder_of(from).to_owned(), step).filter(|file| file.is_file()));
    found.unwrap_or(written)
}
