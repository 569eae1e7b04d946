//! A Slack-compatible endpoint on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use serde_json::Value;

/// It answers a post only when a test asks for it.
pub struct Webhook(TcpListener);

impl Webhook {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn url(&self) -> String {
        format!("http://{}/hook", self.0.local_addr().unwrap())
    }

    pub fn is_idle(&self) -> bool {
        self.0.accept().is_err()
    }

    pub fn connection(&self) -> TcpStream {
        let deadline = Instant::now() + Duration::from_secs(20);
        while Instant::now() < deadline {
            if let Ok((connection, _)) = self.0.accept() {
                connection.set_nonblocking(false).unwrap();
                return connection;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("nothing was posted");
    }

    /// The `text` of the next post.
    pub fn text(&self) -> String {
        let mut request = BufReader::new(self.connection());
        let headers =
            request.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let lengths =
            headers.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let length = lengths.last().unwrap();
        let body: Value = serde_json::from_reader(request.by_ref().take(length)).unwrap();
        request.get_mut().write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n").unwrap();
        body["text"].as_str().unwrap().to_owned()
    }
}
