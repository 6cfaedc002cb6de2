"""The one reader of chat."""
