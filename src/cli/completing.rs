//! The names that shell completions offer for an argument.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

/// Takes any text, which its command checks in words of its own, and offers names to completions.
#[derive(Clone)]
pub struct Completing(pub fn() -> Vec<&'static str>);

impl TypedValueParser for Completing {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0().into_iter().map(PossibleValue::new)))
    }
}

impl Completing {
    pub const TEMPLATES: Self =
        Self(|| crate::catalog::TEMPLATES.iter().map(|it| it.name).collect());
    pub const EVENTS: Self = Self(|| crate::claude::EVENTS.iter().map(|it| it.name).collect());
    pub const RULES: Self = Self(|| crate::doctor::Rule::all().map(|it| it.name).collect());
}
