//! Why a hook does not run, in words that a newcomer can act on.

use std::path::PathBuf;

use super::verdict::is_permission_rule;
use super::{Filter, Hook, HookSet, Loss, Matcher, Source, SourceKind, Subject, Switch, tool};
use crate::text::Span;
use crate::wording;
use crate::wording::alternatives;

/// A `source` is an index into `HookSet::sources`.
#[derive(Debug, Clone, PartialEq)]
pub enum Reason {
    /// Set aside by `hookman disable`.
    Disabled,
    /// Its file is read only when Claude Code starts in this other folder.
    StartsElsewhere(PathBuf),
    /// Claude Code never reads hooks from its file.
    NeverRead,
    /// Its plugin does not load, because it "is not enabled" or the like.
    PluginUnused(&'static str),
    /// It needs the folder to be trusted, even under `claude -p`.
    Untrusted,
    /// That source's `faults[fault]` takes it down.
    Fault {
        source: usize,
        fault: usize,
    },
    /// A key above it is written again at this span, and only the last counts.
    RepeatedKey(Span),
    /// Its plugin's marketplace entry, that source, has hooks in its place.
    Replaced {
        by: usize,
    },
    SwitchedOff(Switch),
    /// This environment variable turns it off.
    Mode(&'static str),
    /// Its event does not run handlers of its type.
    UnsupportedHandler,
    /// It names this variable, which only a plugin's hooks may use.
    NeedsPlugin(&'static str),
    /// It has an `if` on an event without a tool call.
    FilterWithoutTool,
    /// Its matcher misses this value or, with `None`, every value.
    Matcher(Option<String>),
    /// Its regex took too long to try.
    RunawayMatcher,
    /// Its `if` misses the call of this tool or, with `None`, every call.
    Filter(Option<String>),
    /// Its `if` looks at this field of the input, which the call leaves out.
    FilterNeeds(&'static str),
    /// It waits for its skill or agent.
    UntilInvoked,
    /// `HookSet::hooks[of]` runs in its place.
    Duplicate {
        of: usize,
    },
}

impl Reason {
    /// Whether it comes of a mistake, rather than of a choice or of the call at hand.
    pub fn is_mistake(&self) -> bool {
        matches!(
            self,
            Self::NeverRead
                | Self::Fault { .. }
                | Self::RepeatedKey(_)
                | Self::UnsupportedHandler
                | Self::NeedsPlugin(_)
                | Self::FilterWithoutTool
                | Self::Matcher(None)
                | Self::RunawayMatcher
                | Self::Filter(None)
        )
    }
}

impl HookSet {
    /// A reason as a lowercase clause. It quotes the user's text, unmasked.
    pub fn explain(&self, hook: &Hook, reason: &Reason) -> String {
        let source = self.source(hook);
        let name = source.name().unwrap_or_default();
        match reason {
            Reason::Disabled => format!("disabled: `hookman enable {}` brings it back", hook.id),
            Reason::StartsElsewhere(folder) => {
                let folder = self.host.route_to(folder);
                format!(
                    "not read from this folder, only when Claude Code starts in `{folder}`: \
                     see `hookman -C {folder} list`"
                )
            }
            Reason::NeverRead => "Claude Code never reads hooks from this file".into(),
            Reason::PluginUnused(why) => format!("plugin `{name}` {why}"),
            Reason::Untrusted => "it needs you to trust this folder: start `claude` here".into(),
            Reason::Fault { source, fault } => self.explain_fault(hook, *source, *fault),
            Reason::RepeatedKey(span) => {
                let line = source.line(span);
                format!("a key above it is repeated on line {line}, and only the last one counts")
            }
            Reason::Replaced { by } => {
                format!("replaced by the hooks in {}", self.host.display(&self.sources[*by].path))
            }
            Reason::SwitchedOff(switch) => {
                let place = self.place(&self.sources[switch.source], &switch.span);
                format!("switched off by `{}` at {place}", switch.key)
            }
            Reason::Mode(variable) => format!("switched off by `{variable}` in the environment"),
            Reason::UnsupportedHandler => {
                let kind = hook.text("type").unwrap_or_default();
                format!("{} does not run `{kind}` hooks", hook.event_name)
            }
            Reason::NeedsPlugin(variable) => {
                format!("only a plugin's hook can use `{variable}`: try `$CLAUDE_PROJECT_DIR`")
            }
            Reason::FilterWithoutTool => {
                format!("`if` needs a tool call, and {} has none: remove it", hook.event_name)
            }
            Reason::Matcher(value) => explain_matcher(hook, value.as_deref()),
            Reason::RunawayMatcher => "its regex takes too long to try: simplify it".into(),
            Reason::Filter(tool) => explain_filter(hook, tool.as_deref()),
            Reason::FilterNeeds(field) => {
                let rule = hook.filter().unwrap_or_default();
                format!("`if` rule `{rule}` depends on the call's `{field}`, which was not given")
            }
            Reason::UntilInvoked if matches!(source.kind, SourceKind::Agent(_)) => {
                format!("runs only while the `{name}` agent does")
            }
            Reason::UntilInvoked => format!("runs only once the `{name}` skill has been invoked"),
            Reason::Duplicate { of } => self.explain_duplicate(hook, &self.hooks[*of]),
        }
    }

    /// `file:line`.
    pub fn place(&self, source: &Source, span: &Span) -> String {
        format!("{}:{}", self.host.display(&source.path), source.line(span))
    }

    fn explain_fault(&self, hook: &Hook, source: usize, fault: usize) -> String {
        let is_own_file = source == hook.source;
        let source = &self.sources[source];
        let fault = &source.faults[fault];
        let cause = if is_own_file {
            source.describe(fault)
        } else {
            format!("{} ({})", fault.kind, self.place(source, &fault.span))
        };
        let outcome = match fault.loses {
            Loss::Everything => "Claude Code refuses to start",
            Loss::Plugin => "all of this plugin's hooks are ignored",
            Loss::Hooks => "all of this file's hooks are ignored",
            Loss::File => "the whole file is ignored",
            _ => return fault.kind.to_string(),
        };
        format!("{outcome}: {cause}")
    }

    fn explain_duplicate(&self, hook: &Hook, winner: &Hook) -> String {
        let place = self.place(self.source(winner), &winner.handler.span);
        let cost = if winner.is_async() && !hook.is_async() {
            ", and that one is `async`, so it cannot block"
        } else if hook.blocks_on_failure() && !winner.blocks_on_failure() {
            ", and that one lacks `onFailure`"
        } else {
            ""
        };
        format!("duplicate: the copy at {place} runs instead{cost}")
    }
}

fn explain_matcher(hook: &Hook, value: Option<&str>) -> String {
    let text = hook.matcher_text().unwrap_or_default();
    let subject = hook.event.map_or(Subject::None, |event| event.subject);
    let noun = match subject {
        Subject::OneOf(field, _) | Subject::Any(field, _) => format!("`{field}`"),
        _ => "the tool".to_owned(),
    };
    let names = if let Matcher::Names(names) = &hook.matcher { &names[..] } else { &[] };
    let meant = |name: &String| match value {
        Some(value) => name.eq_ignore_ascii_case(value).then_some(value),
        None => tool::respelt(name).filter(|_| subject == Subject::Tool),
    };
    let is_server = |name: &&String| {
        tool::is_mcp_server(name) && value.is_none_or(|tool| tool.starts_with(name.as_str()))
    };
    let is_rule = is_permission_rule(text) && value.is_none_or(|it| it == Filter::parse(text).tool);
    if let Some(meant) = names.iter().find_map(meant) {
        format!("matcher `{text}` is case-sensitive: {noun} is `{meant}`")
    } else if let Some(server) = names.iter().find(is_server) {
        let server = server.trim_end_matches('_');
        format!("matcher `{text}` must be a whole tool name: write `{server}__.*`")
    } else if is_rule {
        let tool = Filter::parse(text).tool;
        format!("a matcher sees only the tool's name: write `{tool}`, and put `{text}` in `if`")
    } else if names.iter().any(|name| name.contains(' ')) && subject == Subject::Tool {
        format!("matcher `{text}` is read as one name: separate names with `|`")
    } else if let Some(value) = value {
        let slip = wording::nearest(value, names.iter().map(String::as_str));
        let hint = slip.map(|slip| format!(": is `{slip}` a typo?")).unwrap_or_default();
        format!("matcher `{text}` does not match `{value}`{hint}")
    } else if let Subject::OneOf(_, values) = subject {
        let values = alternatives(values.iter().map(|value| format!("`{value}`")));
        format!("matcher `{text}` never matches: {noun} is {values}")
    } else {
        format!("matcher `{text}` names no tool")
    }
}

fn explain_filter(hook: &Hook, called: Option<&str>) -> String {
    let rule = hook.filter().unwrap_or_default();
    let filter = Filter::parse(rule);
    let name = tool::current_name(filter.tool);
    if let Some(meant) = tool::respelt(name) {
        format!("`if` rule `{rule}` is case-sensitive: the tool is `{meant}`")
    } else if !tool::could_be_name(name) {
        format!("`if` takes one rule, such as `Bash(git *)`, and `{rule}` is not one")
    } else if tool::is_mcp_server(name) {
        format!("`if` needs a whole tool name, and `{rule}` names only a server")
    } else if let Some(called) = called.filter(|called| *called != name) {
        format!("`if` rule `{rule}` is for `{name}`, not `{called}`")
    } else if filter.pattern.is_some() && !filter.tool_takes_pattern() {
        format!("`if` cannot look into a `{name}` call, so `{rule}` never matches")
    } else if called.is_none() {
        format!("`if` rule `{rule}` is for a tool that the matcher leaves out")
    } else {
        let noun = if tool::file_field(name).is_some() { "file" } else { "call" };
        let noun = if tool::takes_command(name) { "command" } else { noun };
        format!("`if` rule `{rule}` does not match this {noun}")
    }
}
