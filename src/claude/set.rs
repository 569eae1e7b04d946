//! Every source and every hook, as Claude Code would load them from the start folder.

use std::collections::HashMap;

use super::discover::{Finder, Inputs};
use super::switches::{self, Switches};
use super::{Hook, Loss, Owner, Plugin, Reason, Source, SourceKind, entries, hook};
use crate::host::Host;

#[derive(Debug)]
pub struct HookSet {
    /// First the settings files by rising precedence, missing ones too; then the others that exist.
    pub sources: Vec<Source>,
    /// In the order of their sources, then as written.
    pub hooks: Vec<Hook>,
    /// Whether the user has accepted the trust dialog for this folder or one above it. Until then
    /// an interactive session runs no hook, though `claude -p` does.
    pub is_trusted: bool,
    pub(super) host: Host,
}

impl HookSet {
    /// Never fails: a file that cannot be read is a source with a fault. Starts no process.
    pub fn load(host: &Host, inputs: &Inputs) -> Self {
        let mut finder = Finder::new(host, inputs);
        let mut set = Self::start(host, &finder);
        set.is_trusted = finder.trust().covers_start;
        // Which plugins load depends on which settings files were accepted.
        let plugins = finder.plugins(&set.sources);
        set.add(plugins);
        set.add(finder.frontmatter());
        set.add(finder.unread());
        set.finish()
    }

    /// The settings files alone, cheap enough for a hook to ask. `is_trusted` is left false.
    pub fn of_settings(host: &Host) -> Self {
        Self::start(host, &Finder::new(host, &Inputs::default())).finish()
    }

    pub fn source(&self, hook: &Hook) -> &Source {
        &self.sources[hook.source]
    }

    /// Where one of `hooks` stands in it.
    pub fn index_of(&self, hook: &Hook) -> usize {
        self.hooks.element_offset(hook).expect("the hook is of this set")
    }

    /// The line on which a hook's handler starts.
    pub fn line(&self, hook: &Hook) -> usize {
        self.source(hook).line(&hook.handler.span)
    }

    fn start(host: &Host, finder: &Finder) -> Self {
        let mut set =
            Self { sources: Vec::new(), hooks: Vec::new(), is_trusted: false, host: host.clone() };
        set.add(finder.settings());
        set.refuse_empty_policy();
        set
    }

    fn finish(mut self) -> Self {
        self.mark_unloaded();
        hook::assign_ids(&mut self.hooks, &self.sources);
        self
    }

    fn add(&mut self, sources: Vec<Source>) {
        for mut source in sources {
            self.hooks.extend(entries::read(&mut source, self.sources.len()));
            self.sources.push(source);
        }
    }

    /// Claude Code will not start if the hooks that it had to drop were all the policy there was.
    fn refuse_empty_policy(&mut self) {
        let is_policy = |source: &Source| source.owner == Owner::Managed && source.sets_anything();
        if !self.sources.iter().any(is_policy) {
            let faults = self.sources.iter_mut().flat_map(|source| &mut source.faults);
            faults.filter(|it| it.loses == Loss::Hooks).for_each(|it| it.loses = Loss::Everything);
        }
    }

    /// Spreads each fault to all that it takes down, then applies the switches.
    fn mark_unloaded(&mut self) {
        let worst = |least: Loss| {
            self.sources.iter().enumerate().map(move |(source, each)| {
                let fault = each.faults.iter().position(|fault| fault.loses >= least)?;
                Some(Reason::Fault { source, fault })
            })
        };
        let rejections: Vec<_> = worst(Loss::Hooks).collect();
        let refusal = worst(Loss::Everything).flatten().next();
        let broken_plugins: HashMap<&Plugin, Reason> =
            (self.sources.iter().zip(worst(Loss::Plugin)))
                .filter_map(|(source, reason)| Some((source.plugin()?, reason?)))
                .collect();
        let switches = Switches::read(&self.sources);
        let modes: Vec<_> =
            self.sources.iter().map(|it| switches::mode_against(it, &self.host)).collect();
        let replaced = self.replaced_by_marketplace();
        for (hook, replaced) in self.hooks.iter_mut().zip(replaced) {
            let source = &self.sources[hook.source];
            hook.switched_off = switches.against(hook);
            hook.unloaded = (source.unread.clone().or(hook.unloaded.take()))
                .or_else(|| rejections[hook.source].clone())
                .or_else(|| broken_plugins.get(source.plugin()?).cloned())
                .or_else(|| refusal.clone())
                .or(replaced)
                .or_else(|| hook.switched_off.clone().map(Reason::SwitchedOff))
                .or_else(|| modes[hook.source].map(Reason::Mode));
        }
    }

    /// For each hook, whether its plugin's marketplace entry has other hooks for the same event.
    fn replaced_by_marketplace(&self) -> Vec<Option<Reason>> {
        let is_entry = |hook: &Hook| matches!(self.source(hook).kind, SourceKind::Marketplace(_));
        let key = |hook: &'_ Hook| (self.source(hook).plugin(), hook.event.map(|event| event.name));
        let entries: HashMap<_, _> = self
            .hooks
            .iter()
            .filter(|hook| is_entry(hook))
            .map(|it| (key(it), it.source))
            .collect();
        let replaced = |hook: &Hook| {
            let is_plugins_own =
                matches!(self.source(hook).kind, SourceKind::PluginHooks | SourceKind::Manifest);
            entries.get(&key(hook)).filter(|_| is_plugins_own).map(|&by| Reason::Replaced { by })
        };
        self.hooks.iter().map(replaced).collect()
    }
}
