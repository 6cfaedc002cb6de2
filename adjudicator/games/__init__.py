"""Each bundled game's own rules. A package here has `CHAPTERS`, the chapters in the order that they are asked."""
