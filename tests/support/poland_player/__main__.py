import sys
from itertools import cycle, islice

from support.poland_player import IN_SUWALKI_GAP, Player
from support.scribe import plant_faults, play_honestly

games = int(sys.argv[1])
play_honestly(Player, games)
plant_faults(Player, list(islice(cycle(IN_SUWALKI_GAP), games)))
