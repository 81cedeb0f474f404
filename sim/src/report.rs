use std::fmt;

/// How available and how true a run's IDs were, after its warm-up.
#[derive(Debug, Default, PartialEq)]
pub struct Report {
    pub singles: u64,
    pub singles_refused: u64,
    pub singles_waited: u64,
    pub batches: u64,
    pub batches_refused: u64,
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
        let seconds = &self.seconds[self.warm_up_seconds..];
        seconds.iter().map(|second| second.writes).sum::<u64>() / seconds.len() as u64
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
        writeln!(
            f,
            "singles: {}, {:.4}% refused, {:.3}% waited",
            self.singles,
            self.refused_percent(),
            self.waited_percent()
        )?;
        writeln!(
            f,
            "batches: {}, {} refused; longest call: {} ms",
            self.batches, self.batches_refused, self.longest_call_ms
        )?;
        writeln!(f, "timestamp error: {} ms at p99", self.p99_error_ms())?;
        write!(f, "registry: {} writes a second, {peak} at the peak; settled {settled}", self.writes_per_second())
    }
}
