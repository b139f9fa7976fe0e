//! Points in time. The core has no clock, so a host passes the time in.

use std::fmt;

use ::time::format_description::well_known::Rfc3339;
use ::time::{OffsetDateTime, UtcOffset};

/// A point in time, in UTC. It is written as RFC 3339, to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(OffsetDateTime);

impl Time {
    /// Reads an RFC 3339 time, such as `2026-05-13T10:00:00Z`.
    pub fn parse(text: &str) -> Option<Self> {
        let parsed = OffsetDateTime::parse(text, &Rfc3339).ok()?;
        // The library takes any character between the date and the time.
        if !text.as_bytes()[10].eq_ignore_ascii_case(&b'T') {
            return None;
        }
        parsed.checked_to_offset(UtcOffset::UTC).map(Self)
    }

    /// From milliseconds since the start of 1970.
    pub fn from_unix_millis(millis: u64) -> Option<Self> {
        OffsetDateTime::from_unix_timestamp_nanos(i128::from(millis) * 1_000_000).ok().map(Self)
    }

    /// Reads the `now` option, where a date alone is the start of that day. The error is a message.
    #[doc(hidden)]
    pub fn from_option(now: Option<&str>) -> Result<Self, String> {
        let now = now.ok_or("the option `now` is missing")?;
        let time = Self::parse(now).or_else(|| Self::parse(&format!("{now}T00:00:00Z")));
        time.ok_or_else(|| {
            format!("{} is not a time such as `2026-05-13T10:00:00Z`", crate::util::wording::quoted(now))
        })
    }

    pub(crate) fn unix_millis(self) -> u64 {
        (self.0.unix_timestamp_nanos() / 1_000_000).max(0) as u64
    }

    /// The year, month and day.
    pub(crate) fn date(self) -> (i32, u8, u8) {
        (self.0.year(), self.0.month().into(), self.0.day())
    }

    /// The time with its milliseconds, as the `now` option takes it.
    #[doc(hidden)]
    pub fn precise(self) -> String {
        self.to_string().replace('Z', &format!(".{:03}Z", self.0.millisecond()))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (year, month, day) = self.date();
        let (hour, minute, second) = self.0.to_hms();
        write!(formatter, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
    }
}
