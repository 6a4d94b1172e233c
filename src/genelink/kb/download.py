"""Fetches the upstream files into a folder that `build_table` reads."""

from __future__ import annotations

import gzip
import json
import shutil
import tarfile
import time
import zlib
from collections.abc import Callable, Set
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from hashlib import sha256
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from importlib.metadata import version
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from genelink.errors import GenelinkError, UsageError
from genelink.kb.sources import LISTING, Upstream, read_listing
from genelink.kb.upstream import Remote, remotes

_WAITS = (2, 5, 15, 45)
"""Seconds before each further attempt at a file."""
_LONGEST_WAIT = 300
_TIMEOUT = 60
_CHUNK = 1 << 20


class DownloadError(GenelinkError):
    """Some files could not be fetched. The others are in place."""


class _Failure(Exception):
    def __init__(self, reason: object, *, final: bool = False, wait: int = 0) -> None:
        super().__init__(reason)
        self.final, self.wait = final, wait


class Downloader:
    """A file appears only when it is whole, and one that the server hasn't changed is skipped."""

    def __init__(
        self,
        folder: Path,
        mirror: str | None = None,
        report: Callable[[str], None] = lambda _: None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        """A `mirror` serves each file under its host and path, as `wget -x` lays them out."""
        if mirror is not None and not mirror.startswith(("http://", "https://")):
            raise UsageError(f"The mirror {mirror!r} must begin with https:// or http://.")
        self._folder, self._report, self._sleep = folder, report, sleep
        self._base = "https://" if mirror is None else f"{mirror.rstrip('/')}/"
        self._listing = {entry.name: entry for entry in read_listing(folder)}

    def download(self, taxa: Set[int]) -> None:
        """Also brings up to date the species that the folder was filled for earlier."""
        wanted = remotes({*taxa, *(t for entry in self._listing.values() for t in entry.taxa)})
        self._check_nothing_is_in_the_way(wanted)
        self._folder.mkdir(parents=True, exist_ok=True)
        failed = []
        for remote in wanted:
            try:
                self._fetch_with_retries(remote)
            except _Failure as failure:
                self._report(f"Cannot fetch {self._base}{remote.address}: {failure}.")
                failed.append(remote.file)
        if failed:
            raise DownloadError(
                f"Could not fetch {', '.join(failed)}. Run the same command again to go on; "
                "what has arrived is kept."
            )

    def _check_nothing_is_in_the_way(self, wanted: list[Remote]) -> None:
        for remote in wanted:
            unpacked = self._folder / remote.file.removesuffix(".gz")
            if remote.file.endswith(".gz") and not remote.members and unpacked.exists():
                raise UsageError(
                    f"{unpacked} would be read instead of the new {remote.file}. "
                    "Move it away, or choose another folder."
                )

    def _fetch_with_retries(self, remote: Remote) -> None:
        for wait in (*_WAITS, None):
            try:
                self._fetch(remote)
                return
            except _Failure as failure:
                if failure.final or wait is None:
                    raise
                wait = max(wait, failure.wait)
                self._report(f"{remote.file}: {failure}. Trying again in {wait} s.")
                self._sleep(wait)

    def _fetch(self, remote: Remote) -> None:
        known = self._listing.get(remote.name)
        is_here = all((self._folder / name).is_file() for name in remote.members or [remote.file])
        with self._open(remote) as response:
            stamp = response.headers.get("Last-Modified", "")
            if known and is_here and stamp and known.version == stamp:
                self._report(f"{remote.file} is up to date.")
                return self._record(remote, stamp)
            size = f" ({response.length / 1e6:,.1f} MB)" if response.length else ""
            self._report(f"Fetching {remote.file}{size}")
            partial = self._partial(remote, stamp)
            if not (stamp and partial.exists() and self._resume(remote, partial, stamp)):
                _receive(response, partial, "wb")
        try:
            self._install(remote, partial)
        finally:
            partial.unlink(missing_ok=True)
        return self._record(remote, stamp)

    def _partial(self, remote: Remote, stamp: str) -> Path:
        """Named for the file's version, so that parts of two versions are never joined."""
        partial = self._folder / f".{remote.file}.{sha256(stamp.encode()).hexdigest()[:8]}.partial"
        for stale in set(self._folder.glob(f".{remote.file}.*.partial")) - {partial}:
            stale.unlink()
        return partial

    def _resume(self, remote: Remote, partial: Path, stamp: str) -> bool:
        """Whether the server sent the rest of the file."""
        have = partial.stat().st_size
        try:
            response = self._open(remote, {"Range": f"bytes={have}-", "If-Range": stamp})
        except _Failure as failure:
            if failure.final:
                return False
            raise
        with response:
            if not response.headers.get("Content-Range", "").startswith(f"bytes {have}-"):
                return False
            _receive(response, partial, "ab")
        return True

    def _open(self, remote: Remote, headers: dict[str, str] | None = None) -> HTTPResponse:
        agent = {"User-Agent": f"genelink/{version('genelink')}"}
        request = Request(self._base + remote.address, headers=agent | (headers or {}))
        try:
            response: HTTPResponse = urlopen(request, timeout=_TIMEOUT)
        except HTTPError as error:
            error.close()
            passing = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
            asked = error.headers.get("Retry-After", "")
            raise _Failure(
                f"the server answered {error.code} {error.reason}",
                final=error.code < HTTPStatus.INTERNAL_SERVER_ERROR and error.code not in passing,
                wait=min(int(asked), _LONGEST_WAIT) if asked.isdecimal() else 0,
            ) from error
        except (OSError, HTTPException) as error:
            raise _Failure(error.reason if isinstance(error, URLError) else error) from error
        return response

    def _install(self, remote: Remote, partial: Path) -> None:
        _verify(partial, packed=remote.file.endswith(".gz"))
        if not remote.members:
            partial.replace(self._folder / remote.file)
            return
        unpacked = partial.with_suffix(".member.partial")
        try:
            with tarfile.open(partial) as archive:
                for name in remote.members:
                    if (member := archive.extractfile(name)) is None:
                        raise KeyError(name)
                    with unpacked.open("wb") as file:
                        shutil.copyfileobj(member, file)
                    unpacked.replace(self._folder / name)
        except (tarfile.TarError, KeyError) as error:
            raise _Failure(f"the archive is not as expected ({error})", final=True) from error

    def _record(self, remote: Remote, stamp: str) -> None:
        try:
            date = parsedate_to_datetime(stamp).date()
        except ValueError:
            date = datetime.now(UTC).date()
        entry = Upstream(remote.name, date.isoformat(), remote.licence, stamp, remote.taxa)
        self._listing[remote.name] = entry
        partial = self._folder / f".{LISTING}.partial"
        entries = [entry._asdict() for entry in self._listing.values()]
        partial.write_text(json.dumps(entries, indent=1) + "\n", encoding="utf-8")
        partial.replace(self._folder / LISTING)


def _receive(response: HTTPResponse, partial: Path, mode: str) -> None:
    """A full disk is not the network's fault, so only reading is retried."""
    with partial.open(mode) as file:
        while True:
            try:
                chunk = response.read(_CHUNK)
            except (OSError, HTTPException) as error:
                raise _Failure(f"the connection broke ({error})") from error
            if not chunk:
                break
            file.write(chunk)
    if response.length:
        raise _Failure("the connection closed before the end of the file")


def _verify(path: Path, packed: bool) -> None:
    """Catches damage, and the sign-in page of a proxy, before they replace a sound file."""
    with path.open("rb") as file:
        if file.read(512).lstrip()[:1] in (b"<", b""):
            raise _Failure("the server sent a web page, or nothing, instead of the file")
    if packed:
        try:
            with gzip.open(path) as unpacked:
                while unpacked.read(_CHUNK):
                    pass
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise _Failure(f"the file arrived damaged ({error})") from error
