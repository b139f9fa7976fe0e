//! From attempts to a verdict: two attempts, and five more if they disagree.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) const FIRST_ATTEMPTS: usize = 2;
pub(super) const FURTHER_RUNS: usize = 5;

/// How reliably a command fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Determinism {
    /// It failed every time, in the same way.
    Stable,
    /// At least three in five further runs failed in the same way.
    Flaky,
    /// It failed, but less often than that or in scattered ways.
    Intermittent,
    /// It never failed.
    NotReproduced,
}

impl Determinism {
    pub(super) const ALL: [Self; 4] = [Self::Stable, Self::Flaky, Self::Intermittent, Self::NotReproduced];

    /// The word that a record has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Flaky => "flaky",
            Self::Intermittent => "intermittent",
            Self::NotReproduced => "not_reproduced",
        }
    }

    /// Whether the failure is too uncertain to look for its cause.
    pub(super) fn halts(self) -> bool {
        matches!(self, Self::Intermittent | Self::NotReproduced)
    }
}

/// The signature of a failure, or `None` for a pass.
pub(super) type Outcome = Option<String>;

/// Counts of the further runs. They are 64 bits wide on every host, since a record may state any count.
#[derive(Clone, Copy)]
pub(super) struct Statistics {
    pub runs: u64,
    pub failures: u64,
    /// The size of the largest group of failures with one signature.
    pub alike: u64,
}

impl Statistics {
    pub(super) fn of(runs: &[Outcome]) -> Self {
        let mut groups: BTreeMap<&str, u64> = BTreeMap::new();
        for signature in runs.iter().flatten() {
            *groups.entry(signature).or_default() += 1;
        }
        Self {
            runs: runs.len() as u64,
            failures: groups.values().sum(),
            alike: groups.into_values().max().unwrap_or(0),
        }
    }

    pub(super) fn rate(self) -> f64 {
        self.failures as f64 / self.runs as f64
    }

    pub(super) fn consistency(self) -> Option<f64> {
        (self.failures > 0).then(|| self.alike as f64 / self.failures as f64)
    }

    /// The 95% Wilson score interval of the rate.
    pub(super) fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.959_964;
        let (p, n) = (self.rate(), self.runs as f64);
        let spread = Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt();
        [-spread, spread].map(|side| ((p + Z * Z / (2.0 * n) + side) / (1.0 + Z * Z / n)).clamp(0.0, 1.0))
    }
}

pub(super) fn rounded(fraction: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (fraction * 100.0).round() / 100.0 + 0.0
}

/// The verdict, unless more runs are needed, and the figures of the further runs if there are enough.
/// `first` is empty for a record that lists only the further runs.
pub(super) fn classify_attempts(
    first: &[Outcome],
    further: &[Outcome],
) -> (Option<Determinism>, Option<Statistics>) {
    let statistics = (further.len() >= FURTHER_RUNS).then(|| Statistics::of(further));
    let all = || first.iter().chain(further);
    let determinism = if first.len() == 1 {
        None
    } else if all().next().is_some() && all().all(Option::is_none) {
        Some(Determinism::NotReproduced)
    } else if first.first().is_some_and(|outcome| all().all(|other| other == outcome)) {
        Some(Determinism::Stable)
    } else if let Some(Statistics { runs, alike, .. }) = statistics {
        Some(if 5 * alike >= 3 * runs { Determinism::Flaky } else { Determinism::Intermittent })
    } else {
        None
    };
    (determinism, statistics)
}
