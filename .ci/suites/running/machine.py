"""A user's machine, inside the namespaces that running.sh makes."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
import unittest
import urllib.request
from pathlib import Path

EXAMPLES = Path("examples").resolve()
GATEWAY = "http://127.0.0.1:27183"

if os.getpid() != 1:
    raise SystemExit("These tests mount folders and use the default port. Run .ci/suites/running.sh.")
subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


class Machine(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.user = self.root / "Ann Lée"
        self.program = self.user / ".cargo/bin/scenegate"
        self.program.parent.mkdir(parents=True)
        shutil.copy(os.environ["SCENEGATE_BIN"], self.program)
        self.environment = {"HOME": str(self.user), "PATH": os.environ["PATH"]}

    def scenegate(self, *words):
        return subprocess.run(
            [self.program, *words], env=self.environment, cwd=self.root, capture_output=True, text=True, check=False
        )

    def start(self, command):
        gateway = subprocess.Popen(command, env=self.environment, cwd=self.user, stdout=subprocess.DEVNULL)
        self.addCleanup(gateway.wait)
        self.addCleanup(gateway.kill)
        while self.scenegate("status").returncode != 0:
            self.assertIsNone(gateway.poll(), "the gateway did not start")
            time.sleep(0.05)
        return gateway

    def connect_editor(self, folder):
        """A stand-in for our add-on, which answers every call. Gives the list of the tools that reach it."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def send(route, headers, body=None):
            request = urllib.request.Request(GATEWAY + route, body and json.dumps(body).encode(), headers)
            with opener.open(request) as response:
                return json.loads(response.read() or "null")

        token = (self.user / ".openclaw/unity-bridge.token").read_text()
        addon = {"protocol": 1, "processId": 1, "projectPath": folder, "instanceId": "one", "heldCalls": []}
        session = send("/unity/register", {"X-OpenClaw-Bridge-Token": token}, {"project": "Demo", "scenegate": addon})
        headers, session_id = {"X-OpenClaw-Session": session["sessionToken"]}, session["sessionId"]
        received, done = [], threading.Event()

        def answer():
            while not done.is_set():
                if command := send(f"/unity/poll?sessionId={session_id}&wait=200", headers):
                    received.append(command["tool"])
                    result = {"sessionId": session_id, "success": True, "result": {"success": True}}
                    send("/unity/result", headers, command | result)

        thread = threading.Thread(target=answer)
        thread.start()
        self.addCleanup(thread.join)
        self.addCleanup(done.set)
        return received
