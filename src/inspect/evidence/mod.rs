//! The second stage: sorts numbers into groups, and gathers what the rest of the text says about each.
//!
//! A group is a column, a JSON key or a log field. What it has shown is kept for the whole text, in bounded memory.

mod recent;
mod tally;

use std::collections::BTreeMap;

use recent::Recent;
use tally::Clues;
pub(super) use tally::{Support, Tally, is_crowded_in};

use super::candidate::{GroupName, Moment, Number, UNNAMED};
use super::claims::Claims;
use super::damage::{self, Damage, Written};
use super::format::PRESET_COUNT;
use super::platforms::{DAY_MS, LowBits, Platform};
use super::reason::Reason;

/// With fewer different numbers, a group shows nothing that each of them does not.
pub(super) const FEWEST_IN_GROUP: u32 = 3;
/// The index of the group that tallies the numbers of all smaller ones, and holds those that find no room.
pub(super) const STRAYS: usize = 0;
const MAX_GROUPS: usize = 4096;
/// How many times, before a number and after it, count as beside it.
const NEIGHBOURS: usize = 3;
/// More would change no verdict, and could overflow a sum.
const MAX_TALLIED: u32 = 100_000_000;
/// Rounding seldom strikes so few of a group.
const SOUND_FOR_EACH_SUSPECT: u32 = 20;
const LONG_LIST: u32 = 200;

#[derive(Debug, Default)]
pub(super) struct Group {
    pub is_unnamed: bool,
    /// How many of its numbers are doubted, how many are not, and the least and greatest of the latter.
    pub doubted: u32,
    pub sure: u32,
    pub min: u64,
    pub max: u64,
    /// How many are words that may be IDs, how many of those have a date in their own format, and how many as shortcodes.
    pub words: u32,
    pub dated_words: u32,
    pub shortcodes: u32,
    pub tally: Option<Box<Tally>>,
    /// How many different numbers it has, up to [`FEWEST_IN_GROUP`], and the first of them.
    different: u32,
    first_ids: [u64; FEWEST_IN_GROUP as usize],
    /// How many show signs of rounding, how many do not, and how many of those came in a row last.
    suspects: u32,
    sound: u32,
    sound_run: u32,
    last_id: u64,
}

/// Where the evidence on one candidate is kept.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Filing {
    pub group: u16,
    /// The group whose tally it is in.
    pub tallied_in: u16,
    pub clues: Clues,
    /// How many moments came before it.
    moments: u32,
}

#[derive(Debug, Default)]
pub(super) struct Evidence {
    pub groups: Vec<Group>,
    /// For each preset, how many numbers a key gave to it, and how many a link or markup.
    pub keyed: [u32; PRESET_COUNT],
    pub linked: [u32; PRESET_COUNT],
    /// How many of the text's words are candidates, and how many are not.
    pub candidates: u64,
    pub other_words: u64,
    /// The latest time that the text has spelled out, up to tomorrow.
    pub latest_unix_ms: Option<u64>,
    indexes: BTreeMap<u64, usize>,
    last_filed: Option<(GroupName, u16)>,
    twins: Recent<Option<Platform>>,
    tallied: Recent<()>,
    moments: Vec<Moment>,
    /// How many moments there were when the last number that waits was filed.
    moments_needed: usize,
}

impl Evidence {
    pub fn new() -> Self {
        Self { groups: vec![Group::default()], ..Self::default() }
    }

    #[inline]
    fn file(&mut self, name: GroupName) -> Filing {
        let group = match self.last_filed {
            Some((last, group)) if last == name => group,
            _ => self.index_of(name),
        };
        self.last_filed = Some((name, group));
        Filing { group, tallied_in: group, clues: Clues::default(), moments: self.moments.len() as u32 }
    }

    fn index_of(&mut self, name: GroupName) -> u16 {
        let next = self.groups.len();
        let index = if next < MAX_GROUPS {
            *self.indexes.entry(name.into()).or_insert(next)
        } else {
            self.indexes.get(&name.into()).copied().unwrap_or(STRAYS)
        };
        if index == next {
            self.groups.push(Group { is_unnamed: name == UNNAMED, ..Group::default() });
        }
        index as u16
    }

    /// Files a number as it is found, and marks it if it looks rounded.
    #[inline]
    pub fn note_number(&mut self, number: &mut Number) -> Filing {
        let (filing, id) = (self.file(number.group), number.id);
        let group = &mut self.groups[usize::from(filing.group)];
        if group.different < FEWEST_IN_GROUP && !group.first_ids[..group.different as usize].contains(&id) {
            group.first_ids[group.different as usize] = id;
            group.different += 1;
        }
        let ends_in_zero = id.is_multiple_of(10);
        // Rounding leaves no two neighbours, and a batch counts through every ending.
        let counts_on = id.abs_diff(std::mem::replace(&mut group.last_id, id)) == 1;
        if number.written == Written::Digits
            && ends_in_zero
            && !counts_on
            && Damage::of_rounding(id, group.sound_run).is_some()
        {
            number.written = Written::Rounded;
        }
        match number.written {
            Written::Digits if ends_in_zero && damage::is_printed_double(id) => {}
            Written::Digits => (group.sound, group.sound_run) = (more(group.sound), more(group.sound_run)),
            Written::Code => {}
            _ => (group.suspects, group.sound_run) = (more(group.suspects), 0),
        }
        if number.standing.is_doubted() {
            group.doubted = more(group.doubted);
            return filing;
        }
        (group.min, group.max) = (if group.sure == 0 { id } else { group.min.min(id) }, group.max.max(id));
        group.sure = more(group.sure);
        if let Some(source) = number.source {
            self.twins.put(id, Some(Platform::Known(source.platform)));
            let counts = if source.reason == Reason::Key { &mut self.keyed } else { &mut self.linked };
            counts[source.platform as usize] = more(counts[source.platform as usize]);
        }
        filing
    }

    pub fn note_word(&mut self, group: GroupName, is_dated: bool, is_shortcode: bool) -> Filing {
        let filing = self.file(group);
        let group = &mut self.groups[usize::from(filing.group)];
        group.words = more(group.words);
        group.dated_words = group.dated_words.saturating_add(is_dated.into());
        group.shortcodes = group.shortcodes.saturating_add(is_shortcode.into());
        filing
    }

    pub fn note_foreign(&mut self, id: u64) {
        self.twins.put(id, Some(Platform::Foreign));
    }

    /// Keeps a moment for as long as it may be beside a number.
    pub fn note_moment(&mut self, moment: Moment, claims: &Claims) {
        if moment.unix_ms <= claims.now_unix_ms.saturating_add(DAY_MS) {
            self.latest_unix_ms = self.latest_unix_ms.max(Some(moment.unix_ms));
        }
        if self.moments.len() >= self.moments_needed + 2 * NEIGHBOURS {
            self.moments.remove(self.moments_needed + NEIGHBOURS);
        }
        self.moments.push(moment);
    }

    /// The number filed last waits for [`gather`](Self::gather).
    #[inline]
    pub fn hold_moments(&mut self) {
        self.moments_needed = self.moments.len();
    }

    /// Looks around a number, once the text after it has been read too, and tallies it.
    #[inline]
    pub fn gather(&mut self, number: &mut Number, filing: &mut Filing, claims: &Claims) {
        let group = &self.groups[usize::from(filing.group)];
        if number.written == Written::Rounded {
            let is_rare = group.sound / SOUND_FOR_EACH_SUSPECT >= group.suspects;
            let run = if is_rare { group.sound } else { u32::from(group.sound > group.suspects) };
            // A long list has an ID that ends in four zeros, and rounding seldom leaves a small sequence.
            let is_chance = is_rare && group.sound >= LONG_LIST && LowBits::of(number.id).counts();
            if is_chance || Damage::of_rounding(number.id, run).is_none() {
                number.written = Written::Digits;
            }
        }
        if group.different < FEWEST_IN_GROUP {
            filing.tallied_in = STRAYS as u16;
        }
        let is_stray = usize::from(filing.tallied_in) == STRAYS;
        if number.source.is_some() || (is_stray && number.standing.is_doubted()) {
            return;
        }
        filing.clues.twin = self.twins.get(number.id).flatten();
        let at = filing.moments as usize;
        let beside = &self.moments[at.saturating_sub(NEIGHBOURS)..self.moments.len().min(at + NEIGHBOURS)];
        if !beside.is_empty() {
            filing.clues.compare(number.id, beside, claims);
        }
        // One busy author must not count as a thousand.
        let in_group = number.id ^ u64::from(filing.tallied_in + 1).rotate_right(13);
        if self.tallied.get(in_group).is_none() {
            self.tallied.put(in_group, ());
            let tally = self.groups[usize::from(filing.tallied_in)].tally.get_or_insert_default();
            if tally.count < MAX_TALLIED {
                tally.add(number, filing.clues, claims);
            }
        }
    }

    /// No number waits any longer.
    pub fn release_moments(&mut self) {
        self.moments.drain(..self.moments.len().saturating_sub(NEIGHBOURS));
        self.moments_needed = 0;
    }
}

#[inline(always)]
fn more(count: u32) -> u32 {
    count.saturating_add(1)
}
