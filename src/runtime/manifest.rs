//! What a folder's config files say about the tools it uses.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::document::Document;
use crate::json;

/// One piece of evidence that a folder uses a tool.
#[derive(Debug, Clone, Copy)]
pub enum Sign {
    /// One of these files exists.
    File(&'static [&'static str]),
    /// A JSON or TOML file has a value at this JSON pointer.
    Key(&'static str, &'static str),
    /// The value there is `false`.
    Off(&'static str, &'static str),
    /// `package.json` depends on this.
    NodePackage(&'static str),
    /// `pyproject.toml` or a requirements file depends on this.
    PythonPackage(&'static str),
    /// pre-commit runs the hook with this id.
    PreCommit(&'static str),
}

const REQUIREMENTS: &[&str] = &["requirements.txt", "requirements-dev.txt", "dev-requirements.txt"];
const PYTHON_DEPENDENCIES: &[&str] = &[
    "/project/dependencies",
    "/project/optional-dependencies",
    "/dependency-groups",
    "/tool/uv/dev-dependencies",
    "/tool/poetry",
];

/// A folder's config files, each parsed once. One that cannot be read says nothing.
pub struct Manifests<'a> {
    folder: &'a Path,
    parsed: HashMap<&'static str, Value>,
}

impl<'a> Manifests<'a> {
    pub fn of(folder: &'a Path) -> Self {
        Self { folder, parsed: HashMap::new() }
    }

    pub fn show_any(&mut self, signs: &[Sign]) -> bool {
        signs.iter().any(|&sign| self.show(sign))
    }

    pub fn show(&mut self, sign: Sign) -> bool {
        match sign {
            Sign::File(names) => names.iter().any(|name| self.folder.join(name).is_file()),
            Sign::Key(file, pointer) => self.value(file, pointer).is_some(),
            Sign::Off(file, pointer) => self.value(file, pointer) == Some(&Value::Bool(false)),
            Sign::NodePackage(name) => ["/devDependencies", "/dependencies"].iter().any(|list| {
                self.value("package.json", list).is_some_and(|list| list.get(name).is_some())
            }),
            Sign::PythonPackage(name) => {
                let in_list =
                    |file: &&str| self.text(file).lines().any(|line| requires(line, name));
                REQUIREMENTS.iter().any(in_list)
                    || PYTHON_DEPENDENCIES.iter().any(|list| {
                        self.value("pyproject.toml", list).is_some_and(|list| lists(list, name))
                    })
            }
            Sign::PreCommit(id) => self.text(".pre-commit-config.yaml").lines().any(|line| {
                line.split_whitespace().skip_while(|&word| word == "-").take(2).eq(["id:", id])
            }),
        }
    }

    pub fn value(&mut self, file: &'static str, pointer: &str) -> Option<&Value> {
        if !self.parsed.contains_key(file) {
            let text = self.text(file);
            let value = match file.ends_with(".toml") {
                true => toml::from_str(&text).ok(),
                false => json::parse(&text).ok().flatten().map(|root| root.to_value()),
            };
            self.parsed.insert(file, value.unwrap_or_default());
        }
        self.parsed[file].pointer(pointer)
    }

    fn text(&self, file: &str) -> String {
        let document = Document::read(&self.folder.join(file)).ok().flatten();
        document.map(|document| document.text).unwrap_or_default()
    }
}

/// Whether a tree of Python dependencies has `package` as a key or in a list.
fn lists(dependencies: &Value, package: &str) -> bool {
    match dependencies {
        Value::Array(items) => {
            items.iter().filter_map(Value::as_str).any(|item| requires(item, package))
        }
        Value::Object(groups) => {
            groups.iter().any(|(key, group)| key == package || lists(group, package))
        }
        _ => false,
    }
}

fn requires(requirement: &str, package: &str) -> bool {
    requirement.trim().split([' ', '=', '<', '>', '~', '!', '[', ';']).next() == Some(package)
}
