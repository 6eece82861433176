//! Builds the shaders again whenever one is saved, and draws with the new bytecode.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use hlslc_build::{Build, Report, Silent};
use hlslc_reflect::Reflection;

use crate::Result;
use crate::shaders::{ALL, Shader};

/// Bytecode that replaces what was compiled into the program, by the shader's name.
#[derive(Default)]
pub struct Reloaded(HashMap<&'static str, Vec<u32>>);

impl Reloaded {
    pub fn code(&self, shader: &Shader) -> &[u32] {
        self.0.get(shader.name).map_or(shader.code, Vec::as_slice)
    }

    /// The program's structs and bindings are fixed, so a shader whose interface has changed is refused.
    fn read(report: &Report) -> Result<Self> {
        if !report.succeeded() {
            return Err(report.counts.to_string().into());
        }
        let mut reloaded = Self::default();
        for shader in ALL {
            let interface = |folder: &Path| -> Result<_> {
                let json = fs::read(folder.join(format!("{}.spv.json", shader.name)))?;
                let reflection = Reflection::from_json(&json)?;
                Ok((reflection.entry_points, reflection.bindings, reflection.push_constants, reflection.structs))
            };
            if interface(&report.output)? != interface(Path::new(env!("OUT_DIR")))? {
                return Err(format!("the interface of {} has changed; build the program again", shader.name).into());
            }
            let mut file = fs::File::open(report.output.join(format!("{}.spv", shader.name)))?;
            reloaded.0.insert(shader.name, ash::util::read_spv(&mut file)?);
        }
        Ok(reloaded)
    }
}

/// Calls `draw` now and after each save. After a mistake the last picture stays.
pub fn watch(folder: &Path, mut draw: impl FnMut(&Reloaded) -> Result) -> Result {
    let build = Build::new(folder);
    let never = hlslc_build::watch::forever(&build.manifest_file(), || {
        let report = build.run(&Silent).inspect_err(|error| eprintln!("{error}")).ok()?;
        report.problems.iter().for_each(|problem| eprintln!("{problem}"));
        match Reloaded::read(&report).and_then(|reloaded| draw(&reloaded)) {
            Ok(()) => eprintln!("Drawn. Waiting for a shader to be saved."),
            Err(error) => eprintln!("Not drawn: {error}"),
        }
        Some(report)
    })?;
    match never {}
}
