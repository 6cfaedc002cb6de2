"""What a person can do in the editor, as changes to rows."""
