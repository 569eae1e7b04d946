//! The `if` patterns that say the same as a regex, or as a glob with braces.

use super::matching::MAX_RULES;
use crate::shell;

/// The `if` patterns that match what a simple regex finds in a command.
pub(super) fn command_globs(regex: &str) -> Option<Vec<String>> {
    let glob = |choice: &String| {
        let start = if choice.starts_with('^') { "" } else { "*" };
        let end = if choice.ends_with('$') { "" } else { "*" };
        let body = regex_as_glob(choice.trim_start_matches('^').trim_end_matches('$'))?;
        // `if` sees one command of a pipeline or list at a time.
        (!body.contains(['|', '&', ';', '>']))
            .then(|| format!("{start}{body}{end}").replace("**", "*"))
    };
    let globs: Vec<_> = choices(regex, '(', ')', '|')?.iter().map(glob).collect::<Option<_>>()?;
    // In `curl * | sh` the bar is a pipe, and `*sh*` alone would also take `git push`.
    let is_piped_to =
        |glob: &String| glob.starts_with("* ") || shell::is_shell(glob.trim_matches(['*', ' ']));
    (!globs.iter().skip(1).any(is_piped_to)).then_some(globs)
}

/// The `if` patterns for a glob with braces, or for a simple regex such as `\.tsx?$`.
pub(super) fn file_globs(pattern: &str) -> Option<Vec<String>> {
    if !pattern.contains(['\\', '$', '^', '(']) {
        let globs: Option<Vec<_>> =
            pattern.split('|').map(|it| choices(it, '{', '}', ',')).collect();
        let globs: Vec<_> = globs?.concat().iter().map(|glob| glob.trim().to_owned()).collect();
        // `if` has no exclusions, and takes a leading slash for the project where the root may be meant.
        return (!globs.iter().any(|glob| glob.starts_with(['!', '/']))).then_some(globs);
    }
    let glob = |choice: &String| {
        let body = regex_as_glob(choice.strip_suffix('$')?)?;
        (!body.contains('/')).then(|| format!("*{}", body.trim_start_matches('*')))
    };
    choices(pattern, '(', ')', '|')?.iter().map(glob).collect()
}

/// Multiplies out `a(b|c)|d` into `ab`, `ac` and `d`.
fn choices(text: &str, open: char, close: char, or: char) -> Option<Vec<String>> {
    if text.contains(&format!("\\{or}")) || text.contains(&format!("\\{open}")) {
        return None;
    }
    let (mut done, mut current) = (Vec::new(), vec![String::new()]);
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        if c == open {
            let inner;
            (inner, rest) = rest.split_once(close).filter(|(inner, rest)| {
                !inner.contains(open) && !rest.starts_with(['*', '+', '?'])
            })?;
            let options = inner.trim_start_matches("?:").split(or);
            current = current
                .iter()
                .flat_map(|head| options.clone().map(move |it| format!("{head}{it}")))
                .collect();
        } else if c == or {
            done.extend(std::mem::replace(&mut current, vec![String::new()]));
        } else if open == '(' && c.is_alphanumeric() && rest.starts_with('?') {
            rest = &rest[1..];
            current =
                current.iter().flat_map(|head| [head.clone(), format!("{head}{c}")]).collect();
        } else {
            current.iter_mut().for_each(|head| head.push(c));
        }
        if done.len() + current.len() > MAX_RULES {
            return None;
        }
    }
    done.append(&mut current);
    Some(done).filter(|choices| choices.iter().all(|choice| !choice.is_empty()))
}

fn regex_as_glob(regex: &str) -> Option<String> {
    const SAME: [(&str, &str); 9] = [
        (".*", "*"),
        (".+", "*"),
        ("\\s+", " "),
        ("\\s*", "*"),
        ("\\s", " "),
        ("\\b", ""),
        ("\\.", "."),
        ("\\-", "-"),
        ("\\/", "/"),
    ];
    let (mut glob, mut rest) = (String::new(), regex);
    while let Some(c) = rest.chars().next() {
        let own = &rest[..c.len_utf8()];
        let (written, meaning) =
            match SAME.into_iter().find(|(written, _)| rest.starts_with(written)) {
                Some(pair) => pair,
                None if "\\[]{}()?+^$".contains(c) => return None,
                None => (own, own),
            };
        glob += meaning;
        rest = &rest[written.len()..];
    }
    Some(glob)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_regex_becomes_globs() {
        for (regex, globs) in [
            ("git commit", "*git commit*"),
            ("^git (push|commit)", "git push*,git commit*"),
            (r"rm\s+-rf|^make$", "*rm -rf*,make"),
            ("git push.*--force", "*git push*--force*"),
        ] {
            assert_eq!(command_globs(regex).unwrap().join(","), globs);
        }
        for regex in [r"curl.*\|.*sh", "rm -[rf]+", "(a|b)+", "a|", "make && deploy"] {
            assert_eq!(command_globs(regex), None, "{regex}");
        }
    }

    #[test]
    fn a_file_pattern_becomes_globs() {
        for (pattern, globs) in [
            ("src/**/*.{ts,tsx}", "src/**/*.ts,src/**/*.tsx"),
            (r".*\.tsx?$", "*.ts,*.tsx"),
            (r"\.(py|pyi)$", "*.py,*.pyi"),
        ] {
            assert_eq!(file_globs(pattern).unwrap().join(","), globs);
        }
    }
}
