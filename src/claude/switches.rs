//! The settings that turn hooks off in bulk.

use super::{HandlerType, Hook, Owner, Source, SourceKind, url};
use crate::host::Host;
use crate::json::{Kind, Node};
use crate::scope::Scope;
use crate::text::Span;

/// A setting that is in force, and where it is set.
#[derive(Debug, Clone, PartialEq)]
pub struct Switch {
    pub key: &'static str,
    /// An index into `HookSet::sources`.
    pub source: usize,
    /// Of the value.
    pub span: Span,
}

pub(super) struct Switches<'a> {
    sources: &'a [Source],
    all_off: Option<Switch>,
    managed_only: Option<Switch>,
    plugins_only: Option<Switch>,
    /// With the patterns of every file that sets it.
    allowed_urls: Option<(Switch, Vec<&'a str>)>,
}

impl<'a> Switches<'a> {
    /// `sources` are in order of rising precedence.
    pub fn read(sources: &'a [Source]) -> Self {
        let settings = |key: &'static str| {
            sources.iter().enumerate().filter_map(move |(index, source)| {
                let value = source.setting(key)?;
                Some((Switch { key, source: index, span: value.span.clone() }, source, value))
            })
        };
        // A managed restriction whose value is malformed still restricts.
        let restriction = |key, restricts: fn(&Node) -> bool| {
            let last = settings(key).rfind(|(_, source, _)| source.owner == Owner::Managed);
            last.filter(|(_, _, value)| restricts(value)).map(|(switch, ..)| switch)
        };
        // A cloned project may not turn back on what its user turned off.
        let all_off = settings("disableAllHooks").rfind(|(_, source, value)| {
            value.as_bool().is_some_and(|off| off || source.scope() != Some(Scope::Project))
        });
        let urls = || settings("allowedHttpHookUrls");
        let patterns = urls().flat_map(|(_, _, list)| list.items()).filter_map(Node::as_str);
        Self {
            sources,
            all_off: all_off.filter(|(.., off)| off.as_bool() == Some(true)).map(|it| it.0),
            managed_only: restriction("allowManagedHooksOnly", is_on),
            plugins_only: restriction("strictPluginOnlyCustomization", covers_hooks),
            allowed_urls: urls().next_back().map(|(switch, ..)| (switch, patterns.collect())),
        }
    }

    pub fn against(&self, hook: &Hook) -> Option<Switch> {
        let source = &self.sources[hook.source];
        let is_managed = source.owner == Owner::Managed && source.kind == SourceKind::Settings
            || source.plugin().is_some_and(|plugin| plugin.is_forced);
        let is_vetted = source.owner == Owner::Managed
            || source.plugin().is_some_and(|plugin| !plugin.id.ends_with("@skills-dir"));
        let binds = |off: &&Switch| !is_managed || self.sources[off.source].owner == Owner::Managed;
        let switch = (self.all_off.as_ref().filter(binds))
            .or(self.managed_only.as_ref().filter(|_| !is_managed))
            .or(self.plugins_only.as_ref().filter(|_| !is_vetted))
            .or_else(|| self.url_bar(hook));
        switch.cloned()
    }

    fn url_bar(&self, hook: &Hook) -> Option<&Switch> {
        let (switch, patterns) = self.allowed_urls.as_ref()?;
        let address = hook.text("url").filter(|_| hook.kind() == Some(HandlerType::Http))?;
        (!patterns.iter().any(|pattern| url::is_allowed_by(pattern, address))).then_some(switch)
    }
}

/// The variable, if one is set, that starts Claude Code without the hooks of `source`.
pub(super) fn mode_against(source: &Source, host: &Host) -> Option<&'static str> {
    let is_set = |name: &&str| {
        host.var(name).is_some_and(|value| {
            ["1", "true", "yes", "on"].iter().any(|it| value.eq_ignore_ascii_case(it))
        })
    };
    let safe_mode = (source.owner != Owner::Managed).then_some("CLAUDE_CODE_SAFE_MODE");
    ["CLAUDE_CODE_SIMPLE"].into_iter().chain(safe_mode).find(is_set)
}

fn is_on(value: &Node) -> bool {
    !matches!(value.kind, Kind::Bool(false) | Kind::Null)
}

fn covers_hooks(value: &Node) -> bool {
    if value.is_array() {
        value.items().iter().any(|item| item.as_str() == Some("hooks"))
    } else {
        is_on(value)
    }
}
