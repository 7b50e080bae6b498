"""Any file, as grids of text. Its content tells its format, whatever its name says."""

import io
import zipfile
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path, PurePath

import pyarrow as pa
import pyarrow.compute as pc

from engine.core.errors import InputError, unknown
from engine.inputs.delimited import read_delimited
from engine.inputs.grid import Grid
from engine.inputs.limits import check_file
from engine.inputs.options import Options

ZIP, OLD_EXCEL, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


@dataclass(frozen=True)
class Upload:
    """A file that is in memory, not on disk."""

    name: str
    content: bytes

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix


File = Path | Upload


def content_of(file: File) -> bytes:
    if isinstance(file, Path) and not file.is_file():
        raise InputError(f"{file} is a folder, not a file." if file.is_dir() else f"{file} does not exist.")
    check_file(file.name, file.stat().st_size if isinstance(file, Path) else len(file.content))
    content = file.read_bytes() if isinstance(file, Path) else file.content
    if not content or content.isspace():
        raise InputError(f"{file.name} is empty.")
    return content


def open_archive(name: str, content: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        raise InputError(f"{name} is damaged or cut short. Save it again.") from None
    check_file(f"{name}, unpacked,", sum(member.file_size for member in archive.infolist()))
    return archive


def read_grids(file: File, options: Options, notes: list[str]) -> list[Grid]:
    content = content_of(file)
    if content.startswith(PARQUET):
        return [_read_parquet(file.name, content)]
    if not content.startswith((ZIP, OLD_EXCEL)):
        return [read_delimited(file.name, content, options)]
    try:
        return _read_workbook(file.name, content, options, notes)
    except InputError, KeyboardInterrupt, MemoryError:
        raise
    # On a damaged file the workbook reader can panic, which is no Exception.
    except BaseException as error:
        raise InputError(
            f"{file.name} cannot be opened as a workbook ({error}). Save it as xlsx, with no password "
            "and no stray cells far from the table."
        ) from None


def as_text(value: object) -> str:
    """A typed cell, spelt so that it reads one way only."""
    if isinstance(value, float):
        text = f"{value:.0f}" if value.is_integer() else repr(value)
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, timedelta):
        return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    return "" if value is None else str(value)


def _read_workbook(name: str, content: bytes, options: Options, notes: list[str]) -> list[Grid]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if content.startswith(ZIP):
        open_archive(name, content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    if options.sheet not in (None, *book.sheet_names):
        raise InputError(unknown(str(options.sheet), book.sheet_names, f"the sheets of {name}"))
    grids, excel = [], b"opendocument" not in content[:100]
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or options.sheet not in (None, about.name):
            continue
        if about.visible != SheetVisibleEnum.Visible and options.sheet is None:
            notes.append(f'{name}: left out the hidden sheet "{about.name}". Read it with --sheet.')
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=excel)
        check_file(name, rows=sheet.total_height, columns=sheet.total_width)
        rows = sheet.to_python(skip_empty_area=False)
        # A date or a name that is merged down several rows holds for each. A count does not.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges if excel else []:
            for row in rows[top + 1 : bottom + 1]:
                if left < len(row) and not isinstance(rows[top][left], int | float):
                    row[left] = rows[top][left]
        columns = [pa.chunked_array([list(map(as_text, cells))]) for cells in zip(*rows, strict=True)]
        if columns:
            grids.append(Grid.from_columns(about.name, columns))
    if not grids:
        raise InputError(f"{name} is empty.")
    return grids


def _read_parquet(name: str, content: bytes) -> Grid:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(content))
        about = file.metadata
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        check_file(f"{name}, unpacked,", size, about.num_rows, about.num_columns)
        table = file.read()
        columns = []
        for header, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
                continue
            text = column.cast(pa.string())
            if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
                text = pc.replace_substring_regex(text, r"\.\d{3}$", r"\00")
            header = "" if header.startswith("__index_level") else header
            columns.append(pa.chunked_array([pa.array([header]), *text.chunks]))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} cannot be opened as a Parquet file ({error}).") from None
    if not columns:
        raise InputError(f"{name} is empty.")
    return Grid.from_columns("", columns)
