"""Feeds damaged files to the parsers. Anything but a clear refusal, or a slow answer, is a finding.

python tests/fuzz/fuzz.py log|module|orders SECONDS FOLDER [FILE...]

Findings are written to FOLDER. The files are more seeds.
"""

import io
import random
import re
import sys
import time
import traceback
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent.parent))

from support import made_modules as made
from support.made_logs import FLIP, PASSWORDS, Table

from adjudicator.foreign.plays import read_plays
from adjudicator.history.account import account
from adjudicator.history.audit import audit
from adjudicator.history.fairness import tabulate, tally_lines
from adjudicator.history.sequence import read_history
from adjudicator.history.wording import Wording
from adjudicator.orders.reader import parse_orders
from adjudicator.referee.referee import Referee
from builder.importer.write import import_module
from vassal_io.archive import zip_bytes
from vassal_io.errors import FormatError
from vassal_io.module import Module
from vassal_io.savedgame import unwrap
from vassal_io.write import traits
from wargame import load_game
from wargame.errors import InputError

SLOW = 5.0
ODD = [
    *"\\'\"/;,\t\x1b|:=+$#{}<>&\n \x00é²٣",
    *(
        "",
        "null",
        "true",
        "false",
        "0",
        "1",
        "-1",
        "2147483647",
        "-2147483648",
        "9" * 30,
        "1e308",
        "nan",
        "0.02",
    ),
    *("stack", "deck;", "LOG\t", "UNDO\ttrue", "..", "../../x.png", "x" * 500, "1,000", "&#10;"),
]
TOKEN = re.compile(r"[^\W]+|.", re.DOTALL)
ORDERS = """game visegrad
turn 2 russian-movement
empty
terrain 2017 forest
value ru-4-armored movement 5
at 2016 ru-4-armored ru-6-armored
at 2018 pl-20-mech reduced
move ru-4-armored + ru-6-armored to 2017
place out-of-supply 2018
next
log
attack 2018 with ru-4-armored, ru-6-armored
resolve 2018 6
eliminate pl-20-mech
roll 3 for us-intervention
correction on
flip ru-4-armored
phase 3 allied-combat
say "good game"
"""


def mutated(text, rng, separator):
    """A few slips, each of a word, a sign or a whole line."""
    lines = text.split(separator)
    for _ in range(rng.choice((1, 1, 2, 3, 8))):
        at, how = rng.randrange(len(lines)), rng.random()
        if how < 0.25:
            lines[at : at + rng.randrange(2)] = rng.choices(lines, k=rng.randrange(len(lines) < 2, 3))
            continue
        tokens = TOKEN.findall(lines[at]) or [""]
        start = rng.randrange(len(tokens))
        other = rng.choice(ODD) if how < 0.65 else rng.choice(TOKEN.findall(rng.choice(lines)) or [""])
        tokens[start : start + rng.choice((0, 1, 1, 1, 4))] = [other]
        lines[at] = "".join(tokens)
    return separator.join(lines)


def scratched(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data)) if rng.random() < 0.5 else -rng.randint(2, min(200, len(data)))
        data[at : at + 1] = rng.choice((b"", b"\xff", b"\0", rng.randbytes(1)))
    return bytes(data)


def skirmish():
    def unit(name, side):
        return made.slot(name, FLIP, traits.prototype(side), image="unit.png")

    def side(name):
        text = made.slot("", traits.markers({"Side": name, "Movement": "3", "Combat": "2"})).text
        return made.element("PrototypeDefinition", body=text, name=name)

    track = made.zone(
        "Turn", [(400, 0), (600, 50)], made.square_grid({}), locationFormat="Turn $gridLocation$"
    )
    town = made.zone("Town", [(70, 40), (120, 50), (110, 100)], useParentGrid=True)
    boards = [made.board("Field", made.zoned(made.hex_grid({}), track, town), image="unit.png")]
    boards.append(made.board("East", made.hex_grid(sideways=True), width=200, height=200))
    stacks = (
        made.at_start(made.centre("0101"), unit("a", "Red")),
        made.at_start((92, 130), unit("b", "Blue")),
    )
    return made.module_bytes(
        made.map_("Main", boards, *stacks, layout=[("Field", 0, 0), ("East/rev", 1, 0)], edgeWidth=0),
        made.map_("Dead", [made.board("Pile", made.region_grid(Left=(1, 1), Right=(99, 9)))]),
        made.roster("Red", "Blue"),
        made.dice("1d6"),
        made.element(
            "DoActionButton", name="Roll", reportFormat='{PlayerName+" rolls "+(Random(6)+Random(1,6))}'
        ),
        made.tracker("Red Movement", "Red Combat", "Blue Movement"),
        made.element("PredefinedSetup", name="Start", file="start.vsav", useFile=True),
        side("Red"),
        side("Blue"),
        files={"start.vsav": Table({"a": "0101", "b": "0202"}).text(), "images/unit.png": b"no picture"},
    )


def two_logs():
    table = Table({"a": "0101", "b": "0202", "c": "0303"})
    table.opening += ["+/s/stack/Main;40;40;id-a;@@0", "+/d/deck;true/Main;144;160;true;id-c"]
    table.move("a", "0102").roll(3).undo().phase(1, 1).say("attack 0202 with 0102").roll(4).flip("b").mask(
        "b"
    )
    table.steps.append(
        ["M/s/Main/92/70/null/Main/40/100/null/hunter-one", "D/s/Main;92;70;id-a;id-b/Main;92;70"]
    )
    first = table.add("e", "0404").delete("a").text()
    return first, table.begin("Bob").phase(1, 2).move("b", "0203").roll("3,4", "2d6").undo().undo().text()


class Fuzzer:
    def __init__(self, scratch, seeds=()):
        self.scratch, self.seeds = scratch, seeds
        (scratch / "skirmish.vmod").write_bytes(skirmish())
        import_module(scratch / "skirmish.vmod", scratch / "game", print)
        self.vmod, self.game = Module(scratch / "skirmish.vmod"), load_game(scratch / "game")
        self.logs = two_logs()
        self.visegrad = load_game("visegrad")

    def make_log(self, rng):
        data = rng.choice(self.seeds).read_bytes() if self.seeds and rng.random() < 0.3 else None
        text = "".join(unwrap(io.BytesIO(data), "seed")[0]) if data else rng.choice(self.logs)
        if rng.random() < 0.1:
            return scratched(
                data or zip_bytes({"savedGame": text, "moduledata": made.IDENTITY.moduledata}), rng
            )
        return mutated(text, rng, "\x1b").encode()

    def try_log(self, data):
        paths = self.scratch / "1.vlog", self.scratch / "2.vlog"
        paths[0].write_text(self.logs[0], "utf-8")
        paths[1].write_bytes(data)
        history = read_history(paths, self.vmod.dice)
        told = [account(chapter, Wording(chapter.end, self.vmod)) for chapter in history.chapters]
        said = told, audit(history), list(tally_lines(tabulate(history, self.vmod.dice)))
        # A mutation may make it a player's name, and names are shown.
        held = (word for word in PASSWORDS.values() if f"PLAYER\t{word}\t".encode() in data)
        assert not any(password in repr(said) for password in held)
        self.referee(read_plays(self.game, self.vmod, history)[0])

    def make_module(self, rng):
        data = rng.choice(self.seeds).read_bytes() if self.seeds and rng.random() < 0.2 else skirmish()
        if rng.random() < 0.1:
            return scratched(data, rng)
        archive = zipfile.ZipFile(io.BytesIO(data))
        entries = {name: archive.read(name) for name in archive.namelist()}
        xml = entries["buildFile.xml"].decode()
        # Most slips go inside values, so that the XML stays whole and what reads it is reached.
        values = list(re.finditer(r'(?<==")[^"]*(?=")|(?<=>)[^<\s][^<]*', xml))
        for value in sorted(rng.sample(values, rng.randint(1, 4)), key=lambda found: -found.start()):
            new = rng.choice((mutated(value[0], rng, "\t"), rng.choice(ODD), rng.choice(values)[0]))
            xml = xml[: value.start()] + re.sub('[<"\x00\x1b]|&(?!#?\\w+;)', "", new) + xml[value.end() :]
        return zip_bytes(entries | {"buildFile.xml": mutated(xml, rng, "><") if rng.random() < 0.2 else xml})

    def try_module(self, data):
        with TemporaryDirectory(dir=self.scratch) as name:
            vmod, log, folder = Path(name, "made.vmod"), Path(name, "1.vlog"), Path(name, "game")
            vmod.write_bytes(data)
            log.write_text(self.logs[0], "utf-8")
            module = Module(vmod)
            history = read_history([log], module.dice)
            account(history.chapters[0], Wording(history.chapters[0].end, module))
            list(tally_lines(tabulate(history, module.dice)))
            try:
                import_module(vmod, folder, lambda _: None)
            except InputError as error:
                assert "does not make a game" not in str(error), error
                raise
            read_plays(load_game(folder), module, history)

    def make_orders(self, rng):
        text = rng.choice(self.seeds).read_text("utf-8") if self.seeds and rng.random() < 0.5 else ORDERS
        return mutated(text, rng, "\n").encode()

    def try_orders(self, data):
        orders = parse_orders(data.decode(), str(self.scratch / "orders.txt"), self.visegrad)
        self.referee(orders.plays, orders.options)

    @staticmethod
    def referee(plays, options=None):
        referee = Referee(plays, options)
        referee.awaited()
        referee.tallies()

    def once(self, target, seed):
        """The input, and whether it was accepted, refused, or ended in a traceback."""
        data, start = getattr(self, f"make_{target}")(random.Random(seed)), time.process_time()
        try:
            getattr(self, f"try_{target}")(data)
            outcome = "accepted"
        except (FormatError, InputError):
            outcome = "refused"
        except Exception:
            outcome = traceback.format_exc()
        return data, outcome if time.process_time() - start < SLOW else f"slow\n{outcome}\n"


def main(target, seconds, folder, *seeds):
    counts, places = {"accepted": 0, "refused": 0, "findings": 0}, set()
    Path(folder).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        fuzzer, end = Fuzzer(Path(scratch), [*map(Path, seeds)]), time.monotonic() + float(seconds)
        while time.monotonic() < end:
            seed = random.getrandbits(48)
            data, outcome = fuzzer.once(target, seed)
            counts[outcome if outcome in counts else "findings"] += 1
            place = tuple(re.findall(r'File "(.*)", line (\d+)', outcome)[-2:]) or outcome[:4]
            if outcome not in counts and place not in places:
                places.add(place)
                Path(folder, f"{target}-{seed}.in").write_bytes(data)
                Path(folder, f"{target}-{seed}.txt").write_text(outcome, "utf-8")
    print(target, counts, f"in {len(places)} places, after {time.process_time():.0f} s of CPU")
    return bool(places)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
