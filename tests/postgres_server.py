"""A real PostgreSQL server on loopback, for tests and benchmarks."""

import getpass
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

PASSWORD = "planted-secret"


def programs():
    """The folder with initdb, which Debian keeps off the PATH."""
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *map(Path, filter(None, [shutil.which("initdb")]))]
    return found[-1].resolve().parent if found else None


@contextmanager
def postgres_server(*settings):
    """Yields its URL and a function that stops it."""
    user = "postgres" if getpass.getuser() == "root" else None  # the server refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()

        def run(program, *arguments, check=True):
            subprocess.run(
                [programs() / program, "-D", f"{folder}/data", *arguments],
                user=user,
                cwd=folder,
                check=check,
                capture_output=True,
            )

        def stop():
            run("pg_ctl", "stop", "-m", "immediate", check=False)

        run(
            "initdb",
            "-U",
            "dq",
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        )
        options = ["listen_addresses=127.0.0.1", f"port={port}", "unix_socket_directories=", "fsync=off", *settings]
        run("pg_ctl", "start", "-w", "-l", "log", "-o", " ".join(f"-c {option}" for option in options))
        try:
            yield f"postgresql://dq:{PASSWORD}@127.0.0.1:{port}/postgres", stop
        finally:
            stop()
