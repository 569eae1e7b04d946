//! A notification on the user's own machine.

use std::process::{Command, Stdio};

use super::without_markup;
use crate::host::Host;
use crate::runtime::answer::Answer;

const APPLESCRIPT: &str =
    "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

/// Shows it once: through a terminal that has notifications, else the desktop, else a bell.
/// `title` and `message` hold no control characters.
pub fn show(host: &Host, title: &str, message: &str) -> Answer {
    let value = |name| host.var(name).and_then(|value| value.to_str()).unwrap_or_default();
    // The sequences' fields are parted by semicolons.
    let (heading, body) = (title.replace(';', ","), message.replace(';', ","));
    let common = format!("\x1b]777;notify;{heading};{body}\x07");
    Answer::Terminal(match (value("TERM_PROGRAM"), value("TERM")) {
        ("iTerm.app" | "WezTerm", _) => format!("\x1b]9;{heading}: {body}\x07"),
        (_, "xterm-kitty") => format!("\x1b]99;;{heading}: {body}\x07"),
        ("ghostty" | "WarpTerminal", _) | (_, "xterm-ghostty" | "foot") => common,
        _ if host.var("SSH_CONNECTION").is_none() && on_desktop(title, message) => {
            "\x07".to_owned()
        }
        _ => format!("{common}\x07"),
    })
}

/// Starts the desktop's notifier and does not wait for it. The text goes as arguments, never as code.
fn on_desktop(title: &str, message: &str) -> bool {
    let mut notifier;
    if cfg!(target_os = "macos") {
        notifier = Command::new("osascript");
        notifier.args(["-e", APPLESCRIPT, title, message]);
    } else {
        notifier = Command::new("notify-send");
        notifier.args(["--", title, &without_markup(message)]);
    }
    notifier.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().is_ok()
}
