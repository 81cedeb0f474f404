//! Numbers written in other digits than decimal.

const NO_DIGIT: u8 = u8::MAX;

pub(super) struct Alphabet {
    digits: &'static [u8],
    values: [u8; 128],
}

pub(super) static HEX: Alphabet = Alphabet::new(b"0123456789abcdef").in_either_case();
pub(super) static CROCKFORD: Alphabet = Alphabet::new(b"0123456789ABCDEFGHJKMNPQRSTVWXYZ").in_either_case();
pub(super) static SORTABLE32: Alphabet = Alphabet::new(b"234567abcdefghijklmnopqrstuvwxyz");
pub(super) static BASE32_HEX: Alphabet = Alphabet::new(b"0123456789abcdefghijklmnopqrstuv");
pub(super) static BASE36: Alphabet = Alphabet::new(b"0123456789abcdefghijklmnopqrstuvwxyz");
pub(super) static SORTABLE64: Alphabet =
    Alphabet::new(b"-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz");
pub(super) static BASE62: Alphabet = Alphabet::new(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
pub(super) static BASE64_URL: Alphabet =
    Alphabet::new(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_");

impl Alphabet {
    const fn new(digits: &'static [u8]) -> Self {
        let (mut values, mut value) = ([NO_DIGIT; 128], 0);
        while value < digits.len() {
            values[digits[value] as usize] = value as u8;
            value += 1;
        }
        Self { digits, values }
    }

    const fn in_either_case(mut self) -> Self {
        let mut value = 0;
        while value < self.digits.len() {
            self.values[self.digits[value].to_ascii_lowercase() as usize] = value as u8;
            self.values[self.digits[value].to_ascii_uppercase() as usize] = value as u8;
            value += 1;
        }
        self
    }

    pub fn value(&self, digit: u8) -> Option<u8> {
        self.values.get(usize::from(digit)).copied().filter(|value| *value != NO_DIGIT)
    }

    pub fn digit(&self, value: usize) -> char {
        self.digits[value].into()
    }

    pub fn spells(&self, text: &[u8]) -> bool {
        text.iter().all(|digit| self.value(*digit).is_some())
    }

    /// `None` for a foreign character, or more than 128 bits.
    pub fn read(&self, text: &[u8]) -> Option<u128> {
        let base = self.digits.len() as u128;
        text.iter().try_fold(0_u128, |number, digit| number.checked_mul(base)?.checked_add(self.value(*digit)?.into()))
    }

    pub fn read_u64(&self, text: &[u8]) -> Option<u64> {
        self.read(text)?.try_into().ok()
    }

    /// The lowest `len` digits of `number`.
    pub fn write(&self, number: u128, len: u32) -> String {
        let (base, bits) = (self.digits.len(), self.digits.len().ilog2());
        let shifted = |place: u32| match base.is_power_of_two() {
            true => (number >> (place * bits)) as usize,
            false => (number / (base as u128).pow(place) % base as u128) as usize,
        };
        (0..len).rev().map(|place| self.digit(shifted(place) % base)).collect()
    }
}
