"""The files for a print shop: PDF/X-4 in CMYK, and PNGs for printing on demand."""
