//! Finds the name that stands before a value.

use crate::inspect::bytes::{ALPHANUMERIC, ByteSet};
use crate::inspect::key::{Key, Names, lower, role};

const MAX_KEY_LEN: usize = 64;
/// How much punctuation and indentation may stand between a key and its value.
const MAX_GAP: usize = 48;
const GAP: ByteSet = ByteSet::of(b" \t\"'`*#:=<>/[({");
const PHRASE: ByteSet = ByteSet::of(b" ").with_range(b'a', b'z').with_range(b'A', b'Z');
const NAME: ByteSet = ALPHANUMERIC.with(b"_-.$");

/// The names that were looked up lately, since a file has the same few on every line.
#[derive(Debug, Default)]
pub(super) struct Keys([(Vec<u8>, Key); 32]);

impl Keys {
    fn of_name(&mut self, name: &[u8]) -> Key {
        let hash = name.iter().fold(0_usize, |hash, byte| hash.wrapping_mul(33) ^ usize::from(*byte));
        let (known, key) = &mut self.0[hash % 32];
        if known != name {
            name.clone_into(known);
            *key = Key::of_name(name);
        }
        *key
    }

    /// The key of the value that follows `before`. `None` where only punctuation stands before it.
    pub fn before(&mut self, before: &[u8]) -> Option<Key> {
        let (mut rest, mut opens_list) = (before, false);
        for _ in 0..3 {
            let gap_len = GAP.suffix_len(&rest[rest.len().saturating_sub(MAX_GAP)..]);
            let (head, gap) = rest.split_at(rest.len() - gap_len);
            if head.len() <= MAX_GAP && matches!(head.trim_ascii_start(), [] | [b'-']) {
                return None;
            }
            let has = |mark: u8| gap.iter().any(|byte| byte.eq(&mark));
            opens_list |= has(b'[') || has(b'(');
            let mut start = name_start(head);
            let mut buffer = [0; 24];
            match lower(&head[start..], &mut buffer) {
                // These wrap a value whose key stands further out.
                b"$numberlong" | b"numberlong" | b"long" | b"bigint" | b"value" | b"in" => {
                    rest = &head[..start];
                    continue;
                }
                b"id" | b"ids" | b"at" if head[..start].ends_with(b" ") => start = name_start(&head[..start - 1]),
                _ => {}
            }
            // A tab parts two cells, and the one is not the other's key.
            if has(b'\t') && !has(b':') && !has(b'=') {
                break;
            }
            let name = &head[start..];
            let mut key = self.of_name(name);
            let assigned = has(b'=') || has(b'>') || (has(b':') && has(b'"'));
            if key.names == Names::Time && !assigned {
                // In "IDs sorted by date:", the last word only describes the list.
                let phrase = self.of_name(&head[head.len() - PHRASE.suffix_len(last_bytes(head))..]);
                key = if phrase.names == Names::Id { phrase } else { key };
            }
            let is_sentence = key.names == Names::Time && is_sentence(head, start);
            key.loose = !assigned && (is_sentence || !has(b':'));
            (key.is_assigned, key.opens_list) = (assigned, opens_list);
            return Some(key);
        }
        Some(Key::default())
    }
}

/// Whether the name at `start` reads like "look at" or "message created".
fn is_sentence(head: &[u8], start: usize) -> bool {
    let before = head[..start].trim_ascii_end();
    let has_subject = role(lower(&before[name_start(before)..], &mut [0; 24])).is_some();
    head.ends_with(b" at") || (head.ends_with(b"ed") && has_subject)
}

fn name_start(text: &[u8]) -> usize {
    text.len() - NAME.suffix_len(last_bytes(text))
}

/// As much of the end of the text as a key can fill.
fn last_bytes(text: &[u8]) -> &[u8] {
    &text[text.len().saturating_sub(MAX_KEY_LEN)..]
}
