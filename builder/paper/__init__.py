"""The print kit: maps, counter sheets and cards, on real paper. Lengths are in millimetres."""
