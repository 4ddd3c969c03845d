"""Run a short job in a copy of a process that has already imported the libraries.

Importing them takes longer than most tables and figures do. So one process for each call of
Snakemake imports them, and forks for each job. The job lends the copy its arguments, folder,
environment and streams. A job that finds no such process does its work itself.
"""

import atexit
import json
import os
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

ADDRESS = "SILICA_WARM"
# The process never imports llama.cpp, so a simulation loads it with its own devices and threads.
STEPS = [
    "simulate",
    "aggregate",
    "gather",
    "statistics",
    "judge",
    "render",
    "notebook",
    "explorer",
    "report",
]
STREAMS = [0, 1, 2]


def start() -> None:
    """Start the process, which ends with this one. Only Linux can fork these libraries safely."""
    if sys.platform != "linux":
        return
    folder = tempfile.mkdtemp(prefix="silica-")  # other users cannot enter it
    os.environ[ADDRESS] = str(Path(folder, "socket"))
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # as Snakemake gives a job
    server = subprocess.Popen(
        [sys.executable, "-P", "-m", "silica", "step", "keep-warm", str(os.getpid())],
        env=os.environ | one_thread,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    atexit.register(server.wait)  # so that its jobs' time and memory count as this process's
    atexit.register(server.kill)


def delegate(arguments: list[str]) -> int | str | None:
    """Have a copy run the command, and return what to exit with; None if no copy can."""
    if ADDRESS not in os.environ or arguments[:2] not in (["step", step] for step in STEPS):
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(os.environ[ADDRESS])
            socket.send_fds(connection, [b"."], STREAMS)
        except OSError:
            return None
        request = [arguments, str(Path.cwd()), dict(os.environ)]
        connection.sendall(f"{json.dumps(request)}\n".encode())
        status = connection.recv(1)
    return status[0] if status else "error: the job crashed, or was killed for want of memory"


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    """It runs `main` in a copy of this process for each job, for as long as `parent` lives."""

    max_children = sys.maxsize  # Snakemake limits the jobs
    request_queue_size = socket.SOMAXCONN
    block_on_close = False

    def __init__(self, main: Callable[[], None], parent: int) -> None:
        super().__init__(os.environ[ADDRESS], _Job)
        self.main, self._parent = main, parent

    def service_actions(self) -> None:
        super().service_actions()
        if os.getppid() != self._parent:
            shutil.rmtree(Path(os.environ[ADDRESS]).parent, ignore_errors=True)
            sys.exit()


class _Job(socketserver.StreamRequestHandler):
    server: Server

    def handle(self) -> None:
        self.server.socket.close()  # or later jobs could wait on a server that has ended
        _, streams, *_ = socket.recv_fds(self.connection, 1, len(STREAMS))
        sys.argv[1:], folder, environment = json.loads(self.rfile.readline())
        for theirs, ours in zip(streams, STREAMS, strict=True):
            os.dup2(theirs, ours)
        sys.stdout = os.fdopen(1, "w", closefd=False)  # the old one still takes a pipe for a file
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        threading.Thread(target=self._end_with_the_job, daemon=True).start()
        status = self._run()
        sys.stdout.flush()
        sys.stderr.flush()
        self.connection.sendall(bytes([status]))

    def _run(self) -> int:
        """Run the command, and report its end as Python would."""
        try:
            self.server.main()
        except SystemExit as ended:
            if not isinstance(ended.code, str):
                return ended.code or 0
            print(ended.code, file=sys.stderr)
            return 1
        except Exception:
            traceback.print_exc()
            return 1
        return 0

    def _end_with_the_job(self) -> None:
        with suppress(OSError):
            self.connection.recv(1)
        os.kill(os.getpid(), signal.SIGKILL)
