//! One long-lived client, asked again and again what it makes of the project's settings.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::harness::{Api, client};
use crate::support::Sandbox;

pub struct Judge {
    client: Child,
    answers: Lines<BufReader<ChildStdout>>,
    sandbox: Sandbox,
    _api: Api,
}

impl Judge {
    pub fn start() -> Self {
        let (sandbox, api) = (Sandbox::new(), Api::start(Vec::new(), "done"));
        let mut command = client(&sandbox);
        command.args([
            "-p",
            "--verbose",
            "--input-format=stream-json",
            "--output-format=stream-json",
        ]);
        command.envs(api.env(&sandbox)).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut client = command.stderr(Stdio::null()).spawn().unwrap();
        let answers = BufReader::new(client.stdout.take().unwrap()).lines();
        Self { client, answers, sandbox, _api: api }
    }

    /// The dotted paths for which the client rejects these settings.
    pub fn objections(&mut self, settings: &Value) -> Vec<String> {
        self.sandbox.write_json("project/.claude/settings.json", settings);
        // Any change of the flag settings makes the client read its files again.
        self.ask(json!({"subtype": "apply_flag_settings", "settings": {}}));
        let answer = self.ask(json!({"subtype": "get_settings"}));
        let errors = answer["errors"].as_array().into_iter().flatten();
        errors.map(|error| error["path"].as_str().unwrap().to_owned()).collect()
    }

    fn ask(&mut self, request: Value) -> Value {
        let request = json!({"type": "control_request", "request_id": "1", "request": request});
        writeln!(self.client.stdin.as_mut().unwrap(), "{request}").unwrap();
        let parse =
            |line: std::io::Result<String>| serde_json::from_str::<Value>(&line.unwrap()).unwrap();
        let answer = self.answers.by_ref().map(parse).find(|it| it["type"] == "control_response");
        answer.expect("the client exited")["response"]["response"].take()
    }
}

impl Drop for Judge {
    fn drop(&mut self) {
        self.client.kill().and_then(|()| self.client.wait()).ok();
    }
}
