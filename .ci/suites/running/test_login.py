"""Each login file is parsed, and the command line that it holds is run. No service manager is started."""

import configparser
import plistlib
import shlex
import subprocess
from xml.etree import ElementTree

from machine import EXAMPLES, GATEWAY, Machine

LOGIN = EXAMPLES / "login"


class Login(Machine):
    def assert_serves_until_stopped(self, command):
        gateway = self.start(command)
        self.assertRegex(self.scenegate("status").stdout, f"{GATEWAY}.*\n.*blocked")
        self.assertEqual(self.scenegate("stop").returncode, 0)
        self.assertEqual(gateway.wait(), 0, "a service manager would restart it")

    def test_the_systemd_unit(self):
        file = LOGIN / "scenegate.service"
        environment = self.environment | {"XDG_RUNTIME_DIR": str(self.root)}
        verified = subprocess.run(
            ["systemd-analyze", "--user", "verify", file], env=environment, capture_output=True, check=False
        )
        self.assertEqual((verified.returncode, verified.stderr), (0, b""))

        unit = configparser.ConfigParser(interpolation=None)
        unit.read(file)
        command = [word.replace("%h", str(self.user)) for word in shlex.split(unit["Service"]["ExecStart"])]
        self.assert_serves_until_stopped(command)
        gateway = self.start(command)
        self.assertEqual(self.scenegate(*command[1:]).returncode, int(unit["Service"]["RestartPreventExitStatus"]))
        gateway.terminate()
        self.assertEqual(gateway.wait(), 0)

    def test_the_launchd_agent(self):
        file = LOGIN / "com.scenegate.gateway.plist"
        agent = plistlib.loads(file.read_bytes())
        self.assertEqual(agent["Label"], file.stem)
        (self.user / "Library/Logs").mkdir(parents=True)
        self.assert_serves_until_stopped(agent["ProgramArguments"])
        self.assertIn("listening", (self.user / "Library/Logs/scenegate.log").read_text())

    def test_the_windows_task(self):
        action = ElementTree.parse(LOGIN / "scenegate-task.xml").find("{*}Actions/{*}Exec")
        program = action.findtext("{*}Command").strip('"').removesuffix(".exe").replace("\\", "/")
        program = program.replace("%USERPROFILE%", str(self.user))
        self.assert_serves_until_stopped([program, *action.findtext("{*}Arguments").split()])
