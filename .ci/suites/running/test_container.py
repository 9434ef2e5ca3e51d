"""A caller with its own network and root folder, which holds only what the dev-container example mounts."""

import json
import shlex
import shutil
import subprocess
from pathlib import Path

from machine import EXAMPLES, GATEWAY, Machine

CONTAINER = json.loads((EXAMPLES / "dev-container/socket/devcontainer.json").read_text())


class Container(Machine):
    def setUp(self):
        super().setUp()
        self.project = shutil.copytree(EXAMPLES / "demo-project", self.user / "Games/Demo")
        self.assertEqual(self.scenegate("setup", "unity", "--project", self.project).returncode, 0)
        self.home = self.user / ".scenegate"
        self.home.mkdir(exist_ok=True)
        mapping = f'"{CONTAINER["workspaceFolder"]}" = "{self.project}"'
        (self.home / "config.toml").write_text(f'socket = "socket/gateway.sock"\n[path_map]\n{mapping}\n')
        self.token = self.scenegate("token", "create", "agent", "--profile", "careful").stdout
        self.gateway = self.start([self.program, "serve", "--allow-changes"])

    def command(self, script):
        root = self.root / "container"
        for folder in ["usr", "etc", "opt", "home/agent"]:
            (root / folder).mkdir(parents=True, exist_ok=True)
        for name in ["bin", "lib", "lib64"]:
            if not (root / name).is_symlink():
                (root / name).symlink_to(f"usr/{name}")
        mounts = [("--rbind", "/usr", root / "usr"), ("--bind", self.program.parent, root / "opt")]
        for mount in [CONTAINER["workspaceMount"], *CONTAINER["mounts"]]:
            fields = dict(field.partition("=")[::2] for field in mount.split(","))
            source = fields["source"].replace("${localWorkspaceFolder}", str(self.project))
            target = root / fields["target"].lstrip("/")
            target.mkdir(parents=True, exist_ok=True)
            options = "--options=bind,ro" if "readonly" in fields else "--bind"
            mounts.append((options, source.replace("${localEnv:HOME}", str(self.user)), target))
        steps = [["ip", "link", "set", "lo", "up"], *(["mount", *map(str, mount)] for mount in mounts)]
        enter = [
            "unshare",
            f"--root={root}",
            f"--wd={CONTAINER['workspaceFolder']}",
            "sh",
            "-c",
            f"PATH=/opt:$PATH; {script}",
        ]
        environment = (
            self.environment | CONTAINER["containerEnv"] | {"HOME": "/home/agent", "SCENEGATE_TOKEN": self.token}
        )
        words = ["unshare", "--net", "--mount", "sh", "-c", " && ".join(map(shlex.join, [*steps, enter]))]
        return {"args": words, "env": environment, "text": True}

    def inside(self, script, code=0):
        done = subprocess.run(**self.command(script), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
        self.assertEqual(done.returncode, code, done.stdout)
        return done.stdout

    def test_the_socket_is_the_only_way_to_change_the_project(self):
        received = self.connect_editor(str(self.project))
        self.inside(f"test -e {shlex.quote(str(self.home))}", code=1)
        self.assertIn("Read-only file system", self.inside("touch Assets/New.cs", code=1))
        self.assertIn("Read-only file system", self.inside("rm /run/scenegate/gateway.sock", code=1))
        self.assertIn("did not answer", self.inside(f"SCENEGATE_URL={GATEWAY} scenegate status", code=4))
        self.inside("SCENEGATE_TOKEN=wrong scenegate status", code=3)
        self.assertIn("as the operator", self.inside("scenegate allow add project", code=2))

        change = """scenegate call gameobject.create '{"name": "Crate"}'"""
        self.inside(change, code=3)
        self.assertEqual(received, [])
        self.inside(f"cd Assets && {change} --confirm")
        self.assertEqual(received, ["gameobject.create"])
        record = json.loads(self.scenegate("audit", "--json", "-n", "1").stdout)
        self.assertEqual((record["agent"], record["project"]), ("agent", str(self.project)))
        self.assertIn("An Editor answers", self.inside(CONTAINER["postAttachCommand"]))
        self.assertEqual(self.inside("ls -A /home/agent"), "")

    def test_a_running_mcp_outlasts_a_restart_and_never_answers_by_itself(self):
        mcp = self.enterContext(
            subprocess.Popen(**self.command("scenegate mcp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )

        def ask(method, **params):
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=mcp.stdin, flush=True
            )
            return json.loads(mcp.stdout.readline())["result"]

        def read():
            return ask("tools/call", name="unity_read", arguments={"tool": "scene.list"})["content"][0]["text"]

        ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "tests", "version": "1"})
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=mcp.stdin, flush=True)
        self.assertRegex(read(), "Main.unity.*saved files")
        self.gateway.kill()
        self.gateway.wait()
        self.assertIn("did not answer", read())
        self.start([self.program, "serve"])
        self.assertIn("Main.unity", read())


class Wsl(Machine):
    def test_a_windows_editor_and_its_folder_under_mnt_are_one_project(self):
        project = Path("/mnt/c/Games/Demo")
        shutil.copytree(EXAMPLES / "demo-project", self.root / "mnt/c/Games/Demo")
        subprocess.run(["mount", "--bind", self.root / "mnt", "/mnt"], check=True)
        self.addCleanup(subprocess.run, ["umount", "/mnt"], check=True)
        self.start([self.program, "serve"])
        self.connect_editor(r"C:\Games\Demo")
        reply = json.loads(self.scenegate("call", "scene.list", "--json", "--project", project).stdout)
        self.assertEqual(reply["source"], "editor")
        self.assertIn('editor: "Demo"', self.scenegate("doctor", "--project", project).stdout)
