//! Which arguments of a program are files, and what it does to them.

use super::transfers::Transfer;
use super::{Flags, Invocation};
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::paths::{Access, Place};
use crate::shell::listed;
use crate::text::fits_any;

#[derive(Clone, Copy)]
enum Role {
    Read,
    Write,
    Delete,
    /// The first operand is a pattern or a program, unless one of these options gives it.
    Scan(&'static str),
    Transfer(Transfer),
    Archive,
    /// It writes to the value of this option.
    WriteTo(&'static str),
    KeyGenerator,
    Permissions,
    /// `if=` and `of=`.
    BlockCopy,
    /// `-in`.
    OpenSsl,
}

const READERS: &str = "cat tac nl less more most bat batcat strings xxd od hexdump hd base64 \
    base32 rev fold fmt pr column paste uniq comm join diff sdiff colordiff cmp zcat zless iconv \
    expand view";
const GREP_VALUED: &str = "e regexp f file A B C m max-count include exclude exclude-dir g glob \
    iglob t type T type-not context after-context before-context max-depth d M";

/// Programs, their options that take a value, and what their operands are. A program that is not
/// here may use a secret, as `ssh -i` does, but is not taken to show it.
const PROGRAMS: &[(&str, &str, Role)] = &[
    (READERS, "", Role::Read),
    ("head tail", "n c", Role::Read),
    ("cut", "d f c b", Role::Read),
    ("sort", "k t o", Role::Read),
    ("grep egrep fgrep zgrep rg ag ack", GREP_VALUED, Role::Scan("e regexp f file files")),
    ("sed gsed", "e expression f file", Role::Scan("e expression f file")),
    ("awk gawk mawk", "F v f i", Role::Scan("f")),
    ("jq yq gojq", "f from-file arg argjson indent o p", Role::Scan("f from-file")),
    ("perl ruby", "e E I M", Role::Scan("e E")),
    ("tee sponge vi vim nvim nano emacs ed ex dos2unix patch", "c", Role::Write),
    ("truncate", "s size r", Role::Write),
    ("rm unlink rimraf del-cli srm", "", Role::Delete),
    ("shred", "n iterations s size", Role::Delete),
    ("cp install ditto", "t target-directory m mode o g S", Role::Transfer(Transfer::Copy)),
    ("scp", "i P o F J l c S", Role::Transfer(Transfer::Copy)),
    (
        "rsync",
        "e rsh exclude include filter f exclude-from files-from",
        Role::Transfer(Transfer::Copy),
    ),
    ("mv trash trash-put", "t target-directory S", Role::Transfer(Transfer::Move)),
    ("ln", "t target-directory S", Role::Transfer(Transfer::Link)),
    ("tar bsdtar zip 7z gzip", "f file C directory exclude X", Role::Archive),
    ("unzip", "d", Role::WriteTo("d")),
    ("ssh-keygen", "f t b C N P", Role::KeyGenerator),
    ("chmod chown chgrp chattr setfacl", "", Role::Permissions),
    ("dd", "", Role::BlockCopy),
    ("openssl", "", Role::OpenSsl),
];

impl Judge<'_> {
    pub(super) fn file_operands(&mut self, call: &Invocation<'_>) {
        let Some((_, valued, role)) =
            PROGRAMS.iter().find(|(names, ..)| listed(names, call.program))
        else {
            return;
        };
        let flags = call.flags(valued);
        match role {
            Role::Read if super::filters::hides_values(call) => {}
            Role::Read => self.access_all(&flags.operands, Access::Read),
            Role::Write => self.access_all(&flags.operands, Access::Write),
            Role::Delete => {
                let recursive =
                    flags.has("r R recursive") || listed("rimraf del-cli", call.program);
                flags.operands.iter().for_each(|word| self.delete(word, recursive));
            }
            Role::Scan(given_by) => self.scan(call, &flags, given_by),
            Role::Transfer(transfer) => self.transfer(call, &flags, *transfer),
            Role::WriteTo(option) => {
                flags.values(option).for_each(|file| self.access(file, Access::Write))
            }
            Role::KeyGenerator => self.generate_key(&flags),
            Role::Archive => self.archive(call, &flags),
            Role::Permissions => self.permissions(call, &flags),
            Role::BlockCopy => self.block_copy(call),
            Role::OpenSsl => self.openssl(call),
        }
    }

    fn access_all(&mut self, words: &[&str], access: Access) {
        words.iter().for_each(|word| self.access(word, access));
    }

    fn scan(&mut self, call: &Invocation<'_>, flags: &Flags<'_>, given_by: &str) {
        // BSD sed takes an empty suffix after `-i`, and yq a verb before its expression.
        let is_filler =
            |word: &str| word.is_empty() || call.program == "yq" && listed("e eval", word);
        let operands: Vec<_> =
            flags.operands.iter().copied().filter(|word| !is_filler(word)).collect();
        let is_complete = flags.has(given_by) || call.program == "yq" && operands.len() == 1;
        let mut files = operands.get(usize::from(!is_complete)..).unwrap_or_default().to_vec();
        match call.program {
            "sed" | "gsed" | "yq" | "perl" | "ruby" | "awk" | "gawk"
                if flags.has("i in-place inplace") =>
            {
                return self.access_all(&files, Access::Write);
            }
            // Without a loop over their input, these hand their arguments to a script.
            "perl" | "ruby" if !flags.has("n p") => return,
            "jq" | "gojq" if matches!(operands[..], ["env" | "$ENV", ..]) => {
                self.flag(Rule::DumpEnvironment)
            }
            // The second value of `--arg name value` is no file.
            "jq" | "gojq" => {
                files = files.split_off(files.len().min(flags.values("arg argjson").count()))
            }
            _ => {}
        }
        if !super::filters::hides_values(call) {
            self.access_all(&files, Access::Read);
            for glob in flags.values("include g glob iglob").filter(|glob| !glob.starts_with('!')) {
                self.search_tool(".", Some(glob));
            }
        }
    }

    fn permissions(&mut self, call: &Invocation<'_>, flags: &Flags<'_>) {
        // In `chmod -x file` the mode looks like an option.
        let is_removal = call.program == "chmod" && flags.has("x w r");
        let mode = flags.operands.first().filter(|_| !is_removal).copied().unwrap_or_default();
        let is_harmless = call.program == "chmod" && fits_any("*+x 755 0755 775 700 0700", mode);
        for file in flags.operands.iter().skip(usize::from(!is_removal)) {
            let path = self.resolve(&self.absolute(file.trim_end_matches('*')));
            if flags.has("R recursive")
                && self.places.place(&path) == Place::System
                && !self.shell.elsewhere
            {
                self.flag_path(Rule::DamageSystem, &path);
            } else if !is_harmless && self.is_hook_config(&path) {
                self.flag_path(Rule::HookConfig, &path);
            }
        }
    }

    /// A new key is no loss unless it replaces one.
    fn generate_key(&mut self, flags: &Flags<'_>) {
        for file in flags.values("f").filter(|_| !flags.has("l y e R F L")) {
            if self.absolute(file).exists() {
                self.access(file, Access::Write);
            }
        }
    }

    fn block_copy(&mut self, call: &Invocation<'_>) {
        for (name, file) in call.args.iter().filter_map(|arg| arg.split_once('=')) {
            match name {
                "if" => self.access(file, Access::Read),
                "of" => self.access(file, Access::Write),
                _ => {}
            }
        }
    }

    fn openssl(&mut self, call: &Invocation<'_>) {
        let has = |words| call.args.iter().any(|arg| listed(words, arg));
        let prints_input = has("rsa pkey ec pkcs8 pkcs12 base64 enc")
            && !has("-pubout -pubin -nokeys")
            && (has("-text") || !has("-noout"));
        for pair in call.args.windows(2).filter(|pair| prints_input && pair[0] == "-in") {
            self.access(&pair[1], Access::Read);
        }
    }
}
