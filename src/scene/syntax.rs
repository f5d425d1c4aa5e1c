//! The outline of a RON text: where each field and item is, and the comments between them. ron itself skips those.

use std::ops::Range;

/// A field, a map's entry or a list's item.
#[derive(Default)]
pub struct Item<'a> {
    /// A field's name, or an entry's key with its quotes.
    pub key: Option<&'a str>,
    /// From its key to the end of its value.
    pub span: Range<usize>,
    pub value_start: usize,
    /// Those before it, and those after it on its line.
    pub comments: Vec<&'a str>,
    /// What its value has in brackets, as in `Box(...)`.
    pub inner: Option<Brackets<'a>>,
}

#[derive(Default)]
pub struct Brackets<'a> {
    pub items: Vec<Item<'a>>,
    /// Those after the last item.
    pub comments: Vec<&'a str>,
    /// Where the closing bracket is.
    pub end: usize,
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    /// Whether a line has ended since the last token that is no comment.
    is_on_new_line: bool,
}

/// Where a string or a character ends that starts `text`.
fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + 1).min(bytes.len())
}

/// Block comments nest.
fn block_comment_length(text: &str) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => depth += 1,
            [b'*', b'/', ..] => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
        if depth == 0 {
            break;
        }
    }
    at
}

fn token_length(text: &str) -> usize {
    let raw_hashes = text.strip_prefix('r').map(|rest| &rest[..rest.len() - rest.trim_start_matches('#').len()]);
    if let Some(hashes) = raw_hashes.filter(|hashes| text[1 + hashes.len()..].starts_with('"')) {
        let start = hashes.len() + 2;
        return text[start..].find(&format!("\"{hashes}")).map_or(text.len(), |end| start + end + hashes.len() + 1);
    }
    match text.as_bytes() {
        [b'/', b'/', ..] => text.find('\n').unwrap_or(text.len()),
        [b'/', b'*', ..] => block_comment_length(text),
        [b'"' | b'\'', ..] => quoted_length(text),
        _ => {
            let word = text.find(|c: char| c.is_whitespace() || "()[]{},:/\"".contains(c)).unwrap_or(text.len());
            word.max(1)
        }
    }
}

impl<'a> Scanner<'a> {
    fn token(&mut self) -> Option<&'a str> {
        let rest = self.text[self.at..].trim_start();
        let start = self.text.len() - rest.len();
        self.is_on_new_line |= self.text[self.at..start].contains('\n');
        self.at = start + token_length(rest).min(rest.len());
        (!rest.is_empty()).then(|| &self.text[start..self.at])
    }

    /// Up to and with the bracket that closes them.
    fn items(&mut self) -> Brackets<'a> {
        let mut brackets = Brackets { end: self.text.len(), ..Brackets::default() };
        let mut is_in_item = false;
        while let Some(token) = self.token() {
            let start = self.at - token.len();
            if token.starts_with("//") || token.starts_with("/*") {
                let is_trailing = !self.is_on_new_line && (is_in_item || token.starts_with("//"));
                match brackets.items.last_mut().filter(|_| is_trailing) {
                    Some(item) => item.comments.push(token),
                    None => brackets.comments.push(token),
                }
                continue;
            }
            self.is_on_new_line = false;
            if [")", "]", "}"].contains(&token) {
                brackets.end = start;
                break;
            }
            if token == "," {
                is_in_item = false;
                continue;
            }
            if !std::mem::replace(&mut is_in_item, true) {
                brackets.items.push(Item { span: start..start, value_start: start, ..Item::default() });
            }
            let Some(item) = brackets.items.last_mut() else { break };
            item.comments.append(&mut brackets.comments);
            if token == ":" {
                item.key = Some(&self.text[item.span.clone()]);
                item.value_start = self.text.len() - self.text[self.at..].trim_start().len();
            } else if ["(", "[", "{"].contains(&token) {
                // What is replaced here is an attribute such as `#![enable(...)]`, before the file's value.
                item.comments.extend(item.inner.take().into_iter().flat_map(Brackets::into_comments));
                item.inner = Some(self.items());
            }
            item.span.end = self.at;
        }
        brackets
    }
}

/// For a text that ron has accepted. Its one item is the file's value.
pub fn outline(text: &str) -> Brackets<'_> {
    Scanner { text, at: 0, is_on_new_line: true }.items()
}

impl<'a> Brackets<'a> {
    fn into_comments(self) -> Vec<&'a str> {
        let within = |item: Item<'a>| [item.comments, item.inner.unwrap_or_default().into_comments()].concat();
        self.items.into_iter().flat_map(within).chain(self.comments).collect()
    }
}

impl<'a> Item<'a> {
    pub fn items(&self) -> &[Item<'a>] {
        self.inner.as_ref().map_or(&[], |inner| &inner.items)
    }

    pub fn field(&self, name: &str) -> Option<&Item<'a>> {
        self.items().iter().find(|item| item.key == Some(name))
    }
}
