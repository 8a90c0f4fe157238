//! A folder of its own for each test, and the program running in it.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const PROGRAM: &str = env!("CARGO_BIN_EXE_tintype");

/// A floor, a crate ahead, and a camera in hand.
pub(crate) const YARD: &str = r##"
player = { holds = "instant" }
camera = [{ name = "instant" }]
object = [
  { name = "floor", box = [40, 1, 40], position = [0, -0.5, 0] },
  { name = "crate", box = [1, 1, 1], position = [0, 1.5, -6], color = "#d02010", body = "dynamic" },
]
"##;

pub(crate) struct Workshop {
    folder: TempDir,
    program: PathBuf,
}

/// How a command ended.
#[derive(Debug)]
pub(crate) struct Ended {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Workshop {
    pub(crate) fn new() -> Self {
        Self::of(PROGRAM.into())
    }

    /// With another program than the standard one.
    pub(crate) fn of(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program }
    }

    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Any program, in this folder, with no display and with its user's data kept here.
    pub(crate) fn tool(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path());
        command
            .env("XDG_CONFIG_HOME", self.path("config"))
            .env("XDG_DATA_HOME", self.path("data"))
            .env("XDG_CACHE_HOME", self.path("cache"));
        // Compiling the shaders again would take longer than most tests do.
        command.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "NO_COLOR", "TMUX"] {
            command.env_remove(name);
        }
        // Only a sound server that a test has started here is ever heard.
        command.env("PULSE_SERVER", format!("unix:{}", self.path("sound").display()));
        command
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.tool(&self.program);
        // As in a shell, what is in single quotes is one word.
        let words = arguments.split('\'').zip([false, true].into_iter().cycle());
        command.args(words.flat_map(|(text, quoted)| {
            if quoted { vec![text] } else { text.split_whitespace().collect() }
        }));
        command
    }

    /// A command that finds no graphics driver.
    pub(crate) fn without_gpu(&self, arguments: &str) -> Ended {
        self.command(arguments).env("WGPU_BACKEND", "metal").output().unwrap().into()
    }

    /// Runs a command that must end with this status.
    #[track_caller]
    pub(crate) fn ends(&self, status: i32, arguments: &str) -> Ended {
        let ended = Ended::from(self.command(arguments).output().unwrap());
        assert_eq!(ended.status, Some(status), "tintype {arguments}\n{}{}", ended.out, ended.err);
        assert!(!ended.err.contains("panicked"), "tintype {arguments}\n{}", ended.err);
        ended
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        self.ends(0, &format!("{arguments} --json")).json()
    }

    /// Runs a line of shell, in which `tintype` is the program.
    pub(crate) fn shell(&self, line: &str) -> Ended {
        let line = line.replace("tintype", &format!("'{PROGRAM}'"));
        self.tool("sh").args(["-ec", &line]).output().unwrap().into()
    }

    /// The names in one of its folders, in order.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.path(folder).read_dir().unwrap().flatten();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// Runs a script on `level.toml`, and records it as `NAME.ttr`.
    #[track_caller]
    pub(crate) fn record(&self, name: &str, script: &str) {
        self.write(&format!("{name}.script"), script);
        self.ends(0, &format!("run level.toml --script {name}.script -o {name}.ttr"));
    }
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Ended {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    /// Standard error must have each of these in it.
    #[track_caller]
    pub(crate) fn tells(&self, parts: &[&str]) {
        for part in parts {
            assert!(self.err.contains(part), "no {part:?} in:\n{}", self.err);
        }
    }
}

/// The row of a dump's table that has this name.
#[track_caller]
pub(crate) fn named<'a>(dump: &'a Value, table: &str, name: &str) -> &'a Value {
    let found = dump["tables"][table].as_array().unwrap().iter().find(|row| row["name"] == name);
    found.unwrap_or_else(|| panic!("`{table}` has no `{name}`"))
}

/// A process that ends with its test.
pub(crate) struct Running(pub Child);

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let child = command.spawn();
        Self(child.unwrap_or_else(|error| panic!("{command:?}: {error}; scripts/test installs it")))
    }

    pub(crate) fn status(&mut self) -> Option<i32> {
        eventually("the program's end", || self.0.try_wait().unwrap()).code()
    }

    pub(crate) fn terminate(&self) {
        Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

/// Waits for something, for far longer than it should ever take.
#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// A folder of test data that is not part of the project. A test that calls this is marked to be
/// ignored where the build has not found it.
#[track_caller]
pub(crate) fn shared(folder: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(folder);
    path.canonicalize().unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
