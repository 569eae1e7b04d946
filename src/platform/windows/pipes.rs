//! A program's three pipes, with a thread each: Windows cannot wait on several.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

/// Which of the two outputs, and what came from it.
type Piece = (usize, Vec<u8>);

pub struct Pipes(Option<Receiver<Piece>>);

impl Pipes {
    pub fn of(child: &mut Child, input: &[u8]) -> Self {
        if let Some(mut stdin) = child.stdin.take() {
            let input = input.to_vec();
            // A program is free not to read its input.
            thread::spawn(move || stdin.write_all(&input).ok());
        }
        let (sender, pieces) = mpsc::sync_channel(16);
        forward(child.stdout.take(), 0, sender.clone());
        forward(child.stderr.take(), 1, sender);
        Self(Some(pieces))
    }

    pub fn are_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn serve(&mut self, patience: Duration, printed: [&mut Vec<u8>; 2]) {
        match self.0.as_ref().map(|pieces| pieces.recv_timeout(patience)) {
            Some(Ok((output, bytes))) => printed[output].extend(bytes),
            Some(Err(RecvTimeoutError::Timeout)) => {}
            _ => self.0 = None,
        }
    }
}

fn forward(pipe: Option<impl Read + Send + 'static>, output: usize, sender: SyncSender<Piece>) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send((output, buffer[..length].to_vec())).is_ok()
        {}
    });
}
