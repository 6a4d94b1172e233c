"""Fetching papers by PMID or PMCID through NCBI's E-utilities, within NCBI's usage rules."""

from __future__ import annotations

import io
import os
import re
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genelink.document import Document
from genelink.errors import InputError, UsageError
from genelink.formats.reading import read
from genelink.formats.source import BadRecord, Reporter, Source, refuse

BASE_URL = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
_REQUESTS_A_SECOND, _WITH_KEY = 3, 10
_ATTEMPTS = 5
_TIMEOUT_SECONDS = 60
_LONGEST_WAIT = 120
_MAX_ANSWER = 1 << 29
_PASSING_STATUSES = frozenset({408, 429, 500, 502, 503, 504})


class Database(NamedTuple):
    name: str
    format: str
    id_name: str
    prefix: str
    batch_size: int


# NCBI advises about 200 IDs a request. Full papers are asked for in fewer, for their size.
PUBMED = Database("pubmed", "pubmed", "PMID", "", 200)
PMC = Database("pmc", "jats", "PMCID", "PMC", 20)


def parse_ids(values: Iterable[str], database: Database) -> list[str]:
    """IDs as people type them, in lists or not, each once and in their usual form."""
    pattern = rf"(?i)(?:{database.id_name}:?)?(?:{database.prefix})?0*([1-9][0-9]{{0,9}})"
    ids: dict[str, None] = {}
    for value in values:
        value = re.sub(rf"(?i)({database.id_name}:?)\s+", r"\1", value)
        for word in re.findall(r"[^\s,;]+", value):
            if not (found := re.fullmatch(pattern, word)):
                raise UsageError(
                    f"{word!r} is no {database.id_name}, such as {database.prefix}12345."
                )
            ids[database.prefix + found[1]] = None
    return list(ids)


class _PassingError(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


class EUtilities:
    """By default the settings come from NCBI_API_KEY, NCBI_EMAIL and GENELINK_EUTILS_URL."""

    def __init__(
        self, base_url: str | None = None, api_key: str | None = None, email: str | None = None
    ) -> None:
        base_url = base_url or os.environ.get("GENELINK_EUTILS_URL") or BASE_URL
        if not base_url.startswith(("https://", "http://")):
            raise UsageError(f"The address of E-utilities must be an HTTP one, not {base_url}.")
        self._url = f"{base_url.rstrip('/')}/efetch.fcgi"
        identity = {
            "tool": "genelink",
            "api_key": api_key or os.environ.get("NCBI_API_KEY"),
            "email": email or os.environ.get("NCBI_EMAIL"),
        }
        self._identity = {name: value.strip() for name, value in identity.items() if value}
        self._interval = 1 / (_WITH_KEY if "api_key" in self._identity else _REQUESTS_A_SECOND)
        self._not_before = 0.0

    def fetch(
        self,
        ids: Iterable[str],
        database: Database = PUBMED,
        report: Reporter = refuse,
        max_length: int | None = None,
    ) -> Iterator[Document]:
        """The papers in the order asked for. Each ID that doesn't come back is reported."""
        wanted, reached = parse_ids(ids, database), False
        for start in range(0, len(wanted), database.batch_size):
            batch = wanted[start : start + database.batch_size]
            found, faults = {}, list[BadRecord]()
            try:
                answer = self._ask([id.removeprefix(database.prefix) for id in batch], database)
                source = Source(io.BytesIO(answer), "NCBI's answer", faults.append, max_length)
                found = {document.id: document for document in read(source, database.format)}
                reason, reached = "NCBI returned no such record.", True
            except _PassingError as error:
                reason = f"NCBI did not answer in {_ATTEMPTS} attempts: {error}."
                if not reached:
                    raise InputError(f"Cannot fetch from {self._url}. {reason}") from error
            for id in batch:
                if id in found:
                    yield found[id]
                    continue
                named = (f"record {id}:", f"record {id.removeprefix(database.prefix)}:")
                why = next((f.reason for f in faults if f.reason.startswith(named)), reason)
                report(BadRecord(f"{database.id_name} {id}", 0, why))

    def _ask(self, numbers: list[str], database: Database) -> bytes:
        fields = {"db": database.name, "id": ",".join(numbers), "retmode": "xml", **self._identity}
        attempt = 0
        while True:
            time.sleep(max(self._not_before - time.monotonic(), 0))
            wait = self._interval
            try:
                return self._post(fields)
            except _PassingError as error:
                attempt += 1
                if attempt == _ATTEMPTS:
                    raise
                wait = min(max(error.wait, wait * 2**attempt), _LONGEST_WAIT)
            finally:
                # Counted from the answer, so that requests can't bunch up on their way.
                self._not_before = time.monotonic() + wait

    def _post(self, fields: dict[str, str]) -> bytes:
        """POST keeps the key out of URLs, and so out of logs and messages."""
        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.parse import urlencode
        from urllib.request import urlopen

        try:
            with urlopen(self._url, urlencode(fields).encode(), _TIMEOUT_SECONDS) as response:
                answer: bytes = response.read(_MAX_ANSWER)
        except HTTPError as error:
            with error:
                if error.code in _PASSING_STATUSES:
                    asked = error.headers.get("Retry-After", "")
                    wait = int(asked) if asked.isdecimal() else 0
                    raise _PassingError(f"HTTP status {error.code}", wait) from error
                bad_key = b"key" in error.read(4096).lower()
            if error.code == 400 and not bad_key:  # the answer when none of the IDs is known
                return b""
            advice = " Check NCBI_API_KEY." if bad_key else ""
            raise InputError(f"NCBI refused the request (HTTP {error.code}).{advice}") from None
        except (OSError, HTTPException) as error:
            raise _PassingError(str(getattr(error, "reason", error))) from error
        if not re.search(rb"(?i)articleset\s*/?>\s*$", answer[-200:]):
            raise _PassingError("the answer was cut short or held no records")
        return answer
