"""Load the games in the working directory's `games/`: one file each, named as the game."""

import ast
import inspect
import re
import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from silica.core.errors import GameFault, SilicaError
from silica.core.files import digest
from silica.core.reading import decode, read_small, suggestion
from silica.games.base import Game, ancestor_of
from silica.games.guards import blaming, guard

GAMES = Path("games")
INERT = ".txt"  # an archive adds this to a game's file, so that unpacking runs nothing
KEY = r"[a-z][a-z0-9_]{0,39}"
KEY_RULE = "up to 40 small letters, digits and _, starting with a letter"
SETTINGS = ("name", "version", "title", "primary", "repeated", "words", "stories", "framings")
# These cannot change how the baseline is played. A cell's prompts cover its story and framing.
NOT_PLAYED = ("outcomes", "title", "primary", "stories", "framings")


def game_files() -> list[Path]:
    for inert in sorted(GAMES.glob(f"*.py{INERT}")):
        if not inert.with_suffix("").exists():
            raise SilicaError(
                f"{inert} is a game's code, and is not run under that name. If you trust it once "
                f"you have read it, rename it to {inert.with_suffix('')} and try again."
            )
    return [path for path in sorted(GAMES.glob("*.py")) if path.name[0] not in "._"]


def load_game(path: Path) -> type[Game]:
    if path.suffix != ".py" or not re.fullmatch(KEY, path.stem):
        raise SilicaError(f"{path}: a game is named after its file, NAME.py; use {KEY_RULE}")
    return _load(path, read_small(path))


@cache
def _load(path: Path, raw: bytes) -> type[Game]:
    module = ModuleType(f"silica_game_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # annotations are looked up there
    with blaming(path):
        declared = re.match(rb"(?:.*\n)??[ \t]*#.*coding[:=][ \t]*([-\w.]+)", raw)
        other = declared and not declared[1].lower().startswith(b"utf")
        source = decode(raw, declared[1].decode() if declared and other else None)
        tree = ast.parse(source, str(path))
        exec(compile(tree, str(path), "exec"), vars(module))
        kind = _game_in(module)
    (line,) = [n.lineno for n in tree.body if getattr(n, "name", "") == kind.__name__][-1:] or [1]
    with blaming(path, line):
        _check(kind, path)
    version = _version(tree, kind.__name__)
    if parent := ancestor_of(kind):
        version = int(digest([version, parent.name, parent.version])[:12], 16)
        if "title" not in vars(kind):
            kind.title = path.stem.replace("_", " ").capitalize()
        kind.for_analysis = kind.for_analysis._replace(short="", prose="")
    kind.name, kind.version, kind.source_file = path.stem, version, path
    guard(kind, path)
    return kind


def _game_in(module: ModuleType) -> type[Game]:
    found = {
        value
        for value in vars(module).values()
        if inspect.isclass(value) and issubclass(value, Game) and not _is_ours(value)
    }
    if len(found) != 1:
        raise GameFault(f"it must define one subclass of silica.extend.Game, not {len(found)}")
    return found.pop()


def _is_ours(kind: type) -> bool:
    return kind.__module__.startswith("silica.")


def _check(kind: type[Game], path: Path) -> None:
    def fault(attribute: str, problem: str) -> GameFault:
        return GameFault(problem, f"  {attribute}")

    for name, field in kind.model_fields.items():
        if name in SETTINGS or hasattr(Game, name):
            raise fault(f"{name}:", f"`{name}` cannot be a parameter; drop its type, or rename it")
        if field.is_required():
            raise fault(f"{name}:", f"give the parameter `{name}` a default")
    for method in sorted(kind.__abstractmethods__):
        raise GameFault(f"the game needs a method `{method}`")
    for name in ("title", "primary"):
        if not isinstance(getattr(kind, name, None), str):
            raise fault(f"{name} =", f'the game needs `{name} = "..."`')
    if vars(kind).get("name", path.stem) != path.stem:
        raise fault("name =", f"the game is named after its file; remove `name`, or rename {path}")
    parent = ancestor_of(kind)
    if parent and isinstance(kind.words, dict):
        kind.words = parent.words | kind.words

    def is_story(given: Any) -> bool:
        """Whether this is a story: passages by name, each of the type that it replaces."""
        usual = parent.words if parent else {}
        return isinstance(given, dict) and all(
            isinstance(key, str) and isinstance(text, type(usual.get(key, "")))
            for key, text in given.items()
        )

    if not is_story(getattr(kind, "words", None)):
        raise fault("words =", "the game needs `words`, a dict of passages by name")
    if not _is_texts(kind.framings):
        raise fault("framings =", "`framings` must be a dict of paragraphs by name")
    if not (isinstance(kind.stories, dict) and all(map(is_story, kind.stories.values()))):
        raise fault("stories =", "`stories` must be a dict of stories by name, each like `words`")
    for name in (*kind.framings, *kind.stories):
        if not re.fullmatch(KEY, str(name)) or name == "canonical":
            problem = f"'{name}' cannot name a framing or story; use {KEY_RULE}, not 'canonical'"
            raise GameFault(problem, f'"{name}"')
    for name, story in kind.stories.items():
        for passage in sorted(story.keys() - {*kind.words, "key"}):
            hint = suggestion(passage, kind.words)
            problem = f"the story '{name}' has a passage '{passage}' that `words` lacks; {hint}"
            raise GameFault(problem, f'"{passage}"')
    for name, value in kind():
        try:
            hash(value)
        except TypeError:
            raise fault(f"{name}:", f"make `{name}` a number, a text or a tuple") from None


def _is_texts(given: Any) -> bool:
    return isinstance(given, dict) and all(isinstance(t, str) for p in given.items() for t in p)


def _version(tree: ast.Module, game: str) -> int:
    """Hash the code that plays the game, without its comments, layout or `outcomes`."""
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    used |= {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Load}
    ignored = set(NOT_PLAYED) - used
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and node.name == game:
            node.body = [part for part in node.body if _defined(part) not in ignored]
    return int(digest(_shape(tree))[:12], 16)


def _defined(node: ast.stmt) -> str:
    if isinstance(node, ast.Assign) and len(node.targets) == 1:
        return getattr(node.targets[0], "id", "")
    return getattr(node, "name", "")


def _shape(node: Any) -> Any:
    """Dump a syntax tree in a form that, unlike `ast.dump`, is the same in every Python."""
    if isinstance(node, list):
        return [_shape(item) for item in node if not _is_idle(item)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # some versions add empty pieces
        return ["f", *(_shape(part) for part in node.values if getattr(part, "value", 1) != "")]
    if not isinstance(node, ast.AST):
        return node
    fields = {name: _shape(value) for name, value in ast.iter_fields(node)}
    return [type(node).__name__, {name: value for name, value in fields.items() if value}]


def _is_idle(node: Any) -> bool:
    """Whether a statement is a docstring, or a plain import from `silica.extend`."""
    if isinstance(node, ast.ImportFrom):
        return node.module == "silica.extend" and not any(name.asname for name in node.names)
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
