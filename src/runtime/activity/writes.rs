//! What a command may have done to the files of a checkout.

use std::path::Path;

use crate::git;
use crate::runtime::commands::{self, Invocation};
use crate::shell::{self, Argument, Arguments, listed};

/// These write only through a redirect.
const READERS: &str = ": [ basename cat cd cmp column comm cut date df diff dirname du echo egrep \
    export false fgrep file grep head jq ls nl popd printenv printf ps pushd pwd readlink realpath \
    rg sleep stat tail test tr true type uname wc which whoami";
const GIT_READERS: &str = "add blame branch cat-file describe diff fetch grep log ls-files push \
    remote rev-list rev-parse shortlog show status tag";

/// These run a program as it is named; to a task runner, `test` is the project's own script.
const PLAIN_WRAPPERS: &str = "bash command env nice sh time timeout xargs zsh";

/// These change the files that they name.
const EDITORS: &str = "mv patch tee";
/// These do with `-i`.
const IN_PLACE_EDITORS: &str = "gsed perl sed";
const REMOVERS: &str = "rm mv unlink trash -delete Remove-Item Move-Item";

/// Whether any file could have changed. Only then is git asked, which has to look at them all.
pub fn may_write(command: &str) -> bool {
    // The log cuts a long command short.
    command.ends_with('…')
        || commands::invocations(command)
            .iter()
            .any(|each| !each.outputs.is_empty() || !only_reads(each))
}

fn only_reads(invocation: &Invocation) -> bool {
    let words = &invocation.words;
    let has = |options| words.iter().any(|word| listed(options, word));
    let is_redirected = words.iter().any(|word| word.starts_with("--output"));
    let folder = words.first().and_then(|word| word.rsplit_once('/')).map(|(folder, _)| folder);
    let is_own_script = folder.is_some_and(|folder| !listed("/bin /usr/bin", folder));
    match invocation.program() {
        _ if is_redirected || is_own_script => false,
        "" => true,
        "git" => Arguments::new(&words[1..], git::VALUED_OPTIONS)
            .find_map(|(_, it)| if let Argument::Operand(name) = it { Some(name) } else { None })
            .is_some_and(|subcommand| listed(GIT_READERS, subcommand)),
        "find" => !has("-delete -exec -execdir -fprint -fprintf -ok -okdir"),
        "sed" => has("-n") && !is_in_place(words),
        "sort" => !has("-o"),
        // What a wrapper runs is listed after it.
        program if listed(PLAIN_WRAPPERS, program) => shell::unwrap(words).is_some(),
        program => listed(READERS, program),
    }
}

pub fn removes(command: &str) -> bool {
    let mut words = commands::invocations(command).into_iter().flat_map(|each| each.words);
    words.any(|word| listed(REMOVERS, &word))
}

/// Whether an invocation plainly changes `file`.
pub fn edits(invocation: &Invocation, file: &Path) -> bool {
    let (program, words) = (invocation.program(), &invocation.words);
    let is_editor =
        listed(EDITORS, program) || listed(IN_PLACE_EDITORS, program) && is_in_place(words);
    let copy = words.last().filter(|_| program == "cp");
    let mut named = invocation.outputs.iter().chain(words.iter().filter(|_| is_editor)).chain(copy);
    named.any(|word| Path::new(word).file_name() == file.file_name())
}

fn is_in_place(words: &[String]) -> bool {
    Arguments::new(words, "e")
        .any(|(_, it)| matches!(it, Argument::Option { name: "i" | "in-place", .. }))
}
