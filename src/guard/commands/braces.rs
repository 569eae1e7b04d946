//! Brace expansion, as in `packages/{api,web}`.

use crate::guard::value::UNKNOWN;

/// How many words one brace expression is followed to.
pub const MAX_CHOICES: usize = 256;
/// Stand in for unquoted `{`, `,` and `}` until braces are expanded.
const BRACES: [char; 3] = ['\u{fde0}', '\u{fde1}', '\u{fde2}'];

/// Each word that `a{b,c}` stands for.
pub fn expand_braces(text: &str) -> Vec<String> {
    expand_marked(mark_braces(text))
}

/// Marks the braces in a piece of unquoted text as ones to expand.
pub fn mark_braces(text: &str) -> String {
    text.chars().map(|c| "{,}".find(c).map_or(c, |which| BRACES[which])).collect()
}

pub fn expand_marked(text: String) -> Vec<String> {
    let [open, comma, close] = BRACES;
    let (mut pending, mut words) = (vec![text], Vec::new());
    for _ in 0..MAX_CHOICES {
        let Some(text) = pending.pop() else { break };
        let innermost =
            text.split_once(close).and_then(|(head, after)| Some((head.rsplit_once(open)?, after)));
        match innermost {
            Some(((before, inside), after)) if inside.contains(comma) => {
                pending.extend(
                    inside
                        .rsplit(comma)
                        .take(MAX_CHOICES)
                        .map(|choice| [before, choice, after].concat()),
                );
                pending.truncate(MAX_CHOICES);
            }
            Some(((before, inside), after)) if inside.contains("..") => {
                pending.push(format!("{before}{UNKNOWN}{after}"))
            }
            Some(((before, inside), after)) => pending.push(format!("{before}{{{inside}}}{after}")),
            None => words.push(text),
        }
    }
    let unmark = |word: &String| word.replace(open, "{").replace(comma, ",").replace(close, "}");
    words.iter().chain(&pending).map(unmark).collect()
}
