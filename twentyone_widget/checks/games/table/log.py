"""Reading a table game's log into rounds of moves, answers, a result and totals.

Start at `rounds_in`. Small differences of wording are allowed: "Moe draws a 5." is read as "Moe
takes 5". A line that fits no pattern is kept as *unread*, so that the referee can tell when it
should ask a person.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from twentyone_widget.checks.games.questions import QuestionKind
from twentyone_widget.student_code.running import RunError
from twentyone_widget.table.rules import COMPUTERS

YOU = "you"  # the fourth seat, under whatever name the program gives it
NAME = re.compile(rf"\b(?:{'|'.join(COMPUTERS)})\b", re.I)

# A name of up to three words at the start of a line.
_SUBJECT = r"^\W*(?P<name>\w[\w']*(?: [\w']+){0,2}?)\W+"
# "Moe takes 5", "Moe takes a card (hidden)", "You are dealt a 7"
_TAKE = re.compile(
    rf"{_SUBJECT}(?:takes?|took|draws?|drew|gets?|receives?|picks? up|hits?"
    r"|(?:is|are|was|were) dealt)\b"
    r"(?:[\s:,()-]|\b(?:an?|the|another|card|hidden|face|up|down|and|gets?|draws?|it|is)\b)*"
    r"(?P<card>\d{1,3}\b)?",
    re.I,
)
# "Moe passes.", "You have passed", "Jack stands"
_PASS = re.compile(rf"{_SUBJECT}(?:has |have )?(?:pass|stand|stay|stick|hold)(?:e?s|ed)?\b", re.I)
_HIDDEN = re.compile(r"hidden|face.?down|secret", re.I)
_NO_WINNER = re.compile(r"\b(?:no.?one|nobody|no winners?|tied?|a draw|everyone|everybody)\b", re.I)
_WINS = re.compile(r"\b(?:wins?|won|winners?)\b", re.I)
# "Wins so far: Moe 2" and "Moe has 3 wins" count rounds. They do not name this round's winner.
_TALLY = re.compile(
    r"\bwins\s*(?::|after|so far)|\d+ (?:wins?|rounds?)\b(?! with)|\bwon \d|\bscore|tally", re.I
)
# "Moe has 19", "Moe: 19", "Moe's total is 19"
_TOTAL = re.compile(
    r"(\w[\w ]*?)(?: ha(?:s|ve|d)|:| =|'s total(?: is)?:?| finished (?:on|with))"
    r"\s+(?:a total of )?(\d{1,6})\b"
)


@dataclass(frozen=True)
class Answer:
    """What we typed, and how much had been printed by then."""

    position: int
    kind: QuestionKind
    is_yes: bool


@dataclass(frozen=True)
class LogLine:
    """One printed line."""

    text: str
    position: int  # of its first character, in the whole log
    answer: Answer | None = None  # if this was the last line before an input()


@dataclass(frozen=True)
class TableMove:
    """A player takes a card, or passes."""

    who: str  # a computer's name, or YOU
    name: str  # as the line gives it
    line: LogLine
    is_pass: bool = False
    card: int | None = None  # None for a pass, or for a card that is not shown


@dataclass
class Round:
    """All that the log says of one round. Rounds are numbered from 1 in each game."""

    number: int
    lines: list[LogLine] = field(default_factory=list)
    moves: list[TableMove] = field(default_factory=list)
    # For each offer of a card: how many moves came before it, and whether we said yes.
    answers: list[tuple[int, bool]] = field(default_factory=list)
    result_lines: list[LogLine] = field(default_factory=list)
    winners: list[str] = field(default_factory=list)
    total_lines: list[LogLine] = field(default_factory=list)
    totals: dict[str, list[int]] = field(default_factory=dict)  # every total printed for a player
    unread: list[LogLine] = field(default_factory=list)
    # `TableRun.rounds` fills these in.
    seed: int = 0
    error: RunError | None = None
    is_whole: bool = True  # False if a crash cut it short, or we did

    def takes_of(self, who: str) -> list[TableMove]:
        return [move for move in self.moves if move.who == who and not move.is_pass]

    def shown(self, who: str) -> int:
        """Return the sum of a player's cards that the log shows."""
        return sum(move.card or 0 for move in self.takes_of(who))

    @property
    def shown_cards(self) -> tuple[int, ...]:
        return tuple(move.card for move in self.moves if move.card is not None)

    def has_passed(self, who: str) -> bool:
        return any(move.who == who and move.is_pass for move in self.moves)

    @property
    def has_an_ending(self) -> bool:
        return bool(self.result_lines) or len(self.totals) > 1

    def forget_the_ending(self) -> None:
        """Count the result and the totals so far as unread, because another move has followed."""
        self.unread += self.result_lines + self.total_lines
        self.result_lines = []
        self.winners = []
        self.total_lines = []
        self.totals = {}


def rounds_in(printed: str, answers: Sequence[Answer] = ()) -> list[Round]:
    """Return the rounds in a log. What comes after the last, such as a score, is left out."""
    rounds = [Round(1)]
    for line in _lines(printed, answers):
        played = rounds[-1]
        move = _move_in(line)
        if move and _starts_a_round(move, played, rounds[0]):
            played = Round(len(rounds) + 1)
            rounds.append(played)
        played.lines.append(line)
        if move and (move.card or move.is_pass or _may_be_a_hidden_card(move, played)):
            played.forget_the_ending()
            played.moves.append(move)
        elif not _is_a_question(line):
            is_an_ending = played.moves and _read_ending(line, played)
            if not is_an_ending:
                played.unread.append(line)
        if line.answer and line.answer.kind is QuestionKind.CARD:
            played.answers.append((len(played.moves), line.answer.is_yes))
        elif line.answer and line.answer.kind is QuestionKind.AGAIN and played.moves:
            rounds.append(Round(len(rounds) + 1))
    return [played for played in rounds if played.moves]


def _may_be_a_hidden_card(move: TableMove, played: Round) -> bool:
    """Return whether a move with no number can be a hidden card.

    It must say so, or be the player's first card. A later "Moe hits" only announces the next line.
    """
    return bool(_HIDDEN.search(move.line.text)) or not played.takes_of(move.who)


def _lines(printed: str, answers: Sequence[Answer]) -> Iterator[LogLine]:
    """Yield the lines that are not blank. An answer ends a line, as the Enter key does."""
    start = 0
    for answer in [*answers, None]:
        end = answer.position if answer else len(printed)
        matches = list(re.finditer(r"^.*\S.*", printed[start:end], re.M))
        for match in matches:
            is_last = match is matches[-1]
            yield LogLine(match[0].rstrip(), start + match.start(), answer if is_last else None)
        if answer and not matches:
            yield LogLine("", end, answer)
        start = end


def _is_a_question(line: LogLine) -> bool:
    return line.answer is not None and (not line.text or bool(re.search(r"\?|y/n|:$", line.text)))


def _seat_in(text: str) -> str:
    """Return the computer that the text names, or else YOU."""
    name = NAME.search(text)
    return name[0].title() if name else YOU


def _move_in(line: LogLine) -> TableMove | None:
    if _is_a_question(line) or len(NAME.findall(line.text)) > 1:
        return None
    if passes := _PASS.match(line.text):
        return TableMove(_seat_in(passes["name"]), passes["name"], line, is_pass=True)
    takes = _TAKE.match(line.text)
    if not takes or _NO_WINNER.search(line.text):
        return None
    if NAME.search(line.text) and not NAME.search(takes["name"]):  # "The dealer draws for Moe"
        return None
    card = int(takes["card"]) if takes["card"] else None
    return TableMove(_seat_in(takes["name"]), takes["name"], line, card=card)


def _starts_a_round(move: TableMove, played: Round, first: Round) -> bool:
    """Return whether this move opens a new round, in a game that does not ask "Play again?".

    Such a move is like the first of the game: it is by the same player, and hidden if that one was.
    """
    if move.is_pass or not played.moves or move.who != first.moves[0].who:
        return False
    if _HIDDEN.search(first.moves[0].line.text):
        return bool(_HIDDEN.search(move.line.text)) and len(played.moves) > 2 * len(COMPUTERS) + 1
    return bool(played.result_lines) and len(played.totals) > 1


def _read_ending(line: LogLine, played: Round) -> bool:
    """Add a line's result or totals to the round, and return whether it had either."""
    was_read = False
    for sentence in re.split(r"(?<=[.!])\s+", line.text.strip()):
        if _NO_WINNER.search(sentence):
            played.result_lines.append(line)
        elif _WINS.search(sentence) and not _TALLY.search(sentence):
            played.result_lines.append(line)
            played.winners += [name.title() for name in NAME.findall(sentence)] or [YOU]
        elif not _WINS.search(sentence) and (totals := _TOTAL.findall(sentence)):
            played.total_lines.append(line)
            for name, total in totals:
                played.totals.setdefault(_seat_in(name), []).append(int(total))
        else:
            continue
        was_read = True
    return was_read
