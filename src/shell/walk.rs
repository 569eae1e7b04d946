//! Visiting everything in a tree.

use super::{Branch, Command, Kind, Part, PartKind, Script, Variable, Word};

impl Script {
    /// Calls `visit` on every command at any depth, those in substitutions included.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Command)) {
        for command in self.items.iter().flat_map(|item| &item.pipeline) {
            command.walk(visit);
        }
    }
}

impl Command {
    /// Calls `visit` on this command and every command inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Command)) {
        visit(self);
        for word in self.words() {
            word.walk(&mut |part| {
                if let PartKind::Substitution(script) | PartKind::Process(script) = &part.kind {
                    script.walk(visit);
                }
            });
        }
        match &self.kind {
            Kind::Subshell(body) | Kind::Group(body) | Kind::For { body, .. } => body.walk(visit),
            Kind::If { branches, otherwise } => {
                branches.iter().for_each(|branch| branch.walk(visit));
                otherwise.walk(visit);
            }
            Kind::While(branch) => branch.walk(visit),
            Kind::Case { arms, .. } => arms.iter().for_each(|arm| arm.body.walk(visit)),
            Kind::Function { body, .. } => body.walk(visit),
            Kind::Simple(_) | Kind::Test(_) | Kind::Arithmetic(_) => {}
        }
    }

    /// The command's own words, assigned values and redirect targets; not those of its body.
    pub fn words(&self) -> Vec<&Word> {
        let mut words: Vec<&Word> = match &self.kind {
            Kind::Simple(simple) => {
                let values = simple.assignments.iter().map(|each| &each.value);
                values.chain(&simple.words).collect()
            }
            Kind::For { words, .. } | Kind::Test(words) => words.iter().collect(),
            Kind::Case { subject, arms } => {
                let patterns = arms.iter().flat_map(|arm| &arm.patterns);
                std::iter::once(subject).chain(patterns).collect()
            }
            Kind::Arithmetic(word) => vec![word],
            _ => Vec::new(),
        };
        words.extend(self.redirects.iter().map(|redirect| &redirect.target));
        words
    }
}

impl Branch {
    fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Command)) {
        self.condition.walk(visit);
        self.body.walk(visit);
    }
}

impl Word {
    /// Calls `visit` on every part, those in defaults, arithmetic and arrays included. It does not
    /// enter substitutions.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Part)) {
        for part in &self.parts {
            visit(part);
            match &part.kind {
                PartKind::Variable(Variable { operand: word, .. }) | PartKind::Arithmetic(word) => {
                    word.walk(visit);
                }
                PartKind::Array(words) => words.iter().for_each(|word| word.walk(visit)),
                _ => {}
            }
        }
    }
}
