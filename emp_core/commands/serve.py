"""`emp serve`: the dashboard, with the settings that lie beside its app.py."""

import os
import re
import secrets
import socket
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from ipaddress import ip_address

from emp_core.commands.terminal import say
from emp_core.errors import InputError, check_whole
from emp_core.export.policy import CLASS_DAYS, CLASS_MEGABYTES, OWN_MEGABYTES, OWNER_CODE, OWNER_LINK, Policy
from emp_core.locations import app_folder

LOCAL_NAMES = ("localhost", "127.0.0.1")
_USUAL_PORT = 8501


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


def add_keeping_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("visitors' work", "A server is shared if others can reach it.")
    either = group.add_mutually_exclusive_group().add_argument
    days = f"delete it N days after their last visit (default: never, or {CLASS_DAYS} if shared)"
    either("--keep-days", type=int, metavar="N", help=days)
    either("--keep-nothing", action="store_true", help="write nothing to the disk")
    quota = f"for each visitor (default: {OWN_MEGABYTES}, or {CLASS_MEGABYTES} if shared)"
    group.add_argument("--quota", type=int, metavar="MB", help=quota)
    group.add_argument("--store", metavar="FOLDER", help="where to keep it (default: your data folder)")


def _is_shared(options: Namespace) -> bool:
    return bool(options.allow_host) or options.address not in LOCAL_NAMES


def keeping_environment(options: Namespace) -> dict[str, str]:
    """The variables that `Policy` reads. A flag outranks one that is set, and that outranks a default."""
    usual = {"EMP_KEEP_DAYS": CLASS_DAYS, "EMP_QUOTA_MB": CLASS_MEGABYTES} if _is_shared(options) else {}
    for flag, value in (("--keep-days", options.keep_days), ("--quota", options.quota)):
        if value is not None:
            check_whole(flag, value, 1, 10**9)
    given = {"EMP_KEEP_DAYS": 0 if options.keep_nothing else options.keep_days, "EMP_QUOTA_MB": options.quota}
    given["EMP_STORE_DIR"] = options.store
    chosen = {name: value for name, value in usual.items() if not os.environ.get(name)}
    chosen |= {name: value for name, value in given.items() if value is not None}
    return {name: str(value) for name, value in chosen.items()}


def _free_port() -> int:
    for port in range(_USUAL_PORT, _USUAL_PORT + 100):
        with socket.socket() as probe, suppress(OSError):
            if (
                os.name == "posix"
            ):  # as the server does, or a port would stay taken for a minute after a restart
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(("127.0.0.1", port))
            return port
    raise InputError(f"No port near {_USUAL_PORT} is free. Choose one with --port.")


def _has_screen() -> bool:
    return sys.platform in ("darwin", "win32") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def _link_owner(options: Namespace) -> str:
    """See pages/server/owner.py. The server opens this link in place of Streamlit's."""
    options.port = options.port or _free_port()
    code = os.environ[OWNER_CODE] = secrets.token_hex(16)
    base = _checked_path(options.base_path or "")
    link = f"http://{options.address}:{options.port}/{base and base + '/'}?owner={code}"
    if not options.no_browser and _has_screen():
        os.environ[OWNER_LINK] = link
    options.no_browser = True
    return link


def run(options: Namespace) -> None:
    streamlit_arguments(options)  # refuses a wrong option before anything is promised
    os.environ.update(keeping_environment(options))
    policy = Policy.from_environment()
    say(policy.promise + ("" if policy.days == 0 else f" It is in {policy.folder}."))
    if policy.days != 0 and not _is_shared(options):
        say(f"The first browser to open this link gets your saved work: {_link_owner(options)}")
    sys.stdout.flush()
    # -P keeps the working folder, which may hold anyone's files, off the import path.
    command = [sys.executable, "-P", "-m", "streamlit", *streamlit_arguments(options)]
    if os.name == "posix":
        os.execv(sys.executable, command)  # the server keeps this process's id, and gets its signals
    sys.exit(subprocess.call(command))
