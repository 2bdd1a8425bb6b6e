"""Texts whose tokens the learner counts. They are never translated, since their spelling is what is measured."""

ENGLISH_SENTENCE = "The last boat leaves the north pier at ten."
JAPANESE_SENTENCE = "最終便は十時に北の桟橋を出発します。"
COMMIT_ID = "9f2c41e7ab03d58e6c17"

# In the first five pairs the longer text takes fewer tokens. In the others the shorter one does.
PAIRS = [
    ("Please check the configuration", "Pls chk th cnfgrtn"),
    ("number of passengers", "nPsngrs"),
    (ENGLISH_SENTENCE, JAPANESE_SENTENCE),
    ("internationalization", "a7f3c9e1"),
    ("the ferry is late", "⛴️⏰"),
    ("Read the file before you change it", "Read the file first"),
    ("Could you possibly run the tests?", "Run the tests."),
    ("maximum_waiting_time_in_seconds", "timeout"),
]

# The company's rules by key: as they were written, and as a colleague shortened them.
RULES = {
    "dogs": ("Dogs must stay outside.", "Dgs mst sty outsd."),
    "children": ("Children need an adult.", "Chldrn nd an adlt."),
    "luggage": ("Luggage travels free.", "Lggg trvls fr."),
    "weather": ("Storms cancel all boats.", "Strms cncl all bts."),
    "tickets": ("Tickets last one month.", "Tckts lst 1 mnth."),
    "drivers": ("Drivers board first.", "Drvrs brd frst."),
}
