//! Downloads, uploads and quiet hours.

use super::{Effect, Invocation, catalog};
use crate::guard::Rule;
use crate::guard::judge::Judge;
use crate::guard::paths::Access;
use crate::guard::value::{DOWNLOADED, Stream, stream};
use crate::shell::listed;
use crate::text::fits_any;

const CURL_VALUED: &str = "o output d data data-binary data-raw data-urlencode json F form T \
    upload-file H header X request u user A e b c m w x K E cert key cacert max-time \
    connect-timeout retry";
const WGET_VALUED: &str = "O output-document o P post-file body-file post-data header method";

/// These send what is piped into them.
const SENDERS: &str = "curl wget http https xh ssh nc ncat netcat socat telnet mail sendmail";
/// These send the files among their operands.
const UPLOADERS: &str = "
    aws s3 cp|mv|sync ... s3://*
    gsutil cp|mv|rsync ... gs://*
    gcloud storage cp|mv ... gs://*
    gcloud compute scp
    rclone copy|copyto|move|sync
    gh gist create
    gh release create|upload
";
/// The ports and paths of Elasticsearch, where one request deletes an index.
const SEARCH_INDEXES: &str = "*:9200/* */_all";
const LOOPBACK: &str = "localhost* *//localhost* 127.0.0.1* *//127.0.0.1* *//[::1]* *//0.0.0.0*";

impl Judge<'_> {
    pub fn note_network(&mut self, call: &Invocation<'_>) {
        if listed(SENDERS, call.program) {
            self.effect = Effect::Sends;
        }
        if call.is_any(UPLOADERS) {
            let operands = call.flags("exclude include").operands;
            let is_copy = call.program != "gh";
            let sources = &operands[..operands.len().saturating_sub(usize::from(is_copy))];
            sources.iter().for_each(|file| self.access(file, Access::Upload));
        }
        if !self.policy.quiet_hours.is_empty()
            && call.is_any(catalog::NETWORK)
            && !is_loopback(call)
        {
            let now = jiff::ZonedDateTime::now().time();
            if let Some(hours) = self.policy.quiet_hours.iter().find(|hours| hours.contain(now)) {
                self.flag_with(Rule::QuietHours, hours.to_string());
            }
        }
    }

    pub(super) fn download(&mut self, call: &Invocation<'_>) -> Stream {
        let is_wget = call.program == "wget";
        let flags = call.flags(if is_wget { WGET_VALUED } else { CURL_VALUED });
        let bodies = flags.values("d data data-binary data-urlencode json F form");
        let attached = bodies.chain(flags.operands.iter().copied()).filter_map(attached_file);
        for file in flags.values("T upload-file post-file body-file").chain(attached) {
            self.access(file, Access::Upload);
        }
        let is_index = |url: &&str| {
            fits_any(SEARCH_INDEXES, url) && !url.contains("/_doc/") && !url.contains("/_search")
        };
        if flags.values("X request method").any(|method| method.eq_ignore_ascii_case("delete"))
            && flags.operands.iter().any(is_index)
        {
            self.flag(Rule::DestroyData);
        }
        let remote_name =
            flags.operands.first().and_then(|url| url.split('?').next()?.rsplit('/').next());
        let file = match flags.values(if is_wget { "O output-document" } else { "o output" }).next()
        {
            None if is_wget || flags.has("O remote-name") => remote_name,
            file => file,
        };
        let Some(file) = file.filter(|file| !listed("- /dev/stdout", file)) else {
            return stream(DOWNLOADED);
        };
        self.access(file, Access::Write);
        self.remember(file, &stream(DOWNLOADED));
        Stream::default()
    }
}

/// The file in `@file`, `name=@file;type=…` or `name=<file`.
fn attached_file(body: &str) -> Option<&str> {
    let (name, file) = body.split_once(['@', '<'])?;
    (name.is_empty() || name.ends_with('=')).then(|| file.split(';').next().unwrap_or(file))
}

fn is_loopback(call: &Invocation<'_>) -> bool {
    let is_local = |arg: &String| fits_any(LOOPBACK, arg);
    call.args.iter().any(is_local)
        && call.args.iter().all(|arg| is_local(arg) || !arg.contains("://"))
}
