use super::*;

/// Every simple command in `source`, as its unquoted words joined by `|`.
fn commands(source: &str) -> Vec<String> {
    let mut found = Vec::new();
    parse(source).unwrap().walk(&mut |command| {
        if let Kind::Simple(simple) = &command.kind {
            let words: Vec<_> = simple.words.iter().map(|word| word.unquoted(source)).collect();
            found.push(words.join("|"));
        }
    });
    found
}

fn first(source: &str) -> Command {
    parse(source).unwrap().items.remove(0).pipeline.remove(0)
}

#[test]
fn commands_are_found_wherever_they_run() {
    let cases: &[(&str, &[&str])] = &[
        ("a 1 && b | c || ! d; e &\nf", &["a|1", "b", "c", "d", "e", "f"]),
        ("if a; then b; elif c; then d; else e; fi", &["a", "b", "c", "d", "e"]),
        ("for x in done $(a); do echo done; done", &["a", "echo|done"]),
        ("for ((i=0;i<3;i++)); do a; done; for x\ndo b; done", &["a", "b"]),
        ("until a; do (b; { c; }); done < f", &["a", "b", "c"]),
        ("case $x in\n (a|in) b;;\n *) c;& esac", &["b", "c"]),
        ("x=$(case a in a) b;; esac)", &["", "b"]),
        ("f() { a; }; function g { b; }", &["a", "b"]),
        ("[[ $(a) =~ ^(b|c)$ && x < y ]] && (( $(d) << 1 ))", &["a", "d"]),
        ("((a); b); time (c); time d", &["a", "b", "c", "time|d"]),
        (
            ": $(a $(b $(c `d`)))",
            &[":|$(a $(b $(c `d`)))", "a|$(b $(c `d`))", "b|$(c `d`)", "c|`d`", "d"],
        ),
        ("x=(1 $(a)\n 2) y=${z:-$(b)} c <(d)", &["c|<(d)", "a", "b", "d"]),
        ("a <<E; b\n`c` it's $(d)\nE\ne", &["a", "c", "d", "b", "e"]),
        ("a <<'E' |& b\n$(c)\nE", &["a", "b"]),
        ("x=$(a <<-E\n\t) it's\n\tE)\nb", &["", "a", "b"]),
        ("# it's\na 'b c'\\ d \"e\\\"\" $'f\\n' \\\n g#h # i", &["a|b c d|e\"|f\n|g#h"]),
        ("ls !(a|b) 2>&1 >f x", &["ls|!(a|b)|x"]),
    ];
    for (source, expected) in cases {
        assert_eq!(commands(source), *expected, "{source}");
    }
}

#[test]
fn lists_keep_their_operators() {
    let items = parse("a && ! b | c || d & e; f").unwrap().items;
    let seen: Vec<_> =
        items.iter().map(|i| (i.join, i.pipeline.len(), i.negated, i.background)).collect();
    let expected = [
        (Join::Then, 1, false, false),
        (Join::And, 2, true, false),
        (Join::Or, 1, false, true),
        (Join::Then, 1, false, false),
        (Join::Then, 1, false, false),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn spans_are_bytes_of_the_source() {
    let source = "É=1; A=~/é \"${DIR:-$HOME}\"/é*.sh > 'ü'";
    let command = parse(source).unwrap().items.remove(1).pipeline.remove(0);
    assert_eq!(&source[command.span.clone()], &source[6..]);
    let mut parts = Vec::new();
    for word in command.words() {
        word.walk(&mut |part| parts.push((&source[part.span.clone()], part.quote)));
    }
    let (none, double) = (Quote::None, Quote::Double);
    let expected = [
        ("~", none),
        ("/é", none),
        ("${DIR:-$HOME}", double),
        ("$HOME", double),
        ("/é", none),
        ("*", none),
        (".sh", none),
        ("ü", Quote::Single),
    ];
    assert_eq!(parts, expected);
}

#[test]
fn redirects_say_what_they_do() {
    let redirects = first("a 2>&1 >>log <in <<<hi &>all <<E\ntext\nE").redirects;
    let seen: Vec<_> =
        redirects.iter().map(|r| (r.target.literal().unwrap(), r.writes(), r.is_text())).collect();
    let expected = [
        ("1", false, false),
        ("log", true, false),
        ("in", false, false),
        ("hi", false, true),
        ("all", true, false),
        ("text\n", false, true),
    ];
    assert_eq!(seen, expected.map(|(text, writes, is_text)| (text.to_owned(), writes, is_text)));
}

#[test]
fn errors_name_their_cause_and_place() {
    for (source, message, start) in [
        ("é 'a", "`'` is never closed", 3),
        ("a \"$(b\"", "`\"` is never closed", 6),
        ("a $(b", "`$(` is never closed", 2),
        ("a; if b; then c", "`if` is never closed", 3),
        ("if a; b; fi", "unexpected `fi`", 9),
        ("a && && b", "unexpected `&&`", 5),
        ("a |", "the text ends in the middle of a command", 3),
        ("a >\nb", "the line ends in the middle of a command", 3),
        ("a )", "unexpected `)`", 2),
    ] {
        let error = parse(source).unwrap_err();
        assert_eq!((error.message.as_str(), error.span.start), (message, start), "{source}");
        assert!(!error.over_limit);
    }
}

#[test]
fn runaway_nesting_is_refused() {
    for unit in
        ["$(", "(", "{ ", "${a:-", "\"$(", "if ", "! ", "a;", "a&&", "a|", "f() ", "a=(", "<("]
    {
        assert!(parse(&unit.repeat(50_000)).unwrap_err().over_limit, "{unit}");
    }
    assert_eq!(parse(&"a;".repeat(4000)).unwrap().items.len(), 4000);
}

#[test]
fn bashisms_are_named() {
    let source =
        "[[ a ]] && b <<<c &>d; e=(1); function f { g <(h) ${i//a/b} ${j:-k} ${#l} $((1)); }";
    let found: Vec<_> =
        bashisms(&parse(source).unwrap()).iter().map(|each| each.construct).collect();
    let expected = [
        "`[[`",
        "`<<<`",
        "`&>`",
        "an array",
        "`function`",
        "process substitution",
        "this form of `${…}`",
    ];
    assert_eq!(found, expected);
}

#[test]
fn wrappers_give_up_their_command() {
    for (words, expected) in [
        ("/usr/bin/sudo -Eu root A=1 rm -f x", Some("rm -f x")),
        ("env -u CI -i A=1 ls", Some("ls")),
        ("timeout -k 1 5 ls -l", Some("ls -l")),
        ("xargs -r -n1 -I {} rm {}", Some("rm {}")),
        ("bash -euo pipefail -lc ls name", Some("text: ls")),
        ("ssh -p 22 host ls -l", Some("text: ls -l")),
        ("docker compose -f a.yml exec -T db psql -c x", Some("psql -c x")),
        ("kubectl -n a exec pod -c b -- ls", Some("ls")),
        ("aws-vault exec prod -- aws s3 ls", Some("aws s3 ls")),
        ("bash script.sh -c x", None),
        ("command -v git", None),
        ("docker ps exec a b", None),
        ("env", None),
    ] {
        let words: Vec<_> = words.split(' ').collect();
        let inner = unwrap(&words).map(|wrapped| match wrapped.inner {
            Inner::Command(start) => words[start..].join(" "),
            Inner::Script { text, .. } => format!("text: {text}"),
        });
        assert_eq!(inner.as_deref(), expected, "{words:?}");
    }
}

#[test]
fn quoted_text_is_read_back_unchanged() {
    for text in ["", "a b", "it's $HOME `x` \"y\" \\ ~ * é\n!"] {
        let command = first(&format!("x {}", quote(text)));
        assert_eq!(command.words()[1].literal().as_deref(), Some(text));
    }
}
