"""The window and the command line only show and ask, and each command says what it needs."""

import ast
from pathlib import Path

import annotator
from annotator.gui import features
from annotator.gui.core.services import needs

PACKAGE = Path(annotator.__file__).parent
COMMANDS = [command for group in features.COMMAND_GROUPS for command in group]


def reaches_past_the_project(node):
    if isinstance(node, ast.Attribute):
        return (
            node.attr.lstrip("_") in ("ledger", "log", "store", "Ledger", "Change") and ast.unparse(node) != "math.log"
        )
    if isinstance(node, ast.alias):
        return node.name in ("Ledger", "Log", "Store")
    return isinstance(node, ast.Call) and ast.unparse(node.func) == "Change"


def test_the_window_and_the_command_line_touch_no_ledger_and_build_no_change():
    paths = [*PACKAGE.glob("gui/**/*.py"), *PACKAGE.glob("cli/**/*.py")]
    nodes = [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]
    assert nodes
    assert [f"{path}:{node.lineno}" for path, node in nodes if reaches_past_the_project(node)] == []


def unserved(services, commands):
    functions = [(each.id, function) for each in commands for function in (each.run, each.enabled, each.checked)]
    return [(id, kind) for id, function in functions if function for kind in needs(function) if kind not in services]


def test_every_command_asks_only_for_services_that_exist_when_it_is_on(user, letter):
    anytime = [command for command in COMMANDS if command.anytime]
    assert unserved(user.app.services, anytime) == []
    assert unserved(user.open(letter).app.services, COMMANDS) == []
    user.app.switcher.close()
    assert unserved(user.app.services, anytime) == []
    assert {id for id in user.app.commands.declared if user.app.commands[id].isEnabled()} <= {c.id for c in anytime}
