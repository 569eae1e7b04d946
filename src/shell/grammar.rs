//! Has `rable` parse an outline, and turns its tree into ours.

use rable::{ListOperator, Node, NodeKind};

use super::outline::{Content, Outline, Token};
use super::scanner::{Parsed, unexpected};
use super::{
    Arm, Branch, Command, Item, Join, Kind, Part, PartKind, Quote, Redirect, Script, Simple, Span,
    SyntaxError, Word,
};

/// `end` is where the outlined text ends in the source.
pub(super) fn build(outline: Outline<'_>, end: usize) -> Parsed<Script> {
    if outline.tokens.iter().all(|token| matches!(token.content, Content::Word(_))) {
        return Ok(of_words(outline.tokens));
    }
    let mut builder = Builder { tokens: outline.tokens, end };
    match (rable::parse(&outline.text, false), outline.open.last()) {
        (Ok(nodes), _) => builder.script(nodes),
        (Err(error), _) if error.pos() < outline.text.len() => Err(builder.unexpected(error.pos())),
        (Err(_), Some((opener, start))) => Err(SyntaxError::unclosed(opener, *start)),
        (Err(_), None) => Err(unexpected("", end..end)),
    }
}

/// Most commands are only words, and have no grammar to parse.
fn of_words(tokens: Vec<Token>) -> Script {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
        return Script::default();
    };
    let (span, mut simple) = (first.span.start..last.span.end, Simple::default());
    for token in tokens {
        if let Content::Word(word) = token.content {
            simple.push(word);
        }
    }
    let pipeline = vec![Command { kind: Kind::Simple(simple), redirects: Vec::new(), span }];
    Script { items: vec![Item { join: Join::Then, pipeline, negated: false, background: false }] }
}

struct Builder<'a> {
    tokens: Vec<Token<'a>>,
    end: usize,
}

impl<'a> Builder<'a> {
    /// The token that covers a position in the outline.
    fn token_at(&self, position: usize) -> Option<&Token<'a>> {
        let after = self.tokens.partition_point(|token| token.position <= position);
        self.tokens.get(after.checked_sub(1)?)
    }

    fn unexpected(&self, position: usize) -> SyntaxError {
        match self.token_at(position) {
            Some(token) => unexpected(token.text, token.span.clone()),
            None => unexpected("", self.end..self.end),
        }
    }

    fn span(&self, node: &Node) -> Span {
        let start = self.token_at(node.span.start).map_or(self.end, |token| token.span.start);
        let last = self.token_at(node.span.end.saturating_sub(1));
        start..last.map_or(start, |token| token.span.end.max(start))
    }

    /// Takes what a placeholder stands for.
    fn take(&mut self, placeholder: &str) -> Content {
        let index = placeholder.strip_prefix('_').and_then(|digits| digits.parse::<usize>().ok());
        let token = index.and_then(|index| self.tokens.get_mut(index));
        token.map(|token| std::mem::take(&mut token.content)).unwrap_or_default()
    }

    fn content(&mut self, node: &Node) -> Content {
        match &node.kind {
            NodeKind::Word { value, .. } => self.take(value),
            NodeKind::Redirect { target, .. } => self.content(target),
            _ => Content::Syntax,
        }
    }

    fn words(&mut self, nodes: &[Node]) -> Vec<Word> {
        let word = |node| match self.content(node) {
            Content::Word(word) => Some(word),
            _ => None,
        };
        nodes.iter().filter_map(word).collect()
    }

    fn redirects(&mut self, nodes: &[Node]) -> Vec<Redirect> {
        let redirect = |node| match self.content(node) {
            Content::Redirect(redirect) => Some(redirect),
            _ => None,
        };
        nodes.iter().filter_map(redirect).collect()
    }

    /// Flattens nested lists, without recursion: they are as deep as they are long.
    fn script(&mut self, nodes: impl IntoIterator<Item = Node>) -> Parsed<Script> {
        let mut pending: Vec<_> = nodes.into_iter().map(|node| (node, None)).collect();
        pending.reverse();
        let (mut items, mut join) = (Vec::new(), Join::Then);
        while let Some((node, operator)) = pending.pop() {
            if let NodeKind::List { items } = node.kind {
                let inner = items.into_iter().rev();
                pending.extend(inner.map(|item| (item.command, item.operator.or(operator))));
                continue;
            }
            let background = operator == Some(ListOperator::Background);
            items.push(Item { join, background, ..self.item(node)? });
            join = match operator {
                Some(ListOperator::And) => Join::And,
                Some(ListOperator::Or) => Join::Or,
                _ => Join::Then,
            };
        }
        Ok(Script { items })
    }

    fn item(&mut self, mut node: Node) -> Parsed<Item> {
        let mut negated = false;
        while let NodeKind::Negation { pipeline } = node.kind {
            (node, negated) = (*pipeline, !negated);
        }
        let nodes = match node.kind {
            NodeKind::Pipeline { commands, .. } => commands,
            _ => vec![node],
        };
        let pipeline = nodes.into_iter().map(|node| self.command(node)).collect::<Parsed<_>>()?;
        Ok(Item { join: Join::Then, pipeline, negated, background: false })
    }

    fn command(&mut self, node: Node) -> Parsed<Command> {
        let (span, position) = (self.span(&node), node.span.start);
        let (kind, redirects) = match node.kind {
            NodeKind::Command { words, redirects, .. } => (self.simple(&words)?, redirects),
            NodeKind::Subshell { body, redirects } => {
                (Kind::Subshell(self.script([*body])?), redirects)
            }
            NodeKind::BraceGroup { body, redirects } => {
                (Kind::Group(self.script([*body])?), redirects)
            }
            NodeKind::If { condition, then_body, else_body, redirects } => {
                let first = self.branch(*condition, *then_body)?;
                (self.conditional(first, else_body)?, redirects)
            }
            NodeKind::While { condition, body, redirects }
            | NodeKind::Until { condition, body, redirects } => {
                (Kind::While(self.branch(*condition, *body)?), redirects)
            }
            NodeKind::For { var, words, body, redirects }
            | NodeKind::Select { var, words, body, redirects } => {
                (self.for_loop(&var, &words.unwrap_or_default(), *body)?, redirects)
            }
            NodeKind::Case { word, patterns, redirects } => {
                (self.case(*word, patterns)?, redirects)
            }
            NodeKind::Function { name, body } => {
                (self.function(&name, position, *body)?, Vec::new())
            }
            NodeKind::Empty => (Kind::Simple(Simple::default()), Vec::new()),
            _ => return Err(self.unexpected(position)),
        };
        Ok(Command { kind, redirects: self.redirects(&redirects), span })
    }

    fn simple(&mut self, nodes: &[Node]) -> Parsed<Kind> {
        let mut simple = Simple::default();
        for node in nodes {
            match self.content(node) {
                Content::Word(word) => simple.push(word),
                Content::Test(words) if nodes.len() == 1 => return Ok(Kind::Test(words)),
                Content::Arithmetic(word) if nodes.len() == 1 => return Ok(Kind::Arithmetic(word)),
                _ => return Err(self.unexpected(nodes.get(1).unwrap_or(node).span.start)),
            }
        }
        Ok(Kind::Simple(simple))
    }

    fn branch(&mut self, condition: Node, body: Node) -> Parsed<Branch> {
        Ok(Branch { condition: self.script([condition])?, body: self.script([body])? })
    }

    fn conditional(&mut self, first: Branch, mut rest: Option<Box<Node>>) -> Parsed<Kind> {
        let mut branches = vec![first];
        while let Some(node) = rest.take_if(|node| self.starts_with(node.span.start, "elif")) {
            if let NodeKind::If { condition, then_body, else_body, .. } = node.kind {
                branches.push(self.branch(*condition, *then_body)?);
                rest = else_body;
            }
        }
        Ok(Kind::If { branches, otherwise: self.script(rest.map(|node| *node))? })
    }

    fn starts_with(&self, position: usize, keyword: &str) -> bool {
        self.token_at(position).is_some_and(|token| token.text == keyword)
    }

    fn for_loop(&mut self, name: &str, words: &[Node], body: Node) -> Parsed<Kind> {
        let (variable, words) = match self.take(name) {
            Content::Word(name) => (name.literal().unwrap_or_default(), self.words(words)),
            Content::Arithmetic(inner) => {
                let span = inner.span.clone();
                let part = Part {
                    kind: PartKind::Arithmetic(inner),
                    quote: Quote::None,
                    span: span.clone(),
                };
                (String::new(), vec![Word { parts: vec![part], span }])
            }
            _ => return Err(self.unexpected(body.span.start)),
        };
        Ok(Kind::For { variable, words, body: self.script([body])? })
    }

    fn case(&mut self, subject: Node, patterns: Vec<rable::CasePattern>) -> Parsed<Kind> {
        let subject = self.words(&[subject]).pop().unwrap_or_default();
        let arm = |arm: rable::CasePattern| {
            Ok(Arm { patterns: self.words(&arm.patterns), body: self.script(arm.body)? })
        };
        Ok(Kind::Case { subject, arms: patterns.into_iter().map(arm).collect::<Parsed<_>>()? })
    }

    fn function(&mut self, name: &str, position: usize, body: Node) -> Parsed<Kind> {
        let Content::Word(name) = self.take(name) else {
            return Err(self.unexpected(position));
        };
        Ok(Kind::Function {
            name: name.literal().unwrap_or_default(),
            keyword: self.starts_with(position, "function"),
            body: Box::new(self.command(body)?),
        })
    }
}
