//! A stand-in for the Messages API, which asks for a fixed list of tool calls.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Serves on loopback until dropped.
pub struct Api {
    address: SocketAddr,
    script: Arc<Mutex<Script>>,
}

struct Script {
    calls: std::vec::IntoIter<Value>,
    closing_text: String,
    requests: Vec<Value>,
}

impl Api {
    /// Asks for `calls` one by one, then answers every request with `closing_text`.
    pub fn start(calls: Vec<Value>, closing_text: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let (calls, closing_text) = (calls.into_iter(), closing_text.to_owned());
        let script = Arc::new(Mutex::new(Script { calls, closing_text, requests: Vec::new() }));
        let shared = Arc::downgrade(&script);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(script) = shared.upgrade() else { return };
                thread::spawn(move || serve(stream, &script).ok());
            }
        });
        Self { address, script }
    }

    /// What a client needs in its environment to use this API and nothing else.
    pub fn env(&self, sandbox: &Sandbox) -> [(&'static str, String); 4] {
        [
            ("ANTHROPIC_BASE_URL", format!("http://{}", self.address)),
            ("ANTHROPIC_API_KEY", "not-a-key".to_owned()),
            ("CLAUDE_CODE_TMPDIR", sandbox.path("tmp").display().to_string()),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1".to_owned()),
        ]
    }

    /// The bodies of the requests so far.
    pub fn requests(&self) -> Vec<Value> {
        self.script.lock().unwrap().requests.clone()
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        // Lets go of the script, then wakes the listener to notice.
        let (calls, closing_text, requests) = Default::default();
        self.script = Arc::new(Mutex::new(Script { calls, closing_text, requests }));
        TcpStream::connect(self.address).ok();
    }
}

fn serve(mut stream: TcpStream, script: &Mutex<Script>) -> io::Result<()> {
    let mut reader = BufReader::new(&stream);
    let mut length = 0;
    for line in reader.by_ref().lines() {
        let line = line?.to_lowercase();
        if line.is_empty() {
            break;
        }
        length = line.strip_prefix("content-length: ").map_or(length, |it| it.parse().unwrap());
    }
    let request: Value = serde_json::from_reader(reader.take(length))?;
    let events = script.lock().unwrap().answer(request);
    write!(
        stream,
        "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n"
    )?;
    events.iter().try_for_each(|event| {
        write!(stream, "event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap())
    })
}

impl Script {
    fn answer(&mut self, request: Value) -> [Value; 6] {
        let turn = self.requests.len();
        let offers_tools = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
        let (block, delta, stop) = match offers_tools.then(|| self.calls.next()).flatten() {
            Some(call) => (
                json!({"type": "tool_use", "id": format!("toolu_{turn}"), "name": call["tool"], "input": {}}),
                json!({"type": "input_json_delta", "partial_json": call["input"].to_string()}),
                "tool_use",
            ),
            None => (
                json!({"type": "text", "text": ""}),
                json!({"type": "text_delta", "text": self.closing_text}),
                "end_turn",
            ),
        };
        let usage = json!({"input_tokens": 1, "output_tokens": 1});
        let message = json!({
            "id": format!("msg_{turn}"), "type": "message", "role": "assistant",
            "model": request["model"], "content": [], "usage": usage,
        });
        self.requests.push(request);
        [
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": block}),
            json!({"type": "content_block_delta", "index": 0, "delta": delta}),
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}),
            json!({"type": "message_stop"}),
        ]
    }
}
