"""A module's pictures: what they show, and their copies in the game's folder."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from PIL import Image

from builder.art.images import read_image
from builder.importer import vectors
from builder.importer.words import Ids, slug
from vassal_io import limits
from vassal_io.archive import Archive
from vassal_io.images import image_size
from vassal_io.module import Module
from wargame.errors import InputError

PICTURE_BYTES = 2048 * limits.MEGABYTE
COUNTER_PIXELS = 300
"""Across a counter that has to be rendered: 600 dpi at half an inch."""
_SUFFIXES = {b"\xff\xd8": ".jpg", b"GIF8": ".gif", b"BM": ".bmp"}
_BATCH = 200
_SAMPLE = 16


class Pictures:
    def __init__(self, module: Module, archive: Archive, folder: Path) -> None:
        self._module, self._archive, self._folder = module, archive, folder
        self._vectors = vectors.Vectors(self._data)
        self._ids = Ids()
        self._written = 0
        self._boards: list[str] = []
        self.unprintable: list[str] = []
        self.copied: dict[str, str] = {}
        """The name in the folder of each image that is there."""
        self.lost: dict[str, None] = {}
        """The images that the module names and lacks, or that cannot be read."""

    def copy(self, boards: list[str], counters: list[str], progress: Callable[[str], None]) -> None:
        """An SVG with live text becomes a PNG, since VASSAL letters it in whatever font is to hand."""
        self._boards = boards
        wanted = [image for image in dict.fromkeys((*boards, *counters)) if image]
        for first in range(0, len(wanted), _BATCH):
            if len(wanted) > _BATCH:
                progress(f"Copying pictures: {first:,} of {len(wanted):,}")
            lettered = dict(self._copy_plain(wanted[first : first + _BATCH]))
            sizes = {image: self._rendered_size(image) for image in lettered}
            for image, png in vectors.rendered(lettered, sizes).items():
                self._write(image, ".png", png)
        self.lost = {image: None for image in wanted if image not in self.copied}

    def _copy_plain(self, images: list[str]) -> Iterator[tuple[str, bytes]]:
        """Yields those that need rendering."""
        for image in images:
            if image.lower().endswith(".svg"):
                whole, has_text = self._vectors.whole(image)
                if has_text:
                    yield image, whole
                elif whole:
                    self._write(image, ".svg", whole)
            elif data := self._data(image):
                # VASSAL goes by the content, and many pictures have no suffix or the wrong one.
                suffix = next(
                    (suffix for start, suffix in _SUFFIXES.items() if data.startswith(start)), ".png"
                )
                self._write(image, suffix, data)

    def _rendered_size(self, image: str) -> tuple[int, int]:
        """A board keeps its pixels, which the anchors count in."""
        width, height = image_size(self._data(image)) or (COUNTER_PIXELS, COUNTER_PIXELS)
        scale = 1 if image in self._boards else COUNTER_PIXELS / max(width, height, 1)
        return max(1, round(width * scale)), max(1, round(height * scale))

    def _write(self, image: str, suffix: str, data: bytes) -> None:
        self._written += len(data)
        if self._written > PICTURE_BYTES:
            most = PICTURE_BYTES // limits.MEGABYTE
            raise InputError(f"{self._module.path}: its pictures come to more than the limit of {most:,} MB.")
        # The module's own path is never used, and the prefix keeps clear of the names that Windows reserves.
        stem = slug(PurePosixPath(image).stem, "").encode("ascii", "ignore").decode()
        name = f"images/{self._ids.new(f'i-{stem}', 'image')}{suffix}"
        (self._folder / "images").mkdir(exist_ok=True)
        (self._folder / name).write_bytes(data)
        try:
            read_image(self._folder / name)
        except InputError as error:
            # A map that is too large to print still shows where the terrain is.
            if image not in self._boards or not image_size(data):
                (self._folder / name).unlink()
                return
            self.unprintable.append(str(error).replace(str(self._folder / name), name))
        self.copied[image] = name

    def _data(self, image: str) -> bytes:
        entry = self._module.image_entry(image)
        return self._archive.read(entry, limits.ENTRY_BYTES) if entry else b""

    def lettering(self, image: str) -> list[str]:
        return self._vectors.texts(image) if image.lower().endswith(".svg") else []

    def colour(self, image: str) -> tuple[int, int, int] | None:
        """A counter's commonest colour, which is its background."""
        if not self.copied.get(image, ".svg").endswith(".svg"):
            with Image.open(self._folder / self.copied[image]) as picture:
                data = picture.resize((_SAMPLE, _SAMPLE), Image.Resampling.NEAREST).convert("RGBA").tobytes()
            pixels = (data[at : at + 4] for at in range(0, len(data), 4))
            shades = Counter((r & 248, g & 248, b & 248) for r, g, b, opacity in pixels if opacity > 200)
            return shades.most_common(1)[0][0] if shades else None
        return None
