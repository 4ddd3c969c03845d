"""Read each setting's meaning from the string below its field, for the manual and the tables."""

import ast
import inspect
from functools import cache
from itertools import pairwise


@cache
def meanings(kind: type) -> dict[str, str]:
    """Map each field of a class to the string below it.

    Pydantic can read these too, but would do so in every job, as it makes each class.
    """
    found = {}
    for parent in reversed(kind.__mro__):
        if parent.__module__.startswith("silica.") and "<" not in parent.__qualname__:
            module = ast.parse(inspect.getsource(inspect.getmodule(parent) or parent))
            for node in module.body:
                if isinstance(node, ast.ClassDef) and node.name == parent.__name__:
                    for field, below in pairwise(node.body):
                        match field, below:
                            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                                found[name] = " ".join(text.split())
    return found
