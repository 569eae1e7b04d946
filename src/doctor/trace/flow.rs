//! Walks shell text in the order it runs, noting under what conditions each command does.

use std::collections::HashMap;

use super::builtins::is_builtin;
use super::{Condition, Fallback, Flow, Folder, Output, Surroundings, Trace, Usage, Value};
use crate::shell::{self, Branch, Command, Item, Join, Kind, Script, listed};

/// How deeply function calls and `sh -c` are followed.
const MAX_NESTING: usize = 8;

pub(super) struct Walker<'a> {
    pub source: &'a str,
    pub surroundings: &'a Surroundings<'a>,
    pub trace: Trace,
    pub folder: Folder,
    /// `None` for a value that depends on the run.
    pub variables: HashMap<String, Option<Value>>,
    /// A function's body is taken out when it is first called.
    pub functions: HashMap<&'a str, Option<&'a Command>>,
    /// Every message so far.
    pub said: Vec<String>,
    pub nesting: usize,
    pub function_depth: usize,
    /// An earlier `exit` or `return` may have been taken.
    pub may_have_left: bool,
    /// An `exec` has put something else in place of the hook's standard input.
    pub has_new_input: bool,
}

pub(super) fn trace(source: &str, surroundings: &Surroundings) -> Trace {
    let mut trace = trace_within(source, surroundings, Flow::default(), 0);
    trace.bare_text = super::lexer::without_comment_lines(source, "#");
    trace
}

pub(super) fn trace_within(
    source: &str,
    surroundings: &Surroundings,
    flow: Flow,
    nesting: usize,
) -> Trace {
    let script = match shell::parse(source) {
        Ok(script) if nesting < MAX_NESTING => script,
        Err(error) if !error.over_limit => {
            return Trace { syntax_error: Some((error.span, error.message)), ..Trace::default() };
        }
        _ => return Trace { imports: true, ..Trace::default() },
    };
    let mut walker = Walker {
        source,
        surroundings,
        trace: Trace { bashisms: shell::bashisms(&script), ..Trace::default() },
        folder: surroundings.folder.clone(),
        variables: HashMap::new(),
        functions: HashMap::new(),
        said: Vec::new(),
        nesting,
        function_depth: 0,
        may_have_left: false,
        has_new_input: false,
    };
    let is_plain = |(simple, redirects): &(&shell::Simple, &[_])| {
        simple.assignments.is_empty() && redirects.is_empty()
    };
    walker.trace.plain_words = script.lone_command().filter(is_plain).map(|(it, _)| it.words.len());
    let mut names = Vec::new();
    script.walk(&mut |command| {
        if let Kind::Function { name, body, .. } = &command.kind {
            walker.functions.insert(name, Some(body));
            names.push(name);
        }
    });
    walker.list(&script, flow);
    // A function that nothing calls by name may still be run by a trap or through a variable.
    for name in names {
        walker.call(name, Flow { is_fed: true, ..walker.under(flow, Condition::Other) });
    }
    walker.trace.bashisms.sort_by_key(|bashism| bashism.span.start);
    walker.trace
}

impl<'a> Walker<'a> {
    pub fn list(&mut self, script: &'a Script, flow: Flow) {
        let mut chains = script.items.chunk_by(|_, next| next.join != Join::Then).peekable();
        while let Some(chain) = chains.next() {
            let status_lost = flow.status_lost || chains.peek().is_some();
            self.chain(chain, Flow { status_lost, ..flow });
        }
    }

    /// Pipelines joined by `&&` and `||`.
    fn chain(&mut self, items: &'a [Item], mut flow: Flow) {
        let fallbacks = fallbacks(items, flow.fallback);
        let in_background = items.last().is_some_and(|item| item.background);
        let mut previous = None;
        for (item, fallback) in items.iter().zip(fallbacks) {
            if let Some((before, first_launch)) = previous {
                let is_or = item.join == Join::Or;
                let plain = if is_or { Condition::Other } else { Condition::Success };
                flow = self.under(flow, tested_by(before).unwrap_or(plain));
                let launched = first_launch < self.trace.launches.len();
                flow.instead_of = (is_or && launched).then_some(first_launch);
            }
            previous = Some((item, self.trace.launches.len()));
            let is_replaced = !matches!(fallback, Fallback::None | Fallback::Blocks);
            let status_lost = flow.status_lost || is_replaced || in_background || item.negated;
            self.pipeline(&item.pipeline, Flow { fallback, status_lost, ..flow });
        }
    }

    fn pipeline(&mut self, commands: &'a [Command], flow: Flow) {
        let Some((last, feeders)) = commands.split_last() else { return };
        for (index, command) in feeders.iter().enumerate() {
            let is_fed = flow.is_fed || index > 0;
            let flow = Flow {
                status_lost: true,
                output: Output::Elsewhere,
                is_fed,
                is_feeding: true,
                ..flow
            };
            self.apart(|walker| walker.command(command, flow));
        }
        let is_fed = !feeders.is_empty();
        let is_piped = is_fed
            && flow.status_lost
            && !flow.is_tested
            && flow.fallback == Fallback::None
            && matches!(last.kind, Kind::While(_));
        self.command(
            last,
            Flow { is_fed: flow.is_fed || is_fed, is_piped: flow.is_piped || is_piped, ..flow },
        );
    }

    /// Walks something that cannot change this shell's folder.
    pub fn apart(&mut self, walk: impl FnOnce(&mut Self)) {
        let folder = self.folder.clone();
        walk(self);
        self.folder = folder;
    }

    fn command(&mut self, command: &'a Command, flow: Flow) {
        let is_fed = flow.is_fed || command.redirects.iter().any(|it| it.operator.starts_with('<'));
        let flow = Flow { output: self.redirects(command, flow), is_fed, ..flow };
        match &command.kind {
            Kind::Simple(simple) => self.simple(simple, command, flow),
            Kind::Subshell(body) => self.apart(|walker| walker.list(body, flow)),
            Kind::Group(body) => self.list(body, flow),
            Kind::If { branches, otherwise } => {
                let mut rest = flow;
                for branch in branches {
                    rest = self.branch(branch, rest);
                }
                self.list(otherwise, rest);
            }
            Kind::While(branch) => _ = self.branch(branch, flow),
            Kind::For { variable, words, body } => {
                words.iter().for_each(|word| self.read(word, Usage::Text, flow));
                self.assign(variable, None, flow);
                self.list(body, self.under(flow, Condition::Other));
            }
            Kind::Case { subject, arms } => {
                self.read(subject, Usage::Text, flow);
                for arm in arms {
                    self.list(&arm.body, self.under(flow, Condition::Pattern));
                }
            }
            Kind::Test(words) => self.test(words, Usage::Text, flow),
            Kind::Arithmetic(_) | Kind::Function { .. } => {}
        }
    }

    /// Walks a condition and its body; returns the flow of what runs when the condition fails.
    fn branch(&mut self, branch: &'a Branch, flow: Flow) -> Flow {
        self.list(&branch.condition, Flow { status_lost: true, is_tested: true, ..flow });
        let tested = branch.condition.items.last().and_then(tested_by);
        let condition = tested.unwrap_or(Condition::Other);
        self.list(&branch.body, self.under(flow, condition));
        self.under(flow, condition)
    }

    pub fn call(&mut self, name: &str, flow: Flow) {
        if self.function_depth < MAX_NESTING
            && let Some(body) = self.functions.get_mut(name).and_then(Option::take)
        {
            self.function_depth += 1;
            self.command(body, flow);
            self.function_depth -= 1;
        }
    }

    fn under(&self, flow: Flow, condition: Condition) -> Flow {
        match (condition, flow.condition) {
            (Condition::Success, Condition::Always) => Flow { condition, ..flow },
            (Condition::Success, _) => flow,
            _ => Flow { condition, said_before: self.said.len(), instead_of: None, ..flow },
        }
    }
}

/// For each item of a chain, what the next `||` does about its failure.
fn fallbacks(items: &[Item], outer: Fallback) -> Vec<Fallback> {
    let mut next = outer;
    let mut found = Vec::with_capacity(items.len());
    for item in items.iter().rev() {
        found.push(next);
        if item.join == Join::Or {
            next = fallback_of(item);
        }
    }
    found.reverse();
    found
}

fn fallback_of(item: &Item) -> Fallback {
    let mut fallback = Fallback::Ignored;
    let mut visit = |command: &Command| match literals(command).as_slice() {
        [Some(exit), code @ ..] if exit == "exit" => {
            fallback = match code.first().and_then(Option::as_deref) {
                Some("0") => Fallback::Ignored,
                Some("2") => Fallback::Blocks,
                Some(_) => Fallback::Fails,
                None => Fallback::None,
            };
        }
        [Some(name), ..] if is_builtin(name) || name == "cat" => {}
        [] => {}
        _ => fallback = Fallback::Alternative,
    };
    item.pipeline.iter().for_each(|command| command.walk(&mut visit));
    fallback
}

/// What a pipeline tests, if testing is its purpose.
fn tested_by(item: &Item) -> Option<Condition> {
    let command = item.pipeline.last()?;
    let words = literals(command);
    let has = |operators| words.iter().flatten().any(|word| listed(operators, word));
    let name = match &command.kind {
        Kind::Test(_) => "[",
        Kind::Arithmetic(_) => return Some(Condition::Other),
        _ => words.first()?.as_deref()?,
    };
    match name {
        "grep" | "egrep" | "fgrep" | "rg" => Some(Condition::Pattern),
        "[" | "test" if has("= == != =~") => Some(Condition::Pattern),
        "[" | "test" | "command" | "which" | "type" | "hash" | "jq" => Some(Condition::Other),
        _ => None,
    }
}

fn literals(command: &Command) -> Vec<Option<String>> {
    match &command.kind {
        Kind::Simple(shell::Simple { words, .. }) | Kind::Test(words) => {
            words.iter().map(shell::Word::literal).collect()
        }
        _ => Vec::new(),
    }
}
