"""The three small changes made to a student's code before it runs. None alters a computed value."""

import ast
from collections.abc import Container
from functools import lru_cache

CHECK = "__check_call__"


def rewritten(node: ast.stmt, guarded: bool) -> ast.stmt:
    """The node is changed in place."""
    for part in parts_of(node):
        if isinstance(part, ast.If):
            spare_progress_line(part.test)
        elif guarded and isinstance(part, ast.Call):
            check = ast.copy_location(ast.Name(CHECK, ast.Load()), part.func)
            part.func = ast.copy_location(ast.Call(check, [part.func], []), part.func)
    return node


def spare_progress_line(test: ast.expr) -> None:
    """`if i % (steps // 10) == 0` divides by zero on short runs, so it becomes `(steps // 10 or 1)`."""
    match test:  # within another call, such as np.any, the divisor may be an array
        case ast.BoolOp(values=parts) | ast.Call(args=[ast.List(elts=parts) | ast.Tuple(elts=parts)]):
            for part in parts:
                spare_progress_line(part)
        case ast.BinOp(op=ast.BitOr() | ast.BitAnd()):
            spare_progress_line(test.left)
            spare_progress_line(test.right)
        case ast.Compare(left=part) | ast.UnaryOp(op=ast.Not(), operand=part):
            spare_progress_line(part)
        case ast.BinOp(op=ast.Mod()):
            one = ast.copy_location(ast.Constant(1), test)
            test.right = ast.copy_location(ast.BoolOp(ast.Or(), [test.right, one]), test)


def drop_unknowns(definition: ast.stmt, known: Container[str]) -> None:
    """Remove the decorators and defaults that use an undefined name, as in `theta=initial_theta`."""

    def is_known(node: ast.expr) -> bool:
        return all(part.id in known for part in ast.walk(node) if isinstance(part, ast.Name))

    for node in ast.walk(definition):
        if isinstance(node, ast.FunctionDef):
            none = ast.copy_location(ast.Constant(None), node)
            node.decorator_list = list(filter(is_known, node.decorator_list))
            node.args.defaults = [default if is_known(default) else none for default in node.args.defaults]


@lru_cache(maxsize=512)
def parts_of(tree: ast.AST) -> list[ast.AST]:
    """A node and all within it, as it was when first asked for. Loading looks through each many times."""
    return list(ast.walk(tree))
