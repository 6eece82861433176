"""Rules that compile HLSL with hlslc.

The compiler is one of each action's declared inputs, every path is relative, and no environment variable is passed.
So an action gives the same bytes anywhere, and can be cached and executed remotely.
"""

HlslInfo = provider(
    doc = "Headers, and how to find them.",
    fields = {"headers": "A depset of files.", "includes": "A depset of folders.", "defines": "A depset of NAME[=VALUE]."},
)

_LIBRARY_ATTRS = {
    "hdrs": attr.label_list(allow_files = True, doc = "The files that may be included."),
    "includes": attr.string_list(doc = "Folders to look for them in, relative to the package."),
    "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
    "deps": attr.label_list(providers = [HlslInfo], doc = "hlslc_library targets."),
}

_COMPILER_ATTRS = {"_compiler": attr.label(default = Label("//:compiler"), allow_files = True, cfg = "exec")}

def _compiler(ctx):
    if len(ctx.files._compiler) != 1:
        fail("name the hlslc binary with --@rules_hlslc//:compiler=LABEL")
    return ctx.files._compiler[0]

def _info(ctx):
    deps = [dep[HlslInfo] for dep in ctx.attr.deps]

    # A generated header is at the same path under the output folder.
    includes = [
        "/".join([part for part in [root, ctx.label.workspace_root, ctx.label.package, folder] if part]) or "."
        for folder in ctx.attr.includes
        for root in ["", ctx.bin_dir.path]
    ]
    return HlslInfo(
        headers = depset(ctx.files.hdrs, transitive = [dep.headers for dep in deps]),
        includes = depset(includes, transitive = [dep.includes for dep in deps], order = "preorder"),
        defines = depset(ctx.attr.defines, transitive = [dep.defines for dep in deps], order = "postorder"),
    )

def _library(ctx):
    return [_info(ctx)]

hlslc_library = rule(implementation = _library, attrs = _LIBRARY_ATTRS, doc = "Headers that shaders share.")

def _combinations(permutations):
    combinations = [[]]
    for name, values in permutations.items():
        combinations = [known + ([(name, value)] if value else []) for known in combinations for value in values]
    return combinations

def _shader(ctx):
    info = _info(ctx)
    is_spirv = ctx.attr.target == "spirv"
    outputs = []
    for macros in _combinations(ctx.attr.permutations):
        name = "".join([ctx.label.name] + [".%s-%s" % macro for macro in macros]) + (".spv" if is_spirv else ".dxil")
        code, reflection = ctx.actions.declare_file(name), ctx.actions.declare_file(name + ".json")
        args = ctx.actions.args()
        args.add_all(["-T", ctx.attr.profile, "-E", ctx.attr.entry] + (["-spirv"] if is_spirv else []))
        args.add_all(info.includes, before_each = "-I")
        args.add_all(info.defines, before_each = "-D")
        args.add_all(["%s=%s" % macro for macro in macros], before_each = "-D")
        args.add_all(ctx.attr.flags + [ctx.file.src, "-Fo", code, "--reflect", reflection])
        ctx.actions.run(
            executable = _compiler(ctx),
            arguments = [args],
            inputs = depset([ctx.file.src], transitive = [info.headers]),
            outputs = [code, reflection],
            mnemonic = "HlslCompile",
            progress_message = "Compiling %{output}",
        )
        outputs += [code, reflection]
    return [DefaultInfo(files = depset(outputs))]

hlslc_shader = rule(
    implementation = _shader,
    doc = "Compiles each permutation to NAME.MACRO-VALUE.spv or .dxil, with its reflection data beside it.",
    attrs = _LIBRARY_ATTRS | _COMPILER_ATTRS | {
        "src": attr.label(allow_single_file = True, mandatory = True),
        "profile": attr.string(mandatory = True, doc = "Such as ps_6_0."),
        "entry": attr.string(default = "main"),
        "target": attr.string(default = "spirv", values = ["spirv", "dxil"]),
        "permutations": attr.string_list_dict(doc = "Each macro's values. An empty string leaves it undefined."),
        "flags": attr.string_list(doc = "Further flags of DXC."),
    },
)

def _embed(ctx):
    args = ctx.actions.args()
    args.add("generate")
    args.add("--rust" if ctx.outputs.out.extension == "rs" else "--header", ctx.outputs.out)
    shaders = ctx.actions.args()
    shaders.add_all([file for file in ctx.files.shaders if file.extension != "json"], format_each = '"%s"')
    shaders.use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = _compiler(ctx),
        arguments = [args, shaders],
        inputs = ctx.files.shaders,
        outputs = [ctx.outputs.out],
        mnemonic = "HlslEmbed",
    )

hlslc_embed = rule(
    implementation = _embed,
    doc = "Generates Rust, if `out` ends in .rs, and otherwise a header for C and C++.",
    attrs = _COMPILER_ATTRS | {
        "shaders": attr.label_list(mandatory = True, doc = "hlslc_shader targets."),
        "out": attr.output(mandatory = True),
    },
)
