"""Screen colours as process inks, by way of a press's ICC profile."""

from functools import cached_property
from io import BytesIO
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageFilter

from wargame.errors import InputError

DEFAULT_PROFILE = Path(__file__).with_name("ISOcoated_v2_300_bas.icc")
DEFAULT_CONDITION = "FOGRA39"
"""The default profile's printing condition, by its name in the ICC's registry."""
INK_LIMITS = (200, 400)
OVERPRINTS_FROM = 300
"""Under this ink limit a solid red leaves no room for black on top of it."""

# In CIELAB.
_BLACK_BELOW, _PALE_ABOVE = 25, 80
_GREY, _NEARLY_GREY, _GREY_AS_TEXT = 1.5, 5, 10
_LUT_SIDE = 33

Colour = tuple[float, ...]
"""Each channel from 0 to 1."""
Levels = NDArray[np.int32]
"""A row for each colour, and each channel from 0 to 255."""

SOLID_BLACK: Colour = (0, 0, 0, 1)


class Inks:
    """Colours are matched relative to the paper's white, with black point compensation."""

    def __init__(self, profile: Path | None, limit: int) -> None:
        if not INK_LIMITS[0] <= limit <= INK_LIMITS[1]:
            raise InputError(f"an ink limit of {limit}% is not from {INK_LIMITS[0]} to {INK_LIMITS[1]}")
        self.limit, self.overprints = limit, limit >= OVERPRINTS_FROM
        self.condition = "" if profile else DEFAULT_CONDITION
        path = profile or DEFAULT_PROFILE
        if not path.is_file():
            raise InputError(f"{path}: no such profile")
        self.profile = path.read_bytes()
        try:
            press = ImageCms.ImageCmsProfile(BytesIO(self.profile))
            if (press.profile.xcolor_space, press.profile.device_class) != ("CMYK", "prtr"):
                raise InputError(
                    f"{path}: not a profile for a CMYK press; ask the shop for its output profile"
                )
            screen, lab = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
            intent, flags = ImageCms.Intent.RELATIVE_COLORIMETRIC, ImageCms.Flags.BLACKPOINTCOMPENSATION
            self._to_inks = ImageCms.buildTransform(screen, press, "RGB", "CMYK", intent, flags=flags)
            self._printed = ImageCms.buildTransform(press, lab, "CMYK", "LAB", intent, flags=flags)
            self._seen = ImageCms.buildTransform(screen, lab, "RGB", "LAB", intent)
        except (OSError, ImageCms.PyCMSError) as error:
            raise InputError(f"{path}: not an ICC profile, or a damaged one") from error
        self.name = (press.profile.profile_description or path.stem).strip()
        self._known: dict[tuple[Colour, str], Colour] = {}

    def of(self, rgb: Colour, use: str = "area") -> Colour:
        """The inks for `text`, a `detail` or an `area`.

        Fine work in four inks blurs when the plates shift, so its blacks and greys take black ink alone.
        """
        if (rgb, use) not in self._known:
            levels = np.array([[round(channel * 255) for channel in rgb]], np.int32)
            lightness, a, b = _lab(self._seen, levels)[0]
            chroma = np.hypot(a, b)
            fine = use != "area" and lightness < _PALE_ABOVE
            if fine and chroma < (_GREY_AS_TEXT if use == "text" else _NEARLY_GREY):
                inks = SOLID_BLACK if lightness < _BLACK_BELOW else self._grey(lightness)
            elif chroma < _GREY and lightness >= _BLACK_BELOW:
                inks = self._grey(lightness)
            else:
                inks = tuple(float(level) / 255 for level in self.separated(levels)[0])
            self._known[rgb, use] = inks
        return self._known[rgb, use]

    def picture(self, picture: Image.Image) -> Image.Image:
        return picture.convert("RGB").filter(self._lut)

    def separated(self, rgb: Levels) -> Levels:
        inks = _through(self._to_inks, rgb)
        inks[(rgb == 255).all(axis=1)] = 0
        if (heavy := ~self._within_limit(inks)).any():
            inks[heavy] = self._lightened(inks[heavy])
        return inks

    def _grey(self, lightness: float) -> Colour:
        return 0, 0, 0, int(np.abs(self._greys - lightness).argmin()) / 255

    @cached_property
    def _greys(self) -> NDArray[np.float64]:
        return _lab(self._printed, np.array([[0, 0, 0, black] for black in range(256)], np.int32))[:, 0]

    @cached_property
    def _lut(self) -> ImageFilter.Color3DLUT:
        """A blend of colours within the limit is within it, so the limit is met at the nodes alone."""
        steps = np.linspace(0, 255, _LUT_SIDE).round()
        nodes = np.array(list(product(steps, repeat=3)), np.int32)[:, ::-1]
        table = (self.separated(nodes) / 255).ravel().tolist()
        return ImageFilter.Color3DLUT(_LUT_SIDE, table, channels=4, target_mode="CMYK")

    @property
    def _room(self) -> tuple[int, int]:
        """The most of all four inks, and of the three that black may be printed over. Rounding may add 1%."""
        total = (self.limit - 1) * 255 // 100
        return total, total - 255 * self.overprints

    def _within_limit(self, inks: Levels) -> NDArray[np.bool_]:
        total, coloured = self._room
        return np.asarray((inks.sum(axis=-1) <= total) & (inks[..., :3].sum(axis=-1) <= coloured))

    def _lightened(self, inks: Levels) -> Levels:
        """The mixes within the limit that print most like these, found by trying ever smaller changes."""
        wanted, rows = _lab(self._printed, inks), np.arange(len(inks))
        total, coloured = self._room
        best = inks.copy()
        room = np.minimum(coloured, total - best[:, 3:])
        best[:, :3] = best[:, :3] * room // best[:, :3].sum(axis=1, keepdims=True)
        changes = np.array(list(product((0, -1, 1), repeat=4)), np.int32)
        for step in (32, 16, 16, 8, 8, 4, 4, 2, 1):
            tries = (best[:, None] + changes * step).clip(0, 255)
            looks = _lab(self._printed, tries.reshape(-1, 4)).reshape(len(inks), -1, 3)
            misses = np.where(self._within_limit(tries), ((looks - wanted[:, None]) ** 2).sum(axis=2), np.inf)
            best = tries[rows, misses.argmin(axis=1)]
        return best


def _through(transform: ImageCms.ImageCmsTransform, levels: Levels) -> Levels:
    row = Image.frombytes(transform.input_mode, (len(levels), 1), levels.astype(np.uint8).tobytes())
    return np.frombuffer(transform.apply(row).tobytes(), np.uint8).reshape(len(levels), -1).astype(np.int32)


def _lab(transform: ImageCms.ImageCmsTransform, levels: Levels) -> NDArray[np.float64]:
    stored = _through(transform, levels)
    return np.column_stack([stored[:, 0] / 2.55, stored[:, 1:].astype(np.int8)])
