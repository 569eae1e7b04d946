use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::{Check, Rule};
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, Severity, quoted};
use crate::doctor::{Options, schema};
use crate::document::Document;
use crate::json::{Member, Node};
use crate::options::{Layer, OptionsError};
use crate::shell::listed;
use crate::text::Span;
use crate::wording::{alternatives, nearest};
use crate::{guard, runtime};

pub(super) static RULE: Rule = Rule {
    name: "invalid-config",
    summary: "`hookman.json` has a mistake",
    explanation: "hookman's options allow comments and unknown keys, but a value of the wrong \
        type, a bad glob or broken JSON keeps a template from using them, and makes the guard ask \
        about every call. A key that hookman does not know has no effect: it is a warning if it \
        looks like a slip, and inside a section otherwise a note.",
    fix: None,
    check: Check::Files(check),
};

fn check(exam: &Exam) -> Vec<Finding> {
    let mut found = Vec::new();
    for layer in exam.options() {
        match layer {
            Ok(layer) => found.extend(check_layer(layer)),
            Err(error) => {
                let document = Document::read(&error.path).ok().flatten();
                let document = document.unwrap_or_else(|| Document::decode(&error.path, b""));
                found.push(report(&Arc::new(document), error));
            }
        }
    }
    found
}

fn check_layer(layer: &Layer) -> Vec<Finding> {
    let document = Arc::new(layer.document.clone());
    let mut errors = guard::check_options(layer);
    errors.extend(runtime::faults_in(layer));
    errors.extend(layer.section::<Options>("doctor").err());
    let mut found: Vec<_> = errors.iter().map(|error| report(&document, error)).collect();

    let slip = |span: &Span, message: String, help: String| {
        let place = Place { document: document.clone(), span: span.clone(), owner: None };
        RULE.warning(place, message).effect("it has no effect").help(help)
    };
    for (member, diagnosis) in unknown_keys(&layer.root) {
        let finding = slip(
            &member.key_span,
            format!("{} is not an option", quoted(&member.key)),
            String::new(),
        );
        found.push(match diagnosis {
            Ok(advice) => finding.help(advice),
            Err(known) => Finding { severity: Severity::Note, ..finding }
                .help(format!("unless it is newer than hookman, use {known}")),
        });
    }
    for pattern in layer.root.members().iter().flat_map(negated_patterns) {
        let help = "name only what is wanted; `exemptPaths` and `exclude` make exceptions";
        found.push(slip(&pattern.span, "a pattern cannot be negated with `!`".into(), help.into()));
    }
    let ignored = layer.root.get("doctor").and_then(|doctor| doctor.get("ignore"));
    for item in ignored.map_or(&[][..], |list| list.items()) {
        if let Some(name) = item.as_str().filter(|name| Rule::named(name).is_none()) {
            let meant = nearest(name, Rule::all().map(|rule| rule.name));
            let help = meant.map_or("`hookman doctor --explain` lists the rules".into(), |it| {
                format!("did you mean `{it}`?")
            });
            found.push(slip(&item.span, format!("{} is not a rule", quoted(name)), help));
        }
    }
    found
}

/// Each with what was evidently meant, or else the options of its section.
fn unknown_keys(root: &Node) -> Vec<(&Member, Result<String, String>)> {
    static SCHEMA: LazyLock<Value> = LazyLock::new(schema::whole);
    let keys = |schema: &Value| -> Vec<String> {
        schema["properties"].as_object().into_iter().flatten().map(|(key, _)| key.clone()).collect()
    };
    let options_of = |section: &str| keys(&SCHEMA["properties"][section]);
    let (sections, mut unknown) = (keys(&SCHEMA), Vec::new());
    for section in root.members() {
        if !sections.contains(&section.key) {
            let home = sections.iter().find(|other| options_of(other).contains(&section.key));
            let home = home.map(|home| format!("put it inside `\"{home}\": {{ }}`"));
            unknown.extend(
                home.or_else(|| meant(&section.key, &sections)).map(|advice| (section, Ok(advice))),
            );
            continue;
        }
        let known = options_of(&section.key);
        let is_unknown = |member: &&Member| {
            !known.contains(&member.key) && !super::unknown_field::is_annotation(&member.key)
        };
        let choices = || alternatives(known.iter().map(|key| format!("`{key}`")));
        let members = section.value.members().iter().filter(is_unknown);
        unknown
            .extend(members.map(|member| (member, meant(&member.key, &known).ok_or_else(choices))));
    }
    unknown
}

fn meant(key: &str, known: &[String]) -> Option<String> {
    let names = || known.iter().map(String::as_str);
    let longer = || names().find(|name| key.len() > 3 && name.starts_with(key));
    nearest(key, names()).or_else(longer).map(|name| format!("did you mean `{name}`?"))
}

fn negated_patterns(member: &Member) -> Vec<&Node> {
    let values = std::iter::once(&member.value).chain(member.value.items());
    match listed("files exclude protectPaths readOnlyPaths exemptPaths editOnlyIn", &member.key) {
        true => values.filter(|it| it.as_str().is_some_and(|text| text.starts_with('!'))).collect(),
        false => values.flat_map(Node::members).flat_map(negated_patterns).collect(),
    }
}

fn report(document: &Arc<Document>, error: &OptionsError) -> Finding {
    let place = Place { document: document.clone(), span: error.span.clone(), owner: None };
    RULE.error(place, &error.cause)
        .effect("the template cannot use this as it is written")
        .help("correct it; `hookman templates NAME` shows a template's options")
}
