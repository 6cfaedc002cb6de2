"""Chat as players type it."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(4096)
def folded(text: str) -> str:
    """With no accents or capitals, and 4 for 4th."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", " ".join(bare.replace("ł", "l").split()))
