//! Findings for programs: JSON, GitHub's annotations and SARIF.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use crate::cli::style::inert;
use crate::cli::view::write_json;
use crate::doctor::{Finding, Rule, Severity};
use crate::git::Repository;
use crate::host::Host;
use crate::redact::shown;

pub fn json(out: &mut impl Write, findings: &[Finding]) -> Result<()> {
    let describe = |finding: &Finding| {
        let (start, end) = (finding.place.start(), finding.place.end());
        json!({
            "rule": finding.rule.name,
            "severity": finding.severity,
            "message": shown(&finding.summary()),
            "help": shown(&finding.help),
            "file": finding.place.path().to_string_lossy(),
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "fixable": finding.is_fixable(),
            "owner": finding.place.owner.as_deref().map(shown),
        })
    };
    write_json(out, &json!({ "findings": findings.iter().map(describe).collect::<Value>() }))
}

pub fn github(out: &mut impl Write, host: &Host, findings: &[Finding]) -> Result<()> {
    let root = root(host);
    let data = |text: &str| inert(&shown(text)).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    for finding in findings {
        let (place, start, end) = (&finding.place, finding.place.start(), finding.place.end());
        let level =
            if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
        let file = property(&slashed(place.path().strip_prefix(&root).unwrap_or(place.path())));
        // GitHub takes columns only within one line.
        let extent = match start.line == end.line {
            true => format!("col={},endColumn={}", start.column, end.column),
            false => format!("endLine={}", end.line),
        };
        let (rule, message, help) =
            (finding.rule.name, data(&finding.summary()), data(&finding.help));
        writeln!(
            out,
            "::{level} file={file},line={},{extent},title={rule}::{message}%0Ahelp: {help}",
            start.line
        )?;
    }
    Ok(())
}

pub fn sarif(out: &mut impl Write, host: &Host, findings: &[Finding]) -> Result<()> {
    let root = root(host);
    let rule = |rule: &Rule| {
        json!({
            "id": rule.name,
            "shortDescription": { "text": rule.summary },
            "help": { "text": rule.described(), "markdown": rule.described() },
        })
    };
    let result = |finding: &Finding| {
        let (start, end) = (finding.place.start(), finding.place.end());
        let artifact = match finding.place.path().strip_prefix(&root) {
            Ok(inside) => json!({ "uri": uri_path(inside), "uriBaseId": "SRCROOT" }),
            Err(_) => json!({ "uri": file_uri(finding.place.path()) }),
        };
        let region = json!({
            "startLine": start.line, "startColumn": start.column,
            "endLine": end.line, "endColumn": end.column,
        });
        // In a SARIF message, square brackets would make a link.
        let text = shown(&format!("{}. Help: {}", finding.summary(), finding.help));
        json!({
            "ruleId": finding.rule.name,
            "level": finding.severity,
            "message": { "text": text.replace("](", "]\\(") },
            "locations": [{ "physicalLocation": { "artifactLocation": artifact, "region": region } }],
        })
    };
    let rules: Value = Rule::all().map(rule).collect();
    let run = json!({
        "tool": { "driver": { "name": "hookman", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "originalUriBaseIds": { "SRCROOT": { "uri": format!("{}/", file_uri(&root).trim_end_matches('/')) } },
        "columnKind": "unicodeCodePoints",
        "results": findings.iter().map(result).collect::<Value>(),
    });
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    write_json(out, &json!({ "$schema": schema, "version": "2.1.0", "runs": [run] }))
}

/// What CI tools take paths to be relative to.
fn root(host: &Host) -> PathBuf {
    Repository::discover(&host.start)
        .map_or_else(|| host.start.clone(), |repository| repository.root)
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn uri_path(path: &Path) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'.' | b'-' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    slashed(path).bytes().map(encode).collect()
}

fn file_uri(path: &Path) -> String {
    format!("file:///{}", uri_path(path).trim_start_matches('/'))
}
