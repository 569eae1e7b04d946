//! Splits a list of commands into tokens, and writes the outline that the grammar reads.

use super::redirects::Heredoc;
use super::scanner::{Parsed, Scanner, bare_word};
use super::{Redirect, Script, Span, SyntaxError, Word, grammar};

/// The grammar recurses once for each operator in a list, so their number is capped.
const MAX_LINKS: usize = 4096;
/// What a keyword counts for when it deepens that recursion and is never closed.
const KEYWORD_LINKS: usize = 16;

const OPERATORS: &[&str] = &["\n", "&&", "||", "|&", "|", "&", ";;&", ";;", ";&", ";", "(", ")"];
const OPENERS: &[&str] = &["if", "while", "until", "for", "select", "case", "{", "("];
const CLOSERS: &[&str] = &["fi", "done", "esac", "}", ")"];
const OTHER_KEYWORDS: &[&str] = &["then", "elif", "else", "do", "!", "function"];

pub(super) struct Token<'a> {
    /// Where it starts in the outline.
    pub position: usize,
    pub span: Span,
    pub text: &'a str,
    pub content: Content,
}

#[derive(Default)]
pub(super) enum Content {
    /// A keyword or an operator, which stands for itself in the outline.
    #[default]
    Syntax,
    Word(Word),
    Redirect(Redirect),
    Test(Vec<Word>),
    Arithmetic(Word),
}

/// What comes next, which decides whether a word such as `done` is a keyword.
#[derive(Clone, Copy, Default, PartialEq)]
enum Expect {
    #[default]
    Command,
    Argument,
    FunctionName,
    LoopName,
    LoopList,
    CaseSubject,
    CaseIn,
    Pattern,
}

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// Keywords and operators, with `_N` for the Nth token when it is anything else.
    pub text: String,
    pub tokens: Vec<Token<'a>>,
    /// The keywords and brackets not yet closed, with their offsets.
    pub open: Vec<(&'a str, usize)>,
    expect: Expect,
    links: usize,
    heredocs: Vec<(usize, Heredoc)>,
}

impl<'a> Scanner<'a> {
    /// Parses commands as far as the end, or an unmatched `closer`.
    pub(super) fn script(&mut self, closer: Option<u8>) -> Parsed<Script> {
        // Tokens are large to move, so there is room for a usual command from the start.
        let mut outline = Outline {
            text: String::with_capacity(64),
            tokens: Vec::with_capacity(6),
            ..Outline::default()
        };
        loop {
            self.skip_blanks();
            let closes = self.peek() == closer && outline.open.is_empty();
            if closes || self.rest.is_empty() {
                return grammar::build(outline, self.offset);
            }
            self.token(&mut outline)?;
            if outline.text.ends_with("\n ") {
                self.heredoc_bodies(&mut outline, closer.is_some())?;
            }
        }
    }

    fn token(&mut self, outline: &mut Outline<'a>) -> Parsed<()> {
        let (start, before) = (self.offset, self.rest);
        let content = if let Some((redirect, heredoc)) = self.redirect()? {
            outline.heredocs.extend(heredoc.map(|heredoc| (outline.tokens.len(), heredoc)));
            Content::Redirect(redirect)
        } else if let Some(content) = self.bracketed(outline.expect)? {
            content
        } else if let Some(syntax) =
            self.eat_any(OPERATORS).or_else(|| self.keyword(outline.expect))
        {
            return self.syntax(outline, syntax, self.since(start));
        } else if outline.expect == Expect::Command && self.skip_timing() {
            return Ok(());
        } else {
            Content::Word(self.required_word()?)
        };
        outline.push(&before[..self.offset - start], self.since(start), content);
        outline.expect = match outline.expect {
            Expect::Command => Expect::Argument,
            Expect::FunctionName => Expect::Command,
            Expect::LoopName => Expect::LoopList,
            Expect::CaseSubject => Expect::CaseIn,
            same => same,
        };
        Ok(())
    }

    /// Reads `[[…]]` or `((…))`, inside which operators have other meanings.
    fn bracketed(&mut self, expect: Expect) -> Parsed<Option<Content>> {
        if !matches!(expect, Expect::Command | Expect::LoopName) {
            return Ok(None);
        }
        if bare_word(self.rest) != "[[" {
            return Ok(self.arithmetic()?.map(Content::Arithmetic));
        }
        let start = self.offset;
        self.take(2);
        let words = self.words_until("]]", "\n()&|<>")?;
        if !self.eat("]]") {
            return Err(SyntaxError::unclosed("[[", start));
        }
        Ok(Some(Content::Test(words)))
    }

    fn keyword(&mut self, expect: Expect) -> Option<&'static str> {
        let choices: &[&[&'static str]] = match expect {
            Expect::Command => &[OPENERS, CLOSERS, OTHER_KEYWORDS],
            Expect::LoopList => &[&["in", "do", "{"]],
            Expect::CaseIn => &[&["in"]],
            Expect::Pattern => &[&["esac"]],
            _ => return None,
        };
        let word = bare_word(self.rest);
        let keyword = choices.iter().copied().flatten().find(|keyword| **keyword == word)?;
        self.take(keyword.len());
        Some(keyword)
    }

    /// Passes over `time` before a compound command. Before a simple one it is a wrapper.
    fn skip_timing(&mut self) -> bool {
        let Some(timed) = self.rest.strip_prefix("time ").map(str::trim_ascii_start) else {
            return false;
        };
        (timed.starts_with('(') || OPENERS.contains(&bare_word(timed))) && self.eat("time ")
    }

    fn syntax(
        &mut self,
        outline: &mut Outline<'a>,
        syntax: &'static str,
        span: Span,
    ) -> Parsed<()> {
        let in_pattern = outline.expect == Expect::Pattern && syntax != "esac";
        if OPENERS.contains(&syntax) && !in_pattern {
            self.descend()?;
            outline.open.push((syntax, span.start));
        } else if CLOSERS.contains(&syntax) && !in_pattern && outline.open.pop().is_some() {
            self.depth -= 1;
        }
        let defines_function = syntax == ")" && outline.text.ends_with("( ");
        let recurses = defines_function || matches!(syntax, "!" | "elif" | "function");
        outline.links += if recurses { KEYWORD_LINKS } else { 1 };
        if outline.links > MAX_LINKS {
            let message = format!("more than about {MAX_LINKS} commands");
            return Err(SyntaxError::over_limit(message, span.start));
        }
        outline.expect = match (outline.expect, syntax) {
            (same @ (Expect::LoopList | Expect::CaseIn | Expect::Pattern), "\n") => same,
            (Expect::Pattern, "(" | "|") | (Expect::CaseIn, "in") => Expect::Pattern,
            (_, ";;" | ";&" | ";;&") => Expect::Pattern,
            (_, "in") => Expect::Argument,
            (_, "for" | "select") => Expect::LoopName,
            (_, "case") => Expect::CaseSubject,
            (_, "function") => Expect::FunctionName,
            _ => Expect::Command,
        };
        if syntax == "|&" {
            let target = Word { parts: Vec::new(), span: span.end..span.end };
            let redirect = Redirect { fd: Some(2), operator: syntax, target, span: span.clone() };
            outline.push(syntax, span.clone(), Content::Redirect(redirect));
            outline.push("|", span, Content::Syntax);
        } else {
            outline.push(syntax, span, Content::Syntax);
        }
        Ok(())
    }

    fn heredoc_bodies(&mut self, outline: &mut Outline<'a>, in_substitution: bool) -> Parsed<()> {
        for (index, heredoc) in outline.heredocs.drain(..) {
            let body = self.heredoc_body(&heredoc, in_substitution)?;
            if let Content::Redirect(redirect) = &mut outline.tokens[index].content {
                redirect.target = body;
            }
        }
        Ok(())
    }
}

impl<'a> Outline<'a> {
    fn push(&mut self, text: &'a str, span: Span, content: Content) {
        let (position, index) = (self.text.len(), self.tokens.len());
        match content {
            Content::Syntax => self.text.push_str(text),
            Content::Redirect(_) => self.text.extend(["<_", itoa::Buffer::new().format(index)]),
            _ => self.text.extend(["_", itoa::Buffer::new().format(index)]),
        }
        self.text.push(' ');
        self.tokens.push(Token { position, span, text, content });
    }
}
