#!/usr/bin/env python3
"""Run the official Neo4j Community server, with Neo4j Browser, where there is no Docker.

    python scripts/neo4j_server.py ~/neo4j-data

It needs Java 25 and Maven, which fetches the server once. The server listens on loopback only and sends no
usage reports. Its password is NEO4J_PASSWORD, or else a random one that is shown once. Ctrl-C stops it.
Neo4j is GPL software, and only ever runs as a process of its own.
"""

import argparse
import contextlib
import os
import re
import secrets
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

from graphkit.base import storage

VERSION = "2026.08.1"  # Maven Central lists 2026.10.2, but lacks one of its dependencies
LONG_TERM = "5.26.30"  # which users' own servers may run, so it is tested too
BROWSER_VERSION = "5.24.0"

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphkit</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version></dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{}</version>
    </dependency>
  </dependencies>
</project>
"""

# docker-compose.yml has the same settings, and a test keeps the two alike.
SETTINGS = {
    "server.memory.heap.initial_size": "512m",
    "server.memory.heap.max_size": "512m",
    "server.memory.pagecache.size": "512m",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
}
# Neo4j 5 knows none of these, and an unknown setting stops it.
LATER_SETTINGS = {
    "db.query.default_language": "CYPHER_25",  # as in new installations
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",  # or it announces itself on the local network
}
TLS_SETTINGS = {
    "server.bolt.tls_level": "OPTIONAL",  # Browser connects without it
    "dbms.ssl.policy.bolt.enabled": "true",
    "dbms.ssl.policy.bolt.base_directory": "certificates",
    "dbms.ssl.policy.bolt.client_auth": "NONE",
}
JAVA = 25
JAVA_OPTIONS = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in ("java.nio", "java.io", "sun.nio.ch")]


class ServerError(Exception):
    pass


class Server:
    """A server whose data and logs are under `home`. It can be stopped and started again on the same ports."""

    def __init__(
        self, home: Path, password: str, version: str = VERSION, bolt: int = 0, http: int = 0
    ) -> None:
        self.home, self.password, self.version = home.absolute(), password, version
        with (
            socket.create_server(("127.0.0.1", bolt)) as one,
            socket.create_server(("127.0.0.1", http)) as two,
        ):
            self.bolt, self.http = one.getsockname()[1], two.getsockname()[1]
        self.uri = f"bolt://127.0.0.1:{self.bolt}"
        self.browser = f"http://127.0.0.1:{self.http}/browser/"
        self.java_options, self.settings = list(JAVA_OPTIONS), dict(SETTINGS)
        self.process: subprocess.Popen | None = None

    def offer_tls(self) -> Path:
        """Let Bolt be encrypted from the next start. Returns the server's own certificate, which is made once."""
        certificate, key = (self.home / "certificates" / name for name in ("public.crt", "private.key"))
        if not certificate.exists():
            if not shutil.which("openssl"):
                raise ServerError("Making a certificate needs openssl on the PATH.")
            certificate.parent.mkdir(0o700, parents=True, exist_ok=True)
            request = "req -x509 -newkey rsa:2048 -nodes -days 3650 -subj /CN=graphkit"
            names = ["-addext", "subjectAltName=IP:127.0.0.1"]
            command = ["openssl", *request.split(), *names, "-keyout", str(key), "-out", str(certificate)]
            if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
                raise ServerError(f"openssl could not make a certificate:\n{done.stderr[-2000:]}")
        self.settings |= TLS_SETTINGS
        return certificate

    def start(self) -> None:
        if reason := missing_tools():
            raise ServerError(reason)
        later = is_later(self.version)
        settings = self.settings | (LATER_SETTINGS if later else {})
        for name, port in (("bolt", self.bolt), ("http", self.http)):
            settings |= {
                f"server.{name}.{kind}_address": f"127.0.0.1:{port}" for kind in ("listen", "advertised")
            }
        conf = self.home / "conf"
        conf.mkdir(parents=True, exist_ok=True)
        (conf / "neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        heap = settings["server.memory.heap.max_size"]
        command = [
            java(),
            "-cp",
            str(jars(self.version) / "*"),
            f"-Xms{heap}",
            f"-Xmx{heap}",
            *self.java_options,
        ]
        if not has_data(self.home):
            self._set_password(command)
        main = f"org.neo4j.server.{'Neo4jCommunity' if later else 'CommunityEntryPoint'}"
        log = self.home / "server.log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [*command, main, f"--home-dir={self.home}", f"--config-dir={conf}"],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + 180
        while not _listens(self.http):  # which opens last
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop(kill=True)
                raise ServerError(f"Neo4j did not start. See {log} and {self.home / 'logs'}.")
            time.sleep(0.1)

    def stop(self, kill: bool = False) -> None:
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            self.process.wait()

    def _set_password(self, command: list[str]) -> None:
        """Java reads the arguments from a private file, since other users can see a command line."""
        arguments = self.home / "arguments"
        quoted = self.password.replace("\\", "\\\\").replace('"', '\\"')
        arguments.touch(0o600)
        try:
            arguments.write_text(f'org.neo4j.cli.AdminTool dbms set-initial-password -- "{quoted}"')
            places = {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")}
            done = subprocess.run([*command, f"@{arguments}"], env=os.environ | places, capture_output=True)
        finally:
            arguments.unlink()
        if done.returncode:
            raise ServerError("Neo4j refused the password. It needs at least 8 characters.")


def is_later(version: str) -> bool:
    return not version.startswith("5.")


def has_data(home: Path) -> bool:
    return (home / "data" / "databases" / "system").is_dir()


def java() -> str:
    return str(Path(os.environ["JAVA_HOME"], "bin", "java")) if os.environ.get("JAVA_HOME") else "java"


def missing_tools() -> str | None:
    """Why the server cannot run on this machine, if it cannot."""
    said = subprocess.run([java(), "-version"], capture_output=True).stderr if shutil.which(java()) else b""
    found = re.search(rb'version "(\d+)', said)
    if not found or int(found[1]) < JAVA:
        return f"The server needs Java {JAVA} or later, on the PATH or under JAVA_HOME."
    return None if shutil.which("mvn") else "Fetching Neo4j needs Maven (mvn) on the PATH."


def jars(version: str) -> Path:
    """The server's class path, fetched once into graphkit's cache."""

    def fetch(folder: Path) -> None:
        print(f"Fetching Neo4j {version} with Maven, once...", file=sys.stderr)
        (folder / "pom.xml").write_text(POM.format(version, BROWSER_VERSION))
        maven = [
            shutil.which("mvn") or "mvn",
            "-B",
            "-q",
            "dependency:copy-dependencies",
            "-DoutputDirectory=lib",
        ]
        # It ends before Java's second compiler would pay off.
        brief = {"MAVEN_OPTS": f"-XX:TieredStopAtLevel=1 {os.environ.get('MAVEN_OPTS', '')}"}
        done = subprocess.run(maven, cwd=folder, env=os.environ | brief, capture_output=True, text=True)
        if done.returncode:
            raise ServerError(f"Maven could not fetch Neo4j {version}:\n{done.stdout[-2000:]}")

    return storage.filled_once(storage.cache_folder(), "neo4j", (version, BROWSER_VERSION), fetch) / "lib"


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("home", type=Path, help="the folder for the server's data and logs")
    parser.add_argument("--version", default=VERSION, help="the Neo4j release (default: %(default)s)")
    parser.add_argument("--bolt", type=int, help="the Bolt port (default: the last one used, or a free one)")
    parser.add_argument("--http", type=int, help="Browser's port (default: likewise)")
    parser.add_argument("--tls", action="store_true", help="offer TLS too, with a certificate of its own")
    options = parser.parse_args()
    # A workspace remembers its server's address, so a server keeps its ports.
    conf = options.home / "conf" / "neo4j.conf"
    used = dict(
        re.findall(r"server\.(\w+)\.listen_address=.*:(\d+)", conf.read_text() if conf.exists() else "")
    )
    bolt, http = options.bolt or int(used.get("bolt", 0)), options.http or int(used.get("http", 0))
    given, is_new = os.environ.get("NEO4J_PASSWORD"), not has_data(options.home)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server = Server(options.home, given or secrets.token_hex(12), options.version, bolt, http)
    except OSError as error:
        sys.exit(f"{error.strerror}. Choose other ports with --bolt and --http.")
    try:
        with contextlib.suppress(KeyboardInterrupt):
            certificate = options.tls and server.offer_tls()
            server.start()
            if is_new and not given:
                print(f"export NEO4J_PASSWORD={server.password}   # keep it: it is not shown again")
            if certificate:
                print(f"export NEO4J_CERTIFICATE={shlex.quote(str(certificate))}")
            uri = server.uri.replace("bolt", "bolt+s") if certificate else server.uri
            print(f"Give graphkit --neo4j {uri}\nNeo4j Browser is at {server.browser}", flush=True)
            sys.exit(server.process.wait() if server.process else 1)
    except ServerError as error:
        sys.exit(str(error))
    finally:
        server.stop()


if __name__ == "__main__":
    main()
