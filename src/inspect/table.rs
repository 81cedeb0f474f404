//! Column heads, which are the keys of CSV and other tables.

use super::key::{Key, Names};

const MAX_HEAD_LINE_LEN: usize = 8192;
const MAX_HEAD_LEN: usize = 64;
const MAX_TITLE_WORDS: usize = 4;
/// Past this, a quote that is still open was a stray one.
const MAX_ROW_LINES: u32 = 200;
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// The last line that looked like column heads, and a cursor in the present row.
#[derive(Debug, Default)]
pub(super) struct Table {
    /// A space stands for any run of them.
    separator: u8,
    heads: Vec<Key>,
    /// The line as a single head, for a row of one value.
    title: Key,
    has_rows: bool,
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
        let is_edge = |bytes: &mut dyn Iterator<Item = &u8>| {
            let is_padding = |byte: &&u8| **byte != separator && (b" \"'=`".contains(byte) || !byte.is_ascii());
            bytes.take(MAX_HEAD_LEN).find(|byte| !is_padding(byte)).is_none_or(|byte| *byte == separator)
        };
        if !is_edge(&mut row[..start].iter().rev()) || !is_edge(&mut row[end..].iter()) {
            return None;
        }
        self.cursor.advance(row, start, separator);
        self.heads.get(self.cursor.column).copied()
    }

    /// Moves past a piece of a line. A whole line without IDs may be the heads of the rows after it.
    pub fn pass(&mut self, row: &[u8], ends_line: bool, may_be_heads: bool) {
        if let Some(separator) = self.separator() {
            let continues = self.cursor.quoted;
            if continues || !ends_line || row.contains(&b'"') {
                self.cursor.advance(row, row.len(), separator);
            }
            // A quoted cell goes on over the line's end.
            self.cursor.lines += u32::from(ends_line);
            let open = !ends_line || (self.cursor.quoted && separator != b' ' && self.cursor.lines < MAX_ROW_LINES);
            self.cursor = if open { Cursor { at: 0, ..self.cursor } } else { Cursor::default() };
            if open || continues {
                return;
            }
        }
        if may_be_heads {
            self.adopt(row);
        } else {
            self.has_rows = true;
        }
    }

    fn adopt(&mut self, line: &[u8]) {
        let is_data = line.len() > MAX_HEAD_LINE_LEN
            || line.windows(2).any(|pair| matches!(pair, [b'=' | b'{' | b'<', _] | [b'"', b':'] | [b':', b' ' | b'/']));
        if is_data || !line.iter().any(u8::is_ascii_alphabetic) {
            return;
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
            return;
        }
        let loose = separator == b' ' && line.trim_ascii().contains(&b' ');
        let key = |name: &[u8]| match Key::of_name(name) {
            // A title such as "Total orders" says nothing of the lines below it.
            key if loose && key.names == Names::NoId && name.len() == line.len() => Key::default(),
            key => Key { loose: loose && !name.contains(&b'_'), ..key },
        };
        let heads: Vec<Key> = cells.into_iter().map(key).collect();
        let names_an_id = |heads: &[Key]| heads.iter().any(|head| head.names == Names::Id);
        // A row with an empty ID cell is all words too, so a table in use gives way only to clear heads.
        let in_use = self.separator == separator && separator != b' ' && (self.has_rows || names_an_id(&self.heads));
        if in_use && !names_an_id(&heads) {
            return;
        }
        let title = match heads.len() {
            _ if separator != b' ' => heads[0],
            ..=MAX_TITLE_WORDS => key(line),
            _ => Key::default(),
        };
        // Words with spaces between them are mostly a sentence.
        let heads = if separator != b' ' || names_an_id(&heads) { heads } else { Vec::new() };
        *self = Self { separator, heads, title, ..Self::default() };
    }
}
