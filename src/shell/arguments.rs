//! Tells a program's options from its operands, as `getopt` does.

/// Whether `name` is in a list of names separated by spaces.
pub fn listed(names: &str, name: &str) -> bool {
    let (names, name) = (names.as_bytes(), name.as_bytes());
    let Some(&first) = name.first() else { return false };
    let is_edge = |at: usize| names.get(at).is_none_or(|byte| *byte == b' ');
    let is_here = |at: usize| {
        is_edge(at.wrapping_sub(1)) && is_edge(at + name.len()) && names[at..].starts_with(name)
    };
    memchr::memchr_iter(first, names).any(is_here) && !name.contains(&b' ')
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument<'a> {
    /// A short or long option, without its dashes.
    Option {
        name: &'a str,
        value: Option<&'a str>,
    },
    Operand(&'a str),
    /// The `--` that ends the options.
    Dashes,
}

/// Yields each argument with the index of the word it ends in. `-rf` is two options.
pub struct Arguments<'a, S> {
    words: &'a [S],
    valued: &'a str,
    next: usize,
    cluster: &'a str,
    ended: bool,
}

impl<'a, S: AsRef<str>> Arguments<'a, S> {
    /// `valued` lists the options that take a value, without dashes: `"C git-dir"`.
    pub fn new(words: &'a [S], valued: &'a str) -> Self {
        Self { words, valued, next: 0, cluster: "", ended: false }
    }

    fn next_word(&mut self) -> Option<&'a str> {
        let word = self.words.get(self.next)?;
        self.next += 1;
        Some(word.as_ref())
    }

    fn short(&mut self) -> Argument<'a> {
        let name;
        (name, self.cluster) = self.cluster.split_at(self.cluster.ceil_char_boundary(1));
        let value = match (listed(self.valued, name), self.cluster) {
            (false, _) => None,
            (true, "") => self.next_word(),
            (true, _) => Some(std::mem::take(&mut self.cluster)),
        };
        Argument::Option { name, value }
    }

    fn long(&mut self, option: &'a str) -> Argument<'a> {
        let (name, value) = match option.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None if listed(self.valued, option) => (option, self.next_word()),
            None => (option, None),
        };
        Argument::Option { name, value }
    }

    fn argument(&mut self) -> Option<Argument<'a>> {
        if !self.cluster.is_empty() {
            return Some(self.short());
        }
        let word = self.next_word()?;
        Some(if self.ended || word == "-" || !word.starts_with('-') {
            Argument::Operand(word)
        } else if word == "--" {
            self.ended = true;
            Argument::Dashes
        } else if let Some(option) = word.strip_prefix("--") {
            self.long(option)
        } else {
            self.cluster = &word[1..];
            self.short()
        })
    }
}

impl<'a, S: AsRef<str>> Iterator for Arguments<'a, S> {
    type Item = (usize, Argument<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let argument = self.argument()?;
        Some((self.next - 1, argument))
    }
}
