//! Discord's markup: `<@user>`, `<#channel>`, `<:emoji:id>` and the rest.

/// A command's name can be three words of 32 characters.
const MAX_MARKUP_LEN: usize = 104;

/// The role of the ID that follows `before` and ends in `>`.
pub(super) fn role(before: &[u8]) -> Option<&'static str> {
    let len = before.iter().rev().take(MAX_MARKUP_LEN).position(|byte| *byte == b'<')?;
    match &before[before.len() - len..] {
        b"@" | b"@!" => Some("user"),
        b"@&" => Some("role"),
        b"#" => Some("channel"),
        [b':', .., b':'] | [b'a', b':', .., b':'] => Some("emoji"),
        markup @ [b'/', .., b':'] if !markup.contains(&b'>') => Some("command"),
        _ => None,
    }
}
