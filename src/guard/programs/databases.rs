//! What database clients are asked to run.

use std::collections::BTreeSet;

use super::Invocation;
use super::code::{Code, JAVASCRIPT, MYSQL, SQL, Syntax};
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::shell::listed;

const SQL_CLIENTS: &str = "psql pgcli sqlite3 sqlite litecli duckdb sqlcmd mssql-cli sqlplus \
    clickhouse clickhouse-client cqlsh cockroach usql snowsql snow bq trino presto beeline \
    spark-sql influx turso wrangler prisma supabase wp heroku cypher-shell";
const MYSQL_CLIENTS: &str = "mysql mariadb mycli mysqlsh";

/// What holds data, unlike an index or a view.
const STORES: &str = "table tables database schema keyspace tablespace owned measurement user role";
/// What `ALTER TABLE … DROP` can take without losing any.
const NOT_COLUMNS: &str =
    "constraint default not index key primary foreign check identity expression";
const MONGO_CALLS: &[&str] = &[
    ".dropDatabase(",
    ".drop(",
    ".deleteMany({})",
    ".deleteMany({},",
    ".deleteMany()",
    ".remove({})",
    ".dropAllUsers(",
];

impl Judge<'_> {
    pub(super) fn database(&mut self, call: &Invocation<'_>) {
        let destroys: fn(&str) -> Option<String> = match call.program {
            "mongo" | "mongosh" => destructive_call,
            "redis-cli" | "valkey-cli" | "keydb-cli" => return self.redis(call),
            "nc" | "ncat" | "telnet" if call.input.starts_with("flush_all") => {
                return self.flag(Rule::DestroyData);
            }
            name if listed(MYSQL_CLIENTS, name) => |text| destructive_statement(text, &MYSQL),
            name if listed(SQL_CLIENTS, name) => |text| destructive_statement(text, &SQL),
            _ => return,
        };
        if self.is_throwaway_database(call) {
            return;
        }
        // No option's name and no database's looks like a statement, so every argument is tried.
        let values = call.args.iter().map(|arg| option_value(arg));
        let files: Vec<_> = values
            .clone()
            .filter_map(|file| self.written.get(&self.absolute(file)).cloned())
            .collect();
        let texts = values.chain(files.iter().chain([call.input]).map(|text| text.as_str()));
        for text in texts {
            if self.spend(text.len())
                && let Some(what) = destroys(text)
            {
                return self.flag_with(Rule::DestroyData, what);
            }
        }
    }

    fn is_throwaway_database(&self, call: &Invocation<'_>) -> bool {
        let file = call.args.iter().find(|arg| !arg.starts_with('-'));
        listed("sqlite3 sqlite duckdb", call.program)
            && file.is_none_or(|file| {
                file == ":memory:" || file.starts_with('/') && self.is_temporary(file)
            })
    }

    fn redis(&mut self, call: &Invocation<'_>) {
        let flags = call.flags("h p a n u s r i user pass pattern cluster");
        let piped = call.input.lines().filter_map(|line| line.split_ascii_whitespace().next());
        let verb = flags.operands.iter().copied().take(if flags.has("cluster") { 2 } else { 1 });
        let destroys = |verb: &str| match verb.to_lowercase().as_str() {
            "flushall" | "flushdb" | "shutdown" => true,
            "del" | "unlink" => flags.has("all"),
            _ => false,
        };
        if verb.chain(piped).any(destroys) {
            self.flag(Rule::DestroyData);
        }
    }
}

/// The value in `--command=value` or `-evalue`; any other argument whole.
fn option_value(arg: &str) -> &str {
    match arg.as_bytes() {
        [b'-', b'-', next, ..] if next.is_ascii_alphabetic() => {
            arg.split_once('=').map_or(arg, |(_, value)| value)
        }
        [b'-', letter, ..] if letter.is_ascii_alphabetic() => &arg[2..],
        _ => arg,
    }
}

fn destructive_call(text: &str) -> Option<String> {
    let bare: String = Code::read(text, &JAVASCRIPT).bare.split_ascii_whitespace().collect();
    MONGO_CALLS
        .iter()
        .find(|call| bare.contains(**call))
        .map(|call| call.trim_matches(['.', '(']).to_owned())
}

/// What the first destructive statement in `text` does.
pub fn destructive_sql(text: &str) -> Option<String> {
    destructive_statement(text, &SQL)
}

fn destructive_statement(text: &str, syntax: &Syntax) -> Option<String> {
    // A client's own commands, such as `\c shop`, `.mode csv` and `GO`, end with their line.
    let is_meta = |line: &str| line.trim_start().starts_with(['\\', '.']) || line.trim() == "go";
    let bare = Code::read(text, syntax).bare.to_lowercase();
    let sql: String =
        bare.lines().flat_map(|line| [line, if is_meta(line) { ";" } else { " " }]).collect();
    let mut created = BTreeSet::new();
    sql.split(';').find_map(|statement| {
        let words = statement.split(|c: char| c.is_whitespace() || "(),=".contains(c));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["create", "table", name, ..] | ["create", "temp" | "temporary", "table", name, ..] => {
                created.insert(name);
                None
            }
            // A table that the same text made holds nobody's data.
            ["drop", "table", name] | ["drop", "table", "if", "exists", name]
                if created.contains(name) =>
            {
                None
            }
            _ => harm(&words),
        }
    })
}

fn harm(words: &[&str]) -> Option<String> {
    let condition = words.iter().position(|word| *word == "where").map(|at| &words[at + 1..]);
    let takes_all =
        matches!(condition, None | Some(["true" | "1"] | ["1", "1"])) && !words.contains(&"limit");
    match words {
        ["drop", kind, _, rest @ ..] if listed(STORES, kind) || rest.contains(&"cascade") => {
            Some(format!("DROP {}", kind.to_uppercase()))
        }
        ["truncate", _, ..] => Some("TRUNCATE".to_owned()),
        ["delete", _, ..] if takes_all => Some("DELETE of every row".to_owned()),
        ["update", _, rest @ ..] if takes_all && rest.contains(&"set") => {
            Some("UPDATE of every row".to_owned())
        }
        ["match", _, "detach", "delete", _] => Some("DELETE of every node".to_owned()),
        ["alter", "table", rest @ ..] => {
            let drops_column =
                rest.windows(2).any(|pair| pair[0] == "drop" && !listed(NOT_COLUMNS, pair[1]));
            drops_column.then(|| "ALTER TABLE … DROP".to_owned())
        }
        ["begin", rest @ ..] | ["explain", "analyze", rest @ ..]
            if rest.first().is_some_and(|next| !listed("begin explain", next)) =>
        {
            harm(rest)
        }
        ["if" | "with", rest @ ..] => {
            harm(&rest[rest.iter().position(|word| listed("drop delete", word))?..])
        }
        _ => None,
    }
}
