//! Godot's binary format for a resource. Its text format takes a second for each 5 MB of bytes.

pub enum Value {
    Int(i32),
    Float(f32),
    Text(String),
    Rect([f32; 4]),
    Vector([f32; 3]),
    Color([f32; 4]),
    Map(Vec<(String, Value)>),
    List(Vec<Value>),
    Bytes(Vec<u8>),
    Ints(Vec<i32>),
    Texts(Vec<String>),
}

pub type Properties = Vec<(&'static str, Value)>;

const MAGIC: &[u8] = b"RSRC";
/// Little-endian, single precision, Godot 4.5, and the format's version.
const HEADER: [u32; 5] = [0, 0, 4, 5, 6];
/// Resources have names, and may have ids.
const FLAGS: u32 = 3;
const NO_ID: [u8; 8] = [0xff; 8];
const RESERVED_WORDS: usize = 11;
/// An object, which is an external resource, which is the first.
const FIRST_EXTERNAL: [u32; 3] = [24, 3, 0];

impl Value {
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn text(&mut self, text: &str) {
        self.words([text.len() as u32 + 1]);
        self.0.extend(text.bytes().chain([0]));
    }

    fn floats(&mut self, kind: u32, floats: &[f32]) {
        self.words([kind].into_iter().chain(floats.iter().map(|float| float.to_bits())));
    }

    /// It starts with the number that the format gives its type.
    fn value(&mut self, value: &Value) {
        match value {
            Value::Int(int) => self.words([3, *int as u32]),
            Value::Float(float) => self.floats(4, &[*float]),
            Value::Text(text) => {
                self.words([5]);
                self.text(text);
            }
            Value::Rect(floats) => self.floats(11, floats),
            Value::Vector(floats) => self.floats(12, floats),
            Value::Color(floats) => self.floats(20, floats),
            Value::Map(entries) => {
                self.words([26, entries.len() as u32]);
                for (key, value) in entries {
                    self.value(&Value::Text(key.clone()));
                    self.value(value);
                }
            }
            Value::List(items) => {
                self.words([30, items.len() as u32]);
                for item in items {
                    self.value(item);
                }
            }
            Value::Bytes(bytes) => {
                self.words([31, bytes.len() as u32]);
                self.0.extend(bytes);
                self.0.extend(&[0; 3][..bytes.len().next_multiple_of(4) - bytes.len()]);
            }
            Value::Ints(ints) => {
                self.words([32, ints.len() as u32].into_iter().chain(ints.iter().map(|int| *int as u32)))
            }
            Value::Texts(texts) => {
                self.words([34, texts.len() as u32]);
                for text in texts {
                    self.text(text);
                }
            }
        }
    }
}

/// A `.res` with the script at that path in the project.
pub fn resource(script: &str, properties: &Properties) -> Vec<u8> {
    let mut file = Writer(MAGIC.to_vec());
    file.words(HEADER);
    file.text("Resource");
    // It has no import data.
    file.words([0, 0, FLAGS]);
    file.0.extend(NO_ID);
    file.words([0; RESERVED_WORDS]);

    let count = properties.len() as u32 + 1;
    file.words([count]);
    for name in ["script"].into_iter().chain(properties.iter().map(|(name, _)| *name)) {
        file.text(name);
    }
    file.words([1]);
    file.text("Script");
    file.text(script);
    file.0.extend(NO_ID);
    // The one resource of its own starts right after its offset.
    file.words([1]);
    file.text("local://marks");
    file.words([file.0.len() as u32 + 8, 0]);

    file.text("Resource");
    file.words([count, 0].into_iter().chain(FIRST_EXTERNAL));
    for (name, (_, value)) in (1..).zip(properties) {
        file.words([name]);
        file.value(value);
    }
    file.0.extend(MAGIC);
    file.0
}
