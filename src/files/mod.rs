//! Reading within a limit, and writing all or nothing. Every write goes through a [`Guard`].

mod batch;
mod guard;
mod names;
mod paths;
mod receipt;
mod staged;

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::{fs, io};

pub use self::batch::Batch;
pub use self::guard::{Guard, is_output};
pub use self::names::{extension, safe_name, unreserved};
#[cfg(feature = "cli")]
pub use self::paths::relative;
pub use self::paths::{folder_of, is_foreign, real, resolved};
pub use self::receipt::{Receipt, checksum};
pub use self::staged::{Staged, abandon_all, create_folder};

pub fn read(file: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(file)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > limit {
        let (size, limit) = (metadata.len().div_ceil(1 << 20), limit >> 20);
        return Err(io::Error::other(format!("it is too large: {size} MiB, and the limit is {limit} MiB")));
    }
    fs::read(file)
}

/// UTF-8, or what a byte order mark says, and whether some bytes were neither.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    (text, has_errors)
}

pub fn text(bytes: &[u8]) -> io::Result<Cow<'_, str>> {
    match decode(bytes) {
        (text, false) => Ok(text),
        _ => Err(io::Error::other("it is not UTF-8 text; save it again with that encoding")),
    }
}

/// For files whose comments and labels may be in any encoding.
pub fn lossy_text(bytes: &[u8]) -> Cow<'_, str> {
    decode(bytes).0
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// How a file begins, less its white space, to tell its kind by. Empty if it cannot be read.
pub fn start_of(file: &Path) -> String {
    const BYTES: u64 = 4096;
    let mut start = Vec::new();
    if file.is_file() {
        // What cannot be read is of no known kind.
        let _ = fs::File::open(file).and_then(|file| file.take(BYTES).read_to_end(&mut start));
    }
    lossy_text(&start).split_whitespace().collect()
}
