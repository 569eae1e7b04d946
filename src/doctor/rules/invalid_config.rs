use std::sync::Arc;

use super::{Check, Rule};
use crate::doctor::Options;
use crate::doctor::exam::Exam;
use crate::doctor::finding::{Finding, Place, quoted};
use crate::document::Document;
use crate::options::{Layer, OptionsError};
use crate::text::Span;
use crate::wording::nearest;
use crate::{guard, runtime};

pub(super) static RULE: Rule = Rule {
    name: "invalid-config",
    summary: "`hookman.json` has a mistake",
    explanation: "hookman's options allow comments and unknown keys, but a value of the wrong \
        type, a bad glob or broken JSON keeps a template from using them, and makes the guard ask \
        about every call. An unknown key is reported only when it is close to a known one.",
    fix: None,
    check: Check::Files(check),
};

const SECTIONS: [&str; 9] = [
    "guard",
    "doctor",
    "formatter",
    "logger",
    "notify",
    "prompt-log",
    "check",
    "gate",
    "commit-review",
];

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

    let slip = |span: &Span, message: String, meant: Option<&str>| {
        let place = Place { document: document.clone(), span: span.clone(), owner: None };
        let help = meant.map_or("`hookman doctor --explain` lists the rules".into(), |it| {
            format!("did you mean `{it}`?")
        });
        RULE.warning(place, message).effect("it has no effect").help(help)
    };
    for member in layer.root.members().iter().filter(|member| !SECTIONS.contains(&&*member.key)) {
        if let Some(meant) = nearest(&member.key, SECTIONS) {
            found.push(slip(
                &member.key_span,
                format!("{} is not a section", quoted(&member.key)),
                Some(meant),
            ));
        }
    }
    let ignored = layer.root.get("doctor").and_then(|doctor| doctor.get("ignore"));
    for item in ignored.map_or(&[][..], |list| list.items()) {
        if let Some(name) = item.as_str().filter(|name| Rule::named(name).is_none()) {
            let meant = nearest(name, Rule::all().map(|rule| rule.name));
            found.push(slip(&item.span, format!("{} is not a rule", quoted(name)), meant));
        }
    }
    found
}

fn report(document: &Arc<Document>, error: &OptionsError) -> Finding {
    let place = Place { document: document.clone(), span: error.span.clone(), owner: None };
    RULE.error(place, &error.cause)
        .effect("the templates that read these options cannot use them")
        .help("correct it; `hookman templates NAME` shows a template's options")
}
