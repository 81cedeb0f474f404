//! Discord's markup: `<@user>`, `<#channel>`, `<:emoji:id>` and the rest.

/// A command's name can be three words of 32 characters.
const MAX_MARKUP_LEN: usize = 104;

/// The role of the ID that stands between `before` and the byte `next`.
pub(super) fn role(before: &[u8], next: u8) -> Option<&'static str> {
    if next != b'>' {
        return (next == b':' && before.ends_with(b"<sound:")).then_some("server");
    }
    let len = before.iter().rev().take(MAX_MARKUP_LEN).position(|byte| *byte == b'<')?;
    match &before[before.len() - len..] {
        b"@" | b"@!" => Some("user"),
        b"@&" | b"id:linked-roles:" => Some("role"),
        b"#" => Some("channel"),
        [b':', .., b':'] | [b'a', b':', .., b':'] => Some("emoji"),
        markup @ [b'/', .., b':'] if !markup.contains(&b'>') => Some("command"),
        markup if markup.starts_with(b"sound:") && markup.ends_with(b":") => Some("sound"),
        _ => None,
    }
}
