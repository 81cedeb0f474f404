//! The sum of what some numbers show, for and against each layout.

use crate::inspect::candidate::{Moment, Number, Standing};
use crate::inspect::claims::{Claims, MAX_CLAIMS};
use crate::inspect::damage::Surviving;
use crate::inspect::format::Preset;
use crate::inspect::platforms::{self, COUNTER, GRAPH_IDS, HOUR_MS, LAST_EARLY_TWEET, LowBits, Platform, TYPICAL};

/// Zones differ from UTC by whole quarters of an hour, by up to 14 hours, and a 12-hour clock can hide 12 more.
const ZONE_STEP_MS: i64 = 15 * 60_000;
const FURTHEST_ZONE_MS: u64 = 26 * HOUR_MS;
/// An ID is made a little before or after the time in its record.
const RECORD_LAG_MS: i64 = 10_000;
/// Instagram's first ID of 2013. A random number from 0 up is often below it, and a post seldom.
const USUAL_INSTAGRAM_ID: u64 = 360 * 10_u64.pow(15);
/// Numbers below this are too short for any layout but `safe53`, whose sequence is its last 8 bits.
const SHORT_ID: u64 = 1 << 50;

/// What the rest of the text says about one number.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::inspect) struct Clues {
    /// The platform that the text gives the same number elsewhere.
    pub twin: Option<Platform>,
    /// A bit for each claim under which a time beside it is its own, and for each under which the day is.
    pub same_time: u16,
    pub same_day: u16,
}

impl Clues {
    #[inline]
    pub fn compare(&mut self, id: u64, moments: &[Moment], claims: &Claims) {
        let (from, to) =
            moments.iter().fold((u64::MAX, 0), |(from, to), it| (from.min(it.unix_ms), to.max(it.unix_ms)));
        for (index, claim) in claims.list.iter().enumerate().filter(|(_, claim)| claim.fits(id)) {
            let unix_ms = claim.unix_ms(id);
            if unix_ms.saturating_add(FURTHEST_ZONE_MS) < from || to + FURTHEST_ZONE_MS < unix_ms {
                continue;
            }
            for moment in moments.iter().filter(|moment| moment.unix_ms.abs_diff(unix_ms) <= FURTHEST_ZONE_MS) {
                let past_ms = (unix_ms.wrapping_sub(moment.unix_ms) as i64 + RECORD_LAG_MS).rem_euclid(ZONE_STEP_MS);
                let reach_ms = moment.precision_ms as i64 + 2 * RECORD_LAG_MS;
                self.same_time |= u16::from(reach_ms < ZONE_STEP_MS && past_ms < reach_ms) << index;
                self.same_day |= 1 << index;
            }
        }
    }
}

/// For one layout, how many of the numbers have each thing.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::inspect) struct Support {
    /// A possible date. Only these count in the rest.
    pub fits: u32,
    /// The sum of their habits' scores.
    pub habit: u32,
    /// Low bits that are evidence for the layout, and against it.
    pub typical: u32,
    pub misfits: u32,
    pub same_time: u32,
    pub same_day: u32,
    pub twins: u32,
    /// The platform is named in a title or the same sentence, or elsewhere in the record.
    pub titles: u32,
    pub records: u32,
}

#[derive(Clone, Debug, Default)]
pub(in crate::inspect) struct Tally {
    pub count: u32,
    pub min: u64,
    pub max: u64,
    /// How many have low bits that can be judged, and how many of those show a counter or a machine.
    pub judged: u32,
    pub orderly: u32,
    /// How many are on X's sites and on Discord's, and how many are Discord's by marks that no tweet has.
    pub at_x: u32,
    pub at_discord: u32,
    pub plainly_discord: u32,
    /// How many stand under a key that names an ID, and how many alone on their lines.
    pub named: u32,
    pub alone: u32,
    /// How many end in a small sequence, with no digit in doubt.
    pub small_sequences: u32,
    /// How many have lost their last digits.
    damaged: u32,
    /// How many lie where a platform with random low bits has its IDs.
    pub crowded: u32,
    /// How many have another node than the one before.
    pub node_changes: u32,
    /// How many have another tick than the one before, and how many of those the same node.
    tick_changes: u32,
    steady_nodes: u32,
    /// How many have a sequence that is low, or close to that of the one before.
    counted: u32,
    /// How many end in the same 16 bits as the one before, where Sonyflake has its machine.
    pub same_endings: u32,
    pub support: [Support; MAX_CLAIMS],
    /// The bits that have differed between two neighbours.
    varying: u64,
    last: u64,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, number: &Number, clues: Clues, claims: &Claims) {
        self.count += 1;
        let (id, is_first) = (number.id, self.max == 0);
        (self.min, self.max) = (if is_first { id } else { self.min.min(id) }, self.max.max(id));
        let (left, is_damaged) = (number.written.surviving(id), number.written.is_damaged());
        if let Some(left) = left {
            self.judge_low_bits(left, is_damaged, is_first);
        }
        self.damaged += u32::from(is_damaged);
        self.named += u32::from(number.standing == Standing::Named);
        self.alone += u32::from(number.standing == Standing::Alone);
        let changed = if is_first { 0 } else { id ^ self.last };
        let (is_new_tick, is_new_node) = (changed >> 22 != 0, changed >> 12 & 0x3ff != 0);
        self.node_changes += u32::from(is_new_node);
        self.tick_changes += u32::from(is_new_tick);
        self.steady_nodes += u32::from(is_new_tick && !is_new_node);
        self.same_endings += u32::from(!is_first && changed & 0xffff == 0);
        self.varying |= changed;
        self.last = id;

        let mut is_crowded = false;
        for (index, claim) in claims.list.iter().enumerate().filter(|(_, claim)| claim.fits(id)) {
            let support = &mut self.support[index];
            support.fits += 1;
            support.same_time += u32::from(clues.same_time >> index & 1);
            support.same_day += u32::from(clues.same_day >> index & 1);
            support.twins += u32::from(clues.twin.is_some_and(|twin| claim.is(twin)));
            if let Some(mention) = number.mention.filter(|mention| claim.is(mention.platform)) {
                *(if mention.is_in_record { &mut support.records } else { &mut support.titles }) += 1;
            }
            let Some(preset) = claim.preset else { continue };
            is_crowded |= is_crowded_in(preset, id);
            if let Some(left) = left {
                let (habit, _) = platforms::habit(preset, left.id);
                support.habit += habit;
                // Damage makes any sequence look smaller. With none left, Discord's sites are mere zeros, as X's are not.
                let is_telling = habit >= TYPICAL && (left.has_sequence || LowBits::of(left.id).is_at_x());
                support.typical += u32::from(is_telling || habit >= COUNTER && !is_damaged);
                support.misfits += u32::from(platforms::misfit(preset, left.id, habit));
            }
        }
        self.crowded += u32::from(is_crowded);
    }

    /// About one random number in 15 passes for orderly, and nearly every ID with a counter does.
    #[inline]
    fn judge_low_bits(&mut self, Surviving { id, has_sequence }: Surviving, is_damaged: bool, is_first: bool) {
        let (low, before) = (LowBits::of(id), LowBits::of(self.last));
        let counts = !is_damaged && if id < SHORT_ID { id & 0xff < 16 } else { low.counts() };
        let at_platform = (low.is_at_discord() || low.is_at_x()) && (is_damaged || low.sequence < 256);
        let is_orderly = counts || at_platform || !is_first && low.site == before.site;
        let counts_on = !is_damaged && low.sequence.abs_diff(before.sequence) < 64;
        self.small_sequences += u32::from(counts);
        self.counted += u32::from(has_sequence && low.sequence < 256 || counts_on);
        self.judged += 1;
        self.at_x += u32::from(low.is_at_x());
        self.at_discord += u32::from(low.is_at_discord());
        self.plainly_discord +=
            u32::from(id > LAST_EARLY_TWEET && platforms::habit(Preset::Discord, id).0 > TYPICAL + 1);
        self.orderly += u32::from(is_orderly);
    }

    pub fn is_damaged(&self) -> bool {
        self.damaged * 2 > self.count
    }

    /// Whether the low bits are as random numbers have them.
    pub fn is_disorderly(&self) -> bool {
        self.orderly * 5 < self.judged * 2 && !self.keeps_to_machines()
    }

    /// Whether they keep to the sites of X or of Discord, or to one node, while their time moves on.
    pub fn keeps_to_machines(&self) -> bool {
        // Site 0 alone is a run of zeros, which any scheme with a wide field has.
        let has_sites = self.tick_changes >= 4 && LowBits::of(self.max | self.varying).site != 0;
        let keeps_to_sites = has_sites && self.at_x.max(self.at_discord) * 10 >= self.judged * 9;
        let is_one_batch = self.tick_changes == 0 && LowBits::of(self.min).counts();
        let keeps_to_a_node = self.steady_nodes * 2 > self.tick_changes || is_one_batch;
        self.judged >= 5 && LowBits::of(self.varying).sequence != 0 && (keeps_to_sites || keeps_to_a_node)
    }

    /// Whether their sequences are scattered, with no busy machine to explain it: they span less than an hour, as the
    /// numbers of a catalogue that packs a field and a row into one, or damage has scattered them.
    pub fn is_packed(&self) -> bool {
        self.counted * 2 <= self.count && ((self.max - self.min) >> 22 < HOUR_MS || self.is_damaged())
    }

    /// Whether all end in zero bits that no field explains: most of a sequence but not all of it, as the numbers of a
    /// sky survey's spectra do, or more than a node and a sequence, as the cells of a map do.
    pub fn is_padded(&self) -> bool {
        matches!((self.max | self.varying).trailing_zeros(), 9..12 | 28..) && self.min >= 1 << 53
    }

    /// Whether they are disorderly, and reach down toward 0 as so many random numbers would.
    pub fn is_uniform(&self) -> bool {
        self.count >= 16 && self.is_disorderly() && self.min / 8 < self.max / u64::from(self.count)
    }

    /// Whether they count up from any number, as accounts do. The IDs of one tick begin at a small sequence.
    pub fn is_a_plain_count(&self) -> bool {
        let is_of_one_tick = self.count >= 8 && self.min >= 1 << 53 && self.max - self.min < 1 << 22;
        is_of_one_tick && !self.is_damaged() && !LowBits::of(self.min).counts()
    }

    /// Whether they all lie among Instagram's comments and accounts, and show no counter.
    pub fn is_of_the_graph(&self) -> bool {
        GRAPH_IDS.contains(&self.min) && GRAPH_IDS.contains(&self.max) && self.is_disorderly()
    }

    /// Whether the marks of both X and Discord are far commoner than chance would make them.
    pub fn is_from_two_platforms(&self) -> bool {
        self.share(self.at_x.min(self.plainly_discord)) >= 0.05 && self.share(self.at_x + self.at_discord) >= 0.5
    }

    pub fn share(&self, count: u32) -> f32 {
        count as f32 / self.count.max(1) as f32
    }
}

/// Whether the number lies in the narrow range that is all the evidence such a layout's IDs can give.
#[inline(always)]
pub(in crate::inspect) fn is_crowded_in(preset: Preset, id: u64) -> bool {
    match preset {
        Preset::Mastodon | Preset::Tiktok => true,
        Preset::Instagram => id >= USUAL_INSTAGRAM_ID || GRAPH_IDS.contains(&id),
        _ => false,
    }
}
