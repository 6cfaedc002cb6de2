"""Play by people at one screen: whose decision it is, what they may pick, and what they are told."""
