//! Hooks written where Claude Code does not look for them.
//!
//! Most are merely ignored. But anything that might be a guard of permissions voids the file:
//! Claude Code will not apply the permissions without it.

use super::{Event, HandlerType};
use crate::json::{Kind, Member, Node};

/// How far below a key Claude Code looks.
pub(super) const DEPTH: usize = 4;

/// Keys whose contents are someone else's data.
const OPAQUE: &[&str] = &[
    "env",
    "pluginConfigs",
    "mcpServers",
    "managedMcpServers",
    "enabledPlugins",
    "extraKnownMarketplaces",
    "skillOverrides",
    "modelSettings",
];

pub(super) fn is_opaque(key: &str) -> bool {
    OPAQUE.contains(&key)
}

/// Whether a key outside `hooks` holds something that could be a guard.
pub(super) fn could_be_guard(member: &Member) -> bool {
    member_holds_guard(member, DEPTH, true)
}

/// The same of a key directly in `hooks`, where a list of groups is taken for a newer event.
pub(super) fn event_hides_guard(member: &Member) -> bool {
    let groups_count = Event::named(&member.key).is_none() && !member.value.is_array();
    holds_guard(&member.value, DEPTH, groups_count)
}

fn member_holds_guard(member: &Member, depth: usize, groups_count: bool) -> bool {
    let event = Event::named(&member.key);
    let is_empty = member.value.kind == Kind::Null || member.value.kind == Kind::Array(Vec::new());
    event.is_some_and(Event::is_gate) && !is_empty
        || !is_opaque(&member.key)
            && holds_guard(&member.value, depth, groups_count && event.is_none())
}

fn holds_guard(node: &Node, depth: usize, groups_count: bool) -> bool {
    let Some(below) = depth.checked_sub(1) else { return false };
    groups_count && is_group(node)
        || node.items().iter().any(|item| holds_guard(item, below, groups_count))
        || node.members().iter().any(|member| member_holds_guard(member, below, groups_count))
}

/// Whether a value is a group of handlers rather than a table of events.
pub(super) fn is_group(node: &Node) -> bool {
    let has_handlers = |hooks: &Node| !hooks.items().is_empty() || hooks.get("type").is_some();
    let names_event = || node.members().iter().any(|member| Event::named(&member.key).is_some());
    node.get("hooks").is_some_and(has_handlers) && (node.get("matcher").is_some() || !names_event())
}

/// Whether hooks are written anywhere under a key.
pub(super) fn holds_hooks(member: &Member, depth: usize) -> bool {
    is_event_with_entries(member) || !is_opaque(&member.key) && has_hooks(&member.value, depth)
}

fn has_hooks(node: &Node, depth: usize) -> bool {
    let Some(below) = depth.checked_sub(1) else { return false };
    is_group(node)
        || node.items().iter().any(|item| has_hooks(item, below))
        || node.members().iter().any(|member| holds_hooks(member, below))
}

/// Whether a key names an event, or nearly does, and holds what look like its entries.
pub(super) fn is_event_with_entries(member: &Member) -> bool {
    let is_entry = |item: &Node| item.get("hooks").is_some() || HandlerType::of(item).is_some();
    member.value.items().iter().any(is_entry) && Event::nearest(&member.key).is_some()
}
