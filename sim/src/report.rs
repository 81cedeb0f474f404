use std::fmt;

/// How available and how true a run's IDs were, after its warm-up.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub singles: u64,
    pub singles_refused: u64,
    pub singles_waited: u64,
    /// Of those that waited, the ones that were not their holder's first call.
    pub warm_singles_waited: u64,
    /// Holders' first calls, warm-up included, and those of them that were refused.
    pub cold_singles: u64,
    pub cold_refused: u64,
    pub batches: u64,
    pub batches_refused: u64,
    /// Callers that took IDs after `ready()` or `reserve()`, those that had a `take()` fail, and those that passed the lead.
    pub inserts: u64,
    pub inserts_failed: u64,
    pub inserts_past_lead: u64,
    /// Values of the sequence that were handed out.
    pub values: u64,
    /// Calls whose IDs were minutes ahead of the registry's time.
    pub served_far_ahead: u64,
    /// How far each call's last ID was from true time when it was handed out.
    pub errors_ms: Vec<u64>,
    pub longest_call_ms: u64,
    /// For each second of the run, warm-up included: single calls, those refused, and rows written.
    pub seconds: Vec<Second>,
    pub(crate) warm_up_seconds: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Second {
    pub singles: u64,
    pub waited: u64,
    pub refused: u64,
    pub writes: u64,
}

fn percent(part: u64, whole: u64) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl Report {
    pub fn refused_percent(&self) -> f64 {
        percent(self.singles_refused, self.singles)
    }

    pub fn waited_percent(&self) -> f64 {
        percent(self.singles_waited, self.singles)
    }

    pub fn p99_error_ms(&self) -> u64 {
        let mut errors_ms = self.errors_ms.clone();
        errors_ms.sort_unstable();
        errors_ms.get(errors_ms.len() * 99 / 100).copied().unwrap_or(0)
    }

    pub fn writes_per_second(&self) -> u64 {
        self.writes() / (self.seconds.len() - self.warm_up_seconds) as u64
    }

    pub fn writes(&self) -> u64 {
        self.seconds[self.warm_up_seconds..].iter().map(|second| second.writes).sum()
    }

    /// The second from which, for ten on end, no more than 0.05% of singles are refused and 1% wait.
    pub fn settled_second(&self) -> Option<usize> {
        let calm = |second: &Second| {
            percent(second.refused, second.singles) <= 0.05 && percent(second.waited, second.singles) <= 1.0
        };
        self.seconds.windows(10).position(|window| window.iter().all(calm))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let peak = self.seconds[self.warm_up_seconds..].iter().map(|second| second.writes).max().unwrap_or(0);
        let settled = self.settled_second().map_or("never".into(), |second| format!("after {second} s"));
        let Self { singles, singles_refused, singles_waited, warm_singles_waited, cold_singles, cold_refused, .. } =
            self;
        let (refused, waited) = (self.refused_percent(), self.waited_percent());
        writeln!(
            f,
            "singles: {singles}, {singles_refused} refused ({refused:.4}%), {singles_waited} waited ({waited:.3}%)"
        )?;
        writeln!(
            f,
            "first calls: {cold_singles}, {cold_refused} refused; later calls that waited: {warm_singles_waited}"
        )?;
        let total = |part: fn(&Second) -> u64| self.seconds.iter().map(part).sum();
        let all = total(|second| second.singles);
        let (refused, waited) =
            (percent(total(|second| second.refused), all), percent(total(|second| second.waited), all));
        writeln!(f, "with the cold start: {refused:.4}% of singles refused, {waited:.3}% waited; settled {settled}")?;
        writeln!(
            f,
            "batches: {}, {} refused; longest call: {} ms",
            self.batches, self.batches_refused, self.longest_call_ms
        )?;
        let Self { inserts, inserts_failed, inserts_past_lead, .. } = self;
        writeln!(f, "inserts: {inserts}, {inserts_failed} with a failed take, {inserts_past_lead} past the lead")?;
        writeln!(f, "timestamp error: {} ms at p99", self.p99_error_ms())?;
        write!(f, "registry: {} writes, {} a second, {peak} at the peak", self.writes(), self.writes_per_second())
    }
}
