//! The output folder. One build at a time holds it, and keeps its own notes in `.hlslc`.
//!
//! It may hold other people's files too. One of those is never replaced or removed: a build that would have to write
//! over it is refused before it starts.

use std::fs::{self, File, Metadata, TryLockError};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hlslc_manifest::is_inside;
use rayon::iter::{ParallelBridge, ParallelIterator};
use serde::{Deserialize, Serialize};

use crate::cache::{seal, unseal, with_folder};
use crate::key::Key;
use crate::ownership::is_foreign;
use crate::sources::{Dependencies, Sources};
use crate::{Error, Progress};

pub(crate) const NOTES: &str = ".hlslc";
const LOCK: &str = ".hlslc/lock";
/// Lists every file that is ours. A name is put here before its file is written, and taken out after it is removed.
const OWNED: &str = ".hlslc/owned";
const LAST_BUILD: &str = ".hlslc/last-build";
const CACHE: &str = ".hlslc/cache";
/// With a thread's number.
const SCRATCH: &str = ".hlslc/partial-";

pub(crate) struct OutputFolder<'a> {
    folder: &'a Path,
    /// The system releases it however the process ends.
    _lock: File,
}

/// How a build without errors left things.
#[derive(Serialize, Deserialize)]
struct LastBuild {
    inputs: Dependencies,
    outputs: u64,
    shaders: u64,
}

impl<'a> OutputFolder<'a> {
    pub fn lock(folder: &'a Path, progress: &dyn Progress) -> Result<Self, Error> {
        let path = folder.join(LOCK);
        let open = || File::options().write(true).create(true).truncate(false).open(&path);
        let lock = with_folder(&path, open).map_err(Error::io("create", &path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                progress.wait();
                lock.lock()
            }
            result => result.map_err(io::Error::from),
        }
        .map_err(Error::io("lock", &path))?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn default_cache(&self) -> PathBuf {
        self.path(CACHE)
    }

    /// The number of shaders, if the last build had this `plan` and none of its inputs or outputs has changed.
    pub fn unchanged_since_last_build(&self, plan: Key, sources: &Sources) -> Option<u64> {
        let path = self.path(LAST_BUILD);
        let (last, _) = unseal::<LastBuild>(plan, fs::read(&path).ok()?)?;
        if let Some((stamps, newest)) = sources.are_as_in(&last.inputs).then(|| self.stamps()).flatten()
            // A change within one tick of the file system's clock would leave no trace.
            && newest < fs::metadata(&path).ok()?.modified().ok()?
            && stamps == last.outputs
        {
            return Some(last.shaders);
        }
        sources.forget();
        None
    }

    pub fn record(&self, plan: Key, sources: &Sources, shaders: u64) -> Result<(), Error> {
        let Some((outputs, _)) = self.stamps() else { return Ok(()) };
        let path = self.path(LAST_BUILD);
        let last = LastBuild { inputs: sources.all_dependencies(), outputs, shaders };
        fs::write(&path, seal(plan, &last, &[])).map_err(Error::io("write", &path))
    }

    /// Adds `names` to the files that are ours, unless another's file has one of them.
    pub fn claim<I: Iterator<Item = String>>(&self, names: impl Fn() -> I) -> Result<(), Error> {
        self.remove(LAST_BUILD)?;
        if self.owned().eq(names()) {
            return Ok(());
        }
        let owned = NameSet::new(self.owned());
        let new = || names().filter(|name| !owned.contains(name));
        self.refuse_foreign(new())?;
        self.set_owned(self.owned().chain(new()))
    }

    /// Fails if one of `names` is taken by a file that hlslc did not write.
    pub fn refuse_foreign(&self, names: impl Iterator<Item = String>) -> Result<(), Error> {
        match names.map(|name| self.path(&name)).find(|path| is_foreign(path)) {
            Some(path) => Err(Error::Other(format!(
                "'{}' is in the way of an output, and hlslc did not write it; move it, or give the output another name",
                path.display()
            ))),
            None => Ok(()),
        }
    }

    /// Removes the files of earlier builds that are not among `names`, unless someone has since written over them.
    pub fn keep_only<I: Iterator<Item = String>>(&self, names: impl Fn() -> I) -> Result<(), Error> {
        if self.owned().eq(names()) {
            return Ok(());
        }
        let wanted = NameSet::new(names());
        for stale in self.owned().filter(|name| !wanted.contains(name) && !is_foreign(&self.path(name))) {
            self.remove_with_folders(&stale)?;
        }
        self.set_owned(names())
    }

    /// Removes the files of earlier builds, those of `names` that hlslc wrote, and the notes. Returns how many files
    /// that was, without the notes.
    pub fn clear(self, names: impl Iterator<Item = String>) -> Result<u64, Error> {
        let mut count = 0;
        for name in self.owned().chain(names) {
            if self.path(&name).exists() && !is_foreign(&self.path(&name)) {
                self.remove_with_folders(&name)?;
                count += 1;
            }
        }
        let notes = self.path(NOTES);
        fs::remove_dir_all(&notes).map_err(Error::io("remove", &notes))?;
        Ok(count)
    }

    fn remove_with_folders(&self, name: &str) -> Result<(), Error> {
        self.remove(name)?;
        // Only an empty folder can be removed.
        let folders = Path::new(name).ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        _ = folders.map(|folder| self.folder.join(folder)).try_for_each(fs::remove_dir);
        Ok(())
    }

    /// Gives up the names that a failed build did not write, since anyone may now make a file there.
    pub fn release_unwritten(&self) -> Result<(), Error> {
        self.set_owned(self.owned().filter(|name| self.path(name).exists()))
    }

    fn set_owned(&self, mut names: impl Iterator<Item = String>) -> Result<(), Error> {
        self.stream(OWNED, move |file| names.try_for_each(|name| writeln!(file, "{name}"))).map(drop)
    }

    /// Returns whether the file had to change.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<bool, Error> {
        let path = self.path(name);
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(false);
        }
        self.replace(&path, |scratch| fs::write(scratch, bytes).map(|()| true))
    }

    /// The same, for contents that need not fit in memory.
    pub fn stream(&self, name: &str, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<bool, Error> {
        let path = self.path(name);
        let digest =
            |path: &Path| Ok::<_, io::Error>(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize());
        self.replace(&path, |scratch| {
            let mut file = BufWriter::new(File::create(scratch)?);
            write(&mut file)?;
            file.flush()?;
            Ok(digest(&path).ok() != Some(digest(scratch)?))
        })
    }

    fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path(name);
        match fs::remove_file(&path) {
            Err(error) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Err(Error::io("remove", &path)(error))
            }
            _ => Ok(()),
        }
    }

    /// `fill` writes a scratch file, and says whether it is to take the place of `path`.
    fn replace(&self, path: &Path, fill: impl FnOnce(&Path) -> io::Result<bool>) -> Result<bool, Error> {
        let scratch = self.path(&format!("{SCRATCH}{}", rayon::current_thread_index().unwrap_or(0)));
        let rename = || match with_folder(path, || fs::rename(&scratch, path)) {
            // Windows does not rename over a file that another program has open, but may let it be written.
            Err(_) if cfg!(windows) => fs::copy(&scratch, path).and_then(|_| fs::remove_file(&scratch)),
            result => result,
        };
        let result = fill(&scratch).and_then(|differs| if differs { rename().map(|()| true) } else { Ok(false) });
        if !matches!(result, Ok(true)) {
            _ = fs::remove_file(&scratch);
        }
        result.map_err(Error::io("write", path))
    }

    fn owned(&self) -> impl Iterator<Item = String> + use<> {
        let lines = File::open(self.path(OWNED)).into_iter().flat_map(|file| BufReader::new(file).lines());
        lines.map_while(Result::ok).filter(|name| is_inside(name))
    }

    /// A hash of what the file system says about our files, and when the newest was written. `None` if one is missing.
    fn stamps(&self) -> Option<(u64, SystemTime)> {
        const BATCH: usize = 256;
        let stamp = |name: &String| {
            let metadata = fs::metadata(self.path(name)).ok()?;
            let modified = metadata.modified().ok()?;
            Some((hash(&(name, metadata.len(), modified, unforgeable(&metadata))), modified))
        };
        let none = || (0, SystemTime::UNIX_EPOCH);
        let merge = |a: (u64, SystemTime), b: (u64, SystemTime)| Some((a.0.wrapping_add(b.0), a.1.max(b.1)));
        // This is nearly all the time of a build with nothing to do.
        let mut names = self.owned();
        let batches =
            std::iter::from_fn(|| Some(Vec::from_iter(names.by_ref().take(BATCH))).filter(|it| !it.is_empty()));
        let of_batch = |batch: Vec<String>| batch.iter().try_fold(none(), |sum, name| merge(sum, stamp(name)?));
        batches.par_bridge().map(of_batch).try_reduce(none, merge)
    }
}

/// What changes even when a file is given back its time of modification.
#[cfg(unix)]
fn unforgeable(metadata: &Metadata) -> impl Hash {
    use std::os::unix::fs::MetadataExt;
    (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn unforgeable(metadata: &Metadata) -> impl Hash {
    metadata.created().ok()
}

/// Names of files, in eight bytes each.
struct NameSet(Vec<u64>);

impl NameSet {
    fn new(names: impl Iterator<Item = String>) -> Self {
        let mut identities: Vec<_> = names.map(|name| identity(&name)).collect();
        identities.sort_unstable();
        Self(identities)
    }

    fn contains(&self, name: &str) -> bool {
        self.0.binary_search(&identity(name)).is_ok()
    }
}

/// The same number for two names that this system takes for one file.
pub(crate) fn identity(name: &str) -> u64 {
    if cfg!(any(windows, target_os = "macos")) { hash(&name.to_lowercase()) } else { hash(&name) }
}

fn hash(value: &impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
