//! Scenes to and from RON.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use ron::error::SpannedError;
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};

use super::record::EXTENSIONS;
use super::{Scene, VERSION, comments, limits, suggestion};
use crate::{Error, files};

/// ron counts several levels for each of a node's. This leaves room for `validate` to name the node that is too deep.
const RON_NESTING: usize = 6 * limits::NESTING;

fn options() -> ron::Options {
    ron::Options::default().with_recursion_limit(RON_NESTING)
}

/// Reads a scene. It may still have problems: see [`super::validate`].
pub fn load(file: &Path) -> Result<Scene, Error> {
    parse(&read(file)?).map_err(|cause| Error::in_file(file, cause))
}

pub fn read(file: &Path) -> Result<String, Error> {
    let text = files::read(file, limits::SCENE_BYTES).and_then(|bytes| Ok(files::text(&bytes)?.into_owned()));
    text.map_err(|cause| Error::in_file(file, cause))
}

pub fn parse(text: &str) -> Result<Scene, String> {
    if text.trim().is_empty() {
        return Err("the file is empty; the smallest scene is `(version: 1)`".to_owned());
    }
    let text = &files::with_plain_line_ends(text);
    match version_of(text) {
        Some(version) if version > VERSION.into() => Err(format!(
            "`version` is {version}, which is newer than this Stencilfoot reads ({VERSION}): update Stencilfoot"
        )),
        Some(0) => Err("`version` must be at least 1".to_owned()),
        _ => {
            let mut scene = without_comments(text).map_err(|error| describe(&error, text))?;
            comments::read(&mut scene, text);
            Ok(scene)
        }
    }
}

fn without_comments(text: &str) -> Result<Scene, SpannedError> {
    let scene = options().with_default_extension(EXTENSIONS).from_str(text)?;
    // Each version only adds fields, whose defaults keep an older scene's meaning.
    Ok(Scene { version: VERSION, ..scene })
}

fn fields_to_ron(scene: &Scene) -> Result<String, ron::Error> {
    let layout = ron::ser::PrettyConfig::new().extensions(EXTENSIONS).new_line("\n");
    Ok(options().to_string_pretty(scene, layout)? + "\n")
}

pub fn to_ron(scene: &Scene) -> Result<String, ron::Error> {
    let fields = fields_to_ron(scene)?;
    let means_the_same =
        |text: &str| without_comments(text).is_ok_and(|read| fields_to_ron(&read).as_ref() == Ok(&fields));
    Ok(comments::written_into(fields.clone(), scene, means_the_same))
}

/// The file that a scene's paths start from: for a link, its target.
pub fn home_of(file: &Path) -> PathBuf {
    if file.is_symlink() { files::real(file) } else { file.to_owned() }
}

/// The file is replaced whole or not at all.
pub fn save(scene: &Scene, file: &Path, guard: &files::Guard) -> Result<(), Error> {
    guard.write(file, to_ron(scene).map_err(|cause| Error::in_file(file, cause))?.as_bytes())
}

/// Reads no further than `version`, since the rest of a newer file may mean nothing to this build.
fn version_of(text: &str) -> Option<u64> {
    struct Finder<'a>(&'a Cell<Option<u64>>);

    #[derive(serde::Deserialize, PartialEq)]
    #[serde(field_identifier, rename_all = "lowercase")]
    enum Field {
        Version,
        #[serde(other)]
        Other,
    }

    impl<'de> Visitor<'de> for Finder<'_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a scene")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
            while fields.next_key()? == Some(Field::Other) {
                fields.next_value::<IgnoredAny>()?;
            }
            self.0.set(Some(fields.next_value()?));
            Ok(())
        }
    }

    let version = Cell::new(None);
    // Stopping early is an error to ron; a real one is reported by the full parse.
    let _ = ron::Deserializer::from_str_with_options(text, &options()).ok()?.deserialize_struct(
        "Scene",
        &[],
        Finder(&version),
    );
    version.get()
}

fn describe(error: &SpannedError, text: &str) -> String {
    let unknown = |what: &str, found: &str, known: &[&str]| {
        let hint = suggestion(found, known.iter().copied());
        let hint = if hint.is_empty() { format!("; expected one of: {}", known.join(", ")) } else { hint };
        format!("unknown {what} `{found}`{hint}")
    };
    let cause = match &error.code {
        ron::Error::NoSuchStructField { expected, found, .. } => unknown("field", found, expected),
        ron::Error::NoSuchEnumVariant { expected, found, .. } => unknown("variant", found, expected),
        ron::Error::ExceededRecursionLimit => format!("nodes nest more than {} deep", limits::NESTING),
        ron::Error::ExpectedNamedStructLike(name) if name.starts_with("DVec") => {
            "a vector takes round brackets, as in (1, 2, 3)".to_owned()
        }
        ron::Error::Eof => "the file ends too early".to_owned(),
        other => other.to_string(),
    };
    let place = error.span.end;
    let line = text.lines().nth(place.line.saturating_sub(1)).unwrap_or_default();
    let excerpt: String = line.chars().skip(place.col.saturating_sub(50)).take(80).collect();
    let excerpt = if excerpt.trim().is_empty() { String::new() } else { format!("\n    {}", excerpt.trim()) };
    format!("line {}, column {}: {cause}{excerpt}", place.line, place.col)
}
