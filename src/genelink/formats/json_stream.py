"""The records of a JSON file of any size, one at a time, going on after a broken one.

Records stand at the top, in arrays, or in the list of documents of a BioC collection.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from genelink.formats.source import MalformedError, Source, character_fault
from genelink.formats.streams import CHUNK

# Python and pandas write NaN for a missing value.
DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

REMARK = re.compile(r"(?:#|//|```)[^\r\n]*")
"""A comment, or the fence of a Markdown block, around the records."""

_LISTS_OF_RECORDS = ("documents", "PubTator3")
_SPACE = re.compile(r"[\s,\ufeff]*")
_KEY = re.compile(r'"((?:[^"\\]|\\.){0,1000})"\s*:\s*')
_OBJECT = re.compile(r'\{\s*"')
_RECORD_MARK = re.compile(r'"(?:passages|abstract)"\s*:')
_RECORD_FIELDS = frozenset({"passages", "text", "title", "abstract"})
_PART_FIELDS = frozenset({"offset", "locations", "start"})
_MAX_DEPTH = 256
_MAX_ATTEMPTS = 20_000
"""Broken objects in a row, after which the file is given up."""


class JsonRecord(NamedTuple):
    line: int
    value: Any
    collection: dict[str, Any]
    """The fields around the list that holds the record. Those after the list are added later."""


def json_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON: {error.msg.removesuffix(' at')}"
    return "the JSON is nested too deeply, or holds an endless number"


def check_depth(value: object, text: str) -> None:
    """What can only just be parsed could not be written again."""
    if text.count("[") + text.count("{") <= _MAX_DEPTH:
        return
    level: list[Any] = [value]
    for _ in range(_MAX_DEPTH + 1):
        lists = [x.values() if type(x) is dict else x for x in level if type(x) in (dict, list)]
        if not lists:
            return
        level = [item for items in lists for item in items]
    raise MalformedError(f"the JSON is nested more than {_MAX_DEPTH} deep.")


class JsonRecords:
    def __init__(self, source: Source) -> None:
        self._source, self._stream = source, source.text()
        self._buffer, self._at, self._ended = "", 0, False
        self._line, self._counted = 1, 0
        self._open = 0
        """Arrays and objects that are not closed yet."""
        self._collection: dict[str, Any] = {}
        self._recovered = False

    def __iter__(self) -> Iterator[JsonRecord]:
        while character := self._next():
            line = self._line_number()
            try:
                if character in "[]}":
                    self._open += 1 if character == "[" else -1
                    self._at += 1
                elif character == '"' and (key := _KEY.match(self._buffer, self._at)):
                    self._take_member(key)
                elif remark := REMARK.match(self._buffer, self._at):
                    self._at = remark.end()
                elif character == "{" and self._opens_collection():
                    self._collection, self._open, self._at = {}, self._open + 1, self._at + 1
                else:
                    yield JsonRecord(line, self._value(), self._collection)
            except MalformedError as error:
                self._source.skip(line, str(error))
                self._recover()
        damage = self._source.take_damage()
        if damage or (self._open > 0 and not self._recovered):
            reason = damage or "the file ends before its JSON does, so records may be missing."
            self._source.skip(self._line_number(), reason)

    def _opens_collection(self) -> bool:
        """Whether this object has a list of documents, which may be too long to hold."""
        at = self._at + 1
        try:
            while key := _KEY.match(self._buffer, _skip_space(self._buffer, at)):
                if key[1] in _LISTS_OF_RECORDS:
                    return self._buffer.startswith("[", key.end())
                if key[1] in _RECORD_FIELDS:
                    break
                at = DECODER.raw_decode(self._buffer, key.end())[1]
        except (RecursionError, ValueError):
            pass
        return False

    def _take_member(self, key: re.Match[str]) -> None:
        self._at = key.end()
        if key[1] not in _LISTS_OF_RECORDS:
            self._collection[key[1]] = self._value()

    def _value(self) -> Any:
        """The value at the cursor. After a fault the cursor stays where it was."""
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._at)
                break
            except json.JSONDecodeError as error:
                cut = error.pos > len(self._buffer) - 16 or error.msg.startswith("Unterminated")
                held = len(self._buffer) - self._at
                if not cut or self._ended:
                    damage = cut and self._source.take_damage()
                    raise MalformedError(damage or f"{json_fault(error)}.") from error
                if fault := self._source.record_fault(held):
                    raise MalformedError(fault) from error
                self._fill(2 * held)
            except (RecursionError, ValueError) as error:
                raise MalformedError(f"{json_fault(error)}.") from error
        text = self._buffer[self._at : end]
        if fault := character_fault(text):
            raise MalformedError(fault)
        check_depth(value, text)
        self._at = end
        return value

    def _recover(self) -> None:
        """Move to the next whole record, and report other broken ones on the way."""
        self._recovered, marks, failures = True, 0, 0
        self._at += 1
        while self._next() and failures < _MAX_ATTEMPTS:
            found = _OBJECT.search(self._buffer, self._at)
            stop = found.start() if found else len(self._buffer) - (0 if self._ended else 1000)
            for mark in _RECORD_MARK.finditer(self._buffer, self._at, stop):
                self._at, marks = mark.start(), marks + 1
                if marks > 1:
                    self._source.skip(self._line_number(), "this record is not valid JSON either.")
            self._at = stop
            if not found:
                continue
            self._line_number()
            try:
                value = self._value()
            except MalformedError:
                self._at, failures = self._at + 1, failures + 1
                continue
            names = {name.lower() for name in value}
            wanted = _RECORD_FIELDS | {name.lower() for name in self._source.text_columns}
            if names & wanted and not names & _PART_FIELDS:
                self._at = self._counted
                return
        if failures == _MAX_ATTEMPTS:
            self._source.skip(self._line_number(), "too broken to go on, so the rest is unread.")
            self._buffer, self._at, self._counted, self._ended = "", 0, 0, True

    def _next(self) -> str:
        """The next character that counts, with plenty after it in the buffer, or "" at the end."""
        while True:
            self._at = _skip_space(self._buffer, self._at)
            if self._ended or len(self._buffer) - self._at >= CHUNK:
                return self._buffer[self._at : self._at + 1]
            self._fill(4 * CHUNK)

    def _fill(self, size: int) -> None:
        more = self._stream.read(size)
        self._line_number()
        self._buffer, self._at, self._counted = self._buffer[self._at :] + more, 0, 0
        self._ended = len(more) < size

    def _line_number(self) -> int:
        self._line += self._buffer.count("\n", self._counted, self._at)
        self._counted = self._at
        return self._line


def _skip_space(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at
