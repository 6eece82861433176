//! The Bazel rules, locally and against BuildGrid on the loopback interface.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};

use crate::{Background, HLSLC, INTEGRATIONS, PLAIN, Project, TINTED, assert_has, finish, wait_until};

const BUILD: &str = r#"
load("@rules_hlslc//:defs.bzl", "hlslc_embed", "hlslc_library", "hlslc_shader")

platform(name = "machine")
exports_files(["hlslc"])
hlslc_library(name = "common", hdrs = ["common/tint.hlsli"], includes = ["common"])
hlslc_shader(name = "tinted", src = "tinted.hlsl", profile = "ps_6_0", deps = [":common"], permutations = {"N": ["1", "2"]})
hlslc_shader(name = "plain", src = "plain.hlsl", profile = "ps_6_0", target = "dxil")
hlslc_embed(name = "all_shaders", shaders = [":tinted", ":plain"], out = "shaders.h")
hlslc_shader(name = "undeclared", src = "tinted.hlsl", profile = "ps_6_0", includes = ["common"], defines = ["N"])
"#;

/// Bazel's own tools would be fetched from a registry. The rules use none of them, so a nearly empty module stands in.
const OPTIONS: &str = "
common --override_repository=bazel_tools=%workspace%/no_tools --registry=file://%workspace%/no_tools --lockfile_mode=off
build --host_platform=//:machine --@rules_hlslc//:compiler=//:hlslc --color=no --curses=no
";

const LOCAL_REPOSITORY: &str = "
def _link(ctx):
    ctx.symlink(ctx.attr.path, '.')
local_repository = repository_rule(_link, attrs = {'path': attr.string()})
";

const SERVER: &str = "
server:
  - !channel { address: 'ADDRESS', insecure-mode: true }
authorization: { method: none }
monitoring: { enabled: false }
thread-pool-size: 20
instances:
  - name: main
    storages:
      - !lru-storage &storage { size: 1024M }
    caches:
      - !lru-action-cache &cache { storage: *storage, max-cached-refs: 256, allow-updates: true }
    schedulers:
      - !sql-scheduler &scheduler
        storage: *storage
        connection-string: sqlite:///state.db
        automigrate: yes
    services:
      - !action-cache { cache: *cache }
      - !execution { storage: *storage, action-cache: *cache, scheduler: *scheduler }
      - !cas { storage: *storage }
      - !bytestream { storage: *storage }
";

struct Workspace {
    project: Project,
    /// Where Bazel builds.
    base: Project,
}

impl Workspace {
    fn new(tint: &str) -> Self {
        let module = format!(
            "bazel_dep(name = 'rules_hlslc')\nlocal_path_override(module_name = 'rules_hlslc', path = '{INTEGRATIONS}/bazel')"
        );
        let project = Project::new(&[
            ("MODULE.bazel", &module),
            ("BUILD.bazel", BUILD),
            (".bazelrc", OPTIONS),
            ("no_tools/MODULE.bazel", "module(name = 'bazel_tools')"),
            ("no_tools/tools/build_defs/repo/BUILD", ""),
            ("no_tools/tools/build_defs/repo/local.bzl", LOCAL_REPOSITORY),
            ("tinted.hlsl", TINTED),
            ("plain.hlsl", PLAIN),
            ("common/tint.hlsli", tint),
        ]);
        fs::copy(HLSLC, project.path("hlslc")).unwrap();
        Self { project, base: Project::new(&[]) }
    }

    fn command(&self, arguments: &[&str]) -> std::process::Command {
        let root = format!("--output_base={}", self.base.path("base").display());
        let startup = ["--nohome_rc", "--nosystem_rc", "--batch", "--host_jvm_args=-XX:TieredStopAtLevel=1", &root];
        self.project.command("bazel", &[&startup, arguments].concat())
    }

    /// Builds, checks the results, and gives Bazel's account of what ran where.
    fn build(&self, flags: &[&str]) -> String {
        let text = finish(&mut self.command(&[&["build", ":all_shaders", ":tinted", ":plain"], flags].concat()), true);
        let project = &self.project;
        assert_eq!(
            project.read("bazel-bin/tinted.N-2.spv"),
            project.reference(&["-spirv", "-DN=2", "-Icommon", "tinted.hlsl"])
        );
        assert_eq!(project.read("bazel-bin/plain.dxil"), project.reference(&["plain.hlsl"]));
        assert_has(&project.text("bazel-bin/shaders.h"), "shaders_tinted_n_2_shader");
        text
    }
}

#[test]
fn bazel_builds_locally_and_remotely() {
    let home = Project::new(&[]);
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    home.write("server.yml", SERVER.replace("ADDRESS", &address));
    home.write("worker.py", include_str!("remote_worker.py"));
    home.write("actions.log", "");
    // The Python that has BuildGrid is beside its command.
    let path = std::env::var_os("PATH").unwrap_or_default();
    let server = std::env::split_paths(&path).find_map(|folder| folder.join("bgd").canonicalize().ok());
    let server = server.expect("BuildGrid's bgd is not on PATH; `cargo xtask test` sets up what tests need");
    let start = |program, arguments: &[&str]| {
        let log = File::options().create(true).append(true).open(home.path("server.log")).unwrap();
        Background(home.command(program, arguments).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    };
    let _server = start(server.clone(), &["server", "start", "server.yml"]);

    let first = Workspace::new("#define TINT N");
    assert_has(&first.build(&[]), "internal, 4 ");
    first.project.write("common/tint.hlsli", "#define TINT (N + 2)");
    assert_has(&first.build(&[]), "internal, 3 ");
    assert_has(&finish(&mut first.command(&["build", ":undeclared"]), false), "'tint.hlsli' file not found");

    wait_until("BuildGrid started", || {
        assert!(!home.text("server.log").contains("Traceback"), "{}", home.text("server.log"));
        TcpStream::connect(&address).is_ok()
    });
    let _worker = start(server.with_file_name("python"), &["worker.py", &address, "actions.log"]);
    let executor = format!("--remote_executor=grpc://{address}");
    let remote = [&executor, "--remote_instance_name=main", "--spawn_strategy=remote", "--remote_timeout=120"];
    let executed = || home.text("actions.log").lines().count();
    let second = Workspace::new("#define TINT N");
    assert_has(&second.build(&remote), "4 remote");
    assert_eq!(executed(), 4);
    second.project.write("common/tint.hlsli", "#define TINT (N + 4)");
    assert_has(&second.build(&remote), "3 remote");
    assert_eq!(executed(), 7);

    let elsewhere = Workspace::new("#define TINT (N + 4)");
    assert_has(&elsewhere.build(&remote), "4 remote cache hit");
    assert_eq!(executed(), 7);
}
