"""Find the tables in a file. Its content decides its format, whatever its name."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from xopen import xopen

from silica.core.errors import SilicaError
from silica.core.reading import decode, suggestion
from silica.core.tables import datasets, sheets
from silica.core.tables.datasets import Sheet
from silica.core.tables.source import Source

MAX_BYTES = 500_000_000  # of a file, unpacked
DATASETS = {  # by their first bytes
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00|\$FL[23]": datasets.readstat,
    rb"RD[XA][23]\r?\n|X\n\x00\x00\x00[\x02\x03]|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}": datasets.r_data,
    rb"PAR1\x15": datasets.parquet,
}
SAVE = "save it as xlsx, CSV, Stata, SPSS, R or parquet"


def sheets_in(source: Source, column: str) -> list[Sheet]:
    """Find the file's tables. The wanted `column` tells a header from any titles above it."""
    raw = unpacked(source)
    if raw.startswith(b"PK\x03\x04"):
        return sheets.in_workbook(raw, source, column)
    for start, tables in DATASETS.items():
        if re.match(start, raw):
            return tables(raw, source.encoding)
    return [sheets.in_text(text_of(raw, source), source, column)]


def unpacked(source: Source) -> bytes:
    if not (path := source.path).is_file():
        near = [str(other) for other in sorted(path.parent.glob("*")) if other.is_file()]
        hint = (
            suggestion(str(path), near)[:300] if near else "give its path from the study's folder"
        )
        raise SilicaError(f"there is no file {path}; {hint}")
    with xopen(path, "rb", threads=0) as file:
        raw = b"".join(islice(iter(lambda: file.read(10**6), b""), MAX_BYTES // 10**6 + 1))
    if len(raw) > MAX_BYTES:
        raise sheets.too_large(source, f"{MAX_BYTES // 10**6} MB")
    return raw


def text_of(raw: bytes, source: Source) -> str:
    with suppress(UnicodeError, LookupError):
        text = decode(raw, source.encoding).rstrip("\0")
        if text.count("\0") <= 1 + len(text) / 1000:
            return text
    problem = f"is not text in the encoding '{source.encoding}'; name another, such as cp1251"
    if not source.encoding:
        problem = "is in no format that is read; if it is text, name its `encoding`"
    raise SilicaError(f"{source.file} {problem}. Otherwise {SAVE}")


@contextmanager
def readable(source: Source) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into a message for the user."""
    try:
        yield
    except SilicaError:
        raise
    except Exception as error:
        garbled = re.search("encod|byte seq|codec", str(error))
        fix = "name its `encoding`" if garbled else f"get it again, or {SAVE}"
        raise SilicaError(f"{source.file} is not readable ({error!s:.200}); {fix}") from None
