"""Builds rules, queries and options from keyword arguments."""

import math
from typing import Any

from . import _wire
from ._api import Message, pb
from ._arguments import Move
from ._convert import assign, expecting, set_cell, whole_pair
from ._errors import InvalidArgumentError
from ._units import Units

Options = dict[str, Any]

# The arguments that are one field of Rules, or of a message in it.
_RULE_FIELDS = {
    "corners": ("", "corners"),
    "step_cost": ("", "step_cost"),
    "charge": ("", "charge"),
    "radius": ("", "agent_radius"),
    "size": ("", "agent_size"),
    "margin": ("margin", "distance"),
    "margin_weight": ("margin", "weight"),
    "turn_cost": ("turns", "cost"),
    "turn_cost_per_90": ("turns", "cost_per90"),
    "max_angle": ("turns", "max_angle"),
    "min_run": ("turns", "min_run"),
    "max_run": ("turns", "max_run"),
    "max_up": ("climb", "max_up"),
    "max_down": ("climb", "max_down"),
    "cost_up": ("climb", "cost_up"),
    "cost_down": ("climb", "cost_down"),
}
_LENGTHS = {"radius", "size", "margin"}


def build_rules(options: Options, units: Units) -> Message:
    rules = pb.Rules()
    if "margin" in options:
        rules.margin.weight = 1
    elif "margin_weight" in options:
        raise InvalidArgumentError("margin_weight", "needs margin")
    for name, value in options.items():
        if name in _RULE_FIELDS:
            parent, field = _RULE_FIELDS[name]
            converted = units.length(value, name) if name in _LENGTHS else value
            assign(getattr(rules, parent) if parent else rules, field, converted, name)
        elif name in ("blocked", "occupied"):
            _wire.add_cells(rules, name, units.cells(value, name))
        elif name == "moves":
            _set_moves(rules, value)
    if "terrain" in options or "exits" in options:
        _set_terrain(rules, options.get("terrain", {}), options.get("exits", {}), Units(units.outline, metres=False))
    if units.frame:
        rules.step_cost = units.frame.cell_size * (rules.step_cost if rules.HasField("step_cost") else 1)
    return rules


def climb_argument(options: Options) -> str:
    return next(name for name in options if _RULE_FIELDS.get(name, ("",))[0] == "climb")


def _set_moves(rules: Message, moves: Any) -> None:
    if isinstance(moves, str):
        assign(rules, "move_set", moves, "moves")
        return
    with expecting("moves", "a name, or a list of (d_row, d_col), (d_row, d_col, cost) or Move", moves):
        for move in (Move(*given) for given in moves):
            added = rules.moves.add(cost=move.cost)
            added.d_row, added.d_col = whole_pair(move[:2])
            for d_row, d_col in map(whole_pair, move.clear):
                added.clear.add(d_row=d_row, d_col=d_col)
    if not rules.moves:
        raise InvalidArgumentError("moves", "needs at least one move")


def _set_terrain(rules: Message, terrain: Any, exits: Any, units: Units) -> None:
    entries = {}
    with expecting("terrain", "a dict from cell values to weights, with inf for a wall", terrain):
        for value, weight in terrain.items():
            meaning = {"weight": weight} if weight < math.inf else {"wall": True}
            entries[value] = rules.terrain.add(value=value, **meaning)
    with expecting("exits", "a dict from cell values to lists of moves", exits):
        for value, moves in exits.items():
            entry = entries[value] if value in entries else rules.terrain.add(value=value)
            for move in [moves] if isinstance(moves, str) else moves:
                if not isinstance(move, str):
                    move = whole_pair(move)  # Or (0, 1) without its list would be two angles.
                units.set_heading(entry.exits.add(), move, "exits")
            if not entry.exits:
                raise InvalidArgumentError("exits", f"needs at least one move for the value {value}")


def set_max_cost(message: Message, max_cost: Any) -> None:
    if max_cost is not None and max_cost != math.inf:
        assign(message, "max_cost", max_cost, "max_cost")


def set_query_options(query: Message, options: Options, units: Units) -> None:
    set_max_cost(query, options.get("max_cost"))
    for name, value in options.items():
        if name in ("start_heading", "goal_heading"):
            units.set_heading(getattr(query, name), value, name)
        elif name in ("closest", "snap"):
            assign(query, name, units.length(value, name) if name == "snap" else value, name)


def set_ends(query: Message, start: Any, goal: Any, units: Units) -> None:
    set_cell(query.start, units.cell(start, "start"))
    if isinstance(goal, tuple) and goal and not hasattr(goal[0], "__len__"):
        set_cell(query.goal, units.cell(goal, "goal"))
    elif len(goals := units.cells(goal, "goal")) == 1:
        set_cell(query.goal, whole_pair(goals[0]))
    elif len(goals):
        _wire.add_cells(query, "goals", goals)
    else:
        raise InvalidArgumentError("goal", "needs at least one cell")


def set_output(request: Message, options: Options) -> None:
    for name in ("algorithm", "path_format", "smooth", "draw"):
        if name in options:
            assign(request.options, name, options[name], name)
