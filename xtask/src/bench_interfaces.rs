//! Times one generated engine, at two sizes, through each way of using hlslc, and DXC where it has that way too.

use std::fmt::Write as _;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::{Result, timed_command};

const FLAGS: [&str; 3] = ["-spirv", "-T", "ps_6_0"];
const FUNCTIONS_PER_HEADER: usize = 40;
const KEYSTROKES: usize = 50;

/// Shaders that each reach a few of the functions in the headers that they all include.
struct Engine {
    folder: tempfile::TempDir,
    shaders: Vec<String>,
}

impl Engine {
    fn generate(headers: usize, shaders: usize) -> Result<Self> {
        let engine = Self {
            folder: tempfile::tempdir()?,
            shaders: (0..shaders).map(|number| format!("s{number}.hlsl")).collect(),
        };
        let mut common = String::from("Texture2D Map;\nSamplerState State;\n");
        for header in 0..headers {
            engine.write(&format!("h{header}.hlsli"), &header_text(header))?;
            writeln!(common, "#include \"h{header}.hlsli\"")?;
        }
        engine.write("common.hlsli", &common)?;
        for (number, name) in engine.shaders.iter().enumerate() {
            engine.write(name, &shader_text(number, headers))?;
        }
        Ok(engine)
    }

    fn write(&self, name: &str, text: &str) -> Result {
        Ok(fs::write(self.folder.path().join(name), text)?)
    }

    fn command(&self, program: &Path) -> Command {
        let mut command = timed_command(program);
        command.current_dir(self.folder.path());
        command
    }

    /// The milliseconds that a process for each shader takes.
    fn time_each(&self, program: &Path, flags: &[&str], cache: Option<&str>) -> Result<f64> {
        let environment = cache.map(|folder| ("HLSLC_CACHE", folder));
        self.shaders.iter().map(|shader| time(self.command(program).args(flags).arg(shader).envs(environment))).sum()
    }

    /// The milliseconds that the example `time_interface` reports for all the shaders.
    fn time_library(&self, built: &Path, kind: &str, library: &Path) -> Result<f64> {
        let mut command = self.command(&built.join("examples/time_interface"));
        command.arg(kind).arg(library).arg(FLAGS.join(" ")).args(&self.shaders);
        Ok(String::from_utf8(command.stderr(Stdio::inherit()).output()?.stdout)?.trim().parse()?)
    }

    /// The milliseconds from a keystroke to its diagnostics, at the 95th percentile.
    fn time_editor(&self, hlslc: &Path) -> Result<f64> {
        let mut server = self.command(hlslc).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut input = server.stdin.take().ok_or("the server has no input")?;
        let mut output = BufReader::new(server.stdout.take().ok_or("the server has no output")?);
        let mut send = |mut message: Value| {
            message["jsonrpc"] = "2.0".into();
            let text = message.to_string();
            input.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes())
        };
        let path = self.folder.path().join(&self.shaders[0]);
        let uri = format!("file://{}", path.display());
        let text = fs::read_to_string(path)?;
        send(json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }))?;
        await_message(&mut output, "capabilities")?;
        send(json!({ "method": "initialized", "params": {} }))?;
        let document = json!({ "uri": uri, "languageId": "hlsl", "version": 0, "text": text });
        send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }))?;
        await_message(&mut output, "publishDiagnostics")?;
        let mut times = Vec::new();
        for version in 1..=KEYSTROKES {
            let name = format!("missing{version}x");
            let change = json!([{ "text": text.replace("return color", &format!("return {name}")) }]);
            let params = json!({ "textDocument": { "uri": uri, "version": version }, "contentChanges": change });
            let start = Instant::now();
            send(json!({ "method": "textDocument/didChange", "params": params }))?;
            await_message(&mut output, &name)?;
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
        server.kill()?;
        server.wait()?;
        times.sort_by(f64::total_cmp);
        Ok(times[KEYSTROKES * 95 / 100])
    }
}

fn header_text(header: usize) -> String {
    let mut text = format!("#pragma once\ncbuffer Settings{header} {{ float4 tint{header}; uint steps{header}; }};\n");
    for number in 0..FUNCTIONS_PER_HEADER {
        // A function calls the one of half its number, so the calls are a few deep.
        let start = if number == 0 { "uv.xyxy".into() } else { format!("effect{header}_{}(uv.yx)", number / 2) };
        text += &format!(
            "float4 effect{header}_{number}(float2 uv) {{
    float4 sum = {start};
    for (uint step = 0; step < steps{header}; ++step) {{
        float4 texel = Map.SampleLevel(State, uv + step * {number}.5, 0);
        if (texel.a > tint{header}.a) sum += lerp(texel, tint{header}, saturate(dot(sum.xyz, texel.xyz)));
    }}
    return sum / max(length(sum), 1e-3);
}}\n"
        );
    }
    text
}

fn shader_text(number: usize, headers: usize) -> String {
    let effect = |salt: usize| format!("effect{}_{}", number * salt % headers, (number + salt) % FUNCTIONS_PER_HEADER);
    format!(
        "#include \"common.hlsli\"
float4 main(float2 uv : TEXCOORD) : SV_Target {{
    float4 color = {}(uv) * {}(uv * {number});
    return color;
}}\n",
        effect(1),
        effect(7)
    )
}

/// Reads the server's messages up to one that has `word` in it.
fn await_message(output: &mut BufReader<impl Read>, word: &str) -> Result {
    loop {
        let mut header = String::new();
        output.read_line(&mut header)?;
        let length = header.trim().strip_prefix("Content-Length: ").ok_or("the server has stopped")?.parse()?;
        output.read_line(&mut header)?;
        let mut body = vec![0; length];
        output.read_exact(&mut body)?;
        if String::from_utf8(body)?.contains(word) {
            return Ok(());
        }
    }
}

/// In milliseconds.
fn time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

fn find_dxc() -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| folder.join("dxc").canonicalize().ok())
}

fn library_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{}{name}{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX))
}

/// `built` has the command, the libraries and the examples.
pub fn print(built: &Path) -> Result {
    let built = &built.canonicalize()?;
    for (headers, shaders) in [(1, 5), (20, 100)] {
        println!(
            "\n| {shaders} shaders under {} functions | hlslc | DXC | Times faster |",
            headers * FUNCTIONS_PER_HEADER
        );
        println!("|---|--:|--:|--:|");
        print_rows(built, &Engine::generate(headers, shaders)?)?;
    }
    Ok(())
}

fn print_rows(built: &Path, engine: &Engine) -> Result {
    let row = |name: &str, ours: f64, theirs: Option<f64>| match theirs {
        Some(theirs) => println!("| {name} | {ours:.1} ms | {theirs:.0} ms | {:.1} |", theirs / ours),
        None => println!("| {name} | {ours:.1} ms | | |"),
    };
    let hlslc = &built.join("hlslc");
    let dxc = find_dxc();
    let time_dxc = |flags: &[&str]| dxc.as_ref().map(|dxc| engine.time_each(dxc, flags, None)).transpose();

    let preprocess = ["-P", "-Fi", "out"];
    row("`-P`, a process each", engine.time_each(hlslc, &preprocess, None)?, time_dxc(&preprocess)?);
    let compile = [&FLAGS[..], &["-Fo", "out"]].concat();
    let commands = time_dxc(&compile)?;
    row("The command, a process each", engine.time_each(hlslc, &compile, None)?, commands);
    row("The same with `HLSLC_CACHE`", engine.time_each(hlslc, &compile, Some("cache"))?, commands);
    row("`hlslc check`", time(engine.command(hlslc).arg("check").args(FLAGS).args(&engine.shaders))?, commands);

    // An installation of DXC has `bin` beside `lib`.
    let peer =
        dxc.iter().flat_map(|dxc| dxc.ancestors().nth(2)).map(|root| library_in(&root.join("lib"), "dxcompiler"));
    let calls = peer.filter(|it| it.exists()).map(|it| engine.time_library(built, "com", &it)).next().transpose()?;
    row("The Rust library", engine.time_library(built, "rust", built)?, calls);
    row("The C library", engine.time_library(built, "c", &library_in(built, "hlslc_c"))?, calls);
    row("`dxcompiler`", engine.time_library(built, "com", &library_in(built, "dxcompiler"))?, calls);

    row("`hlslc init`", time(engine.command(hlslc).arg("init"))?, None);
    let build = || time(engine.command(hlslc).args(["build", "--jobs", "1"]));
    row("A cold build on one core", build()?, commands);
    engine.write("h0.hlsli", &header_text(0).replace("step * 30.5", "step * 30.25"))?;
    row("A build after editing a function in a header", build()?, commands);
    row("From a keystroke to its diagnostics, 95th percentile", engine.time_editor(hlslc)?, None);
    Ok(())
}
