//! Who may call: bearer tokens, and browser origins.

use constant_time_eq::constant_time_eq_n;
use edgeflake::machine::quoted;
use edgeflake::{Error, error};

use crate::reply::Header;

const MAX_TOKEN_LEN: usize = 512;

/// Padded to one size, so that the time a comparison takes tells nothing of a token's length either.
type Padded = [u8; MAX_TOKEN_LEN];

/// The valid tokens. Not `Debug`, and no error here quotes one, so that they cannot reach a log.
#[derive(Default, PartialEq)]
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
    pub fn accept(&self, authorization: Option<&str>) -> bool {
        let bearer = authorization.and_then(|header| header.split_once(' '));
        let given = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let Some(given) = given.and_then(|(_, token)| padded(token.trim_ascii())) else { return false };
        self.0.iter().fold(false, |found, token| found | constant_time_eq_n(token, &given))
    }

    /// The error for a caller without a valid token, on a route that needs one.
    pub fn refusal(&self) -> Error {
        if self.is_empty() {
            error!(Forbidden, "this route is closed until the deployment has the secret API_TOKEN")
        } else {
            error!(Unauthorized, "the token is missing or wrong; send the header Authorization: Bearer <token>")
        }
    }
}

/// The origins whose pages may read answers: a list, or any.
#[derive(PartialEq)]
pub struct Origins(Option<Vec<String>>);

impl Origins {
    pub const ANY: Self = Self(None);

    pub fn parse(text: &str) -> Result<Self, Error> {
        let mut origins = Vec::new();
        for origin in text.split([',', ' ']).filter(|origin| !origin.is_empty()) {
            let bare = origin.strip_suffix('/').unwrap_or(origin);
            match bare.split_once("://") {
                _ if origin == "*" => return Ok(Self::ANY),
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
        Ok(Self(Some(origins)))
    }

    pub fn is_any(&self) -> bool {
        self.0.is_none()
    }

    /// The CORS headers for a request from `origin`.
    pub fn headers(&self, origin: Option<String>) -> Vec<Header> {
        const ALLOW: &str = "access-control-allow-origin";
        let Some(origins) = &self.0 else { return vec![(ALLOW, "*".into())] };
        let allowed = origin.filter(|origin| origins.contains(origin)).map(|origin| (ALLOW, origin));
        allowed.into_iter().chain([("vary", "Origin".into())]).collect()
    }
}
