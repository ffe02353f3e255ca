//! Opens a report in headless Chromium, and works it as a user does, over the DevTools pipe.

use std::io::{self, BufRead, BufReader, Cursor, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

pub const HOSTILE: &str = "</script><script>document.title='run'</script><img src=x><!--\"&amp;";

const SETTING: &str = "STYK_TEST_BROWSER";
const NAMES: &[&str] = &["chromium", "chromium-browser", "google-chrome"];

const FLAGS: &str = "--headless --remote-debugging-pipe --no-first-run --disable-quic \
    --disable-background-networking --disable-component-update --disable-sync --disable-gpu \
    --enable-unsafe-swiftshader";

/// Only a browser that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(180);

const SETTLED: &str = "new Promise((done) => {
    const look = () => document.querySelector('#view')?.ariaBusy === 'false' ? done() : setTimeout(look, 20);
    setTimeout(look, 50);
})";

pub struct Browser {
    child: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    _profile: tempfile::TempDir,
}

/// The pixels of the 3D view.
pub struct Picture(Vec<[u8; 3]>);

impl Picture {
    pub fn share(&self, counts: impl Fn([i32; 3]) -> bool) -> f64 {
        self.0.iter().filter(|pixel| counts(pixel.map(i32::from))).count() as f64 / self.0.len() as f64
    }

    /// The share of pixels that clearly differ.
    pub fn change_from(&self, other: &Self) -> f64 {
        let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|at| a[at].abs_diff(b[at]) > 16);
        self.0.iter().zip(&other.0).filter(differs).count() as f64 / self.0.len() as f64
    }
}

pub fn is_orange([r, g, b]: [i32; 3]) -> bool {
    r > b + 50 && g > b + 25
}

pub fn is_drawn(pixel: [i32; 3]) -> bool {
    pixel[0] < 225
}

fn find_browser() -> Option<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let mut files = NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    std::env::var_os(SETTING).map(PathBuf::from).or_else(|| files.find(|file| file.is_file()))
}

impl Browser {
    /// `None`, after a notice that the test runner does not hide, if no browser is found or named.
    pub fn open(page: &Path, flags: &[&str]) -> Option<Self> {
        let Some(program) = find_browser() else {
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let _ = writeln!(io::stderr(), "SKIPPED {test}: put Chromium on PATH, or name it in {SETTING}");
            return None;
        };
        let mut browser = Self::start(&program, flags);
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached =
            browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        for domain in ["Runtime", "Network", "Log"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(900, 600);
        browser.visit(page);
        Some(browser)
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn visit(&mut self, page: &Path) {
        self.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        self.evaluate(SETTLED);
    }

    fn start(program: &Path, flags: &[&str]) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // The protocol runs on descriptors 3 and 4, which the shell can arrange.
        let mut child = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"])
            .arg(program)
            .args(FLAGS.split_whitespace().chain(flags.iter().copied()))
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.split(0).try_for_each(|text| sender.send(serde_json::from_slice(&text.ok()?).ok()?).ok())
        });
        Self { child, messages, session: None, calls: 0, _profile: profile }
    }

    /// Fails the test if meanwhile the page throws, breaks its policy or asks for anything but itself.
    fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            call["sessionId"] = session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{call}\0").expect("the browser did not start");
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).expect("the browser does not answer");
            let details = &message["params"];
            let is_fault = match message["method"].as_str() {
                Some("Runtime.exceptionThrown") => true,
                Some("Log.entryAdded") => details["entry"]["level"] == "error",
                Some("Network.requestWillBeSent") => {
                    let url = details["request"]["url"].as_str().unwrap();
                    !url.starts_with("data:") && details["documentURL"] != url
                }
                _ => message.get("error").or(message["result"].get("exceptionDetails")).is_some(),
            };
            assert!(!is_fault, "{message}");
            if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        self.call("Runtime.evaluate", parameters)["result"]["value"].take()
    }

    /// The text of each element that fits.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!("[...document.querySelectorAll({selector:?})].map((it) => it.textContent)");
        serde_json::from_value(self.evaluate(&script)).unwrap()
    }

    pub fn text(&mut self, selector: &str) -> String {
        self.texts(selector).concat()
    }

    pub fn box_of(&mut self, selector: &str) -> [f64; 4] {
        let found =
            self.evaluate(&format!("document.querySelector({selector:?}).getBoundingClientRect().toJSON()"));
        ["x", "y", "width", "height"].map(|key| found[key].as_f64().unwrap())
    }

    /// Presses a button in the middle of an element, and lets go so many pixels to the right.
    pub fn drag(&mut self, selector: &str, button: &str, pixels: f64) {
        let [left, top, width, height] = self.box_of(selector);
        for (kind, offset) in [("mousePressed", 0.0), ("mouseMoved", pixels), ("mouseReleased", pixels)] {
            let (x, y) = (left + width / 2.0 + offset, top + height / 2.0);
            let event = json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn click(&mut self, selector: &str) {
        self.drag(selector, "left", 0.0);
    }

    pub fn scroll(&mut self, selector: &str, pixels: f64) {
        let [x, y, width, height] = self.box_of(selector);
        let (x, y) = (x + width / 2.0, y + height / 2.0);
        let event = json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": pixels});
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn press(&mut self, key: &str) {
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key}));
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    /// Gives a box or a menu this value.
    pub fn set(&mut self, selector: &str, value: &str) {
        self.evaluate(&format!(
            "{{ const it = document.querySelector({selector:?}); it.value = {};
            for (const kind of ['input', 'change']) it.dispatchEvent(new Event(kind)); }}",
            json!(value)
        ));
    }

    /// The canvas alone, once it has come to rest.
    pub fn picture(&mut self) -> Picture {
        let show = |it| {
            format!(
                "for (const it of document.querySelectorAll('#view > :not(canvas)')) it.style.opacity = {it}"
            )
        };
        self.evaluate(SETTLED);
        self.evaluate(&show(0));
        let [x, y, width, height] = self.box_of("#view");
        let clip =
            json!({"x": x + 4.0, "y": y + 4.0, "width": width - 8.0, "height": height - 8.0, "scale": 1});
        let shot = self.call("Page.captureScreenshot", json!({"clip": clip, "optimizeForSpeed": true}));
        self.evaluate(&show(1));
        let file = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let samples = reader.next_frame(&mut bytes).unwrap().color_type.samples();
        Picture(bytes.chunks(samples).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect())
    }
}

impl Drop for Browser {
    /// The browser ends, with all its processes, when its pipe closes.
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = (self.child.kill(), self.child.wait());
    }
}
