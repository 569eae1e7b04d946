//! The `Settings` interface of the SDK's type declarations: which keys there are to try.

use std::iter::Peekable;

/// All that a union of types declares, flattened.
#[derive(Debug, Default)]
pub struct Declared {
    /// `string`, `number`, `boolean`, `array` and `object`.
    pub kinds: Vec<String>,
    pub literals: Vec<String>,
    /// An object's keys; `*` stands for any key, or for an array's items.
    pub children: Vec<(String, Declared)>,
}

type Tokens<'a> = Peekable<std::vec::IntoIter<&'a str>>;

pub fn settings(declarations: &str) -> Declared {
    let (_, body) = declarations.split_once("export declare interface Settings ").unwrap();
    let body = &body[..body.find("\n}").unwrap() + 2];
    let token =
        regress::Regex::new(r"/\*[^]*?\*/|'[^']*'|\[\]|\[k: string\]|[\w$]+|[^\s?.]").unwrap();
    let tokens = token.find_iter(body).map(|found| &body[found.range()]);
    let tokens: Vec<_> = tokens.filter(|token| !token.starts_with("/*")).collect();
    union(&mut tokens.into_iter().peekable())
}

fn union(tokens: &mut Tokens) -> Declared {
    let mut all = single(tokens);
    while tokens.next_if(|token| ["|", ","].contains(token)).is_some() {
        all.merge(single(tokens));
    }
    all
}

fn single(tokens: &mut Tokens) -> Declared {
    let mut declared = match tokens.next().unwrap() {
        "{" => object(tokens),
        opener @ ("(" | "[") => {
            let inner = union(tokens);
            tokens.next();
            if opener == "[" { Declared::array_of(inner) } else { inner }
        }
        literal if literal.starts_with('\'') => {
            Declared { literals: vec![literal.trim_matches('\'').into()], ..Declared::default() }
        }
        name => Declared { kinds: vec![name.into()], ..Declared::default() },
    };
    while tokens.next_if_eq(&"[]").is_some() {
        declared = Declared::array_of(declared);
    }
    declared
}

fn object(tokens: &mut Tokens) -> Declared {
    let mut children = Vec::new();
    while let Some(key) = tokens.next().filter(|token| *token != "}") {
        assert_eq!(tokens.next(), Some(":"), "after `{key}`");
        let key = if key == "[k: string]" { "*" } else { key.trim_matches('\'') };
        let value = union(tokens);
        assert_eq!(tokens.next(), Some(";"), "after `{key}`");
        if value.kinds != ["unknown"] {
            children.push((key.to_owned(), value));
        }
    }
    Declared { kinds: vec!["object".into()], literals: Vec::new(), children }
}

impl Declared {
    fn array_of(item: Self) -> Self {
        Self {
            kinds: vec!["array".into()],
            literals: Vec::new(),
            children: vec![("*".into(), item)],
        }
    }

    fn merge(&mut self, other: Self) {
        self.kinds.extend(other.kinds);
        self.literals.extend(other.literals);
        for (key, child) in other.children {
            match self.children.iter_mut().find(|(known, _)| *known == key) {
                Some((_, known)) => known.merge(child),
                None => self.children.push((key, child)),
            }
        }
    }

    pub fn has(&self, kind: &str) -> bool {
        self.kinds.iter().any(|declared| declared == kind)
    }
}
