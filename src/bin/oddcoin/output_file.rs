//! A file that a command writes: whole or not at all, and gzipped if its name ends in `.gz`.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;
use same_file::Handle;

use crate::exit::Failure;
use crate::source::is_gzipped;

/// Links that lead to each other may go round in a circle.
const MOST_LINKS: usize = 40;

pub struct OutputFile {
    /// As the user gave it.
    name: PathBuf,
    target: Target,
}

enum Target {
    /// With links followed, so that they stay links.
    Replaced(PathBuf),
    /// What is open already as standard output or error must stay the same file.
    Stdout,
    Stderr,
    /// A device or a pipe.
    Opened,
}

impl OutputFile {
    /// Makes sure, before any work is done, that the file can be written and is not the `input`.
    pub fn new(name: &Path, input: Option<&Path>) -> Result<Self, Failure> {
        let old = fs::metadata(name).ok();
        let handle =
            old.as_ref().filter(|it| it.is_file()).and_then(|_| Handle::from_path(name).ok());
        let is = |other: io::Result<Handle>| handle.is_some() && other.ok() == handle;
        let target = match &old {
            _ if is(Handle::stdout()) => Target::Stdout,
            _ if is(Handle::stderr()) => Target::Stderr,
            Some(old) if !old.is_file() => Target::Opened,
            _ => Target::Replaced(resolved(name)),
        };
        let file = Self { name: name.to_owned(), target };
        let is_input = |input: &Path| match input == Path::new("-") {
            true => is(Handle::stdin()),
            false => input.is_file() && is(Handle::from_path(input)),
        };
        match (old, &file.target) {
            _ if input.is_some_and(is_input) => Err(file.failure("it is the puzzle's own file")),
            (_, Target::Replaced(path)) if path.is_symlink() => {
                Err(file.failure("its links go round in a circle"))
            }
            (Some(old), _) if old.is_dir() => {
                Err(file.failure("it is a folder, and not a plain file"))
            }
            (Some(old), _) if old.permissions().readonly() => Err(file.failure("it is read-only")),
            (_, Target::Replaced(path)) => {
                match AtomicWriteFile::open(path).map_err(|error| error.kind()) {
                    Ok(_) => Ok(file),
                    Err(io::ErrorKind::NotFound) => Err(file.failure("its folder does not exist")),
                    Err(cause) => Err(file.failure(cause)),
                }
            }
            _ => Ok(file),
        }
    }

    /// The plain file that writing makes, or takes the place of.
    pub fn replaced(&self) -> Option<&Path> {
        if let Target::Replaced(path) = &self.target { Some(path) } else { None }
    }

    pub fn write(
        &self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let fill = |out: &mut dyn Write| {
            if is_gzipped(&self.name) {
                let mut out =
                    BufWriter::with_capacity(1 << 16, GzEncoder::new(out, Compression::fast()));
                write(&mut out)?;
                return out.into_inner()?.finish()?.flush();
            }
            let mut out = BufWriter::with_capacity(1 << 16, out);
            write(&mut out).and_then(|()| out.flush())
        };
        let written = match &self.target {
            Target::Stdout => fill(&mut io::stdout()),
            Target::Stderr => fill(&mut io::stderr()),
            Target::Opened => {
                File::options().append(true).open(&self.name).and_then(|mut it| fill(&mut it))
            }
            Target::Replaced(path) => AtomicWriteFile::open(path).and_then(|mut draft| {
                fill(&mut draft)?;
                draft.commit()
            }),
        };
        written.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidInput => Failure::new(error),
            cause => self.failure(cause),
        })
    }

    fn failure(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::new(format!("cannot write to {}: {cause}", self.name.display()))
    }
}

/// The one name of a file, which need not exist yet, even if a link points to it.
fn resolved(name: &Path) -> PathBuf {
    let target = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let links = std::iter::successors(Some(name.to_owned()), target).take(MOST_LINKS);
    let name = &links.last().unwrap_or_default();
    let in_its_folder = || {
        let folder = std::path::absolute(name).ok()?.parent()?.canonicalize().ok()?;
        Some(folder.join(name.file_name()?))
    };
    name.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| name.to_owned())
}
