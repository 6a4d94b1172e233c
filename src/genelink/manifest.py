"""The manifest of a stored gene table or model: format version, sources and checksums."""

from __future__ import annotations

import hashlib
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from genelink.errors import BundleError, UsageError

BUNDLE = Path(__file__).parent / "bundle"
MANIFEST = "manifest.json"
_REPAIR = "Reinstall genelink or, if you built this folder, build it again."


@dataclass(frozen=True)
class Source:
    """Upstream data that a part was built from."""

    name: str
    date: str
    licence: str
    sha256: str = ""


@dataclass(frozen=True)
class Manifest:
    part: str
    format_version: int
    sources: list[Source]
    settings: dict[str, Any]
    files: dict[str, str]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_manifest(
    folder: Path, part: str, format_version: int, sources: Iterable[Source], **settings: Any
) -> None:
    """Seal a finished folder. Written last, so a folder without one is an unfinished build."""
    files = {
        path.relative_to(folder).as_posix(): checksum(path)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != MANIFEST
    }
    manifest = Manifest(part, format_version, list(sources), settings, files)
    (folder / MANIFEST).write_text(json.dumps(asdict(manifest), indent=1) + "\n", encoding="utf-8")


def read_manifest(folder: Path, part: str, format_version: int) -> Manifest:
    """Read a part's manifest and verify its files, since a damaged array would link silently."""
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        if fields["part"] != part:
            raise BundleError(f"{folder} holds the part '{fields['part']}', not '{part}'.")
        if fields["format_version"] != format_version:
            raise BundleError(
                f"{folder} has format version {fields['format_version']}, and this genelink "
                f"reads version {format_version}. Upgrade genelink, or build the folder again."
            )
        manifest = Manifest(**{**fields, "sources": [Source(**s) for s in fields["sources"]]})
        for name, expected in manifest.files.items():
            if checksum(folder / name) != expected:
                raise BundleError(f"{folder / name} is damaged: its checksum differs. {_REPAIR}")
    except OSError as error:
        raise BundleError(f"Cannot read {error.filename}: {error.strerror}. {_REPAIR}") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BundleError(f"{folder / MANIFEST} is damaged. {_REPAIR}") from error
    return manifest


def check_replaceable(folder: Path, part: str) -> None:
    """Refuse a path that holds anything but an earlier version of this part."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    files = (p for p in folder.rglob("*") if p.is_file() and p.name != MANIFEST)
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        is_ours = fields["part"] == part and all(
            path.relative_to(folder).as_posix() in fields["files"] for path in files
        )
    except (OSError, ValueError, KeyError, TypeError):
        is_ours = False
    if not is_ours:
        raise UsageError(f"{folder} exists and holds other files. Choose a new folder.")


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """An empty folder to fill, which takes the place of `folder` only if all goes well."""
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{folder.name}-", dir=folder.parent) as scratch:
        new = Path(scratch, "new")
        new.mkdir()
        yield new
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)


def fingerprint(folder: Path) -> str:
    """A short mark of a sealed folder's content, wherever it is kept."""
    return checksum(folder / MANIFEST)[:12]


def find_part(bundle: Path, part: str) -> Path:
    """A part's folder in a rebuilt bundle or, if that lacks it, in the shipped one."""
    return bundle / part if (bundle / part).is_dir() else BUNDLE / part


def bundle_version(bundle: Path = BUNDLE) -> str:
    """A short fingerprint that changes whenever any part of the bundle does."""
    manifests = (find_part(bundle, part.name) / MANIFEST for part in sorted(BUNDLE.iterdir()))
    checksums = "".join(checksum(path) for path in manifests if path.is_file())
    return hashlib.sha256(checksums.encode()).hexdigest()[:12]
