//! One headless Chromium for all tests, driven by its DevTools protocol over a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

/// Chromium takes commands on descriptor 3 and answers on 4. It ends when the tests close that pipe,
/// or by itself if one hangs.
const START: &str = r#"exec 3<&0 4>&1 </dev/null >/dev/null 2>&1
    profile=$(mktemp -d) && timeout 900 chromium --user-data-dir="$profile" "$@"; rm -rf "$profile""#;
const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

static CHROMIUM: LazyLock<Mutex<Chromium>> = LazyLock::new(|| Mutex::new(Chromium::start()));

struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    calls: u64,
    events: Vec<Value>,
}

impl Chromium {
    fn start() -> Self {
        let mut process = Command::new("sh")
            .args(["-c", START, "sh"])
            .args(FLAGS)
            // It refuses to start as root otherwise.
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers, calls: 0, events: Vec::new() }
    }
}

/// One test's failure is not to fail the others.
fn shared() -> MutexGuard<'static, Chromium> {
    CHROMIUM.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Calls a tab by its session, or with null the browser itself.
pub fn call(session: &Value, method: &str, params: Value) -> Value {
    let mut chromium = shared();
    chromium.calls += 1;
    let mut call = json!({"id": chromium.calls, "method": method, "params": params});
    if !session.is_null() {
        call["sessionId"] = session.clone();
    }
    write!(chromium.process.stdin.as_ref().unwrap(), "{call}\0").unwrap();
    loop {
        let mut message = Vec::new();
        chromium.answers.read_until(0, &mut message).unwrap();
        assert_eq!(message.pop(), Some(0), "chromium is missing, or has ended");
        let mut message: Value = serde_json::from_slice(&message).unwrap();
        if message["id"] == chromium.calls {
            assert!(message["error"].is_null(), "{method}: {message}");
            return message["result"].take();
        }
        chromium.events.push(message);
    }
}

/// The parameters of each such event that a tab has had so far.
pub fn events(session: &Value, method: &str) -> Vec<Value> {
    // Events are read only while an answer is awaited.
    call(&Value::Null, "Browser.getVersion", json!({}));
    let is_wanted = |event: &&Value| event["sessionId"] == *session && event["method"] == method;
    shared().events.iter().filter(is_wanted).map(|event| event["params"].clone()).collect()
}
