//! Column heads, which are the keys of CSV and other tables.

use super::key::{Key, Names};
use crate::inspect::bytes::ByteSet;
use crate::inspect::candidate::GroupName;

const MAX_HEAD_LINE_LEN: usize = 8192;
const MAX_HEAD_LEN: usize = 64;
const MAX_TITLE_WORDS: usize = 4;
/// Past this, a quote that is still open was a stray one.
const MAX_ROW_LINES: u32 = 200;
const QUOTE: ByteSet = ByteSet::of(b"\"");
/// What may stand beside a value that fills its cell, and beside one in a cell's list of numbers.
const PADDING: ByteSet = ByteSet::of(b" \"'=`").with_range(0x80, 0xff);
const LISTED: ByteSet = ByteSet::of(b"\t[]|").with_range(b'0', b'9');
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// The last line that looked like column heads, and a cursor in the present row.
#[derive(Debug, Default)]
pub(super) struct Table {
    /// A space stands for any run of them.
    separator: u8,
    heads: Vec<Key>,
    /// The line as a single head, for a row of one value.
    title: Key,
    /// A row has followed, or the heads are clear enough without one.
    is_in_use: bool,
    /// The text has had data, so a line of words is likelier more of that than a title.
    follows_data: bool,
    cursor: Cursor,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cursor {
    at: usize,
    column: usize,
    lines: u32,
    quoted: bool,
    /// The cell began with a quote.
    escapes: bool,
    has_text: bool,
}

impl Cursor {
    fn advance(&mut self, row: &[u8], to: usize, separator: u8) {
        for &byte in row.get(self.at..to).unwrap_or_default() {
            if byte == b'"' && (self.escapes || !self.has_text) {
                (self.quoted, self.escapes, self.has_text) = (!self.quoted, true, true);
            } else if byte == separator && !self.quoted {
                self.column += usize::from(separator != b' ' || self.has_text);
                (self.escapes, self.has_text) = (false, false);
            } else {
                self.has_text |= byte != b' ';
            }
        }
        self.at = self.at.max(to);
    }
}

impl Table {
    pub fn separator(&self) -> Option<u8> {
        (!self.heads.is_empty()).then_some(self.separator)
    }

    pub fn title(&self) -> Key {
        self.title
    }

    /// The head above the value at `start..end` of the row, if it fills its cell. Calls must go left to right.
    pub fn head(&mut self, row: &[u8], start: usize, end: usize) -> Option<Key> {
        let separator = self.separator()?;
        let is_content =
            |byte: &&u8| **byte == separator || !(PADDING.has(**byte) || separator != b' ' && LISTED.has(**byte));
        let before = row[..start].iter().rev().take(MAX_HEAD_LEN).find(is_content);
        let after = row[end..].iter().take(MAX_HEAD_LEN).find(is_content);
        if [before, after].into_iter().flatten().any(|byte| *byte != separator) {
            return None;
        }
        self.cursor.advance(row, start, separator);
        self.heads.get(self.cursor.column).copied()
    }

    /// Moves past a piece of a line. A whole line without IDs may be the heads of the rows after it.
    ///
    /// Returns whether it is data, and so neither heads nor a title.
    #[inline]
    pub fn pass(&mut self, row: &[u8], ends_line: bool, may_be_heads: bool) -> bool {
        if let Some(separator) = self.separator() {
            let continues = self.cursor.quoted;
            if continues || !ends_line || QUOTE.position(row) < row.len() {
                self.cursor.advance(row, row.len(), separator);
            }
            // A quoted cell goes on over the line's end.
            self.cursor.lines += u32::from(ends_line);
            let open = !ends_line || (self.cursor.quoted && separator != b' ' && self.cursor.lines < MAX_ROW_LINES);
            self.cursor = if open { Cursor { at: 0, ..self.cursor } } else { Cursor::default() };
            if open || continues {
                return true;
            }
        }
        self.is_in_use |= !may_be_heads;
        self.follows_data |= !may_be_heads;
        !may_be_heads
            || !self.adopt(row)
                && self.separator().is_some_and(|separator| separator != b' ' && row.contains(&separator))
    }

    fn adopt(&mut self, line: &[u8]) -> bool {
        // pandas gives its index this head.
        let rest = line.strip_prefix(b"Unnamed: ").unwrap_or(line);
        if is_data(rest) || !line.iter().any(u8::is_ascii_alphabetic) {
            return false;
        }
        let count = |separator: &u8| line.iter().filter(|byte| *byte == separator).count();
        let separator = SEPARATORS.into_iter().rev().max_by_key(count).filter(|best| count(best) > 0).unwrap_or(b' ');
        let (mut cursor, mut start, mut cells) = (Cursor::default(), 0, Vec::new());
        for end in 1..=line.len() {
            cursor.advance(line, end, separator);
            if cursor.column > cells.len() {
                cells.push(&line[start..end - 1]);
                start = end;
            }
        }
        cells.push(&line[start..]);
        let is_value = |cell: &&[u8]| {
            cell.len() > MAX_HEAD_LEN
                || cell.iter().find(|byte| byte.is_ascii_alphanumeric()).is_some_and(u8::is_ascii_digit)
        };
        if cells.iter().any(is_value) {
            return false;
        }
        let loose = separator == b' ' && line.trim_ascii().contains(&b' ');
        let follows_data = self.follows_data;
        let key = |name: &[u8]| match Key::of_name(name) {
            key if follows_data && is_chatter(name, &key) => Key::default(),
            // A title such as "Total orders" says nothing of the lines below it.
            key if loose && key.names == Names::NoId && name.len() == line.len() => Key::default(),
            key => Key { loose: loose && !name.contains(&b'_'), ..key },
        };
        // A spreadsheet pads a title to the width of its table.
        let is_title = cells.iter().filter(|cell| cell.iter().any(u8::is_ascii_alphanumeric)).count() == 1;
        // Two columns can have the same letters in their heads, or none.
        let head = |(column, name): (usize, &[u8])| {
            let key = key(name);
            Key { group: key.group.wrapping_add(column as GroupName), ..key }
        };
        let heads: Vec<Key> = cells.into_iter().enumerate().map(head).collect();
        let names_an_id = |heads: &[Key]| heads.iter().any(|head| head.names == Names::Id);
        // A row with an empty ID cell is all words too, so a table in use gives way only to clear heads.
        if self.is_in_use && self.separator == separator && separator != b' ' && (is_title || !names_an_id(&heads)) {
            return false;
        }
        let is_in_use = !is_title && heads.iter().any(Key::announces_an_id);
        let title = match heads.len() {
            _ if separator != b' ' => heads[0],
            ..=MAX_TITLE_WORDS => key(line),
            _ => Key::default(),
        };
        // Words with spaces between them are mostly a sentence.
        let heads = if separator != b' ' || names_an_id(&heads) { heads } else { Vec::new() };
        *self = Self { separator, heads, title, is_in_use, follows_data, cursor: Cursor::default() };
        true
    }
}

/// Whether the words only mention a platform, as "Follow me on Instagram" does and "Discord servers" does not.
fn is_chatter(name: &[u8], key: &Key) -> bool {
    let words = name.split(|byte| *byte == b' ').filter(|word| !word.is_empty()).count();
    (key.platform.is_some() || key.is_foreign) && key.names != Names::Id && words > 1 + usize::from(key.role.is_some())
}

/// Whether the line is a record or markup, and so neither heads nor a title.
pub(super) fn is_data(line: &[u8]) -> bool {
    line.len() > MAX_HEAD_LINE_LEN
        || line.windows(2).any(|pair| matches!(pair, [b'=' | b'{' | b'<', _] | [b'"', b':'] | [b':', b' ' | b'/']))
}
