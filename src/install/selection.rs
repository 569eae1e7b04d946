//! From the names and ids that a user types to the hooks they mean.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::entry::Entry;
use super::hooks_file::{HooksFile, Place};
use super::{Installation, Target, hint_at_enclosing};
use crate::catalog::Template;
use crate::claude::{Hook, HookSet, Inputs, SourceKind};
use crate::edit::Plan;
use crate::host::Host;
use crate::scope::Scope;
use crate::wording;

/// The least of an id that can stand for it.
const SHORTEST_ID: usize = 4;

pub enum Choice<'a> {
    Template(Installation<'a>),
    Hook(OneHook<'a>),
}

pub struct OneHook<'a> {
    pub(super) id: String,
    pub(super) target: Target<'a>,
    pub(super) is_disabled: bool,
    event: String,
    matcher: Option<Value>,
    handler: Value,
    offset: usize,
}

/// What `names` mean, in an order in which they can be taken out one by one. Of a template that
/// is in several scopes, the one in `scope` is meant, or else the only one that is `relevant`.
pub fn select<'a>(
    plan: &mut Plan,
    host: &'a Host,
    names: &[String],
    scope: Option<Scope>,
    relevant: impl Fn(&Installation) -> bool,
) -> Result<Vec<Choice<'a>>> {
    let mut set = None;
    let mut choices = Vec::new();
    for name in names {
        choices.push(match Template::named(name) {
            Some(template) => Choice::Template(installed(plan, host, template, scope, &relevant)?),
            None => {
                let set = set.get_or_insert_with(|| HookSet::load(host, &Inputs::default()));
                let hook = OneHook::new(host, set, with_id(set, name)?)?;
                let actual = hook.target.scope;
                ensure!(
                    scope.is_none_or(|named| named == actual),
                    "`{name}` is in the {actual} scope"
                );
                Choice::Hook(hook)
            }
        });
    }
    let key = |choice: &Choice| {
        (Reverse(choice.one_hook().map(|hook| hook.offset)), choice.name().to_owned())
    };
    choices.sort_by_key(key);
    choices.dedup_by_key(|choice| key(choice));
    Ok(choices)
}

fn installed<'a>(
    plan: &mut Plan,
    host: &'a Host,
    template: &'static Template,
    scope: Option<Scope>,
    relevant: impl Fn(&Installation) -> bool,
) -> Result<Installation<'a>> {
    let name = template.name;
    let mut found = Installation::all(plan, &Target::chosen(host, scope))?;
    found.retain(|each| each.template == template);
    if found.iter().any(&relevant) {
        found.retain(relevant);
    }
    if found.len() > 1 {
        let scopes = wording::series(found.iter().map(|each| each.target.scope));
        bail!("`{name}` is in the {scopes} scopes; say which with `--scope`");
    }
    let place = scope.map_or_else(|| "here".to_owned(), |scope| format!("in the {scope} scope"));
    found.pop().with_context(|| {
        let hint = hint_at_enclosing(host).unwrap_or_else(|| match scope {
            Some(Scope::Local) => format!(
                "to switch a shared one off for yourself, set `HOOKMAN_SKIP={name}` in the `env` \
                of your local settings"
            ),
            _ => "`hookman templates` shows what is".into(),
        });
        format!("`{name}` is not installed {place}; {hint}")
    })
}

fn with_id<'s>(set: &'s HookSet, typed: &str) -> Result<&'s Hook> {
    let mut hooks =
        set.hooks.iter().filter(|hook| typed.len() >= SHORTEST_ID && hook.id.starts_with(typed));
    match (hooks.next(), hooks.next(), Template::nearest(typed)) {
        (Some(hook), None, _) => Ok(hook),
        (Some(one), Some(other), _) => bail!("`{typed}` could be `{}` or `{}`", one.id, other.id),
        (None, _, Some(meant)) => {
            bail!("no template or hook is called `{typed}`; did you mean `{meant}`?")
        }
        (None, _, None) => {
            bail!("no template or hook is called `{typed}`; `hookman list` shows each hook's id")
        }
    }
}

/// Whether a hook is in one of the files that hookman edits.
pub fn is_manageable(set: &HookSet, hook: &Hook) -> bool {
    let source = &set.sources[hook.source];
    source.scope().is_some() && matches!(source.kind, SourceKind::Settings | SourceKind::Disabled)
}

impl<'a> OneHook<'a> {
    fn new(host: &'a Host, set: &HookSet, hook: &Hook) -> Result<Self> {
        let source = &set.sources[hook.source];
        let Some(scope) = source.scope().filter(|_| is_manageable(set, hook)) else {
            let (owner, file) = (source.label(), host.display(&source.path));
            bail!(
                "`{}` is in `{file}` ({owner}); hookman edits only user, project and local settings",
                hook.id
            );
        };
        Ok(Self {
            id: hook.id.clone(),
            target: Target::of_file(host, scope, &source.path),
            is_disabled: source.kind == SourceKind::Disabled,
            event: hook.event_name.clone(),
            matcher: hook.written_matcher.as_ref().map(|matcher| matcher.to_value()),
            handler: hook.handler.to_value(),
            offset: hook.handler.span.start,
        })
    }

    /// Where it stands in the file as planned so far.
    pub(super) fn locate(&self, plan: &mut Plan) -> Result<(HooksFile, Place, Entry)> {
        let (file, found) = self.find(plan, self.is_disabled)?;
        let (place, entry) = found.with_context(|| {
            format!("`{}` is not written where hooks belong; `hookman doctor` says more", self.id)
        })?;
        Ok((file, place, entry))
    }

    /// The hook itself or, since identical copies trade ids, one just like it.
    fn find(
        &self,
        plan: &mut Plan,
        among_disabled: bool,
    ) -> Result<(HooksFile, Option<(Place, Entry)>)> {
        let path =
            if among_disabled { self.target.disabled_file() } else { self.target.settings_file() };
        let file = HooksFile::open(plan, &path)?;
        let alike = file.entries().into_iter().filter(|(_, entry)| {
            entry.event == self.event
                && entry.handler == self.handler
                && entry.matcher() == self.matcher.as_ref()
        });
        let found =
            alike.min_by_key(|(place, _)| file.handler(*place).span.start.abs_diff(self.offset));
        Ok((file, found))
    }

    /// The template that it is an entry of.
    pub(super) fn template(&self, plan: &mut Plan) -> Result<Option<Installation<'a>>> {
        let (_, place, _) = self.locate(plan)?;
        let mut templates = Installation::in_settings(plan, &self.target)?.into_iter();
        Ok(templates
            .find(|found| found.placed(self.is_disabled).iter().any(|(other, _)| *other == place)))
    }
}

impl<'a> Choice<'a> {
    pub fn name(&self) -> &str {
        match self {
            Self::Template(found) => found.template.name,
            Self::Hook(hook) => &hook.id,
        }
    }

    pub fn target(&self) -> &Target<'a> {
        match self {
            Self::Template(found) => &found.target,
            Self::Hook(hook) => &hook.target,
        }
    }

    pub(super) fn template(&self) -> Option<&Installation<'a>> {
        if let Self::Template(found) = self { Some(found) } else { None }
    }

    pub(super) fn one_hook(&self) -> Option<&OneHook<'a>> {
        if let Self::Hook(hook) = self { Some(hook) } else { None }
    }

    /// Its entries in the settings or among the disabled hooks, as planned so far.
    pub(super) fn entries(
        &self,
        plan: &mut Plan,
        among_disabled: bool,
    ) -> Result<Vec<(Place, Entry)>> {
        match self {
            Self::Hook(hook) => {
                hook.locate(plan)?;
                Ok(hook.find(plan, among_disabled)?.1.into_iter().collect())
            }
            Self::Template(found) if found.template.is_git_hook() => {
                let name = found.template.name;
                bail!(
                    "`{name}` is a git hook: `hookman remove {name}` removes it, and `git commit --no-verify` skips it once"
                )
            }
            Self::Template(found) => {
                let found = Installation::of(plan, &found.target, found.template)?;
                let placed = found.placed(among_disabled).iter();
                placed.map(|(place, entry)| Ok((*place, found.concrete(entry)?))).collect()
            }
        }
    }
}
