//! Reading Godot's text files, as far as an export must: their headings, and the properties under each.

/// A heading such as `[node name="Sun" parent="."]`, and what follows it. Every value is as the file has it.
#[derive(Clone, Default)]
pub struct Section<'a> {
    pub kind: &'a str,
    pub attributes: Vec<(&'a str, &'a str)>,
    pub properties: Vec<(&'a str, &'a str)>,
}

/// Splits at each `separator` that is outside strings and brackets, and leaves comments out.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => {
                while let Some((_, inner)) = characters.next().filter(|(_, inner)| *inner != '"') {
                    if inner == '\\' {
                        characters.next();
                    }
                }
            }
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ';' if depth == 0 => {
                parts.push(&text[start..at]);
                start = characters.find(|(_, inner)| *inner == '\n').map_or(text.len(), |(end, _)| end);
            }
            _ if character == separator && depth == 0 => {
                parts.push(&text[start..at]);
                start = at;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn pair(text: &str) -> Option<(&str, &str)> {
    text.split_once('=').map(|(name, value)| (name.trim(), value.trim()))
}

/// The first has no heading, and holds what comes before any.
pub fn sections(text: &str) -> Vec<Section<'_>> {
    let mut all = vec![Section::default()];
    for statement in split(text, '\n') {
        if let Some(heading) = statement.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            let (kind, attributes) = heading.split_once(' ').unwrap_or((heading, ""));
            // Godot writes a space after the `=` of a connection's `binds`.
            let mut pairs = Vec::<(&str, &str)>::new();
            for word in split(attributes, ' ') {
                match pairs.last_mut() {
                    Some((_, value)) if value.is_empty() => *value = word,
                    _ => pairs.extend(pair(word)),
                }
            }
            all.push(Section { kind, attributes: pairs, properties: Vec::new() });
        } else if let Some(section) = all.last_mut() {
            section.properties.extend(pair(statement));
        }
    }
    all
}

fn find<'a>(pairs: &[(&str, &'a str)], name: &str) -> Option<&'a str> {
    pairs.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

/// The first string in a value, such as the id in `ExtResource("1_a")`.
pub fn string_in(value: &str) -> Option<String> {
    serde_json::Deserializer::from_str(&value[value.find('"')?..]).into_iter().next()?.ok()
}

impl<'a> Section<'a> {
    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        find(&self.attributes, name)
    }

    pub fn property(&self, name: &str) -> Option<&'a str> {
        find(&self.properties, name)
    }
}

impl std::fmt::Display for Section<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}", self.kind)?;
        self.attributes.iter().try_for_each(|(name, value)| write!(f, " {name}={value}"))?;
        writeln!(f, "]")?;
        self.properties.iter().try_for_each(|(name, value)| writeln!(f, "{name} = {value}"))
    }
}

/// The path of what a value such as `ExtResource("1")` refers to.
pub fn external_path(all: &[Section], value: &str) -> Option<String> {
    let id = string_in(value)?;
    let has_id = |section: &&Section| section.attribute("id").and_then(string_in).as_ref() == Some(&id);
    string_in(all.iter().filter(|section| section.kind == "ext_resource").find(has_id)?.attribute("path")?)
}

pub fn root<'a, 'b>(all: &'b [Section<'a>]) -> Option<&'b Section<'a>> {
    all.iter().find(|section| section.kind == "node")
}
