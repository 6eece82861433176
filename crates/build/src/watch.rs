//! Builds again when something that the last build looked at changes.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvError, channel};
use std::time::{Duration, Instant, SystemTime};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher};

use crate::plan::walk;
use crate::{Error, Report};

/// An editor's save is several events, and a checkout is many.
const QUIET_TIME: Duration = Duration::from_millis(30);
const LONGEST_DELAY: Duration = Duration::from_secs(1);

/// Calls `build` now and after each change. That gives nothing if it could not tell what it depends on.
pub fn forever(manifest: &Path, mut build: impl FnMut() -> Option<Report>) -> Result<Infallible, Error> {
    let fail = |error: &dyn std::fmt::Display| Error::Other(format!("cannot watch for changes: {error}"));
    let (sender, events) = channel();
    let mut watcher = notify::recommended_watcher(sender).map_err(|error| fail(&error))?;
    let manifest = real(manifest);
    let mut interest = Interest { files: [manifest.clone()].into(), ..Interest::default() };
    let mut watched = BTreeSet::<PathBuf>::new();
    loop {
        let start = SystemTime::now();
        match build() {
            Some(report) => interest = Interest::of(&report),
            // The manifest may be right, and waiting for a file.
            None => interest.searched.extend(manifest.parent().into_iter().flat_map(folders_in)),
        }
        // Editors save by renaming, so it is folders that are watched.
        let folders = interest.folders();
        for folder in watched.difference(&folders) {
            _ = watcher.unwatch(folder);
        }
        for folder in &folders {
            // A folder that was replaced needs a new watch. inotify knows one that it has already, and other systems
            // would keep both.
            if !cfg!(target_os = "linux") && watched.contains(folder) {
                _ = watcher.unwatch(folder);
            }
            match watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if folder.is_dir() => return Err(fail(&error)),
                _ => {}
            }
        }
        // What was saved before its folder's watch began gave no event.
        let is_recent = |path: &PathBuf| path.metadata().and_then(|it| it.modified()).is_ok_and(|time| time >= start);
        let may_be_stale =
            !folders.is_subset(&watched) && interest.files.iter().chain(&interest.searched).any(is_recent);
        watched = folders;
        if !may_be_stale {
            interest.wait(&events).map_err(|error| fail(&error))?;
        }
    }
}

/// Every path is [`real`].
#[derive(Default)]
struct Interest {
    /// Those that were read, and those that were looked for.
    files: BTreeSet<PathBuf>,
    searched: BTreeSet<PathBuf>,
    output: PathBuf,
}

impl Interest {
    fn of(report: &Report) -> Self {
        // A link can be changed, and so can what it leads to.
        let targets = report.read.iter().filter_map(|file| file.canonicalize().ok());
        Self {
            files: report.read.iter().chain(&report.missed).map(|file| real(file)).chain(targets).collect(),
            searched: report.searched.iter().filter_map(|folder| folder.canonicalize().ok()).collect(),
            output: real(&report.output),
        }
    }

    fn folders(&self) -> BTreeSet<PathBuf> {
        let parents = self.files.iter().filter_map(|file| file.ancestors().skip(1).find(|folder| folder.is_dir()));
        parents.map(Path::to_owned).chain(self.searched.iter().cloned()).collect()
    }

    fn wait(&self, events: &Receiver<notify::Result<Event>>) -> Result<(), RecvError> {
        // After an error, events may have been lost.
        while events.recv()?.is_ok_and(|event| !self.minds(&event)) {}
        let deadline = Instant::now() + LONGEST_DELAY;
        while events.recv_timeout(QUIET_TIME).is_ok() && Instant::now() < deadline {}
        Ok(())
    }

    fn minds(&self, event: &Event) -> bool {
        let changes_names =
            matches!(event.kind, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let minds = |path: &PathBuf| {
            let is_or_holds_file = self.files.range(path.clone()..).next().is_some_and(|file| file.starts_with(path));
            let is_searched =
                path.parent().is_some_and(|folder| self.searched.contains(folder)) && *path != self.output;
            self.files.contains(path) || changes_names && (is_or_holds_file || is_searched)
        };
        event.need_rescan() || !event.kind.is_access() && event.paths.iter().any(minds)
    }
}

/// `root`, and the folders below it that a pattern can reach.
fn folders_in(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    walk(root, usize::MAX).filter(|entry| entry.file_type().is_dir()).map(walkdir::DirEntry::into_path)
}

/// As events spell it: absolute, and with no link or `..` in as much of its folder as exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or(path.to_owned());
    let resolve = |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(resolve).unwrap_or(path.clone())
}
