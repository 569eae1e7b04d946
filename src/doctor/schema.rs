//! The JSON Schema of `hookman.json`, gathered from the type of each section.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use crate::{doctor, guard, runtime};

/// Options for hookman and its templates.
#[derive(JsonSchema)]
#[schemars(title = "hookman.json")]
#[expect(dead_code, reason = "only its schema is used")]
struct OptionsFile {
    guard: Option<guard::Options>,
    doctor: Option<doctor::Options>,
    #[schemars(flatten)]
    templates: runtime::TemplateOptions,
}

pub fn whole() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<OptionsFile>().into()
}
