//! Command patterns, for the guard's own tables and for users' options.
//!
//! A pattern reads like the command it matches: `docker|podman volume rm|prune`.
//!
//! - A word offers choices split by `|`, and `*` in a choice is any text.
//! - Operands match in order from the first. One that follows an option may be that option's
//!   value and is passed over if need be, so no tool's global options have to be known.
//! - `...` is any number of operands.
//! - `-f|--force` must be there, in any place, and `!-n|--list` or `!help` must not.

use crate::shell::program_name;
use crate::text::fits;

/// Whether the command starts as `pattern` says.
pub fn matches(pattern: &str, program: &str, args: &[String]) -> bool {
    compare(pattern, program, args, false)
}

/// Whether `pattern` also accounts for every operand.
pub fn matches_whole(pattern: &str, program: &str, args: &[String]) -> bool {
    compare(pattern, program, args, true)
}

/// Whether any line of `table` matches. Its programs must be spelled out in full.
pub fn any_matches(table: &str, program: &str, args: &[String]) -> bool {
    let names_program = |text: &&str| text.contains(program);
    names_program(&table)
        && table.lines().filter(names_program).any(|row| matches(row, program, args))
}

fn compare(pattern: &str, program: &str, args: &[String], whole: bool) -> bool {
    let mut words = pattern.split_ascii_whitespace();
    let is_program = |choice| fits(program_name(choice), program);
    if !words.next().is_some_and(|choices| choices.split('|').any(is_program)) {
        return false;
    }
    let (conditions, operands): (Vec<&str>, _) =
        words.partition(|word| word.starts_with(['-', '!']));
    let is_given = |choices: &str| choices.split('|').any(|choice| is_among(choice, args));
    let is_met =
        |word: &&str| word.strip_prefix('!').map_or_else(|| is_given(word), |not| !is_given(not));
    has_operands(&operands, args, whole) && conditions.iter().all(is_met)
}

/// A cluster such as `-rf` may also be given as `-r -f`.
fn is_among(wanted: &str, args: &[String]) -> bool {
    let is_given = |wanted: &str| args.iter().any(|arg| gives(arg, wanted));
    let letters = wanted
        .strip_prefix('-')
        .filter(|it| matches!(it.len(), 2 | 3) && it.bytes().all(|b| b.is_ascii_alphabetic()));
    is_given(wanted)
        || letters.is_some_and(|it| it.chars().all(|letter| is_given(&format!("-{letter}"))))
}

/// Whether `arg` supplies an option or word: `-rf` gives `-f`, and `--all=true` gives `--all`.
fn gives(arg: &str, wanted: &str) -> bool {
    let letters = |word: &str| {
        word.len() > 1
            && word.starts_with('-')
            && word[1..].bytes().all(|b| b.is_ascii_alphabetic())
    };
    if letters(wanted) && letters(arg) && wanted[1..].chars().all(|letter| arg.contains(letter)) {
        // A long option with one dash, such as `-destroy`, is not a cluster.
        return wanted.len() <= 4 || wanted == arg;
    }
    let switched_on = arg.split_once('=').filter(|(_, value)| !matches!(*value, "false" | "none"));
    fits(wanted, arg)
        || switched_on.is_some_and(|(name, _)| name.starts_with('-') && fits(wanted, name))
}

fn has_operands(wanted: &[&str], args: &[String], whole: bool) -> bool {
    // `reached[n]`: the arguments so far can be read as the first `n` wanted operands.
    let mut reached = vec![false; wanted.len() + 1];
    reached[0] = true;
    let pass_gaps = |reached: &mut [bool]| {
        (0..wanted.len()).for_each(|n| reached[n + 1] |= reached[n] && wanted[n] == "...");
    };
    pass_gaps(&mut reached);
    let mut may_be_value = false;
    for arg in args {
        if arg.len() > 1 && arg.starts_with('-') {
            may_be_value = arg != "--" && !arg.contains('=');
            continue;
        }
        // Nothing after the last operand is passed over when each must be accounted for.
        reached[wanted.len()] &= !whole;
        for n in (0..wanted.len()).rev() {
            reached[n + 1] |= reached[n] && wanted[n].split('|').any(|choice| fits(choice, arg));
            reached[n] &= wanted[n] == "..." || may_be_value;
        }
        pass_gaps(&mut reached);
        may_be_value = false;
    }
    reached[wanted.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_read_like_commands() {
        for (pattern, command, starts, whole) in [
            ("a|b c|d", "b d", true, true),
            ("a c", "a --region west c x", true, false),
            ("a c", "a --region=west b c", false, false),
            ("a ... c", "a x y c", true, true),
            ("a c ...", "a c x y", true, true),
            ("a delete-* -f|--force", "a -qf delete-all", true, true),
            ("a -rf", "a -f", false, false),
            ("a -rf", "a -f -r", true, true),
            ("a -destroy", "a -destroy-yes", false, false),
            ("a c !-n|--list", "a c --list=yes", false, false),
            ("rm -rf ../cache", "rm -rf ../cache -v /", true, false),
            ("rm -rf ../cache", "rm -rf /", false, false),
            ("./scripts/x.sh *p*d", "x.sh prod", true, true),
        ] {
            let words: Vec<_> = command.split(' ').map(str::to_owned).collect();
            let (program, args) = (&words[0], &words[1..]);
            let seen = (matches(pattern, program, args), matches_whole(pattern, program, args));
            assert_eq!(seen, (starts, whole), "`{pattern}` on `{command}`");
        }
    }
}
