//! A row of words, read as the keys of the columns below it.

use std::cmp::Reverse;
use std::sync::Arc;

use super::cells::{ALIGNED, Cells, separator_of, value_of};
use crate::inspect::candidate::GroupName;
use crate::inspect::key::{Key, Names, lower};

const MAX_ROW_LEN: usize = 1 << 15;
const MAX_HEAD_LEN: usize = 64;
const MAX_TITLE_WORDS: usize = 4;

/// How clearly a row is one of heads, and not a title or data. The first field that differs decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Clarity {
    /// How many cells are usual names of columns. That of an ID counts twice.
    pub known_names: usize,
    names: usize,
    phrases: Reverse<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Heads {
    pub separator: Option<u8>,
    /// Empty for a sentence or a title.
    pub keys: Vec<Key>,
    /// The words of each, for people.
    pub names: Vec<Arc<str>>,
    /// The row as a single head.
    pub title: Key,
    pub clarity: Clarity,
    /// No cell begins with a digit, or is too long for a name.
    pub are_all_words: bool,
    pub are_all_filled: bool,
}

impl Heads {
    /// `None` for a row that is mostly values. `cells` is left as it was.
    pub fn of(row: &[u8], cells: &mut Cells, follows_ids: bool) -> Option<Self> {
        // pandas gives its index this head.
        if is_markup(row.strip_prefix(b"Unnamed: ").unwrap_or(row)) || !row.iter().any(u8::is_ascii_alphabetic) {
            return None;
        }
        let separator = separator_of(row).unwrap_or(ALIGNED);
        let before = (cells.separator.replace(separator), std::mem::take(&mut cells.ends));
        cells.divide(row, Some(row), true);
        let names: Vec<&[u8]> = (0..).map_while(|column| row.get(cells.span(column)?)).collect();
        (cells.separator, cells.ends) = before;

        let first_sign = |name: &[u8]| name.iter().copied().find(|byte| byte.is_ascii_alphanumeric() || *byte > 0x7f);
        let is_value =
            |name: &[u8]| name.len() > MAX_HEAD_LEN || first_sign(name).is_some_and(|sign| sign.is_ascii_digit());
        let values = names.iter().filter(|name| is_value(name)).count();
        if values > 0 && separator == ALIGNED {
            return None;
        }

        let loose = separator == ALIGNED && word_count(row) > 1;
        let key = |name: &[u8]| match Key::of_name(name) {
            key if follows_ids && is_chatter(name, &key) => Key::default(),
            // A title such as "Total orders" says nothing of the lines below it.
            key if loose && key.names == Names::NoId && name.len() == row.len() => Key::default(),
            key => {
                Key { loose: loose && !name.contains(&b'_'), is_assigned: !loose && key.names == Names::NoId, ..key }
            }
        };
        // Two columns can have the same letters in their heads, or none.
        let head = |(column, name): (GroupName, &&[u8])| {
            let key = key(name);
            Key { group: key.group.wrapping_add(column), ..key }
        };
        let keys: Vec<Key> = (0..).zip(&names).map(head).collect();
        let title = match keys.len() {
            _ if separator != ALIGNED => keys[0],
            ..=MAX_TITLE_WORDS => key(row),
            _ => Key::default(),
        };
        let mut clarity = Clarity::default();
        for (name, key) in names.iter().zip(&keys).filter(|(name, _)| first_sign(name).is_some() && !is_value(name)) {
            let words = word_count(name);
            clarity.names += 1;
            clarity.phrases.0 += usize::from(words > 1);
            clarity.known_names += if words <= 2 { known_name_score(name, key) } else { 0 };
        }
        if values > 0 && clarity.known_names == 0 && values >= clarity.names {
            return None;
        }
        let (are_all_words, are_all_filled) = (values == 0, clarity.names + values == names.len());
        let mut heads =
            Self { separator: Some(separator), keys, names: Vec::new(), title, clarity, are_all_words, are_all_filled };
        // Words with spaces between them are mostly a sentence.
        if separator == ALIGNED && !heads.names_an_id() {
            heads.keys.clear();
        }
        if heads.has_columns() {
            let text = |name: &&[u8]| String::from_utf8_lossy(&value_of(name)).trim_matches(['\u{feff}', ' ']).into();
            heads.names = names.iter().map(text).collect();
        }
        Some(heads)
    }

    pub fn has_columns(&self) -> bool {
        self.separator.is_some_and(|separator| separator != ALIGNED)
    }

    pub fn names_an_id(&self) -> bool {
        self.keys.iter().any(|key| key.names == Names::Id)
    }

    /// A spreadsheet pads a title to the width of its table.
    pub fn is_padded_title(&self) -> bool {
        self.clarity.names == 1 && self.title.group != 0
    }
}

fn word_count(text: &[u8]) -> usize {
    text.split(|byte| *byte == b' ').filter(|word| !word.is_empty()).count()
}

fn known_name_score(name: &[u8], key: &Key) -> usize {
    let is_usual = matches!(
        lower(name.trim_ascii(), &mut [0; 24]),
        b"name" | b"text" | b"title" | b"content" | b"url" | b"link" | b"nr" | b"type" | b"likes"
    );
    usize::from(is_usual || key.says_anything()) + usize::from(key.names == Names::Id)
}

/// Whether the words only mention a platform, as "Follow me on Instagram" does and "Discord servers" does not.
fn is_chatter(name: &[u8], key: &Key) -> bool {
    (key.platform.is_some() || key.is_foreign)
        && key.names != Names::Id
        && word_count(name) > 1 + usize::from(key.role.is_some())
}

/// Whether the row is a record with keys of its own, or markup, and so neither heads nor a title.
pub(in crate::inspect) fn is_markup(row: &[u8]) -> bool {
    row.len() > MAX_ROW_LEN
        || row.windows(2).any(|pair| matches!(pair, [b'=' | b'{' | b'<', _] | [b'"', b':'] | [b':', b' ' | b'/']))
}
