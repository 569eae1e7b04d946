//! Which of the loaded hooks run.

use super::filter::Trial;
use super::{Call, Filter, Hook, HookSet, Matcher, Reason, SourceKind, Subject, duplicates, tool};
use crate::scope::Scope;

#[derive(Debug, Clone)]
pub struct Verdict<'a> {
    pub hook: &'a Hook,
    /// The first reason that it does not run; `None` if it does.
    pub reason: Option<Reason>,
}

impl HookSet {
    /// With a call, a verdict on each hook of its event. Without one, on every hook: it runs if
    /// some call would start it.
    pub fn verdicts(&self, call: Option<&Call>) -> Vec<Verdict<'_>> {
        let trial = call.map(|call| (call, Trial::new(call, &self.host)));
        let concerns = |hook: &&Hook| call.is_none_or(|call| hook.is_meant_for(call.event));
        let judge = |hook| {
            let mismatch = || match &trial {
                Some((call, trial)) => mismatch(hook, call, trial),
                None => dead_end(hook),
            };
            let reason = (hook.unloaded.clone().or_else(|| unsupported(hook)))
                .or_else(mismatch)
                .or_else(|| self.lacks_plugin(hook))
                .or_else(|| self.waits(hook));
            Verdict { hook, reason }
        };
        let mut verdicts: Vec<_> = self.hooks.iter().filter(concerns).map(judge).collect();
        duplicates::mark(self, &mut verdicts, call.is_some());
        verdicts
    }

    fn lacks_plugin(&self, hook: &Hook) -> Option<Reason> {
        let source = self.source(hook);
        let lacking: &[_] = match source.kind {
            _ if source.plugin().is_some() => &[],
            SourceKind::Skill(_) => &["${CLAUDE_PLUGIN_DATA}"],
            _ => &["${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PLUGIN_DATA}"],
        };
        let words = [vec![hook.command()?], hook.args().unwrap_or_default()].concat();
        let is_used = |variable: &&str| words.iter().any(|word| word.contains(variable));
        lacking.iter().copied().find(is_used).map(Reason::NeedsPlugin)
    }

    fn waits(&self, hook: &Hook) -> Option<Reason> {
        let source = self.source(hook);
        let is_projects = source.scope() == Some(Scope::Project);
        match source.kind {
            SourceKind::Agent(_) if is_projects && !self.is_trusted => Some(Reason::Untrusted),
            SourceKind::Agent(_) | SourceKind::Skill(_) => Some(Reason::UntilInvoked),
            _ => None,
        }
    }
}

fn unsupported(hook: &Hook) -> Option<Reason> {
    let event = hook.event?;
    if !event.supports(hook.kind()?) {
        return Some(Reason::UnsupportedHandler);
    }
    (hook.filter().is_some() && event.subject != Subject::Tool).then_some(Reason::FilterWithoutTool)
}

fn mismatch(hook: &Hook, call: &Call, trial: &Trial) -> Option<Reason> {
    let against = |guise: &str| match (hook.matcher.try_match(guise), hook.filter()) {
        (None, _) => Some(Reason::RunawayMatcher),
        (Some(false), _) => Some(Reason::Matcher(Some(guise.to_owned()))),
        (Some(true), rule) => trial.reason_against(Filter::parse(rule?), guise),
    };
    let reasons: Option<Vec<_>> = call.guises().into_iter().map(against).collect();
    let reason = reasons?.into_iter().next()?;
    // A hook that no call could start has a better explanation than missing this one.
    dead_end(hook).or(Some(reason))
}

/// A matcher or filter that no call can satisfy. An unknown tool is not one: it may be new.
fn dead_end(hook: &Hook) -> Option<Reason> {
    let is_dead = match (hook.event?.subject, &hook.matcher) {
        (Subject::OneOf(_, values), matcher) => !values.iter().any(|value| matcher.matches(value)),
        (Subject::Tool, Matcher::Names(names)) => names.iter().all(|name| is_no_tool(name)),
        (Subject::Tool, matcher @ Matcher::Regex { .. }) => {
            is_permission_rule(hook.matcher_text()?)
                && !tool::BUILT_IN.iter().any(|name| matcher.matches(name))
        }
        _ => false,
    };
    if is_dead {
        return Some(Reason::Matcher(None));
    }
    let filter = Filter::parse(hook.filter()?);
    let name = tool::current_name(filter.tool);
    let is_reached = hook.matcher.reaches(name);
    let is_dead =
        is_no_tool(name) || filter.pattern.is_some() && !filter.tool_takes_pattern() || !is_reached;
    is_dead.then_some(Reason::Filter(None))
}

fn is_no_tool(name: &str) -> bool {
    !tool::could_be_name(name) || tool::respelt(name).is_some() || tool::is_mcp_server(name)
}

/// Whether a matcher is like `Bash(git *)`.
pub(super) fn is_permission_rule(matcher: &str) -> bool {
    let filter = Filter::parse(matcher);
    matcher.ends_with(')') && tool::known_names().any(|name| name == filter.tool)
}
