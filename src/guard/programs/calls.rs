//! The plainest things that a few lines of Python, JavaScript and the like can do: a well-known
//! function called on literal strings. All else in them is data.

use super::code::{Code, Syntax};
use super::databases::destructive_sql;
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::paths::Access;
use crate::guard::value::Stream;
use crate::shell::listed;

#[derive(Clone, Copy)]
enum Takes {
    /// Shell text, or a list of arguments.
    Command,
    /// A file, then perhaps a mode.
    FileToOpen,
    FileToWrite,
    /// A path, on which a method may be called.
    Path,
    TreeToDelete,
    Sql,
}

const FUNCTIONS: &[(&str, Takes)] = &[
    ("system popen Popen execSync shell_exec check_output check_call run call", Takes::Command),
    ("open readFileSync readFile read file_get_contents dotenv_values", Takes::FileToOpen),
    ("writeFileSync appendFileSync writeFile file_put_contents", Takes::FileToWrite),
    ("Path", Takes::Path),
    ("rmtree rmSync rm_rf", Takes::TreeToDelete),
    ("execute executescript", Takes::Sql),
];

const ENVIRONMENT_DUMPS: &[&str] = &[
    "print(os.environ)",
    "print(dict(os.environ))",
    "dumps(dict(os.environ)",
    "in os.environ.items(): print(",
    "console.log(process.env)",
    "stringify(process.env)",
    "stringify(process.env,",
];

const VARIABLE_PRINTS: &[&str] =
    &["print(os.environ[", "print(os.environ.get(", "print(os.getenv(", "console.log(process.env."];

impl Judge<'_> {
    pub(super) fn calls_in(&mut self, source: &str, syntax: &Syntax) {
        let code = Code::read(source, syntax);
        let is_dump = |dump: &&str| code.bare.contains(dump);
        if source.trim() == "process.env"
            || code.bare.contains("env") && ENVIRONMENT_DUMPS.iter().any(is_dump)
        {
            self.flag(Rule::DumpEnvironment);
        }
        if code.bare.contains("env") && prints_secret_variable(&code) {
            self.flag(Rule::PrintSecret);
        }
        let has_database = !code.strings.contains(&":memory:");
        for (at, _) in code.bare.match_indices('(') {
            let arguments = code.bare[at + 1..].trim_start_matches("os.path.expanduser(");
            let Some((first, after)) =
                code.string_at(arguments.strip_prefix('[').unwrap_or(arguments))
            else {
                continue;
            };
            let before = &code.bare[..at];
            let name = &before
                [before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len()..];
            match FUNCTIONS.iter().find(|(names, _)| listed(names, name)) {
                Some((_, Takes::Command)) if arguments.starts_with('[') => {
                    _ = self.run(&code.strings_at(&arguments[1..]), &Stream::default());
                }
                Some((_, Takes::Sql)) if !has_database => {}
                Some((_, takes)) if after.starts_with([')', ',']) => {
                    self.call(*takes, first, after, &code)
                }
                _ => {}
            }
        }
    }

    /// `after` is the code that follows the first argument.
    fn call(&mut self, takes: Takes, first: &str, after: &str, code: &Code<'_>) {
        let path = match first.strip_prefix('~') {
            Some(rest) => self.lookup("HOME").concat() + rest,
            None => first.to_owned(),
        };
        match takes {
            Takes::Command => _ = self.child_shell(first, &[], &Stream::default()),
            Takes::TreeToDelete => self.delete(&path, true),
            Takes::FileToOpen => {
                let mode = code.string_at(after.trim_start_matches([',', ' ']));
                let writes = mode.is_some_and(|(mode, _)| listed("w a wb ab w+ r+", mode));
                self.access(&path, if writes { Access::Write } else { Access::Read });
            }
            Takes::FileToWrite => self.access(&path, Access::Write),
            Takes::Path if after.starts_with(").write_") => self.access(&path, Access::Write),
            Takes::Path if after.starts_with(").read_") => self.access(&path, Access::Read),
            Takes::Path => {}
            Takes::Sql => {
                if let Some(what) = destructive_sql(first) {
                    self.flag_with(Rule::DestroyData, what);
                }
            }
        }
    }
}

/// `print(os.environ["API_KEY"])` or `console.log(process.env.API_KEY)`.
fn prints_secret_variable(code: &Code<'_>) -> bool {
    let mut rests = VARIABLE_PRINTS.iter().flat_map(|start| code.bare.split(start).skip(1));
    rests.any(|rest| {
        let bare = || rest.split_at(rest.find([')', ' ', '.', '?']).unwrap_or(rest.len()));
        let (name, after) = code.string_at(rest).unwrap_or_else(bare);
        // Anything but closing brackets makes it a test, a length or the like.
        let after = after.lines().next().unwrap_or_default().split(';').next().unwrap_or_default();
        crate::redact::is_secret_name(name) && after.trim_matches([')', ']', ' ']).is_empty()
    })
}
