//! The epoch of an unknown layout, from one ID whose time is known. For the page, and outside the contract.

use super::platforms::DAY_MS;
use crate::{Error, Id, Layout, error};

/// The exact epoch and the likeliest one, unless that lies before 1970, and a preset that gives the ID its time.
pub type Inferred = (Option<[u64; 2]>, Option<&'static str>);

/// Assumes the bits of `layout`, and that `id` was made within `precision_ms` of `unix_ms`.
///
/// # Errors
///
/// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) where there is neither an epoch nor a preset.
pub fn infer(layout: &Layout, id: Id, unix_ms: u64, precision_ms: u64) -> Result<Inferred, Error> {
    let error_ms = precision_ms.max(layout.tick_ms());
    let age_ms = layout.decode(id).unix_ms() - layout.epoch_unix_ms();
    let fits = |preset: &Layout| preset.decode(id).unix_ms().abs_diff(unix_ms) < error_ms.max(preset.tick_ms());
    let preset = Layout::presets().flat_map(str::parse).find(fits);
    let exact = unix_ms.saturating_add(error_ms).checked_sub(age_ms).map(|late| late.saturating_sub(error_ms));
    if exact.is_none() && preset.is_none() {
        let advice = "give time fewer bits or a shorter tick";
        return Err(error!(InvalidArgument, "under these bits, {} has an epoch before 1970; {advice}", id.get()));
    }
    // People choose a preset's epoch, or a midnight, in UTC or in a zone of their own.
    let with_likeliest = |exact: u64| {
        let round = [DAY_MS, DAY_MS / 48].map(|step| (exact + step / 2) / step * step);
        let mut usual = preset.iter().map(Layout::epoch_unix_ms).chain(round);
        [exact, usual.find(|epoch| epoch.abs_diff(exact) < error_ms).unwrap_or(exact)]
    };
    Ok((exact.map(with_likeliest), preset.and_then(|preset| preset.preset_name())))
}
