//! The options of a template that does nothing without them.

use std::path::Path;

use anyhow::{Result, bail};

use super::Target;
use super::hooks_file::LAST;
use crate::catalog::Template;
use crate::edit::json::{Editor, Fragment};
use crate::edit::{Plan, splice};
use crate::json::{self, Node};
use crate::options::Options;
use crate::runtime;
use crate::scope::Scope;

/// Writes the commands that suit this project, unless some scope has options for the template.
pub fn propose(plan: &mut Plan, target: &Target, template: &Template) -> Result<()> {
    let name = template.name;
    if !template.needs_options {
        return Ok(());
    }
    let mut layers = Options::load(target.host, &target.project)?.layers;
    layers.retain(|layer| layer.scope == Scope::User || target.scope != Scope::User);
    if layers.iter().any(|layer| layer.root.get(name).is_some()) {
        return Ok(());
    }
    let file = target.options_file();
    let shown = target.host.display(&file);
    let Some(section) =
        runtime::propose_options(name, &target.project).filter(|_| target.scope != Scope::User)
    else {
        plan.note(format!("`{name}` has no commands to run yet; `hookman templates {name}` shows how to give it some in `{shown}`"));
        return Ok(());
    };

    let commands = section["commands"].as_array().into_iter().flatten();
    let commands = commands.filter_map(|command| command.get("run").unwrap_or(command).as_str());
    let commands = crate::wording::series(commands.map(|command| format!("`{command}`")));
    plan.note(format!(
        "`{name}` will run {commands}, a guess from this project's files; try it with `hookman test`, and change it in `{shown}`"
    ));
    add_section(plan, &file, name, (&section).into())
}

/// A template that becomes shared takes its commands along, or teammates' copies would do nothing.
pub fn carry(plan: &mut Plan, template: &Template, from: &Target, to: &Target) -> Result<()> {
    let (name, source, destination) = (template.name, from.options_file(), to.options_file());
    if !template.needs_options
        || to.scope != Scope::Project
        || open(plan, &destination)?.1.get(name).is_some()
    {
        return Ok(());
    }
    let (text, root) = open(plan, &source)?;
    let Some(index) = root.members().iter().rposition(|member| member.key == name) else {
        return Ok(());
    };
    let section = &text[root.members()[index].value.span.clone()];
    add_section(plan, &destination, name, Fragment::Verbatim(section))?;
    let rest = splice(&text, [Editor::new(&text, &root).remove(&root, index)]);
    if rest.trim() == "{}" && !source.is_symlink() {
        plan.delete(&source)
    } else {
        plan.write(&source, &rest)
    }
}

fn add_section(plan: &mut Plan, file: &Path, name: &str, section: Fragment) -> Result<()> {
    let (text, root) = open(plan, file)?;
    let insertion = Editor::new(&text, &root).insert_member(&root, LAST, name, section);
    plan.write(file, &splice(&text, [insertion]))
}

/// An options file as planned so far, with an empty object in it if it holds no value.
fn open(plan: &mut Plan, file: &Path) -> Result<(String, Node)> {
    let mut text = plan.read_text(file)?;
    if json::parse(&text) == Ok(None) {
        text += if text.is_empty() || text.ends_with('\n') { "{}\n" } else { "\n{}\n" };
    }
    match json::parse(&text) {
        Ok(Some(root)) if root.is_object() => Ok((text, root)),
        _ => bail!("`{}` does not hold a JSON object; `hookman doctor` says more", file.display()),
    }
}
