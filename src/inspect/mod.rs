//! Finds IDs in text, and says what they hold.
