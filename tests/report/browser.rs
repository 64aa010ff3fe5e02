//! A tab in headless Chromium.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

use super::chromium;

/// It has a profile of its own, so that no test sees what another stored.
pub struct Browser {
    context: Value,
    session: Value,
    loads: usize,
}

impl Browser {
    /// Returns when the file has loaded.
    pub fn open(file: &Path) -> Self {
        let call = |method, params| chromium::call(&Value::Null, method, params);
        let context = call("Target.createBrowserContext", json!({}))["browserContextId"].take();
        let target =
            call("Target.createTarget", json!({"url": "about:blank", "browserContextId": context}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        let session = call("Target.attachToTarget", attach)["sessionId"].take();
        let mut browser = Self { context, session, loads: 0 };
        for domain in ["Page", "Network", "Runtime", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.resize(1280, 800);
        browser.go_to(file);
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        chromium::call(&self.session, method, params)
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    pub fn go_to(&mut self, file: &Path) {
        self.load("Page.navigate", json!({"url": format!("file://{}", file.display())}));
    }

    pub fn reload(&mut self) {
        self.load("Page.reload", json!({}));
    }

    fn load(&mut self, method: &str, params: Value) {
        let loaded = |it: &Self| chromium::events(&it.session, "Page.loadEventFired").len();
        self.eval("null");
        let before = loaded(self);
        self.call(method, params);
        self.loads += 1;
        wait_until(|| loaded(self) > before);
    }

    pub fn go_back(&mut self) {
        self.eval("new Promise(done => { addEventListener('popstate', done); history.back(); }).then(() => 0)");
    }

    /// The value of an expression, once the page has dealt with the events that were waiting.
    #[track_caller]
    pub fn eval(&mut self, expression: &str) -> Value {
        let later = format!("new Promise(requestAnimationFrame).then(() => {expression})");
        let params = json!({"expression": later, "returnByValue": true, "awaitPromise": true});
        let mut outcome = self.call("Runtime.evaluate", params);
        assert!(outcome["exceptionDetails"].is_null(), "{expression}: {outcome}");
        outcome["result"]["value"].take()
    }

    /// The text of each element that matches and can be seen.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        let seen = format!("{all}.filter(it => it.checkVisibility()).map(it => it.innerText)");
        serde_json::from_value(self.eval(&seen)).unwrap()
    }

    #[track_caller]
    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).into_iter().next().unwrap_or_else(|| panic!("no {selector} is seen"))
    }

    /// With the mouse, so that it fails if something else is in the way.
    pub fn click(&mut self, selector: &str) {
        let element = format!("document.querySelector({})", json!(selector));
        self.eval(&format!("{element}.scrollIntoView({{block: 'center', inline: 'center'}})"));
        let place = self.eval(&format!("{element}.getBoundingClientRect().toJSON()"));
        let middle =
            |from, size| place[from].as_f64().unwrap() + place[size].as_f64().unwrap() / 2.0;
        let (x, y) = (middle("x", "width"), middle("y", "height"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Presses each of the keys, which are named as in `Tab ArrowDown a Ctrl+s`.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (modifiers, key) = match key.split_once('+') {
                Some(("Ctrl", key)) => (2, key),
                Some(("Shift", key)) => (8, key),
                _ => (0, key),
            };
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                "Escape" => (27, ""),
                _ => (0, if key.chars().count() == 1 { key } else { "" }),
            };
            for (kind, text) in [("keyDown", text), ("keyUp", "")] {
                let event = json!({"type": kind, "key": key, "modifiers": modifiers, "windowsVirtualKeyCode": code, "text": text});
                self.call("Input.dispatchKeyEvent", event);
            }
            self.eval("null");
        }
    }

    /// Puts the text into the field that has the focus.
    pub fn paste(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    /// The name and text of the file that the action downloads.
    pub fn download(&mut self, action: impl FnOnce(&mut Self)) -> (String, String) {
        let folder = TempDir::new().unwrap();
        let setting = json!({"behavior": "allow", "browserContextId": self.context, "downloadPath": folder.path()});
        chromium::call(&Value::Null, "Browser.setDownloadBehavior", setting);
        let finished = |it: &Self| {
            let progress = chromium::events(&it.session, "Page.downloadProgress");
            progress.iter().filter(|event| event["state"] == "completed").count()
        };
        let before = finished(self);
        action(self);
        wait_until(|| finished(self) > before);
        let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap();
        (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
    }

    /// The text of each sheet, when the page is printed on A4. It needs pdftotext.
    pub fn print(&mut self) -> Vec<String> {
        let printed =
            self.call("Page.printToPDF", json!({"paperWidth": 8.27, "paperHeight": 11.69}));
        let pdf = NamedTempFile::new().unwrap();
        fs::write(&pdf, BASE64_STANDARD.decode(printed["data"].as_str().unwrap()).unwrap())
            .unwrap();
        let text = Command::new("pdftotext").arg("-layout").arg(pdf.path()).arg("-").output();
        let text = String::from_utf8(text.unwrap().stdout).unwrap();
        let words = |sheet: &str| sheet.split_whitespace().collect::<Vec<_>>().join(" ");
        text.split_terminator('\x0c').map(words).collect()
    }

    /// Asserts that each page asked for nothing but itself, and that nothing failed or was blocked.
    #[track_caller]
    pub fn assert_quiet(&mut self) {
        self.eval("null");
        let of = |method| chromium::events(&self.session, method);
        let requests = of("Network.requestWillBeSent");
        assert_eq!(requests.len(), self.loads, "{requests:?}");
        let errors = [of("Runtime.exceptionThrown"), of("Log.entryAdded")].concat();
        assert!(errors.is_empty(), "{errors:?}");
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let context = json!({"browserContextId": self.context});
            chromium::call(&Value::Null, "Target.disposeBrowserContext", context);
        }
    }
}

/// If it never comes true, Chromium's own end fails the test.
fn wait_until(mut is_done: impl FnMut() -> bool) {
    while !is_done() {
        sleep(Duration::from_millis(20));
    }
}
