"""Once a call has given the new value of a thing, does the plan stop using the old one?"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from twentyone_widget.checks.design import Finding
from twentyone_widget.checks.design.liveness import Graph
from twentyone_widget.checks.plans.plan import Plan
from twentyone_widget.student_code.reading.call_site import CallSite
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.syntax import (
    assignments,
    blocks_of,
    changed_names,
    is_print,
    is_stored,
    names_in,
    stored_names,
    text,
    words_in,
)

Caught = dict[str, list[ast.expr]]  # variables, with the pretend results that each may get


@dataclass(frozen=True)
class Update:
    """A call whose result is the new value of a thing, as in `new = turns(old)`."""

    call: CallSite
    thing: str
    new: str
    old: str | None  # the variable that it replaces, unless that is unclear


def stale_values(plan: Plan) -> Iterator[Finding]:
    """Only the first in each function, as catching that result often mends the rest."""
    for function in plan.functions:
        updates = list(_updates_in(plan, function))
        for update in updates:
            stale = next(_stale_uses(plan, update, _newer_names(update, updates)), None)
            if stale:
                yield _not_carried(update, stale)
                break


# Which results are new values, and of what


def _updates_in(plan: Plan, function: Function) -> Iterator[Update]:
    for call in plan.calls_in(function):
        for new, pretend in _catches(plan, call).items():
            for thing in sorted(plan.provides(call.callee)):
                update = Update(call, thing, new, _taken_in(plan, call, thing, new))
                if not _may_be_the_thing(plan, update) or _is_a_by_product(plan, update, pretend):
                    continue
                if _replaces_the_old(plan, update):
                    yield update
                elif _is_never_used(update):
                    yield replace(update, old=None)


def _catches(plan: Plan, call: CallSite) -> Caught:
    """The variables that catch something other than a list that the stub was given."""
    is_passed_on = any(other.node in call.around for other in plan.calls)
    if is_passed_on or not plan.returns_a_new_value(call.callee):
        return {}
    lists = plan.changeable(call.callee)
    caught = _assigned_from(call)
    return {name: each for name, each in caught.items() if not lists.issuperset(map(text, each))}


def _assigned_from(call: CallSite) -> Caught:
    if not isinstance(call.statement, ast.Assign | ast.AnnAssign):
        return {}
    found: Caught = {}
    for target, value in assignments([call.statement]):
        if _without_copying(value) is call.node:
            found |= _unpacked(target, call.callee.results)
        elif isinstance(value, ast.ListComp | ast.DictComp):
            found |= _unpacked(target, [value])
    return found


def _without_copying(value: ast.expr) -> ast.expr:
    match value:
        case ast.Call(ast.Name("list" | "tuple" | "dict"), [original]):
            return original
    return value


def _unpacked(target: ast.expr, results: list[ast.expr]) -> Caught:
    """In `a, b = f()`, each variable gets its own part of a result that is written as a pair."""
    if not isinstance(target, ast.Tuple | ast.List):
        return dict.fromkeys(stored_names(target), results)
    found: Caught = {}
    for place, part in enumerate(target.elts):
        found |= _unpacked(part, [_part_of(result, place) for result in results])
    return found


def _part_of(result: ast.expr, place: int) -> ast.expr:
    if isinstance(result, ast.Tuple) and place < len(result.elts):
        return result.elts[place]
    return result


def _taken_in(plan: Plan, call: CallSite, thing: str, new: str) -> str | None:
    """The variable that takes the old value into the call. The surest clue comes first."""
    passed = [each.id for each in call.passed if isinstance(each, ast.Name)]
    if new in passed:
        return new
    for name in passed:
        if _is_named_after(new, name) and _is_just_for(plan, name, thing):
            return name
    bundle = next(filter(plan.spec.is_bundle, passed), None)
    return plan.passed_as(call, thing) or bundle


def _is_just_for(plan: Plan, name: str, thing: str) -> bool:
    """`cards` may be a deck or a hand, and so is not just for either."""
    return plan.spec.meaning(name) in (None, {thing}) or plan.spec.is_bundle(name)


def _is_named_after(new: str, old: str) -> bool:
    """As `final_totals` and `totals2` are after `totals`, and `hand_total` is not after `hand`."""
    words, old_words = words_in(new), words_in(old)
    return bool(old_words) and words[-len(old_words) :] == old_words


def _may_be_the_thing(plan: Plan, update: Update) -> bool:
    """Not if its variable is named for something else that the call deals with, or for a flag."""
    meaning = plan.spec.meaning(update.new)
    if meaning is None or update.thing in meaning:
        return True
    stub = update.call.callee
    return bool(meaning) and meaning.isdisjoint(plan.needs(stub) | plan.provides(stub))


def _is_a_by_product(plan: Plan, update: Update, pretend: list[ast.expr]) -> bool:
    """A number is no new list. The stub may return one, and change the list in place."""
    if update.old and _is_named_after(update.new, update.old):
        return False
    if update.thing in plan.spec.things_named(update.new) and not _is_given_a_list(plan, update):
        return False
    is_number = not plan.spec.can_change(update.new) or all(map(_is_a_number, pretend))
    return is_number and plan.spec.can_change(update.old or update.thing)


def _is_given_a_list(plan: Plan, update: Update) -> bool:
    stub = update.call.callee
    return any(update.thing in plan.in_variable(stub, name) for name in plan.changeable(stub))


def _replaces_the_old(plan: Plan, update: Update) -> bool:
    """Whether the new variable stands for all that the old one did, and not for a part of it."""
    new, old = update.new, update.old
    if old is None:
        return False
    if _is_named_after(new, old) or old in _copies_of(update.call.caller, {new}):
        return True
    meaning = plan.spec.things_named(new)
    if update.thing not in meaning:
        return _is_passed_as_the_thing(plan, update) and not plan.spec.is_bundle(old)
    is_whole = _is_plural(new) == _is_plural(old) or not plan.spec.can_change(old)
    return is_whole and plan.spec.meaning(old) in (None, meaning)


def _is_plural(name: str) -> bool:
    return any(word.endswith("s") for word in words_in(name))


def _is_passed_as_the_thing(plan: Plan, update: Update) -> bool:
    function = update.call.caller
    names = {update.new} | _copies_of(function, {update.new})
    return any(plan.passed_as(call, update.thing) in names for call in plan.calls_in(function))


def _is_a_number(value: ast.expr) -> bool:
    """True and False are numbers too."""
    return isinstance(value, ast.Constant) and isinstance(value.value, int | float)


def _is_never_used(update: Update) -> bool:
    """Printing it is no use to the game."""
    function = update.call.caller
    return all(is_print(function.statement_of(each)) for each in _reads(function, update.new))


# Where an old value is still used


def _newer_names(update: Update, updates: list[Update]) -> set[str]:
    """The variables that hold this value, or one that later took its place."""
    names = {update.new}
    for _ in updates:
        names |= {each.new for each in updates if each.old in names}
        names |= _copies_of(update.call.caller, names)
    return names


def _stale_uses(plan: Plan, update: Update, newer: set[str]) -> Iterator[ast.Name]:
    function = update.call.caller
    for old in sorted(_older_names(plan, update)):
        unaware = _before_it_is_renewed(update, old)
        for read in _reads(function, old):
            if function.statement_of(read) in unaware and _is_relied_on(plan, update, read, newer):
                yield read


def _older_names(plan: Plan, update: Update) -> set[str]:
    function = update.call.caller
    if update.old:
        names = {update.old} | _copies_of(function, {update.old})
    else:
        names = {each for each in function.locals if _is_for(plan, function, each, update.thing)}
    return names - stored_names(update.call.statement)


def _is_for(plan: Plan, function: Function, name: str, thing: str) -> bool:
    meaning = plan.spec.meaning(name)
    return thing in (plan.in_variable(function, name) if meaning is None else meaning)


def _copies_of(function: Function, names: set[str]) -> set[str]:
    copies = set()
    for target, value in assignments(function.nodes):
        is_copy = isinstance(target, ast.Name) and text(value) in names
        if is_copy and isinstance(function.statement_of(target), ast.Assign):
            copies.add(text(target))
    return copies


def _before_it_is_renewed(update: Update, old: str) -> set[ast.stmt]:
    """The statements that follow the call, with nothing between that may bring `old` up to date."""
    graph = Graph(update.call.caller.node)
    later = graph.following(update.call.statement, keeping=old)
    for statement in list(later):
        if _may_renew(update, statement, old):
            later -= graph.following(statement, keeping=update.new)
    return later


def _may_renew(update: Update, statement: ast.stmt, old: str) -> bool:
    """Whether it changes the old value in place, or brings the old and the new together."""
    if statement is update.call.statement or is_print(statement):
        return False
    names = {name.id for name in names_in(statement)}
    is_joined = {old, update.new} <= names and not blocks_of(statement)
    is_copied_over = update.new in names and old in changed_names(ast.walk(statement))
    return is_joined or is_copied_over


def _is_relied_on(plan: Plan, update: Update, read: ast.Name, newer: set[str]) -> bool:
    """Whether a rule gets the old value here, and not the new one beside it."""
    function = update.call.caller
    taker = _taker(plan, function, read)
    statement = function.statement_of(read)
    others = [name for name in names_in(statement) if name.id in newer and name.id != read.id]
    if any(_taker(plan, function, other) is taker for other in others):
        return False
    if taker:
        return update.thing in plan.needs(taker.callee)
    is_returned = isinstance(statement, ast.Return)
    return update.old is not None and (is_returned or _is_for_its_own_rule(plan, update))


def _is_for_its_own_rule(plan: Plan, update: Update) -> bool:
    """Whether the caller itself needs the thing, and only ever passes the new value on."""
    function = update.call.caller
    is_needed = any(update.thing in rule.needs for rule in plan.owned_by(function))
    return is_needed and all(_taker(plan, function, each) for each in _reads(function, update.new))


def _taker(plan: Plan, function: Function, read: ast.Name) -> CallSite | None:
    """The innermost of the plan's calls that this variable is passed to."""
    around = function.around(read)
    return next((call for call in plan.calls_in(function) if call.node in around), None)


def _reads(function: Function, name: str) -> list[ast.Name]:
    return [each for each in function.names if each.id == name and not is_stored(each)]


def _not_carried(update: Update, stale: ast.Name) -> Finding:
    stub, new = update.call.callee.name, update.new
    if update.old:
        words = (
            f"still uses {stale.id} after {stub} has given the new {update.thing}. "
            f"That result is in {new}, and {stale.id} holds the old value. Use {new} from then "
            f"on, or keep to one name for the {update.thing}."
        )
        return Finding.at("not-carried", update.call.caller, stale, words)
    words = (
        f"catches the result of {stub} in {new}, but never passes that on. So a later call does "
        f"not get the new {update.thing}. Put that result in the variable that the call is given."
    )
    return Finding.at("not-carried", update.call.caller, update.call.node, words)
