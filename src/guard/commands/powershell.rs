//! PowerShell's obvious equivalents: its syntax is bent into the shell's, and the common cmdlets
//! become the programs that do the same.

use crate::guard::judge::Judge;
use crate::guard::value::{MAYBE_EMPTY, Stream, UNKNOWN};
use crate::shell::listed;
use crate::text::fits_any;

/// Cmdlets with their aliases, in lower case, and what each amounts to.
const CMDLETS: &[(&str, &str)] = &[
    ("remove-item ri rm del erase rd rmdir", "rm"),
    ("get-content gc cat type import-csv", "cat"),
    ("set-content add-content ac clear-content clc out-file tee-object", "tee"),
    ("copy-item cpi copy cp", "cp"),
    ("move-item mi move mv rename-item ren", "mv"),
    ("set-location sl cd chdir push-location", "cd"),
    ("get-childitem gci dir ls get-item gi", "ls"),
    ("select-string sls", "grep"),
    ("write-output write-host echo", "echo"),
    ("invoke-webrequest iwr invoke-restmethod irm", "curl"),
    ("invoke-expression iex", "eval"),
    ("format-volume clear-disk remove-partition initialize-disk", "format-volume"),
    ("stop-computer restart-computer", "shutdown"),
];
/// Parameters whose value is no path that the cmdlet acts on.
const VALUED: &str = "-erroraction -ea -encoding -value -tail -totalcount -head -first -last \
    -filter -include -exclude -depth -inputobject -method -headers -body -outfile -foregroundcolor";
/// These open a block in the shell, and are better read as commands that do nothing.
const KEYWORDS: &str = "if else for while until do function select case";

impl Judge<'_> {
    /// Judges the command of a PowerShell call.
    pub fn powershell_line(&mut self, text: &str) {
        self.in_subshell(|this| {
            this.shell.is_powershell = true;
            this.command_line(&as_shell(text));
        });
    }
}

/// Brackets and blocks become substitutions, and backslashes become slashes.
fn as_shell(mut rest: &str) -> String {
    let (mut shell, mut in_string) = (String::new(), false);
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c))
            .unwrap_or(rest.len())];
        let up_to = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len())
        };
        let (length, written) = match first {
            '\\' => (1, "/".to_owned()),
            '`' => {
                (rest.ceil_char_boundary(2), format!("\\{}", &rest[1..rest.ceil_char_boundary(2)]))
            }
            '$' if rest.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("$env:")) => {
                (5, "$".to_owned())
            }
            '"' => {
                in_string = !in_string;
                (1, "\"".to_owned())
            }
            _ if in_string => (first.len_utf8(), first.to_string()),
            '@' if rest.starts_with("@'") => (up_to("\n'@", 2), UNKNOWN.to_string()),
            '@' if rest.starts_with("@\"") => (up_to("\n\"@", 2), UNKNOWN.to_string()),
            '\'' => (up_to("'", 1), rest[..up_to("'", 1)].replace('\\', "/")),
            '#' => (up_to("\n", 1), "\n".to_owned()),
            '$' if let Some((name, value)) = assignment(rest) => {
                (rest.len() - value.len(), format!("{name}="))
            }
            '$' | '@' if rest[1..].starts_with(['(', '{']) => (2, "$( ".to_owned()),
            '(' | '{' => (1, " $( ".to_owned()),
            '}' => (1, ")".to_owned()),
            ',' | '\r' => (1, " ".to_owned()),
            '&' if rest.starts_with("& ") && !shell.ends_with('&') => (1, String::new()),
            _ if listed(KEYWORDS, word) => (word.len(), format!("'{word}'")),
            _ => (
                word.len().max(first.len_utf8()),
                rest[..word.len().max(first.len_utf8())].to_owned(),
            ),
        };
        shell.push_str(&written);
        rest = &rest[length..];
    }
    shell
}

/// The name in a leading `$name = `, and what follows.
fn assignment(text: &str) -> Option<(&str, &str)> {
    let after = text[1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let value = after.trim_start_matches(' ').strip_prefix('=')?;
    Some((&text[1..text.len() - after.len()], value.trim_start_matches(' ')))
}

/// The shell command that does what a cmdlet does; `None` for any other program.
pub(super) fn equivalent(words: &[String], input: &Stream) -> Option<Vec<String>> {
    let (name, args) = words.split_first()?;
    if !listed("cmd cmd.exe", &name.to_lowercase()) {
        return cmdlet(words, input);
    }
    let inner: Vec<_> =
        args.iter().skip(1).flat_map(|arg| arg.split(' ')).map(str::to_owned).collect();
    cmdlet(&inner, input).or(Some(inner))
}

fn cmdlet(words: &[String], input: &Stream) -> Option<Vec<String>> {
    let (name, args) = words.split_first()?;
    let name = name.to_lowercase();
    let (_, program) = CMDLETS.iter().find(|(names, _)| listed(names, &name))?;
    let lowered: Vec<_> = args.iter().map(|arg| arg.to_lowercase()).collect();
    let has = |parameters| lowered.iter().any(|arg| fits_any(parameters, arg));
    let is_operand = |&at: &usize| {
        !fits_any("-* /s /q /f", &lowered[at]) && (at == 0 || !listed(VALUED, &lowered[at - 1]))
    };
    let mut operands: Vec<_> =
        (0..args.len()).filter(is_operand).map(|at| args[at].clone()).collect();
    let mut command = vec![(*program).to_owned()];
    match *program {
        _ if has("-whatif") => return Some(Vec::new()),
        "ls" if lowered.iter().any(|arg| listed("env: env:/ env:/* env:*", arg)) => {
            return Some(vec!["env".to_owned()]);
        }
        "ls" if has("-filter -include") => return Some(vec![MAYBE_EMPTY.to_string()]),
        "rm" | "eval" if operands.is_empty() => {
            operands = input.lines().map(str::to_owned).collect()
        }
        "tee" => operands.truncate(1),
        _ => {}
    }
    if *program == "rm" && has("-r* /s") {
        command.push("-r".to_owned());
    }
    command.extend(operands);
    Some(command)
}
