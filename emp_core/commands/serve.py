"""`emp serve`: the dashboard, with the settings that lie beside its app.py."""

import os
import re
import subprocess
import sys
from argparse import Namespace
from ipaddress import ip_address

from emp_core.errors import InputError, check_whole
from emp_core.locations import app_folder

LOCAL_NAMES = ("localhost", "127.0.0.1")


def _is_every_interface(address: str) -> bool:
    try:
        return ip_address(address).is_unspecified
    except ValueError:
        return not address


def _checked_path(path: str) -> str:
    parts = path.strip("/").split("/")
    if path.strip("/") and not all(re.fullmatch(r"[\w~-][\w.~-]*", part, re.ASCII) for part in parts):
        raise InputError(f"--base-path must be a plain path, such as tools/emp, not {path!r}.")
    return "/".join(parts)


def _checked_name(host: str) -> str:
    """The name alone is compared, so one with a scheme or a port would never match."""
    if "/" in host or host.count(":") == 1:
        raise InputError(f"--allow-host takes a name alone, such as example.org, not {host!r}.")
    return host


def streamlit_arguments(options: Namespace) -> list[str]:
    """Flags outrank Streamlit's environment variables, so that those cannot open the server up."""
    hosts = [*LOCAL_NAMES, *map(_checked_name, options.allow_host or ())]
    if not _is_every_interface(options.address):
        hosts.append(options.address)
    elif not options.allow_host:
        raise InputError("To listen on every interface, add --allow-host with the name that visitors type.")
    flags = [f"--server.address={options.address}", "--browser.gatherUsageStats=false"]
    flags += [f"--server.allowedHosts={host}" for host in dict.fromkeys(hosts)]
    if options.allow_host:
        # Without a name to print, Streamlit would ask a service on the internet for this computer's address.
        flags.append(f"--browser.serverAddress={options.allow_host[0]}")
    if options.port is not None:
        check_whole("--port", options.port, 1, 65_535)
        flags.append(f"--server.port={options.port}")
    if options.base_path is not None:
        flags.append(f"--server.baseUrlPath={_checked_path(options.base_path)}")
    if options.no_browser:
        flags.append("--server.headless=true")
    return ["run", str(app_folder() / "app.py"), *flags]


def run(options: Namespace) -> None:
    # -P keeps the working folder, which may hold anyone's files, off the import path.
    command = [sys.executable, "-P", "-m", "streamlit", *streamlit_arguments(options)]
    if os.name == "posix":
        os.execv(sys.executable, command)  # the server keeps this process's id, and gets its signals
    sys.exit(subprocess.call(command))
