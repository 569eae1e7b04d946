//! The prompts, answered on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::process::Child;
use std::ptr::null_mut;

use crate::support::settings::{LOCAL, PROJECT, lived_in};
use crate::support::{HOOKMAN, Sandbox};

const DOWN: &str = "j";
const ENTER: &str = "\r";
const PATIENCE_MS: i32 = 30_000;

struct Terminal {
    screen: File,
    child: Child,
    unread: String,
}

impl Terminal {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let (mut screen, mut line) = (0, 0);
        let mut size = libc::winsize { ws_row: 40, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers outlive the call, and each new descriptor gets one owner.
        let (screen, line) = unsafe {
            assert_eq!(
                libc::openpty(&mut screen, &mut line, null_mut(), null_mut(), &raw mut size),
                0
            );
            (File::from_raw_fd(screen), File::from_raw_fd(line))
        };
        let end = || line.try_clone().unwrap();
        let mut command = sandbox.command(HOOKMAN);
        command.args(args).env("NO_COLOR", "1").env("TERM", "xterm");
        let child = command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap();
        Self { screen, child, unread: String::new() }
    }

    #[track_caller]
    fn expect(&mut self, words: &str) -> &mut Self {
        while !self.unread.contains(words) {
            let mut ready =
                libc::pollfd { fd: self.screen.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: `ready` is one valid `pollfd`.
            let has_more = unsafe { libc::poll(&mut ready, 1, PATIENCE_MS) } == 1;
            let mut buffer = [0; 4096];
            let length = if has_more { self.screen.read(&mut buffer).unwrap_or(0) } else { 0 };
            assert!(length > 0, "no `{words}` in:\n{}", self.unread);
            self.unread += &String::from_utf8_lossy(&buffer[..length]);
        }
        self.unread = self.unread.split_once(words).unwrap().1.to_owned();
        self
    }

    fn press(&mut self, keys: &[&str]) -> &mut Self {
        self.screen.write_all(keys.concat().as_bytes()).unwrap();
        self
    }

    fn exit_code(&mut self) -> Option<i32> {
        self.child.wait().unwrap().code()
    }
}

#[test]
fn init_asks_which_templates_and_for_whom() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["init"]);
    terminal.expect("Which hooks do you want?").expect("commit-review").press(&[DOWN, " ", ENTER]);
    terminal.expect("Share which?").expect("stop-summary").press(&[DOWN, " ", ENTER]);
    terminal
        .expect("Apply these changes?")
        .press(&["yes", ENTER])
        .expect("3 scripts start")
        .expect("do nothing.");
    assert_eq!(terminal.exit_code(), Some(0));
    assert!(
        sandbox.read(LOCAL).contains("logger.sh") && sandbox.read(PROJECT).contains("guard.sh")
    );
    assert!(!sandbox.read(PROJECT).contains("formatter.sh"));

    let mut again = Terminal::start(&sandbox, &["init"]);
    again.expect("commit-review").press(&[ENTER]).expect("Share which").press(&[ENTER]);
    assert_eq!(again.expect("nothing to change").expect("do nothing.").exit_code(), Some(0));
}

#[test]
fn no_means_no() {
    let sandbox = Sandbox::new();
    let before = sandbox.disk();
    let mut terminal = Terminal::start(&sandbox, &["add", "logger"]);
    terminal.expect("Apply these changes?").press(&["n", ENTER]).expect("nothing was written");
    assert_eq!((terminal.exit_code(), sandbox.disk()), (Some(2), before));
}

#[test]
fn a_file_that_changes_during_the_question_is_not_overwritten() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, &["add", "logger"]);
    terminal.expect("Apply these changes?");
    sandbox.write(PROJECT, "{\"model\": \"opus\"}");
    let edited = sandbox.files();
    terminal.press(&["yes", ENTER]).expect("changed");
    assert_eq!((terminal.exit_code(), sandbox.files()), (Some(2), edited));
}

#[test]
fn a_hook_can_be_picked_from_a_list() {
    let sandbox = Sandbox::new();
    sandbox.write_json(PROJECT, &lived_in());
    let mut terminal = Terminal::start(&sandbox, &["disable"]);
    terminal
        .expect("mark e")
        .press(&[DOWN, " ", ENTER])
        .expect("Apply these changes?")
        .press(&["yes", ENTER]);
    assert_eq!(terminal.expect("done").exit_code(), Some(0));
    assert_eq!(sandbox.hook("mark b")["runs"], false);
}

#[test]
fn init_removes_what_is_unticked_and_moves_what_is_unshared() {
    let sandbox = Sandbox::new();
    sandbox.agree("init").exits(0);
    let mut terminal = Terminal::start(&sandbox, &["init"]);
    terminal
        .expect("commit-review")
        .press(&[DOWN, " ", ENTER])
        .expect("Share which?")
        .press(&[" ", ENTER]);
    terminal.expect("Apply these changes?").press(&["yes", ENTER]).expect("do nothing.");
    assert_eq!(terminal.exit_code(), Some(0));
    assert_eq!(sandbox.hook("guard")["scope"], "local");
    assert!(
        !sandbox.read(PROJECT).contains("guard") && !sandbox.read(PROJECT).contains("formatter")
    );
}

#[test]
fn a_hook_started_by_hand_does_not_wait_for_input() {
    Terminal::start(&Sandbox::new(), &["run", "formatter"]).expect("`hookman test` makes one up");
}
