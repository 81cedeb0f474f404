//! Who may call: bearer tokens, and browser origins.

use constant_time_eq::constant_time_eq_n;
use edgeflake::machine::quoted;
use edgeflake::{Error, error};

const MAX_TOKEN_LEN: usize = 512;

/// Padded to one size, so that the time a comparison takes tells nothing of a token's length either.
type Padded = [u8; MAX_TOKEN_LEN];

/// The valid tokens. Not `Debug`, and no error here quotes one, so that they cannot reach a log.
#[derive(Default)]
pub struct Tokens(Vec<Padded>);

fn padded(token: &str) -> Option<Padded> {
    let mut out = [0; MAX_TOKEN_LEN];
    out.get_mut(..token.len())?.copy_from_slice(token.as_bytes());
    token.bytes().all(|byte| matches!(byte, b' '..=b'~')).then_some(out)
}

impl Tokens {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let tokens = text.split(',').map(str::trim_ascii).filter(|token| !token.is_empty()).map(padded);
        let tokens = tokens.collect::<Option<_>>().map(Self);
        tokens.ok_or_else(|| error!(InvalidArgument, "each token must be at most {MAX_TOKEN_LEN} ASCII characters"))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether an `Authorization` header carries one of them.
    pub fn accept(&self, authorization: &str) -> bool {
        let given = authorization.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let Some(given) = given.and_then(|(_, token)| padded(token.trim_ascii())) else { return false };
        self.0.iter().fold(false, |found, token| found | constant_time_eq_n(token, &given))
    }
}

/// The origins whose pages may read answers, or `None` for any.
pub fn origins(text: &str) -> Result<Option<Vec<String>>, Error> {
    let mut origins = Vec::new();
    for origin in text.split([',', ' ']).filter(|origin| !origin.is_empty()) {
        let bare = origin.strip_suffix('/').unwrap_or(origin);
        match bare.split_once("://") {
            _ if origin == "*" => return Ok(None),
            Some((_, host)) if !host.is_empty() && !host.contains(['/', '*']) => {
                origins.push(bare.to_ascii_lowercase())
            }
            _ => {
                return Err(error!(
                    InvalidArgument,
                    "{} must be * or an origin like https://example.com",
                    quoted(origin)
                ));
            }
        }
    }
    Ok(Some(origins))
}
