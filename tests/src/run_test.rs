//! `// run:` tests: the shader runs on a Vulkan driver, and its resources end up holding the expected values.

use ash::vk::ShaderStageFlags;

use crate::directives::{Directive, Target, TestFile};
use crate::gpu::{self, Shader};
use crate::scene::{Scene, UNWRITTEN};
use crate::tools::{Compilation, Tools};
use crate::{Result, graph, shifts, values};

pub fn run(tools: &Tools, file: &TestFile, command: &Directive) -> Result {
    let scene = Scene::read(file)?;
    let folds = scene.uses_put && file.lines.iter().any(|line| line.contains("hide("));
    let variants: [&[&str]; 3] = [&["-Od"], &["-O3"], &["-O3", "-DFOLD"]];
    for variant in &variants[..if folds { 3 } else { 2 }] {
        let mut arguments = file.arguments(command);
        arguments.extend(variant.iter().map(|&argument| argument.to_owned()));
        run_variant(tools, file, &scene, &arguments)?;
    }
    Ok(())
}

pub fn vulkan_arguments() -> Vec<String> {
    let shifts = [("b", shifts::B), ("t", shifts::T), ("u", shifts::U), ("s", shifts::S)];
    let shifts = shifts.map(|(class, shift)| [format!("-fvk-{class}-shift"), shift.to_string(), "0".to_owned()]);
    shifts.into_iter().flatten().chain(["-fspv-target-env=vulkan1.3".to_owned()]).collect()
}

pub struct Observation {
    /// What each resource ends up holding.
    pub contents: Vec<Vec<u8>>,
    /// Of the last stage.
    pub compilation: Compilation,
}

/// Compiles, validates and executes.
pub fn execute(tools: &Tools, file: &TestFile, scene: &Scene, arguments: &[String]) -> Result<Observation> {
    let shared = if file.target == Target::Spirv { vulkan_arguments() } else { Vec::new() };
    let arguments = &[&shared, arguments].concat();
    let compile = |arguments: &[String], entry: &'static str, stage| {
        let compilation = tools.compile(file, arguments)?;
        if !compilation.succeeded {
            return compilation.fail("the compilation should succeed");
        }
        // The translator calls every entry point `main`.
        let entry = if file.target == Target::Spirv { entry } else { "main" };
        Ok((Shader { stage, entry: entry.to_owned(), code: compilation.spirv(file.target)? }, compilation))
    };

    let mut shaders = Vec::new();
    for &(entry, stage) in &scene.earlier_stages {
        let mut arguments: Vec<_> = arguments.iter().map(|it| it.replace("ps_6_", &format!("{entry}_6_"))).collect();
        arguments.extend(["-E".to_owned(), entry.to_owned()]);
        shaders.push(compile(&arguments, entry, stage)?.0);
    }
    let last_stage = if shaders.is_empty() { ShaderStageFlags::COMPUTE } else { ShaderStageFlags::FRAGMENT };
    let (last, compilation) = compile(arguments, "main", last_stage)?;
    if let Some(record) = &scene.record {
        let contents = graph::execute(scene, &last.code, record).or_else(|error| compilation.fail(error))?;
        return Ok(Observation { contents, compilation });
    }
    shaders.push(last);

    let contents = gpu::execute(scene, &shaders).or_else(|error| compilation.fail(error))?;
    Ok(Observation { contents, compilation })
}

fn run_variant(tools: &Tools, file: &TestFile, scene: &Scene, arguments: &[String]) -> Result {
    let Observation { contents, compilation } = execute(tools, file, scene, arguments)?;
    let mut faults = Vec::new();
    for (resource, bytes) in scene.resources.iter().zip(&contents) {
        faults.extend(values::mismatches(&resource.expected, bytes, scene.tolerance));
        let mut rest = bytes.iter().skip(values::to_bytes(&resource.expected).len());
        if resource.is_pure_output() && rest.any(|&byte| byte != UNWRITTEN) {
            faults.push("the shader writes past the last expected value".to_owned());
        }
    }
    const MOST_SHOWN: usize = 24;
    faults.truncate(MOST_SHOWN);
    if faults.is_empty() { Ok(()) } else { compilation.fail(faults.join("\n")) }
}
