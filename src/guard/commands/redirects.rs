//! The files that a command's redirects read and write.

use crate::guard::judge::Judge;
use crate::guard::paths::Access;
use crate::guard::value::{MAYBE_EMPTY, Stream, stream};
use crate::shell::{self, Redirect};

impl Judge<'_> {
    /// Judges the files that are read, and returns what standard input becomes.
    pub(super) fn redirected_input(&mut self, redirects: &[Redirect]) -> Option<Stream> {
        let mut input = None;
        for redirect in redirects {
            if redirect.is_text() {
                input = Some(stream(self.expand_text(&redirect.target)));
            } else if redirect.operator == "<" {
                let file = self.expand_text(&redirect.target);
                self.access(&file, Access::Read);
                input = Some(self.contents(&file));
            }
        }
        input
    }

    /// Judges the files that are written, and returns those that take standard output.
    pub(super) fn output_files(&mut self, redirects: &[Redirect]) -> Vec<String> {
        let mut files = Vec::new();
        for redirect in redirects.iter().filter(|redirect| redirect.writes()) {
            let file = self.expand_text(&redirect.target);
            self.access(&file, Access::Write);
            if !redirect.operator.ends_with(">>") {
                self.truncate(&file);
            }
            if redirect.fd.unwrap_or(1) == 1
                && !shell::listed("/dev/stdout /dev/stderr /dev/tty", &file)
            {
                files.push(file);
            }
        }
        files
    }

    /// Notes what `file` now holds, should a later command run it.
    pub fn remember(&mut self, file: &str, contents: &Stream) {
        let path = self.absolute(file).components().collect();
        let earlier = self.written.remove(&path).filter(|_| file != "/dev/null");
        let all = self.joined(earlier.into_iter().chain([contents.clone()]).collect());
        self.written.insert(path, all);
    }

    /// What `file` holds, as far as the call itself has written it.
    pub fn contents(&self, file: &str) -> Stream {
        self.written.get(&self.absolute(file)).cloned().unwrap_or_else(|| stream(MAYBE_EMPTY))
    }
}
