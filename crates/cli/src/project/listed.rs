//! What the manifest says about a file that is named on the command line.

use std::path::{Path, PathBuf};

use hlslc::SourceText;
use hlslc_diagnostics::Style;
use hlslc_manifest::{FILE_NAME, Manifest};

use crate::files;

/// The manifest in the working folder, or in the nearest one above.
pub fn find_manifest() -> Result<PathBuf, String> {
    let here = std::env::current_dir().map_err(|error| format!("cannot find the current folder: {error}"))?;
    let depth = here.ancestors().position(|folder| folder.join(FILE_NAME).is_file());
    let depth = depth.ok_or(format!("there is no {FILE_NAME} here or in a folder above; 'hlslc init' writes one"))?;
    Ok(std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect())
}

/// A file, and the manifest that it belongs to.
pub struct Listed {
    pub manifest: Manifest,
    /// Absolute, as the paths in the manifest are.
    pub path: String,
}

impl Listed {
    /// The manifest is the nearest above the file or, if that does not list it, the working folder's if that does.
    pub fn find(file: &Path) -> Result<Option<Self>, String> {
        let Some(path) = real(file) else { return Ok(None) };
        let nearest = Path::new(&path).ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file());
        let mut manifest = nearest.map(|path| read(&path)).transpose()?;
        let lists_it = |manifest: &Manifest| manifest.shader_for(&path).is_some();
        if !manifest.as_ref().is_some_and(lists_it) {
            manifest = find_manifest().ok().and_then(|path| read(&path).ok()).filter(lists_it).or(manifest);
        }
        Ok(manifest.map(|manifest| Self { manifest, path }))
    }

    /// The name of each output that the file gives, and the arguments for that. A file that no shader lists gets the
    /// manifest's common ones, with no name.
    pub fn compilations(&self) -> Vec<(String, Vec<String>)> {
        let Self { manifest, path } = self;
        let name = path.rsplit('/').next().unwrap_or(path);
        let variants = manifest.shaders_for(path).flat_map(|shader| shader.variants());
        let listed: Vec<_> =
            variants.map(|variant| (variant.output_name(name), manifest.arguments(&variant))).collect();
        if listed.is_empty() { vec![(String::new(), manifest.common_arguments(manifest.targets[0]))] } else { listed }
    }
}

/// Absolute, and with `/` between its parts. A file that is a link stays where the link is.
fn real(file: &Path) -> Option<String> {
    let file = std::path::absolute(file).ok()?;
    let path = file.parent()?.canonicalize().ok()?.join(file.file_name()?);
    Some(path.to_str()?.trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/"))
}

fn read(path: &Path) -> Result<Manifest, String> {
    let path = real(path).ok_or_else(|| format!("cannot read '{}'", path.display()))?;
    Manifest::parse(&path, SourceText::decode(files::read(&path)?)).map_err(|mistakes| {
        let errors = hlslc_diagnostics::render(&mistakes.diagnostics, &mistakes.sources, Style::default());
        format!("the manifest has mistakes\n{}", errors.trim_end())
    })
}

/// Takes `--name` out of the compiler's arguments, among which clap leaves it. Returns whether it was there.
pub fn take_switch(arguments: &mut Vec<String>, name: &str) -> bool {
    arguments.extract_if(.., |argument| argument == name).count() > 0
}

/// Whether the arguments say how to compile, so that the manifest is not asked.
pub fn has_profile(arguments: &[String]) -> bool {
    arguments.iter().any(|argument| argument == "/T" || argument.starts_with("-T"))
}
