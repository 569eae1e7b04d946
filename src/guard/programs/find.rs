//! `find` and `fd`: which files they pick, and what they do to them.

use super::Invocation;
use crate::guard::judge::Judge;
use crate::guard::value::{Stream, UNKNOWN, stream};
use crate::shell::listed;

const NAME_TESTS: &str = "-name -iname -path -ipath -wholename";
/// Tests that pick few files, or ones that hold nothing.
const NARROW_TESTS: &str = "-empty -regex -iregex -size -xtype -lname -inum -samefile -perm";
const ACTIONS: &str = "-exec -execdir -ok -okdir";
const FD_ACTIONS: &str = "-x --exec -X --exec-batch";

#[derive(Default)]
struct Search<'a> {
    roots: Vec<&'a str>,
    /// Globs for the names that it picks; none if it picks everything.
    names: Vec<String>,
    is_shallow: bool,
    deletes: bool,
    commands: Vec<&'a [String]>,
}

impl Judge<'_> {
    /// Prints a glob for each kind of file found, in which `**` is any depth.
    pub(super) fn find(&mut self, call: &Invocation<'_>) -> Stream {
        let search = if call.program == "find" { read_find(call.args) } else { read_fd(call) };
        if !self.spend(search.roots.len() * search.names.len() * 256) {
            return Stream::default();
        }
        let found = search.globs();
        if search.deletes {
            found.iter().for_each(|glob| self.delete(glob, true));
        }
        if search.commands.is_empty() {
            return stream(found.join("\n") + "\n");
        }
        let found: Vec<_> = found.iter().map(String::as_str).collect();
        let outputs = search
            .commands
            .iter()
            .map(|words| self.in_subshell(|this| this.run_on_each(words, "{}", &found)))
            .collect();
        self.joined(outputs)
    }
}

impl Search<'_> {
    fn globs(&self) -> Vec<String> {
        let roots = if self.roots.is_empty() { &["."] } else { &self.roots[..] };
        let depth = if self.is_shallow { "" } else { "**/" };
        let under = |root: &&str| match &self.names[..] {
            [] => vec![format!("{root}/**")],
            names => names.iter().map(|name| format!("{root}/{depth}{name}")).collect(),
        };
        roots.iter().flat_map(under).collect()
    }
}

fn read_find(args: &[String]) -> Search<'_> {
    let args = &args[args.iter().take_while(|arg| listed("-H -L -P -E", arg)).count()..];
    let is_root = |arg: &&String| !arg.starts_with('-') && !listed("! (", arg);
    let roots: Vec<_> = args.iter().take_while(is_root).map(String::as_str).collect();
    let mut rest = &args[roots.len()..];
    let mut search = Search { roots, ..Search::default() };
    let (mut negated, mut negated_group, mut is_narrow) = (false, false, false);
    while let [test, after @ ..] = rest {
        let value = after.first().map_or("", String::as_str);
        rest = after;
        match test.as_str() {
            "(" => negated_group |= negated,
            ")" => negated_group = false,
            "-delete" => search.deletes = true,
            // What is pruned before an `-o` is what the search leaves alone.
            "-prune" if listed("-o -or", value) => search.names.clear(),
            "-maxdepth" => search.is_shallow = value == "1",
            _ if listed(ACTIONS, test) => {
                let length =
                    after.iter().position(|word| listed("; +", word)).unwrap_or(after.len());
                search.commands.push(&after[..length]);
                rest = &after[length..];
            }
            _ if negated || negated_group => {}
            _ if listed(NAME_TESTS, test) => {
                let name = value.trim_end_matches("/*");
                search.names.push(name.rsplit('/').next().unwrap_or(name).to_owned());
            }
            _ => is_narrow |= listed(NARROW_TESTS, test) || test == "-type" && value == "l",
        }
        negated = listed("! -not", test);
    }
    if is_narrow && search.names.is_empty() {
        search.names.push(UNKNOWN.to_string());
    }
    search
}

fn read_fd<'a>(call: &Invocation<'a>) -> Search<'a> {
    let action = call.args.iter().position(|arg| listed(FD_ACTIONS, arg));
    let own = Invocation { args: &call.args[..action.unwrap_or(call.args.len())], ..*call };
    let flags = own.flags("e extension t type d max-depth E exclude");
    let mut names: Vec<_> =
        flags.values("e extension").map(|ending| format!("*.{ending}")).collect();
    let pattern = flags.operands.first().filter(|pattern| !matches!(**pattern, "" | "." | ".*"));
    names.extend(pattern.map(|pattern| pattern.replace(['^', '$', '\\'], "")));
    let commands = action.map(|at| &call.args[at + 1..]).into_iter().collect();
    Search {
        roots: flags.operands.into_iter().skip(1).collect(),
        names,
        commands,
        ..Search::default()
    }
}
