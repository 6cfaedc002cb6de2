"""A judgement as text, as JSON and as a page."""
