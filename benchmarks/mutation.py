"""Does any small change to a worked answer pass its check, and yet behave differently?

A survivor is compared with the worked answer by brute force, on inputs made without the checks.
"""

import ast
import copy
import re
from itertools import product
from random import Random

from tests.students import cell
from twentyone_widget import solution
from twentyone_widget.cards import Deck, Hand
from twentyone_widget.cards.deck import NEW_DECK
from twentyone_widget.checks.functions import (
    CheckResult,
    ComparedExercise,
    GameExercise,
    QuestionExercise,
    RuleExercise,
)
from twentyone_widget.classic import Game, rules
from twentyone_widget.course import editions
from twentyone_widget.course.cutting import CuttingExercise
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.student_code.running import run

CHANGES = ("soft_17", "dealer_wins_ties")
CLASSES = ("Player", "Dealer")  # these are compared by playing the whole table game with them
TABLE_GAME = "\n".join(["import random", *(repr(solution(n)) for n in (*CLASSES, "table_game"))])
COMPARISONS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
STUBS = next(s for c in editions.worked("01")["cells"] if "def pay" in (s := "".join(c["source"])))


def variants(node, names):
    if isinstance(node, ast.Compare):
        for place, other in product(range(len(node.ops)), COMPARISONS):
            ops = [*node.ops[:place], other(), *node.ops[place + 1 :]]
            yield ast.Compare(node.left, ops, node.comparators)
    elif isinstance(node, ast.BoolOp):
        yield from [ast.BoolOp(op(), node.values) for op in (ast.And, ast.Or)] + node.values
        yield ast.BoolOp(node.op, node.values[::-1])
    elif isinstance(node, ast.BinOp):
        yield from [ast.BinOp(node.left, op(), node.right) for op in (ast.Add, ast.Sub, ast.Mult)]
        yield from [node.left, node.right]
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        values = [node.value + step for step in (-2, -1, 1, 2)] + [0]
        yield from map(ast.Constant, [not node.value] if isinstance(node.value, bool) else values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from map(ast.Constant, ["", node.value + " ", node.value.lower()])
    elif isinstance(node, ast.Name) and node.id in names:
        yield from (ast.Name(name, node.ctx) for name in names)
    elif isinstance(node, ast.Call) and len(node.args) > 1:
        yield ast.Call(node.func, [node.args[1], node.args[0], *node.args[2:]], node.keywords)
    elif isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef):
        yield ast.Pass()
        if isinstance(node, ast.If | ast.While):
            yield from (kind(node.test, node.body, node.orelse) for kind in (ast.If, ast.While))
            for test in (ast.Constant(True), ast.UnaryOp(ast.Not(), node.test)):
                yield type(node)(test, node.body, node.orelse)


def mutants(code, given):
    """Return each small change to the code, except in the functions that the lesson gives."""
    tree, found = ast.parse(code), set()
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    functions = [function for function in functions if ast.dump(function) not in given]
    for function in functions:
        if ast.get_docstring(function):
            del function.body[0]
    for function in functions:
        names = {
            n.id
            for n in ast.walk(function)
            if isinstance(getattr(n, "ctx", 0), ast.Store) and hasattr(n, "id")
        }
        names |= {arg.arg for arg in function.args.args}
        for node in ast.walk(function):
            for new in variants(node, sorted(names)):
                # Told that `new` is already the copy of `node`, deepcopy puts it in its place.
                found.add(ast.unparse(copy.deepcopy(tree, {id(node): new})))
    return sorted(found - {ast.unparse(tree)})


def drawn(rng, stop_at):
    """A hand drawn from a deck that is often rich in low cards."""
    cards = rng.sample(sorted(NEW_DECK, key=rules.card_value)[: rng.choice([16, 28, 52, 52])], 13)
    hand = Hand(cards[:2])
    while rules.hand_value(hand) < stop_at:
        hand.add(cards[len(hand)])
    return hand


def a_game(rng, house, careless):
    game, typed = Game(rng.randrange(10**6), rules=house), []
    for _ in range(rng.choice([1, 5, 40])):
        if game.can_bet:
            game.bet(
                rng.choice(
                    [1, game.bankroll, max(game.bankroll - 1, 1), rng.randint(1, game.bankroll)]
                )
            )
        while game.can_hit:
            (game.hit if rng.random() < 0.3 else game.stand)()
    for answer in [*game.inputs.split(), "0"]:
        typed += rng.choice([[], [], ["-1"], ["-2"], [str(10**16)]]) * (
            careless and answer.isdigit()
        ) + [answer]
    return [game.seed], typed


def an_input(name, rng):
    """Arguments and answers that the exercise could meet."""
    player, dealer = drawn(rng, rng.randint(4, 22)), drawn(rng, 17)
    deck = Deck.stacked([*drawn(rng, 22), *NEW_DECK])
    money, choices = rng.choice([1, 2, 100, rng.randint(1, 9999)]), ["y"] * rng.randrange(9) + ["n"]
    if name in ("main", "untangled", *CHANGES):
        return a_game(rng, EXERCISES[name].house, careless=name not in CHANGES)
    if name in CLASSES:
        return [rng.randrange(10**6)], [*rng.choices("yyn", k=20), *"nnn"]
    return {
        "outline": ([], []),
        "card_value": ([rng.choice(NEW_DECK)], []),
        "dealer_should_hit": ([dealer[: rng.randint(2, len(dealer))]], []),
        "outcome": ([player, dealer], []),
        "settle": ([money, rng.randint(1, money), rng.choice(["win", "lose", "push"])], []),
        "deal": ([deck], []),
        "dealer_turn": ([deck, dealer[:2]], []),
        "ask_bet": (
            [money],
            [*(str(rng.choice([0, money]) + rng.randint(-3, 3)) for _ in "123"), "0"],
        ),
        "wants_card": ([], [rng.choice("yn")]),
        "player_turn": ([deck, player[:2]], choices),
        "play_hand": ([deck], choices),
        "play_round": ([[min(rng.randint(1, 13), 10) for _ in range(60)]], []),
        **dict.fromkeys(["low_total", "hand_value", "is_bust"], ([player], [])),
    }.get(name) or (
        [rng.randint(12 if (soft := rng.random() < 0.5) else 4, 21), soft, rng.randint(1, 10)],
        [],
    )


def behaviour(exercise, function, seed):
    """All that the lesson specifies. It leaves some wording free."""
    args, answers = an_input(exercise.name, Random(seed))
    done = run(function, *args, answers=answers)
    printed = re.sub(r"(?m)(?<=^  No one wins).*", "", done.printed)
    if isinstance(exercise, RuleExercise | QuestionExercise):
        printed = ""
    if exercise.name in ("main", *CHANGES):
        printed = re.sub(r"(?is)you are out of money.*|\n+$", "", printed).rstrip()
    objects = [
        (repr(arg), getattr(arg, "shuffles", 0)) for arg in args if isinstance(arg, Hand | Deck)
    ]
    return exercise.returns and done.value, printed, objects, bool(done.error)


def load(name, code):
    """Return what the exercise checks, and the function that shows how it behaves."""
    if name in CLASSES:
        names = cell(f"{TABLE_GAME}\n{code}")
        return names[name], names["table_game"]
    function = cell(f"{STUBS}\n{code}")[name]
    return function, function


def measure():
    count, alike, real = 0, 0, []
    for name, exercise in EXERCISES.items():
        if isinstance(exercise, CuttingExercise) or not isinstance(exercise, ComparedExercise):
            continue  # examples, cuts and plans have no one right behaviour
        code = repr(solution(name))
        seeds = range(300 if isinstance(exercise, GameExercise) or name == "play_round" else 3000)
        _, worked = load(name, code)
        right = None
        for mutant in mutants(code, exercise.given()):
            count += 1
            answer, function = load(name, mutant)
            found = exercise.try_on(answer, exercise.trials)
            if isinstance(found, CheckResult) and found.passed:
                right = right or [behaviour(exercise, worked, seed) for seed in seeds]
                if all(behaviour(exercise, function, seed) == right[seed] for seed in seeds):
                    alike += 1
                else:
                    real.append(mutant)
                    print(
                        *sorted(
                            {*mutant.splitlines()} - {*ast.unparse(ast.parse(code)).splitlines()}
                        ),
                        f"({name})",
                    )
    figure = f"{len(real)} of {count:,}; {alike} more pass and behave as the worked answer does"
    yield "mutants that pass their check and behave differently", figure, 0, not real
