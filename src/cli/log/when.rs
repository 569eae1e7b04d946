//! A time as people type one.

use jiff::civil::{DateTime, Time};
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};

pub fn parse(text: &str) -> Result<Timestamp, String> {
    parse_at(text.trim(), &ZonedDateTime::now()).ok_or_else(|| {
        "write a time such as `90m`, `2h`, `7d`, `today`, `yesterday 18:00` or `2030-01-31`"
            .to_owned()
    })
}

fn parse_at(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let local =
        |time: DateTime| Some(time.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let clock =
        |text: &str| format!("{text:0>5}").parse::<Time>().ok().filter(|_| text.contains(':'));
    let (word, rest) = text.split_once(' ').unwrap_or((text, "0:00"));
    if let Some(days_ago) = ["today", "yesterday"].iter().position(|day| *day == word) {
        let day = now.date().checked_sub((days_ago as i64).days()).ok()?;
        return local(day.to_datetime(clock(rest)?));
    }
    if let Ok(exact) = text.parse() {
        return Some(exact);
    }
    if let Ok(time) = text.parse() {
        return local(time);
    }
    if let Some(time) = clock(text) {
        // In the morning, `22:00` means last night.
        let day = if time > now.time() { now.date().yesterday().ok()? } else { now.date() };
        return local(day.to_datetime(time));
    }
    Some(now.checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp())
}

#[cfg(test)]
mod tests {
    use jiff::tz::{TimeZone, offset};

    use super::*;

    #[test]
    fn reads_times_in_the_local_zone() {
        let now: Timestamp = "2030-01-31T07:00:00Z".parse().unwrap();
        let now = now.to_zoned_datetime(TimeZone::fixed(offset(2)));
        for (typed, meant) in [
            ("90m", "2030-01-31T05:30:00Z"),
            ("2 days ago", "2030-01-29T07:00:00Z"),
            ("today", "2030-01-30T22:00:00Z"),
            ("yesterday 18:00", "2030-01-30T16:00:00Z"),
            ("8:30", "2030-01-31T06:30:00Z"),
            ("22:00", "2030-01-30T20:00:00Z"),
            ("2030-01-15", "2030-01-14T22:00:00Z"),
            ("2030-01-15 12:00", "2030-01-15T10:00:00Z"),
            ("2030-01-15T12:00:00Z", "2030-01-15T12:00:00Z"),
        ] {
            assert_eq!(parse_at(typed, &now), meant.parse().ok(), "{typed}");
        }
        assert_eq!(parse_at("12", &now), None);
    }
}
