//! What the small programs print, so that the next command in a pipe can be judged by it.

use super::{Effect, Invocation};
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::value::{DOWNLOADED, MAYBE_EMPTY, SECRET, Stream, UNKNOWN, holds, stream};
use crate::shell::listed;
use crate::text::{fits, fits_any};

const SEARCHES: &str = "grep egrep fgrep rg";
/// A search of the environment for one of these finds no credential.
const HARMLESS_VARIABLES: &str = "*path* *home* *proxy* lang* lc_* term* shell user pwd tz display \
    editor ci *_env node* npm_config* python* virtual_env conda* java* go* cargo* rust* xdg* \
    color* force_color no_color debug *log* port host* tmp* temp* cuda* ld_* nvm* ssl* cc cxx \
    *flags *version* *_dir *_root *region *profile";

impl Judge<'_> {
    /// What `call` prints; `None` unless it is one of these programs.
    pub(super) fn filter(&mut self, call: &Invocation<'_>) -> Option<Stream> {
        if hides_values(call)
            || is_harmless_search(call)
                && self.findings.last().is_some_and(|last| last.rule == Rule::DumpEnvironment)
        {
            self.effect = Effect::HidesValues;
            return Some(stream(MAYBE_EMPTY));
        }
        let operands = || call.flags("").operands;
        Some(match call.program {
            "echo" => {
                let words = call.args.iter().skip_while(|arg| listed("-n -e -E -ne -en", arg));
                stream(
                    words.map(String::as_str).collect::<Vec<_>>().join(" ").replace("\\n", "\n")
                        + "\n",
                )
            }
            "printf" => stream(printf(&operands())),
            "cat" if !operands().is_empty() => {
                let parts = operands()
                    .into_iter()
                    .map(|file| if file == "-" { call.input.clone() } else { self.contents(file) })
                    .collect();
                self.joined(parts)
            }
            "tee" => {
                operands().into_iter().for_each(|file| self.remember(file, call.input));
                call.input.clone()
            }
            "cat" | "sort" | "uniq" | "tac" | "tr" | "base64" => call.input.clone(),
            "head" if call.flags("").has("c") => stream(MAYBE_EMPTY),
            "head" | "tail" => narrowed(call.input),
            name if listed(SEARCHES, name) => {
                if call.flags("").has("v") {
                    call.input.clone()
                } else {
                    narrowed(call.input)
                }
            }
            "jq" | "yq" | "sed" | "awk" | "cut" if holds(call.input, SECRET) => stream(SECRET),
            "ls" => {
                let is_itself = call.flags("").has("d");
                let listing = |word: &str| {
                    if is_itself || word.contains('*') {
                        format!("{word}\n")
                    } else {
                        format!("{word}/*\n")
                    }
                };
                let words = operands();
                stream(if words.is_empty() {
                    listing(".")
                } else {
                    words.into_iter().map(listing).collect()
                })
            }
            "mktemp" => stream(format!("/tmp/{UNKNOWN}\n")),
            "realpath" | "readlink" => stream(self.absolute(operands().first()?).to_string_lossy()),
            "dirname" => stream(match operands().first()?.trim_end_matches('/').rsplit_once('/') {
                Some((folder, _)) if !folder.is_empty() => folder.to_owned(),
                _ => UNKNOWN.to_string(),
            }),
            "which" | "command" => stream(*operands().first()?),
            "basename" | "date" | "whoami" | "id" | "uname" | "hostname" | "uuidgen" | "seq" => {
                stream(UNKNOWN)
            }
            _ => return None,
        })
    }
}

/// What any other program prints: unknown, and still a download if that is what it was given.
pub fn unknown_output(call: &Invocation<'_>) -> Stream {
    stream(if holds(call.input, DOWNLOADED) { DOWNLOADED } else { MAYBE_EMPTY })
}

/// Some of the lines, so a list of everything in a folder no longer is one.
fn narrowed(input: &Stream) -> Stream {
    if !input.contains("*\n") {
        return input.clone();
    }
    stream(
        input.replace("/**\n", &format!("/{UNKNOWN}\n")).replace("/*\n", &format!("/{UNKNOWN}\n")),
    )
}

fn printf(operands: &[&str]) -> String {
    let Some((format, values)) = operands.split_first() else { return String::new() };
    let format = format.replace("\\n", "\n");
    let mut values = values.iter();
    let mut pieces = format.split("%s");
    let mut printed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        printed.extend([*values.next().unwrap_or(&""), piece]);
    }
    printed.extend(values.flat_map(|value| [*value, "\n"]));
    printed
}

/// Whether a program shows only the names in `NAME=value` lines, a count or a checksum.
pub fn hides_values(call: &Invocation<'_>) -> bool {
    let has = |globs: &[&str]| call.args.iter().any(|arg| globs.iter().any(|glob| fits(glob, arg)));
    match call.program {
        "wc" | "md5sum" | "shasum" | "sha1sum" | "sha256sum" | "cksum" => true,
        "cut" => {
            let flags = call.flags("d f delimiter fields");
            flags.values("d delimiter").eq(["="]) && flags.values("f fields").eq(["1"])
        }
        "awk" => {
            call.flags("F").values("F").eq(["="])
                && has(&["*print $1*"])
                && !has(&["*$2*", "*$0*", "*$NF*"])
        }
        "sed" => call.args.iter().any(|arg| {
            ["s/=.*/", "s|=.*|", "s/=.*$/", "s/=.+/"].iter().any(|start| arg.starts_with(start))
                && !arg.contains(['&', '\\'])
        }),
        name if listed(SEARCHES, name) => {
            let flags = call.flags("e f A B C m g t");
            let is_name = |arg: &String| {
                arg.starts_with("^[")
                    && !arg.contains('.')
                    && !arg.trim_start_matches("^[^=]").trim_end_matches('=').contains('=')
            };
            let shows_names = flags.has("o") && call.args.iter().any(is_name);
            shows_names
                || flags.has("q quiet c count l files-with-matches files-without-match files")
                || name != "rg" && flags.has("L")
        }
        _ => false,
    }
}

/// Whether a search asks only for variables such as `PATH`.
fn is_harmless_search(call: &Invocation<'_>) -> bool {
    if !listed(SEARCHES, call.program) {
        return false;
    }
    let flags = call.flags("e");
    let patterns: Vec<_> = flags.values("e").chain(flags.operands.iter().copied()).collect();
    let mut names = patterns
        .iter()
        .flat_map(|pattern| pattern.split('|'))
        .map(|name| name.trim_matches(|c: char| !c.is_ascii_alphanumeric()).to_lowercase());
    let is_harmless = |name: String| {
        fits_any(HARMLESS_VARIABLES, &name)
            && !fits_any("*key* *token* *secret* *pass* *login* goog*", &name)
    };
    !patterns.is_empty() && !flags.has("v A B C") && names.all(is_harmless)
}
