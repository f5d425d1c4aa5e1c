use std::fmt::Display;
use std::path::Path;

/// Why a file could not be read, understood or written. Its text names the file, the place in it and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    message: String,
    can_be_forced: bool,
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), can_be_forced: false }
    }

    pub(crate) fn in_file(file: &Path, cause: impl Display) -> Self {
        Self::new(format!("{}: {cause}", file.display()))
    }

    /// A file that is replaced only if the user says so.
    pub(crate) fn in_the_way(file: &Path, what_it_is: impl Display) -> Self {
        Self { can_be_forced: true, ..Self::in_file(file, format!("{what_it_is}, and writing there would destroy it")) }
    }

    pub(crate) fn can_be_forced(&self) -> bool {
        self.can_be_forced
    }
}
