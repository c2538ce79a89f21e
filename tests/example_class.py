"""The small class that the manual's commands and pictures show."""

from zipfile import ZipFile

from tests.students import examples

PROGRAMS = {
    label.partition(":")[0][-2:]: text.partition("\n")[2] for label, text in examples("class.txt")
}


def changed(number, *edits):
    text = PROGRAMS[number]
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


# The worked example of docs/marks.md: a loss costs nothing, and `main` asks for the bet itself.
_ASK_BET = PROGRAMS["01"].partition("def ask_bet")[2].partition("def deal")[0]
DISPUTED = changed(
    "01",
    ("return -bet", "return 0"),
    (f"def ask_bet{_ASK_BET}", ""),
    (
        "        bet = ask_bet(bankroll)\n",
        '        print(f"You have ${bankroll}. How much do you want to bet? Bet 0 to quit.")\n'
        "        bet = int(input())\n",
    ),
)
CLASS = {
    "Hearts, Queen": DISPUTED,
    "Spades, Jack": PROGRAMS["05"].replace("else:", "else", 1),  # a colon is missing
    "Clubs, King": PROGRAMS["02"],
    "Diamonds, Ace": PROGRAMS["12"],
    "Hearts, Ten": PROGRAMS["22"],
    "Clubs, Nine": PROGRAMS["15"],
    "Spades, Eight": PROGRAMS["28"],
    "Diamonds, Seven": PROGRAMS["32"],
}


def hand_in(folder):
    """Write the download and the gradebook's export, as Canvas would."""
    export = ["Student,ID,SIS User ID,SIS Login ID,Section,Twenty-one (8)"]
    export.append("    Points Possible,,,,,100.00")
    with ZipFile(folder / "submissions.zip", "w") as download:
        for number, (name, program) in enumerate(CLASS.items(), start=101):
            short_name = name.replace(", ", "").lower()
            download.writestr(f"{short_name}_{number}_{9000 + number}_game.py", program)
            export.append(f'"{name}",{number},{number},{short_name},A,')
    (folder / "export.csv").write_text("\n".join(export) + "\n")
