//! Who may call: bearer tokens, and browser origins.

use constant_time_eq::constant_time_eq_n;

use crate::error::quoted;
use crate::service::Variables;
use crate::{Error, error};

/// Each may do all that those before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Anyone,
    Application,
    Operator,
}

pub struct Access {
    api_tokens: Tokens,
    client_tokens: Tokens,
    /// The least role that may mint.
    pub minters: Role,
    /// The origins whose pages may read answers, or `None` for any.
    pub origins: Option<Vec<String>>,
    prefix: &'static str,
}

impl Access {
    pub fn read(variables: &Variables) -> Result<Self, Error> {
        let tokens = |name| variables.parsed(name, Tokens::parse).map(Option::unwrap_or_default);
        let (api_tokens, client_tokens, prefix) = (tokens("API_TOKEN")?, tokens("CLIENT_TOKEN")?, variables.prefix);
        let has_tokens = !(api_tokens.0.is_empty() && client_tokens.0.is_empty());
        let minters = match variables.parsed("REQUIRE_TOKEN", boolean)?.unwrap_or(has_tokens) {
            false => Role::Anyone,
            true if has_tokens => Role::Application,
            true => {
                let cause =
                    format_args!("is true, but neither secret {prefix}API_TOKEN nor {prefix}CLIENT_TOKEN is set");
                return Err(variables.invalid("REQUIRE_TOKEN", &cause));
            }
        };
        let origins = variables.parsed("CORS_ORIGINS", origins)?.flatten();
        Ok(Self { api_tokens, client_tokens, minters, origins, prefix })
    }

    /// What an `Authorization` header makes its sender.
    pub fn role(&self, authorization: Option<String>) -> Role {
        let given = authorization.as_deref().and_then(|header| header.split_once(' '));
        let given = given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let Some(given) = given.and_then(|(_, token)| padded(token.trim_ascii())) else { return Role::Anyone };
        match (self.api_tokens.contain(&given), self.client_tokens.contain(&given)) {
            (true, _) => Role::Operator,
            (_, true) => Role::Application,
            _ => Role::Anyone,
        }
    }

    /// What a caller with this role is told where a route needs a higher one.
    pub fn refusal(&self, role: Role) -> Error {
        let prefix = self.prefix;
        if role == Role::Application {
            error!(Forbidden, "this needs an {prefix}API_TOKEN; a {prefix}CLIENT_TOKEN may only mint and take")
        } else if self.api_tokens.0.is_empty() && self.client_tokens.0.is_empty() {
            error!(Forbidden, "this route is closed until the deployment has the secret {prefix}API_TOKEN")
        } else {
            error!(Unauthorized, "the token is missing or wrong; send the header Authorization: Bearer <token>")
        }
    }
}

const MAX_TOKEN_LEN: usize = 512;

/// Padded to one size, so that the time a comparison takes tells nothing of a token's length either.
type Padded = [u8; MAX_TOKEN_LEN];

/// The valid tokens. Not `Debug`, and no error here quotes one, so that they cannot reach a log.
#[derive(Default)]
struct Tokens(Vec<Padded>);

fn padded(token: &str) -> Option<Padded> {
    let mut out = [0; MAX_TOKEN_LEN];
    out.get_mut(..token.len())?.copy_from_slice(token.as_bytes());
    token.bytes().all(|byte| matches!(byte, b' '..=b'~')).then_some(out)
}

impl Tokens {
    fn parse(text: &str) -> Result<Self, Error> {
        let tokens = text.split(',').map(str::trim_ascii).filter(|token| !token.is_empty()).map(padded);
        let tokens = tokens.collect::<Option<_>>().map(Self);
        tokens.ok_or_else(|| error!(InvalidArgument, "each token must be at most {MAX_TOKEN_LEN} ASCII characters"))
    }

    fn contain(&self, given: &Padded) -> bool {
        self.0.iter().fold(false, |found, token| found | constant_time_eq_n(token, given))
    }
}

fn boolean(text: &str) -> Result<bool, Error> {
    let value = text.to_ascii_lowercase().parse();
    value.map_err(|_| error!(InvalidArgument, "must be true or false, not {}", quoted(text)))
}

fn origins(text: &str) -> Result<Option<Vec<String>>, Error> {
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
