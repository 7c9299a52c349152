//! How far back an audit or a sync looks.

use std::{fmt, str::FromStr};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const SECONDS_A_DAY: i64 = 24 * 60 * 60;

/// Spelled `14d` or `all`, in JSON too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(with = "String")]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum Period {
    Days(u32),
    #[default]
    All,
}

impl Period {
    /// The moment at which the period starts. All of time starts in 1970.
    pub fn start(self, now: Timestamp) -> Timestamp {
        match self {
            Self::Days(days) => at_second(now.as_second() - i64::from(days) * SECONDS_A_DAY),
            Self::All => Timestamp::UNIX_EPOCH,
        }
    }
}

/// The start of `time`'s calendar day in UTC. A window takes in all of its first day.
pub fn start_of_day(time: Timestamp) -> Timestamp {
    at_second(time.as_second() - time.as_second().rem_euclid(SECONDS_A_DAY))
}

fn at_second(second: i64) -> Timestamp {
    Timestamp::from_second(second.max(0)).unwrap_or(Timestamp::MAX)
}

impl FromStr for Period {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_suffix('d').filter(|n| n.bytes().all(|b| b.is_ascii_digit()));
        match digits.and_then(|digits| digits.parse().ok()) {
            Some(days @ 1..) => Ok(Self::Days(days)),
            _ if text == "all" => Ok(Self::All),
            _ => Err("a period is a number of whole days, such as `14d`, or `all`".into()),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Days(days) => write!(f, "{days}d"),
            Self::All => f.write_str("all"),
        }
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.to_string()
    }
}

impl TryFrom<String> for Period {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_days_and_all_are_periods() {
        assert_eq!("30d".parse(), Ok(Period::Days(30)));
        assert_eq!("all".parse(), Ok(Period::All));
        for bad in ["", "d", "14", "0d", "-1d", "+1d", "1.5d", "2w", "99999999999d"] {
            assert!(bad.parse::<Period>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_period_never_starts_before_1970() {
        let now = "2026-05-15T10:30:00Z".parse().unwrap();
        assert_eq!(Period::Days(14).start(now).to_string(), "2026-05-01T10:30:00Z");
        assert_eq!(start_of_day(now).to_string(), "2026-05-15T00:00:00Z");
        assert_eq!(Period::Days(u32::MAX).start(now), Timestamp::UNIX_EPOCH);
    }
}
