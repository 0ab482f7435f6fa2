"""Where shipped files are, and how files are written so that a kill never leaves half of one."""

import json
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import IO, Any

Json = Any  # whatever `json.loads` returns

_HERE = Path(__file__).resolve().parent.parent
# A wheel carries data/ inside the package; in a checkout it lies beside it.
DATA = _HERE / "data" if (_HERE / "data").is_dir() else _HERE.parent / "data"


@contextmanager
def atomic(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that replaces `path` only once it is whole and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(path.name + ".partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def claimed(path: Path) -> Iterator[None]:
    """Be the only writer of `path`, or fail at once. So does a folder that cannot be written.

    The lock is the operating system's, so it ends with its process, however that ends.
    """
    from filelock import FileLock, Timeout

    marker = path.with_name(path.name + ".lock")
    lock = FileLock(marker)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise BlockingIOError(
            f"Another command is writing to {path}. Wait for it to end, or write somewhere else."
        ) from None
    except OSError as error:
        raise OSError(f"Nothing can be written in {path.parent}: {error}") from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows keeps a file that is open
            marker.unlink()
        lock.release()


def plain(value: object) -> Json:
    """`value` in JSON's types alone, so that NumPy numbers never reach a checkpoint."""
    return json.loads(json.dumps(value, default=stand_in))


def stand_in(value: object) -> object:
    """An array as a list, and a class or function, such as a setting may hold, as its name."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return getattr(value, "__qualname__", None) or repr(value)


def write_json(path: Path, value: object) -> None:
    with atomic(path) as file:
        file.write(json.dumps(plain(value), indent=2).encode("utf-8") + b"\n")


def versions() -> dict[str, str]:
    """The versions that a result depends on."""
    packages = ("bandits-to-flight", "torch", "numpy", "scipy", "gymnasium", "box2d")
    return {"python": platform.python_version()} | {p: metadata.version(p) for p in packages}


def load_record(name: str) -> dict[str, Json]:
    """The record of a shipped checkpoint or study, such as `"q_net"` or `"studies/ablation"`."""
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
