//! Has Blender export a `.blend` file as glTF.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tintype_services::{Disk, Files};

const SCRIPT: &str = include_str!("export.py");
const PATIENCE: Duration = Duration::from_secs(300);

/// `$BLENDER`, or where its installers put it, or else the one on the path.
fn program() -> PathBuf {
    let versions = Path::new(r"C:\Program Files\Blender Foundation")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let on_windows = versions.map(|folder| folder.path().join("blender.exe")).max();
    let on_macos = PathBuf::from("/Applications/Blender.app/Contents/MacOS/Blender");
    let installed =
        on_windows.into_iter().chain([on_macos]).find(|path| path.is_absolute() && path.is_file());
    std::env::var_os("BLENDER").map(PathBuf::from).or(installed).unwrap_or_else(|| "blender".into())
}

/// The file's own scripts and the user's add-ons are not run.
pub(crate) fn export(blend: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
    if !blend.is_file() {
        // This says best what is there instead.
        return Disk.read(blend, limit_bytes);
    }
    let (folder, mut log, program) = (tempfile::tempdir()?, tempfile::tempfile()?, program());
    let glb = folder.path().join("scene.glb");
    let mut command = Command::new(&program);
    command
        .args(["--background", "--factory-startup", "--disable-autoexec"])
        .arg(std::path::absolute(blend)?);
    command.args(["--python-exit-code", "1", "--python-expr", SCRIPT, "--"]).arg(&glb);
    let started =
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?).spawn();
    let mut blender = started.map_err(|error| {
        io::Error::other(format!(
            "it needs Blender, but `{}` cannot be run ({error}); install it, set BLENDER to its path, or export the scene as .glb",
            program.display()
        ))
    })?;
    let start = Instant::now();
    while blender.try_wait()?.is_none() {
        if start.elapsed() > PATIENCE {
            blender.kill().and_then(|()| blender.wait())?;
            return Err(io::Error::other(format!(
                "Blender did not export it within {} s",
                PATIENCE.as_secs()
            )));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let status = blender.wait()?;
    if status.success() && glb.is_file() {
        return Disk.read(&glb, limit_bytes);
    }
    let mut said = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut said))?;
    let said = String::from_utf8_lossy(&said);
    let cause =
        said.lines().rfind(|line| line.contains("Error") && !line.contains("script failed"));
    let silent = format!(
        "`{}` ended with {status}; is it older than the Blender that saved the file?",
        program.display()
    );
    Err(io::Error::other(format!(
        "Blender could not export it: {}",
        cause.unwrap_or(&silent).trim()
    )))
}
