"""The words that players of any game use, as regular expressions for the text of a `Clause`."""

NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
REWORDINGS = (
    (r"['’]", ""),
    (r"\bw/o\b", "without"),
    (r"\bsaid (you|i)(?:d| would)\b", r"said \1 will"),
    (r"\ba (?:couple|pair) of\b", "2"),
    (
        r"\b(?:(?:ha(?:ve|s|ving)|tak(?:es?|ing)) )?(?:a|another|one more) (?:go|crack|stab|bash|try) at\b",
        "attack",
    ),
    (r"\bonce more\b|\bone more time\b", "again"),
    *((rf"\b{word}\b", str(number)) for number, word in enumerate(NUMBERS.split())),
    (r"(?<![\w/])\d\d? ?(?::|-|to|vs?|against) ?\d\d?\b(?!/)", " odds "),
)

# Whether a thing is done.
ASKING = r"^\W*(?:(?:so|and|but|please|just) )*(?:tell me|let me know)"
MUSING = (
    r"might|may|maybe|perhaps|(?<!see )if|unless|could\w*|would\w*|should\w*|shall|id|wish|hop(?:e|ing)"
    r"|needs?(?! (?:an? )?\d)|next (?:turn|time)|later|soon"
)
LOOKING_BACK = r"think\w*|was|were|had|held|even|despite|wasted|failed|lost"
TAKING_STOCK = (
    r"or|can|next|left|leaves?|remain\w*|ha[sv]e?|got|(?:this|a) turn|total|available|did|used|spent"
    r"|(?:at|on) your"
)
DENIAL = (
    r"no|not|none|never|nor|neither|without|out of|sav(?:e|ing)|keep\w*"
    r"|(?:do|does|did|wo|ca|is|are|was|have|has|could|would|should)nt"
)
WITHHOLDING = rf"{DENIAL}|except|minus|forget|hold\w*|leav(?:e|ing)"
NONE_OF = r"(?:no|0|without|nor|neither|out of|not (?:using|adding|giving))(?: any| more| other)*"
STAYS = r"stays?|staying|sits?|sitting|rests?|reserve|home|watch\w*|wont|doesnt|isnt|cant"

# Who takes part.
ATTACK = r"att(?:ack|k)\w*|assault\w*|hit\w*|strik\w*|storm\w*|vs?|versus|against|odds"
FIGURES = r"\d\d? ?(?::|to|vs?|against) ?\d\d?|\d{2,3}(?= ?%)"
"""An attack's totals or its odds."""
OPENS = r"now|so|ok|okay|right|next|first|again"
JOINS = r"with|plus|us(?:e|ing)|add\w*|by|from|in|fir(?:e|ing)|lob\w*|launch\w*|send\w*|commit\w*|fly\w*"
HELPS = r"along|help\w*|support\w*|too|join\w*|chip\w*|overhead"
NEW_PHRASE = r"and|plus|but|with|using|just|only"
FILLER = r"the|my|our|their|its|an?|and|both|also|of|corps|divs?|divisions?|remaining|last|just|only|\d"
"""It may stand in a list of units."""
AFTER_A_COUNT = r"x|of|my|your|our|the|last|remaining|points?|attack|non|[a-z]+(?:ian|ied|ish)"
COUNTS = {"a": 1, "an": 1, "single": 1, "both": 2}
_NUMBER = r"\b(?:\d+(?:st|nd|rd|th)|\d+/\d+|\d\d\d?)\b"
_UNIT = rf"(?:(?:the |my )?(?:[A-Z][a-z]+ )?{_NUMBER}(?: [A-Z]\w+)*+|[Tt]he [A-Z][a-z]+s\b)"
LISTED = r"\d+(?:/\d+)?|(?<=[Tt]he )[A-Z][a-z]+s\b(?! \d)"
"""The word that tells each unit of a list."""
LIST_OF_UNITS = rf"{_UNIT}(?:, {_UNIT})*,? (?:and|&|\+) {_UNIT}(?! [a-z]+s\b)"
"""For text as it was typed. In `with the 12th, and the 20th hits 1918` the last has a verb of its own."""
ALL_IN = r"every(?:thing|one|body)(?! (?:else|but|except))|the (?:whole )?lot"
HEADCOUNT = (
    r"(?:^|with )(?:all )?(?:the |my )?(both|[2-9])(?: (?!your)\w+){0,2}"
    r" (?:regiments|brigades|divisions|armies|corps|units|[a-z]+ans|poles|czechs|slovaks)\b(?!.* (?:and|plus) )"
)
SET_ON = r"(?:on|at|into) (?:the )?\d+\w*"
"""After a headcount, it serves for a verb: `all three Ukrainians on the 12th`."""
KINDS = {"armour": r"tanks?|armou?r|panzers?", "artillery": r"guns|arty|artillery"}
"""By a counter's symbol."""
ALL_ADJACENT = r"every(?:thing|one|body) (?:next to|adjacent|touching|in contact)(?!.*\b(?:but|except)\b)"
SWEEPING = (
    r"(?:{})(?: \w+){{0,2}} (?:both|all|each|every\w*|throughout|apiece|them|these|those|others?|rest)",
    r"(?:two|three|four|[2-4]|all|both)(?: attacks)?(?: (?:with|get|have|of my))?(?: an?)? (?:{})",
    r"(?:each|every)(?: \w+){{0,4}} (?:{})",
)
"""Ways to give a thing to more than one attack: `a plane on each`, `two planes`, `every attack has a plane`."""
LANDMARK = r"outside|near|beside|next to|(?:north|south|east|west) of"
"""Before a place that is neither the target nor where the attackers stand."""

# Whose it is.
MINE, YOURS = r"i|im|ill|my|we|our", r"you|your|yours|youre"
OF_BOTH = r"either|neither|both (?:sides|of us)|us both"

# Second thoughts.
SLIP = r"oops|whoops|ignore|disregard|mis ?click\w*|accident\w*|by mistake|wrong \w+|too (?:soon|early)"
DISOWNING = rf"{SLIP}|sorry"
CALLING_OFF = (
    rf"{SLIP}|never mind|(?:scratch|forget|cancel) (?:that|it)|second thoughts?|changed my mind"
    r"|instead|no wait"
)
AMENDING = (
    r"actually|instead|make (?:it|that)|(?<!no )more|another|extra|also add|scratch|correction|oops|wait"
)
