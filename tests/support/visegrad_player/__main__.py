import sys

from support.scribe import plant_faults, play_honestly
from support.visegrad_player import CODES, Player

games = int(sys.argv[1])
play_honestly(Player, games)
plant_faults(Player, CODES[:games])
