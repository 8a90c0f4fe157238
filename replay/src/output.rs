//! The one way in which a file is written, so that nothing is lost.
//!
//! A path is first claimed, which fails if its file is protected or being written. The new file
//! then grows beside the old one, and takes its place in one step.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf, Prefix};

use same_file::Handle;
use tempfile::NamedTempFile;

/// A path that has been claimed. Nothing has been changed yet.
#[derive(Debug)]
pub struct Output(Target);

#[derive(Debug)]
enum Target {
    Stdout,
    /// A device, a pipe, or a descriptor that the shell has opened. It is added to, and never replaced.
    Stream(PathBuf),
    File {
        /// Not a link, which would itself be replaced.
        path: PathBuf,
        old: Option<Lock>,
    },
}

/// What is being written. If it is dropped, the old file stays as it was.
pub struct Draft(Sink);

enum Sink {
    Stream(Box<dyn Write + Send>),
    Beside { new: NamedTempFile<Lock>, path: PathBuf, old: Option<Lock> },
}

/// An open file that no other command can claim.
#[derive(Debug)]
struct Lock(File);

/// Standard output. A reader that has gone, as `head` does, has all that it wanted.
pub struct Stdout;

impl Output {
    /// Claims a path. `-` is standard output.
    pub fn claim(path: &Path) -> io::Result<Self> {
        if is_stdout(path) {
            return Ok(Self(Target::Stdout));
        }
        if is_windows_device(path) {
            return Ok(Self(Target::Stream(path.into())));
        }
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(old) if !old.is_file() || is_descriptor(path) => {
                return Ok(Self(Target::Stream(path.into())));
            }
            // A rename would replace it all the same, and so would the superuser.
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            Ok(_) => Some(Lock::of_path(path)?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let path = behind_links(path);
        if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is not the name of a file"));
        }
        // So that a missing folder is reported before the work, and not after it.
        folder_of(&path).metadata()?;
        Ok(Self(Target::File { path, old }))
    }

    /// Whether it is standard output, by any name.
    pub fn is_stdout(&self) -> bool {
        matches!(self.0, Target::Stdout)
    }

    /// Where the file that it replaces really is, if there is one with anything in it.
    pub(crate) fn replaced(&self) -> Option<&Path> {
        let Target::File { path, old: Some(Lock(old)) } = &self.0 else { return None };
        old.metadata().is_ok_and(|old| old.len() > 0).then_some(path)
    }

    /// Starts writing.
    pub fn begin(self) -> io::Result<Draft> {
        Ok(Draft(match self.0 {
            Target::Stdout => Sink::Stream(Box::new(Stdout)),
            Target::Stream(path) => {
                Sink::Stream(Box::new(File::options().append(true).open(path)?))
            }
            Target::File { path, old } => {
                // Made this way, it has the permissions that any new file would.
                let new = tempfile::Builder::new().make_in(folder_of(&path), |name| {
                    File::create_new(name).and_then(Lock::of_file)
                })?;
                if let Some(Lock(old)) = &old {
                    new.as_file().0.set_permissions(old.metadata()?.permissions())?;
                }
                Sink::Beside { new, path, old }
            }
        }))
    }

    /// Replaces it with some bytes, all at once.
    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        let mut draft = self.begin()?;
        draft.write_all(bytes)?;
        draft.finish()
    }
}

impl Draft {
    /// Puts the complete file in its place.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        if let Sink::Beside { new, .. } = &self.0 {
            new.as_file().0.sync_all()?;
        }
        self.publish(None).map(drop)
    }

    /// Puts it in its place as it is, and gives it back to be written on. Until that is dropped,
    /// no other command can claim it. The old file is moved to `backup`, if there is one.
    pub(crate) fn publish(self, backup: Option<&Path>) -> io::Result<Box<dyn Write + Send>> {
        let (new, path, old) = match self.0 {
            Sink::Stream(stream) => return Ok(stream),
            Sink::Beside { new, path, old } => (new, path, old),
        };
        backup.into_iter().try_for_each(|backup| fs::rename(&path, backup))?;
        // Windows replaces no file that is open.
        let old = old.map(|lock| cfg!(unix).then_some(lock));
        let replaces = old.is_some() && backup.is_none();
        match if replaces { new.persist(&path) } else { new.persist_noclobber(&path) } {
            Ok(lock) => Ok(Box::new(lock)),
            Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => Err(busy()),
            Err(failure) => {
                backup.into_iter().try_for_each(|backup| fs::rename(backup, &path))?;
                Err(failure.error)
            }
        }
    }

    fn sink(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Sink::Stream(stream) => stream,
            Sink::Beside { new, .. } => new.as_file_mut(),
        }
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sink().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink().flush()
    }
}

impl Lock {
    fn of_path(path: &Path) -> io::Result<Self> {
        let mut options = File::options();
        // There a lock would keep readers out too, but a file can be opened as its only writer.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_DELETE);
        let is_shared =
            |error: &io::Error| cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION);
        let file = options
            .write(true)
            .open(path)
            .map_err(|error| if is_shared(&error) { busy() } else { error });
        let lock = Self::of_file(file?)?;
        // Another command may have replaced the file between the opening and the locking.
        let is_in_place = Handle::from_file(lock.0.try_clone()?)? == Handle::from_path(path)?;
        if is_in_place { Ok(lock) } else { Err(busy()) }
    }

    /// A file system that has no locks is no reason not to write.
    fn of_file(file: File) -> io::Result<Self> {
        let is_taken = cfg!(unix) && matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        if is_taken { Err(busy()) } else { Ok(Self(file)) }
    }
}

#[cfg(windows)]
const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
const SHARING_VIOLATION: i32 = 32;

impl Drop for Lock {
    /// Closing would leave it to any child process that has yet to close its copy.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

impl Write for Lock {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_unread(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_unread(io::stdout().flush(), ())
    }
}

fn unless_unread<T>(result: io::Result<T>, done: T) -> io::Result<T> {
    result
        .or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(done) } else { Err(error) })
}

fn busy() -> io::Error {
    io::Error::new(ErrorKind::ResourceBusy, "another command is writing it")
}

/// Whether two paths are one file, by any link or spelling, or would be once it was made.
pub fn is_one_file(a: &Path, b: &Path) -> bool {
    match (a.is_file(), b.is_file()) {
        (true, true) => same_file::is_same_file(a, b).unwrap_or(false),
        _ if a.exists() || b.exists() => false,
        _ => {
            let [a, b] = [a, b].map(behind_links);
            let folders = [&a, &b].map(|path| folder_of(path).canonicalize().ok());
            a.file_name() == b.file_name() && folders[0].is_some() && folders[0] == folders[1]
        }
    }
}

/// Whether a path names something that this process was started with open, as `/dev/fd/3` does.
pub fn is_descriptor(path: &Path) -> bool {
    ["/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|known| path.starts_with(known))
}

/// Whether a path is `NUL` or the like, which has no metadata.
fn is_windows_device(path: &Path) -> bool {
    let whole = std::path::absolute(path).unwrap_or_default();
    let is_device =
        |part| matches!(part, Component::Prefix(it) if matches!(it.kind(), Prefix::DeviceNS(_)));
    whole.file_name().is_none() && whole.components().any(is_device)
}

/// Whether a path is a name of standard output, or the file that that is redirected to.
pub fn is_stdout(path: &Path) -> bool {
    // Only files are opened to be compared, as opening a pipe waits for its other end.
    let is_redirected_there = || {
        path.is_file()
            && matches!((Handle::from_path(path), Handle::stdout()), (Ok(a), Ok(b)) if a == b)
    };
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new).contains(&path)
        || is_redirected_there()
}

/// Where a file is or would be, also behind a link that leads to nothing yet.
fn behind_links(path: &Path) -> PathBuf {
    const MAX_LINKS: usize = 40;
    let links = std::iter::successors(Some(path.to_owned()), |link| {
        fs::read_link(link).ok().map(|target| link.with_file_name(target))
    });
    links.take(MAX_LINKS).last().unwrap_or_default()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
