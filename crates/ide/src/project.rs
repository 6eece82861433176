//! Decides how a file is compiled: with which options, and for a header as part of which shader.

use std::rc::Rc;

use hlslc::{Command, IncludeResolver, Options, SourceText, Target, WarningLevel};
use hlslc_manifest::{FILE_NAME, Manifest, Mistakes, TARGETS, Variant, is_header, is_shader_or_header, way_out};
use rustc_hash::FxHashMap;

use crate::files::{Files, files_under, folder_of, name_of};
use crate::includes::IncludeGraph;
use crate::variants::{CONFIGURATION, Choice, NO_CONFIGURATION, TARGET, Variants, Wishes, label, target_name};

/// The profile of a file that nothing gives one: it needs no entry point and lacks no feature.
const ANY_PROFILE: &str = "lib_6_10";
/// How far down a workspace, which may be a whole home folder, is searched for manifests that list outside files.
const MANIFEST_DEPTH: usize = 4;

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

/// One way to compile a shader.
#[derive(Debug, Clone)]
pub(crate) struct Context {
    pub shader: String,
    pub options: Options,
    /// What chooses it.
    pub wishes: Wishes,
    /// What tells it from the shader's other variants, if a manifest gives it any.
    pub label: Option<String>,
}

impl Context {
    /// For checking only what the file at `path` has or reaches. Other functions may then lack their bodies.
    pub fn focused_on(mut self, path: &str) -> Self {
        self.options.analyzed_file = Some(path.to_owned());
        self
    }

    /// For checking every function of every header.
    pub fn whole(mut self) -> Self {
        self.options.analyzed_file = None;
        self
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.shader == other.shader && self.wishes == other.wishes
    }
}

#[derive(Default)]
pub(crate) struct Project {
    pub files: Files,
    pub settings: Settings,
    /// Each ends in `/`.
    pub folders: Vec<String>,
    /// By shader.
    pub wishes: FxHashMap<String, Wishes>,
    /// The paths of the manifests in the folders, once they have been looked for.
    manifest_paths: Option<Vec<String>>,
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

    pub fn forget_manifests(&mut self) {
        self.manifest_paths = None;
    }

    /// The nearest manifest above `path`, unless only another one lists the file.
    pub fn manifest_for(&mut self, path: &str) -> Option<Parsed> {
        let mut above = path.rmatch_indices('/').map(|(slash, _)| format!("{}/{FILE_NAME}", &path[..slash]));
        let nearest = above.find_map(|path| self.manifest_at(&path));
        let lists_it = |parsed: &Parsed| parsed.as_ref().is_ok_and(|manifest| manifest.shader_for(path).is_some());
        if nearest.as_ref().is_some_and(|parsed| parsed.is_err() || lists_it(parsed)) {
            return nearest;
        }
        let search = || {
            self.folders
                .iter()
                .flat_map(|folder| files_under(folder, MANIFEST_DEPTH))
                .filter(|path| name_of(path) == FILE_NAME)
                .collect()
        };
        let others = self.manifest_paths.get_or_insert_with(search).clone();
        others.iter().filter_map(|path| self.manifest_at(path)).find(lists_it).or(nearest)
    }

    fn manifest_at(&mut self, path: &str) -> Option<Parsed> {
        let text = self.files.load(path)?;
        if self.manifests.get(path).is_none_or(|known| *known.0 != *text) {
            let parsed = Manifest::parse(path, text.clone()).map(Rc::new).map_err(Rc::from);
            self.manifests.insert(path.to_owned(), (text, parsed));
        }
        Some(self.manifests[path].1.clone())
    }

    pub fn sound_manifest_for(&mut self, path: &str) -> Option<Rc<Manifest>> {
        self.manifest_for(path)?.ok()
    }

    pub fn is_listed(&mut self, path: &str) -> bool {
        self.sound_manifest_for(path).is_some_and(|manifest| manifest.shader_for(path).is_some())
    }

    /// What the user has chosen for a shader, and then what the settings say.
    fn wishes_for(&self, path: &str) -> Wishes {
        let mut wishes = self.wishes.get(path).cloned().unwrap_or_default();
        if let Some(target) = self.settings_target().filter(|_| wishes.target().is_none()) {
            wishes.0.push((TARGET.into(), target_name(target).into()));
        }
        wishes
    }

    /// With the configuration that `wishes` name.
    fn configured_manifest(&mut self, path: &str, wishes: &Wishes) -> Option<Rc<Manifest>> {
        let mut manifest = self.sound_manifest_for(path)?;
        if let Some(name) = wishes.get(CONFIGURATION).filter(|name| manifest.configuration(name).is_some()) {
            Rc::make_mut(&mut manifest).configure(name).ok()?;
        }
        Some(manifest)
    }

    /// How the shader at `path` is shown. What is wrong with the settings is among the file's problems.
    pub fn chosen(&mut self, path: &str) -> Context {
        self.try_chosen(path).unwrap_or_else(|_| {
            let options = Options::new(Target::Dxil, hlslc::parse_profile(ANY_PROFILE).expect("the profile exists"));
            Context { shader: path.to_owned(), options, wishes: Wishes::default(), label: None }
        })
    }

    /// An error is about the editor's settings.
    pub fn try_chosen(&mut self, path: &str) -> Result<Context, String> {
        let wishes = self.wishes_for(path);
        self.as_wished(path, &wishes)
    }

    /// The chosen variant as it is on `target`, if it is built for that.
    pub fn on_target(&mut self, context: &Context, target: Target) -> Option<Context> {
        let mut wishes = context.wishes.clone();
        wishes.set(TARGET, target_name(target));
        self.as_wished(&context.shader, &wishes).ok().filter(|context| context.options.target == target)
    }

    fn as_wished(&mut self, path: &str, wishes: &Wishes) -> Result<Context, String> {
        let manifest = self.configured_manifest(path, wishes);
        if let Some(manifest) = &manifest {
            let variants = Variants::new(manifest, path);
            if let Some(variant) = variants.chosen(wishes) {
                return self.listed(path, manifest, &variant, variants.are_several());
            }
        }
        let options = self.with_settings(path, self.unlisted_arguments(path, manifest.as_deref(), wishes.target()))?;
        let wishes = Wishes(vec![(TARGET.into(), target_name(options.target).into())]);
        Ok(Context { shader: path.to_owned(), options, wishes, label: None })
    }

    fn listed(&self, path: &str, manifest: &Manifest, variant: &Variant, is_labelled: bool) -> Result<Context, String> {
        let mut wishes = Wishes::of(variant);
        let configuration = self.wishes.get(path).and_then(|wishes| wishes.get(CONFIGURATION));
        wishes.0.extend(configuration.map(|name| (CONFIGURATION.into(), name.into())));
        let options = self.with_settings(path, manifest.arguments(variant))?;
        Ok(Context { shader: path.to_owned(), options, wishes, label: is_labelled.then(|| label(variant)) })
    }

    /// The chosen way to compile the shader at `path`, and then others, above all those that differ in the `macros`.
    pub fn sample(&mut self, path: &str, macros: &[&str]) -> Vec<Context> {
        let wishes = self.wishes_for(path);
        if let Some(manifest) = self.configured_manifest(path, &wishes) {
            let variants = Variants::new(&manifest, path);
            if let Some(chosen) = variants.chosen(&wishes) {
                let sample = variants.sample(chosen, macros);
                // A flag of the settings, such as `-fvk-invert-y`, may suit only some.
                return sample
                    .iter()
                    .filter_map(|it| self.listed(path, &manifest, it, sample.len() > 1).ok())
                    .collect();
            }
        }
        let chosen = self.chosen(path);
        let other = if chosen.options.target == Target::Spirv { Target::Dxil } else { Target::Spirv };
        let other = self.on_target(&chosen, other);
        [chosen].into_iter().chain(other).collect()
    }

    /// What can be changed about `context`, apart from its shader.
    pub fn choices(&mut self, context: &Context) -> Vec<Choice> {
        let listed = self.sound_manifest_for(&context.shader).and_then(|manifest| {
            let variants = Variants::new(&manifest, &context.shader);
            let mut choices = variants.choices(&variants.chosen(&context.wishes)?);
            let names = manifest.configurations.iter().map(|configuration| configuration.name.clone());
            choices.push(Choice {
                name: CONFIGURATION.into(),
                value: context.wishes.get(CONFIGURATION).unwrap_or(NO_CONFIGURATION).into(),
                values: [NO_CONFIGURATION.into()].into_iter().chain(names).collect(),
            });
            Some(choices)
        });
        listed.unwrap_or_else(|| {
            let values = TARGETS.iter().map(|known| known.0.into()).collect();
            vec![Choice { name: TARGET.into(), value: target_name(context.options.target).into(), values }]
        })
    }

    /// `path` within its folder of the workspace.
    pub fn short(&self, path: &str) -> String {
        path[self.workspace_folder(path).map_or(0, str::len)..].to_owned()
    }

    /// Whether anything says which target the file at `path` is for.
    pub fn stated_targets(&mut self, path: &str) -> Option<Vec<Target>> {
        let Some(manifest) = self.sound_manifest_for(path) else { return self.settings_target().map(|one| vec![one]) };
        Some(manifest.shader_for(path).map_or(&manifest.targets, |shader| &shader.targets).clone())
    }

    fn settings_target(&self) -> Option<Target> {
        self.settings.target.or(self.settings.flags.iter().any(|flag| flag == "-spirv").then_some(Target::Spirv))
    }

    fn unlisted_arguments(&self, path: &str, manifest: Option<&Manifest>, target: Option<Target>) -> Vec<String> {
        let Settings { profile, entry_point, .. } = &self.settings;
        let profile = profile.as_deref().filter(|_| !is_header(path));
        let mut line = vec!["-T", profile.unwrap_or(ANY_PROFILE), "-E", entry_point.as_deref().unwrap_or("main")];
        let common = manifest.map(|manifest| manifest.common_arguments(target.unwrap_or(manifest.targets[0])));
        match &common {
            Some(common) => line.extend(common.iter().map(String::as_str)),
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

    /// Of the workspace's folders, and those that the manifest of `near` takes shaders from.
    fn graph(&mut self, near: Option<&str>) -> Rc<IncludeGraph> {
        let mut folders = self.folders.clone();
        let manifest = near.and_then(|path| self.sound_manifest_for(path));
        folders.extend(manifest.iter().flat_map(|manifest| folders_of(manifest)));
        let files = &self.files;
        let graph = self.graphs.entry(folders).or_insert_with_key(|folders| {
            let is_listed = |path: &str| manifest.as_ref().is_some_and(|manifest| manifest.shader_for(path).is_some());
            let on_disk = folders.iter().flat_map(|folder| files_under(folder, usize::MAX));
            let sources = on_disk.filter(|path| is_shader_or_header(path) || is_listed(path));
            let mut paths: Vec<_> = sources.map(|path| files.usual_name(&path).unwrap_or(path)).collect();
            paths.extend(files.open_paths().into_iter().filter(|path| name_of(path) != FILE_NAME));
            Rc::new(IncludeGraph::new(paths, files))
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

/// Its own, and the one that each pattern which leaves that starts in.
fn folders_of(manifest: &Manifest) -> Vec<String> {
    let mut folders = vec![manifest.folder.clone()];
    for (pattern, _) in manifest.shaders.iter().flat_map(|shader| &shader.patterns) {
        let fixed = folder_of(pattern.split(['*', '?', '[', '{']).next().unwrap_or(""));
        let folder = match way_out(fixed) {
            "" => continue,
            climb if climb.starts_with("..") => {
                let above = manifest.folder.rmatch_indices('/').nth(climb.len() / "../".len());
                format!("{}/{}", &manifest.folder[..above.map_or(0, |(slash, _)| slash)], &fixed[climb.len()..])
            }
            _ => fixed.to_owned(),
        };
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}
