//! The unit after a number. Prose may give a constant in another unit of the same kind: 5 seconds for `5000`.

/// The units that a constant for a time may be in, in seconds.
const TIMES: &[f64] = &[1e-9, 1e-6, 1e-3, 1.0, 60.0, 3600.0, 86_400.0];

#[derive(Clone, Copy)]
pub(super) enum Unit {
    Time {
        seconds: f64,
    },
    /// The power of 1,000 or of 1,024 bytes. People write "kB" for both.
    Size {
        power: i32,
    },
    Factor(f64),
}

impl Unit {
    pub(super) fn named(word: &str) -> Option<Self> {
        Some(match word {
            "ms" | "milliseconds" => Self::Time { seconds: 1e-3 },
            "s" | "sec" | "secs" | "second" | "seconds" => Self::Time { seconds: 1.0 },
            "min" | "minute" | "minutes" => Self::Time { seconds: 60.0 },
            "h" | "hour" | "hours" => Self::Time { seconds: 3600.0 },
            "day" | "days" => Self::Time { seconds: 86_400.0 },
            "k" | "kb" | "kib" => Self::Size { power: 1 },
            "mb" | "mib" => Self::Size { power: 2 },
            "gb" | "gib" => Self::Size { power: 3 },
            "%" | "percent" => Self::Factor(0.01),
            "thousand" => Self::Factor(1e3),
            "million" => Self::Factor(1e6),
            _ => return None,
        })
    }

    /// Whether so many of this unit can be the constant.
    pub(super) fn can_equal(self, given: f64, constant: f64) -> bool {
        let is_constant = |converted: f64| (converted - constant).abs() <= constant.abs() * 1e-9;
        match self {
            Self::Time { seconds } => TIMES.iter().any(|unit| is_constant(given * seconds / unit)),
            Self::Size { power } => [1000.0_f64, 1024.0]
                .iter()
                .any(|base| (0..=3).any(|unit_power| is_constant(given * base.powi(power - unit_power)))),
            Self::Factor(factor) => is_constant(given * factor),
        }
    }
}
