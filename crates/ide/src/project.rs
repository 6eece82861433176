//! Decides how a file is compiled: with which options, and for a header as part of which shader.

use std::collections::VecDeque;
use std::rc::Rc;

use hlslc::{Command, IncludeResolver, Options, SourceText, Target, WarningLevel};
use hlslc_manifest::{FILE_NAME, Manifest, Mistakes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{Files, folder_of, is_header, name_of, sources_under};
use crate::lexical::included_names;

/// The profile of a file that nothing gives one: it needs no entry point and lacks no feature.
const ANY_PROFILE: &str = "lib_6_9";
/// How many of a shader's variants are looked at.
const MAX_CONFIGURATIONS: usize = 16;

/// The editor's own settings. They add to a manifest, or stand in for one.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    /// Where a manifest has several targets, the one to show.
    pub target: Option<Target>,
    /// For a file that no manifest lists.
    pub profile: Option<String>,
    /// Likewise.
    pub entry_point: Option<String>,
    /// Relative ones are within the workspace's folder.
    pub include_dirs: Vec<String>,
    /// `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Any of DXC's arguments.
    pub flags: Vec<String>,
}

type Parsed = Result<Rc<Manifest>, Rc<Mistakes>>;

/// Who includes whom, by file name alone and whatever the conditions. Checking a shader tells for sure.
#[derive(Default)]
struct IncludeGraph {
    paths: Vec<String>,
    /// By the lower-case name that they include.
    includers: FxHashMap<String, Vec<usize>>,
}

#[derive(Default)]
pub(crate) struct Project {
    pub files: Files,
    pub settings: Settings,
    /// Each ends in `/`.
    pub folders: Vec<String>,
    /// By path, with the text that was read.
    manifests: FxHashMap<String, (SourceText, Parsed)>,
    /// By the folders that were searched.
    graphs: FxHashMap<Vec<String>, Rc<IncludeGraph>>,
}

impl Project {
    /// Makes the next search see files that have come, gone or been saved.
    pub fn forget_listings(&mut self) {
        self.graphs.clear();
    }

    /// The same, if the file at `path` is one that has come.
    pub fn notice(&mut self, path: &str) {
        self.graphs.retain(|_, graph| graph.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok());
    }

    /// The nearest manifest above `path`.
    pub fn manifest_for(&mut self, path: &str) -> Option<Parsed> {
        let candidates = path.rmatch_indices('/').map(|(slash, _)| format!("{}/{FILE_NAME}", &path[..slash]));
        let (path, text) = candidates.filter_map(|path| self.files.load(&path).map(|text| (path, text))).next()?;
        if self.manifests.get(&path).is_none_or(|known| *known.0 != *text) {
            let parsed = Manifest::parse(&path, text.clone()).map(Rc::new).map_err(Rc::from);
            self.manifests.insert(path.clone(), (text, parsed));
        }
        Some(self.manifests[&path].1.clone())
    }

    fn sound_manifest_for(&mut self, path: &str) -> Option<Rc<Manifest>> {
        self.manifest_for(path)?.ok()
    }

    pub fn is_listed(&mut self, path: &str) -> bool {
        self.sound_manifest_for(path).is_some_and(|manifest| manifest.shader_for(path).is_some())
    }

    /// The ways in which the shader at `path` is compiled, the one to show first. Never empty.
    /// An error is about the editor's settings.
    pub fn configurations(&mut self, path: &str) -> Result<Vec<Options>, String> {
        let (manifest, wanted) = (self.sound_manifest_for(path), self.settings.target);
        let mut lines = Vec::new();
        if let Some(manifest) = &manifest {
            let variants = manifest.shaders_for(path).flat_map(|shader| shader.variants());
            let mut variants: Vec<_> = variants.take(MAX_CONFIGURATIONS).collect();
            variants.sort_by_key(|variant| wanted.is_some_and(|wanted| wanted != variant.target));
            lines.extend(variants.iter().map(|variant| manifest.arguments(variant)));
        }
        if lines.is_empty() {
            lines.push(self.unlisted_arguments(path, manifest.as_deref()));
        }
        // A flag such as `-fvk-invert-y` may suit only the first.
        let mut configurations = lines.into_iter().map(|line| self.with_settings(path, line));
        let first = configurations.next().expect("there is a line")?;
        Ok([first].into_iter().chain(configurations.flatten()).collect())
    }

    /// The options of a lone file.
    pub fn fallback() -> Options {
        Options::new(Target::Dxil, hlslc::parse_profile(ANY_PROFILE).expect("the profile exists"))
    }

    /// Whether anything says which target the file at `path` is for.
    pub fn stated_targets(&mut self, path: &str) -> Option<Vec<Target>> {
        let Some(manifest) = self.sound_manifest_for(path) else { return self.settings_target().map(|one| vec![one]) };
        Some(manifest.shader_for(path).map_or(&manifest.targets, |shader| &shader.targets).clone())
    }

    fn settings_target(&self) -> Option<Target> {
        self.settings.target.or(self.settings.flags.iter().any(|flag| flag == "-spirv").then_some(Target::Spirv))
    }

    fn unlisted_arguments(&self, path: &str, manifest: Option<&Manifest>) -> Vec<String> {
        let Settings { profile, entry_point, .. } = &self.settings;
        let profile = profile.as_deref().filter(|_| !is_header(path));
        let mut line = vec!["-T", profile.unwrap_or(ANY_PROFILE), "-E", entry_point.as_deref().unwrap_or("main")];
        let target = self.settings_target();
        match manifest {
            Some(manifest) => line.extend(manifest.common_arguments(target.unwrap_or(manifest.targets[0]))),
            None => {
                // With nothing else to go by, the text says what it needs.
                let text = self.files.load(path).unwrap_or("".into());
                let is_spirv = target.map_or_else(|| text.contains("vk::"), |target| target == Target::Spirv);
                let is_free = profile.is_none() && self.settings.flags.is_empty();
                line.extend(is_spirv.then_some("-spirv"));
                line.extend((is_free && text.contains("16_t")).then_some("-enable-16bit-types"));
            }
        }
        line.into_iter().map(str::to_owned).collect()
    }

    fn with_settings(&self, path: &str, mut line: Vec<String>) -> Result<Options, String> {
        line.extend_from_slice(&self.settings.flags);
        let mut options = Command::parse(line)?.options;
        options.listing = false;
        options.warnings.groups.insert(0, ("divergent-derivative".into(), WarningLevel::Warning));
        options.defines.extend_from_slice(&self.settings.defines);
        options.include_dirs.extend_from_slice(&self.settings.include_dirs);
        let base = self.workspace_folder(path).unwrap_or(folder_of(path));
        for folder in options.include_dirs.iter_mut().filter(|folder| std::path::Path::new(folder).is_relative()) {
            folder.insert_str(0, base);
        }
        Ok(options)
    }

    fn workspace_folder(&self, path: &str) -> Option<&str> {
        self.folders
            .iter()
            .map(String::as_str)
            .filter(|&folder| path.starts_with(folder))
            .max_by_key(|folder| folder.len())
    }

    /// Of the workspace's folders, and the folder of the manifest above `near`.
    fn graph(&mut self, near: Option<&str>) -> Rc<IncludeGraph> {
        let mut folders = self.folders.clone();
        folders.extend(near.and_then(|path| self.sound_manifest_for(path)).map(|manifest| manifest.folder.clone()));
        let files = &self.files;
        let graph = self.graphs.entry(folders).or_insert_with_key(|folders| {
            let mut paths: Vec<_> = folders.iter().flat_map(|folder| sources_under(folder)).collect();
            paths.extend(files.open_paths().into_iter().filter(|path| name_of(path) != FILE_NAME));
            paths.sort();
            paths.dedup();
            let mut includers = FxHashMap::<_, Vec<_>>::default();
            for (index, text) in
                paths.iter().enumerate().filter_map(|(index, path)| Some((index, files.glance_at(path)?)))
            {
                included_names(&text)
                    .for_each(|name| includers.entry(name_of(name).to_lowercase()).or_default().push(index));
            }
            Rc::new(IncludeGraph { paths, includers })
        });
        graph.clone()
    }

    /// The shaders and headers of the project that `near` is in. C's headers count only if a shader may include them.
    pub fn sources(&mut self, near: Option<&str>) -> Vec<String> {
        let graph = self.graph(near);
        let is_hlsl = |path: &&String| !path.ends_with(".h") || !graph.shaders_above(path).is_empty();
        graph.paths.iter().filter(is_hlsl).cloned().collect()
    }

    /// The shaders that may include the file at `path`: those that are open first, and then the nearest.
    pub fn includers(&mut self, path: &str) -> Vec<String> {
        let graph = self.graph(Some(path));
        let mut shaders: Vec<_> = graph.shaders_above(path).into_iter().map(str::to_owned).collect();
        let strangeness = |shader: &str| !folder_of(shader).starts_with(folder_of(path));
        shaders
            .sort_by_cached_key(|shader| (!self.files.is_open(shader), !self.is_listed(shader), strangeness(shader)));
        shaders
    }
}

impl IncludeGraph {
    /// The nearest first.
    fn shaders_above(&self, path: &str) -> Vec<&str> {
        let (mut pending, mut seen, mut shaders) = (VecDeque::from([path]), FxHashSet::default(), Vec::new());
        while let Some(included) = pending.pop_front() {
            let includers = self.includers.get(&name_of(included).to_lowercase()).into_iter().flatten();
            for includer in includers.filter(|&&index| seen.insert(index)).map(|&index| self.paths[index].as_str()) {
                pending.push_back(includer);
                shaders.extend(Some(includer).filter(|&includer| !is_header(includer) && includer != path));
            }
        }
        shaders
    }
}
