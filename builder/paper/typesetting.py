"""Typst, for documents that hold pictures and other PDFs."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from builder.art.render import compile_typst


def compile_files(files: Mapping[str, bytes], format_: Literal["pdf", "png"], **options: Any) -> list[bytes]:
    """Run the `main.typ` among them. Typst takes nothing but text from memory."""
    with TemporaryDirectory(prefix="hexwright-") as folder:
        for name, data in files.items():
            (Path(folder) / name).write_bytes(data)
        return compile_typst(str(Path(folder) / "main.typ"), format_, **options)
