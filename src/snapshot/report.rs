//! One self-contained page, and JUnit XML.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, RgbImage};

use super::Case;
use crate::{Error, files, pictures};

/// A scene, and its cases or why it has none.
pub type SceneResult = (PathBuf, Result<Vec<Case>, Error>);

/// Safe in the text and the attributes of both HTML and XML, which has no way to write most control characters.
fn escaped(text: impl ToString) -> String {
    let is_writable = |c: char| (!c.is_control() || c == '\n') && !matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.to_string().replace(|c| !is_writable(c), "\u{fffd}")).into_owned()
}

/// Some CI pages show the attribute, and others only the text.
fn reason(tag: &str, lines: &[String]) -> String {
    format!("<{tag} message=\"{}\">{}</{tag}>", escaped(lines.join("; ")), escaped(lines.join("\n")))
}

fn image_tag(caption: &str, picture: &RgbImage) -> Result<String, Error> {
    Ok(format!(
        "<img alt=\"{caption}\" src=\"data:image/png;base64,{}\">",
        BASE64_STANDARD.encode(pictures::encode(picture.clone(), ImageFormat::Png)?)
    ))
}

fn section(scene: &str, case: &Case) -> Result<String, Error> {
    let tags = case
        .pictures()
        .filter(|(caption, _)| !case.passes() || *caption == "New")
        .map(|(caption, picture)| image_tag(caption, picture));
    let figures = match tags.collect::<Result<Vec<_>, _>>()?.as_slice() {
        [reference, new, difference] => format!(
            "<figure><div class=\"wipe\">{new}{reference}</div><input type=\"range\" aria-label=\"Wipe\">\
             <figcaption>Reference on the left, new on the right</figcaption></figure>\
             <figure>{difference}<figcaption>Difference</figcaption></figure>"
        ),
        others => others.iter().map(|tag| format!("<figure>{tag}</figure>")).collect(),
    };
    let differences: String = case.differences.iter().map(|line| format!("<li>{}</li>", escaped(line))).collect();
    let state = if case.passes() { "class=\"passed\"" } else { "class=\"failed\" open" };
    Ok(format!(
        "<details {state}><summary>{scene}: {}</summary><ul>{differences}</ul>{figures}</details>\n",
        escaped(&case.name)
    ))
}

pub fn write(folder: &Path, results: &[SceneResult], summary: &str, guard: &files::Guard) -> Result<(), Error> {
    let (mut sections, mut suites) = (Vec::new(), String::new());
    for (scene, result) in results {
        let scene = escaped(scene.display());
        let case_tag = |name: &str, inside: String| {
            format!(
                "    <testcase classname=\"{scene}\" file=\"{scene}\" name=\"{}\">{inside}</testcase>\n",
                escaped(name)
            )
        };
        let (counts, cases) = match result {
            Err(error) => {
                sections.push((
                    false,
                    format!(
                        "<details class=\"failed\" open><summary>{scene}</summary><pre>{}</pre></details>\n",
                        escaped(error)
                    ),
                ));
                ((1, 0, 1), case_tag("load", reason("error", &[error.to_string()])))
            }
            Ok(cases) => {
                cases
                    .iter()
                    .try_for_each(|case| section(&scene, case).map(|html| sections.push((case.passes(), html))))?;
                let failure = |case: &Case| {
                    if case.passes() { String::new() } else { reason("failure", &case.differences) }
                };
                (
                    (cases.len(), cases.iter().filter(|case| !case.passes()).count(), 0),
                    cases.iter().map(|case| case_tag(&case.name, failure(case))).collect(),
                )
            }
        };
        suites += &format!(
            "  <testsuite name=\"{scene}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{cases}  </testsuite>\n",
            counts.0, counts.1, counts.2
        );
    }
    sections.sort_by_key(|(passes, _)| *passes);
    let body =
        format!("<p>{}</p>\n{}", escaped(summary), sections.into_iter().map(|(_, html)| html).collect::<String>());
    files::create_folder(folder)?;
    guard
        .write(&folder.join("index.html"), include_str!("report.html").replace("<!-- results -->", &body).as_bytes())?;
    guard.write(
        &folder.join("junit.xml"),
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n{suites}</testsuites>\n").as_bytes(),
    )
}
