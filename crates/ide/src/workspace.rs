//! The files that an editor has open, and what was last found out about each.

use std::rc::Rc;

use hlslc::{Compiler, Emit, IncludeResolver, Options, SourceText};
use hlslc_manifest::FILE_NAME;
use rustc_hash::FxHashMap;

use crate::Settings;
use crate::files::{Files, is_header, name_of};
use crate::outline::Outlines;
use crate::project::Project;
use crate::unit::Unit;

/// How many shaders that seem to include a header are checked, to find one that does.
const MAX_TRIED_INCLUDERS: usize = 24;

struct Checked {
    unit: Rc<Unit>,
    is_stale: bool,
}

pub struct Workspace {
    pub(crate) project: Project,
    pub(crate) outlines: Outlines,
    compiler: Compiler<Files>,
    /// For open files only, so that memory does not grow with the project.
    checked: FxHashMap<String, Checked>,
}

impl Default for Workspace {
    fn default() -> Self {
        let project = Project::default();
        let compiler = Compiler::new(project.files.clone());
        Self { project, compiler, outlines: Outlines::default(), checked: FxHashMap::default() }
    }
}

impl Workspace {
    /// The folders that are searched for symbols, references and the shaders that include a header.
    pub fn set_folders(&mut self, folders: impl IntoIterator<Item = String>) {
        self.project.folders = folders.into_iter().map(|folder| format!("{}/", folder.trim_end_matches('/'))).collect();
        self.checked.clear();
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.project.settings = settings;
        self.checked.clear();
    }

    /// Makes changes on the disk show. A header stays with its shader, since finding one reads the whole project.
    pub fn refresh(&mut self) {
        self.project.forget_listings();
        self.checked.retain(|path, checked| checked.unit.path != *path || !is_header(path));
        self.checked.values_mut().for_each(|checked| checked.is_stale = true);
    }

    /// Opens or edits a file, or closes it if there is no `text`. Returns the open files that this may affect.
    pub fn set_text(&mut self, path: &str, text: Option<String>) -> Vec<String> {
        let is_open = text.is_some();
        let was_open = self.project.files.set(path, text.map(SourceText::from)).is_some();
        if name_of(path) == FILE_NAME {
            self.checked.clear();
        } else if !is_open {
            self.checked.remove(path);
        } else if !was_open {
            // A header may now have a better shader to be seen in, and a shader a header that it lacked.
            self.project.notice(path);
            self.checked.retain(|other, checked| !is_header(other) && !checked.unit.has_errors());
        }
        self.checked.values_mut().for_each(|checked| checked.is_stale |= checked.unit.reads(path));
        let mut affected = self.open_files();
        affected.retain(|other| self.checked.get(other).is_none_or(|checked| checked.is_stale));
        affected
    }

    pub fn open_files(&self) -> Vec<String> {
        self.project.files.open_paths()
    }

    pub fn text(&self, path: &str) -> Option<SourceText> {
        self.project.files.load(path)
    }

    /// The shader that the file at `path` is seen in, checked.
    pub(crate) fn unit(&mut self, path: &str) -> Option<Rc<Unit>> {
        let known = self.checked.get(path).map(|checked| (checked.unit.clone(), checked.is_stale));
        let unit = match known {
            Some((unit, false)) => return Some(unit),
            Some((old, true)) => self.check_shader(&old.path).filter(|unit| unit.reads(path)),
            None => None,
        };
        let unit = Rc::new(unit.or_else(|| self.check_first_time(path))?);
        if self.project.files.is_open(path) {
            self.checked.insert(path.to_owned(), Checked { unit: unit.clone(), is_stale: false });
        }
        Some(unit)
    }

    /// The shader and the options of [`Workspace::unit`], without checking the latest text if they are known.
    pub(crate) fn context(&mut self, path: &str) -> Option<(String, Options)> {
        let unit = self.checked.get(path).map(|checked| checked.unit.clone()).or_else(|| self.unit(path))?;
        Some((unit.path.clone(), unit.options.clone()))
    }

    fn check_first_time(&mut self, path: &str) -> Option<Unit> {
        if name_of(path) == FILE_NAME {
            return None;
        }
        // Projects also include `.hlsl` files, which may mean nothing alone.
        let alone = if is_header(path) { None } else { self.check_shader(path) };
        if alone.as_ref().is_some_and(|unit| !unit.has_errors() || self.project.is_listed(path)) {
            return alone;
        }
        let includers = self.project.includers(path).into_iter().take(MAX_TRIED_INCLUDERS);
        let mut units = includers.filter_map(|shader| self.check_shader(&shader)).filter(|unit| unit.reads(path));
        units.next().or(alone).or_else(|| self.check_shader(path))
    }

    fn check_shader(&mut self, path: &str) -> Option<Unit> {
        let options = self.configurations(path).swap_remove(0);
        self.check(path, options)
    }

    /// Never empty. What is wrong with the settings is among the file's problems.
    pub(crate) fn configurations(&mut self, path: &str) -> Vec<Options> {
        self.project.configurations(path).unwrap_or_else(|_| vec![Project::fallback()])
    }

    pub(crate) fn check(&self, path: &str, options: Options) -> Option<Unit> {
        let output = self.compile(path, &Options { emit: Emit::Analysis, ..options.clone() })?;
        Some(Unit::new(path, options, output))
    }

    pub(crate) fn compile(&self, path: &str, options: &Options) -> Option<hlslc::Output> {
        self.compiler.forget_files();
        Some(self.compiler.compile(path, self.text(path)?, options))
    }

    /// The unit of the open file at `path`, as it would be if the file held `text`.
    pub(crate) fn check_as_if(&mut self, path: &str, text: String) -> Option<Unit> {
        self.check_with_texts(path, vec![(path.to_owned(), text)])
    }

    /// The same where several files, by path, hold other texts.
    pub(crate) fn check_with_texts(&mut self, path: &str, texts: Vec<(String, String)>) -> Option<Unit> {
        let (shader, options) = self.context(path)?;
        let files = &self.project.files;
        let originals: Vec<_> =
            texts.into_iter().map(|(path, text)| (files.set(&path, Some(text.into())), path)).collect();
        let unit = self.check(&shader, options);
        originals.into_iter().for_each(|(text, path)| _ = files.set(&path, text));
        unit
    }
}
