"""The grammar of formulas, by recursive descent. Nothing that a student typed is ever executed.

sum      = [+|-] product {(+|-) product}
product  = factor {[*] factor | / factor}
factor   = atom {' | ^ script | _ script}  |  operator product
operator = function | ∑ limits | ∏ limits | ∇[_script] | ∂/∂ variable | argmin[_script]
atom     = number | name | (items) | {sum} | |sum| | ||sum|| | ⟨sum, sum⟩ | \\frac{sum}{sum} | matrix
"""

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.cursor import Cursor, closing_place
from derivations.checker.grammar.references import reference
from derivations.checker.grammar.scripts import accented, scripted
from derivations.checker.grammar.syntax import DOTS, NOTHING, Node, items, joined, name, node, unbracketed
from derivations.checker.reading.rows import outermost
from derivations.checker.reading.tokens import Token, partners
from derivations.engine.limits import LimitError
from derivations.engine.printing import ACCENTS

MOST_DEPTH = 30
MOST_DIGITS = 20

_STARTS = ("(", "{", "⟨", "⟦", "∇", "∂", "∑", "∏", "√", "…", r"\frac", r"\pdv", r"\hat", r"\bar", r"\tilde")
_BARS = ("||", "|")
_ENDS_A_TERM = ("", "+", "-", ")", "}", "&", "↵", "⟧")
_BEST = ("min", "max", "argmin", "argmax")
_DATA = ("x", "y", "X", "Y")
_D = Node("name", "∂")


def parse(tokens: list[Token], end: int, is_typeset: bool = False) -> Node:
    """LaTeX prints no braces, so where the formula `is_typeset` they are no brackets."""
    parser = _Parser(tokens, end)
    parser.is_typeset = is_typeset
    tree = parser.sum()
    if parser.next.kind != "end":
        raise parser.expected("an operator, `=` or the end of the line")
    return tree


class _Parser(Cursor):
    depth = 0
    is_typeset = False
    closing = ""  # what ends the innermost bracket

    def sum(self) -> Node:
        terms: list[Node] = []
        while not terms or self.next.text in ("+", "-"):
            is_negative = False
            while self.unbraced() in ("+", "-"):
                is_negative ^= self.take().text == "-"
            term = joined("mul", self.factors())
            terms.append(node("neg", term) if is_negative else term)
        return joined("add", terms)

    def factors(self, until: tuple[str, ...] = ()) -> list[Node]:
        outer = self.depth
        self.deeper()
        factors = [self.factor()]
        while self.unbraced() not in until and "".join(self.peek(2)) not in until:
            if self.accept("/"):
                self.deeper()
                factors = self.divided(factors)
            elif self.next.text in ("*", "·", "⊙") or self.is_full_stop():
                sign = self.take().text
                factors += [Node("sign", "⊙" if sign == "⊙" else "·")] * (sign != "*")
                if self.unbraced() not in until:
                    factors.append(node("neg", self.factor()) if self.accept("-") else self.factor())
            elif self.starts_factor():
                factors.append(self.factor())
            else:
                break
        self.depth = outer
        return factors

    def unbraced(self, is_operand: bool = False) -> str:
        """Take the unprinted braces of the next group out of the tokens, and give the text that is then next.

        They stay around a fraction, and around all that an operator such as ∑ is to reach over.
        """
        while self.is_typeset and self.next.text == "{" and not self.next.is_seen:
            rest = self.tokens[self.place :]
            if (end := partners(rest).get(0, 0)) < 2:
                break
            is_fraction = any(token.text == r"\over" for _, token in outermost(rest[1:end]))
            if is_fraction or (is_operand and rest[end + 1].text in _ENDS_A_TERM):
                break
            del self.tokens[self.place + end], self.tokens[self.place]
        return self.next.text

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise LimitError(f"the nesting is past the limit of {MOST_DEPTH} levels")

    def is_full_stop(self) -> bool:
        """Some write a product as 2.x."""
        return self.next.text == "." and self.tokens[self.place + 1].kind != "end"

    def starts_factor(self) -> bool:
        token = self.next
        if token.text in _BARS:
            rest = [each.text for each in self.tokens[self.place + 1 :]]
            rest = rest[: closing_place(rest)]
            return token.text != self.closing and rest.count(token.text) % 2 == 1 and rest[0] != "_"
        return token.kind in ("name", "number", "function", "tag") or token.text in _STARTS

    def divided(self, factors: list[Node]) -> list[Node]:
        """After a slash comes one factor; but 1/2m is 1/(2m), and dJ/dθ is a derivative."""
        marks = [k for k, each in enumerate(factors) if _order(each)]
        if marks and self.next.text in ("∂", "d") and self.tokens[self.place + 1].kind != "end":
            top, below = factors[marks[0] :], list[Node]()
            for _ in range(_order(top[0])):
                if self.next.text in ("∂", "d") and not (
                    below and below[-1].kind == "sup" and below[-1].parts[1].text == "2"
                ):
                    self.take()
                    below += [_D, self.postfix(self.atom())]
            return [*factors[: marks[0]], self.derivative(top, below)]
        first = self.next
        bottom = [self.factor()]
        while (
            first.kind == "number"
            and self.next.kind == "name"
            and self.next.start <= self.tokens[self.place - 1].end
        ):
            if self.next.text not in "mnNMσπ":
                break
            bottom.append(self.factor())
        dots = [k + 1 for k, each in enumerate(factors) if each.kind == "sign"]
        start = max(dots, default=0)
        return [*factors[:start], node("frac", joined("mul", factors[start:]), joined("mul", bottom))]

    def factor(self) -> Node:
        token = self.next
        if self.peek(2) == ["arg", "_"]:  # \arg_θ\min
            self.take()
            variable, function = self.scripts()["_"], "arg" + self.take().text
            return node("best", variable, self.sum(), text=function)
        if token.kind == "function" and token.text != "grad":
            return self.best() if token.text in _BEST else self.call()
        if token.text in ("∑", "∏"):
            self.take()
            limits = _with_last(self.scripts())
            return node(
                "big",
                limits.get("_", NOTHING),
                limits.get("^", NOTHING),
                self.operand(until=("/∑",)),
                text=token.text,
            )
        if self.peek(2) == ["grad", "("]:
            self.take()
            of, *by = items("list", self.atom().parts[0])
            return self.postfix(node("derivative", node("list", *by), of, text="grad"))
        if token.text in ("∇", "grad") or self.peek(2) == ["∂", "_"]:
            return self.nabla()
        if self.peek(2) == ["{", "∇"] or (
            token.text == "{" and self.peek(2)[1] in ("∑", "∏", *_BEST, "tr", "log")
        ):
            self.ungroup_operator()
            if self.next is not token:
                return self.factor()
        atom = self.atom()
        if atom.kind == "derivative" and atom.parts[1].kind == "open":
            return atom
        atom = self.postfix(atom)
        letter = (atom.parts[0] if atom.kind == "sub" else atom).text
        is_function = letter == "h" and atom.kind == "sub" and self.next.text == "x"
        if is_function or (letter in ("E", "𝔼") and self.next.text == "||"):  # h_θ x is h_θ(x)
            return node("mul", atom, node("paren", self.factor()))
        if letter in _DATA and self.accept("(", "i", ")"):
            return self.postfix(node("sup", atom, node("paren", name("i"))))  # y(i) is y⁽ⁱ⁾
        return atom

    def ungroup_operator(self) -> None:
        """Drop the braces of {∑_i} x or {\\rm tr} A, which hold an operator without its operand."""
        start = self.place
        self.place += 2
        self.scripts()
        if self.next.text == "}":
            del self.tokens[self.place], self.tokens[start]
        self.place = start

    def operand(self, until: tuple[str, ...] = ()) -> Node:
        self.unbraced(is_operand=True)
        if self.accept("-"):
            return node("neg", self.operand(until))
        self.accept("·") or self.accept("*")
        return joined("mul", self.factors(until))

    def open_operand(self, until: tuple[str, ...] = ()) -> Node:
        """What a derivative is taken of. In `∇ = …` that goes without saying."""
        return node("open", NOTHING if self.next.kind == "end" else self.operand(until))

    def scripts(self) -> dict[str, Node]:
        found: dict[str, Node] = {}
        while self.next.text in ("_", "^") and self.next.text not in found:
            mark = self.take().text
            found[mark] = self.script()
        return found

    def nabla(self) -> Node:
        sign = self.take().text
        limits = self.scripts()
        if (
            not limits
            and self.next.text in "θβw"
            and self.peek(2)[1:]
            and self.peek(2)[1] in ("J", "L", "MSE", "RSS")
        ):
            limits["_"] = name(self.take().text)  # ∇θ J, as it comes out when ∇_θ J is copied from a page
        by = [limits.get("_", NOTHING)] * (2 if limits.get("^") == Node("number", "2") else 1)
        of = self.open_operand(until=("∇",) if self.next.text != "∇" else ())
        gradient = node("derivative", node("list", *by), of, text="∂" if sign == "∂" else "∇")
        return node("prime", gradient) if limits.get("^", NOTHING).text in ("T", "'") else gradient

    def derivative(self, top: list[Node], below: list[Node]) -> Node:
        """From the factors above and below the line, each of which starts with ∂ or d."""
        variables: list[list[Node]] = []
        for factor in below:
            if _order(factor):
                variables += [[]]
            else:
                variables[-1].append(factor)
        if not all(variables):
            raise self.expected("a variable after ∂")
        by = [unbracketed(joined("mul", each)) for each in variables]
        if _order(top[0]) == 2 and len(by) == 1:
            is_squared = by[0].kind == "sup" and by[0].parts[1].text == "2"
            by = [unbracketed(by[0].parts[0]) if is_squared else by[0]] * 2
        of = joined("mul", top[1:]) if top[1:] else self.open_operand()
        return node("derivative", node("list", *by), of, text="∂")

    def fraction(self, top: Node, bottom: Node) -> Node:
        first, *others = items("add", top)
        above, below = list(items("mul", first)), list(items("mul", bottom))
        if above[0] == below[0] == name("δ") and len(below) > 1:  # δ/δw
            above[0] = below[0] = _D
        if _order(above[0]) and (_order(below[0]) or (above[0] == _D and below[0].kind in ("name", "sub"))):
            if others:  # \frac{∂ a + b}{∂θ}
                above = [above[0], node("add", joined("mul", above[1:] or [NOTHING]), *others)]
            return self.derivative(above, below if _order(below[0]) else [_D, *below])
        if first.kind == "neg" and not others and _order(items("mul", first.parts[0])[0]):
            return node("neg", self.fraction(first.parts[0], bottom))
        return node("frac", top, bottom)

    def call(self) -> Node:
        """A function takes the bracket after it or, if there is none, the rest of the product."""
        function = self.take().text
        if function in ("log", "det", "Var", "Cov") and self.accept("_"):
            self.script()
        if function == "exp" and self.accept("^"):
            return node("call", self.script(), text="exp")
        stops = (function,) if function != "exp" else ("exp", "log")
        if self.next.text not in ("(", "{", "⟦") or (
            self.peek(4)[::2] == ["{", "}"] and self.peek(4)[3] in ("(", "_")
        ):
            return node("call", self.operand(until=stops), text=function)
        is_braced = self.next.text == "{"
        argument = self.atom()
        if (
            function == "log"
            and self.next.text in ("^", "_")
            and not is_braced
            and self.peek(2)[1] not in ("T", "'")
        ):
            return node("call", self.postfix(argument), text=function)
        if function == "log" and self.next.text in ("exp", "e"):
            return node("call", joined("mul", [argument, *self.factors(stops)]), text=function)
        return self.postfix(node("call", argument, text=function))

    def best(self) -> Node:
        function = self.take().text
        by = self.scripts().get("_", NOTHING)
        return node("best", by, self.sum(), text=function)

    def postfix(self, base: Node) -> Node:
        outer = self.depth
        while self.next.text in ("'", "^", "_") or (self.peek(2) == ["|", "_"] and self.closing != "|"):
            self.deeper()
            mark = self.take().text
            if mark == "|":
                self.take()
                where = self.script()
                base = node("at", base, *where.parts) if where.kind == "limit" else base
            elif mark == "'":
                base = node("prime", base)
            else:
                base = scripted(base, "sub" if mark == "_" else "sup", self.script())
        self.depth = outer
        return base

    def script(self) -> Node:
        """What follows ^ or _: a group in braces or brackets, or else one name, number or sign."""
        token = self.next
        if token.text in ("{", "("):
            start = self.place
            closing = "}" if self.take().text == "{" else ")"
            try:
                inside = self.items(closing, is_script=True)
            except UnreadableError:  # then it is only a label, or a whole row as in x_{i*}
                texts = [each.text for each in self.tokens[start + 1 :]]
                self.place = start + 1 + closing_place(texts)
                self.expect(closing)
                texts = [text for text in texts[: self.place - start - 2] if text != ","]
                is_slice = len(texts) == 2 and bool({"*", ":", "·"} & set(texts))
                inside = node("list", *map(name, texts)) if is_slice else name("".join(texts) or "?")
            signs = [each.text for each in self.tokens[start : self.place] if each.kind == "sign"]
            if inside.kind == "mul" and len(inside.parts) == 2 and "*" in signs and "/" not in signs:
                return node("shape", *inside.parts)
            return inside if closing == "}" else node("paren", inside)
        if self.accept("-"):
            return node("neg", self.script())
        if token.text in ("*", "+", "'", "†") or token.kind in ("prose", "function"):
            return name(self.take().text)
        if token.kind == "name" and token.text in "ijkl":
            after = self.tokens[self.place + 1]
            if after.text in ("i", "j", "k", "l") and after.end == token.end and self.peek(3)[2] != "_":
                return node("mul", name(self.take().text), name(self.take().text))  # X_ij
        return self.atom()

    def items(self, closing: str, is_script: bool = False) -> Node:
        """What stands in brackets: formulas parted by commas, and perhaps by | or ; as in p(y | x; θ)."""
        outer, self.closing = self.closing, closing
        try:
            groups = [[self.item(is_script)]]
            while not self.accept(closing):
                if closing == "}" and self.accept(r"\over"):
                    groups[-1][-1] = self.fraction(groups[-1][-1], self.sum())
                elif self.accept(","):
                    groups[-1].append(self.item(is_script))
                elif self.accept("|") or self.accept(";"):
                    groups.append([self.item(is_script)])
                else:
                    raise self.expected(f"`{closing}`")
        finally:
            self.closing = outer
        return joined("given", [joined("list", group) for group in groups])

    def item(self, is_script: bool) -> Node:
        if is_script and self.next.text in ("*", "+", "'", "†", ":", "·") and self.peek(2)[1] in "},)":
            return name(self.take().text)
        if is_script and self.accept("-", "'"):  # R^{-⊤}
            return node("neg", name("T"))
        item = self.sum()
        if is_script and item.kind == "prime" and item.parts[0].text in ("i", "j", "k", "n"):
            item = name(item.parts[0].text + "′")
        if is_script and self.accept("≠"):
            return node("limit", item, NOTHING, self.sum())
        if (is_script and self.next.text == "∈") or (
            self.next.text == "=" and (is_script or reference(item))
        ):
            self.take()
            return node("limit", item, self.sum())
        return item

    def atom(self) -> Node:
        token = self.next
        if token.kind == "number" and len(token.text) > MOST_DIGITS:
            raise LimitError(f"a number is past the limit of {MOST_DIGITS} digits in length")
        if token.kind in ("number", "tag"):
            return Node(token.kind, self.take().text)
        if token.text.lstrip("\\") in ACCENTS and (token.kind == "sign" or self.peek(2)[1] == "("):
            self.take()
            return accented(unbracketed(self.argument()), ACCENTS[token.text.lstrip("\\")], token.start)
        if token.kind == "name" or token.text == "∂":
            return name(self.take().text)
        if self.accept("…"):
            return DOTS
        if self.accept("("):
            inside = self.items(")")
            return inside if inside.kind == "matrix" else node("paren", inside)
        if self.accept("{"):
            inside = self.items("}")
            return node("paren", inside, text="{") if inside.kind in ("add", "neg") else inside
        if token.text in _BARS:
            return node("norm" if self.take().text == "||" else "bars", self.enclosed(token.text))
        if self.accept("⟨"):
            inside = self.items("⟩")
            return node("inner", *inside.parts) if inside.kind == "list" else node("mean", inside)
        if self.accept(r"\frac"):
            return self.fraction(self.argument(), self.argument())
        if self.accept(r"\pdv"):
            first = self.argument()
            return (
                self.derivative([_D, first], [_D, self.argument()])
                if self.next.text == "{"
                else self.derivative([_D], [_D, first])
            )
        if self.accept("√"):
            return node("call", self.argument(), text="sqrt")
        if self.accept("⟦"):
            return self.matrix()
        if token.text == r"\begin{cases}":
            raise UnreadableError("a formula by cases is not judged", token.start)
        raise self.expected("a name, a number or a bracket")

    def enclosed(self, closing: str) -> Node:
        outer, self.closing = self.closing, closing
        inside = self.sum()
        self.expect(closing)
        self.closing = outer
        return inside

    def argument(self) -> Node:
        self.deeper()
        argument = self.first_digit() if self.next.kind == "number" else self.atom()
        self.depth -= 1
        return argument.parts[0] if argument.text == "{" else argument

    def matrix(self) -> Node:
        outer, self.closing = self.closing, "⟧"
        rows: list[list[Node]] = [[]]
        while not self.accept("⟧"):
            if self.accept("↵"):
                rows.append([])
            elif self.next.text in ("-", "|") and self.peek(2)[1] in ("&", "↵", "⟧", "-"):
                self.take()  # a rule that shows the length of a row or a column
            elif self.next.text == "." and self.take():
                rows[-1] += [DOTS] * (rows[-1][-1:] != [DOTS])
            elif not (self.accept("&") or self.accept(",")):
                self.drop_rules()
                rows[-1].append(self.sum())
        self.closing = outer
        if not any(rows):
            raise self.expected("the entries of a matrix")
        return node("matrix", *(node("row", *cells) for cells in rows if cells))

    def drop_rules(self) -> None:
        """The dashes on both sides of a row, as in — xᵀ —."""
        texts = [token.text for token in self.tokens[self.place :]]
        end = next((k for k, text in enumerate(texts) if text in ("&", "↵", "⟧")), 0)
        if end > 2 and texts[0] == texts[end - 1] == "-":
            while self.tokens[self.place + end - 1].text == "-":
                del self.tokens[self.place + (end := end - 1)]
            while self.accept("-"):
                pass


def _with_last(limits: dict[str, Node]) -> dict[str, Node]:
    """i = 1..m under a sum is both of its limits."""
    match limits.get("_"):
        case Node(kind="limit", parts=(index, Node(kind="mul", parts=(first, dots, last)))) if dots == DOTS:
            return {"_": node("limit", index, first), "^": last}
    return limits


def _order(factor: Node) -> int:
    """1 for ∂ or d, 2 for ∂² or d², and otherwise 0."""
    if factor.kind == "sup" and factor.parts[1] == Node("number", "2"):
        return 2 * (_order(factor.parts[0]) == 1)
    return int(factor in (_D, name("d")))
