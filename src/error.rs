use std::fmt::Display;
use std::path::Path;

/// Why a file could not be read, understood or written. Its text names the file, the place in it and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string() }
    }

    pub(crate) fn in_file(file: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", file.display()))
    }
}
