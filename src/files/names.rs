//! File names that every system accepts.

use std::path::Path;

/// A file's extension in lower case.
pub fn extension(file: impl AsRef<Path>) -> String {
    file.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A user's name as part of a file name on any system. Different names stay different, letter case aside.
pub fn safe_name(name: &str) -> String {
    const LONGEST: usize = 80;
    let is_plain = |c: char| c.is_alphanumeric() || " -_".contains(c);
    let escaped = |c: char| {
        if is_plain(c) {
            c.to_string()
        } else {
            c.to_string().bytes().map(percent_encoding::percent_encode_byte).collect()
        }
    };
    let mut safe: String = name.chars().map(escaped).collect();
    if safe.len() > LONGEST {
        safe.truncate(safe.floor_char_boundary(LONGEST - 9));
        safe += &format!("~{:08x}", crc32fast::hash(name.as_bytes()));
    }
    safe
}

/// Windows takes these stems for devices, whatever the extension. Their first letter is escaped.
pub fn unreserved(stem: &str) -> String {
    let name = stem.trim_end().to_lowercase();
    let number = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let is_port = number.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number));
    if is_port || ["con", "prn", "aux", "nul"].contains(&name.as_str()) {
        format!("{}{}", percent_encoding::percent_encode_byte(stem.as_bytes()[0]), &stem[1..])
    } else {
        stem.to_owned()
    }
}

#[test]
fn only_the_names_of_devices_are_escaped() {
    let stems = ["aux", "Con", "NUL ", "com1", "lpt²", "aux@2s", "console", "com10"];
    assert_eq!(stems.map(unreserved), ["%61ux", "%43on", "%4EUL ", "%63om1", "%6Cpt²", "aux@2s", "console", "com10"]);
}
