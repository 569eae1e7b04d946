//! The settings that have nothing to do with hooks, where a wrong value still voids the file.
//!
//! `keys.tsv` is recorded from the real client. Each line is a path and the values accepted there;
//! a path that is not listed accepts anything.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Fault, FaultKind, Loss};
use crate::json::{Kind, Node};
use crate::wording::alternatives;

static TABLE: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = include_str!("keys.tsv").lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once('\t')).collect()
});

/// Every wrong value in a settings file.
pub(super) fn faults(settings: &Node, loses: Loss) -> Vec<Fault> {
    let mut checker = Checker { faults: Vec::new(), loses };
    checker.members(settings, "", "");
    checker.faults
}

struct Checker {
    faults: Vec<Fault>,
    loses: Loss,
}

impl Checker {
    /// `path` is as the table spells it, with `*` for any key or index; `shown` as the user would.
    fn value(&mut self, value: &Node, path: &str, shown: &str) {
        let Some(accepted) = TABLE.get(path) else { return };
        if !accepted.split(' ').any(|token| accepts(token, value)) {
            return self.report(value, shown.to_owned(), accepted, false);
        }
        for (index, item) in value.items().iter().enumerate() {
            self.value(item, &format!("{path}.*"), &format!("{shown}[{index}]"));
        }
        if value.is_object() {
            let required = accepted.split(' ').filter_map(|token| token.strip_prefix("needs:"));
            for key in required.filter(|key| value.get(key).is_none()) {
                let accepted = TABLE.get(format!("{path}.{key}").as_str()).unwrap_or(&"");
                self.report(value, format!("{shown}.{key}"), accepted, true);
            }
            self.members(value, &format!("{path}."), &format!("{shown}."));
        }
    }

    fn members(&mut self, object: &Node, path: &str, shown: &str) {
        let any_key = format!("{path}*");
        let takes_any_key = TABLE.contains_key(any_key.as_str());
        let counting = object.last_of_each_key().enumerate().filter(|(own, last)| own == last);
        for member in counting.map(|(index, _)| &object.members()[index]) {
            let shown = format!("{shown}{}", member.key);
            if takes_any_key {
                self.value(&member.value, &any_key, &shown);
            } else if !member.key.contains('.') {
                self.value(&member.value, &format!("{path}{}", member.key), &shown);
            }
        }
    }

    fn report(&mut self, at: &Node, key: String, accepted: &str, missing: bool) {
        // What is merely forgiven beside a list of choices is not worth suggesting.
        let is_choice = |token: &&str| !accepted.starts_with('"') || quoted(token).is_some();
        let expected = alternatives(accepted.split(' ').filter(is_choice).filter_map(described));
        let kind = FaultKind::Setting { key, expected, missing };
        self.faults.push(Fault::new(kind, &at.span, self.loses));
    }
}

/// A token is a JSON type, `nonempty`, a quoted string, or `number` or `integer` with `:MIN..MAX`.
fn accepts(token: &str, value: &Node) -> bool {
    match &value.kind {
        Kind::Null => token == "null",
        Kind::Bool(_) => token == "boolean",
        Kind::Array(_) => token == "array",
        Kind::Object(_) => token == "object",
        Kind::String(text) => {
            token == "string"
                || token == "nonempty" && !text.is_empty()
                || quoted(token) == Some(text)
        }
        Kind::Number(number) => numbers(token).is_some_and(|(is_whole, least, most)| {
            (!is_whole || number.fract() == 0.0)
                && least.parse().map_or(true, |least: f64| *number >= least)
                && most.parse().map_or(true, |most: f64| *number <= most)
        }),
    }
}

fn quoted(token: &str) -> Option<&str> {
    token.strip_prefix('"')?.strip_suffix('"')
}

/// Whether a numeric token wants whole numbers, and its bounds; an open one is empty.
fn numbers(token: &str) -> Option<(bool, &str, &str)> {
    let (name, range) = token.split_once(':').unwrap_or((token, ".."));
    let (least, most) = range.split_once("..")?;
    matches!(name, "number" | "integer").then_some((name == "integer", least, most))
}

fn described(token: &str) -> Option<String> {
    if let Some((is_whole, least, most)) = numbers(token) {
        let number = if is_whole { "a whole number" } else { "a number" };
        return Some(match (least, most) {
            ("", "") => number.to_owned(),
            (_, "") => format!("{number} of at least {least}"),
            ("", _) => format!("{number} of at most {most}"),
            _ => format!("{number} from {least} to {most}"),
        });
    }
    Some(match token {
        "boolean" => "`true` or `false`".to_owned(),
        "string" => "a string".to_owned(),
        "nonempty" => "a string that is not empty".to_owned(),
        "array" | "object" => format!("an {token}"),
        _ => quoted(token).map(|_| format!("`{token}`"))?,
    })
}
