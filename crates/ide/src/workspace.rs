//! The files that an editor has open, and what was last found out about each.

use std::rc::Rc;

use hlslc::{Compiler, Emit, IncludeResolver, Options, SourceText};
use hlslc_manifest::{FILE_NAME, is_header};
use rustc_hash::FxHashMap;

use crate::Settings;
use crate::branches::Survey;
use crate::files::{Files, name_of};
use crate::outline::Outlines;
use crate::project::{Context, Project};
use crate::unit::Unit;

/// How many shaders that seem to include a header are checked, to find one that does.
const MAX_TRIED_INCLUDERS: usize = 24;
/// How many variants of each are, if none includes it as it stands.
const MAX_TRIED_VARIANTS: usize = 8;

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
    /// The shader that the user has chosen to see a header in.
    chosen_shaders: FxHashMap<String, String>,
    pub(crate) surveys: FxHashMap<String, Survey>,
    /// The last that was made for a branch which the chosen variant skips.
    pub(crate) other_unit: Option<Rc<Unit>>,
    /// The last that was made for a file which is not open, and that file. A search asks for one many times in a row.
    closed_unit: Option<(String, Rc<Unit>)>,
}

impl Default for Workspace {
    fn default() -> Self {
        let project = Project::default();
        Self {
            compiler: Compiler::new(project.files.clone()),
            project,
            outlines: Outlines::default(),
            checked: FxHashMap::default(),
            chosen_shaders: FxHashMap::default(),
            surveys: FxHashMap::default(),
            other_unit: None,
            closed_unit: None,
        }
    }
}

impl Workspace {
    /// The folders that are searched for symbols, references and the shaders that include a header.
    pub fn set_folders(&mut self, folders: impl IntoIterator<Item = String>) {
        self.project.folders = folders.into_iter().map(|folder| format!("{}/", folder.trim_end_matches('/'))).collect();
        self.project.forget_manifests();
        self.checked.clear();
    }

    pub fn set_settings(&mut self, settings: Settings) {
        self.project.settings = settings;
        self.checked.clear();
    }

    /// Makes changes on the disk show. A header stays with its shader, since finding one reads the whole project.
    pub fn refresh(&mut self) {
        self.project.forget_listings();
        self.checked.retain(|path, checked| checked.unit.context.shader != *path || !is_header(path));
        self.forget_results();
    }

    /// Makes a manifest that has come or gone show too.
    pub fn look_for_manifests(&mut self) {
        self.project.forget_manifests();
    }

    fn forget_results(&mut self) {
        self.checked.values_mut().for_each(|checked| checked.is_stale = true);
        self.surveys.clear();
        self.other_unit = None;
        self.closed_unit = None;
    }

    /// After a choice that concerns the file at `path`, which is to be seen in `shader`.
    pub(crate) fn forget_checks(&mut self, path: &str, shader: &str) {
        self.chosen_shaders.insert(path.to_owned(), shader.to_owned());
        self.checked.retain(|other, checked| other != path && checked.unit.context.shader != shader);
        self.forget_results();
    }

    /// Makes `context` the chosen one for the file at `path`.
    pub(crate) fn adopt(&mut self, path: &str, context: &Context) {
        self.project.wishes.insert(context.shader.clone(), context.wishes.clone());
        self.forget_checks(path, &context.shader);
    }

    /// Opens or edits a file, or closes it if there is no `text`. Returns the open files that this may affect.
    pub fn set_text(&mut self, path: &str, text: Option<String>) -> Vec<String> {
        let is_open = text.is_some();
        let was_open = self.project.files.set(path, text.map(SourceText::from)).is_some();
        self.surveys.retain(|other, _| other == path && is_open);
        self.other_unit = None;
        self.closed_unit = None;
        if name_of(path) == FILE_NAME {
            self.checked.clear();
        } else if !is_open {
            self.checked.remove(path);
        } else if !was_open {
            // A header may now have a better shader to be seen in, and a shader a header that it lacked.
            self.project.notice(path);
            let has_twin =
                |unit: &Unit| unit.files().any(|file| file.name != path && file.name.eq_ignore_ascii_case(path));
            self.checked
                .retain(|other, checked| !is_header(other) && !checked.unit.has_errors() && !has_twin(&checked.unit));
        }
        self.checked.values_mut().for_each(|checked| checked.is_stale |= checked.unit.reads(path));
        let mut affected = self.open_files();
        affected.retain(|other| self.checked.get(other).is_none_or(|checked| checked.is_stale));
        affected
    }

    pub fn open_files(&self) -> Vec<String> {
        self.project.files.open_paths()
    }

    /// A line never ends in a lone carriage return here: each has become a line feed.
    pub fn text(&self, path: &str) -> Option<SourceText> {
        self.project.files.load(path)
    }

    /// The shader that the file at `path` is seen in, checked.
    pub(crate) fn unit(&mut self, path: &str) -> Option<Rc<Unit>> {
        if let Some((_, unit)) = self.closed_unit.as_ref().filter(|closed| closed.0 == path) {
            return Some(unit.clone());
        }
        let known = self.checked.get(path).map(|checked| (checked.unit.clone(), checked.is_stale));
        let unit = match known {
            Some((unit, false)) => return Some(unit),
            Some((old, true)) => self.check_reading(&old.context.shader, path),
            None => self.chosen_shaders.get(path).cloned().and_then(|shader| self.check_reading(&shader, path)),
        };
        let unit = Rc::new(unit.or_else(|| self.check_first_time(path))?);
        if self.project.files.is_open(path) {
            self.checked.insert(path.to_owned(), Checked { unit: unit.clone(), is_stale: false });
        } else {
            self.closed_unit = Some((path.to_owned(), unit.clone()));
        }
        Some(unit)
    }

    /// That of [`Workspace::unit`], without checking the latest text if it is known.
    pub(crate) fn context(&mut self, path: &str) -> Option<Context> {
        let unit = self.checked.get(path).map(|checked| checked.unit.clone()).or_else(|| self.unit(path))?;
        Some(unit.context.clone())
    }

    fn check_first_time(&mut self, path: &str) -> Option<Unit> {
        if name_of(path) == FILE_NAME {
            return None;
        }
        // Projects also include `.hlsl` files, which may mean nothing alone.
        let is_listed = self.project.is_listed(path);
        let alone = if is_header(path) && !is_listed { None } else { self.check_shader(path, path) };
        if alone.as_ref().is_some_and(|unit| !unit.has_errors() || is_listed) {
            return alone;
        }
        let mut includers = self.project.includers(path);
        includers.truncate(MAX_TRIED_INCLUDERS);
        let unit = self.best_includer(&includers, path);
        let unit = unit.or_else(|| includers.iter().find_map(|shader| self.check_reading(shader, path)));
        unit.or(alone).or_else(|| self.check_shader(path, path))
    }

    /// The first of the `shaders` that is open or compiles all of the header, or else the one that compiles most of it.
    fn best_includer(&mut self, shaders: &[String], header: &str) -> Option<Unit> {
        let mut best: Option<((bool, usize), Unit)> = None;
        for shader in shaders {
            let Some(unit) = self.check_shader(shader, header).filter(|unit| unit.reads(header)) else { continue };
            let skipped = unit.skipped_in(header).iter().take(1).flatten().map(|range| range.len()).sum();
            // Nobody sees the grey of a header that is not open.
            if skipped == 0 || self.project.files.is_open(shader) || !self.project.files.is_open(header) {
                return Some(unit);
            }
            let rank = (unit.has_errors(), skipped);
            if best.as_ref().is_none_or(|best| rank < best.0) {
                best = Some((rank, unit));
            }
        }
        best.map(|best| best.1)
    }

    fn check_shader(&mut self, shader: &str, path: &str) -> Option<Unit> {
        let context = self.project.chosen(shader);
        self.check(context.focused_on(path))
    }

    /// The chosen variant of `shader` if that reads the file at `path`, or else another that does.
    pub(crate) fn check_reading(&mut self, shader: &str, path: &str) -> Option<Unit> {
        self.check_shader(shader, path).filter(|unit| unit.reads(path)).or_else(|| {
            let others = self.project.sample(shader, &[]).into_iter().skip(1).take(MAX_TRIED_VARIANTS);
            others.filter_map(|context| self.check(context.focused_on(path))).find(|unit| unit.reads(path))
        })
    }

    pub(crate) fn check(&self, context: Context) -> Option<Unit> {
        let output = self.compile(&context.shader, &Options { emit: Emit::Analysis, ..context.options.clone() })?;
        Some(Unit::new(context, output))
    }

    pub(crate) fn compile(&self, path: &str, options: &Options) -> Option<hlslc::Output> {
        self.compiler.forget_files();
        let mut output = self.compiler.compile(path, self.text(path)?, options);
        output.sources.rename_files(|name| self.project.files.usual_name(name).filter(|_| name != path));
        Some(output)
    }

    /// The unit of `context` as it would be if some files, by path, held other texts.
    pub(crate) fn check_as_if(&self, context: Context, texts: &[(&str, SourceText)]) -> Option<Unit> {
        self.as_if(texts, || self.check(context))
    }

    pub(crate) fn as_if<T>(&self, texts: &[(&str, SourceText)], work: impl FnOnce() -> T) -> T {
        let files = &self.project.files;
        let originals: Vec<_> = texts.iter().map(|(path, text)| (path, files.set(path, Some(text.clone())))).collect();
        let result = work();
        for (path, text) in originals {
            files.set(path, text);
        }
        result
    }
}
