"""What a game is: grid, boards, counters, scenarios and charts, and the folder they are read from."""
