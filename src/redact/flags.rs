//! Secrets that are known by their place: after a flag that means "password" to one program.

use std::ops::Range;

use super::{end_of, values};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-pSECRET`; after a space comes something else.
    Attached,
    /// `-p SECRET` or `-pSECRET`.
    Argument,
    /// `-u user:SECRET`.
    Login,
    /// The command's last word.
    Last,
}

/// Programs or subcommands, their flags, and how the password follows.
type Usage = (&'static [&'static str], &'static [&'static str], Form);

/// kubectl's flag, whose value is `name=SECRET`.
const NAMED_VALUE: &str = "--from-literal";

/// curl's flag, whose value is `name=SECRET` or else a file.
const COOKIES: &str = "-b";

const USAGES: &[Usage] = &[
    (&["mysql", "mysqldump", "mysqladmin", "mariadb", "7z"], &["-p"], Form::Attached),
    (
        &["sshpass", "login", "twine", "mongo", "mongosh", "mongodump", "mongorestore"],
        &["-p"],
        Form::Argument,
    ),
    (&["redis-cli", "valkey-cli"], &["-a", "--pass"], Form::Argument),
    (&["sqlcmd", "zip", "unzip", "mosquitto_pub"], &["-P"], Form::Argument),
    (&["ldapsearch", "ldapmodify", "add-generic-password"], &["-w"], Form::Argument),
    (&["put-parameter"], &["--value"], Form::Argument),
    (&["put-secret-value", "create-secret"], &["--secret-string"], Form::Argument),
    (&["htpasswd"], &["-b", "-bc", "-cb", "-bB", "-Bb", "-nb", "-nbB", "-Bbn", "-Bbc"], Form::Last),
    (&["ssh-keygen"], &["-N"], Form::Argument),
    (&["keytool"], &["-storepass", "-keypass"], Form::Argument),
    (&["secret"], &["--body", "-b", NAMED_VALUE], Form::Argument),
    (&["curl"], &["--user", "--proxy-user", "-u", "-su", COOKIES], Form::Login),
    (&["http", "https", "xh"], &["--auth", "-a"], Form::Login),
    (&["openssl"], &["-passin", "-passout", "-pass"], Form::Login),
];

/// The program in whose arguments the reader is, if it has a password flag.
#[derive(Default)]
pub struct Program(Option<&'static Usage>);

impl Program {
    /// Moves past `gap` to the next `word`.
    pub fn read(&mut self, gap: &str, word: &str) {
        let ends_line = || gap.contains('\n') && !gap.contains("\\\n");
        if self.0.is_none() || gap.contains([';', '|']) || gap.contains("&&") || ends_line() {
            self.0 = USAGES.iter().find(|usage| usage.0.contains(&word));
        }
    }

    /// The password given to the flag at `word`.
    pub fn password(&mut self, text: &str, word: Range<usize>) -> Option<Range<usize>> {
        let &(_, flags, form) = self.0?;
        let written = &text[word.clone()];
        let flag = flags
            .iter()
            .find(|flag| written == **flag || (flag.len() == 2 && written.starts_with(**flag)))?;
        let mut at = word.start + flag.len();
        if form != Form::Attached {
            at = end_of(text, at, |byte| matches!(byte, b' ' | b'='));
        }
        // Later flags may be another program's, as in `sshpass -p x ssh -p 22`.
        self.0 = self.0.filter(|_| flag.len() > 2 || form == Form::Login);
        if form == Form::Last {
            at = values::last_argument(text, at)?;
        }
        let value = values::literal(text, at)?.range;
        if form == Form::Login && *flag == COOKIES {
            return text[value.clone()].contains('=').then_some(value);
        }
        if *flag == NAMED_VALUE {
            return values::literal(&text[..value.end], value.start + text[value].find('=')? + 1)
                .map(|it| it.range);
        }
        if form != Form::Login {
            return Some(value);
        }
        let (user, password) = text[value.clone()].split_once(':')?;
        match password {
            "" => Some(value.start..value.start + user.len()),
            _ if values::is_reference(password) => None,
            _ => Some(value.start + user.len() + 1..value.end),
        }
    }
}

/// The text that the `echo` at `word` pipes to a program that reads a password, or that such a flag
/// at `word` is given with `<<<`.
pub fn piped_password(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    const READERS: &[&str] = &[
        "--password-stdin",
        "--with-token",
        "sudo -S",
        "secret set",
        "secret put",
        "chpasswd",
        "env add",
    ];
    const NEARBY: usize = 200;
    if READERS.contains(&&text[word.clone()]) {
        let given =
            text[word.end..].trim_start_matches(' ').strip_prefix("<<<")?.trim_start_matches(' ');
        return values::literal(text, text.len() - given.len()).map(|value| value.range);
    }
    let arguments = text[word.start..].strip_prefix("echo ")?;
    let arguments = arguments.strip_prefix("-n ").unwrap_or(arguments);
    let value = values::literal(text, text.len() - arguments.len())?.range;
    let after = &text[value.end..text.floor_char_boundary(value.end + NEARBY)];
    let reader = after.trim_start_matches(['\\', '"', '\'', ' ']).strip_prefix('|')?;
    let reader = reader.split(['\n', ';', '&', '|']).next()?;
    READERS.iter().any(|sign| reader.contains(sign)).then_some(value)
}
