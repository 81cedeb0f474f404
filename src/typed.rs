//! IDs fit for a URL: a prefix that names their type, and with keys, no trace of their time or order.
//!
//! ```
//! use edgeflake::{Id, typed::IdType};
//!
//! let id = Id::new(394825392222765056);
//! assert_eq!(IdType::new("ord")?.format(id)?, "ord_0TAIsRLFjcW");
//!
//! let order = IdType::with_keys("ord", ["000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"])?;
//! assert_eq!(order.format(id)?, "ord_3uIi5eDzhSOxzAOUChIecU");
//! assert_eq!(order.parse("ord_3uIi5eDzhSOxzAOUChIecU")?, id);
//! assert!(!order.is("ord_3uIi5eDzhSOxzAOUChIecV"));
//! # Ok::<(), edgeflake::Error>(())
//! ```
//!
//! A sealed ID is one block of AES-256: the prefix, padded with zeros to 8 bytes, and then the ID, big-endian. It is
//! written as a big-endian number in 22 digits of [`base62`]. Links depend on this, so it never changes.

use std::fmt;

use aes::Aes256;
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, KeyInit};

use crate::error::quoted;
use crate::{Error, Id, base62, error};

const MAX_PREFIX_LEN: usize = 8;
const SEALED_LEN: usize = 22;
/// The longest text of any type. Longer input may be a key in the wrong place, so no message shows it.
const MAX_TEXT_LEN: usize = MAX_PREFIX_LEN + 1 + SEALED_LEN;

/// One kind of ID, such as an order's: how it is written for the outside, and read back.
#[derive(Clone)]
pub struct IdType {
    prefix: String,
    /// The first half of every block.
    tag: u64,
    keys: Vec<Aes256>,
}

impl IdType {
    /// A type whose text is the prefix, `_`, and the ID in padded base62, which anyone can decode.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) unless the prefix is 1 to 8 letters `a-z`.
    pub fn new(prefix: &str) -> Result<Self, Error> {
        if !(1..=MAX_PREFIX_LEN).contains(&prefix.len()) || !prefix.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return Err(error!(InvalidArgument, "the prefix must be 1 to 8 letters a-z, not {}", shown(prefix)));
        }
        let tag = prefix.bytes().rfold(0, |tag, byte| tag >> 8 | u64::from(byte) << 56);
        Ok(Self { prefix: prefix.into(), tag, keys: Vec::new() })
    }

    /// A type whose text is sealed. The first key seals, and any opens. It refuses the plain form.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a bad prefix, no key, or a key that is not 64
    /// hexadecimal digits. No message shows a key.
    pub fn with_keys(prefix: &str, keys: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, Error> {
        const ADVICE: &str = "make one with `openssl rand -hex 32`";
        let mut this = Self::new(prefix)?;
        for (place, key) in (1_u64..).zip(keys) {
            let invalid = || error!(InvalidArgument, "key {place} must be 64 hexadecimal digits; {ADVICE}");
            this.keys.push(Aes256::new(&from_hex(key.as_ref()).ok_or_else(invalid)?.into()));
        }
        if this.keys.is_empty() {
            return Err(error!(InvalidArgument, "the list of keys is empty; {ADVICE}"));
        }
        Ok(this)
    }

    /// The letters before the `_`.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// The ID's text. Equal IDs give equal text, for as long as the first key stays the same.
    ///
    /// # Errors
    ///
    /// [`InvalidId`](crate::ErrorCode::InvalidId) for an ID of 2^63 or more, which no generator makes.
    pub fn format(&self, id: Id) -> Result<String, Error> {
        if id.get() >> 63 != 0 {
            return Err(error!(InvalidId, "{id} is too large; a typed ID is below 2^63"));
        }
        let mut text = String::with_capacity(MAX_TEXT_LEN);
        text.push_str(&self.prefix);
        text.push('_');
        match self.keys.first() {
            None => text.push_str(base62::encode(id).as_str()),
            Some(key) => {
                let mut block = (u128::from(self.tag) << 64 | u128::from(id.get())).to_be_bytes().into();
                key.encrypt_block(&mut block);
                text.extend(base62::encode_wide(u128::from_be_bytes(block.into())).map(char::from));
            }
        }
        Ok(text)
    }

    /// The ID that `text` stands for.
    ///
    /// # Errors
    ///
    /// [`InvalidId`](crate::ErrorCode::InvalidId) for text of another type or form. With keys, also for a typo, a
    /// guess, or text that none of them sealed.
    pub fn parse(&self, text: &str) -> Result<Id, Error> {
        self.open(text).ok_or_else(|| {
            let (given, prefix) = (shown(text), &self.prefix);
            let len = if self.keys.is_empty() { base62::LEN } else { SEALED_LEN };
            match self.digits(text) {
                Some(digits) if digits.len() == len && digits.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
                    error!(InvalidId, "{given} is no ID of the type {prefix}; check that it was copied exactly")
                }
                _ => error!(InvalidId, "{given} must be {prefix}_ and then {} letters and digits", len as u64),
            }
        })
    }

    /// Whether [`parse`](Self::parse) would succeed.
    pub fn is(&self, text: &str) -> bool {
        self.open(text).is_some()
    }

    fn digits<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix(&self.prefix)?.strip_prefix('_')
    }

    fn open(&self, text: &str) -> Option<Id> {
        let digits = self.digits(text)?.as_bytes();
        if digits.len() != if self.keys.is_empty() { base62::LEN } else { SEALED_LEN } {
            return None;
        }
        let value = base62::decode_wide(digits)?;
        let id_of = |bits: u128| (bits >> 63 == 0).then_some(Id::new(bits as u64));
        if self.keys.is_empty() {
            return id_of(value);
        }
        self.keys.iter().find_map(|key| {
            let mut block = value.to_be_bytes().into();
            key.decrypt_block(&mut block);
            id_of(u128::from_be_bytes(block.into()) ^ u128::from(self.tag) << 64)
        })
    }
}

/// Shows how many keys there are, and nothing of them.
impl fmt::Debug for IdType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IdType").field("prefix", &self.prefix).field("keys", &self.keys.len()).finish()
    }
}

fn shown(text: &str) -> String {
    if text.len() <= MAX_TEXT_LEN { quoted(text) } else { "such a long text".into() }
}

fn from_hex(text: &str) -> Option<[u8; 32]> {
    let (pairs, []) = text.as_bytes().trim_ascii().as_chunks() else { return None };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let bytes: Option<Vec<u8>> =
        pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect();
    bytes?.try_into().ok()
}
