//! First options for a template that does nothing without them.

use anyhow::{Result, bail};

use super::Target;
use super::entries::LAST;
use crate::catalog::Template;
use crate::edit::json::Editor;
use crate::edit::{Plan, splice};
use crate::options::Options;
use crate::scope::Scope;
use crate::{json, runtime};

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

    let mut text = plan.read_text(&file)?;
    if json::parse(&text) == Ok(None) {
        text += if text.is_empty() || text.ends_with('\n') { "{}\n" } else { "\n{}\n" };
    }
    let Ok(Some(root)) = json::parse(&text) else {
        bail!("`{shown}` changed while hookman was reading it; run the command again");
    };
    let insertion = Editor::new(&text, &root).insert_member(&root, LAST, name, &section);
    plan.note(format!(
        "the commands for `{name}` are a guess from this project's files; change them in `{shown}`"
    ));
    plan.write(&file, &splice(&text, [insertion]))
}
