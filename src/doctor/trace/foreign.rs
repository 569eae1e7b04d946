//! Traces of scripts that are not shell: the variables they read, and how they exit.

use super::{Condition, Exit, Language, Output, Print, Read, Substitute, Trace, Usage, lexer};
use crate::shell::{Quote, listed};
use crate::text;

/// What comes before the name of an environment variable.
const ENVIRONMENT: &[&str] = &[
    "environ[",
    "environ.get(",
    "getenv(",
    "process.env.",
    "process.env[",
    "Bun.env.",
    "Deno.env.get(",
    "ENV[",
    "ENV.fetch(",
    "$ENV{",
    "$env:",
];

const EXITS: &[&str] = &["exit(", "SystemExit(", "exitCode =", "exit "];
const PRINTS: &[&str] = &["print(", "console.log(", "stdout.write(", "json.dump("];
const BRANCHES: &str = "if unless else except catch case while for";

pub(super) fn trace(text: &str, language: Language) -> Trace {
    let mut trace = Trace::default();
    let skeleton = if language == Language::Other {
        trace.bare_text = lexer::without_comment_lines(text, "#");
        trace.bare_text.clone()
    } else {
        let lexed = lexer::lex(text, language);
        trace.syntax_error = lexed.syntax_error(language);
        trace.bare_text = lexed.bare;
        lexed.skeleton
    };
    let first_branch = first_branch(&skeleton);
    trace.is_straight = first_branch == skeleton.len();
    let condition = |at| if at < first_branch { Condition::Always } else { Condition::Other };
    for (_, end) in occurrences(&skeleton, ENVIRONMENT) {
        note_variable(&mut trace, end);
    }
    for start in destructured(&skeleton) {
        let rest =
            skeleton[start..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let span = start..skeleton.len() - rest.len();
        let has_default = rest.trim_start().starts_with('=');
        trace.reads.push(Read {
            name: skeleton[span.clone()].to_owned(),
            span,
            quote: Quote::Double,
            usage: Usage::Presence,
            default: if has_default { Substitute::Computed } else { Substitute::None },
            is_placeholder: false,
        });
    }
    for (start, end) in exits(&skeleton, language) {
        trace.exits.push(exit(&trace.bare_text, &skeleton, start, end, condition(start)));
    }
    for (start, end) in occurrences(&skeleton, PRINTS) {
        let call = statement(&trace.bare_text, end);
        let is_whole = call.trim_end_matches([';', '\r', ' ']).ends_with(')');
        let output = match is_whole {
            true if call.contains("stderr") => Output::Stderr,
            true if !call.contains("file=") => Output::Stdout,
            _ => Output::Elsewhere,
        };
        let text = call.trim_start_matches(['f', '"', '\'', '`']).to_owned();
        let is_constant = call.starts_with(['"', '\'']);
        // Only a constant is known well enough to be called a banner.
        let output =
            if is_constant || text.contains("ecision") { output } else { Output::Elsewhere };
        let span = start..end + call.len();
        trace.prints.push(Print { span, text, output, condition: condition(start) });
    }
    trace
}

/// Where each name starts in `const { A, B } = process.env`.
fn destructured(code: &str) -> impl Iterator<Item = usize> {
    const MARK: &str = "process.env";
    let lists = text::places_of(MARK, code).filter_map(|at| {
        let is_whole = !code[at + MARK.len()..].starts_with(['.', '[']);
        let before = code[..at].trim_end().strip_suffix('=').filter(|_| is_whole)?;
        let inside = before.trim_end().strip_suffix('}')?;
        Some(inside.rfind('{')?..inside.len())
    });
    lists.flat_map(move |list| {
        let separators = code[list.clone()].match_indices(['{', ',']);
        separators.map(move |(at, _)| code.len() - code[list.start + at + 1..].trim_start().len())
    })
}

/// Where each of `marks` starts and ends, in order, when it is not the tail of a longer name.
fn occurrences(code: &str, marks: &[&str]) -> Vec<(usize, usize)> {
    let found =
        marks.iter().flat_map(|mark| text::places_of(mark, code).map(move |start| (start, mark)));
    let mut found: Vec<_> = found
        .filter(|(start, _)| !code[..*start].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
        .map(|(start, mark)| (start, start + mark.len()))
        .collect();
    found.sort_unstable();
    found
}

/// Where the script ends; after `sys.exit(main())`, that is at each `return` of `main`.
fn exits(skeleton: &str, language: Language) -> Vec<(usize, usize)> {
    let mut exits = occurrences(skeleton, EXITS);
    exits.retain(|&(start, end)| language == Language::Other || &skeleton[start..end] != "exit ");
    let call = exits.iter().position(|&(_, end)| skeleton[end..].starts_with("main("));
    if let (Some(call), Some(start)) = (call, skeleton.find("\ndef main(")) {
        let mut lines = skeleton[start + 1..].split_inclusive('\n');
        let header = lines.next().map_or(0, str::len);
        let body = lines.take_while(|line| line.starts_with([' ', '\t', '\n', ')'])).map(str::len);
        let main = &skeleton[start..start + 1 + header + body.sum::<usize>()];
        let returns = occurrences(main, &["return "]).into_iter();
        exits.splice(call..=call, returns.map(|(from, to)| (start + from, start + to)));
    }
    exits
}

/// The offset before which everything runs every time.
fn first_branch(skeleton: &str) -> usize {
    let mut at = 0;
    for word in skeleton.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
        let name = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
        if listed(BRANCHES, name) && !skeleton[at..].starts_with("if __name__")
            || word.ends_with(['?', '&'])
        {
            return skeleton[..at].rfind('\n').unwrap_or(0);
        }
        at += word.len();
    }
    at
}

/// The rest of the line from `start`, within bounds that keep minified code cheap.
fn statement(text: &str, start: usize) -> &str {
    let window = &text[start..text.floor_char_boundary(start + 400)];
    window.lines().next().unwrap_or_default()
}

fn note_variable(trace: &mut Trace, after_mark: usize) {
    let line = statement(&trace.bare_text, after_mark);
    let is_quoted = line.starts_with(['"', '\'']);
    if !is_quoted && trace.bare_text[..after_mark].ends_with(['(', '[']) {
        return;
    }
    let named = &line[usize::from(is_quoted)..];
    let rest = named.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let name = named[..named.len() - rest.len()].to_owned();
    let start = after_mark + usize::from(is_quoted);
    let rest = rest.trim_start_matches(['"', '\'', ']', ')', '}', ' ']);
    if rest.starts_with('=') && !rest.starts_with("==") {
        trace.assigned.insert(name);
        return;
    }
    let stand_in = [",", "||", "??", "or "].iter().find_map(|word| rest.strip_prefix(word));
    let default = match stand_in.map(str::trim_start) {
        Some(value) if value.starts_with("\"\"") || value.starts_with("''") => Substitute::Empty,
        Some(value) if value.starts_with(['"', '\'']) => Substitute::Constant,
        Some(_) => Substitute::Computed,
        None => Substitute::None,
    };
    let span = start..start + name.len();
    // `environ[NAME]` fails when it is unset; every other form allows for that.
    let is_required = trace.bare_text[..after_mark].ends_with("environ[");
    let usage = if is_required { Usage::Text } else { Usage::Presence };
    trace.reads.push(Read {
        name,
        span,
        quote: Quote::Double,
        usage,
        default,
        is_placeholder: false,
    });
}

fn exit(text: &str, skeleton: &str, start: usize, end: usize, mut condition: Condition) -> Exit {
    let argument = statement(text, end).split([')', ';']).next().unwrap_or_default();
    let is_message = argument.trim_start_matches('f').starts_with(['"', '\'']);
    let mut code = if is_message { Some(1) } else { argument.trim().parse().ok() };
    if argument.trim().is_empty() {
        code = Some(0);
    }
    // The lines of this branch, back to the one that opens it.
    let mut from = start;
    let window = &skeleton[skeleton.ceil_char_boundary(start.saturating_sub(600))..start];
    for line in window.split_inclusive('\n').rev().take(6) {
        from -= line.len();
        let mut words = line.split(|c: char| !c.is_alphanumeric());
        if let Some(opener) = words.find(|word| listed("if elif else except catch", word)) {
            if listed("except catch", opener) {
                from = start;
            } else if examines_text(line) {
                condition = Condition::Pattern;
            }
            break;
        }
    }
    let end = end + argument.len();
    let message = text[text.floor_char_boundary(from)..end].to_owned();
    Exit { span: start..end + usize::from(text[end..].starts_with(')')), code, condition, message }
}

fn examines_text(condition: &str) -> bool {
    let tests = ["\" in ", "re.search(", "re.match(", "with(", "With(", ".includes(", ".test("];
    tests.iter().any(|test| condition.contains(test))
}
